//! What a plan can mean and a wf draft cannot say.

use std::fmt::{self, Display};

use crate::plan::Plan;
use crate::problem::Problem;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unsayable {
    /// Retries or a timeout on a saved wrapper.
    RepeatedSubgraph,
}

/// The first thing in the plan that wf cannot say. It is much cheaper than lowering.
pub fn unsayable(plan: &Plan) -> Option<Unsayable> {
    let repeats = plan.retry.is_some() || plan.timeout_seconds.is_some();
    let is_saved_wrapper = plan.subject.capability.is_saved_wrapper();
    (repeats && is_saved_wrapper).then_some(Unsayable::RepeatedSubgraph)
}

impl Unsayable {
    /// As a fault in the review file.
    pub fn problem(&self) -> Problem {
        match self {
            Self::RepeatedSubgraph => Problem::new(self)
                .at("retry")
                .next("Remove \"retry\" and \"timeout_seconds\"."),
        }
    }
}

impl Display for Unsayable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("wf cannot say this, because ")?;
        match self {
            Self::RepeatedSubgraph => {
                f.write_str("it has no retries or timeout for a saved wrapper")
            }
        }
    }
}
