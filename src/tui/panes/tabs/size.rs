//! How large an answer is to a client, in bytes. Images and files count too.

use std::fmt::{self, Display};

use crate::json::json_size;
use crate::plan::Plan;
use crate::text::byte_size;
use crate::tui::panes::samples::list::TriedSample;

#[derive(Clone, Copy)]
pub struct AnswerSizes {
    result: usize,
    as_text: usize,
    as_data: usize,
}

impl AnswerSizes {
    /// None if the run fails.
    pub fn of(tried: &TriedSample, plan: &Plan) -> Option<Self> {
        let (answer, result) = (tried.run.to_answer()?, &tried.sample.result);
        let blocks = plan
            .blocks_after(result)
            .filter(|_| tried.run.served.is_some());
        let of_blocks: usize = blocks.map(json_size).sum();
        Some(Self {
            result: result.size(),
            as_text: answer.to_text().len() + of_blocks,
            as_data: json_size(&answer.into_json()) + of_blocks,
        })
    }
}

impl Display for AnswerSizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [result, text, data] = [self.result, self.as_text, self.as_data].map(byte_size);
        write!(f, "{result} → text {text}, data {data}")
    }
}
