//! The limits of wf that a capability is exposed to and that no draft can mend. `serve` has none of them.

use std::collections::HashSet;

use serde_json::Value;

use super::handover::survives_text_error;
use crate::capability::Capability;
use crate::hints::Subject;
use crate::schema::{JsonType, Misfit, required, validate_part, validate_schema};
use crate::text::some_of;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Limit {
    /// Top-level names that start with an underscore.
    PrivateNames(Vec<String>),
    InvalidSchema(Misfit),
    NotAnObject,
    /// Optional top-level fields that cannot take what wf fills in.
    AbsentFields(Vec<String>),
    TextError,
    NoSchema,
}

/// The limits that the capability is exposed to. Only MCP tools meet any.
pub fn limits(subject: &Subject) -> Vec<Limit> {
    let capability = &subject.capability;
    let mut limits = Vec::new();
    if !capability.kind.is_mcp() {
        return limits;
    }
    let checked = validate_schema(&capability.input_schema)
        .and_then(|()| validate_schema(&capability.output_schema));
    if let Err(misfit) = checked {
        limits.push(Limit::InvalidSchema(misfit));
    }
    let private = private_names(capability);
    if !private.is_empty() {
        limits.push(Limit::PrivateNames(private));
    }
    if !subject.outputs.root().node.types.has(JsonType::Object) {
        limits.push(Limit::NotAnObject);
    }
    let unfillable = unfillable_fields(capability);
    if !unfillable.is_empty() {
        limits.push(Limit::AbsentFields(unfillable));
    }
    if !survives_text_error(subject) {
        limits.push(Limit::TextError);
    }
    if capability.returns_raw_content() {
        limits.push(Limit::NoSchema);
    }
    limits
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

fn private_names(capability: &Capability) -> Vec<String> {
    properties(&capability.input_schema)
        .chain(properties(&capability.output_schema))
        .filter(|(name, _)| name.starts_with('_'))
        .map(|(name, _)| name.clone())
        .collect()
}

/// The optional top-level fields whose default, or null, does not fit them.
fn unfillable_fields(capability: &Capability) -> Vec<String> {
    // A projection does not say which fields are optional, and raw content is always there.
    if capability.projected || capability.returns_raw_content() {
        return Vec::new();
    }
    let schema = &capability.output_schema;
    let needed: HashSet<&str> = required(schema).collect();
    properties(schema)
        .filter(|(name, _)| !needed.contains(name.as_str()))
        .filter(|(_, field)| validate_part(schema, field, &field["default"]).is_err())
        .map(|(name, _)| name.clone())
        .collect()
}

impl Limit {
    pub fn title(&self) -> String {
        match self {
            Self::PrivateNames(names) => format!("wf cannot load the field {}", some_of(names, 1)),
            Self::InvalidSchema(_) => "wf refuses its invalid schema".to_owned(),
            Self::NotAnObject => "Every run fails: not an object".to_owned(),
            Self::AbsentFields(names) => format!("Fails without {}", some_of(names, 2)),
            Self::TextError => "Fails on a text-only error".to_owned(),
            Self::NoSchema => "Fails on structured content".to_owned(),
        }
    }

    /// For a command's output, with the way round.
    pub fn note(&self) -> String {
        format!(
            "wf limit: {} A review with \"runs_on\": \"serve\" has no such limit.",
            self.explanation()
        )
    }

    pub fn explanation(&self) -> String {
        match self {
            Self::PrivateNames(names) => format!(
                "wf cannot read a server's tools while one has a top-level field that starts with an underscore: {}. The server must rename it.",
                some_of(names, 8)
            ),
            Self::InvalidSchema(misfit) => {
                format!("wf refuses a tool whose schema is not valid JSON Schema, as this one is not: {misfit}.")
            }
            Self::NotAnObject => {
                "wf takes only an object as a result, and this output schema describes something else.".to_owned()
            }
            Self::AbsentFields(names) => format!(
                "When a result leaves out the optional {}, wf fills in a default or null that the field's schema refuses, and the run fails. \
                 The server must always send it, or allow null by its type.",
                some_of(names, 8)
            ),
            Self::TextError => "wf checks even error results against the output schema. An error that carries only text fails the run \
                                before any route, so the error outcome is reached only with structured content that fits."
                .to_owned(),
            Self::NoSchema => "This tool declares no output schema. If it sends structured content all the same, the run fails. \
                               wf also cannot route on JSON inside a text block."
                .to_owned(),
        }
    }
}
