//! Turns a tool's result, or a failure to get one, into what the client is sent.

use rmcp::ErrorData;
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock, ErrorCode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::choice::ResultForm;
use super::offer::Offered;
use super::record::{NewRecord, Verdict};
use crate::capability::ToolResult;
use crate::json::{take, typed};
use crate::plan::{Answer, AnswerForm, Evaluation, Plan, ToolCall};
use crate::problem::{Problem, Result};
use crate::source::{McpFailure, Secrets};

/// What is known of a call when its result comes.
#[derive(Serialize, Deserialize)]
pub struct CallFacts {
    pub tool: String,
    pub sent: ToolCall,
    pub form: ResultForm,
    pub is_recorded: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Finished {
    pub result: CallToolResult,
    /// What the wrapper did not expect, for the log. They quote nothing of the result.
    pub complaints: Vec<String>,
    pub record: Option<NewRecord>,
}

/// Without a plan the result is passed on as it is. Fails if a page is no result of a tool.
pub fn finish(
    call: &CallFacts,
    mut pages: Vec<Value>,
    plan: Option<&Plan>,
    secrets: &Secrets,
) -> Result<Finished> {
    let mut first = pages.drain(..pages.len().min(1)).next().unwrap_or_default();
    let Some(plan) = plan else {
        let recorded = call
            .is_recorded
            .then(|| ToolResult::from_mcp_result(first.clone()));
        return Ok(Finished {
            record: recorded
                .and_then(Result::ok)
                .map(|result| NewRecord::of(call, result, None, secrets)),
            result: passed_through(first, call, secrets)?,
            complaints: Vec::new(),
        });
    };
    let mut meta = take(&mut first, "_meta");
    let mut result = ToolResult::from_mcp_result(first)?;
    result.later_pages = pages
        .into_iter()
        .map(ToolResult::from_mcp_result)
        .collect::<Result<_>>()?;
    let Evaluation { answer, trace } = evaluate(&mut result, &call.sent, plan, secrets);
    if answer.is_error {
        secrets.and_those_of(&call.sent).hide_in(&mut meta);
    }
    let complaints = trace.complaints();
    let verdict = call
        .is_recorded
        .then(|| Verdict::new(plan, &answer, !complaints.is_empty()));
    let mut sent = from_answer(answer, plan.blocks_after(&result), call.form);
    sent.meta = typed(meta).ok();
    Ok(Finished {
        result: sent,
        complaints,
        record: verdict.map(|verdict| NewRecord::of(call, result, Some(verdict), secrets)),
    })
}

/// A failure must show no secret. The plan cuts texts short, and half a secret would not be
/// recognised. So the secrets are hidden in the result, and the failure is worded again from that.
fn evaluate(
    result: &mut ToolResult,
    call: &ToolCall,
    plan: &Plan,
    secrets: &Secrets,
) -> Evaluation {
    let Evaluation { mut answer, trace } = plan.evaluate_call(call, result);
    if answer.is_error && secrets.and_those_of(call).hide_in_result(result) {
        answer = Answer {
            outcome: answer.outcome,
            is_error: true,
            ..plan.evaluate_call(call, result).answer
        };
    }
    Evaluation { answer, trace }
}

fn from_answer<'a>(
    answer: Answer,
    media: impl Iterator<Item = &'a Value>,
    form: ResultForm,
) -> CallToolResult {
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
    result
}

fn passed_through(
    mut result: Value,
    call: &CallFacts,
    secrets: &Secrets,
) -> Result<CallToolResult> {
    if result["isError"] == true {
        secrets.and_those_of(&call.sent).hide_in(&mut result);
    }
    let blocks = take(&mut result, "content");
    if let Some(keys) = result.as_object_mut() {
        keys.insert("content".to_owned(), json!([]));
    }
    let mut result: CallToolResult = serde_json::from_value(result).map_err(Problem::from_error)?;
    result.content = blocks
        .as_array()
        .into_iter()
        .flatten()
        .map(as_block)
        .collect();
    if !call.form.allows_structured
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
    Ok(result)
}

/// A kind of block that no revision has would make a client refuse the whole result, so it becomes text.
fn as_block(block: &Value) -> ContentBlock {
    // Its annotations may say that it is not for the model.
    let with_annotations =
        || json!({"type": "text", "text": block.to_string(), "annotations": block["annotations"]});
    let known =
        ContentBlock::deserialize(block).or_else(|_| ContentBlock::deserialize(with_annotations()));
    known.unwrap_or_else(|_| ContentBlock::text(block.to_string()))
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
pub fn in_words(failure: McpFailure) -> String {
    let cause = Problem::from(failure).cause_in_place();
    format!("The call failed at the server: {cause}.")
}

/// An error in the form that this tool's results have.
pub fn error(message: &str, offered: &Offered) -> CallToolResponse {
    match offered.plan_for_results() {
        Some(_) => from_answer(Answer::error(message), std::iter::empty(), offered.form).into(),
        None => CallToolResult::error(vec![ContentBlock::text(message)]).into(),
    }
}
