//! The answer that a sample should give.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::difference::{Difference, shape_differences, value_differences};
use crate::json::take;
use crate::problem::{Result, problem};

const FAILS: &str = "fails";
/// Those of an answer. Only the first two are compared, and the others are allowed beside them.
const KEYS: [&str; 8] = [
    "outcome",
    "output",
    "message",
    "notes",
    "omitted",
    "next",
    "is_error",
    "arguments",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expected {
    Answer {
        outcome: String,
        /// None until the sample is saved, since the person is still shaping the output.
        output: Option<Arc<Value>>,
    },
    /// wf fails the run.
    Fails,
}

impl Expected {
    pub fn named(outcome: &str) -> Self {
        Self::Answer {
            outcome: outcome.to_owned(),
            output: None,
        }
    }

    pub fn outcome(&self) -> Option<&str> {
        match self {
            Self::Answer { outcome, .. } => Some(outcome),
            Self::Fails => None,
        }
    }

    pub fn output(&self) -> Option<&Value> {
        match self {
            Self::Answer { output, .. } => output.as_deref(),
            Self::Fails => None,
        }
    }

    /// Every way in which `actual` is not what was expected.
    pub fn differences(&self, actual: &Self) -> Vec<Difference> {
        self.compare(actual, value_differences)
    }

    /// The same for a new call, whose values may differ while its fields and their types may not.
    pub fn shape_differences(&self, actual: &Self) -> Vec<Difference> {
        self.compare(actual, shape_differences)
    }

    fn compare(
        &self,
        actual: &Self,
        of_outputs: fn(&Value, &Value) -> Vec<Difference>,
    ) -> Vec<Difference> {
        if self.outcome() != actual.outcome() {
            let words = |answer: &Self| answer.outcome().unwrap_or("a failed run").to_owned();
            return vec![Difference {
                place: "outcome".to_owned(),
                before: words(self),
                after: words(actual),
            }];
        }
        let outputs = self.output().zip(actual.output());
        outputs.map_or_else(Vec::new, |(before, after)| of_outputs(before, after))
    }

    pub(super) fn from_json(mut value: Value) -> Result<Self> {
        if value == FAILS {
            return Ok(Self::Fails);
        }
        // A misspelt "output" would otherwise go unchecked.
        let mut keys = value.as_object().into_iter().flat_map(Map::keys);
        let has_known_keys = keys.all(|key| KEYS.contains(&key.as_str()));
        let output = take(&mut value, "output");
        match take(&mut value, "outcome") {
            Value::String(outcome)
                if has_known_keys && (output.is_object() || output.is_null()) =>
            {
                Ok(Self::Answer {
                    outcome,
                    output: output.is_object().then(|| Arc::new(output)),
                })
            }
            _ => {
                Err(problem!("is not an answer").next(r#"Write {"outcome": "ok", "output": {…}}."#))
            }
        }
    }

    pub fn to_json(&self) -> Value {
        match (self.outcome(), self.output()) {
            (Some(outcome), Some(output)) => json!({"outcome": outcome, "output": output}),
            (Some(outcome), None) => json!({"outcome": outcome}),
            (None, _) => FAILS.into(),
        }
    }
}
