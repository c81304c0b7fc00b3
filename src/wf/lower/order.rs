//! Puts a draft's steps in the order in which a person would read them.

use indexmap::IndexSet;

use crate::capability::OK;
use crate::wf::draft::{Draft, END, Routes, StepId};
use crate::wf::helpers::Helper;

/// Orders the steps as a run meets them, with the ends last, and declares the outcomes that they reach.
pub fn put_in_reading_order(draft: &mut Draft, usual_outcome: &str) {
    let (ends, others): (Vec<StepId>, Vec<StepId>) = draft
        .reachable_steps()
        .into_iter()
        .partition(|id| draft.outcome_at(id).is_some());
    draft.outcomes = declared_outcomes(draft, &ends, usual_outcome);

    let first_end = ends.first().map_or(END, String::as_str);
    let mut steps = std::mem::take(&mut draft.steps);
    let mut routes = std::mem::take(&mut draft.routes);
    for id in others.iter().chain(&ends) {
        let Some(step) = steps.swap_remove(id) else {
            continue;
        };
        if Helper::of(&step) == Some(Helper::RuntimeError) {
            // A step that fails the run never takes its route, but wf wants one to a declared outcome.
            let unused = Routes::from([(OK.to_owned(), first_end.to_owned())]);
            draft.routes.insert(id.clone(), unused);
        } else if let Some(own) = routes.swap_remove(id) {
            draft.routes.insert(id.clone(), own);
        }
        draft.steps.insert(id.clone(), step);
    }
}

/// The usual outcome comes first, because a wrapper around this one puts its rules on the first.
fn declared_outcomes(draft: &Draft, ends: &[StepId], usual_outcome: &str) -> Vec<String> {
    let mut outcomes: IndexSet<&str> = ends.iter().filter_map(|id| draft.outcome_at(id)).collect();
    if outcomes.is_empty() {
        outcomes.insert(OK);
    }
    outcomes.sort_by_key(|outcome| *outcome != usual_outcome);
    outcomes.into_iter().map(str::to_owned).collect()
}
