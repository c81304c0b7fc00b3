//! Bytes to values: comments and trailing commas pass; duplicate keys, deep nesting and
//! integers past 64 bits do not.

use std::borrow::Cow;

use jsonc_parser::ParseOptions;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::integers::{check_integers, check_integers_outside};
use super::outline::with_whole_characters;
use super::strict::{MAX_DEPTH, StrictValue};
use crate::problem::{Problem, Result, problem};

const MIB: usize = 1 << 20;
pub const MAX_BYTES: usize = 64 * MIB;
/// A file of ours holds schemas and samples a few levels further in than they came.
const MAX_STORED_DEPTH: usize = MAX_DEPTH + 8;
/// How many lines are looked at to tell JSON Lines from one document.
const LINES_SAMPLED: usize = 64;

/// Where our files and wf's responses hold schemas.
const SCHEMA_KEYS: [&str; 3] = ["input_schema", "output_schema", "state_schema"];

/// The parser's defaults are far looser than this, and would let a typing slip change the meaning.
const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn too_large() -> Problem {
    problem!("larger than the limit of {} MiB", MAX_BYTES / MIB)
}

/// UTF-8, or whichever encoding a byte-order mark names.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if !is_malformed {
        return Ok(text);
    }
    let is_damaged = |line: &str| line.contains(char::REPLACEMENT_CHARACTER);
    let line = text.lines().position(is_damaged).unwrap_or(0) + 1;
    Err(problem!("not UTF-8 text")
        .at(format_args!("line {line}"))
        .next("Save it as UTF-8."))
}

pub fn parse(text: &str) -> Result<Value> {
    parse_line(text, 1)
}

/// Parses text that starts at this line of its file.
pub fn parse_line(text: &str, line: usize) -> Result<Value> {
    parse_exact::<MAX_DEPTH>(text, line)
}

/// As [`parse_line`], for a file of ours that holds a result some levels down.
pub fn parse_stored_line(text: &str, line: usize) -> Result<Value> {
    parse_exact::<MAX_STORED_DEPTH>(text, line)
}

fn parse_exact<const DEPTH: usize>(text: &str, line: usize) -> Result<Value> {
    let value = parse_within::<DEPTH>(text, line)?;
    check_integers(text).map_err(|problem| match line {
        1 => problem,
        _ => problem.at(format_args!("line {line}")),
    })?;
    Ok(value)
}

/// As [`parse_line`], but an integer past 64 bits becomes the nearest float. This is for text that
/// holds no arguments or results, such as a list of tools whose schema has a huge `maximum`.
pub fn parse_rounding(text: &str, line: usize) -> Result<Value> {
    parse_within::<MAX_DEPTH>(text, line)
}

/// Parses a file of ours, or a response of wf. Only in a schema may an integer be rounded.
pub fn parse_stored(text: &str) -> Result<Value> {
    let value = parse_within::<MAX_STORED_DEPTH>(text, 1)?;
    check_integers_outside(text.as_bytes(), &SCHEMA_KEYS)?;
    Ok(value)
}

/// Fails if [`parse_stored`] would refuse the value's text for its nesting.
pub fn check_stored_depth(value: &Value) -> Result<()> {
    if depth(value) > MAX_STORED_DEPTH {
        return Err(problem!(
            "nested deeper than the limit of {MAX_DEPTH} levels"
        ));
    }
    Ok(())
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn parse_within<const DEPTH: usize>(text: &str, first_line: usize) -> Result<Value> {
    if text.trim().is_empty() {
        return Err(problem!("empty").next("Check that whatever wrote it succeeded."));
    }
    super::check_values(text.as_bytes(), super::MAX_VALUES)?;
    // Nearly all text is plain JSON, which serde_json reads faster. Whatever it turns down goes to
    // the parser that knows comments, so all errors are worded alike. So does a negative zero,
    // because serde_json alone reads `-0` as a float.
    if let Ok(plain) = serde_json::from_str::<StrictValue<DEPTH>>(text)
        && !plain.has_negative_zero
    {
        return Ok(plain.value);
    }
    let text = with_whole_characters(text);
    match jsonc_parser::parse_to_serde_value::<StrictValue<DEPTH>>(&text, &OPTIONS) {
        Ok(parsed) => Ok(parsed.value),
        Err(error) => Err(syntax_problem(error, first_line)),
    }
}

fn syntax_problem(error: ParseError, first_line: usize) -> Problem {
    let problem = match error.kind() {
        ParseErrorKind::Custom(cause) => Problem::new(cause),
        ParseErrorKind::MultipleRootJsonValues => problem!("more text follows the JSON value")
            .next("Remove it, or put several values in a list."),
        kind => problem!("not valid JSON ({})", kind.to_string().to_lowercase())
            .next("Correct it and try again."),
    };
    let line = error.line_display() + first_line - 1;
    let column = error.column_display();
    problem
        .at(format_args!("line {line}, column {column}"))
        .because(error)
}

/// The lines that are neither blank nor a comment, each with its number.
pub fn data_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let holds_data = |line: &str| !line.is_empty() && !line.starts_with("//");
    (1..)
        .zip(text.lines())
        .filter(move |(_, line)| holds_data(line.trim()))
}

