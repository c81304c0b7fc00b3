//! The `wrapper_hints` payload.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::{Candidate, CandidateKind, Confidence, ToolAnalysis};
use crate::schema::{FieldPath, Projection};
use crate::text::some_of;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OutcomePolicy {
    PreserveDeclared,
    ManualMappingRequired,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MissingKind {
    ChooseOutputFields,
    ReviewNestedOutput,
    ConfirmBooleanOutcomes,
    ConfirmStatusOutcomes,
    ChooseErrorMapping,
}

#[derive(Debug, Serialize)]
pub struct MissingDecision {
    pub kind: MissingKind,
    pub message: String,
}

#[derive(Debug, Serialize)]
pub struct Hints<'a> {
    capability_name: String,
    pub confidence: Confidence,
    declared_outcomes: &'a [String],
    suggested_wrapper_outcomes: &'a [String],
    outcome_policy: OutcomePolicy,
    input_schema: &'a Value,
    state_schema: Arc<Value>,
    output_schema: Arc<Value>,
    pub input_map: IndexMap<String, String>,
    pub output_map: IndexMap<String, String>,
    outcome_candidates: Vec<Value>,
    pub missing_decisions: Vec<MissingDecision>,
    pub notes: Vec<String>,
}

impl<'a> Hints<'a> {
    pub fn new(analysis: &'a ToolAnalysis) -> Self {
        let capability = &analysis.capability;
        let mut projection = Projection::new(&capability.output_schema, &analysis.outputs);
        analysis
            .top_level()
            .for_each(|(name, field)| projection.keep(name, Some(field), false));
        let output_schema = Arc::new(projection.finish());
        Self {
            capability_name: capability.full_name(None),
            confidence: analysis.confidence(),
            declared_outcomes: &capability.outcomes,
            suggested_wrapper_outcomes: &capability.outcomes,
            outcome_policy: if capability.outcomes.is_empty() {
                OutcomePolicy::ManualMappingRequired
            } else {
                OutcomePolicy::PreserveDeclared
            },
            input_schema: &capability.input_schema,
            state_schema: output_schema.clone(),
            output_schema,
            input_map: input_map(analysis),
            output_map: output_map(analysis),
            outcome_candidates: analysis.candidates.iter().map(Candidate::to_json).collect(),
            missing_decisions: missing_decisions(analysis),
            notes: notes(analysis),
        }
    }
}

/// `input.x` to `x`, for every input.
fn input_map(analysis: &ToolAnalysis) -> IndexMap<String, String> {
    let mut map = IndexMap::new();
    for (name, _) in analysis.inputs.root().members() {
        let path = FieldPath::of(name);
        map.insert(path.under("input"), path.to_string());
    }
    map
}

/// `x` to `state.x`, for every output.
fn output_map(analysis: &ToolAnalysis) -> IndexMap<String, String> {
    let mut map = IndexMap::new();
    for (name, _) in analysis.top_level() {
        let path = FieldPath::of(name);
        map.insert(path.to_string(), path.under("state"));
    }
    map
}

/// A missing decision that is raised once, however many candidates call for it.
struct RoutingQuestion {
    kind: MissingKind,
    raised_by: &'static [CandidateKind],
    /// The message, up to the fields that it names.
    opening: &'static str,
}

const QUESTIONS: &[RoutingQuestion] = &[
    RoutingQuestion {
        kind: MissingKind::ConfirmBooleanOutcomes,
        raised_by: &[CandidateKind::BooleanControlField],
        opening: "Confirm or reject routing on",
    },
    RoutingQuestion {
        kind: MissingKind::ConfirmStatusOutcomes,
        raised_by: &[
            CandidateKind::StatusEnumField,
            CandidateKind::StatusCodeField,
        ],
        opening: "Confirm or reject an outcome for each value of",
    },
    RoutingQuestion {
        kind: MissingKind::ChooseErrorMapping,
        raised_by: &[CandidateKind::ErrorField],
        opening: "Choose what happens when there is an error in",
    },
];

const MAX_SOURCES_NAMED: usize = 8;

fn missing_decisions(analysis: &ToolAnalysis) -> Vec<MissingDecision> {
    let mut missing = Vec::new();
    let mut add = |kind, message| missing.push(MissingDecision { kind, message });
    if analysis.is_untyped() {
        add(
            MissingKind::ChooseOutputFields,
            "The output schema names no fields. Choose what the wrapper returns.".to_owned(),
        );
    }
    for path in analysis.nested() {
        let choice = if analysis.is_raw_content(&path) {
            "Extract the text of"
        } else {
            "Keep, unwrap or drop"
        };
        add(
            MissingKind::ReviewNestedOutput,
            format!("{choice} {}.", path.source()),
        );
    }
    for question in QUESTIONS {
        let candidates = analysis.candidates.iter();
        let raising = candidates.filter(|candidate| question.raised_by.contains(&candidate.kind()));
        let sources = some_of(
            raising.map(|candidate| candidate.source.source()),
            MAX_SOURCES_NAMED,
        );
        if !sources.is_empty() {
            add(question.kind, format!("{} {sources}.", question.opening));
        }
    }
    missing
}

fn notes(analysis: &ToolAnalysis) -> Vec<String> {
    let mut notes = vec![
        "These hints are scaffolding and no guarantee of what the capability means.".to_owned(),
        "Declared outcomes are kept, and none is inferred from an output field.".to_owned(),
    ];
    for (fields, side) in [(&analysis.inputs, "input"), (&analysis.outputs, "output")] {
        let lost = fields.lost_references.iter();
        notes.extend(lost.map(|to| {
            format!("The {side} schema refers to {to}, which is not in it and is never fetched. That field is unknown.")
        }));
        let unspellable = fields.unspellable.iter();
        notes.extend(unspellable.map(|name| {
            format!(
                "No path can name the {side} field {name:?}. It travels only inside what holds it."
            )
        }));
    }
    if analysis.capability.projected {
        notes.push(
            "A workspace does not say which fields are required, so each is treated as possibly absent.".to_owned(),
        );
    }

    notes
}
