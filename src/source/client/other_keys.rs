//! What an old entry says beside how to start its server, such as a timeout or a list of tools.

use serde_json::{Map, Value, json};

use super::McpClient;
use super::written::OldEntry;
use crate::source::Secrets;

/// The new entry says these in its own way.
const ABOUT_THE_SERVER: [&str; 17] = [
    "args",
    "bearer_token_env_var",
    "command",
    "cwd",
    "env",
    "envFile",
    "env_http_headers",
    "env_vars",
    "environment",
    "headers",
    "httpUrl",
    "http_headers",
    "kind",
    "serverUrl",
    "source",
    "type",
    "url",
];
/// `login` reads these.
const ABOUT_SIGNING_IN: [&str; 3] = ["auth", "oauth", "scopes"];
/// These apply to a URL, and the new entry is a command.
const ONLY_FOR_A_URL: [&str; 7] = [
    "authProviderType",
    "bearer_token",
    "headersHelper",
    "http_headers_helper",
    "oauth_resource",
    "targetAudience",
    "targetServiceAccount",
];
const LISTS_OF_HIDDEN_TOOLS: [&str; 3] = ["disabledTools", "disabled_tools", "excludeTools"];
const LISTS_OF_ALLOWED_TOOLS: [&str; 3] = ["enabled_tools", "includeTools", "tools"];

#[derive(Default)]
pub struct OtherKeys {
    /// For the new entry. Only the client that had them knows what they mean.
    pub kept: Map<String, Value>,
    /// The options of `serve` that do the same as some of the rest.
    pub options: Vec<String>,
    pub notes: Vec<String>,
}

impl OtherKeys {
    pub(super) fn of(old: &OldEntry, client: Option<McpClient>, passes_through: bool) -> Self {
        let is_same_client = client.is_some() && client == old.client;
        let mut other = Self::default();
        let mut lost = Vec::new();
        for (key, value) in old
            .keys
            .iter()
            .filter(|(key, value)| says_something(key, value))
        {
            let is_among = |keys: &[&str]| keys.contains(&key.as_str());
            if is_same_client && !is_among(&ONLY_FOR_A_URL) && !has_a_secret(key, value) {
                other.kept.insert(key.clone(), value.clone());
            } else if is_among(&LISTS_OF_HIDDEN_TOOLS) && passes_through {
                let names = value
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(Value::as_str);
                other
                    .options
                    .extend(names.map(|name| format!("--hide={name}")));
            } else {
                lost.push(key.as_str());
            }
        }
        if !lost.is_empty() {
            other.notes.push(format!(
                "Not carried over from the old entry: {}.",
                lost.join(", ")
            ));
        }
        if passes_through
            && lost
                .iter()
                .any(|key| LISTS_OF_ALLOWED_TOOLS.contains(key) && old.keys[*key].is_array())
        {
            other.notes.push(
                "The old entry allowed only some tools, and this one offers all. Leave the others out with --hide.".to_owned(),
            );
        }
        other
    }
}

fn says_something(key: &str, value: &Value) -> bool {
    let is_a_default = key == "enabled" && *value == true
        || key == "disabled" && *value == false
        || key == "tools" && *value == json!(["*"]);
    let is_carried_over = ABOUT_THE_SERVER.contains(&key) || ABOUT_SIGNING_IN.contains(&key);
    !(is_a_default || is_carried_over || value.is_null())
}

fn has_a_secret(key: &str, value: &Value) -> bool {
    let alone = Map::from_iter([(key.to_owned(), value.clone())]);
    Secrets::default()
        .and_those_in(&alone)
        .hide_in(&mut value.clone())
}
