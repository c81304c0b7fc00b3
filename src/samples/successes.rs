//! Finds the samples that ended in a success. Only these add to what a review promises.

use std::sync::Arc;

use super::Sample;
use super::view::{looks_like_failure, observe};
use crate::capability::ToolResult;
use crate::hints::ToolAnalysis;
use crate::hints::evidence::runs_queries;
use crate::plan::Plan;
use crate::review::Review;
use crate::schema::{FieldPath, Segment};

/// Sets `analysis.successes`.
///
/// A sample with a named outcome is what its name says. Any other must keep the promise that the
/// review has made already, so that a result of a changed tool cannot widen it unnoticed.
pub fn observe_successes(review: &Review, analysis: &mut ToolAnalysis, samples: &[Sample]) {
    let (named, mut unnamed): (Vec<_>, Vec<_>) =
        samples.iter().partition(|sample| sample.expected.is_some());
    let is_named_success = |sample: &&Sample| {
        sample
            .named_outcome()
            .is_some_and(|outcome| !review.is_failure(outcome))
    };
    let named = named.into_iter().filter(is_named_success);
    let mut successes = Vec::from_iter(named.map(|sample| &*sample.result));
    analysis.successes = None;
    // The first round shows which fields a result has. That can explain one more in the second,
    // such as `{"total": 0}` without its list.
    for round in 0..2 {
        let known = successes.len();
        if !unnamed.is_empty() {
            let plan = Plan::new(review, analysis);
            let found = unnamed.extract_if(.., |sample| is_success(&plan, review, &sample.result));
            successes.extend(found.map(|sample| &*sample.result));
        }
        if round == 0 || successes.len() > known {
            set_successes(review, analysis, &successes);
        }
    }
}

fn is_success(plan: &Plan, review: &Review, result: &ToolResult) -> bool {
    let evaluation = plan.evaluate(result);
    let was_promised = |path: &FieldPath| review.seen.contains_key(path);
    !evaluation.answer.is_error
        && !evaluation.trace.absent.iter().any(was_promised)
        && !looks_like_failure(&plan.reading(result))
}

fn set_successes(review: &Review, analysis: &mut ToolAnalysis, results: &[&ToolResult]) {
    let mut observed = observe(review, analysis, results);
    // The next query has other columns, however alike the samples are.
    if runs_queries(&analysis.capability) {
        let is_row = |path: &&FieldPath| path.segments().last() == Some(&Segment::Items);
        let rows = observed.reached.iter().filter(is_row);
        observed.varying.extend(rows.cloned());
    }
    analysis.successes = Some(Arc::new(observed));
}
