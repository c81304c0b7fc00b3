//! What a served wrapper answers. Unlike a run on wf, it always has an outcome.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::{Given, Plan, ToolCall, check_argument};
use crate::capability::ERROR;
use crate::json::to_value;
use crate::parse::Format;
use crate::schema::Field;
use crate::text::clip;

/// How many characters of the tool's own words a failure carries.
pub(super) const LONGEST_MESSAGE: usize = 2000;

#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    pub outcome: String,
    pub output: Map<String, Value>,
    /// It comes with a failure.
    pub message: Option<String>,
    /// What the caller should know about a success, such as the text around its records.
    pub notes: Vec<String>,
    pub omitted: IndexMap<String, usize>,
    /// The input with which a caller gets the rest of a paged list.
    pub next: Option<Map<String, Value>>,
    pub is_error: bool,
    /// Whether the wrapper has several outputs, of which any may be absent.
    pub has_several_outputs: bool,
}

impl Answer {
    pub fn error(message: &str) -> Self {
        Self {
            outcome: ERROR.to_owned(),
            output: Map::new(),
            message: Some(clip(message, LONGEST_MESSAGE).into_owned()),
            notes: Vec::new(),
            omitted: IndexMap::new(),
            next: None,
            is_error: true,
            has_several_outputs: false,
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
        if !self.notes.is_empty() {
            members.insert("notes".to_owned(), self.notes.into());
        }
        if !self.omitted.is_empty() {
            members.insert("omitted".to_owned(), to_value(self.omitted));
        }
        if let Some(next) = self.next {
            members.insert("next".to_owned(), next.into());
        }
        members.into()
    }
}

impl Plan {
    /// The call of the tool, or the answer that is given in its place.
    pub fn admit(&self, given: &Given) -> Result<ToolCall, Box<Answer>> {
        let refuse =
            |why: String| Box::new(Answer::error(&format!("The arguments do not fit: {why}.")));
        let mut input = given.value().as_object().cloned().unwrap_or_default();
        if let Some(mapping) = &self.inputs.mapping {
            let is_smuggled = |name: &&String| {
                input.contains_key(*name)
                    && !mapping.passed.contains_key(*name)
                    && !mapping.new_inputs.contains_key(*name)
            };
            if let Some(name) = mapping.changed.iter().find(is_smuggled) {
                return Err(refuse(format!("{name} is not an input of this wrapper")));
            }
        }
        if self.inputs.check_as_meant(given).is_err() {
            self.mend(&mut input);
            let mended = Given::Input(input.clone().into());
            self.inputs
                .check_as_meant(&mended)
                .map_err(|misfit| refuse(misfit.to_string()))?;
        }
        match self.inputs.call_for(&input) {
            // A made-up input is only for a dry run, and its misfit is nobody's fault.
            Err(_) if given.is_made_up() => Ok(self.inputs.unbuilt_call(&input)),
            call => call.map_err(|problem| refuse(problem.to_string())),
        }
    }

    /// Undoes two habits of clients: null for what they leave out, and a list or a number in a string.
    fn mend(&self, input: &mut Map<String, Value>) {
        input.retain(|exposed, value| {
            let (new, name) = (
                self.inputs.new_input(exposed),
                self.inputs.own_name(exposed),
            );
            let fits = |value: &Value| match (new, name) {
                (Some(new), _) => new.check(value).is_ok(),
                (None, Some(name)) => check_argument(&self.analysis, name, value).is_ok(),
                (None, None) => true,
            };
            let field = name.and_then(|name| self.analysis.inputs.root().member(name));
            let without_nulls = |mut value: Value| {
                field
                    .into_iter()
                    .for_each(|field| leave_out_nulls(&mut value, field));
                value
            };
            let as_json = value.as_str().and_then(|text| Format::Json.read(text).ok());
            let read = as_json
                .map(without_nulls)
                .filter(|read| !fits(value) && fits(read));
            *value = read.unwrap_or_else(|| without_nulls(value.take()));
            !value.is_null() || fits(value)
        });
    }
}

/// Takes out the nulls that the schema does not allow, from the objects inside a value.
fn leave_out_nulls(value: &mut Value, field: Field) {
    match (value, field.items()) {
        (Value::Array(items), Some(item)) => {
            items
                .iter_mut()
                .for_each(|value| leave_out_nulls(value, item));
        }
        (Value::Object(members), _) => members.retain(|name, value| {
            field.member(name).is_none_or(|member| {
                leave_out_nulls(value, member);
                !member.refuses_null(value)
            })
        }),
        _ => {}
    }
}
