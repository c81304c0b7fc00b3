//! The values of an enum, and what each says about how things went.

use indexmap::IndexMap;
use serde_json::Value;

use super::words::{self, News};
use crate::schema::{Field, JsonType};
use crate::text::snake_case;

/// The distinct strings of an enum, in the schema's order.
pub struct StatusValues<'a>(IndexMap<&'a str, Sentiment>);

impl<'a> StatusValues<'a> {
    /// Gives `None` unless the field is a choice between two or more strings.
    pub fn of(field: Field<'a>) -> Option<Self> {
        if !field.types().is(JsonType::String) {
            return None;
        }
        let strings = field.node.values()?.iter().filter_map(Value::as_str);
        let values: IndexMap<_, _> = strings.map(|value| (value, Sentiment::of(value))).collect();
        (values.len() >= 2).then_some(Self(values))
    }

    pub fn has(&self, wanted: Sentiment) -> bool {
        self.0.values().any(|sentiment| *sentiment == wanted)
    }

    pub fn are_all_neutral(&self) -> bool {
        self.0
            .values()
            .all(|sentiment| *sentiment == Sentiment::Neutral)
    }

    pub fn have_a_plain_word(&self) -> bool {
        let plain = [words::GOOD, words::BAD, words::UNFINISHED].map(|news| news.plain);
        let mut values = self.0.keys().map(|value| snake_case(value));
        values.any(|value| {
            plain
                .concat()
                .iter()
                .any(|word| contains_word(&value, word))
        })
    }

    pub fn all(&self) -> Vec<String> {
        self.0.keys().map(|value| (*value).to_owned()).collect()
    }

    pub fn with(&self, wanted: Sentiment) -> Vec<String> {
        let matching = self.0.iter().filter(|(_, sentiment)| **sentiment == wanted);
        matching.map(|(value, _)| (*value).to_owned()).collect()
    }
}

/// What one value of a status says about how things went.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sentiment {
    Good,
    Bad,
    Unfinished,
    Neutral,
}

impl Sentiment {
    /// Finds the words anywhere in a value, so that `JOB_STATE_FAILED` is bad. The worst news
    /// wins, so that `completed_with_error` is bad too.
    pub fn of(value: &str) -> Self {
        let value = snake_case(value);
        let has_any = |words: &[&str]| words.iter().any(|word| contains_word(&value, word));
        let says = |news: &News| has_any(news.plain) || has_any(news.faint);
        if denies_a_fault(&value) {
            Self::Good
        } else if says(&words::BAD) || says_not_done(&value) {
            Self::Bad
        } else if says(&words::UNFINISHED) {
            Self::Unfinished
        } else if !says(&words::GOOD) {
            Self::Neutral
        } else if has_any(words::NEGATIONS) {
            Self::Bad
        } else {
            Self::Good
        }
    }
}

/// Finds `unconfirmed` and `not_supported`.
fn says_not_done(snake_value: &str) -> bool {
    let is_harmless = |word| words::HARMLESS_NEGATIVES.contains(&word);
    match snake_value.strip_prefix("not_") {
        Some(rest) => rest.ends_with("ed") && !is_harmless(rest),
        None => {
            snake_value.starts_with("un")
                && snake_value.ends_with("ed")
                && !is_harmless(snake_value)
        }
    }
}

fn denies_a_fault(snake_value: &str) -> bool {
    let denied = snake_value.strip_prefix("no_");
    denied.is_some_and(|fault| words::FAULTS.contains(&fault))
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
