//! The warnings about the place where a review runs.

use super::too_long::FittingLimit;
use crate::building::Quote;
use crate::review::Review;
use crate::text::{byte_size, count};
use crate::tui::panes::inputs::building::UNQUOTED;
use crate::tui::panes::samples::list::SampleList;
use crate::tui::state::CatalogEntry;
use crate::wf::{Limit, NoScaffold, limits, no_scaffold};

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
    Limit,
    LimitsToKnow,
    Retry,
    Description,
    Inputs,
    Pages,
    Size,
    Unreachable,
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
                kind: WarningKind::Limit,
                title,
                text: limit.explanation(),
            });
        }
        let whole_draft = |why| format!("{why}, so saving also writes the whole draft.");
        notes.extend(self.no_scaffold.as_ref().map(whole_draft));
        if !notes.is_empty() {
            warnings.push(Warning {
                kind: WarningKind::LimitsToKnow,
                title: format!("{} to know of", count(notes.len(), "wf limit")),
                text: notes.join("\n"),
            });
        }
        warnings
    }
}

impl WarningKind {
    /// Whether switching to `serve` ends it.
    pub fn is_of_wf(self) -> bool {
        matches!(self, Self::Limit | Self::LimitsToKnow)
    }
}

/// wf only stores `retry`, but `serve` really calls again.
pub fn retry_warning(entry: &CatalogEntry) -> Option<Warning> {
    let review = &entry.review;
    let repeats = !review.kind.is_on_wf() && review.retry.is_some_and(|retries| retries > 0);
    let annotations = entry.tool_claims().annotations;
    let is_harmless = annotations
        .is_some_and(|claims| CLAIMS_OF_NO_HARM.iter().any(|claim| claims[claim] == true));
    (repeats && !is_harmless).then(|| Warning {
        kind: WarningKind::Retry,
        title: "A retry may do it twice".to_owned(),
        text: "serve calls the tool again when the server fails, dies or times out, and the first \
               call may have had its effect by then. This tool does not claim to be read-only or \
               idempotent."
            .to_owned(),
    })
}

/// A model that reads of an input will try to give it.
pub fn description_warning(entry: &CatalogEntry) -> Option<Warning> {
    let input = entry.judge().described_but_withdrawn().next()?;
    Some(Warning {
        kind: WarningKind::Description,
        title: format!("The description still names {input}"),
        text: format!(
            "A client is told of {input}, and is refused if it gives that. Change the description in the settings."
        ),
    })
}

pub fn input_warnings(entry: &CatalogEntry) -> Vec<Warning> {
    let warning = |title: String, text: String| Warning {
        kind: WarningKind::Inputs,
        title,
        text,
    };
    let (judge, review) = (entry.judge(), &entry.review);
    let mut warnings = Vec::from_iter(judge.pins_like_templates().map(|input| {
        let text = "A pin is sent as it is, with its braces. To let callers fill them in, build the input.";
        warning(format!("The pin of {input} has braces"), text.to_owned())
    }));
    for (input, template) in review.templates() {
        if template.quote == Some(Quote::None) && template.needs_quoting() {
            warnings.push(warning(
                format!("Nothing is quoted in {input}"),
                UNQUOTED.to_owned(),
            ));
        }
        let misfit = judge.misfit_of_template(input, template);
        warnings.extend(misfit.map(|misfit| {
            warning(
                format!("The tool may refuse {input}"),
                format!("With made-up values, {misfit}."),
            )
        }));
    }
    if !review.new_inputs.is_empty() && review.description.is_none() {
        let text =
            "A model is told what the whole tool does. Describe the wrapper in the settings.";
        warnings.push(warning(
            "The description is the tool's".to_owned(),
            text.to_owned(),
        ));
    }
    warnings
}

pub fn paging_warnings(entry: &CatalogEntry) -> impl Iterator<Item = Warning> {
    let warning = |title: &str, text: String| Warning {
        kind: WarningKind::Pages,
        title: title.to_owned(),
        text,
    };
    let judge = entry.judge();
    let skipping = judge.skipped_by_paging().map(|(list, next)| {
        let text = format!("{list} is cut by a limit, and {next} is returned too. A caller who goes on from there never sees the items that were cut. Drop {next}, or remove the limit.");
        warning("A caller could skip items", text)
    });
    let may_change =
        entry.review.pages.is_some() && !entry.review.is_read_only(&entry.analysis.capability);
    let repeating = may_change.then(|| warning("Each page is another call", "The tool does not claim to be read-only. If it changes anything, it now does so once for each page.".to_owned()));
    [skipping, repeating].into_iter().flatten()
}

pub fn size_warning(entry: &CatalogEntry, samples: &SampleList) -> Option<Warning> {
    let limit = FittingLimit::find(entry, samples)?;
    Some(Warning {
        kind: WarningKind::Size,
        title: format!("{} is too long for a model", byte_size(limit.answer_bytes)),
        text: format!(
            "Gemini CLI cuts an answer at 40,000 characters, and Codex at about 10,000 tokens. A limit of {} on {} would fit, and the caller would be told what was left out.",
            limit.most, limit.source
        ),
    })
}
