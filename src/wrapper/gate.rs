//! Where a review stands, and the one way from there to something that may be exported.

use crate::hints::ToolAnalysis;
use crate::judge::{Blocked, Judge, Ready, Runtime};
use crate::plan::Plan;
use crate::problem::{Problem, problem};
use crate::review::{Review, WrapperKind};
use crate::wf::{Export, Unsupported, unsupported};

/// Answers for the place that a review runs on, without running anything real.
struct DryRuns;

impl Runtime for DryRuns {
    fn refusal(&self, review: &Review, analysis: &ToolAnalysis) -> Option<Problem> {
        match review.kind {
            WrapperKind::OnWf => {
                unsupported(&Plan::new(review, analysis)).map(|reason| reason.problem())
            }
            WrapperKind::Served | WrapperKind::PassedOn => (!can_be_served(analysis)).then(|| {
                problem!(
                    "serve stands in front of an MCP server, and {} is no MCP tool",
                    analysis.capability.name
                )
                .at("runs_on")
                .next("Set it to \"wf\".")
            }),
        }
    }
}

/// What the review says that wf cannot, if it is meant for wf and could move to `serve`.
pub fn reason_to_serve(review: &Review, analysis: &ToolAnalysis) -> Option<Unsupported> {
    if !review.kind.is_on_wf() || !can_be_served(analysis) {
        return None;
    }
    unsupported(&Plan::new(review, analysis)).filter(Unsupported::is_served)
}

pub fn can_be_served(analysis: &ToolAnalysis) -> bool {
    analysis.capability.kind.may_be_mcp()
}

/// `analysis` has the fields that samples showed: see [`crate::samples::view`].
pub fn judge(review: &Review, analysis: &ToolAnalysis) -> Result<Ready, Blocked> {
    Judge::new(review, analysis).standing(&DryRuns)
}

/// `analysis` is as for [`judge`].
pub fn export(review: &Review, analysis: &ToolAnalysis) -> Result<Export, Blocked> {
    Export::new(judge(review, analysis)?).map_err(Blocked::by_fault)
}
