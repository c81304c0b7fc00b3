//! The test that a case of a rule puts to a value.

mod all_matches;
mod error_text;
mod pattern;

use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::ops::Range;

pub use error_text::{error_opening, error_pattern_in_words, is_error_sentence};
pub use pattern::Pattern;
use schemars::JsonSchema;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Number, Value};

use crate::json;
use crate::problem::{Result, problem};
use crate::text::{clip, visible};

/// How many characters of a pattern a label quotes.
const BRIEF_PATTERN_LENGTH: usize = 60;
const TEST_KEYS: &str = "equals, starts_with, contains, matches, looks_like, lt, le, gt or ge";

/// Written as one key, such as `{"starts_with": "Error"}`.
// A case holds it under `#[serde(flatten)]`. The test then gets every key that the case does not
// know and refuses all but its own, so the case must not have `deny_unknown_fields`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    /// The value equals this one. As in wf, 1 equals 1.0 and true.
    Equals(Value),
    /// A string that starts with this text.
    StartsWith(String),
    /// A string that has this text.
    Contains(String),
    /// A string in which this regular expression is found.
    Matches(Pattern),
    /// A text of this kind.
    LooksLike(TextKind),
    /// A number below this one.
    Lt(Number),
    /// A number of at most this.
    Le(Number),
    /// A number above this one.
    Gt(Number),
    /// A number of at least this.
    Ge(Number),
}

/// A kind of text that wrapwright can recognise. Each name has a version, and keeps its meaning.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum TextKind {
    /// Short text that reads like an error.
    #[serde(rename = "error_v1")]
    ErrorV1,
}

impl TextKind {
    /// As it is written in a review.
    pub fn name(self) -> &'static str {
        match self {
            Self::ErrorV1 => "error_v1",
        }
    }

    pub fn named(name: &str) -> Result<Self> {
        json::typed(name.into()).map_err(|_| {
            problem!("{} is not a kind of text", json::brief(&name.into()))
                .next("Write error_v1. A later version needs a newer wrapwright.")
        })
    }
}

impl Test {
    /// A value of another type than the test is meant for does not match.
    pub fn holds(&self, value: &Value) -> bool {
        match self {
            Self::Equals(expected) => json::equal(expected, value),
            Self::StartsWith(_) | Self::Contains(_) | Self::Matches(_) | Self::LooksLike(_) => {
                value.as_str().is_some_and(|text| self.holds_for_text(text))
            }
            Self::Lt(bound) => compare(value, bound).is_some_and(Ordering::is_lt),
            Self::Le(bound) => compare(value, bound).is_some_and(Ordering::is_le),
            Self::Gt(bound) => compare(value, bound).is_some_and(Ordering::is_gt),
            Self::Ge(bound) => compare(value, bound).is_some_and(Ordering::is_ge),
        }
    }

    /// [`Self::holds`] for a string that is not in a `Value`.
    pub fn holds_for_text(&self, text: &str) -> bool {
        match self {
            Self::Equals(expected) => expected.as_str() == Some(text),
            Self::StartsWith(start) => text.starts_with(start),
            Self::Contains(part) => text.contains(part),
            Self::Matches(pattern) => pattern.is_found_in(text),
            Self::LooksLike(TextKind::ErrorV1) => error_text::is_error_v1(text),
            Self::Lt(_) | Self::Le(_) | Self::Gt(_) | Self::Ge(_) => false,
        }
    }

    /// The part of the text for which it holds.
    pub fn find_in(&self, text: &str) -> Option<Range<usize>> {
        match self {
            Self::StartsWith(part) | Self::Contains(part) if self.holds_for_text(text) => {
                text.find(part).map(|start| start..start + part.len())
            }
            Self::Matches(pattern) => pattern.find_in(text),
            _ => self.holds_for_text(text).then_some(0..text.len()),
        }
    }

    /// The value that it asks for, if it asks for just one.
    pub fn equal_to(&self) -> Option<&Value> {
        match self {
            Self::Equals(value) => Some(value),
            _ => None,
        }
    }

    /// The bound of a comparison of numbers.
    pub fn bound(&self) -> Option<&Number> {
        match self {
            Self::Lt(bound) | Self::Le(bound) | Self::Gt(bound) | Self::Ge(bound) => Some(bound),
            _ => None,
        }
    }

