//! Where a review stands, and the one way from there to something that may be exported.

use crate::hints::Subject;
use crate::judge::{Blocked, Judge, Ready, Runtime};
use crate::plan::Plan;
use crate::problem::{Problem, problem};
use crate::review::{Review, RunsOn};
use crate::wf::{Export, Unsupported, unsupported};

/// Answers for the place that a review runs on, without running anything real.
struct DryRuns;

impl Runtime for DryRuns {
    fn refusal(&self, review: &Review, subject: &Subject) -> Option<Problem> {
        match review.runs_on {
            RunsOn::Wf => unsupported(&Plan::new(review, subject)).map(|reason| reason.problem()),
            RunsOn::Serve => (!can_be_served(subject)).then(|| {
                problem!(
                    "serve stands in front of an MCP server, and {} is no MCP tool",
                    subject.capability.name
                )
                .at("runs_on")
                .next("Set it to \"wf\".")
            }),
        }
    }
}

/// What the review says that wf cannot, if it is meant for wf and could move to `serve`.
pub fn reason_to_serve(review: &Review, subject: &Subject) -> Option<Unsupported> {
    if !review.runs_on.is_wf() || !can_be_served(subject) {
        return None;
    }
    unsupported(&Plan::new(review, subject)).filter(Unsupported::is_served)
}

pub fn can_be_served(subject: &Subject) -> bool {
    subject.capability.kind.may_be_mcp()
}

/// `subject` has the fields that samples showed: see [`crate::samples::view`].
pub fn judge(review: &Review, subject: &Subject) -> Result<Ready, Blocked> {
    Judge::new(review, subject).standing(&DryRuns)
}

/// `subject` is as for [`judge`].
pub fn export(review: &Review, subject: &Subject) -> Result<Export, Blocked> {
    Export::new(judge(review, subject)?).map_err(Blocked::by_fault)
}
