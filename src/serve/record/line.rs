//! One call, as a line of a recording.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::trim::{MOST_BYTES_OF_A_SERIES, Series};
use crate::capability::{LATER_PAGES, RecordedCall, ToolResult, Usage};
use crate::json::{compact, to_value};
use crate::plan::{Answer, Plan, ToolCall};
use crate::samples::usage_of;
use crate::serve::response::CallFacts;
use crate::source::Secrets;

/// A call that is yet to be added.
#[derive(Serialize, Deserialize)]
pub struct NewRecord {
    pub(super) series: Series,
    /// What the line lacks of the call, because its result was too large.
    pub(super) not_kept: Usage,
    /// A JSON object.
    pub(super) line: String,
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
        result: ToolResult,
        verdict: Option<Verdict>,
        secrets: &Secrets,
    ) -> Self {
        let series = Series {
            tool: call.tool.clone(),
            wrapper: verdict.as_ref().map(|verdict| verdict.wrapper.clone()),
        };
        let (usage, verdict) = (usage_of(&result), verdict.map_or(json!({}), to_value));
        let is_small = usage.bytes <= MOST_BYTES_OF_A_SERIES;
        // One line that `--result` refuses would spoil the whole file.
        let can_be_kept = |line: &String| {
            line.len() <= MOST_BYTES_OF_A_SERIES && RecordedCall::read_all(line).is_ok()
        };
        let whole = is_small.then(|| {
            line_of(
                &call.tool,
                call.sent.clone(),
                result,
                usage,
                &verdict,
                secrets,
            )
        });
        let (line, not_kept) = match whole.filter(can_be_kept) {
            Some(line) => (line, Usage::default()),
            None => {
                let in_its_place =
                    ToolResult::error_text("This call was too large to be recorded.");
                let its_usage = usage_of(&in_its_place);
                let line = line_of(
                    &call.tool,
                    ToolCall::default(),
                    in_its_place,
                    its_usage,
                    &verdict,
                    secrets,
                );
                (line, Usage { calls: 0, ..usage })
            }
        };
        Self {
            series,
            not_kept,
            line,
        }
    }

    /// For a call that got no result, or whose result was past a limit. It is kept as an error.
    pub fn of_fault(
        call: &CallFacts,
        message: &str,
        plan: Option<&Plan>,
        secrets: &Secrets,
    ) -> Self {
        let verdict = plan.map(|plan| Verdict::new(plan, &Answer::error(message), false));
        Self::of(call, ToolResult::error_text(message), verdict, secrets)
    }
}

fn line_of(
    tool: &str,
    mut sent: ToolCall,
    mut result: ToolResult,
    usage: Usage,
    verdict: &Value,
    secrets: &Secrets,
) -> String {
    let secrets = secrets.and_those_of(&sent);
    secrets.hide_in_arguments(&mut sent.arguments);
    secrets.hide_in_result(&mut result);
    let mut line = json!({
        "tool": tool,
        "time": format!("{:.0}", Timestamp::now()),
        "bytes": usage.bytes,
        "hidden_failure": usage.hidden_failures > 0,
        "arguments": sent.arguments,
    });
    if let Some(mut input) = sent.input {
        secrets.hide_in_arguments(&mut input);
        line["input"] = input.into();
    }
    json_patch::merge(&mut line, verdict);
    let later_pages = std::mem::take(&mut result.later_pages);
    line["result"] = result.into();
    if !later_pages.is_empty() {
        line[LATER_PAGES] = later_pages.into();
    }
    compact(&line)
}
