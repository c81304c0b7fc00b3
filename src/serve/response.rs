//! Turns a tool's result, or a failure to get one, into what the client is sent.

use rmcp::ErrorData;
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock, ErrorCode};
use serde::Deserialize;
use serde_json::Value;

use super::offer::Offered;
use crate::capability::ToolResult;
use crate::plan::{Answer, Plan};
use crate::problem::Problem;
use crate::source::{McpConnection, McpFailure, Secrets};

/// Also gives back the result that a wrapper has read, so that the caller chooses when to free it.
pub fn from_result(
    result: Value,
    offered: &Offered,
    connection: &McpConnection,
) -> (Result<CallToolResponse, McpFailure>, Option<ToolResult>) {
    let secrets = &connection.server().secrets;
    let Offered::Wrapped(wrapper) = offered else {
        return (passed_through(result, secrets), None);
    };
    match connection.read_result(result) {
        Ok(mut result) => {
            let answer = answer_to(&mut result, &wrapper.plan, secrets);
            (Ok(from_answer(answer, result.blocks())), Some(result))
        }
        Err(failure) => (Err(failure), None),
    }
}

/// A failure must show no secret. The plan cuts texts short, and half a secret would not be
/// recognised. So the secrets are hidden in the result, and the failure is worded again from that.
fn answer_to(result: &mut ToolResult, plan: &Plan, secrets: &Secrets) -> Answer {
    let answer = plan.evaluate(result).answer;
    if !answer.is_error || !secrets.hide_in_result(result) {
        return answer;
    }
    Answer {
        outcome: answer.outcome,
        is_error: true,
        ..plan.evaluate(result).answer
    }
}

/// `blocks` are those of the tool's own result.
pub fn from_answer(answer: Answer, blocks: &[Value]) -> CallToolResponse {
    let mut result = CallToolResult::default();
    result.is_error = Some(answer.is_error);
    let structured = answer.into_json();
    let text = serde_json::to_string(&structured).unwrap_or_default();
    result.content.push(ContentBlock::text(text));
    // A kind of block that no revision has would make a client refuse the whole result.
    let media = blocks.iter().filter(|block| block["type"] != "text");
    result
        .content
        .extend(media.filter_map(|block| ContentBlock::deserialize(block).ok()));
    result.structured_content = Some(structured);
    result.into()
}

fn passed_through(mut result: Value, secrets: &Secrets) -> Result<CallToolResponse, McpFailure> {
    if result["isError"] == true {
        secrets.hide_in(&mut result);
    }
    let result = serde_json::from_value::<CallToolResult>(result);
    Ok(result
        .map_err(|error| McpFailure::bad_result(&error))?
        .into())
}

/// For a tool that is passed through, the server's own error is passed on as it is.
pub fn from_failure(failure: McpFailure, offered: &Offered) -> Result<CallToolResponse, ErrorData> {
    match (failure, offered) {
        (
            McpFailure::Refused {
                code,
                message,
                data,
                ..
            },
            Offered::PassedThrough(_),
        ) => Err(ErrorData::new(
            ErrorCode(code),
            message,
            data.map(|data| *data),
        )),
        (failure, _) => {
            // The problem's next step is left out: it is for the person who runs `serve`.
            let cause = Problem::from(failure).cause_in_place();
            Ok(error(
                &format!("The call failed at the server: {cause}."),
                offered,
            ))
        }
    }
}

/// An error in the form that this tool's results have.
pub fn error(message: &str, offered: &Offered) -> CallToolResponse {
    match offered {
        Offered::Wrapped(_) => from_answer(Answer::error(message), &[]),
        Offered::PassedThrough(_) => {
            CallToolResult::error(vec![ContentBlock::text(message)]).into()
        }
    }
}
