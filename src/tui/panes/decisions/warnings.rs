//! The warnings among the decisions.

use super::too_long::FittingLimit;
use crate::building::Quote;
use crate::review::Review;
use crate::text::{byte_size, count};
use crate::tui::Keymap;
use crate::tui::keys::Action;
use crate::tui::panes::inputs::building::UNQUOTED;
use crate::tui::panes::samples::list::SampleList;
use crate::tui::state::{CatalogEntry, Text, TextLine};
use crate::tui::view::detail::Detail;
use crate::wf::{Limit, NoScaffold, limits, no_scaffold};
use crate::wrapper::can_be_served;

/// The annotations by which a tool claims that calling it twice does no harm.
const CLAIMS_OF_NO_HARM: [&str; 2] = ["readOnlyHint", "idempotentHint"];

#[derive(Debug, Clone, PartialEq)]
pub struct Warning {
    pub kind: WarningKind,
    pub title: String,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WarningKind {
    /// Switching to `serve` ends these two.
    WfLimit,
    WfLimitsToKnow,
    /// A limit ends it.
    TooLong,
    Other,
}

/// What wf cannot do for a capability, whatever is decided.
pub struct WfLimits {
    limits: Vec<Limit>,
    no_scaffold: Option<NoScaffold>,
}

impl WfLimits {
    pub fn of(entry: &CatalogEntry) -> Self {
        Self {
            limits: limits(&entry.analysis),
            no_scaffold: no_scaffold(&entry.analysis.capability),
        }
    }

    /// Nine tools in ten meet some limit, so those that do the review no harm share one quiet row.
    pub fn warnings(&self, review: &Review) -> Vec<Warning> {
        let mut warnings = Vec::new();
        let mut notes = Vec::new();
        for limit in &self.limits {
            let title = match limit.outcome_out_of_reach(review) {
                Some(outcome) => format!("On wf, {outcome} is out of reach"),
                None if !limit.is_commonplace() => limit.title(),
                None => {
                    notes.push(limit.explanation());
                    continue;
                }
            };
            warnings.push(Warning {
                kind: WarningKind::WfLimit,
                title,
                text: limit.explanation(),
            });
        }
        let whole_draft = |why| format!("{why}, so saving also writes the whole draft.");
        notes.extend(self.no_scaffold.as_ref().map(whole_draft));
        if !notes.is_empty() {
            warnings.push(Warning {
                kind: WarningKind::WfLimitsToKnow,
                title: format!("{} to know of", count(notes.len(), "wf limit")),
                text: notes.join("\n"),
            });
        }
        warnings
    }
}

impl Warning {
    fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            kind: WarningKind::Other,
            title: title.into(),
            text: text.into(),
        }
    }

    /// The action that ends it, and what that does.
    pub fn remedy(&self, entry: &CatalogEntry) -> Option<(Action, &'static str)> {
        match self.kind {
            WarningKind::WfLimit | WarningKind::WfLimitsToKnow => can_be_served(&entry.analysis)
                .then_some((
                    Action::SwitchRunsOn,
                    "switches to serve, which has no such limit",
                )),
            WarningKind::TooLong => Some((Action::Edit, "sets a limit")),
            WarningKind::Other => None,
        }
    }

    pub fn detail(&self, keymap: &Keymap, entry: &CatalogEntry) -> Detail {
        let remedy = self.remedy(entry);
        let remedy = remedy.map(|(action, does)| format!("{} {does}.", keymap.first(action)));
        let mut text = Text::from_iter(remedy.map(TextLine::strong));
        text.extend(self.text.lines().map(TextLine::plain));
        let title = match self.kind {
            WarningKind::WfLimit | WarningKind::WfLimitsToKnow => {
                "Limits of the wf workflow engine"
            }
            WarningKind::TooLong | WarningKind::Other => "Warning",
        };
        Detail::new(title, text)
    }
}

/// What commands warn of too, and then what only someone who is making the wrapper needs to hear.
pub fn warnings(entry: &CatalogEntry, samples: &SampleList) -> Vec<Warning> {
    let review = &entry.review;
    let doubts = entry.judge().doubts().into_iter();
    let mut warnings = Vec::from_iter(doubts.map(|doubt| Warning::new(doubt.title, doubt.text)));
    for (input, template) in review.templates() {
        if template.quote == Some(Quote::None) && template.needs_quoting() {
            warnings.push(Warning::new(
                format!("Nothing is quoted in {input}"),
                UNQUOTED,
            ));
        }
    }
    if !review.new_inputs.is_empty() && review.description.is_none() {
        let text =
            "A model is told what the whole tool does. Describe the wrapper in the settings.";
        warnings.push(Warning::new("The description is the tool's", text));
    }
    if review.pages.is_some() && !review.is_read_only(&entry.analysis.capability) {
        let text = "The tool does not claim to be read-only. If it changes anything, it now does so once for each page.";
        warnings.push(Warning::new("Each page is another call", text));
    }
    warnings.extend(retry_warning(entry));
    warnings.extend(size_warning(entry, samples));
    warnings
}

/// wf only stores `retry`, but `serve` really calls again.
fn retry_warning(entry: &CatalogEntry) -> Option<Warning> {
    let review = &entry.review;
    let repeats = !review.kind.is_on_wf() && review.retry.is_some_and(|retries| retries > 0);
    let annotations = entry.tool_claims().annotations;
    let is_harmless = annotations
        .is_some_and(|claims| CLAIMS_OF_NO_HARM.iter().any(|claim| claims[claim] == true));
    let text = "serve calls the tool again when the server fails, dies or times out, and the first \
                call may have had its effect by then. This tool does not claim to be read-only or \
                idempotent.";
    (repeats && !is_harmless).then(|| Warning::new("A retry may do it twice", text))
}

fn size_warning(entry: &CatalogEntry, samples: &SampleList) -> Option<Warning> {
    let limit = FittingLimit::find(entry, samples)?;
    Some(Warning {
        kind: WarningKind::TooLong,
        title: format!("{} is too long for a model", byte_size(limit.answer_bytes)),
        text: format!(
            "Gemini CLI cuts an answer at 40,000 characters, and Codex at about 10,000 tokens. A limit of {} on {} would fit, and the caller would be told what was left out.",
            limit.most, limit.source
        ),
    })
}
