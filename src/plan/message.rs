//! The message of a failure. It has the tool's own words, but no field that the wrapper drops.

use std::borrow::Cow;

use serde_json::Value;

use super::{DecidedBy, Plan, Reading};
use crate::json::compact;
use crate::matching::is_error_sentence;
use crate::parse::{Excerpt, Format};
use crate::review::{Arm, error_that};
use crate::schema::Start;
use crate::text::snake_case;

/// The message of an error that has no words to show.
pub const FALLBACK_MESSAGE: &str = "The tool reported an error.";

/// The fields that say what went wrong, the likeliest first.
const MESSAGE_FIELDS: &[&str] = &[
    "error",
    "errors",
    "error_message",
    "error_msg",
    "err",
    "message",
    "msg",
    "error_description",
    "detail",
    "reason",
];
/// Objects that hold a result's own fields one level down.
const ENVELOPES: &[&str] = &["result", "data", "response", "status", "meta"];

impl Plan {
    pub(super) fn failure_message(&self, reading: &Reading, decided_by: &DecidedBy) -> String {
        let words = match decided_by {
            DecidedBy::Arm {
                rule,
                arm: Arm::Case(_),
            } if self.rules[*rule].source.is_whole(Start::Text) && !self.has_rows(reading) => {
                reading.unparsed_words().map(prose_before_data)
            }
            DecidedBy::OnError | DecidedBy::ErrorCase(_) if self.has_table(reading) => None,
            DecidedBy::OnError | DecidedBy::ErrorCase(_) => reading.unparsed_words(),
            _ => reading.words_for_a_message(),
        };
        let broken = || {
            let error = reading.parse_result()?.as_ref().err()?;
            let is_routed = !matches!(decided_by, DecidedBy::OnError | DecidedBy::ErrorCase(_));
            (error.is_broken_data() && is_routed)
                .then(|| format!("The text does not parse: {}.", error.reason))
        };
        let words = words.filter(|words| !words.is_empty()).map(Cow::into_owned);
        words
            .or_else(broken)
            .unwrap_or_else(|| self.what_fired(decided_by))
    }

    /// Whether the text is surely records. A loose format could take one sentence for a record.
    fn has_rows(&self, reading: &Reading) -> bool {
        let Some((parse, Ok(data))) = self.parse.as_ref().zip(reading.parse_result()) else {
            return false;
        };
        let records = data
            .data
            .as_array()
            .into_iter()
            .flatten()
            .filter(|item| item.is_object());
        parse.format.holds_records() && records.count() > usize::from(parse.format.is_loose())
    }

    /// An error's own words are worth more than others, so it takes more to leave them out.
    fn has_table(&self, reading: &Reading) -> bool {
        self.has_rows(reading) && reading.result().text().is_some_and(is_a_table_of_any_kind)
    }

    fn what_fired(&self, decided_by: &DecidedBy) -> String {
        match decided_by {
            DecidedBy::Arm { rule, arm } => {
                let rule = &self.rules[*rule];
                format!(
                    "The call failed by the rule on {}: {}.",
                    rule.source.source(),
                    rule.label(*arm)
                )
            }
            DecidedBy::ErrorCase(position) => {
                format!(
                    "The tool reported an {}.",
                    error_that(&self.error_cases[*position].test)
                )
            }
            DecidedBy::Default => {
                "The result fits no rule, and the default outcome is a failure.".to_owned()
            }
            DecidedBy::OnError | DecidedBy::PassedThrough | DecidedBy::Unexpected(_) => {
                FALLBACK_MESSAGE.to_owned()
            }
        }
    }
}

