//! Where a review stands, and the one way from there to something that may be exported.

use super::Wrapper;
use crate::hints::Subject;
use crate::plan::Plan;
use crate::problem::Problem;
use crate::review::{Blocked, Ending, Ready, Review, Runtime};
use crate::wf::{Export, unsayable};

/// Answers for the place that a review runs on, without running anything real.
struct DryRuns;

impl Runtime for DryRuns {
    fn refusal(&self, review: &Review, subject: &Subject) -> Option<Problem> {
        unsayable(&Plan::new(review, subject)).map(|reason| reason.problem())
    }

    fn endings(&self, review: &Review, subject: &Subject) -> Vec<Ending> {
        let wrapper = Wrapper::new(review, subject);
        let given = wrapper.made_up_input();
        let samples = review.samples.iter();
        samples
            .map(|pinned| wrapper.run(&given, &pinned.result).ending())
            .collect()
    }
}

/// `subject` has the fields that samples showed: see [`Review::view`].
pub fn judge(review: &Review, subject: &Subject) -> Result<Ready, Blocked> {
    review.judge(subject, &DryRuns)
}

/// `subject` is as for [`judge`].
pub fn export(review: &Review, subject: &Subject) -> Result<Export, Blocked> {
    Export::new(judge(review, subject)?).map_err(|reason| Blocked::by_fault(reason.problem()))
}
