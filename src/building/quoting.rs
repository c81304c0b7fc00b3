//! How a value is written inside a longer string, and read back.

use std::borrow::Cow;
use std::sync::LazyLock;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::compact;
use crate::matching::Pattern;
use crate::problem::{Result, problem};
use crate::schema::JsonType;

/// All but the characters that mean nothing in any part of an address.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// One literal of a list, with what follows it.
static SQL_LITERAL: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::built_in(
        r"^\s*(?:'(?P<text>(?:[^']|'')*)'|\((?P<negative>-[\w.+-]+)\)|(?P<bare>[\w.+-]+))\s*(?:,|$)",
    )
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Quote {
    /// As a literal with its quotes. A list gives several, for `IN`.
    Sql,
    /// As one word in POSIX quotes.
    Shell,
    /// As one percent-encoded part of an address.
    Url,
    /// As it is, so a caller can write anything there.
    None,
}

impl Quote {
    pub const ALL: [Self; 4] = [Self::Sql, Self::Shell, Self::Url, Self::None];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sql => "sql",
            Self::Shell => "shell",
            Self::Url => "url",
            Self::None => "none",
        }
    }

    pub(super) fn check_type(self, kind: JsonType) -> Result<()> {
        match kind {
            JsonType::Array if self == Self::Sql => Ok(()),
            JsonType::Array | JsonType::Object | JsonType::Null => Err(problem!(
                "only a string, a number or a boolean can stand inside a longer string"
            )
            .next("Change its type, or make it a whole value.")),
            _ => Ok(()),
        }
    }

    pub(super) fn write(self, value: &Value) -> Result<String> {
        match (self, value) {
            (Self::Sql, Value::Array(items)) if items.is_empty() => {
                Err(problem!("the list is empty"))
            }
            (Self::Sql, Value::Array(items)) => Ok(items
                .iter()
                .map(sql_literal)
                .collect::<Result<Vec<_>>>()?
                .join(", ")),
            (Self::Sql, _) => sql_literal(value),
            (Self::Shell, _) => {
                check_word(value)?;
                // Even a plain word is quoted, or `if` and `A=1` would be syntax.
                Ok(format!("'{}'", spelled(value)?.replace('\'', r"'\''")))
            }
            (Self::Url, _) => match &*spelled(value)? {
                "" | "." | ".." => Err(problem!(
                    "a part of an address cannot be empty, or only one or two dots"
                )),
                part => Ok(utf8_percent_encode(part, ENCODED).to_string()),
            },
            (Self::None, _) => spelled(value).map(Cow::into_owned),
        }
    }

    /// One group of a regular expression, which does not end inside quotes.
    pub(super) fn pattern_of_a_value(self) -> &'static str {
        match self {
            Self::Sql => r"((?:'[^']*'|[^'])*?)",
            Self::Shell => r#"((?:'[^']*'|"[^"]*"|\\.|[^'"\\])*?)"#,
            Self::Url | Self::None => "(.*?)",
        }
    }

    /// The value that a text spells, as `write` or a person would have written it.
    pub(super) fn read(self, text: &str, wanted: Option<JsonType>) -> Option<Value> {
        let word = match self {
            Self::Sql => return read_sql(text, wanted),
            Self::Shell => shlex::split(text)
                .filter(|words| words.len() == 1)?
                .concat(),
            Self::Url if text.contains(['/', '?', '&', '#']) => return None,
            Self::Url => percent_decode_str(text).decode_utf8().ok()?.into_owned(),
            Self::None => text.to_owned(),
        };
        let as_scalar = number_or_boolean(&word).filter(|_| wanted != Some(JsonType::String));
        Some(as_scalar.unwrap_or(word.into()))
    }
}

fn spelled(value: &Value) -> Result<Cow<'_, str>> {
    match value {
        Value::String(text) => Ok(text.into()),
        Value::Number(_) | Value::Bool(_) => Ok(compact(value).into()),
        _ => Err(problem!("expected a string, a number or a boolean")),
    }
}

/// Refuses what a program would not take for a plain argument.
pub(super) fn check_word(value: &Value) -> Result<()> {
    match (value, spelled(value)) {
        (Value::Array(items), _) => items.iter().try_for_each(check_word),
        (_, Ok(word)) if word.starts_with('-') => Err(problem!(
            "it starts with -, so a program would take it for an option"
        )),
        (_, Ok(word)) if word.contains('\0') => Err(problem!("it holds a NUL character")),
        _ => Ok(()),
    }
}

fn sql_literal(value: &Value) -> Result<String> {
    let text = spelled(value)?;
    match value {
        _ if text.contains(['\\', '\0']) => Err(problem!(
            "it holds a backslash or a NUL character, which dialects of SQL read differently"
        )),
        Value::String(_) => Ok(format!("'{}'", text.replace('\'', "''"))),
        // After a minus sign, it would start a comment.
        _ if text.starts_with('-') => Ok(format!("({text})")),
        _ => Ok(text.to_uppercase()),
    }
}

fn read_sql(mut text: &str, wanted: Option<JsonType>) -> Option<Value> {
    let mut literals = Vec::new();
    while !text.is_empty() {
        let found = SQL_LITERAL.regex().captures(text)?;
        literals.push(match found.name("text") {
            Some(quoted) => quoted.as_str().replace("''", "'").into(),
            None => number_or_boolean(
                &found
                    .name("negative")
                    .or(found.name("bare"))?
                    .as_str()
                    .to_lowercase(),
            )?,
        });
        text = &text[found[0].len()..];
    }
    match literals.len() > 1 || wanted == Some(JsonType::Array) {
        true => Some(literals.into()),
        false => literals.pop(),
    }
}

fn number_or_boolean(word: &str) -> Option<Value> {
    serde_json::from_str(word)
        .ok()
        .filter(|value: &Value| value.is_number() || value.is_boolean())
}
