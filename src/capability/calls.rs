//! Results as people keep them: one alone, or the calls of a server with their arguments.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::{Capability, ToolResult, answers_to};
use crate::json::{self, kind_of, take};
use crate::problem::{Result, problem};

/// The key under which a call has the pages after its first.
pub const LATER_PAGES: &str = "later_pages";

#[derive(Debug, Clone, PartialEq)]
pub struct RecordedCall {
    /// None for a bare result, which is taken to be of the tool in question.
    pub tool: Option<String>,
    pub arguments: Option<Map<String, Value>>,
    pub result: Arc<ToolResult>,
}

impl RecordedCall {
    pub fn bare(result: ToolResult) -> Self {
        Self {
            tool: None,
            arguments: None,
            result: Arc::new(result),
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
        })
    }

    pub fn is_of(&self, capability: &Capability) -> bool {
        self.tool.as_deref().is_none_or(|tool| {
            tool == capability.name
                || answers_to(&capability.name, tool) && capability.source_id.is_some()
        })
    }
}

fn is_call(value: &Value) -> bool {
    value.get("tool").is_some() && value.get("result").is_some()
}
