//! Writes an entry in each client's own format.

use serde_json::{Map, Value, json};

use super::McpClient;
use super::launch::Launch;
use crate::json::file_text;
use crate::problem::{Result, problem};
use crate::source::SERVE_TOKEN_VARIABLE;

pub fn stdio_entry(client: McpClient, name: &str, launch: &Launch) -> String {
    let mut entry = Map::new();
    let mut add = |key: &str, value: Value| _ = entry.insert(key.to_owned(), value);
    if let McpClient::VsCode | McpClient::Cursor = client {
        add("type", json!("stdio"));
    }
    add("command", json!(launch.command));
    add("args", json!(launch.args));
    if !launch.env.is_empty() {
        add("env", json!(launch.env));
    }
    if !launch.env_vars.is_empty() {
        add("env_vars", json!(launch.env_vars));
    }
    entry.extend(launch.other_keys.clone());
    file_with(
        client,
        name,
        entry.into(),
        launch.inputs.values().cloned().collect(),
    )
}

pub fn http_entry(client: McpClient, name: &str, url: &str, has_token: bool) -> Result<String> {
    let variable = SERVE_TOKEN_VARIABLE;
    let (mut entry, token) = match client {
        McpClient::ClaudeCode => (
            json!({"type": "http", "url": url}),
            format!("${{{variable}}}"),
        ),
        McpClient::Gemini => (json!({"httpUrl": url}), format!("${{{variable}}}")),
        McpClient::VsCode => (
            json!({"type": "http", "url": url}),
            format!("${{env:{variable}}}"),
        ),
        McpClient::Cursor => (json!({"url": url}), format!("${{env:{variable}}}")),
        McpClient::Codex => (json!({"url": url}), variable.to_owned()),
        McpClient::ClaudeDesktop => {
            return Err(
                problem!("Claude Desktop's file takes only commands").next("Leave out --http.")
            );
        }
    };
    match client {
        _ if !has_token => {}
        McpClient::Codex => entry["bearer_token_env_var"] = token.into(),
        _ => entry["headers"] = json!({"Authorization": format!("Bearer {token}")}),
    }
    Ok(file_with(client, name, entry, Vec::new()))
}

fn file_with(client: McpClient, name: &str, entry: Value, inputs: Vec<Value>) -> String {
    match client {
        McpClient::Codex => {
            let lines = toml_members(&entry).join("\n");
            format!("[mcp_servers.{}]\n{lines}\n", toml_key(name))
        }
        McpClient::VsCode if inputs.is_empty() => file_text(&json!({"servers": {name: entry}})),
        McpClient::VsCode => file_text(&json!({"servers": {name: entry}, "inputs": inputs})),
        _ => file_text(&json!({"mcpServers": {name: entry}})),
    }
}

fn toml_members(object: &Value) -> Vec<String> {
    let member = |(key, value): (&String, _)| format!("{} = {}", toml_key(key), toml_value(value));
    object
        .as_object()
        .into_iter()
        .flatten()
        .map(member)
        .collect()
}

fn toml_key(key: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    if !key.is_empty() && key.chars().all(is_bare) {
        return key.to_owned();
    }
    toml_value(&key.into())
}

/// TOML reads a string, a number and a boolean as JSON writes them.
fn toml_value(value: &Value) -> String {
    match value {
        Value::Array(items) => format!(
            "[{}]",
            Vec::from_iter(items.iter().map(toml_value)).join(", ")
        ),
        Value::Object(_) => format!("{{ {} }}", toml_members(value).join(", ")),
        scalar => scalar.to_string(),
    }
}
