//! Readers of what is typed into a prompt.

use std::str::FromStr;

use serde_json::Value;

use crate::json;
use crate::judge::check_name;
use crate::problem::{Result, problem};
use crate::schema::{JsonType, Types};
use crate::wf::check_id;

pub fn whole_number<T: FromStr>(text: &str) -> Result<T> {
    text.parse()
        .map_err(|_| problem!("expected a whole number"))
}

/// `T` is a type without 0.
pub fn number_above_zero<T: FromStr>(text: &str) -> Result<T> {
    text.parse()
        .map_err(|_| problem!("expected a whole number above 0"))
}

pub fn name(text: &str) -> Result<String> {
    check_name(text).map(|()| text.trim().to_owned())
}

pub fn optional<T>(text: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    Some(text.trim())
        .filter(|text| !text.is_empty())
        .map(read)
        .transpose()
}

pub fn id(text: &str) -> Result<String> {
    check_id(text.trim()).map(|()| text.trim().to_owned())
}

/// JSON where that gives a value of the right type, and otherwise the text itself.
pub fn value(text: &str, types: Types) -> Result<Value> {
    // The parser would take a leading slash for the start of a comment.
    let is_path_like = text.trim_start().starts_with('/');
    match json::parse(text).ok().filter(|_| !is_path_like) {
        Some(value) if types.admits(&value) => Ok(value),
        _ if types.has(JsonType::String) => Ok(text.into()),
        _ => json::check_integers(text).and(Err(problem!("expected {types}"))),
    }
}

/// What one would type for a value.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) if json::parse(text).is_err() => text.clone(),
        other => json::compact(other),
    }
}
