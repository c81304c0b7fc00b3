//! One record for each match of a regular expression, from its named groups.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::maker::RecordMaker;
use super::text::numbered_lines;
use super::{RecordReader, markdown};
use crate::matching::Pattern;
use crate::parse::{Definition, Options, OtherLines, ParseError, Reader};
use crate::problem::{Result, problem};

pub const DEFINITION: Definition = Definition {
    name: "matches of a pattern",
    gives_list: true,
    is_loose: true,
    options: &["pattern"],
    reader: Reader::Records(RecordReader {
        check,
        read,
        // A pattern passes over whatever it does not match, so only a person can choose one.
        guess: |_| Vec::new(),
    }),
};

fn group_names(pattern: &Pattern) -> Vec<&str> {
    pattern.regex().capture_names().flatten().collect()
}

fn check(options: &Options) -> Result<()> {
    let names = options.pattern.as_ref().map(group_names);
    let fault = match names.as_deref() {
        None => problem!("is missing"),
        Some([]) => problem!("has no named group"),
        Some(names) => return options.check_types_among(names),
    };
    let next = r"Write a regular expression with a group for each field, such as (?P<id>\d+).";
    Err(fault.at("pattern").next(next))
}

fn read(text: &str, options: &Options, others: &mut OtherLines) -> Result<Value, ParseError> {
    let no_match = || ParseError::no_data("nothing in the text matches the pattern");
    let pattern = options.pattern.as_ref().ok_or_else(no_match)?;
    let names = group_names(pattern);
    let text = others.blank_out_listed(text);
    let mut maker = RecordMaker::new(options);
    let mut records = Vec::new();
    let mut lines = numbered_lines(&text).peekable();
    let (mut line, mut counted_to) = (1, 0);
    for groups in pattern.finder().ok_or_else(no_match)?.all_in(&text) {
        let whole = groups
            .get_match()
            .map(|found| found.range())
            .unwrap_or_default();
        line += text[counted_to..whole.start].matches('\n').count();
        counted_to = whole.start;
        let fields = names.iter().filter_map(|name| {
            Some((
                *name,
                markdown::unwrapped(&text[groups.get_group_by_name(name)?.range()]),
            ))
        });
        records.push(maker.record(line, fields)?);

        let matched = lines_with_text(&text[whole], line);
        while let Some(passed) = lines.next_if(|next| next.number <= *matched.end()) {
            if !matched.contains(&passed.number) {
                others.add_missed(passed);
            }
        }
    }
    if records.is_empty() {
        return Err(no_match());
    }
    lines.for_each(|line| others.add_missed(line));
    Ok(Value::Array(records))
}

/// The lines of a match that starts on line `first`. A line break at either end reads nothing of
/// the line beyond it.
fn lines_with_text(matched: &str, first: usize) -> RangeInclusive<usize> {
    let breaks = |text: &str| text.matches('\n').count();
    let leading = breaks(matched) - breaks(matched.trim_start());
    first + leading..=first + breaks(matched.trim_end())
}
