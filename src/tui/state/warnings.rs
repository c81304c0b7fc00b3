//! The warnings about the place where a review runs.

use super::CatalogEntry;
use crate::wf::{Limit, limits, no_scaffold};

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
    Retry,
    Unreachable,
    Diagnostic,
}

/// They hold while the review runs on wf, whatever else is decided.
pub fn wf_limit_warnings(entry: &CatalogEntry) -> Vec<Warning> {
    let limit = |limit: Limit| Warning {
        kind: WarningKind::Limit,
        title: limit.title(),
        text: limit.explanation(),
    };
    let unscaffolded = no_scaffold(&entry.subject.capability).map(|why| Warning {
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

/// wf only stores `retry`, but `serve` really calls again.
pub fn retry_warning(entry: &CatalogEntry) -> Option<Warning> {
    let review = &entry.review;
    let repeats = !review.runs_on.is_wf() && review.retry.is_some_and(|retries| retries > 0);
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
