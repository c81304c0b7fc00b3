//! The rows of the Decisions pane.

use super::Entry;
use crate::capability::Kind;
use crate::review::{Concern, Drift, Item, Question, Unreachable};
use crate::wf::{Diagnostic, Limit, limits, no_scaffold};

#[derive(Debug, Clone, PartialEq)]
pub enum Row {
    Drift(Drift),
    Question(Item),
    Warning(Warning),
    Setting(Setting),
    Gap,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Warning {
    pub kind: WarningKind,
    pub title: String,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Outputs,
    Inputs,
    OnError,
    DefaultOutcome,
    Name,
    Retries,
    Timeout,
    SourceId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WarningKind {
    Limit,
    Unreachable,
    Diagnostic,
}

impl Setting {
    pub fn name(self) -> &'static str {
        match self {
            Self::Outputs => "Outputs",
            Self::Inputs => "Inputs",
            Self::OnError => "On error",
            Self::DefaultOutcome => "Default",
            Self::Name => "Name",
            Self::Retries => "Retries",
            Self::Timeout => "Timeout",
            Self::SourceId => "Source id",
        }
    }
}

impl Row {
    pub fn is_open(&self) -> bool {
        matches!(
            self,
            Self::Drift(_)
                | Self::Question(Item {
                    resolved: false,
                    ..
                })
        )
    }

    /// Whether it is the same row, perhaps with another answer.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Question(a), Self::Question(b)) => a.question == b.question,
            _ => self == other,
        }
    }

    fn is_about(&self, concern: &Concern) -> bool {
        match (self, concern) {
            (
                Self::Question(Item {
                    question: Question::Route(own),
                    ..
                }),
                Concern::Rule(path),
            ) => own == path,
            (
                Self::Question(Item {
                    question: Question::Keep(own),
                    ..
                }),
                Concern::Output(path),
            ) => own.covers(path),
            (Self::Setting(Setting::Outputs), Concern::Output(_))
            | (Self::Setting(Setting::Inputs), Concern::Input(_))
            | (Self::Setting(Setting::OnError), Concern::OnError) => true,
            _ => false,
        }
    }
}

/// The warnings that no decision changes.
pub fn standing_warnings(entry: &Entry) -> Vec<Warning> {
    let capability = &entry.subject.capability;
    let limit = |limit: Limit| Warning {
        kind: WarningKind::Limit,
        title: limit.title(),
        text: format!("{} No wrapper can mend this.", limit.explanation()),
    };
    let unscaffolded = no_scaffold(capability).map(|why| Warning {
        kind: WarningKind::Limit,
        title: "wf cannot scaffold this".to_owned(),
        text: format!("{why}, so saving also writes the whole draft."),
    });
    limits(&entry.subject)
        .into_iter()
        .map(limit)
        .chain(unscaffolded)
        .collect()
}

pub fn rows(entry: &Entry, changed_samples: Vec<Drift>, standing: &[Warning]) -> Vec<Row> {
    let (review, subject) = (&entry.review, &entry.subject);
    let capability = &subject.capability;
    let drift = Drift::distinct(&review.reopened)
        .cloned()
        .chain(changed_samples)
        .map(Row::Drift);
    let questions = review.checklist(subject).into_iter().map(Row::Question);
    let mut rows: Vec<Row> = drift
        .chain(questions)
        .chain(standing.iter().cloned().map(Row::Warning))
        .collect();
    if !rows.is_empty() {
        rows.push(Row::Gap);
    }
    let applies = |setting: &Setting| match setting {
        Setting::OnError => capability.can_error(),
        Setting::Retries | Setting::Timeout => !capability.is_saved_wrapper(),
        Setting::SourceId => capability.kind == Kind::McpTool,
        _ => true,
    };
    use Setting::*;
    rows.extend(
        [
            Outputs,
            Inputs,
            OnError,
            DefaultOutcome,
            Name,
            Retries,
            Timeout,
            SourceId,
        ]
        .into_iter()
        .filter(applies)
        .map(Row::Setting),
    );

    let unreachable = review.unreachable(subject).into_iter().map(|found| {
        let (concern, title) = match &found {
            Unreachable::Rule(path) => (
                Concern::Rule(path.clone()),
                "This rule is never reached".to_owned(),
            ),
            Unreachable::Outcome {
                source, outcome, ..
            } => (
                Concern::Rule(source.clone()),
                format!("{outcome} is never reached"),
            ),
            Unreachable::Default(_) => (Concern::Call, "The default is never reached".to_owned()),
        };
        (
            concern,
            Warning {
                kind: WarningKind::Unreachable,
                title,
                text: format!("{found}."),
            },
        )
    });
    let rejected = entry.diagnostics.iter().map(
        |Diagnostic {
             concern,
             message: said,
         }| {
            (
                concern.clone(),
                Warning {
                    kind: WarningKind::Diagnostic,
                    title: format!("wf: {said}"),
                    text: said.clone(),
                },
            )
        },
    );
    for (concern, warning) in unreachable.chain(rejected) {
        let beside = rows
            .iter()
            .position(|row| row.is_about(&concern))
            .map(|row| row + 1);
        rows.insert(
            beside
                .or(rows.iter().position(|row| *row == Row::Gap))
                .unwrap_or(0),
            Row::Warning(warning),
        );
    }
    rows
}
