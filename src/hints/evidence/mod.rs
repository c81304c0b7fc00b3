//! What real results suggest: how to parse a tool's text, and how to tell its failures.
//!
//! Nobody has said which replies went well, and a tool often has only one or two. So each reply is
//! judged by itself first, and the server's other tools fill in what the tool's own do not show.

mod answer;
mod fields;
mod formats;
#[cfg(test)]
mod tests;
mod text_form;
mod wording;
mod words;

use answer::JudgedReply;
pub use formats::ParseChoice;
use serde_json::Value;
pub use wording::{is_empty_notice, wording_in_words};

use super::statuses::first_words as status_words;
use crate::capability::Reply;

/// A proposal, with the reason for it as a short sentence that is safe to print.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Learned<T> {
    pub proposal: T,
    pub evidence: String,
}

/// The replies of one server, each parsed and judged once.
pub struct ResultEvidence<'a> {
    own: Vec<JudgedReply<'a>>,
    others: Vec<JudgedReply<'a>>,
}

impl<'a> ResultEvidence<'a> {
    /// `own` are the replies of the tool in question, and `others` those of the server's other tools.
    pub fn new(
        own: impl IntoIterator<Item = &'a Reply>,
        others: impl IntoIterator<Item = &'a Reply>,
    ) -> Self {
        Self {
            own: own.into_iter().map(JudgedReply::of).collect(),
            others: others.into_iter().map(JudgedReply::of).collect(),
        }
    }

    fn all(&self) -> impl Iterator<Item = &JudgedReply<'a>> {
        self.own.iter().chain(&self.others)
    }
}

/// Whether the reply says that the call failed: by its flag, by its wording or in its data.
pub fn looks_like_failure(reply: &Reply, parsed: Option<&Value>) -> bool {
    let judged = JudgedReply::of(reply);
    let spelled = judged.spelled.as_ref().map(|data| &data.value);
    let mut data = [parsed, spelled, judged.structured].into_iter().flatten();
    judged.failed() || data.any(fields::suggests_failure)
}
