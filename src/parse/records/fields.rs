//! `Key: value` lines, as one object. Any other line continues the value before it.

use indexmap::IndexSet;
use serde_json::Value;

use super::field_lines::{self, Entry, Headings, KeyedLine};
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
/// A list in a record is short if the record has this many fields for each of its lines.
const FIELDS_FOR_A_LISTED_LINE: usize = 3;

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
    has_a_list: bool,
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
            has_a_list: introduce_a_list(&entries),
            has_bold_keys: lines.iter().any(is_bold),
        })
    }
}

/// Whether the fields are only what stands around a list, and not one record with a short list in it.
fn introduce_a_list(entries: &[Entry]) -> bool {
    let is_main_list = |(position, entry): (usize, &Entry)| {
        let lines = entry.listed_lines();
        lines > 1
            && (position + 1 == entries.len() || lines * FIELDS_FOR_A_LISTED_LINE >= entries.len())
    };
    entries.iter().enumerate().any(is_main_list)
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
    let is_one_record = |sample: &SampleFields| sample.has_short_title && !sample.has_a_list;
    if !is_convincing || !samples.iter().all(is_one_record) {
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
