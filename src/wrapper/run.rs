//! A dry run, and how a run is reported.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::capability::{Capability, ToolResult};
use crate::jq::JqFault;
use crate::json::{compact, pretty, to_value, typed};
use crate::plan::{Answer, DecidedBy, Given, Trace, Unexpected};
use crate::samples::Expected;
use crate::text::{one_line, visible};
use crate::wf::{Failure, RealRun, Simulation, WfAnswer};

#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    /// The steps taken, in order.
    pub steps: Vec<String>,
    /// What the capability was called with, if the run got that far.
    pub arguments: Option<Value>,
    /// The way through the plan. None if the run failed before any routing, or was of a bare draft.
    pub trace: Option<Trace>,
    pub result: Result<WfAnswer, Failure>,
    /// None for a run on wf.
    pub served: Option<Served>,
}

/// What a served wrapper says beside its outcome and output.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Served {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub omitted: IndexMap<String, usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<Map<String, Value>>,
    pub is_error: bool,
    #[serde(skip)]
    has_several_outputs: bool,
}

/// One part of a run's report. Its text is safe to print, and may have several lines.
pub struct Section {
    pub kind: SectionKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SectionKind {
    Wrapper,
    Outcome,
    Output,
    Message,
    Omitted,
    Next,
    Failed,
    Cause,
    Steps,
    Arguments,
    /// A note of the answer, which the caller gets.
    Note,
    /// What only the author is told.
    Remark,
    /// JSON that a text block spells out.
    Text,
}

impl SectionKind {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Wrapper => "wrapper",
            Self::Outcome => "outcome",
            Self::Output => "output",
            Self::Message => "message",
            Self::Omitted => "omitted",
            Self::Next => "next",
            Self::Failed => "failed",
            Self::Cause => "cause",
            Self::Steps => "steps",
            Self::Arguments => "arguments",
            Self::Note => "note",
            Self::Remark => "remark",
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
            served: None,
        }
    }
}

impl From<Answer> for Run {
    fn from(answer: Answer) -> Self {
        Self {
            steps: Vec::new(),
            arguments: None,
            trace: None,
            result: Ok(WfAnswer {
                outcome: answer.outcome,
                output: answer.output.into(),
            }),
            served: Some(Served {
                message: answer.message,
                notes: answer.notes,
                omitted: answer.omitted,
                next: answer.next,
                is_error: answer.is_error,
                has_several_outputs: answer.has_several_outputs,
            }),
        }
    }
}

impl Served {
    fn sections(&self) -> Vec<Section> {
        let mut sections = Vec::from_iter(
            self.message
                .as_deref()
                .map(|message| SectionKind::Message.says(message)),
        );
        sections.extend(self.notes.iter().map(|note| SectionKind::Note.says(note)));
        for (list, items) in &self.omitted {
            sections.push(SectionKind::Omitted.says(&format!("{items} of {list}")));
        }
        sections.extend(
            self.next
                .as_ref()
                .map(|next| SectionKind::Next.says(&compact(next))),
        );
        sections
    }
}

impl Run {
    /// What jaq said of an expression that failed. A caller is not told, but its author must know.
    pub fn jq_complaint(&self) -> Option<String> {
        match &self.trace.as_ref()?.decided_by {
            DecidedBy::Unexpected(Unexpected::Jq(_, JqFault::Failed(words))) => {
                Some(format!("jq: {words}"))
            }
            _ => None,
        }
    }

    /// A run that never started.
    pub fn failed(failure: Failure) -> Self {
        Self {
            steps: Vec::new(),
            arguments: None,
            trace: None,
            result: Err(failure),
            served: None,
        }
    }

    /// The answer as a client of `serve` gets it. None if the run failed.
    pub fn to_answer(&self) -> Option<Answer> {
        let (answer, served) = (
            self.result.as_ref().ok()?,
            self.served.clone().unwrap_or_default(),
        );
        Some(Answer {
            outcome: answer.outcome.clone(),
            output: answer.output.as_object()?.clone(),
            message: served.message,
            notes: served.notes,
            omitted: served.omitted,
            next: served.next,
            is_error: served.is_error,
            has_several_outputs: served.has_several_outputs,
        })
    }

