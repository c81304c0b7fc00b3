//! One call, as a line of a recording.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::trim::MOST_BYTES_OF_A_TOOL;
use crate::capability::{LATER_PAGES, RecordedCall, ToolResult, Usage};
use crate::json::{compact, to_value};
use crate::plan::{Answer, Plan};
use crate::samples::usage_of;
use crate::serve::response::CallFacts;
use crate::source::Secrets;

/// A call that is yet to be added.
#[derive(Serialize, Deserialize)]
pub struct NewRecord {
    pub(super) tool: String,
    pub(super) usage: Usage,
    /// A JSON object. None for a call that can only be counted, because it is too large.
    pub(super) line: Option<String>,
}

/// What a wrapper made of a call.
#[derive(Serialize)]
pub struct Verdict {
    wrapper: String,
    outcome: String,
    is_error: bool,
    unexpected: bool,
}

impl Verdict {
    pub fn new(plan: &Plan, answer: &Answer, is_unexpected: bool) -> Self {
        Self {
            wrapper: plan.served_name(),
            outcome: answer.outcome.clone(),
            is_error: answer.is_error,
            unexpected: is_unexpected,
        }
    }
}

impl NewRecord {
    pub fn of(
        call: &CallFacts,
        mut result: ToolResult,
        verdict: Option<Verdict>,
        secrets: &Secrets,
    ) -> Self {
        let (usage, mut sent) = (usage_of(&result), call.sent.clone());
        let line = (usage.bytes <= MOST_BYTES_OF_A_TOOL).then(|| {
            let secrets = secrets.and_those_of(&sent);
            secrets.hide_in_arguments(&mut sent.arguments);
            secrets.hide_in_result(&mut result);
            let mut line = json!({
                "tool": call.tool,
                "time": format!("{:.0}", Timestamp::now()),
                "bytes": usage.bytes,
                "hidden_failure": usage.hidden_failures > 0,
                "arguments": sent.arguments,
            });
            if let Some(mut input) = sent.input {
                secrets.hide_in_arguments(&mut input);
                line["input"] = input.into();
            }
            json_patch::merge(&mut line, &verdict.map_or(json!({}), to_value));
            let later_pages = std::mem::take(&mut result.later_pages);
            line["result"] = result.into();
            if !later_pages.is_empty() {
                line[LATER_PAGES] = later_pages.into();
            }
            compact(&line)
        });
        // One line that `--result` refuses would spoil the whole file.
        let can_be_kept = |line: &String| {
            line.len() <= MOST_BYTES_OF_A_TOOL && RecordedCall::read_all(line).is_ok()
        };
        Self {
            tool: call.tool.clone(),
            usage,
            line: line.filter(can_be_kept),
        }
    }
}
