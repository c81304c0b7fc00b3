//! A case of a rule while its test is being typed.

use serde_json::Value;

use crate::json;
use crate::json::compact;
use crate::matching::Test;
use crate::schema::{FieldPath, JsonType, Start, Types};

#[derive(Debug, Clone)]
pub struct CaseDraft {
    pub source: FieldPath,
    /// The place of the case whose test is changed. None for a new case.
    pub replaces: Option<usize>,
    pub kind: TestKind,
    pub tested: Tested,
}

/// The results that a case is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tested {
    /// Those that the rules run on.
    Routed,
    Errors,
}

impl CaseDraft {
    pub fn for_errors() -> Self {
        Self {
            source: Start::Text.whole(),
            replaces: None,
            kind: TestKind::Contains,
            tested: Tested::Errors,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TestKind {
    Equals,
    Contains,
    StartsWith,
    Matches,
    LooksLike,
    Lt,
    Le,
    Gt,
    Ge,
}

impl TestKind {
    const FOR_TEXT: [Self; 3] = [Self::Contains, Self::StartsWith, Self::Matches];
    const FOR_NUMBERS: [Self; 4] = [Self::Lt, Self::Le, Self::Gt, Self::Ge];

    pub fn of(test: &Test) -> Self {
        match test {
            Test::Equals(_) => Self::Equals,
            Test::Contains(_) => Self::Contains,
            Test::StartsWith(_) => Self::StartsWith,
            Test::Matches(_) => Self::Matches,
            Test::LooksLike(_) => Self::LooksLike,
            Test::Lt(_) => Self::Lt,
            Test::Le(_) => Self::Le,
            Test::Gt(_) => Self::Gt,
            Test::Ge(_) => Self::Ge,
        }
    }

    /// The kinds that can hold for a value of these types.
    pub fn suited_to(types: Types) -> Vec<Self> {
        let mut kinds = vec![Self::Equals];
        if types.has(JsonType::String) {
            kinds.extend(Self::FOR_TEXT);
        }
        if types.has(JsonType::Integer) || types.has(JsonType::Number) {
            kinds.extend(Self::FOR_NUMBERS);
        }
        kinds
    }

    /// Completes "When the field …".
    pub fn verb(self) -> &'static str {
        match self {
            Self::Equals => "is",
            Self::Contains => "contains",
            Self::StartsWith => "starts with",
            Self::Matches => "matches",
            Self::LooksLike => "looks like",
            Self::Lt => "is less than",
            Self::Le => "is at most",
            Self::Gt => "is more than",
            Self::Ge => "is at least",
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Equals => "Text as it is; anything else as JSON, like 0, true or [].",
            Self::Contains | Self::StartsWith => "Text as it is. Letter case counts.",
            Self::Matches => "A regular expression, searched for anywhere in the text.",
            Self::LooksLike => "error_v1 is short text that reads like an error.",
            Self::Lt | Self::Le | Self::Gt | Self::Ge => "A number.",
        }
    }
}

/// What would be typed to get this test.
pub fn operand_text(test: &Test) -> String {
    match test {
        // Without quotes, a string such as "1" would be read back as another value.
        Test::Equals(Value::String(text)) if json::parse(text).is_err() => text.clone(),
        Test::Equals(value) => compact(value),
        Test::Contains(text) | Test::StartsWith(text) => text.clone(),
        Test::Matches(pattern) => pattern.as_str().to_owned(),
        Test::LooksLike(kind) => kind.name().to_owned(),
        Test::Lt(bound) | Test::Le(bound) | Test::Gt(bound) | Test::Ge(bound) => bound.to_string(),
    }
}
