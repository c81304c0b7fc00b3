//! Turns a tool's result, or a failure to get one, into what the client is sent.

use rmcp::ErrorData;
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock, ErrorCode};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::choice::ResultForm;
use super::offer::Offered;
use crate::capability::ToolResult;
use crate::json::take;
use crate::plan::{Answer, AnswerForm, Plan};
use crate::problem::Problem;
use crate::source::{McpConnection, McpFailure, Secrets};

/// Also gives back the result that a wrapper has read, so that the caller chooses when to free it.
pub fn from_result(
    result: Value,
    arguments: &Map<String, Value>,
    offered: &Offered,
    connection: &McpConnection,
) -> (Result<CallToolResponse, McpFailure>, Option<ToolResult>) {
    let secrets = &connection.server().secrets;
    let Some(plan) = offered.plan_for_results() else {
        return (
            passed_through(result, arguments, offered.form, secrets),
            None,
        );
    };
    match connection.read_result(result) {
        Ok(mut result) => {
            let response = wrapped(&mut result, arguments, plan, offered.form, connection);
            (Ok(response), Some(result))
        }
        Err(failure) => (Err(failure), None),
    }
}

/// The wrapper's answer to a result. `arguments` are those that the tool got.
pub fn wrapped(
    result: &mut ToolResult,
    arguments: &Map<String, Value>,
    plan: &Plan,
    form: ResultForm,
    connection: &McpConnection,
) -> CallToolResponse {
    let answer = answer_to(result, arguments, plan, &connection.server().secrets);
    from_answer(answer, plan.blocks_after(result), form)
}

/// A failure must show no secret. The plan cuts texts short, and half a secret would not be
/// recognised. So the secrets are hidden in the result, and the failure is worded again from that.
fn answer_to(
    result: &mut ToolResult,
    arguments: &Map<String, Value>,
    plan: &Plan,
    secrets: &Secrets,
) -> Answer {
    let answer = plan.evaluate_call(arguments, result).answer;
    if !answer.is_error || !secrets.and_those_in(arguments).hide_in_result(result) {
        return answer;
    }
    Answer {
        outcome: answer.outcome,
        is_error: true,
        ..plan.evaluate_call(arguments, result).answer
    }
}

fn from_answer<'a>(
    answer: Answer,
    media: impl Iterator<Item = &'a Value>,
    form: ResultForm,
) -> CallToolResponse {
    let mut result = CallToolResult::default();
    result.is_error = Some(answer.is_error);
    let text = match form.answers {
        AnswerForm::Text => answer.to_text(),
        AnswerForm::Data => {
            let structured = answer.into_json();
            let text = structured.to_string();
            result.structured_content = form.allows_structured.then_some(structured);
            text
        }
    };
    result.content.push(ContentBlock::text(text));
    result.content.extend(media.map(as_block));
    result.into()
}

fn passed_through(
    mut result: Value,
    arguments: &Map<String, Value>,
    form: ResultForm,
    secrets: &Secrets,
) -> Result<CallToolResponse, McpFailure> {
    if result["isError"] == true {
        secrets.and_those_in(arguments).hide_in(&mut result);
    }
    let blocks = take(&mut result, "content");
    if let Some(keys) = result.as_object_mut() {
        keys.insert("content".to_owned(), json!([]));
    }
    let mut result: CallToolResult =
        serde_json::from_value(result).map_err(|error| McpFailure::bad_result(&error))?;
    result.content = blocks
        .as_array()
        .into_iter()
        .flatten()
        .map(as_block)
        .collect();
    if !form.allows_structured
        && let Some(structured) = result.structured_content.take()
        && !structured
            .as_object()
            .is_some_and(|members| members.values().eq([&blocks]))
        && !result
            .content
            .iter()
            .any(|block| repeats(block, &structured))
    {
        result
            .content
            .push(ContentBlock::text(structured.to_string()));
    }
    Ok(result.into())
}

/// A kind of block that no revision has would make a client refuse the whole result, so it becomes text.
fn as_block(block: &Value) -> ContentBlock {
    ContentBlock::deserialize(block).unwrap_or_else(|_| ContentBlock::text(block.to_string()))
}

/// Whether the block says the same as the structured result. Servers often put a text or a list
/// into an object with one member, such as `{"result": …}`.
fn repeats(block: &ContentBlock, structured: &Value) -> bool {
    let Some(text) = block.as_text().map(|block| block.text.as_str()) else {
        return false;
    };
    let members = structured.as_object().filter(|members| members.len() == 1);
    let only_member = members.and_then(|members| members.values().next());
    only_member.is_some_and(|member| member == text)
        || (text.parse::<Value>())
            .is_ok_and(|said| said == *structured || Some(&said) == only_member)
}

/// For a tool that is not wrapped, the server's own error is passed on as it is.
pub fn from_failure(failure: McpFailure, offered: &Offered) -> Result<CallToolResponse, ErrorData> {
    let is_refused = matches!(failure, McpFailure::Refused { .. });
    if is_refused && offered.plan_for_results().is_none() {
        return Err(protocol_error(failure));
    }
    Ok(error(&in_words(failure), offered))
}

pub fn protocol_error(failure: McpFailure) -> ErrorData {
    match failure {
        McpFailure::Refused {
            code,
            message,
            data,
            ..
        } => ErrorData::new(ErrorCode(code), message, data.map(|data| *data)),
        other => ErrorData::internal_error(in_words(other), None),
    }
}

/// The problem's next step is left out: it is for the person who runs `serve`.
fn in_words(failure: McpFailure) -> String {
    let cause = Problem::from(failure).cause_in_place();
    format!("The call failed at the server: {cause}.")
}

/// An error in the form that this tool's results have.
pub fn error(message: &str, offered: &Offered) -> CallToolResponse {
    match offered.plan_for_results() {
        Some(_) => from_answer(Answer::error(message), std::iter::empty(), offered.form),
        None => CallToolResult::error(vec![ContentBlock::text(message)]).into(),
    }
}
