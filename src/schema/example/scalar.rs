//! Example strings and numbers that keep to a schema's bounds, format and pattern.

use std::ops::RangeInclusive;

use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind, Repetition};
use serde_json::Value;

use super::schema_set::SchemaSet;
use crate::schema::JsonType;

/// Longer strings than this are not made, whatever the schema asks.
const MAX_LENGTH: usize = 4096;
/// Tried first for a class of characters, whose lowest member is often a control character.
const READABLE_CHARACTERS: [char; 3] = ['a', '1', 'A'];

/// A scalar of this type for the field called `name`. Variants count from 0, and differ from each
/// other where the schema allows.
pub fn make(kind: JsonType, schemas: &SchemaSet, name: &str, variant: usize) -> Value {
    match kind {
        JsonType::String => string(schemas, name, variant).into(),
        JsonType::Number | JsonType::Integer => number(kind, schemas, variant),
        JsonType::Boolean => (variant == 0).into(),
        JsonType::Null | JsonType::Array | JsonType::Object => Value::Null,
    }
}

fn number(kind: JsonType, schemas: &SchemaSet, variant: usize) -> Value {
    let step = schemas
        .number("multipleOf")
        .filter(|step| *step > 0.0)
        .unwrap_or(1.0);
    let lowest = lowest_multiple(schemas, step);
    let highest = highest_multiple(schemas, step);
    // Bounds such as "above 0 and below 1" leave room for a fraction but not for a whole step.
    let fraction = midpoint(schemas).filter(|_| lowest > highest && kind == JsonType::Number);
    let number = fraction.unwrap_or((step.max(lowest) + variant as f64 * step).min(highest));
    if number.fract() == 0.0 {
        (number as i64).into()
    } else {
        number.into()
    }
}

fn lowest_multiple(schemas: &SchemaSet, step: f64) -> f64 {
    if let Some(bound) = schemas.number("exclusiveMinimum") {
        return ((bound / step).floor() + 1.0) * step;
    }
    schemas
        .number("minimum")
        .map_or(f64::MIN, |bound| (bound / step).ceil() * step)
}

fn highest_multiple(schemas: &SchemaSet, step: f64) -> f64 {
    if let Some(bound) = schemas.number("exclusiveMaximum") {
        return ((bound / step).ceil() - 1.0) * step;
    }
    schemas
        .number("maximum")
        .map_or(f64::MAX, |bound| (bound / step).floor() * step)
}

/// Halfway between the bounds, if there are both.
fn midpoint(schemas: &SchemaSet) -> Option<f64> {
    let low = schemas
        .number("minimum")
        .or(schemas.number("exclusiveMinimum"))?;
    let high = schemas
        .number("maximum")
        .or(schemas.number("exclusiveMaximum"))?;
    Some(low.midpoint(high))
}

fn string(schemas: &SchemaSet, name: &str, variant: usize) -> String {
    let length = |keyword| Some((schemas.number(keyword)? as usize).min(MAX_LENGTH));
    let shortest = length("minLength").unwrap_or(0);
    let longest = length("maxLength").unwrap_or(MAX_LENGTH);
    if let Some(pattern) = schemas.text("pattern")
        && let Ok(pattern) = regex_syntax::parse(pattern)
    {
        return matching_string(&pattern, shortest..=longest, variant).unwrap_or_default();
    }
    let base = schemas
        .text("format")
        .and_then(formatted_string)
        .unwrap_or(name);
    // The number goes first, so that variants still differ when they are cut to length.
    let numbered = match variant {
        0 => base.to_owned(),
        _ => format!("{variant}-{base}"),
    };
    let padded = format!("{numbered:x<shortest$}");
    padded.chars().take(longest).collect()
}

fn formatted_string(format: &str) -> Option<&'static str> {
    match format {
        "date-time" => Some("2026-01-31T12:00:00Z"),
        "date" => Some("2026-01-31"),
        "email" => Some("someone@example.com"),
        "uri" | "url" => Some("https://example.com"),
        "uuid" => Some("00000000-0000-4000-8000-000000000000"),
        _ => None,
    }
}

/// Repeats whatever may repeat once, then often enough for the least length, then not at all.
fn matching_string(
    pattern: &Hir,
    lengths: RangeInclusive<usize>,
    variant: usize,
) -> Option<String> {
    for repeats in [1, *lengths.start(), 0] {
        let mut text = String::new();
        append_match(pattern, repeats + variant, &mut text);
        if lengths.contains(&text.chars().count()) {
            return Some(text);
        }
    }
    None
}

/// Appends a match for the pattern, with about `repeats` of whatever may repeat.
fn append_match(pattern: &Hir, repeats: usize, text: &mut String) {
    match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
        HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => text.extend(character_in(class)),
        HirKind::Repetition(repetition) => append_repetition(repetition, repeats, text),
        HirKind::Capture(group) => append_match(&group.sub, repeats, text),
        HirKind::Concat(pieces) => {
            for piece in pieces {
                append_match(piece, repeats, text);
            }
        }
        HirKind::Alternation(choices) => {
            if let Some(first) = choices.first() {
                append_match(first, repeats, text);
            }
        }
    }
}

fn append_repetition(repetition: &Repetition, repeats: usize, text: &mut String) {
    let most = repetition.max.map_or(MAX_LENGTH, |max| max as usize);
    let times = repeats.min(most).max(repetition.min as usize);
    for _ in 0..times {
        let before = text.len();
        append_match(&repetition.sub, repeats, text);
        // Nested repetitions multiply, so they stop once they add nothing or too much.
        if text.len() == before || text.len() > MAX_LENGTH {
            break;
        }
    }
}

fn character_in(class: &ClassUnicode) -> Option<char> {
    let is_in_class = |c: &char| {
        class
            .iter()
            .any(|range| (range.start()..=range.end()).contains(c))
    };
    let lowest = class.ranges().first().map(|range| range.start());
    READABLE_CHARACTERS.into_iter().find(is_in_class).or(lowest)
}
