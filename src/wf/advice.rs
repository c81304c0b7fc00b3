//! The hints as wf's own payload has them: with its limits among the notes, and its next actions.

use indexmap::IndexMap;
use serde::Serialize;

use super::next_actions::NextActions;
use super::{WorkspaceRef, limits};
use crate::capability::{Kind, Provider};
use crate::hints::{Candidate, Hints, ToolAnalysis};
use crate::json::to_value;

const CANDIDATES: &str = "Outcome candidates";

#[derive(Debug, Serialize)]
pub struct Advice<'a> {
    #[serde(skip)]
    analysis: &'a ToolAnalysis,
    wrapper_hints: Hints<'a>,
    next_actions: NextActions,
}

/// One part of the advice, as text.
pub struct Topic {
    pub heading: &'static str,
    pub lines: Vec<String>,
}

impl<'a> Advice<'a> {
    pub fn new(analysis: &'a ToolAnalysis, workspace: &WorkspaceRef) -> Self {
        let mut wrapper_hints = Hints::new(analysis);
        wrapper_hints.notes.extend(notes_on_wf(analysis));
        Self {
            analysis,
            next_actions: NextActions::new(&wrapper_hints, workspace),
            wrapper_hints,
        }
    }

    /// For someone who has no wf.
    pub fn topics_without_wf(self) -> Vec<Topic> {
        let mut topics = self.topics();
        topics.retain(|topic| topic.heading == CANDIDATES);
        topics
    }

    /// The topics that have something to say.
    pub fn topics(self) -> Vec<Topic> {
        let topic = |heading, lines| Topic { heading, lines };
        let hints = self.wrapper_hints;
        let candidates = self.analysis.candidates.iter().map(candidate_line);
        let missing = hints.missing_decisions.into_iter();
        let mut topics = vec![
            topic("Next action", next_action_lines(&self.next_actions)),
            topic("Declared outcomes", vec![outcomes_line(self.analysis)]),
            topic(CANDIDATES, candidates.collect()),
            topic(
                "Missing decisions",
                missing.map(|decision| decision.message).collect(),
            ),
            topic("Input map", arrows(&hints.input_map)),
            topic("Output map", arrows(&hints.output_map)),
            topic("Notes", hints.notes),
        ];
        topics.retain(|topic| !topic.lines.is_empty());
        topics
    }
}

fn notes_on_wf(analysis: &ToolAnalysis) -> Vec<String> {
    let capability = &analysis.capability;
    if capability.kind == Kind::Node(Provider::Unknown) && capability.can_error() {
        let note = "This file does not say what answers for the node. Open it with --wf URL to see what wf can do with its results.";
        return vec![note.to_owned()];
    }
    let limits = limits(analysis).into_iter();
    limits.map(|limit| limit.note()).collect()
}

fn next_action_lines(next: &NextActions) -> Vec<String> {
    let tool = to_value(next.recommended_next_tool);
    vec![
        next.reason.to_owned(),
        format!("wf recommends {}", tool.as_str().unwrap_or_default()),
    ]
}

fn outcomes_line(analysis: &ToolAnalysis) -> String {
    match &analysis.capability.outcomes[..] {
        [] => "none, so ok is assumed".to_owned(),
        outcomes => outcomes.join(", "),
    }
}

fn candidate_line(candidate: &Candidate) -> String {
    format!(
        "{} → {} ({}: {})",
        candidate.source.source(),
        candidate.outcomes().join(" | "),
        candidate.confidence.name(),
        candidate.reason
    )
}

fn arrows(map: &IndexMap<String, String>) -> Vec<String> {
    map.iter()
        .map(|(from, to)| format!("{from} → {to}"))
        .collect()
}
