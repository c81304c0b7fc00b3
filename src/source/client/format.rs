//! Writes an entry in each client's own format.

use serde_json::{Map, Value, json};

use super::McpClient;
use super::launch::Launch;
use super::template::Reference;
use crate::json::file_text;
use crate::problem::{Result, problem};
use crate::source::SERVE_TOKEN_VARIABLE;

pub fn stdio_entry(client: McpClient, name: &str, launch: &Launch) -> String {
    let mut entry = Map::new();
    let mut add = |key: &str, value: Value| _ = entry.insert(key.to_owned(), value);
    match client {
        McpClient::VsCode | McpClient::Cursor => add("type", json!("stdio")),
        McpClient::Copilot | McpClient::Opencode => add("type", json!("local")),
        _ => {}
    }
    if client == McpClient::Opencode {
        add(
            "command",
            json!([std::slice::from_ref(&launch.command), &launch.args].concat()),
        );
    } else {
        add("command", json!(launch.command));
        add("args", json!(launch.args));
    }
    match client {
        _ if launch.env.is_empty() => {}
        McpClient::Opencode => add("environment", json!(launch.env)),
        _ => add("env", json!(launch.env)),
    }
    if client == McpClient::Copilot {
        add("tools", json!(["*"]));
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
    let mut entry = match client {
        McpClient::ClaudeCode | McpClient::VsCode => json!({"type": "http", "url": url}),
        McpClient::Copilot => json!({"type": "http", "url": url, "tools": ["*"]}),
        McpClient::Opencode => json!({"type": "remote", "url": url}),
        McpClient::Gemini => json!({"httpUrl": url}),
        McpClient::Cursor | McpClient::Codex => json!({"url": url}),
        McpClient::ClaudeDesktop => {
            return Err(
                problem!("Claude Desktop's file takes only commands").next("Leave out --http.")
            );
        }
    };
    let token = Reference::to(SERVE_TOKEN_VARIABLE).spelled_for(client);
    match client {
        _ if !has_token => {}
        McpClient::Codex => entry["bearer_token_env_var"] = SERVE_TOKEN_VARIABLE.into(),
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
        McpClient::Opencode => file_text(&json!({"mcp": {name: entry}})),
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
