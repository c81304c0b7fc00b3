//! One record for each match of a regular expression, from its named groups.

use serde_json::Value;

use super::maker::RecordMaker;
use super::text::numbered_lines;
use super::{RecordReader, markdown};
use crate::matching::Pattern;
use crate::parse::{Definition, Options, ParseError, Reader};
use crate::problem::{Result, problem};

pub const DEFINITION: Definition = Definition {
    name: "matches of a pattern",
    gives_list: true,
    is_loose: true,
    reader: Reader::Records(RecordReader {
        option: Some("pattern"),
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

fn read(text: &str, options: &Options) -> Result<Value, ParseError> {
    let no_match = || ParseError::no_data("nothing in the text matches the pattern");
    let pattern = options.pattern.as_ref().ok_or_else(no_match)?;
    let names = group_names(pattern);
    let text = with_skipped_lines_blank(text, options);
    let mut maker = RecordMaker::new(options);
    let mut records = Vec::new();
    let (mut line, mut counted_to) = (1, 0);
    for groups in pattern.regex().captures_iter(&text) {
        let Some(whole) = groups.get(0).filter(|whole| !whole.is_empty()) else {
            continue;
        };
        line += text[counted_to..whole.start()].matches('\n').count();
        counted_to = whole.start();
        let fields = names
            .iter()
            .filter_map(|name| Some((*name, markdown::unwrapped(groups.name(name)?.as_str()))));
        records.push(maker.record(line, fields)?);
    }
    if records.is_empty() {
        return Err(no_match());
    }
    Ok(Value::Array(records))
}

/// The other lines keep their numbers that way.
fn with_skipped_lines_blank(text: &str, options: &Options) -> String {
    let lines = numbered_lines(text).map(|line| {
        if options.skips(line.text) {
            ""
        } else {
            line.text
        }
    });
    let last_line_end = if text.ends_with('\n') { "\n" } else { "" };
    lines.collect::<Vec<_>>().join("\n") + last_line_end
}
