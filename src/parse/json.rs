//! One JSON value. The other formats that hold JSON read it through this file.

use std::ops::Range;

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use super::limits::{LONG_INTEGER, MAX_VALUES, NESTED_TOO_DEEP, ValueCount};
use super::{DataReader, Definition, ParseError, Reader, is_collection};
use crate::json::outline::with_whole_characters;
use crate::json::{long_integer_offset, values_in};

pub const DEFINITION: Definition = Definition {
    name: "JSON",
    gives_list: false,
    is_loose: false,
    options: &[],
    reader: Reader::Data(DataReader {
        read: |text, _| read(&with_whole_characters(text)),
        is_deliberate: |_, value| is_collection(value),
    }),
};

pub const CUT_SHORT: &str = "the text ends in the middle of the data";
/// How far past a bracket to look for a sign that it opens data.
const OPENING_BYTES: usize = 200;

fn read(text: &str) -> Result<Value, ParseError> {
    read_part(text, 0..text.len())
}

/// Reads the value that fills this part of the text. An error names its place in the whole text.
pub fn read_part(text: &str, part: Range<usize>) -> Result<Value, ParseError> {
    let json = &text[part.clone()];
    ValueCount::default().add(values_inside(json))?;
    let value = serde_json::from_str(json).map_err(|error| explain(text, part.start, &error))?;
    check_integers(text, part)?;
    Ok(value)
}

/// Where the value that begins at `start` ends. Nothing is built, so no limit is needed.
pub fn end_of_value(text: &str, start: usize) -> Result<usize, serde_json::Error> {
    let mut stream = Deserializer::from_str(&text[start..]).into_iter::<IgnoredAny>();
    stream.next().transpose()?;
    Ok(start + stream.byte_offset())
}

pub fn check_integers(text: &str, part: Range<usize>) -> Result<(), ParseError> {
    match long_integer_offset(&text[part.clone()]) {
        Some(offset) => Err(ParseError::at_byte(text, part.start + offset, LONG_INTEGER)),
        None => Ok(()),
    }
}

/// About how many values the objects and lists hold. serde_json cannot be stopped part of the way,
/// so they are counted before it starts. A text too short to reach the limit counts as 0.
pub fn values_inside(json: &str) -> usize {
    if json.len() <= MAX_VALUES {
        return 0;
    }
    values_in(json.as_bytes())
}

/// The error of serde_json in plain words. `start` is where in the text it began to read.
pub fn explain(text: &str, start: usize, error: &serde_json::Error) -> ParseError {
    let json = &text[start..];
    let offset = start + error_offset(json, error);
    let was_cut_in_list = error.is_eof() && json.trim_start().starts_with(['[', '{']);
    let is_data = was_cut_in_list || opens_data(json.trim_start());
    ParseError::at_byte(text, offset, cause_of(error)).only_broken_if(is_data)
}

pub fn error_offset(json: &str, error: &serde_json::Error) -> usize {
    let lines_before = json.split_inclusive('\n');
    let lines_before = lines_before.take(error.line().saturating_sub(1));
    lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1)
}

/// serde_json tells its causes apart only in its messages.
fn cause_of(error: &serde_json::Error) -> &'static str {
    const CAUSES: [(&str, &str); 11] = [
        ("EOF", CUT_SHORT),
        ("expected `,`", "a comma or a closing bracket is missing"),
        ("expected `:`", "a colon is missing after a key"),
        ("key must", "a key is not in double quotes"),
        ("trailing comma", "a comma has no value after it"),
        ("trailing characters", "more text follows the value"),
        ("control character", "a string has a raw control character"),
        ("escape", "a string has a wrong escape"),
        ("out of range", "a number is too large"),
        ("invalid number", "a number is not written as in JSON"),
        ("recursion", NESTED_TOO_DEEP),
    ];
    let message = error.to_string();
    let known = CAUSES.iter().find(|(words, _)| message.contains(words));
    known.map_or("a JSON value was expected", |(_, cause)| cause)
}

/// The styles and scripts of a page look like objects, but they are not a tool's data.
pub fn is_web_page(text: &str) -> bool {
    let opens_with = |tag: &str| {
        let opening = text.trim_start().get(..tag.len());
        opening.is_some_and(|opening| opening.eq_ignore_ascii_case(tag))
    };
    opens_with("<html") || opens_with("<!doctype html")
}

/// Whether the text starts like an object or a list in any language. `{id: 1` and `[('a'` do, while
/// `[INFO]`, `{name}` and `[0, 5)` are prose.
pub fn opens_data(text: &str) -> bool {
    let opening = &text[..text.floor_char_boundary(OPENING_BYTES)];
    if !opening.starts_with(['[', '{']) {
        return false;
    }
    let inside = opening.trim_start_matches(|c: char| "[(".contains(c) || c.is_whitespace());
    if let Some(members) = inside.strip_prefix('{') {
        let members = members.trim_start();
        let after_key = members.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let has_bare_key = after_key.len() < members.len() && after_key.starts_with(':');
        let is_in_list = opening.starts_with('[');
        return has_bare_key || is_in_list || members.starts_with(['"', '\'']);
    }
    inside.is_empty() || inside.starts_with(['"', '\'']) || opens_plain_items(inside)
}

/// Two items and a comma after each, as in `1, 2,`. An interval such as `[0, 5)` has only one comma.
fn opens_plain_items(inside: &str) -> bool {
    let is_plain = |item: &str| {
        let words = ["true", "false", "null", "True", "False", "None"];
        words.contains(&item) || item.parse::<f64>().is_ok()
    };
    let mut items = inside.splitn(3, ',').map(str::trim);
    match (items.next(), items.next(), items.next()) {
        (Some(first), Some(second), Some(_)) if is_plain(first) && is_plain(second) => true,
        (Some(first), Some(second), _) => {
            is_plain(first) && second.starts_with(['"', '\'', '{', '[', '.', '…'])
        }
        _ => false,
    }
}
