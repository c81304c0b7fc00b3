//! The `wrapper_hints` payload.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Candidate, CandidateKind, Confidence, NextActions, Subject, WorkspaceRef};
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
    confidence: Confidence,
    declared_outcomes: &'a [String],
    suggested_wrapper_outcomes: &'a [String],
    outcome_policy: OutcomePolicy,
    input_schema: &'a Value,
    state_schema: Arc<Value>,
    output_schema: Arc<Value>,
    input_map: Map<String, Value>,
    output_map: Map<String, Value>,
    outcome_candidates: Vec<Value>,
    pub missing_decisions: Vec<MissingDecision>,
    pub notes: Vec<String>,
}

impl<'a> Hints<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        let capability = &subject.capability;
        let mut projection = Projection::new(&capability.output_schema, &subject.outputs);
        subject
            .top_level()
            .for_each(|(name, field)| projection.keep(name, Some(field), false));
        let output_schema = Arc::new(projection.finish());
        Self {
            capability_name: capability.full_name(None),
            confidence: subject.confidence(),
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
            input_map: input_map(subject)
                .map(|(from, to)| (from, to.into()))
                .collect(),
            output_map: output_map(subject)
                .map(|(from, to)| (from, to.into()))
                .collect(),
            outcome_candidates: subject.candidates.iter().map(Candidate::to_json).collect(),
            missing_decisions: missing_decisions(subject),
            notes: notes(subject),
        }
    }
}

fn input_map(subject: &Subject) -> impl Iterator<Item = (String, String)> {
    subject
        .inputs
        .root()
        .members()
        .map(|(name, _)| FieldPath::of(name))
        .map(|path| (path.under("input"), path.to_string()))
}

fn output_map(subject: &Subject) -> impl Iterator<Item = (String, String)> {
    subject
        .top_level()
        .map(|(name, _)| FieldPath::of(name))
        .map(|path| (path.to_string(), path.under("state")))
}

fn missing_decisions(subject: &Subject) -> Vec<MissingDecision> {
    let mut missing = Vec::new();
    let mut add = |kind, message| missing.push(MissingDecision { kind, message });
    if subject.is_untyped() {
        add(
            MissingKind::ChooseOutputFields,
            "The output schema names no fields. Choose what the wrapper returns.".to_owned(),
        );
    }
    for path in subject.nested() {
        let choice = if subject.is_raw_content(&path) {
            "Extract the text of"
        } else {
            "Keep, unwrap or drop"
        };
        add(
            MissingKind::ReviewNestedOutput,
            format!("{choice} {}.", path.source()),
        );
    }
    for (raised_by, kind, question) in [
        (
            CandidateKind::BooleanControlField,
            MissingKind::ConfirmBooleanOutcomes,
            "Confirm or reject routing on",
        ),
        (
            CandidateKind::StatusEnumField,
            MissingKind::ConfirmStatusOutcomes,
            "Confirm or reject an outcome for each value of",
        ),
        (
            CandidateKind::ErrorField,
            MissingKind::ChooseErrorMapping,
            "Choose what happens when there is an error in",
        ),
    ] {
        let sources = subject
            .candidates
            .iter()
            .filter(|candidate| candidate.kind() == raised_by);
        let sources = some_of(sources.map(|candidate| candidate.source.source()), 8);
        if !sources.is_empty() {
            add(kind, format!("{question} {sources}."));
        }
    }
    missing
}

fn notes(subject: &Subject) -> Vec<String> {
    let mut notes = vec![
        "These hints are scaffolding and no guarantee of what the capability means.".to_owned(),
        "Declared outcomes are kept, and none is inferred from an output field.".to_owned(),
    ];
    for (fields, side) in [(&subject.inputs, "input"), (&subject.outputs, "output")] {
        let lost = fields.lost_references.iter();
        notes.extend(lost.map(|to| {
            format!("The {side} schema refers to {to}, which is not in it and is never fetched. That field is unknown.")
        }));
        let unspellable = fields.unspellable.iter();
        notes.extend(unspellable.map(|name| {
            format!("No wf path can name the {side} field {name:?}. It travels only inside what holds it.")
        }));
    }
    if subject.capability.projected {
        notes.push(
            "A workspace does not say which fields are required, so each is treated as possibly absent.".to_owned(),
        );
    }
    let limits = subject.capability.limits(&subject.outputs);
    notes.extend(
        limits
            .iter()
            .map(|limit| format!("wf limit: {}", limit.explanation())),
    );
    notes
}

/// The hints as text: headings, each with its lines.
pub fn sections(subject: &Subject) -> Vec<(&'static str, Vec<String>)> {
    let (missing, notes) = (missing_decisions(subject), notes(subject));
    let next = NextActions::new(
        subject,
        &missing,
        &notes,
        &WorkspaceRef::of(&subject.capability),
    );
    let candidate = |found: &Candidate| {
        format!(
            "{} → {} ({}: {})",
            found.source.source(),
            found.outcomes().join(" | "),
            found.confidence.name(),
            found.reason
        )
    };
    let arrow = |(from, to): (String, String)| format!("{from} → {to}");
    let tool = crate::json::to_value(next.recommended_next_tool);
    let sections = [
        (
            "Next action",
            vec![
                next.reason.to_owned(),
                format!("wf recommends {}", tool.as_str().unwrap_or_default()),
            ],
        ),
        (
            "Declared outcomes",
            vec![if subject.capability.outcomes.is_empty() {
                "none, so ok is assumed".to_owned()
            } else {
                subject.capability.outcomes.join(", ")
            }],
        ),
        (
            "Outcome candidates",
            subject.candidates.iter().map(candidate).collect(),
        ),
        (
            "Missing decisions",
            missing
                .into_iter()
                .map(|decision| decision.message)
                .collect(),
        ),
        ("Input map", input_map(subject).map(arrow).collect()),
        ("Output map", output_map(subject).map(arrow).collect()),
        ("Notes", notes),
    ];
    sections
        .into_iter()
        .filter(|(_, lines)| !lines.is_empty())
        .collect()
}
