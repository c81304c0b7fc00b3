//! Reads one line from the client as a message.

use std::sync::LazyLock;

use regex::bytes::Regex;
use rmcp::model::{
    CallToolRequest, CallToolRequestMethod, CallToolRequestParams, ClientJsonRpcMessage,
    ClientRequest, ErrorCode, GetExtensions, JsonRpcVersion2_0, RequestId,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::json::check_values;
use crate::serve::integers::LongInteger;
use crate::serve::{LONGEST_REQUEST, MOST_VALUES_IN_A_REQUEST};
use crate::source::PipeLine;

/// Finds the id of a request that cannot be read, if it stands before any nested value.
static LEADING_ID: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"^\s*\{[^{\[]*?"id"\s*:\s*(-?\d+|"[^"\\]*")\s*[,}]"#).ok());

/// None for a blank line. The error is the answer to send.
pub fn read_message(line: &PipeLine) -> Result<Option<ClientJsonRpcMessage>, Value> {
    let bytes = match line {
        PipeLine::Whole(bytes) if bytes.trim_ascii().is_empty() => return Ok(None),
        PipeLine::Whole(bytes) => bytes,
        PipeLine::TooLong { start, .. } => {
            let why = format!(
                "The request is larger than the limit of {} MiB.",
                LONGEST_REQUEST >> 20
            );
            return Err(refusal(leading_id(start), ErrorCode::INVALID_REQUEST, &why));
        }
    };
    if let Err(problem) = check_values(bytes, MOST_VALUES_IN_A_REQUEST) {
        let why = format!("The request {problem}");
        return Err(refusal(leading_id(bytes), ErrorCode::INVALID_REQUEST, &why));
    }
    if let Some(message) = read_call(bytes).or_else(|| serde_json::from_slice(bytes).ok()) {
        return Ok(Some(with_integers_checked(message, bytes)));
    }
    Err(match serde_json::from_slice::<Value>(bytes) {
        Ok(value) => {
            let id = value
                .get("id")
                .filter(|id| id.is_string() || id.is_i64() || id.is_u64());
            refusal(
                id.cloned(),
                ErrorCode::INVALID_REQUEST,
                "This is not one JSON-RPC 2.0 message.",
            )
        }
        Err(error) => refusal(
            leading_id(bytes),
            ErrorCode::PARSE_ERROR,
            &format!("This is not JSON: {error}."),
        ),
    })
}

fn with_integers_checked(mut message: ClientJsonRpcMessage, text: &[u8]) -> ClientJsonRpcMessage {
    let Some(found) = LongInteger::find(text) else {
        return message;
    };
    if let ClientJsonRpcMessage::Request(sent) = &mut message {
        sent.request.extensions_mut().insert(found.clone());
    }
    found.in_place_of_response(&message).unwrap_or(message)
}

#[derive(Deserialize)]
struct CallOnTheWire {
    #[serde(rename = "jsonrpc")]
    _version: JsonRpcVersion2_0,
    #[serde(rename = "method")]
    _method: CallToolRequestMethod,
    id: RequestId,
    params: CallToolRequestParams,
}

/// Nearly every message is a call, which rmcp would reach only after trying a dozen other kinds.
fn read_call(bytes: &[u8]) -> Option<ClientJsonRpcMessage> {
    let CallOnTheWire { id, mut params, .. } = serde_json::from_slice(bytes).ok()?;
    let meta = params.meta.take();
    let mut call = CallToolRequest::new(params);
    if let Some(meta) = meta {
        call.extensions.insert(meta);
    }
    Some(ClientJsonRpcMessage::request(
        ClientRequest::CallToolRequest(call),
        id,
    ))
}

fn leading_id(start: &[u8]) -> Option<Value> {
    let found = LEADING_ID.as_ref()?.captures(start)?;
    serde_json::from_slice(found.get(1)?.as_bytes()).ok()
}

pub fn refusal(id: Option<Value>, code: ErrorCode, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}