impl Reading<'_> {
    /// The tool's prose, or the message field of its data. Broken data has neither.
    pub(super) fn words_for_a_message(&self) -> Option<Cow<'_, str>> {
        let words = match self.parse_result() {
            Some(Ok(crate::parse::ParsedText { data, .. }))
                if data.is_object() || data.is_array() =>
            {
                message_in(data)
                    .or_else(|| message_in(self.result().structured()?))
                    .map(Cow::Owned)
            }
            Some(Err(error)) if error.is_broken_data() => None,
            Some(Err(_)) if self.result().text().is_some_and(is_a_table_of_any_kind) => None,
            _ => self.unparsed_words().map(prose_before_data),
        };
        words.filter(|words| !words.is_empty())
    }

    /// The same without the review's `parse`, which could take a sentence for a record.
    fn unparsed_words(&self) -> Option<Cow<'_, str>> {
        let result = self.result();
        let Some(text) = result.text().filter(|text| !text.trim().is_empty()) else {
            return message_in(result.structured()?).map(Cow::Owned);
        };
        match message_of_text(text) {
            TextKind::Prose => Some(text.into()),
            TextKind::Data(message) => message
                .or_else(|| message_in(result.structured()?))
                .map(Cow::Owned),
        }
    }
}

/// Such rows may hold dropped fields, even if they are not in the format that the review names.
fn is_a_table_of_any_kind(text: &str) -> bool {
    let sample = [Excerpt::of(text)];
    let is_written_in = |format: &Format| !format.guess_options(&sample).is_empty();
    let tables = [
        Format::Table,
        Format::Csv,
        Format::Columns,
        Format::FieldGroups,
    ];
    !is_error_sentence(text) && tables.iter().any(is_written_in)
}

enum TextKind {
    Prose,
    /// With its message field, if it has one.
    Data(Option<String>),
}

fn message_of_text(text: &str) -> TextKind {
    let read = |format: Format| format.read(text).ok();
    let data = [Format::Json, Format::JsonLines, Format::Python]
        .into_iter()
        .find_map(read);
    match data.filter(|_| text.trim_start().starts_with(['{', '['])) {
        Some(data) => TextKind::Data(message_in(&data)),
        None => TextKind::Prose,
    }
}

/// The error or message field of data.
fn message_in(data: &Value) -> Option<String> {
    let members = match data {
        Value::Object(members) => members,
        // A tool that must return a list puts its error into one.
        Value::Array(items) if items.len() == 1 => return message_in(&items[0]),
        _ => return None,
    };
    let named = |name: &&str| {
        let mut members = members.iter();
        members
            .find(|(key, _)| snake_case(key) == *name)
            .map(|(_, member)| member)
    };
    let own = MESSAGE_FIELDS
        .iter()
        .filter_map(named)
        .find_map(words_of_field);
    own.or_else(|| {
        ENVELOPES
            .iter()
            .filter_map(named)
            .find_map(|inner| match inner {
                // A framework wraps a tool's text in an object of one field.
                Value::String(text) if members.len() == 1 => match message_of_text(text) {
                    TextKind::Prose => Some(prose_before_data(text.into()).into_owned()),
                    TextKind::Data(message) => message,
                },
                inner => message_in(inner),
            })
    })
}

fn words_of_field(field: &Value) -> Option<String> {
    let words = match field {
        Value::String(text) => text.clone(),
        Value::Array(errors) => Vec::from_iter(errors.iter().filter_map(words_of_field)).join("; "),
        Value::Object(members) if !members.is_empty() => {
            message_in(field).unwrap_or_else(|| compact(field))
        }
        _ => return None,
    };
    Some(words).filter(|words| !words.trim().is_empty())
}

/// A sentence often goes on with the record that it is about, and that may hold dropped fields.
fn prose_before_data(text: Cow<'_, str>) -> Cow<'_, str> {
    let opens_a_record =
        |(start, _): &(usize, &str)| text[start + 1..].trim_start().starts_with(['"', '\'']);
    match text.match_indices('{').find(opens_a_record) {
        Some((start, _)) => text[..start]
            .trim_end_matches(|c: char| c == '[' || c.is_whitespace())
            .to_owned()
            .into(),
        None => text,
    }
}
