//! Tells a tool's errors apart by their words. Rules never see an error.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Review;
use crate::capability::ToolResult;
use crate::matching::Test;

/// An error whose words pass the test ends in the outcome, in place of what `on_error` says.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ErrorCase {
    #[serde(flatten)]
    pub test: Test,
    /// The outcome of such an error.
    pub outcome: String,
}

impl ErrorCase {
    /// The position of the first case that takes this error.
    pub fn first_for(cases: &[Self], error: &ToolResult) -> Option<usize> {
        let words = error.own_words()?;
        cases
            .iter()
            .position(|case| case.test.holds_for_text(&words))
    }
}

/// `error that contains "ENOENT"`.
pub fn error_that(test: &Test) -> String {
    let verb = if test.equal_to().is_some() { "is " } else { "" };
    format!("error that {verb}{test}")
}

impl Display for ErrorCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an {} → {}", error_that(&self.test), self.outcome)
    }
}

impl Review {
    /// The outcomes in which the tool's errors end.
    pub fn error_outcomes(&self) -> impl Iterator<Item = &str> {
        let of_cases = self.error_cases.iter().map(|case| case.outcome.as_str());
        of_cases.chain(self.on_error.outcome())
    }
}