    /// Whether `wider` is sure to hold wherever this one does. False where that is hard to tell.
    pub fn implies(&self, wider: &Self) -> bool {
        use Test::{Contains, Equals, Ge, Gt, Le, Lt, StartsWith};
        let is_within = |bound: &Number| wider.holds(&bound.clone().into());
        match (self, wider) {
            (Equals(value), _) => wider.holds(value),
            (StartsWith(text), StartsWith(_) | Contains(_)) | (Contains(text), Contains(_)) => {
                wider.holds_for_text(text)
            }
            (Lt(bound) | Le(bound), Lt(_) | Le(_)) | (Gt(bound) | Ge(bound), Gt(_) | Ge(_)) => {
                self == wider || is_within(bound)
            }
            _ => self == wider,
        }
    }

    /// Values at the edge of what it holds for, on either side of it. A pattern has none.
    pub fn edge_values(&self) -> Vec<Value> {
        match self {
            Self::Equals(value) => vec![value.clone()],
            Self::StartsWith(text) | Self::Contains(text) => vec![text.as_str().into()],
            Self::Matches(_) => Vec::new(),
            Self::LooksLike(TextKind::ErrorV1) => vec!["Error: it did not work".into()],
            Self::Lt(bound) | Self::Le(bound) | Self::Gt(bound) | Self::Ge(bound) => {
                // A float that is too large for an integer saturates, which still is an example.
                let near = bound.as_f64().unwrap_or_default().round() as i64;
                vec![
                    bound.clone().into(),
                    near.saturating_add(1).into(),
                    near.saturating_sub(1).into(),
                ]
            }
        }
    }

    fn from_entry(key: &str, operand: Value) -> Result<Self> {
        let test = match key {
            "equals" => Ok(Self::Equals(operand)),
            "starts_with" => string_operand(operand).map(Self::StartsWith),
            "contains" => string_operand(operand).map(Self::Contains),
            "matches" => pattern_operand(operand).map(Self::Matches),
            "looks_like" => kind_operand(operand).map(Self::LooksLike),
            "lt" => number_operand(operand).map(Self::Lt),
            "le" => number_operand(operand).map(Self::Le),
            "gt" => number_operand(operand).map(Self::Gt),
            "ge" => number_operand(operand).map(Self::Ge),
            _ => {
                return Err(problem!("unknown field `{key}`")
                    .next(format_args!("A case's test is one of {TEST_KEYS}.")));
            }
        };
        test.map_err(|problem| problem.at(key))
    }
}

fn compare(value: &Value, bound: &Number) -> Option<Ordering> {
    // `compare_numbers` would take a boolean for 0 or 1.
    if !value.is_number() {
        return None;
    }
    json::compare_numbers(value, &Value::Number(bound.clone()))
}

fn string_operand(operand: Value) -> Result<String> {
    match operand {
        Value::String(text) => Ok(text),
        other => Err(problem!("is {}, not a string", json::kind_of(&other))
            .next("Write the text in quotes.")),
    }
}

fn pattern_operand(operand: Value) -> Result<Pattern> {
    Pattern::new(&string_operand(operand)?)
}

fn kind_operand(operand: Value) -> Result<TextKind> {
    TextKind::named(&string_operand(operand)?)
}

fn number_operand(operand: Value) -> Result<Number> {
    match operand {
        Value::Number(number) => Ok(number),
        other => Err(problem!("is {}, not a number", json::kind_of(&other))
            .next("Write a number, without quotes.")),
    }
}

/// A short form for the screen, safe to print.
impl Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &str| json::brief(&Value::from(text));
        match self {
            Self::Equals(expected) => f.write_str(&json::brief(expected)),
            Self::StartsWith(start) => write!(f, "starts with {}", quoted(start)),
            Self::Contains(part) => write!(f, "contains {}", quoted(part)),
            Self::Matches(pattern) => {
                let brief = clip(pattern.as_str(), BRIEF_PATTERN_LENGTH);
                write!(f, "matches /{}/", visible(&brief))
            }
            Self::LooksLike(TextKind::ErrorV1) => {
                f.write_str("short text that reads like an error")
            }
            Self::Lt(bound) => write!(f, "< {bound}"),
            Self::Le(bound) => write!(f, "≤ {bound}"),
            Self::Gt(bound) => write!(f, "> {bound}"),
            Self::Ge(bound) => write!(f, "≥ {bound}"),
        }
    }
}

/// A derived reader would take the first test of a flattened case and pass over the other keys.
impl<'de> Deserialize<'de> for Test {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_map(TestVisitor)
    }
}

struct TestVisitor;

