//! What a served wrapper answers. Unlike a run on wf, it always has an outcome.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::{Given, Plan};
use crate::capability::ERROR;
use crate::json::to_value;
use crate::text::clip;

/// How many characters of the tool's own words a failure carries.
pub(super) const LONGEST_MESSAGE: usize = 2000;

#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    pub outcome: String,
    pub output: Map<String, Value>,
    /// It comes with a failure.
    pub message: Option<String>,
    pub omitted: IndexMap<String, usize>,
    pub is_error: bool,
}

impl Answer {
    pub fn error(message: &str) -> Self {
        Self {
            outcome: ERROR.to_owned(),
            output: Map::new(),
            message: Some(clip(message, LONGEST_MESSAGE).into_owned()),
            omitted: IndexMap::new(),
            is_error: true,
        }
    }

    /// As the structured content of a served tool's result.
    pub fn into_json(self) -> Value {
        let mut members = Map::new();
        members.insert("outcome".to_owned(), self.outcome.into());
        members.insert("output".to_owned(), self.output.into());
        if let Some(message) = self.message {
            members.insert("message".to_owned(), message.into());
        }
        if !self.omitted.is_empty() {
            members.insert("omitted".to_owned(), to_value(self.omitted));
        }
        members.into()
    }
}

impl Plan {
    /// The arguments for the tool, or the answer that is given in place of calling it.
    pub fn admit(&self, given: &Given) -> Result<Map<String, Value>, Box<Answer>> {
        let refuse =
            |why: String| Box::new(Answer::error(&format!("The arguments do not fit: {why}.")));
        let input = given.value().as_object().cloned().unwrap_or_default();
        if let Some(mapping) = &self.inputs.mapping {
            let is_smuggled =
                |name: &&String| input.contains_key(*name) && !mapping.passed.contains_key(*name);
            if let Some(name) = mapping.changed.iter().find(is_smuggled) {
                return Err(refuse(format!("{name} is not an input of this wrapper")));
            }
        }
        self.inputs
            .check_as_meant(given)
            .map_err(|misfit| refuse(misfit.to_string()))?;
        Ok(self.inputs.arguments(&input))
    }
}
