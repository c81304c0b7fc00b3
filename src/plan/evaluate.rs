//! From a result to an outcome and an output.

use serde_json::Value;

use super::Plan;
use super::gather::Gathered;
use crate::capability::{ERROR, ToolResult, joined_text};
use crate::plan::Reading;
use crate::review::{Arm, ErrorCase, OnError};
use crate::schema::FieldPath;

/// The message of a failed run whose message field is absent or null.
pub const FALLBACK_MESSAGE: &str = "The tool reported an error.";

/// What the wrapper makes of one result.
#[derive(Debug, Clone, PartialEq)]
pub struct Evaluation {
    pub finish: Finish,
    pub gathered: Gathered,
    pub trace: Trace,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Finish {
    Outcome(String),
    /// The review has an error fail the run, with this message.
    Failure(String),
}

/// The way that a result took through the plan.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trace {
    /// The capability's own outcome.
    pub call_outcome: String,
    /// The arm taken in each rule that ran, in the rules' order.
    pub arms: Vec<Arm>,
    /// The position of the case that took an error.
    pub error_case: Option<usize>,
}

impl Plan {
    pub fn evaluate(&self, result: &ToolResult) -> Evaluation {
        let capability = &self.subject.capability;
        let reading = Reading::new(&self.subject, self.parse.as_ref(), result);
        let call_outcome = result.outcome(capability);
        let mut arms = Vec::new();
        let mut error_case = None;
        let finish = if call_outcome == capability.main_outcome() {
            Finish::Outcome(self.route(&reading, &mut arms).to_owned())
        } else if call_outcome == ERROR {
            error_case = ErrorCase::first_for(&self.error_cases, result);
            match error_case {
                Some(position) => Finish::Outcome(self.error_cases[position].outcome.clone()),
                None => self.handle_error(&reading),
            }
        } else {
            Finish::Outcome(call_outcome.to_owned())
        };
        Evaluation {
            finish,
            gathered: self.gather(&reading),
            trace: Trace {
                call_outcome: call_outcome.to_owned(),
                arms,
                error_case,
            },
        }
    }

    /// Runs the rules until one names an outcome, and notes in `arms` the way through each.
    fn route(&self, reading: &Reading, arms: &mut Vec<Arm>) -> &str {
        for rule in &self.rules {
            let arm = rule.arm_for(reading.get(&rule.source).as_deref());
            arms.push(arm);
            if let Some(outcome) = rule.outcome(arm) {
                return outcome;
            }
        }
        &self.default_outcome
    }

    fn handle_error(&self, reading: &Reading) -> Finish {
        match &self.on_error {
            OnError::Outcome(outcome) => Finish::Outcome(outcome.clone()),
            OnError::Fail(message) => Finish::Failure(message.clone()),
            OnError::FailWith(path) => {
                let message = text_at(reading, path);
                Finish::Failure(message.unwrap_or_else(|| FALLBACK_MESSAGE.to_owned()))
            }
        }
    }
}

/// The string at the path, or the text of the content blocks there.
fn text_at(reading: &Reading, path: &FieldPath) -> Option<String> {
    text_of(&*reading.get(path)?)
}

pub(super) fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Array(blocks) => Some(joined_text(blocks).unwrap_or_default()),
        _ => None,
    }
}
