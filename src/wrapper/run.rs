//! A dry run, and how it is reported.

use serde_json::{Value, json};

use crate::capability::{Capability, Reply};
use crate::json::pretty;
use crate::plan::{Given, Trace};
use crate::review::Ending;
use crate::text::visible;
use crate::wf::{Completion, Failure, Simulation};

#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    /// The steps taken, in order.
    pub steps: Vec<String>,
    /// What the capability was called with, if the run got that far.
    pub arguments: Option<Value>,
    /// The way through the plan. None if the run failed before any routing, or was of a bare draft.
    pub trace: Option<Trace>,
    pub result: Result<Completion, Failure>,
}

/// One part of a run's report. Its text is safe to print, and may have several lines.
pub struct Section {
    pub kind: SectionKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SectionKind {
    Outcome,
    Output,
    Failed,
    Cause,
    Steps,
    Arguments,
    Note,
    /// JSON that a text block spells out.
    Text,
}

impl SectionKind {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Outcome => "outcome",
            Self::Output => "output",
            Self::Failed => "failed",
            Self::Cause => "cause",
            Self::Steps => "steps",
            Self::Arguments => "arguments",
            Self::Note => "note",
            Self::Text => "text",
        }
    }

    fn says(self, sentence: &str) -> Section {
        Section {
            kind: self,
            text: visible(sentence).into_owned(),
        }
    }

    fn shows(self, value: &Value, width: usize) -> Section {
        Section {
            kind: self,
            text: pretty(value, width),
        }
    }
}

impl From<Simulation> for Run {
    fn from(simulation: Simulation) -> Self {
        Self {
            steps: simulation.steps,
            arguments: simulation.arguments,
            trace: None,
            result: simulation.result,
        }
    }
}

impl Run {
    /// A run that never started.
    pub(super) fn failed(failure: Failure) -> Self {
        Self {
            steps: Vec::new(),
            arguments: None,
            trace: None,
            result: Err(failure),
        }
    }

    pub fn ending(&self) -> Ending {
        match &self.result {
            Ok(completion) => Ending::Outcome(completion.outcome.clone()),
            Err(_) => Ending::Fails,
        }
    }

    /// The run as text, with JSON laid out for `width` columns.
    pub fn sections(
        &self,
        capability: &Capability,
        given: &Given,
        reply: &Reply,
        width: usize,
    ) -> Vec<Section> {
        let mut sections = match &self.result {
            Ok(completion) => vec![
                SectionKind::Outcome.says(&completion.outcome),
                SectionKind::Output.shows(&completion.output, width),
            ],
            Err(failure) => vec![
                SectionKind::Failed.says(&failure.message),
                SectionKind::Cause.says(failure.cause.name()),
            ],
        };
        sections.push(SectionKind::Steps.says(&self.steps.join(" → ")));
        if let Some(arguments) = &self.arguments {
            let mut section = SectionKind::Arguments.shows(arguments, width);
            if given.is_made_up() {
                section.text += " (made up)";
            }
            sections.push(section);
        }
        sections.extend(notes_on(reply, capability, width));
        sections
    }

    pub fn to_json(&self) -> Value {
        let mut json = match &self.result {
            Ok(Completion { outcome, output }) => {
                json!({"status": "completed", "outcome": outcome, "output": output})
            }
            Err(Failure { cause, message }) => {
                json!({"status": "failed", "error": message, "cause": cause})
            }
        };
        if let Some(arguments) = &self.arguments {
            json["arguments"] = arguments.clone();
        }
        json["steps"] = self.steps.clone().into();
        json
    }
}

fn notes_on(reply: &Reply, capability: &Capability, width: usize) -> Vec<Section> {
    let mut notes = Vec::new();
    if reply.hides_outcome(capability) {
        let assumed = capability.main_outcome();
        notes.push(SectionKind::Note.says(&format!(
            "wf does not report a saved wrapper's outcome, so this run assumes {assumed}."
        )));
    }
    for inner in reply.json_in_text() {
        let note = "A text block holds this JSON. wf cannot route on it or pick fields from it.";
        notes.push(SectionKind::Note.says(note));
        notes.push(SectionKind::Text.shows(&inner, width));
    }
    notes
}
