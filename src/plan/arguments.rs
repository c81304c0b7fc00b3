//! The wrapper's input, and how it becomes the tool's arguments.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Plan;
use crate::building::{ArgumentTemplate, NewInput, NewInputs};
use crate::capability::{RecordedCall, is_masked};
use crate::hints::ToolAnalysis;
use crate::problem::{Problem, Result, problem};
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
    /// By the tool's names too.
    pub built: Vec<BuiltArgument>,
    pub new_inputs: NewInputs,
    /// The tool's names of the inputs that are pinned, hidden, built or renamed.
    pub changed: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct BuiltArgument {
    pub name: String,
    template: ArgumentTemplate,
    /// The tool's schema of an object with only this argument.
    schema: Value,
}

/// One call of the tool.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub arguments: Map<String, Value>,
    /// What the caller gave, with the defaults of new inputs. None unless an argument is built.
    pub input: Option<Map<String, Value>>,
}

impl From<Map<String, Value>> for ToolCall {
    fn from(arguments: Map<String, Value>) -> Self {
        Self {
            arguments,
            input: None,
        }
    }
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
        for (name, input) in &review.new_inputs {
            schema.add(name, input.schema().clone(), input.default().is_none());
        }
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
        let built = review.templates().map(|(name, template)| BuiltArgument {
            name: name.clone(),
            template: template.clone(),
            schema: self_contained(&schema_of_argument(analysis, name)),
        });
        let changed = review.inputs.keys().cloned().collect();
        Self {
            schema: Arc::new(schema.finish()),
            meant: OnceLock::new(),
            mapping: Some(Mapping {
                passed,
                pinned,
                defaults,
                built: built.collect(),
                new_inputs: review.new_inputs.clone(),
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

    /// What the tool is called with when the wrapper is given `input`, before any argument is built.
    pub(super) fn unbuilt_call(&self, input: &Map<String, Value>) -> ToolCall {
        let Some(mapping) = &self.mapping else {
            return input.clone().into();
        };
        let mut arguments = Map::new();
        for (exposed, name) in &mapping.passed {
            if let Some(value) = input.get(exposed).or(mapping.defaults.get(name)) {
                arguments.insert(name.clone(), value.clone());
            }
        }
        arguments.extend(mapping.pinned.clone());
        let new = mapping.new_inputs.iter().filter_map(|(name, new)| {
            Some((
                name.clone(),
                new.plainly_spelled(input.get(name).or(new.default())?),
            ))
        });
        let passed = mapping
            .passed
            .keys()
            .filter_map(|name| Some((name.clone(), input.get(name)?.clone())));
        let given = new.chain(passed);
        ToolCall {
            arguments,
            input: (!mapping.built.is_empty()).then(|| given.collect()),
        }
    }

    /// Puts the built arguments into a call. New inputs are checked here, since a fault elsewhere in the
    /// wrapper's schema must not let one through.
    pub(super) fn build(&self, call: &mut ToolCall) -> Result<()> {
        let Some((mapping, input)) = self.mapping.as_ref().zip(call.input.as_ref()) else {
            return Ok(());
        };
        for (name, value) in input {
            let checked = self.new_input(name).map_or(Ok(()), |new| new.check(value));
            checked.map_err(|problem| problem.at(name))?;
        }
        for BuiltArgument {
            name,
            template,
            schema,
        } in &mapping.built
        {
            let argument = template.fill(input)?;
            match validate(schema, &json!({name: argument})) {
                // The misfit could quote the template, which is not the caller's to see.
                Err(misfit) if !misfit.is_the_schemas_fault => {
                    return Err(problem!(
                        "the tool does not take the {name} that is built from them"
                    ));
                }
                _ => call.arguments.insert(name.clone(), argument),
            };
        }
        Ok(())
    }

    /// The call for this input. Only what is built is checked.
    pub fn call_for(&self, input: &Map<String, Value>) -> Result<ToolCall> {
        let mut call = self.unbuilt_call(input);
        self.build(&mut call).map(|()| call)
    }

    pub fn new_input(&self, name: &str) -> Option<&NewInput> {
        self.mapping.as_ref()?.new_inputs.get(name)
    }

    /// The values of the new inputs that lead to these arguments. None if a template does not fit them.
    pub fn new_values_in(&self, arguments: &Map<String, Value>) -> Option<Map<String, Value>> {
        let mut values = Map::new();
        if let Some(mapping) = &self.mapping {
            for BuiltArgument { name, template, .. } in &mapping.built {
                values.extend(template.values_in(arguments.get(name)?, &mapping.new_inputs)?);
            }
        }
        Some(values)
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
        let mut input = self.new_values_in(arguments).unwrap_or_default();
        for (exposed, name) in &mapping.passed {
            if let Some(value) = arguments.get(name) {
                input.insert(exposed.clone(), value.clone());
            }
        }
        input
    }
}

impl Plan {
    /// Its own calls, and any that it could have made and that are of none of these wrappers. So a
    /// wrapper that is new or renamed has calls too.
    pub fn calls_among<'c>(
        &self,
        recorded: &'c [RecordedCall],
        wrappers: &[String],
    ) -> Vec<&'c RecordedCall> {
        let name = self.served_name();
        let is_own = |call: &RecordedCall| {
            call.wrapper.as_ref() == Some(&name) && call.is_of(&self.analysis.capability)
        };
        let has_its_own = recorded.iter().any(is_own);
        let is_free = |wrapper: &String| !has_its_own && !wrappers.contains(wrapper);
        let is_for_it = |call: &&RecordedCall| {
            is_own(call) || call.wrapper.as_ref().is_none_or(is_free) && self.could_have_made(call)
        };
        recorded.iter().filter(is_for_it).collect()
    }

    /// Whether each template fits the call's arguments, as far as those are known.
    pub fn could_have_built(&self, call: &RecordedCall) -> bool {
        let arguments = call.arguments.as_ref();
        arguments.is_none_or(|arguments| self.inputs.new_values_in(arguments).is_some())
    }

    /// A tool can have several wrappers, and is also called without any. A secret in a recording is
    /// hidden, so a pin that differs only by that does not count.
    fn could_have_made(&self, call: &RecordedCall) -> bool {
        let is_sent = |(name, pinned): (&String, &Value)| {
            let sent = call.arguments.as_ref().map(|arguments| arguments.get(name));
            sent.is_none_or(|sent| sent.is_some_and(|sent| sent == pinned || is_masked(sent)))
        };
        let mut pins = self
            .inputs
            .mapping
            .iter()
            .flat_map(|mapping| &mapping.pinned);
        call.is_of(&self.analysis.capability) && pins.all(is_sent) && self.could_have_built(call)
    }
}

fn schema_of_argument(analysis: &ToolAnalysis, input: &str) -> Value {
    let mut alone = Projection::new(&analysis.capability.input_schema, &analysis.inputs);
    alone.keep(input, analysis.inputs.root().member(input), true);
    alone.finish()
}

/// Checks a value against the schema of the input that it is for.
pub fn check_argument(analysis: &ToolAnalysis, input: &str, value: &Value) -> Result<()> {
    validate(&schema_of_argument(analysis, input), &json!({input: value}))
        .map_err(|misfit| Problem::new(misfit.cause))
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
