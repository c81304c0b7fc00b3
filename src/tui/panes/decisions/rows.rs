//! The rows of the Decisions pane.

use super::warnings::{Warning, WfLimits, warnings};
use crate::capability::Kind;
use crate::judge::{Item, Question};
use crate::review::{Drift, OnError, Output};
use crate::schema::FieldPath;
use crate::teach::Surprise;
use crate::tui::panes::samples::list::SampleList;
use crate::tui::state::CatalogEntry;
use crate::wrapper::can_be_served;

#[derive(Debug, Clone, PartialEq)]
pub enum DecisionRow {
    Drift(Drift),
    Surprise(Box<Surprise>),
    Question(Item),
    Warning(Warning),
    /// Opens the menu of all settings.
    Settings,
    /// One that was changed.
    Setting(Setting),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// Whether they are wrapped or passed on.
    Results,
    Outputs,
    Inputs,
    OnError,
    DefaultOutcome,
    RunsOn,
    Parse,
    Failures,
    Name,
    Description,
    Retries,
    Timeout,
    SourceId,
}

impl Setting {
    /// In the order in which they are listed.
    const ALL: [Self; 13] = [
        Self::Outputs,
        Self::Inputs,
        Self::OnError,
        Self::DefaultOutcome,
        Self::RunsOn,
        Self::Parse,
        Self::Failures,
        Self::Name,
        Self::Description,
        Self::Retries,
        Self::Timeout,
        Self::SourceId,
        Self::Results,
    ];

    pub fn all_for(entry: &CatalogEntry) -> impl Iterator<Item = Self> {
        Self::ALL
            .into_iter()
            .filter(|setting| setting.applies_to(entry))
    }

    fn is_changed(self, entry: &CatalogEntry) -> bool {
        let review = &entry.review;
        match self {
            Self::Results => review.kind.is_passed_on(),
            Self::Outputs => has_unasked_outputs(entry),
            Self::Inputs => !review.inputs.is_empty(),
            Self::OnError => {
                review.on_error != OnError::default() || !review.error_cases.is_empty()
            }
            Self::DefaultOutcome => review.default_outcome.is_some(),
            Self::RunsOn => review.kind != entry.default_kind(),
            Self::Parse => false,
            Self::Failures => review.failures.is_some(),
            Self::Name => review.name.is_some(),
            Self::Description => review.description.is_some(),
            Self::Retries => review.retry.is_some(),
            Self::Timeout => review.timeout_seconds.is_some(),
            Self::SourceId => review.source_id.is_some(),
        }
    }

    fn applies_to(self, entry: &CatalogEntry) -> bool {
        let capability = &entry.analysis.capability;
        match self {
            Self::Outputs
            | Self::OnError
            | Self::DefaultOutcome
            | Self::RunsOn
            | Self::Parse
            | Self::Failures
            | Self::SourceId
                if entry.review.kind.is_passed_on() =>
            {
                false
            }
            Self::OnError => capability.can_error(),
            Self::Retries | Self::Timeout => !capability.is_saved_wrapper(),
            Self::SourceId => capability.kind == Kind::McpTool && entry.is_wf_in_play(),
            Self::Results | Self::RunsOn | Self::Failures | Self::Description => {
                can_be_served(&entry.analysis)
            }
            // Where parsing is proposed or decided, it is a question.
            Self::Parse => {
                can_be_served(&entry.analysis)
                    && entry.parse_in_view().is_none()
                    && !entry.review.declines_parse()
            }
            Self::Outputs | Self::Inputs | Self::DefaultOutcome | Self::Name => true,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Results => "Results",
            Self::Outputs => "Outputs",
            Self::Inputs => "Inputs",
            Self::OnError => "On error",
            Self::DefaultOutcome => "Default",
            Self::RunsOn => "Runs on",
            Self::Parse => "Parse",
            Self::Failures => "Failures",
            Self::Name => "Name",
            Self::Description => "Description",
            Self::Retries => "Retries",
            Self::Timeout => "Timeout",
            Self::SourceId => "Source id",
        }
    }
}

