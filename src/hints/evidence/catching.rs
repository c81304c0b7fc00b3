//! The ways to catch one failure that no other hint catches.

use serde_json::Value;

use super::fields::{FailureSign, failure_signs};
use super::judged::JudgedResult;
use super::wording::{LOOKS_LIKE_ERROR, NOT_BLANK};
use crate::capability::ToolResult;
use crate::hints::Meaning;
use crate::matching::{Pattern, Test};
use crate::schema::{FieldPath, Start};

/// Each is a source, and what a hint on it would say. A field goes before the wording of the text.
/// `parsed` is what the review's `parse` makes of the result.
pub fn ways_to_catch(result: &ToolResult, parsed: Option<&Value>) -> Vec<(FieldPath, Meaning)> {
    let judged = JudgedResult::of(result);
    let mut ways = Vec::new();
    for (start, data) in [(Start::Output, judged.structured), (Start::Parsed, parsed)] {
        let signs = data.into_iter().flat_map(failure_signs);
        ways.extend(signs.filter(|sign| !sign.path.is_in_list()).map(|sign| {
            let meaning = sign
                .test
                .map_or(Meaning::Error, |test| Meaning::FailsIf(vec![test]));
            (sign.path.starting_at(start), meaning)
        }));
    }
    // Where the data is not parsed, or lies in a list, its field can still be found in the text.
    let in_text = judged.data_in_text.as_ref().map(|data| &*data.value);
    let signs = [parsed, in_text]
        .into_iter()
        .flatten()
        .flat_map(failure_signs);
    let tests = [LOOKS_LIKE_ERROR]
        .into_iter()
        .chain(signs.filter_map(|sign| as_written(&sign)));
    let on_text = |test| (Start::Text.whole(), Meaning::FailsIf(vec![test]));
    ways.extend(tests.filter(|test| judged.text_passes(test)).map(on_text));
    ways
}

/// A test that finds the field in JSON, Python or YAML.
fn as_written(sign: &FailureSign) -> Option<Test> {
    let value = match (&sign.test, &sign.value) {
        (None, _) => r"[\[{-]\s*[^\]}\s]".to_owned(),
        (Some(Test::Ge(_)), _) => r"[45]\d\d\b".to_owned(),
        (Some(test), Value::String(_)) if *test == *NOT_BLANK => r#"["'][^"']"#.to_owned(),
        (_, Value::String(text)) => format!("[\"']?{}", regex::escape(text)),
        (_, other) => format!("(?i:{other})"),
    };
    let name = regex::escape(sign.path.last()?);
    let pattern = Pattern::new(&format!(r#"\b{name}["']?:\s*{value}"#));
    pattern.ok().map(Test::Matches)
}
