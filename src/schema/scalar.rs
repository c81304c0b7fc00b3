//! Example strings and numbers that keep to a schema's bounds, format and pattern.

use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::Value;

/// Longer strings than this are not made, whatever the schema asks.
const MAX_LENGTH: usize = 4096;

fn bound(parts: &[&Value], keyword: &str) -> Option<f64> {
    parts.iter().find_map(|part| part.get(keyword)?.as_f64())
}

/// The `nth` example, counting from 0. Successive ones differ where the schema allows.
pub fn number(parts: &[&Value], whole: bool, nth: usize) -> Value {
    let step = bound(parts, "multipleOf").filter(|step| *step > 0.0);
    let unit = step.unwrap_or(1.0);
    let above = bound(parts, "exclusiveMinimum").map(|low| ((low / unit).floor() + 1.0) * unit);
    let below = bound(parts, "exclusiveMaximum").map(|high| ((high / unit).ceil() - 1.0) * unit);
    let low = above
        .or(bound(parts, "minimum").map(|low| (low / unit).ceil() * unit))
        .unwrap_or(f64::MIN);
    let high = below
        .or(bound(parts, "maximum").map(|high| (high / unit).floor() * unit))
        .unwrap_or(f64::MAX);
    let limits = ["minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"]
        .map(|keyword| bound(parts, keyword));
    let number = match (limits[0].or(limits[1]), limits[2].or(limits[3])) {
        (Some(from), Some(to)) if low > high && !whole => from.midpoint(to),
        _ => (unit.max(low) + nth as f64 * unit).min(high),
    };
    if number.fract() == 0.0 {
        (number as i64).into()
    } else {
        number.into()
    }
}

pub fn string(parts: &[&Value], name: &str, nth: usize) -> Value {
    let text = |keyword| parts.iter().find_map(|part| part.get(keyword)?.as_str());
    let length = |keyword| bound(parts, keyword).map(|length| (length as usize).min(MAX_LENGTH));
    let (shortest, longest) = (
        length("minLength").unwrap_or(0),
        length("maxLength").unwrap_or(MAX_LENGTH),
    );
    if let Some(pattern) = text("pattern").and_then(|pattern| regex_syntax::parse(pattern).ok()) {
        let matched = |repeats| {
            let mut made = String::new();
            spell(&pattern, repeats, &mut made);
            made
        };
        let mut tries = [1, shortest, 0]
            .into_iter()
            .map(|repeats| matched(repeats + nth));
        return tries
            .find(|made| (shortest..=longest).contains(&made.chars().count()))
            .unwrap_or_default()
            .into();
    }
    let base = match text("format").unwrap_or_default() {
        "date-time" => "2026-01-31T12:00:00Z",
        "date" => "2026-01-31",
        "email" => "someone@example.com",
        "uri" | "url" => "https://example.com",
        "uuid" => "00000000-0000-4000-8000-000000000000",
        _ => name,
    };
    let numbered = if nth == 0 {
        base.to_owned()
    } else {
        format!("{nth}-{base}")
    };
    format!("{numbered:x<shortest$}")
        .chars()
        .take(longest)
        .collect::<String>()
        .into()
}

/// Appends a match for the pattern, with about `repeats` of whatever may repeat.
fn spell(pattern: &Hir, repeats: usize, made: &mut String) {
    match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
        HirKind::Literal(literal) => made.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => {
            let allows = |c: &char| {
                class
                    .iter()
                    .any(|range| (range.start()..=range.end()).contains(c))
            };
            made.extend(
                ['a', '1', 'A']
                    .into_iter()
                    .find(allows)
                    .or(class.iter().next().map(|range| range.start())),
            );
        }
        HirKind::Repetition(repeat) => {
            let times = repeats
                .min(repeat.max.map_or(MAX_LENGTH, |max| max as usize))
                .max(repeat.min as usize);
            for _ in 0..times {
                let before = made.len();
                spell(&repeat.sub, repeats, made);
                if made.len() == before || made.len() > MAX_LENGTH {
                    break;
                }
            }
        }
        HirKind::Capture(group) => spell(&group.sub, repeats, made),
        HirKind::Concat(pieces) => pieces.iter().for_each(|piece| spell(piece, repeats, made)),
        HirKind::Alternation(choices) => choices
            .iter()
            .take(1)
            .for_each(|choice| spell(choice, repeats, made)),
    }
}
