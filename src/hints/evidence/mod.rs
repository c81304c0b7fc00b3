//! What samples suggest: how to parse a tool's text, and how to tell its failures.
//!
//! Nobody has said which results went well, and a tool often has only one or two. So each result is
//! judged by itself first, and the server's other tools fill in what the tool's own do not show.

mod catching;
mod fields;
mod formats;
mod judged;
mod other_lines;
mod records;
#[cfg(test)]
mod tests;
mod wording;
mod words;

pub use catching::ways_to_catch;
pub use fields::is_named_as_a_status;
pub use formats::runs_queries;
use judged::JudgedResult;
use serde_json::Value;
pub use wording::{is_empty_notice, wording_in_words};

use super::statuses::words as status_words;
use crate::capability::ToolResult;

/// Something that samples suggest, with the reason as a short sentence that is safe to print.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hint<T> {
    pub value: T,
    pub evidence: String,
}

/// The results of one server, each judged by itself.
pub struct ResultEvidence<'a> {
    own: Vec<JudgedResult<'a>>,
    others: Vec<JudgedResult<'a>>,
}

impl<'a> ResultEvidence<'a> {
    /// `own` are the results of the tool in question, and `others` those of the server's other tools.
    pub fn new(
        own: impl IntoIterator<Item = &'a ToolResult>,
        others: impl IntoIterator<Item = &'a ToolResult>,
    ) -> Self {
        Self {
            own: own.into_iter().map(JudgedResult::of).collect(),
            others: others.into_iter().map(JudgedResult::of).collect(),
        }
    }

    fn all(&self) -> impl Iterator<Item = &JudgedResult<'a>> {
        self.own.iter().chain(&self.others)
    }
}

/// Whether the result says that the call failed: by its flag, by its wording or in its data.
pub fn looks_like_failure(result: &ToolResult, parsed: Option<&Value>) -> bool {
    let judged = JudgedResult::of(result);
    let in_text = judged.data_in_text.as_ref().map(|data| &*data.value);
    let mut data = [parsed, in_text, judged.structured].into_iter().flatten();
    judged.failed() || data.any(|data| !fields::failure_signs(data).is_empty())
}
