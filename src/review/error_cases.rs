//! Tells a tool's errors apart by their words. Rules never see an error.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::{Review, check_name};
use crate::capability::ToolResult;
use crate::matching::Test;
use crate::problem::{Result, problem};

/// An error whose words pass the test ends in the outcome, in place of what `on_error` says.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ErrorCase {
    #[serde(flatten)]
    pub test: Test,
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

    fn check(&self) -> Result<()> {
        let is_for_text = match &self.test {
            Test::Equals(value) => value.is_string(),
            other => other.bound().is_none(),
        };
        if !is_for_text {
            return Err(problem!("an error's words are text, so none would pass")
                .next("Use \"starts_with\", \"contains\" or \"matches\"."));
        }
        check_name(&self.outcome)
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
    /// It takes the place of a case with the same test, and goes before any that would hide it.
    pub fn add_error_case(&mut self, case: ErrorCase) {
        let cases = &mut self.error_cases;
        match cases.iter().position(|old| case.test.implies(&old.test)) {
            Some(same) if cases[same].test == case.test => cases[same] = case,
            Some(wider) => cases.insert(wider, case),
            None => cases.push(case),
        }
    }

    /// The outcomes in which the tool's errors end.
    pub fn error_outcomes(&self) -> impl Iterator<Item = &str> {
        let of_cases = self.error_cases.iter().map(|case| case.outcome.as_str());
        of_cases.chain(self.on_error.outcome())
    }

    pub(super) fn check_error_cases(&self) -> Result<()> {
        for (position, case) in self.error_cases.iter().enumerate() {
            case.check()
                .map_err(|problem| problem.at(format_args!("error_cases[{position}]")))?;
        }
        Ok(())
    }
}
