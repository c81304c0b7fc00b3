//! Passes on a server's demand that the person open an address first, as for signing in.

use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, CallToolResponse, InputRequests, InputRequiredResult};
use serde_json::{Value, json};

use super::caller::Caller;
use super::offer::Offered;
use super::response;
use crate::json::{text_at, typed};
use crate::source::{Era, McpFailure};

/// A client with a session gets the server's own error. Revision 2026-07-28 has no such error, so its
/// client is asked in that revision's way, once. After that it is told the addresses.
pub fn demand(
    failure: McpFailure,
    call: &CallToolRequestParams,
    caller: &Caller,
    offered: &Offered,
) -> Result<CallToolResponse, ErrorData> {
    if caller.era == Era::Sessions {
        return Err(response::protocol_error(failure));
    }
    let demanded = failure.addresses_to_open();
    if caller.opens_addresses()
        && call.input_responses.is_none()
        && let Some(questions) = as_questions(demanded)
    {
        return Ok(InputRequiredResult::new(Some(questions), None).into());
    }
    let in_words = |one: &Value| {
        ["message", "url"]
            .map(|key| text_at(one, key).unwrap_or_default())
            .join(" ")
    };
    let addresses = Vec::from_iter(demanded.iter().map(in_words)).join(" ");
    let message = format!("The person must open an address first. {addresses}");
    Ok(response::error(&message, offered))
}

fn as_questions(demanded: &[Value]) -> Option<InputRequests> {
    let question = |(position, params): (usize, &Value)| {
        let request = typed(json!({"method": "elicitation/create", "params": params}));
        Some((format!("address-{position}"), request.ok()?))
    };
    demanded.iter().enumerate().map(question).collect()
}
