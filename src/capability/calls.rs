//! Results as people keep them: one alone, or the calls of a server with their arguments.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Capability, ToolResult, UsageByTool, answers_to};
use crate::json;
use crate::json::{kind_of, take};
use crate::problem::{Result, problem};

/// The key under which a call has the pages after its first.
pub const LATER_PAGES: &str = "later_pages";

/// What stands in the place of a secret.
pub const MASK: &str = "[hidden]";

/// Whether a secret was hidden in it, so that it must not be sent to a tool.
pub fn is_masked(value: &impl Serialize) -> bool {
    json::compact(value).contains(MASK)
}

#[derive(Debug, Clone, PartialEq)]
pub struct RecordedCall {
    /// None for a bare result, which is taken to be of the tool in question.
    pub tool: Option<String>,
    pub arguments: Option<Map<String, Value>>,
    pub result: Arc<ToolResult>,
    /// The wrapper that made the call, where a recording says so.
    pub wrapper: Option<String>,
    /// What that wrapper's caller gave it, where the arguments were built from that.
    pub input: Option<Map<String, Value>>,
    /// Earlier calls, of any tool, that a recording has counted and not kept.
    pub not_kept: UsageByTool,
    /// The line without its call, if it comes from a file of saved samples.
    pub test: Option<Value>,
}

impl RecordedCall {
    pub fn bare(result: impl Into<Arc<ToolResult>>) -> Self {
        Self {
            tool: None,
            arguments: None,
            result: result.into(),
            wrapper: None,
            input: None,
            not_kept: UsageByTool::default(),
            test: None,
        }
    }

    /// Reads one result or call, a list of them, or JSON Lines of them.
    pub fn read_all(text: &str) -> Result<Vec<Self>> {
        if text.trim().is_empty() {
            return Ok(Vec::new());
        }
        if json::is_lines(text) {
            let read_line = |(number, line)| {
                Self::read(json::parse_line(line, number)?)
                    .map_err(|problem| problem.at(format_args!("line {number}")))
            };
            return json::data_lines(text).map(read_line).collect();
        }
        match json::parse(text)? {
            Value::Array(calls) if calls.iter().all(is_call) => {
                let read_item = |(position, call)| {
                    Self::read(call).map_err(|problem| problem.at(format_args!("[{position}]")))
                };
                calls.into_iter().enumerate().map(read_item).collect()
            }
            one => Ok(vec![Self::read(one)?]),
        }
    }

    pub fn read(mut value: Value) -> Result<Self> {
        if !is_call(&value) {
            return ToolResult::try_from(value).map(Self::bare);
        }
        let Value::String(tool) = take(&mut value, "tool") else {
            return Err(problem!("is not a string")
                .at("tool")
                .next("Give the tool's name."));
        };
        let arguments = match take(&mut value, "arguments") {
            Value::Null => None,
            Value::Object(arguments) => Some(arguments),
            other => {
                let problem = problem!("is {}, not an object", kind_of(&other));
                return Err(problem.at("arguments").next("Correct the call."));
            }
        };
        let mut result = ToolResult::try_from(take(&mut value, "result"))
            .map_err(|problem| problem.at("result"))?;
        let later: Option<_> = json::typed(take(&mut value, LATER_PAGES))
            .map_err(|problem| problem.at(LATER_PAGES))?;
        result.later_pages = later.unwrap_or_default();
        Ok(Self {
            tool: Some(tool),
            arguments,
            result: Arc::new(result),
            // Other programs may use these names for something else.
            wrapper: json::typed(take(&mut value, "wrapper")).ok(),
            input: json::typed(take(&mut value, "input")).ok(),
            not_kept: json::typed(take(&mut value, "not_kept")).unwrap_or_default(),
            test: Some(value).filter(|line| line["expect"].is_object()),
        })
    }

    pub fn is_of(&self, capability: &Capability) -> bool {
        self.tool
            .as_deref()
            .is_none_or(|tool| capability.is_recorded_as(tool))
    }
}

impl Capability {
    pub fn is_recorded_as(&self, tool: &str) -> bool {
        tool == self.name || answers_to(&self.name, tool) && self.source_id.is_some()
    }
}

fn is_call(value: &Value) -> bool {
    value.get("tool").is_some() && value.get("result").is_some()
}
