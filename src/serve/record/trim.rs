//! Chooses the calls that a full recording keeps: the newest, with places for the rarer kinds.
//!
//! A recording may grow well past what is kept before it is trimmed, so that this is seldom done.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::capability::{Usage, UsageByTool};

const MOST_CALLS_OF_A_SERIES: usize = 100;
pub const MOST_BYTES_OF_A_SERIES: usize = 8 << 20;
const MOST_BYTES: usize = 32 << 20;
/// With one more line, the file is still within what `--result` reads.
const BYTES_THAT_START_A_TRIM: u64 = 48 << 20;
const PLACES_FOR_EACH_KIND: usize = 20;

/// The calls that compete for places. A busy wrapper must not push out those of a quiet one.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Series {
    pub tool: String,
    pub wrapper: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CallKind {
    Unexpected,
    Failure,
    Success,
}

/// As much of a line as the choice needs. Its result may be too large to read here.
#[derive(Deserialize)]
struct LineFacts {
    tool: String,
    wrapper: Option<String>,
    result: ResultFacts,
    bytes: Option<usize>,
    #[serde(default)]
    hidden_failure: bool,
    #[serde(default)]
    is_error: bool,
    #[serde(default)]
    unexpected: bool,
    #[serde(default)]
    not_kept: UsageByTool,
}

#[derive(Deserialize)]
struct ResultFacts {
    #[serde(rename = "isError")]
    is_error: Option<bool>,
}

struct Line {
    number: usize,
    length: usize,
    facts: LineFacts,
}

impl Line {
    fn kind(&self) -> CallKind {
        let facts = &self.facts;
        if facts.unexpected {
            CallKind::Unexpected
        } else if facts.is_error || facts.hidden_failure || facts.result.is_error == Some(true) {
            CallKind::Failure
        } else {
            CallKind::Success
        }
    }
}

/// How many lines and bytes each series has, as far as this copy of `serve` knows.
pub struct Fullness(HashMap<Series, Usage>);

impl Fullness {
    pub fn of(text: &str) -> Self {
        let of_lines = |lines: Vec<Line>| Usage {
            calls: lines.len(),
            bytes: lines.iter().map(|line| line.length).sum(),
            hidden_failures: 0,
        };
        let by_series = lines_by_series(text).into_iter();
        Self(
            by_series
                .map(|(series, lines)| (series, of_lines(lines)))
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&mut self, series: &Series, line: &str) {
        let held = self.0.entry(series.clone()).or_default();
        held.calls += 1;
        held.bytes += line.len();
    }

    pub fn is_due_for_trimming(&self, series: &Series, file_length: u64) -> bool {
        let is_full = |held: &Usage| {
            held.calls > 2 * MOST_CALLS_OF_A_SERIES || held.bytes > 2 * MOST_BYTES_OF_A_SERIES
        };
        file_length > BYTES_THAT_START_A_TRIM || self.0.get(series).is_some_and(is_full)
    }
}

/// The text with fewer calls. Those that are taken out are counted in `not_kept`.
pub fn trim(text: &str, not_kept: &mut UsageByTool) -> String {
    let by_series = lines_by_series(text);
    let most_bytes = match text.len() > MOST_BYTES {
        true => MOST_BYTES_OF_A_SERIES.min(MOST_BYTES / by_series.len().max(1)),
        false => MOST_BYTES_OF_A_SERIES,
    };
    let mut taken_out = BTreeSet::new();
    for (series, lines) in by_series {
        let kept = choose(&lines, most_bytes);
        for line in lines
            .into_iter()
            .filter(|line| !kept.contains(&line.number))
        {
            taken_out.insert(line.number);
            let usage = Usage {
                calls: 1,
                bytes: line.facts.bytes.unwrap_or(line.length),
                hidden_failures: line.facts.hidden_failure.into(),
            };
            not_kept.add(&series.tool, usage);
            not_kept.add_all(&line.facts.not_kept);
        }
    }
    let lines = text.split_inclusive('\n').enumerate();
    lines
        .filter_map(|(number, line)| (!taken_out.contains(&number)).then_some(line))
        .collect()
}

/// The numbers of the lines that one series keeps. Each kind has its places and its share of the bytes
/// first, and the newest calls of any kind fill what is left.
fn choose(lines: &[Line], most_bytes: usize) -> BTreeSet<usize> {
    let kinds = [CallKind::Unexpected, CallKind::Failure, CallKind::Success];
    let (mut kept, mut bytes) = (BTreeSet::new(), 0);
    for kind in kinds.map(Some).into_iter().chain([None]) {
        let (calls_allowed, bytes_allowed) = match kind {
            Some(_) => (
                kept.len() + PLACES_FOR_EACH_KIND,
                bytes + most_bytes / kinds.len(),
            ),
            None => (MOST_CALLS_OF_A_SERIES, most_bytes),
        };
        for line in lines
            .iter()
            .rev()
            .filter(|line| kind.is_none_or(|kind| line.kind() == kind))
        {
            if kept.len() < calls_allowed
                && bytes + line.length <= bytes_allowed
                && kept.insert(line.number)
            {
                bytes += line.length;
            }
        }
    }
    kept
}

/// A line that is no call, such as a comment, is in no list, and so is never taken out.
fn lines_by_series(text: &str) -> HashMap<Series, Vec<Line>> {
    let mut by_series: HashMap<Series, Vec<Line>> = HashMap::new();
    for (number, line) in text.split_inclusive('\n').enumerate() {
        if let Ok(facts) = serde_json::from_str::<LineFacts>(line) {
            let lines = by_series
                .entry(Series {
                    tool: facts.tool.clone(),
                    wrapper: facts.wrapper.clone(),
                })
                .or_default();
            lines.push(Line {
                number,
                length: line.len(),
                facts,
            });
        }
    }
    by_series
}
