//! Regular expressions that JavaScript takes, and that Python, which wf is written in, does not.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::json::text_at;
use crate::schema::subschemas_of;

/// The group is what Python refuses. Every other escape is matched too, so that `\\p` is not.
static SYNTAX: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(\\[pPkc]|\\[ux]\{|\(\?<[^=!]|\[\^\]$)|\\.").ok());

/// The first such pattern in the schema.
pub fn refused_pattern(schema: &Value) -> Option<&str> {
    let mut patterns = subschemas_of(schema).into_iter().flat_map(|subschema| {
        let of_names = subschema["patternProperties"]
            .as_object()
            .into_iter()
            .flatten();
        of_names
            .map(|(pattern, _)| pattern.as_str())
            .chain(text_at(subschema, "pattern"))
    });
    patterns.find(|pattern| is_refused(pattern))
}

fn is_refused(pattern: &str) -> bool {
    let mut found = SYNTAX
        .iter()
        .flat_map(|syntax| syntax.captures_iter(pattern));
    found.any(|found| found.get(1).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_python_lacks_is_refused() {
        for pattern in [r"^\p{L}+$", r"(?<year>\d+)", r"\u{1F600}", r"(a)\k<a>"] {
            assert!(is_refused(pattern), "{pattern}");
        }
        for pattern in [
            r"C:\\pots",
            r"(?<=a)(?<!b)",
            r"(?P<year>\d+)",
            r"\(?<b",
            r"\u00e9",
        ] {
            assert!(!is_refused(pattern), "{pattern}");
        }
    }
}
