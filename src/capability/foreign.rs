//! What to say of JSON that is sound, and is not a capability.

use serde_json::Value;

use crate::json::{kind_of, text_at};
use crate::problem::{Problem, problem};

const GIVE_THE_SERVER: &str = "Give the MCP server itself, or its tools/list reply.";
const GIVE_A_CAPABILITY: &str =
    "Give an MCP tool or tools/list reply, or a wf capability, workspace or artifact.";
const KEYS_OF_A_CONFIGURATION: [&str; 4] =
    ["mcpServers", "servers", "mcp_servers", "context_servers"];

pub(super) fn not_a_capability(value: &Value) -> Problem {
    let has = |key: &str| value.get(key).is_some();
    if let Some(format) = format_without_results(value) {
        // Taking it for a tool that answers in text would give a wrapper that fails on real results.
        return problem!("this is {format}, which does not say what the tool returns")
            .next(GIVE_THE_SERVER);
    }
    match text_at(value, "name") {
        _ if has("capability") && has("version") => {
            problem!("this is a review, not a capability").next("Pass it with --review.")
        }
        _ if has("openapi") || has("swagger") => {
            problem!("this is an OpenAPI description, not a capability").next(GIVE_THE_SERVER)
        }
        _ if KEYS_OF_A_CONFIGURATION.into_iter().any(has) => {
            problem!("this is a server configuration, not a capability")
                .next("Use --server NAME --config FILE.")
        }
        Some(name) if has("input_fields") || has("output_fields") || has("outcomes") => {
            problem!("{name} is a summary without schemas")
                .next("Save `wf cap inspect NAME`, or use --wf URL.")
        }
        Some(name) => problem!("{name} has no inputSchema or input_schema").next(GIVE_A_CAPABILITY),
        None if has("content") || has("structuredContent") => {
            problem!("this is a result, not a capability").next("Pass it with --result.")
        }
        None => {
            problem!("this is {}, but not a capability", kind_of(value)).next(GIVE_A_CAPABILITY)
        }
    }
}

fn format_without_results(value: &Value) -> Option<&'static str> {
    let has = |key| value.get(key).is_some();
    if has("function")
        || has("functions")
        || value["type"] == "function"
        || has("name") && value["parameters"].is_object()
    {
        Some("in OpenAI's function format")
    } else if has("functionDeclarations") || has("function_declarations") {
        Some("in Gemini's function format")
    } else if has("toolSpec") {
        Some("in Bedrock's tool format")
    } else if has("registry") || has("name") && value["arguments"].is_array() {
        Some("from Docker's MCP catalog")
    } else {
        None
    }
}