impl DecisionRow {
    pub fn question(&self) -> Option<&Question> {
        match self {
            Self::Question(item) => Some(&item.question),
            _ => None,
        }
    }

    /// Whether it counts among the decisions. An offer does so only once it is answered.
    pub fn takes_an_answer(&self) -> bool {
        self.is_open() || matches!(self, Self::Question(item) if item.resolved)
    }

    pub fn is_open(&self) -> bool {
        match self {
            Self::Drift(_) | Self::Surprise(_) => true,
            Self::Question(item) => item.is_in_the_way(),
            Self::Warning(_) | Self::Setting(_) | Self::Settings => false,
        }
    }

    pub fn is_route_on(&self, path: &FieldPath) -> bool {
        matches!(self.question(), Some(Question::Route(own)) if own == path)
    }

    /// Whether it is the same row, perhaps with another answer.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Question(a), Self::Question(b)) => a.question == b.question,
            _ => self == other,
        }
    }
}

/// Lists the changes, the questions, the warnings and the settings, in that order.
pub fn rows(
    entry: &CatalogEntry,
    samples: &SampleList,
    wf_limits: &WfLimits,
    wants_one_page: bool,
) -> Vec<DecisionRow> {
    let review = &entry.review;
    let mut rows = Vec::new();
    rows.extend(entry.blocked.drift.iter().cloned().map(DecisionRow::Drift));
    rows.extend(
        entry
            .surprises
            .iter()
            .cloned()
            .map(Box::new)
            .map(DecisionRow::Surprise),
    );
    let mut questions = entry.judge().checklist();
    if !wants_one_page && !review.kind.is_on_wf() {
        ask_about_pages_once(&mut questions, entry);
    }
    rows.extend(questions.into_iter().map(DecisionRow::Question));
    if review.kind.is_on_wf() {
        rows.extend(
            wf_limits
                .warnings(review)
                .into_iter()
                .map(DecisionRow::Warning),
        );
    }
    rows.extend(
        warnings(entry, samples)
            .into_iter()
            .map(DecisionRow::Warning),
    );
    rows.push(DecisionRow::Settings);
    let changed = Setting::all_for(entry).filter(|setting| setting.is_changed(entry));
    rows.extend(changed.map(DecisionRow::Setting));
    rows
}

/// Fetching all pages also settles the flag that says that there are more, so it is asked in its place.
fn ask_about_pages_once(questions: &mut Vec<Item>, entry: &CatalogEntry) {
    let Some(flag) = entry.paging_in_view().and_then(|paging| paging.more) else {
        return;
    };
    let is_fetching = entry.review.pages.is_some();
    let is_settled_by_pages = match is_fetching {
        true => entry.review.rejected.contains(&flag),
        false => entry.judge().has_open_hint(&flag),
    };
    let position = |wanted: Question| questions.iter().position(|item| item.question == wanted);
    let rows = position(Question::Route(flag)).zip(position(Question::Pages));
    if let Some((of_flag, of_pages)) = rows.filter(|_| is_settled_by_pages) {
        questions[of_flag].question = Question::Pages;
        questions.remove(of_pages);
    }
}

/// Whether the outputs differ from the tool's plain fields in a way that no question's row shows.
fn has_unasked_outputs(entry: &CatalogEntry) -> bool {
    let analysis = &entry.analysis;
    if analysis.is_untyped() || analysis.capability.returns_raw_content() {
        return false;
    }
    let asked: Vec<FieldPath> = analysis.nested().collect();
    let mut kept = entry.review.kept(analysis);
    kept.retain(|output| !asked.iter().any(|path| path.covers(&output.source)));
    let is_plain = |output: &Output| output.source.top_level_name() == Some(output.name());
    !kept.iter().all(is_plain) || kept.len() + asked.len() != analysis.top_level().count()
}