/// Whether this is JSON Lines: at least two lines, of which half or more are whole objects.
pub fn is_lines(text: &str) -> bool {
    let lines: Vec<&str> = data_lines(text)
        .map(|(_, line)| line.trim())
        .take(LINES_SAMPLED)
        .collect();
    // One document can have an object on each line too, but its first line only opens it.
    let opens_document = |line: &&str| *line == "{" || line.ends_with('[');
    if lines.len() < 2 || lines.first().is_some_and(opens_document) {
        return false;
    }
    let objects = lines
        .iter()
        .filter(|line| line.starts_with('{') && line.ends_with('}'));
    objects.count() * 2 >= lines.len()
}

/// Reads a value as `T`, naming the JSON path of whatever does not fit.
pub fn typed<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let path = error.path().to_string();
        let problem = Problem::from_error(error.into_inner());
        // A lone dot is the path of the whole value, which is no place worth naming.
        if path == "." {
            problem
        } else {
            problem.at(path)
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn reads_comments_trailing_commas_and_wide_integers() {
        let value =
            parse("// note\r\n{\"a\": [18446744073709551615, -9223372036854775808,], /* x */}")
                .unwrap();
        assert_eq!(value, json!({"a": [u64::MAX, i64::MIN]}));
    }

    #[test]
    fn a_comment_changes_no_value() {
        let numbers = [
            "-0",
            "-0.0",
            "1.0",
            "1e2",
            "0.1",
            "2.2250738585072011e-308",
            "18446744073709551616",
            "-9223372036854775809",
        ];
        for text in numbers.into_iter().chain([r#""\ud83d\ude00\/""#]) {
            let plain = parse_rounding(text, 1).unwrap();
            let commented = parse_rounding(&format!("/**/{text}"), 1).unwrap();
            assert_eq!(plain.to_string(), commented.to_string(), "{text}");
        }
    }

    #[test]
    fn errors_keep_their_source() {
        use std::error::Error;
        assert!(parse("{").unwrap_err().source().unwrap().is::<ParseError>());
        let mistyped = typed::<bool>(json!(1)).unwrap_err();
        assert!(mistyped.source().unwrap().is::<serde_json::Error>());
    }

    #[test]
    fn names_the_place_and_the_cause() {
        let said = |text: &str| parse(text).unwrap_err().to_string();
        assert!(
            said("[\n {\"a\": 1, \"a\": 2}]").starts_with("line 2, column 2: duplicate key \"a\"")
        );
        assert!(said("{\"a\": 1\n \"b\": 2}").contains("not valid JSON"));
        assert!(said("{a: 1}").contains("line 1, column 2"));
        assert!(said(" \n").starts_with("empty"));
    }

    #[test]
    fn nesting_stops_just_past_the_limit() {
        let nested = |depth| parse(&format!("{}{}", "[".repeat(depth), "]".repeat(depth)));
        assert!(nested(128).is_ok());
        assert!(
            nested(129)
                .unwrap_err()
                .to_string()
                .contains("limit of 128")
        );
    }

    #[test]
    fn tells_lines_from_one_document() {
        assert!(is_lines("{\"a\":1}\n\noops\n{\"a\":2}\n"));
        assert!(!is_lines("{\"a\":1}\n"));
        assert!(!is_lines("[\n{\"a\":1}\n]"));
        assert!(!is_lines("{\"tools\": [\n{\"a\":1}\n]}"));
    }
}
