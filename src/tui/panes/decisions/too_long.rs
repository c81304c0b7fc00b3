//! Finds a limit for an answer that clients would cut short.

use serde_json::Value;

use crate::json::json_size;
use crate::schema::FieldPath;
use crate::tui::panes::samples::list::SampleList;
use crate::tui::state::CatalogEntry;

/// Gemini CLI shows a model 40,000 characters, and Codex about 10,000 tokens of four bytes.
const MOST_SHOWN: usize = 40_000;
/// Other results have longer items than the sample, so the limit leaves room.
const BYTES_AIMED_AT: usize = MOST_SHOWN * 3 / 4;

/// A limit on the largest output of the largest sample.
pub struct FittingLimit {
    /// As text, without the limit.
    pub answer_bytes: usize,
    pub source: FieldPath,
    /// Items of a list, or characters of a text.
    pub most: usize,
}

impl FittingLimit {
    /// None if the answer fits as it is, or no limit would help.
    pub fn find(entry: &CatalogEntry, samples: &SampleList) -> Option<Self> {
        let served = samples.real().filter(|tried| tried.run.served.is_some());
        let largest = served.max_by_key(|tried| tried.sample.result.size())?;
        let answer = largest.run.to_answer()?;
        let answer_bytes = Some(answer.to_text().len()).filter(|bytes| *bytes > MOST_SHOWN)?;
        let outputs = answer.output.iter();
        let (name, value) = outputs.max_by_key(|(_, value)| json_size(value))?;
        let length = match value {
            Value::Array(items) => items.len(),
            other => other.as_str()?.chars().count(),
        };
        let mut kept = entry.review.kept(&entry.analysis).into_iter();
        Some(Self {
            answer_bytes,
            source: kept.find(|output| output.name() == name)?.source,
            most: first_digit_of(length * BYTES_AIMED_AT / answer_bytes),
        })
    }
}

/// 372 becomes 300, which is a number that a person would choose.
fn first_digit_of(number: usize) -> usize {
    let unit = 10_usize.pow(number.max(1).ilog10());
    number.max(1) / unit * unit
}
