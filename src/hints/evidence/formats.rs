//! Proposes how to parse a tool's text, and whether text that does not parse is a failure.

use std::cmp::Reverse;

use super::answer::{AnswerKind, JudgedResult};
use super::text_form::is_collection;
use super::{Learned, ResultEvidence};
use crate::capability::Parse;
use crate::parse::Format;
use crate::text::count;

/// A format is borrowed from the other tools if it reads at least one of this many of their samples.
const BORROWED_ONE_IN: usize = 3;
/// Prose happens to fit YAML or to hold JSON, so these need at least one of this many samples.
const LOOSE_FORMAT_ONE_IN: usize = 2;
/// How many samples show that a tool keeps to data, where only other tools are seen to fail in prose.
const SAMPLES_OF_A_HABIT: usize = 2;

/// How many of some results a choice reads.
struct FormatTally {
    choice: Parse,
    read: usize,
    total: usize,
}

impl FormatTally {
    /// Tries each choice that some result was written for. Of those that read the most, the strictest
    /// wins.
    fn best(results: &[&JudgedResult]) -> Option<Self> {
        let mut tallies: Vec<Self> = Vec::new();
        for data in results.iter().filter_map(|result| result.spelled.as_ref()) {
            if tallies.iter().any(|tally| tally.choice == data.choice) {
                continue;
            }
            let read = results.iter().filter(|result| reads(&data.choice, result));
            tallies.push(Self {
                choice: data.choice.clone(),
                read: read.count(),
                total: results.len(),
            });
        }
        let rank = |tally: &Self| (Reverse(tally.read), is_loose(tally.choice.format));
        tallies.into_iter().min_by_key(rank)
    }

    fn reads_one_in(&self, share: usize) -> bool {
        self.read * share >= self.total
    }

    fn learned(self, whose: &str) -> Learned<Parse> {
        let samples = count(self.total, "sample");
        let verb = if self.read == 1 { "parses" } else { "parse" };
        let format = match self.choice.format {
            Format::Python => "a Python literal",
            other => other.name(),
        };
        Learned {
            evidence: format!("{} of {samples}{whose} {verb} as {format}", self.read),
            proposal: self.choice,
        }
    }
}

fn is_loose(format: Format) -> bool {
    matches!(format, Format::Yaml | Format::JsonInProse)
}

/// Only a result that was written as data counts, whatever else the format would take.
fn reads(choice: &Parse, result: &JudgedResult) -> bool {
    result.spelled.as_ref().is_some_and(|data| {
        data.choice == *choice || result.parsed_by(choice).is_some_and(|v| is_collection(&v))
    })
}

/// The results that show what form the answers take. A failure in prose or an empty notice does not.
fn telling<'r, 'a>(results: &'r [JudgedResult<'a>]) -> Vec<&'r JudgedResult<'a>> {
    let tells = |result: &&JudgedResult| !result.failed() && result.kind != AnswerKind::Empty;
    results.iter().filter(tells).collect()
}

impl ResultEvidence<'_> {
    /// The source and the format in which the successful samples are an object or a list.
    pub fn parse(&self) -> Option<Learned<Parse>> {
        let mut own = telling(&self.own);
        if own.is_empty() {
            // A tool that fails in data is likely to succeed in the same format.
            let fails_in_data = |result: &&JudgedResult| {
                !result.is_flagged && result.kind == AnswerKind::DataFailure
            };
            own = self.own.iter().filter(fails_in_data).collect();
        }
        if own.is_empty() {
            let borrowed = FormatTally::best(&telling(&self.others))?;
            let is_habit = borrowed.reads_one_in(BORROWED_ONE_IN);
            return is_habit.then(|| borrowed.learned(" of other tools"));
        }
        let mut tally = FormatTally::best(&own)?;
        if is_loose(tally.choice.format) && !tally.reads_one_in(LOOSE_FORMAT_ONE_IN) {
            return None;
        }
        if tally.choice.format == Format::Json && self.is_python_without_strings(&own) {
            tally.choice.format = Format::Python;
        }
        Some(tally.learned(""))
    }

    /// Whether parsing would give nothing that the structured results do not have.
    pub fn text_repeats_structure(&self) -> bool {
        let has_structure = self.own.iter().any(|result| result.structured.is_some());
        has_structure && !self.own.iter().any(JudgedResult::has_data_only_in_text)
    }

    /// `[]` and `[1, 2]` are both JSON and Python, so the server's other tools settle it.
    fn is_python_without_strings(&self, own: &[&JudgedResult]) -> bool {
        let is_ambiguous = |result: &&JudgedResult| {
            let text = result.text.as_deref().unwrap_or_default();
            result.spelled.is_none()
                || (!text.contains('"') && Format::Python.parse(text).is_some())
        };
        own.iter().all(is_ambiguous)
            && FormatTally::best(&telling(&self.others))
                .is_some_and(|tally| tally.choice.format == Format::Python)
    }

    /// The evidence that an answer which does not parse is a failure, if there is any.
    pub fn unparsed_is_failure(&self, choice: &Parse) -> Option<String> {
        // An empty list sent as a block an item has no text at all, and so does not parse.
        if choice.format == Format::JsonLines {
            return None;
        }
        let successes = self.own.iter().filter(|result| !result.failed());
        let parsed: Option<Vec<_>> = successes.map(|result| result.parsed_by(choice)).collect();
        let in_data = parsed?.len();
        let in_prose = |results: &[JudgedResult]| {
            let failures = results.iter().filter(|result| result.fails_in_prose());
            failures.count()
        };
        let own = in_prose(&self.own);
        if own > 0 && in_data > 0 {
            let failures = count(own, "failure");
            return Some(format!("the samples are data, but for {failures} in prose"));
        }
        // A server that says "No results" for one tool is likely to say it for this one too.
        let sends_notices = self.all().any(|result| result.kind == AnswerKind::Empty);
        let others = in_prose(&self.others);
        (others > 0 && in_data >= SAMPLES_OF_A_HABIT && !sends_notices).then(|| {
            let failures = count(others, "failure");
            format!("the samples are data, and other tools show {failures} in prose")
        })
    }
}
