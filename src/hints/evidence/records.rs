//! Hints at a format of records, with its options, from all the samples of one tool together.

use std::sync::Arc;

use serde_json::Value;

use super::formats::FormatTally;
use super::judged::{DataInText, JudgedResult, ResultKind};
use super::other_lines::accounting_for;
use crate::capability::Parse;
use crate::json;
use crate::parse::{Excerpt, Format, Options, is_layout, is_remark};
use crate::schema::{FieldPath, Start, is_spellable};
use crate::text::{count, some_of};

/// Options are guessed from this many samples, and checked against all of them.
const MOST_EXCERPTS: usize = 12;
const NAMES_QUOTED: usize = 5;

/// The samples of one tool, and where their text is.
pub struct RecordSamples<'r, 'a> {
    source: FieldPath,
    /// The good samples that have something to say.
    results: &'r [&'r JudgedResult<'a>],
}

impl<'r, 'a> RecordSamples<'r, 'a> {
    /// None if the samples have their data in a structured result already.
    pub fn new(results: &'r [&'r JudgedResult<'a>]) -> Option<Self> {
        let source = results
            .iter()
            .find_map(|result| source_of_records(result))?;
        Some(Self { source, results })
    }

    /// The format and options that find records in the most samples, and that account for every line
    /// of all the `good` ones. Of several, the strictest wins.
    pub fn best_format(&self, good: &[&JudgedResult]) -> Option<FormatTally> {
        let texts = self
            .results
            .iter()
            .filter_map(|judged| judged.result.string_at(&self.source));
        let excerpts: Vec<Excerpt> = texts.take(MOST_EXCERPTS).map(Excerpt::of).collect();
        let mut best: Option<FormatTally> = None;
        for format in Format::RECORDS {
            for options in format.guess_options(&excerpts) {
                let tally = self.tally(format, options);
                if !is_enough(&tally) || best.as_ref().is_some_and(|best| best.read >= tally.read) {
                    continue;
                }
                if let Some(parse) = accounting_for(good, tally.parse.clone()) {
                    best = Some(FormatTally { parse, ..tally });
                }
                if best.as_ref().is_some_and(|best| best.read == best.total) {
                    return best;
                }
            }
        }
        best
    }

    fn tally(&self, format: Format, options: Options) -> FormatTally {
        let parse = Parse::new(self.source.clone(), format).with_options(options);
        // A title with nothing under it speaks neither for a format nor against it.
        let is_only_remarks = |judged: &&&JudgedResult| {
            let mut lines = judged
                .result
                .string_at(&self.source)
                .unwrap_or_default()
                .lines();
            lines.all(|line| is_layout(line) || is_remark(line))
        };
        let unread = self
            .results
            .iter()
            .filter(|judged| judged.parsed_by(&parse).is_none());
        FormatTally {
            read: self.values(&parse).len(),
            total: self.results.len() - unread.filter(is_only_remarks).count(),
            parse,
        }
    }

    fn values(&self, parse: &Parse) -> Vec<Arc<Value>> {
        self.results
            .iter()
            .filter_map(|result| result.parsed_by(parse))
            .collect()
    }

    pub fn with_types(&self, parse: Parse, can_columns_vary: bool) -> Parse {
        let results = Vec::from_iter(self.results.iter().map(|judged| judged.result));
        parse.with_guessed_types(&results, can_columns_vary)
    }

    /// Such as `13 records with "kind", "name"`, which lets a person check the count at a glance.
    pub fn yield_of(&self, parse: &Parse) -> String {
        let values = self.values(parse);
        let records = count(record_count(&values), "record");
        let first_record = values
            .iter()
            .find_map(|value| value.get(0).unwrap_or(value).as_object());
        let Some(record) = first_record else {
            return records;
        };
        let names = record.keys().map(|name| json::brief(&name.as_str().into()));
        format!("{records} with {}", some_of(names, NAMES_QUOTED))
    }
}

/// The string that is all there is in the structured result, or else the text. A wrapper returns
/// that string, so it is the copy to parse where the text repeats it.
fn source_of_records(result: &JudgedResult) -> Option<FieldPath> {
    let members = result
        .structured
        .and_then(Value::as_object)
        .filter(|members| members.len() == 1);
    let only_string = members
        .and_then(|members| members.iter().next())
        .filter(|(name, member)| member.is_string() && is_spellable(name))
        .map(|(name, _)| FieldPath::of(name));
    let is_only_in_text =
        |data: &DataInText| !data.is_repeat && data.parse.source.is_whole(Start::Text);
    if result.data_in_text.as_ref().is_some_and(is_only_in_text) {
        return Some(Start::Text.whole());
    }
    only_string.or((result.kind == ResultKind::Prose).then(|| Start::Text.whole()))
}

/// Most samples must fit. A tool that runs queries also says "3 rows changed", so a third will do
/// for a format that prose cannot fit, if that is more than one sample.
fn is_enough(tally: &FormatTally) -> bool {
    let is_strict = !tally.parse.format.is_loose();
    tally.read * 2 > tally.total || (is_strict && tally.read > 1 && tally.read * 3 >= tally.total)
}

fn record_count(values: &[Arc<Value>]) -> usize {
    values
        .iter()
        .map(|value| value.as_array().map_or(1, Vec::len))
        .sum()
}