impl<'de> Visitor<'de> for TestVisitor {
    type Value = Test;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "an object with one of {TEST_KEYS}")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Test, A::Error> {
        let Some((key, operand)) = entries.next_entry::<String, Value>()? else {
            return Err(de::Error::custom(format_args!(
                "the case has no test. Add one of {TEST_KEYS}."
            )));
        };
        let test = Test::from_entry(&key, operand).map_err(de::Error::custom)?;
        let Some((other_key, operand)) = entries.next_entry::<String, Value>()? else {
            return Ok(test);
        };
        // A misspelt key is reported as such, and not as a second test.
        Test::from_entry(&other_key, operand).map_err(de::Error::custom)?;
        Err(de::Error::custom(format_args!(
            "the case has two tests, `{key}` and `{other_key}`. Keep one of them."
        )))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[derive(Debug, Serialize, Deserialize)]
    struct FlattenedCase {
        #[serde(flatten)]
        test: Test,
        outcome: String,
    }

    fn test(written: Value) -> Test {
        json::typed(written).unwrap()
    }

    #[test]
    fn a_case_reads_and_writes_each_test_as_one_key() {
        for written in [
            r#"{"equals":null,"outcome":"x"}"#,
            r#"{"equals":{"a":[18446744073709551615]},"outcome":"x"}"#,
            r#"{"starts_with":"Error","outcome":"x"}"#,
            r#"{"contains":"oops","outcome":"x"}"#,
            r#"{"matches":"^a+$","outcome":"x"}"#,
            r#"{"looks_like":"error_v1","outcome":"x"}"#,
            r#"{"lt":-1,"outcome":"x"}"#,
            r#"{"le":0.5,"outcome":"x"}"#,
            r#"{"gt":9007199254740993,"outcome":"x"}"#,
            r#"{"ge":400,"outcome":"x"}"#,
        ] {
            let case: FlattenedCase = json::typed(json::parse(written).unwrap()).unwrap();
            assert_eq!(json::compact(&case), written);
        }
    }

    #[test]
    fn a_faulty_case_is_refused_with_its_cause() {
        for (mut case, cause) in [
            (json!({}), "has no test"),
            (json!({"lt": 1, "gt": 0}), "two tests, `lt` and `gt`"),
            (json!({"equal": 1}), "unknown field `equal`"),
            (json!({"equals": 1, "note": ""}), "unknown field `note`"),
            (json!({"looks_like": "error"}), "Write error_v1"),
            (json!({"ge": "4"}), "ge: is a string, not a number"),
            (json!({"contains": null}), "contains: is null, not a string"),
            (
                json!({"matches": "é(b"}),
                "matches: column 2: unclosed group",
            ),
            (json!({"matches": "a\n(b"}), "line 2: column 1"),
            (json!({"matches": "a(?=b)"}), "column 2: look-around"),
            (json!({"matches": "(a{999}){999}"}), "limit of 2 MiB"),
        ] {
            case["outcome"] = json!("x");
            let said = json::typed::<FlattenedCase>(case).unwrap_err().to_string();
            assert!(said.contains(cause), "{said}");
        }
    }

    #[test]
    fn text_tests_hold_only_for_strings() {
        for written in [
            json!({"starts_with": "40"}),
            json!({"contains": "04"}),
            json!({"matches": "0[0-9]"}),
        ] {
            let test = test(written);
            assert!(test.holds(&json!("404")), "{test}");
            for other in [json!("140"), json!(404), json!(["404"])] {
                assert!(!test.holds(&other), "{test} on {other}");
            }
        }
    }

    #[test]
    fn comparisons_are_exact_and_hold_only_for_numbers() {
        let bound = 1_u64 << 53;
        for (key, expected) in [
            ("lt", [true, false, false]),
            ("le", [true, true, false]),
            ("gt", [false, false, true]),
            ("ge", [false, true, true]),
        ] {
            let test = test(json!({key: bound}));
            let held = [bound - 1, bound, bound + 1].map(|number| test.holds(&json!(number)));
            assert_eq!(held, expected, "{test}");
        }
        let positive = test(json!({"gt": 0}));
        assert!(positive.holds(&json!(0.5)));
        assert!(!positive.holds(&json!(true)));
        assert!(!positive.holds(&json!("1")));
        assert!(test(json!({"equals": 1})).holds(&json!(1.0)));
    }

    #[test]
    fn labels_are_short_and_show_hidden_characters() {
        let label = |written| test(written).to_string();
        assert_eq!(label(json!({"equals": "x"})), r#""x""#);
        assert_eq!(label(json!({"starts_with": "E"})), r#"starts with "E""#);
        assert_eq!(label(json!({"contains": "\n"})), r#"contains "\n""#);
        assert_eq!(label(json!({"matches": "\u{202e}"})), "matches /<U+202E>/");
        assert_eq!(label(json!({"ge": 400})), "≥ 400");
    }
}
