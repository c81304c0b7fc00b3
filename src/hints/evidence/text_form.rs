//! Tells text that was written as data from prose that happens to parse.

use serde_json::Value;

use super::wording;
use crate::parse::{EmbeddedJson, Format, find_json};

/// Prose of up to this many bytes introduces the JSON beside it. More may well be a document, of
/// which the JSON is an example.
const MAX_INTRODUCTION_BYTES: usize = 500;

pub struct FormattedData {
    pub format: Format,
    pub value: Value,
}

/// The strictest format in which the text is an object or a list.
pub fn recognise(text: &str) -> Option<FormattedData> {
    for format in [
        Format::Json,
        Format::JsonLines,
        Format::Python,
        Format::Yaml,
    ] {
        if let Some(value) = format.parse(text)
            && is_meant_as(format, &value)
        {
            return Some(FormattedData { format, value });
        }
    }
    // A failure often quotes the body of a response, and that is not the tool's data.
    if wording::failure_test_for(text).is_some() {
        return None;
    }
    let found = find_json(text).filter(|found| is_the_answer(found, text))?;
    Some(FormattedData {
        format: Format::JsonInProse,
        value: found.value,
    })
}

pub fn is_collection(value: &Value) -> bool {
    value.is_object() || value.is_array()
}

fn is_meant_as(format: Format, value: &Value) -> bool {
    match (format, value) {
        (Format::JsonLines, Value::Array(items)) => {
            !items.is_empty() && items.iter().all(is_collection)
        }
        (Format::Yaml, Value::Array(items)) => items.iter().any(is_yaml_record),
        (Format::Yaml, _) => is_yaml_record(value),
        _ => is_collection(value),
    }
}

/// `Note: saved` and a list of bullets are YAML too. What a program dumps has keys like `pod_name`,
/// and several of them, at the top or just under one name.
fn is_yaml_record(value: &Value) -> bool {
    let Some(members) = value.as_object() else {
        return false;
    };
    let holds_record = |member: &Value| match member {
        Value::Array(items) => items.iter().any(is_yaml_record),
        other => is_yaml_record(other),
    };
    members.keys().all(|key| is_identifier(key))
        && (members.len() > 1 || members.values().any(holds_record))
}

fn is_identifier(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_lowercase() || matches!(c, '_' | '$'))
        && !key.contains(char::is_whitespace)
}

fn is_the_answer(found: &EmbeddedJson, text: &str) -> bool {
    let before = text[..found.span.start].trim_end_matches(' ');
    let after = text[found.span.end..].trim_start_matches([' ', '\r']);
    let prose_length = before.len() + after.len();
    let outweighs_prose = found.span.len() >= prose_length;
    if !is_collection(&found.value) || (prose_length > MAX_INTRODUCTION_BYTES && !outweighs_prose) {
        return false;
    }
    let starts_line = before.is_empty() || before.ends_with('\n');
    let ends_line = after.is_empty() || after.starts_with('\n');
    if found.is_fenced || (starts_line && ends_line) {
        return true;
    }
    // Within a line, `[1]` is a footnote and `[ ]` a checkbox, and in a report of several lines a
    // small value is only one of its entries.
    let is_announced = before.ends_with(':') && ends_line;
    let has_names = text[found.span.clone()].contains("\":");
    let is_one_sentence = !before.contains('\n') && after.trim().lines().count() <= 1;
    let is_report = !is_one_sentence || (ends_line && !after.trim().is_empty());
    (is_announced || has_names) && (outweighs_prose || !is_report)
}
