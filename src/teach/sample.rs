//! A sample as the search for rules sees it, and what a wrapper makes of it.

use super::NamedSample;
use crate::plan::{DecidedBy, Given, Reading};
use crate::review::{Arm, Rule};
use crate::samples::{Sample, looks_like_failure};
use crate::wrapper::Wrapper;

/// A sample, read once.
pub struct ReadSample<'a> {
    pub sample: &'a Sample,
    pub named: Option<&'a str>,
    pub reading: Reading<'a>,
    pub looks_failed: bool,
    /// Of its text, or else of its structured result.
    pub length: usize,
    /// Its outcome before any change. None if the run fails.
    pub outcome: Option<String>,
    pub decided_by: DecidedBy,
}

impl<'a> ReadSample<'a> {
    pub fn new(known: NamedSample<'a>, wrapper: &'a Wrapper, given: &Given) -> Self {
        let (plan, result) = (&wrapper.plan, &*known.sample.result);
        let reading = Reading::new(&plan.analysis, plan.parse.as_ref(), result);
        Self {
            sample: known.sample,
            named: known.named,
            looks_failed: looks_like_failure(&reading),
            length: result.own_words().map_or(0, |words| words.len()),
            reading,
            outcome: wrapper.run(given, result).outcome().map(str::to_owned),
            decided_by: plan.evaluate(result).trace.decided_by,
        }
    }

    pub fn arm_in(&self, rule: &Rule) -> Arm {
        self.reading.arm_in(rule)
    }
}
