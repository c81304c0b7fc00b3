//! `Key: value` lines, as one object. Any other line continues the value before it.

use indexmap::IndexSet;
use serde_json::Value;

use super::field_lines::{self, Headings, KeyedLine};
use super::maker::RecordMaker;
use super::remarks::MAX_TITLE_LINES;
use super::text::{Line, numbered_lines};
use super::{Excerpt, RecordReader};
use crate::parse::{Definition, Options, OtherLines, ParseError, Reader};

pub const DEFINITION: Definition = Definition {
    name: "fields",
    gives_list: false,
    is_loose: true,
    options: &["keys"],
    reader: Reader::Records(RecordReader {
        check: |options| field_lines::check_keys(options, &[]),
        read,
        guess,
    }),
};

/// Prose has a colon or two by chance.
const CONVINCING_KEYS: usize = 3;

fn read(text: &str, options: &Options, others: &mut OtherLines) -> Result<Value, ParseError> {
    let lines = others.unlisted(text);
    let entries = field_lines::entries(&lines, &options.keys, Headings::AreText);
    field_lines::check_has_fields(&entries, options)?;
    field_lines::add_rest(&lines, &entries, others);
    field_lines::record_of(&entries, &mut RecordMaker::new(options))
}

/// The fields of one sample.
struct SampleFields<'a> {
    keys: IndexSet<&'a str>,
    line_count: usize,
    /// Many lines before the first field are the data, and the fields only sum them up.
    has_short_title: bool,
    has_long_value: bool,
    has_bold_keys: bool,
}

impl<'a> SampleFields<'a> {
    fn of(sample: &'a Excerpt) -> Option<Self> {
        let lines: Vec<Line> = numbered_lines(sample.head())
            .filter(|line| !line.is_blank())
            .collect();
        let mut entries = field_lines::entries(&lines, &[], Headings::AreText);
        let first_line = entries.first()?.line.number;
        let title_lines = lines
            .iter()
            .take_while(|line| line.number < first_line)
            .count();
        if entries[0].is_empty() {
            entries.remove(0);
        }
        let is_bold = |line: &Line| KeyedLine::of(line.text).is_some_and(|keyed| keyed.is_bold);
        (entries.len() >= 2).then(|| Self {
            has_short_title: title_lines <= MAX_TITLE_LINES && title_lines < entries.len(),
            keys: entries.iter().map(|entry| entry.key).collect(),
            line_count: lines.len(),
            has_long_value: entries.iter().any(|entry| entry.is_continued()),
            has_bold_keys: lines.iter().any(is_bold),
        })
    }
}

/// The same keys in several samples are the best sign. One sample must be mostly fields.
fn guess(samples: &[Excerpt]) -> Vec<Options> {
    let samples: Vec<SampleFields> = samples.iter().filter_map(SampleFields::of).collect();
    let Some(first) = samples.first() else {
        return Vec::new();
    };
    let is_common = |key: &&&str| samples.iter().all(|sample| sample.keys.contains(*key));
    let common = first.keys.iter().filter(is_common).count();
    let is_convincing = match samples.as_slice() {
        [only] => common >= CONVINCING_KEYS && common * 2 >= only.line_count,
        _ => {
            common >= CONVINCING_KEYS
                || (common >= 2 && !samples.iter().any(|sample| sample.has_long_value))
        }
    };
    if !is_convincing || !samples.iter().all(|sample| sample.has_short_title) {
        return Vec::new();
    }
    // Listed keys keep other prose from parsing. But a key that no sample showed would then run into
    // the last listed one, so they are not listed for a tool that is seen to vary them.
    let has_fixed_keys = samples
        .iter()
        .all(|sample| sample.keys == first.keys && !sample.has_bold_keys);
    let keys = first.keys.iter().filter(|_| has_fixed_keys);
    vec![Options {
        keys: keys.map(|key| (*key).to_owned()).collect(),
        ..Options::default()
    }]
}
