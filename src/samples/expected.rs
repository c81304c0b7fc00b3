//! The answer that a sample should give.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::difference::{Difference, differences_at, shape_differences, value_differences};
use crate::json::take;
use crate::problem::{Result, problem};

const FAILS: &str = "fails";
/// What an answer has beside its outcome and its output. Each is compared if it is written.
const DETAILS: [&str; 6] = [
    "message",
    "notes",
    "omitted",
    "next",
    "is_error",
    "arguments",
];
/// `try --json` prints these too, and they say nothing of the answer.
const NOT_COMPARED: [&str; 2] = ["status", "steps"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expected {
    Answer {
        outcome: String,
        /// None until the sample is saved, since the person is still shaping the output.
        output: Option<Arc<Value>>,
        /// By the keys of `DETAILS`.
        details: Map<String, Value>,
    },
    /// wf fails the run.
    Fails,
}

impl Expected {
    pub fn named(outcome: &str) -> Self {
        Self::Answer {
            outcome: outcome.to_owned(),
            output: None,
            details: Map::new(),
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
        let mut found = self.compare(actual, value_differences);
        let is_blank =
            |value: &&Value| [Value::Null, json!(false), json!([]), json!({})].contains(value);
        for (key, expected) in self
            .details()
            .filter(|_| self.outcome() == actual.outcome())
        {
            let got = actual
                .details()
                .find_map(|(other, got)| (other == key).then_some(got));
            let [expected, got] =
                [Some(expected), got].map(|value| value.filter(|value| !is_blank(value)));
            found.extend(differences_at(key, expected, got));
        }
        found
    }

    fn details(&self) -> impl Iterator<Item = (&String, &Value)> {
        let details = match self {
            Self::Answer { details, .. } => Some(details),
            Self::Fails => None,
        };
        details.into_iter().flatten()
    }

    /// This answer as a sample is to expect it. It has only the details that the sample had before.
    pub fn in_place_of(mut self, old: Option<&Self>) -> Self {
        if let Self::Answer { details, .. } = &mut self {
            let keys = old.into_iter().flat_map(Self::details);
            *details = keys
                .map(|(key, _)| (key.clone(), details.get(key).cloned().unwrap_or_default()))
                .collect();
        }
        self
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
        let has_known_keys = keys.all(|key| {
            [&["outcome", "output"][..], &DETAILS, &NOT_COMPARED]
                .concat()
                .contains(&key.as_str())
        });
        let written = DETAILS
            .iter()
            .filter_map(|key| Some(((*key).to_owned(), value.get(key)?.clone())));
        let details = written.collect();
        let output = take(&mut value, "output");
        match take(&mut value, "outcome") {
            Value::String(outcome)
                if has_known_keys && (output.is_object() || output.is_null()) =>
            {
                Ok(Self::Answer {
                    outcome,
                    output: output.is_object().then(|| Arc::new(output)),
                    details,
                })
            }
            _ => {
                Err(problem!("is not an answer").next(r#"Write {"outcome": "ok", "output": {…}}."#))
            }
        }
    }

    pub fn to_json(&self) -> Value {
        let Some(outcome) = self.outcome() else {
            return FAILS.into();
        };
        let mut json = json!({"outcome": outcome});
        if let Some(output) = self.output() {
            json["output"] = output.clone();
        }
        for (key, value) in self.details() {
            json[key] = value.clone();
        }
        json
    }
}
