//! The limits of wf that a capability is exposed to and that no draft can mend. `serve` has none of them.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde_json::Value;

use super::handover::survives_text_error;
use super::patterns::refused_pattern;
use crate::capability::{Capability, ERROR, Kind};
use crate::hints::ToolAnalysis;
use crate::review::Review;
use crate::schema::{
    JsonType, Misfit, is_of_a_metaschema, required, subschemas_of, validate_part, validate_schema,
};
use crate::text::{clip, some_of};

const LONGEST_PATTERN: usize = 80;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Limit {
    /// Top-level names that start with an underscore.
    PrivateNames(Vec<String>),
    InvalidSchema(Misfit),
    /// A pattern that Python cannot compile.
    OddPattern(String),
    DottedName,
    PastTheFirstPage,
    NotAnObject,
    LostReferences(Vec<String>),
    /// Output fields that take null only by OpenAPI's `nullable`.
    Nullable(Vec<String>),
    /// Optional top-level fields that cannot take what wf fills in.
    AbsentFields(Vec<String>),
    TextError,
    NoSchema,
}

/// The limits that the capability is exposed to. Only MCP tools meet any.
pub fn limits(analysis: &ToolAnalysis) -> Vec<Limit> {
    let capability = &analysis.capability;
    if !capability.kind.is_mcp() {
        return Vec::new();
    }
    let (input, output) = (&capability.input_schema, &capability.output_schema);
    let if_any = |names: Vec<String>| Some(names).filter(|names| !names.is_empty());
    let odd_pattern = refused_pattern(input).or_else(|| refused_pattern(output));
    let has_a_dot = capability.kind == Kind::McpTool && capability.name.contains('.');
    let is_an_object = analysis.outputs.root().node.types.has(JsonType::Object);
    let limits = [
        invalid_schema(capability),
        if_any(private_names(capability)).map(Limit::PrivateNames),
        odd_pattern.map(|pattern| Limit::OddPattern(pattern.to_owned())),
        has_a_dot.then_some(Limit::DottedName),
        capability
            .is_past_the_first_page
            .then_some(Limit::PastTheFirstPage),
        (!is_an_object).then_some(Limit::NotAnObject),
        if_any(lost_references(analysis)).map(Limit::LostReferences),
        if_any(nullable_fields(output)).map(Limit::Nullable),
        if_any(unfillable_fields(capability)).map(Limit::AbsentFields),
        (!survives_text_error(analysis)).then_some(Limit::TextError),
        capability.returns_raw_content().then_some(Limit::NoSchema),
    ];
    limits.into_iter().flatten().collect()
}

fn invalid_schema(capability: &Capability) -> Option<Limit> {
    let checked = validate_schema(&capability.input_schema)
        .and_then(|()| validate_schema(&capability.output_schema));
    checked.err().map(Limit::InvalidSchema)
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

fn lost_references(analysis: &ToolAnalysis) -> Vec<String> {
    let lost = analysis
        .inputs
        .lost_references
        .union(&analysis.outputs.lost_references);
    lost.filter(|reference| !is_of_a_metaschema(reference))
        .cloned()
        .collect()
}

fn nullable_fields(schema: &Value) -> Vec<String> {
    let fields = subschemas_of(schema).into_iter().flat_map(properties);
    let names: IndexSet<&String> = fields
        .filter(|(_, field)| {
            field["nullable"] == true && validate_part(schema, field, &Value::Null).is_err()
        })
        .map(|(name, _)| name)
        .collect();
    names.into_iter().cloned().collect()
}

impl Limit {
    /// Most tools have these, so only the hints and the screen speak of them.
    pub fn is_commonplace(&self) -> bool {
        matches!(
            self,
            Self::AbsentFields(_) | Self::TextError | Self::NoSchema
        )
    }

    /// An outcome that the person asked for, and that this limit keeps runs from.
    pub fn outcome_out_of_reach<'a>(&self, review: &'a Review) -> Option<&'a str> {
        match self {
            Self::AbsentFields(names) => review.rules.iter().find_map(|rule| {
                let name = rule.source.top_level_name()?;
                let is_unfillable = names.iter().any(|unfillable| unfillable == name);
                rule.if_absent.as_deref().filter(|_| is_unfillable)
            }),
            // Most servers report every error as text alone.
            Self::TextError => review
                .on_error
                .outcome()
                .filter(|outcome| *outcome != ERROR),
            _ => None,
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::PrivateNames(names) => format!("wf cannot load the field {}", some_of(names, 1)),
            Self::InvalidSchema(_) => "wf refuses its invalid schema".to_owned(),
            Self::OddPattern(_) => "wf cannot compile a pattern".to_owned(),
            Self::DottedName => "wf cannot run a dotted name".to_owned(),
            Self::PastTheFirstPage => "wf does not see this tool".to_owned(),
            Self::LostReferences(_) => "wf would fail at a lost reference".to_owned(),
            Self::Nullable(names) => format!("wf would fail if {} is null", some_of(names, 1)),
            Self::NotAnObject => "Every run fails: not an object".to_owned(),
            Self::AbsentFields(names) => format!("wf would fail without {}", some_of(names, 2)),
            Self::TextError => "wf would fail a text error".to_owned(),
            Self::NoSchema => "wf would fail structured content".to_owned(),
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
            Self::OddPattern(pattern) => format!(
                "Python cannot compile the pattern {}, so wf cannot list any of this server's tools.",
                clip(pattern, LONGEST_PATTERN)
            ),
            Self::DottedName => "This tool has a dot in its name. Its wrapper can be published but never runs, since wf takes all before the last dot for the source id.".to_owned(),
            Self::PastTheFirstPage => "wf reads only the first page of a server's tools, and this one is on a later page.".to_owned(),
            Self::LostReferences(references) => format!(
                "The schema refers to {}, which is not in it. A run fails when a value reaches that reference.",
                some_of(references, 3)
            ),
            Self::Nullable(names) => format!(
                "wf ignores OpenAPI's `nullable`, so a run fails when a result has null for {}. The server must allow null by its type.",
                some_of(names, 8)
            ),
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
