//! Hints at how to parse a tool's text, and at whether text that does not parse is a failure.

use std::cmp::Reverse;

use super::judged::{JudgedResult, ResultKind};
use super::other_lines::accounting_for;
use super::records::RecordSamples;
use super::{Hint, ResultEvidence, words};
use crate::capability::{Capability, Parse};
use crate::parse::{Format, is_collection};
use crate::text::{count, snake_case};

/// A tool without samples gets the format of the other tools, if one in this many of theirs has it.
const BORROWED_ONE_IN: usize = 3;
/// Prose can fit a loose format by chance, so at least one in this many samples must have it.
const LOOSE_FORMAT_ONE_IN: usize = 2;
/// How many samples show that a tool keeps to data, where only other tools are seen to fail in prose.
const MIN_SAMPLES_IN_DATA: usize = 2;

/// How many of some results one `parse` reads.
pub struct FormatTally {
    pub parse: Parse,
    pub read: usize,
    pub total: usize,
}

impl FormatTally {
    /// Tries each format that one of the results was written in. Of those that read the most, the strictest
    /// wins.
    fn best(results: &[&JudgedResult]) -> Option<Self> {
        let mut tallies: Vec<Self> = Vec::new();
        for data in results
            .iter()
            .filter_map(|result| result.data_in_text.as_ref())
        {
            if tallies.iter().any(|tally| tally.parse == data.parse) {
                continue;
            }
            let read = results.iter().filter(|result| reads(&data.parse, result));
            tallies.push(Self {
                parse: data.parse.clone(),
                read: read.count(),
                total: results.len(),
            });
        }
        let rank = |tally: &Self| (Reverse(tally.read), tally.parse.format.is_loose());
        tallies.into_iter().min_by_key(rank)
    }

    fn reads_one_in(&self, share: usize) -> bool {
        self.read * share >= self.total
    }

    fn into_hint(self, whose: &str) -> Hint<Parse> {
        let samples = count(self.total, "sample");
        let verb = if self.read == 1 { "parses" } else { "parse" };
        let format = self.parse.format.as_noun();
        Hint {
            evidence: format!("{} of {samples}{whose} {verb} as {format}", self.read),
            value: self.parse,
        }
    }
}

/// Only a result that was written as data counts, whatever else the format would take.
fn reads(parse: &Parse, result: &JudgedResult) -> bool {
    result.data_in_text.as_ref().is_some_and(|data| {
        data.parse == *parse || result.parsed_by(parse).is_some_and(|v| is_collection(&v))
    })
}

/// The results that show what form the tool's data takes. A failure in prose or an empty notice does not.
fn with_content<'r, 'a>(results: &'r [JudgedResult<'a>]) -> Vec<&'r JudgedResult<'a>> {
    let has_content = |result: &&JudgedResult| !result.failed() && result.kind != ResultKind::Empty;
    results.iter().filter(has_content).collect()
}

/// Whether the caller of this tool chooses the columns, so that no sample shows the next call's.
pub fn runs_queries(tool: &Capability) -> bool {
    let speaks_of_sql = format!("{} {}", tool.name, tool.description)
        .to_lowercase()
        .contains("sql");
    let takes_a_query = |name: &String| {
        let name = snake_case(name);
        words::QUERY_INPUTS.contains(&&*name) || (name == "query" && speaks_of_sql)
    };
    let inputs = tool.input_schema["properties"].as_object();
    inputs.is_some_and(|inputs| inputs.keys().any(takes_a_query))
}

