//! The wrapper's input, and how it becomes the tool's arguments.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::Plan;
use crate::capability::{RecordedCall, is_masked};
use crate::hints::ToolAnalysis;
use crate::problem::{Problem, Result};
use crate::review::{Input, Review};
use crate::schema::{Fill, Misfit, Projection, make_example, self_contained, validate};

#[derive(Debug, Clone)]
pub struct InputPlan {
    /// What callers of the wrapper may send.
    pub schema: Arc<Value>,
    /// None if the input reaches the tool exactly as it is given.
    pub mapping: Option<Mapping>,
    /// The schema as its author means it. It is made when `serve` first checks an input.
    meant: OnceLock<Value>,
}

/// Only the names listed here reach the tool, which is what keeps a caller from overriding a pin.
#[derive(Debug, Clone)]
pub struct Mapping {
    /// The tool's name for each input, by the name that callers use.
    pub passed: IndexMap<String, String>,
    pub pinned: Map<String, Value>,
    /// By the tool's names, like the pins.
    pub defaults: Map<String, Value>,
    /// The tool's names of the inputs that are pinned, hidden or renamed.
    pub changed: Vec<String>,
}

impl InputPlan {
    pub(super) fn new(review: &Review, analysis: &ToolAnalysis) -> Self {
        let original = &analysis.capability.input_schema;
        if review.inputs.is_empty() {
            return Self {
                schema: original.clone(),
                mapping: None,
                meant: OnceLock::new(),
            };
        }
        let mut schema = Projection::new(original, &analysis.inputs);
        let (mut passed, mut defaults) = (IndexMap::new(), Map::new());
        for (name, field) in analysis.inputs.root().members() {
            if let Some(exposed) = review.exposed(name) {
                let open = review.open_input(name);
                schema.keep(
                    exposed,
                    Some(field),
                    field.required && open.default.is_none(),
                );
                schema.annotate(exposed, "description", open.description.map(Value::from));
                schema.annotate(exposed, "default", open.default.clone());
                defaults.extend(open.default.map(|value| (name.to_owned(), value)));
                passed.insert(exposed.to_owned(), name.to_owned());
            }
        }
        let mut pinned = Map::new();
        for (name, shaping) in &review.inputs {
            if let Input::Pin(value) = shaping {
                pinned.insert(name.clone(), value.clone());
            }
        }
        let changed = review.inputs.keys().cloned().collect();
        Self {
            schema: Arc::new(schema.finish()),
            meant: OnceLock::new(),
            mapping: Some(Mapping {
                passed,
                pinned,
                defaults,
                changed,
            }),
        }
    }

    /// Checks an input as `serve` does. Where the schema cannot judge it, the tool must.
    pub(super) fn check_as_meant(&self, given: &Given) -> Result<(), Misfit> {
        match given.check(self.meant.get_or_init(|| self_contained(&self.schema))) {
            Err(misfit) if misfit.is_the_schemas_fault => Ok(()),
            checked => checked,
        }
    }

    /// What the tool is called with when the wrapper is given `input`.
    pub fn arguments(&self, input: &Map<String, Value>) -> Map<String, Value> {
        let Some(mapping) = &self.mapping else {
            return input.clone();
        };
        let mut arguments = Map::new();
        for (exposed, name) in &mapping.passed {
            if let Some(value) = input.get(exposed).or(mapping.defaults.get(name)) {
                arguments.insert(name.clone(), value.clone());
            }
        }
        arguments.extend(mapping.pinned.clone());
        arguments
    }

    /// The tool's name for the input that callers know by this name.
    pub(super) fn own_name<'a>(&'a self, exposed: &'a str) -> Option<&'a str> {
        match &self.mapping {
            Some(mapping) => mapping.passed.get(exposed).map(String::as_str),
            None => Some(exposed),
        }
    }

    /// The wrapper's input that leads to these arguments, as far as callers can choose them.
    pub fn input_for(&self, arguments: &Map<String, Value>) -> Map<String, Value> {
        let Some(mapping) = &self.mapping else {
            return arguments.clone();
        };
        let mut input = Map::new();
        for (exposed, name) in &mapping.passed {
            if let Some(value) = arguments.get(name) {
                input.insert(exposed.clone(), value.clone());
            }
        }
        input
    }
}

impl Plan {
    /// A tool can have several wrappers, and is also called without any. A secret in a recording is
    /// hidden, so a pin that differs only by that does not count.
    pub fn could_have_made(&self, call: &RecordedCall) -> bool {
        let is_sent = |(name, pinned): (&String, &Value)| {
            let sent = call.arguments.as_ref().map(|arguments| arguments.get(name));
            sent.is_none_or(|sent| sent.is_some_and(|sent| sent == pinned || is_masked(sent)))
        };
        call.is_of(&self.analysis.capability)
            && match &call.wrapper {
                Some(name) => *name == self.served_name(),
                None => self
                    .inputs
                    .mapping
                    .iter()
                    .flat_map(|mapping| &mapping.pinned)
                    .all(is_sent),
            }
    }
}

/// Checks a value against the schema of the input that it is for.
pub fn check_argument(analysis: &ToolAnalysis, input: &str, value: &Value) -> Result<()> {
    let mut alone = Projection::new(&analysis.capability.input_schema, &analysis.inputs);
    alone.keep(input, analysis.inputs.root().member(input), true);
    validate(&alone.finish(), &json!({input: value})).map_err(|misfit| Problem::new(misfit.cause))
}

/// The input of a dry run.
#[derive(Debug, Clone, PartialEq)]
pub enum Given {
    Input(Value),
    /// Made up from the schema, so a misfit in it is nobody's fault and is not checked.
    MadeUp(Value),
}

impl Given {
    pub fn made_up_for(input_schema: &Value) -> Self {
        Self::MadeUp(make_example(input_schema, Fill::Required, &[]).value)
    }

    pub fn value(&self) -> &Value {
        let (Self::Input(value) | Self::MadeUp(value)) = self;
        value
    }

    pub fn is_made_up(&self) -> bool {
        matches!(self, Self::MadeUp(_))
    }

    pub fn check(&self, input_schema: &Value) -> Result<(), Misfit> {
        match self {
            Self::Input(value) => validate(input_schema, value),
            Self::MadeUp(_) => Ok(()),
        }
    }
}
