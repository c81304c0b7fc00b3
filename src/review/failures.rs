//! Which of a wrapper's outcomes a caller sees as errors.

use indexmap::IndexSet;

use super::{FAILURE, Review};
use crate::capability::ERROR;
use crate::hints::ToolAnalysis;

/// The outcomes that are errors to a caller, unless the review lists its own.
pub const USUAL_FAILURES: [&str; 2] = [FAILURE, "failed"];

impl Review {
    /// Every outcome that the review names or passes through, whether or not a result reaches it.
    pub fn named_outcomes<'a>(&'a self, analysis: &'a ToolAnalysis) -> IndexSet<&'a str> {
        let capability = &analysis.capability;
        let mut outcomes = IndexSet::new();
        for rule in &self.rules {
            outcomes.extend(rule.arms().filter_map(|arm| rule.outcome(arm)));
        }
        outcomes.insert(self.default_outcome(capability));
        for declared in &capability.outcomes {
            if declared == ERROR {
                outcomes.extend(self.error_outcomes());
            } else if declared != capability.main_outcome() {
                outcomes.insert(declared);
            }
        }
        outcomes
    }

    /// The outcomes that are errors to a caller, beside those that always are.
    pub fn listed_failures(&self) -> Vec<String> {
        self.failure_set().into_iter().collect()
    }

    pub fn failure_set(&self) -> IndexSet<String> {
        let usual = || USUAL_FAILURES.map(str::to_owned).into();
        self.failures.clone().unwrap_or_else(usual)
    }

    /// Whether a caller sees this outcome as an error.
    pub fn is_failure(&self, outcome: &str) -> bool {
        let is_listed = match &self.failures {
            Some(listed) => listed.contains(outcome),
            None => USUAL_FAILURES.contains(&outcome),
        };
        is_listed || self.is_always_a_failure(outcome)
    }

    pub fn is_always_a_failure(&self, outcome: &str) -> bool {
        outcome == ERROR || self.error_outcomes().any(|of_error| of_error == outcome)
    }
}
