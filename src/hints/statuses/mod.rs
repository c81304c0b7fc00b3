//! Tells enums that say how a call or a job went from enums that are data.

mod words;

use indexmap::IndexMap;
use serde_json::Value;

use super::candidates::{Candidate, FieldInContext, Meaning, Role, Strength};
use crate::schema::{Field, JsonType};
use crate::text::snake_case;

pub(super) fn judge(context: &FieldInContext) -> Option<Candidate> {
    let values = StatusValues::of(context.field)?;
    let evidence = evidence(context, &values)?;
    let can_fail = values.has(Sentiment::Bad);
    let role = if can_fail {
        Role::Failure
    } else {
        Role::Attention
    };
    let strength = if can_fail && has_status_name(context) {
        Strength::Strong
    } else {
        Strength::Weak
    };
    let mut carry_on = values.with(Sentiment::Good);
    // Without a good value, an optional status carries on by being absent. A required one needs
    // some value that does.
    if carry_on.is_empty() && context.field.always {
        carry_on = values.with(Sentiment::Neutral);
    }
    let meaning = Meaning::Status {
        values: values.all(),
        carry_on,
    };
    Some(context.candidate(meaning, role, strength, evidence))
}

/// Why the enum is a status, if it is one.
fn evidence(context: &FieldInContext, values: &StatusValues) -> Option<&'static str> {
    if has_status_name(context) && !values.are_all_neutral() {
        return Some("enum whose name and values say how a call or a job went");
    }
    // The remaining signs are too faint for a field of a record, such as the state of a ticket.
    if !context.describes_call {
        return None;
    }
    let can_fail = values.has(Sentiment::Bad);
    if can_fail && values.has(Sentiment::Good) {
        Some("enum with values for both success and failure")
    } else if can_fail && words::CODE_ENDINGS.contains(&last_word(context.snake_name)) {
        Some("enum of failure codes")
    } else if words::OWN_STATUS_NAMES.contains(&context.snake_name) {
        Some("enum that gives the result's own status")
    } else {
        None
    }
}

fn has_status_name(context: &FieldInContext) -> bool {
    words::STATUS_ENDINGS.contains(&last_word(context.snake_name))
}

fn last_word(snake_name: &str) -> &str {
    snake_name.rsplit('_').next().unwrap_or_default()
}

/// The distinct strings of an enum, in the schema's order.
struct StatusValues<'a>(IndexMap<&'a str, Sentiment>);

impl<'a> StatusValues<'a> {
    /// Gives `None` unless the field is a choice between two or more strings.
    fn of(field: Field<'a>) -> Option<Self> {
        if !field.types().is(JsonType::String) {
            return None;
        }
        let strings = field.node.values()?.iter().filter_map(Value::as_str);
        let values: IndexMap<_, _> = strings.map(|value| (value, Sentiment::of(value))).collect();
        (values.len() >= 2).then_some(Self(values))
    }

    fn has(&self, wanted: Sentiment) -> bool {
        self.0.values().any(|sentiment| *sentiment == wanted)
    }

    fn are_all_neutral(&self) -> bool {
        self.0
            .values()
            .all(|sentiment| *sentiment == Sentiment::Neutral)
    }

    fn all(&self) -> Vec<String> {
        self.0.keys().map(|value| (*value).to_owned()).collect()
    }

    fn with(&self, wanted: Sentiment) -> Vec<String> {
        let matching = self.0.iter().filter(|(_, sentiment)| **sentiment == wanted);
        matching.map(|(value, _)| (*value).to_owned()).collect()
    }
}

/// What one value of a status says about how things went.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sentiment {
    Good,
    Bad,
    Unfinished,
    Neutral,
}

impl Sentiment {
    /// Finds the words anywhere in a value, so that `JOB_STATE_FAILED` is bad. The worst news
    /// wins, so that `completed_with_error` is bad too.
    fn of(value: &str) -> Self {
        let value = snake_case(value);
        let has_any = |words: &[&str]| words.iter().any(|word| contains_word(&value, word));
        if has_any(words::BAD) {
            Self::Bad
        } else if has_any(words::UNFINISHED) {
            Self::Unfinished
        } else if !has_any(words::GOOD) {
            Self::Neutral
        } else if has_any(words::NEGATIONS) {
            Self::Bad
        } else {
            Self::Good
        }
    }
}

/// Whether `word`, which may be several words, stands whole in the text: `ok` is not in `broken`.
fn contains_word(snake_text: &str, word: &str) -> bool {
    let mut rest = snake_text;
    loop {
        if let Some(after) = rest.strip_prefix(word)
            && (after.is_empty() || after.starts_with('_'))
        {
            return true;
        }
        match rest.split_once('_') {
            Some((_, later_words)) => rest = later_words,
            None => return false,
        }
    }
}