    /// What a sample would expect, to have just this run pass.
    pub fn into_expected(self) -> Expected {
        let mut details: Map<String, Value> = typed(to_value(&self.served)).unwrap_or_default();
        details.extend(
            self.arguments
                .map(|arguments| ("arguments".to_owned(), arguments)),
        );
        self.result
            .map_or(Expected::Fails, |answer| Expected::Answer {
                details,
                outcome: answer.outcome,
                output: Some(answer.output.into()),
            })
    }

    /// None if the run failed.
    pub fn outcome(&self) -> Option<&str> {
        Some(&self.result.as_ref().ok()?.outcome)
    }

    /// The outcome, or words for its lack.
    pub fn outcome_words(&self) -> &str {
        self.outcome().unwrap_or("run fails")
    }

    /// The run as text, with JSON laid out for `width` columns.
    pub fn sections(
        &self,
        capability: &Capability,
        given: &Given,
        result: &ToolResult,
        width: usize,
    ) -> Vec<Section> {
        let mut sections = Vec::new();
        if let Ok(answer) = &self.result {
            let is_error = self.served.as_ref().is_some_and(|served| served.is_error);
            let kind = if is_error {
                " (an error to the caller)"
            } else {
                ""
            };
            sections.push(SectionKind::Outcome.says(&format!("{}{kind}", answer.outcome)));
            // Before the output, which can be long.
            sections.extend(self.served.iter().flat_map(Served::sections));
            sections.push(SectionKind::Output.shows(&answer.output, width));
        }
        sections.extend(self.sections_beside_output(capability, given, result, width));
        sections
    }

    /// How the run went, without the answer.
    pub fn sections_beside_output(
        &self,
        capability: &Capability,
        given: &Given,
        result: &ToolResult,
        width: usize,
    ) -> Vec<Section> {
        let mut sections = Vec::new();
        if let Err(failure) = &self.result {
            sections.push(SectionKind::Failed.says(&failure.message));
            sections.push(SectionKind::Cause.says(failure.cause.name()));
        }
        if self.served.is_none() {
            sections.push(SectionKind::Steps.says(&self.steps.join(" → ")));
        }
        if let Some(arguments) = &self.arguments {
            let mut section = SectionKind::Arguments.shows(arguments, width);
            if given.is_made_up() {
                section.text += " (made up)";
            }
            sections.push(section);
        }
        sections.extend(
            self.jq_complaint()
                .map(|words| SectionKind::Remark.says(&words)),
        );
        if self.served.is_none() {
            sections.extend(remarks_on(result, capability, width));
        }
        sections
    }

    pub fn to_json(&self) -> Value {
        let mut json = match &self.result {
            Ok(WfAnswer { outcome, output }) => {
                json!({"status": "completed", "outcome": outcome, "output": output})
            }
            Err(Failure { cause, message }) => {
                json!({"status": "failed", "error": message, "cause": cause})
            }
        };
        if let Some(arguments) = &self.arguments {
            json["arguments"] = arguments.clone();
        }
        match (self.served.as_ref().map(to_value), json.as_object_mut()) {
            (Some(Value::Object(served)), Some(keys)) => keys.extend(served),
            _ => json["steps"] = self.steps.clone().into(),
        }
        json
    }
}

/// A run on a wf server as text, in the form of a dry run's.
pub fn real_run_sections(run: &RealRun, width: usize) -> Vec<Section> {
    let mut sections = vec![SectionKind::Wrapper.says(&run.wrapper.name())];
    match &run.result {
        Ok(answer) => sections.extend([
            SectionKind::Outcome.says(&answer.outcome),
            SectionKind::Output.shows(&answer.output, width),
        ]),
        Err(said) => sections.push(SectionKind::Failed.says(&one_line(said))),
    }
    sections
}

fn remarks_on(result: &ToolResult, capability: &Capability, width: usize) -> Vec<Section> {
    let mut notes = Vec::new();
    if result.hides_outcome(capability) {
        let assumed = capability.main_outcome();
        notes.push(SectionKind::Remark.says(&format!(
            "wf does not report a saved wrapper's outcome, so this run assumes {assumed}."
        )));
    }
    for inner in result.json_in_text() {
        let note = "A text block holds this JSON. wf cannot route on it or pick fields from it, but serve can parse it.";
        notes.push(SectionKind::Remark.says(note));
        notes.push(SectionKind::Text.shows(&inner, width));
    }
    notes
}