impl ResultEvidence<'_> {
    /// How the good samples give an object or a list. See [`runs_queries`] for `can_columns_vary`.
    pub fn parse(&self, can_columns_vary: bool) -> Option<Hint<Parse>> {
        self.records(can_columns_vary)
            .or_else(|| self.data_format())
    }

    /// A format of records, if it reads more samples than any format such as JSON does.
    fn records(&self, can_columns_vary: bool) -> Option<Hint<Parse>> {
        let own = with_content(&self.own);
        let in_data = own
            .iter()
            .filter(|result| result.has_data_only_in_text())
            .count();
        let samples = RecordSamples::new(&own).filter(|_| in_data < own.len())?;
        let mut tally = samples
            .best_format(&self.good())
            .filter(|tally| tally.read > in_data)?;
        tally.parse = samples.with_types(tally.parse, can_columns_vary);
        let mut hint = tally.into_hint("");
        hint.evidence += &format!(": {}", samples.yield_of(&hint.value));
        Some(hint)
    }

    fn data_format(&self) -> Option<Hint<Parse>> {
        let mut own = with_content(&self.own);
        if own.is_empty() {
            // A tool that fails in data is likely to succeed in the same format.
            let fails_in_data = |result: &&JudgedResult| {
                !result.is_flagged && result.kind == ResultKind::DataFailure
            };
            own = self.own.iter().filter(fails_in_data).collect();
        }
        if own.is_empty() {
            let borrowed = FormatTally::best(&with_content(&self.others))?;
            let is_usual = borrowed.reads_one_in(BORROWED_ONE_IN);
            return is_usual.then(|| borrowed.into_hint(" of other tools"));
        }
        let mut tally = FormatTally::best(&own)?;
        if tally.parse.format.is_loose() && !tally.reads_one_in(LOOSE_FORMAT_ONE_IN) {
            return None;
        }
        if tally.parse.format == Format::Json && self.is_python_without_strings(&own) {
            tally.parse.format = Format::Python;
        }
        if tally.parse.format.allows_other_lines() {
            tally.parse = accounting_for(&self.good(), tally.parse)?;
        }
        Some(tally.into_hint(""))
    }

    fn good(&self) -> Vec<&JudgedResult<'_>> {
        self.own.iter().filter(|result| !result.failed()).collect()
    }

    /// Whether parsing would give nothing that the structured results do not have.
    pub fn text_repeats_structure(&self) -> bool {
        let has_structure = self.own.iter().any(|result| result.structured.is_some());
        has_structure && !self.own.iter().any(JudgedResult::has_data_only_in_text)
    }

    /// `[]` and `[1, 2]` are both JSON and Python, so the server's other tools settle it.
    fn is_python_without_strings(&self, own: &[&JudgedResult]) -> bool {
        let python = Parse::of_text(Format::Python);
        let is_ambiguous = |result: &&JudgedResult| {
            let text = result.text().unwrap_or_default();
            result.data_in_text.is_none()
                || (!text.contains('"') && result.parsed_by(&python).is_some())
        };
        own.iter().all(is_ambiguous)
            && FormatTally::best(&with_content(&self.others))
                .is_some_and(|tally| tally.parse.format == Format::Python)
    }

    /// The evidence that a result which does not parse is a failure, if there is any.
    pub fn unparsed_is_failure(&self, parse: &Parse) -> Option<String> {
        let successes = self.own.iter().filter(|result| !result.failed());
        let parsed: Option<Vec<_>> = successes.map(|result| result.parsed_by(parse)).collect();
        let in_data = parsed?.len();
        let in_prose = |results: &[JudgedResult]| {
            let failures = results.iter().filter(|result| result.fails_in_prose());
            failures.count()
        };
        let own = in_prose(&self.own);
        if own > 0 && in_data > 0 {
            let failures = count(own, "failure");
            return Some(format!(
                "the samples are data, except for {failures} in words"
            ));
        }
        // A server that says "No results" for one tool is likely to say it for this one too.
        let sends_notices = self.all().any(|result| result.kind == ResultKind::Empty);
        let others = in_prose(&self.others);
        (others > 0 && in_data >= MIN_SAMPLES_IN_DATA && !sends_notices).then(|| {
            let failures = count(others, "failure");
            format!("the samples are data, and other tools show {failures} in words")
        })
    }
}
