//! The message of a failure. It has the tool's own words, but no field that the wrapper drops.

use serde_json::Value;

use super::{DecidedBy, Plan, Reading};
use crate::capability::Parse;
use crate::json::compact;
use crate::parse::{Format, LineRole, is_collection, opens_data};
use crate::review::{Arm, Output, error_that, kept_fields};
use crate::schema::{FieldPath, Start};
use crate::text::snake_case;

/// The message of an error that has no words to show.
pub const FALLBACK_MESSAGE: &str = "The tool reported an error.";

/// The fields that say what went wrong, the likeliest first. Saved wrappers rely on this list.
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
        let is_known_error = matches!(
            decided_by,
            DecidedBy::OnError
                | DecidedBy::ErrorCase(_)
                | DecidedBy::Arm {
                    arm: Arm::Case(_),
                    ..
                }
        );
        let where_it_breaks = || {
            let error = reading.parse_result()?.as_ref().err()?;
            let is_routed = !matches!(decided_by, DecidedBy::OnError | DecidedBy::ErrorCase(_));
            is_routed.then(|| self.parse_complaint(error, false))
        };
        self.quotable_words(reading, is_known_error)
            .or_else(where_it_breaks)
            .unwrap_or_else(|| self.what_fired(decided_by))
    }

    /// As much of what the tool said as can be shown without undoing a drop. `is_known_error` says
    /// that the tool or a case has called this result an error, so that its prose is no data.
    pub(super) fn quotable_words(&self, reading: &Reading, is_known_error: bool) -> Option<String> {
        let result = reading.result();
        let text = result.text().map(str::trim).filter(|text| !text.is_empty());
        let in_structured = || self.message_in(result.structured()?, &FieldPath::root());
        let words = match text {
            _ if self.drops_nothing(reading) => text
                .map(|text| self.without_skipped_lines(text))
                .or_else(|| result.structured().map(compact)),
            None => in_structured(),
            Some(line) if !line.contains('\n') && !line.starts_with(['[', '{']) => {
                Some(line.to_owned())
            }
            Some(prose) if is_known_error && !self.is_data(prose, reading) => {
                Some(self.without_skipped_lines(prose))
            }
            Some(data) => self.message_in_text(data, reading).or_else(in_structured),
        };
        words.filter(|words| !words.trim().is_empty())
    }

    /// Whether all that the tool says is returned. A limit only saves room, and hides no field.
    fn drops_nothing(&self, reading: &Reading) -> bool {
        let is_whole = |path: &FieldPath| {
            let returns_it = |output: &Output| {
                output.source.covers(path) && output.each.is_none() && output.jq.is_none()
            };
            self.outputs.iter().any(returns_it)
        };
        let is_all_parsed = |parse: &Parse| {
            is_whole(&parse.source)
                || is_whole(&Start::Parsed.whole())
                    && parse.jq.is_none()
                    && !parse.options.drop_text()
        };
        let sent = reading.root(Start::Output).and_then(Value::as_object);
        let declared = self.analysis.top_level().map(|(name, _)| name);
        let mut fields = declared.chain(sent.into_iter().flatten().map(|(name, _)| name.as_str()));
        is_whole(&Start::Text.whole())
            || self.parse.as_ref().is_some_and(is_all_parsed)
            || fields.all(|name| is_whole(&FieldPath::of(name)))
    }

    fn without_skipped_lines(&self, text: &str) -> String {
        let options = self.parse.as_ref().map(|parse| &parse.options);
        let is_kept = |line: &&str| {
            options.is_none_or(|options| options.role_of(line) != Some(LineRole::Skipped))
        };
        text.split_inclusive('\n').filter(is_kept).collect()
    }

    /// Whether the text is JSON or in the review's own format, whole or broken.
    fn is_data(&self, text: &str, reading: &Reading) -> bool {
        let is_in_own_format = match self.parse.as_ref().zip(reading.parse_result()) {
            // Any sentence with a colon is `fields` too, so there must be a field that is known.
            Some((parse, Ok(parsed))) if parse.format.is_loose() => {
                self.has_known_field(&parsed.data)
            }
            Some((_, Ok(parsed))) => {
                is_collection(&parsed.data) && *parsed.data != Value::Array(Vec::new())
            }
            Some((_, Err(error))) => error.is_broken_data(),
            None => false,
        };
        is_in_own_format || opens_data(text)
    }

    fn has_known_field(&self, parsed: &Value) -> bool {
        let kept = kept_fields(&self.outputs).into_iter().map(|kept| kept.path);
        let mut known = kept.chain(self.promise.seen.keys().chain(&self.dropped).cloned());
        known.any(|path| {
            path.start() == Start::Parsed
                && path.last().is_some()
                && !path.find_all(parsed).is_empty()
        })
    }

    fn message_in_text(&self, text: &str, reading: &Reading) -> Option<String> {
        let root = Start::Parsed.whole();
        match reading.parsed() {
            Some(data) => self.message_in(data, &root),
            None => self.message_in(&data_in(text)?, &root),
        }
    }

    /// The error or message field of the data at `path`, unless the review drops it.
    fn message_in(&self, data: &Value, path: &FieldPath) -> Option<String> {
        let members = match data {
            Value::Object(members) => members,
            // A tool that must return a list puts its error into one.
            Value::Array(items) if items.len() == 1 => {
                return self.message_in(&items[0], &path.items());
            }
            _ => return None,
        };
        let named = |name: &&str| {
            let (key, member) = members.iter().find(|(key, _)| snake_case(key) == *name)?;
            Some((member, path.child(key)))
                .filter(|(_, path)| !self.is_dropped(path, FieldPath::covers))
        };
        let mut own = MESSAGE_FIELDS.iter().filter_map(named);
        let in_envelope = |(inner, path): (&Value, FieldPath)| match inner {
            // A framework wraps a tool's text in an object of one field.
            Value::String(text) if members.len() == 1 => match data_in(text) {
                Some(data) => self.message_in(&data, &Start::Parsed.whole()),
                None => (!text.trim().contains('\n') && !opens_data(text)).then(|| text.clone()),
            },
            inner => self.message_in(inner, &path),
        };
        own.find_map(|(field, path)| self.words_of_field(field, &path))
            .or_else(|| ENVELOPES.iter().filter_map(named).find_map(in_envelope))
    }

    fn words_of_field(&self, field: &Value, path: &FieldPath) -> Option<String> {
        let words = match field {
            Value::String(text) => text.clone(),
            Value::Array(errors) => {
                let each = errors
                    .iter()
                    .filter_map(|error| self.words_of_field(error, &path.items()));
                Vec::from_iter(each).join("; ")
            }
            Value::Object(members) if !members.is_empty() => {
                let whole =
                    || (!self.is_dropped(path, FieldPath::overlaps)).then(|| compact(field));
                self.message_in(field, path).or_else(whole)?
            }
            _ => return None,
        };
        Some(words).filter(|words| !words.trim().is_empty())
    }

    /// The text often repeats the structured result, so a field is dropped from both.
    fn is_dropped(&self, path: &FieldPath, relation: fn(&FieldPath, &FieldPath) -> bool) -> bool {
        let mut fields = self.dropped.iter().filter(|dropped| dropped.depth() > 0);
        fields.any(|dropped| relation(&dropped.tail(0), &path.tail(0)))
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

/// The object or list that a text is, whatever format the review names.
fn data_in(text: &str) -> Option<Value> {
    let mut formats = [Format::Json, Format::JsonLines, Format::Python].into_iter();
    formats
        .find_map(|format| format.read(text).ok())
        .filter(|_| opens_data(text.trim_start()))
}
