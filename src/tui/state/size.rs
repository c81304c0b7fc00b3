//! How large the sample in view is, and how large what the wrapper makes of it.

use super::TriedSample;
use super::samples::SampleList;
use crate::capability::ToolResult;
use crate::json::{compact, text_at};

/// In bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SampleSize {
    pub before: usize,
    /// None if the run fails.
    pub after: Option<usize>,
}

/// Measuring takes as long as the sample is, so it is done once for each decision and sample.
#[derive(Default)]
pub struct SizeInView {
    /// The place among the samples of the one that was measured.
    place: Option<usize>,
    size: Option<SampleSize>,
}

impl SizeInView {
    pub fn get(&self) -> Option<SampleSize> {
        self.size
    }

    pub fn prepare(&mut self, samples: &SampleList) {
        if self.place.replace(samples.cursor.at) != Some(samples.cursor.at) {
            self.size = samples.selected().map(SampleSize::of);
        }
    }
}

impl SampleSize {
    fn of(tried: &TriedSample) -> Self {
        let completion = tried.run.result.as_ref().ok();
        Self {
            before: size_as_read(&tried.sample.result),
            after: completion.map(|completion| compact(&completion.output).len()),
        }
    }
}

/// A tool that sends a structured result usually repeats it as text, and a caller reads only one.
fn size_as_read(result: &ToolResult) -> usize {
    if let Some(structured) = result.structured() {
        return compact(structured).len();
    }
    let size = |block| text_at(block, "text").map_or_else(|| compact(block).len(), str::len);
    result.blocks().iter().map(size).sum()
}
