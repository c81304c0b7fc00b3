//! Names the outcome that is proposed for each value of a status.

use std::collections::{HashMap, HashSet};

use super::values::Sentiment;
use crate::schema::is_spellable;
use crate::text::snake_case;

/// Outcomes that a wrapper has anyway. A value that is spelled like one of them takes it.
const USUAL_OUTCOMES: &[&str] = &["ok", "error"];

/// The outcome for each of the values, in their order.
///
/// An outcome is its value in snake case. Values that are the same word, such as `failed` and
/// `FAILED`, share one. Values that only snake case makes alike, such as `A+` and `A-`, stay
/// apart by a number.
pub fn status_outcomes(values: &[String]) -> Vec<String> {
    let mut names = OutcomeNames::default();
    // A numbered name must not take the name that a later value has by itself.
    for value in values {
        names.reserved.insert(spelling(&plain_name(value)));
    }
    let mut by_word = HashMap::new();
    let mut outcomes = Vec::with_capacity(values.len());
    for value in values {
        let outcome = by_word
            .entry(StatusWord::of(value))
            .or_insert_with(|| names.next_for(value));
        outcomes.push(outcome.clone());
    }
    outcomes
}

/// Equal for two values that say the same thing in different styles.
#[derive(PartialEq, Eq, Hash)]
struct StatusWord {
    spelling: String,
    /// A shared outcome must not join a value that carries on with one that does not.
    is_good: bool,
}

impl StatusWord {
    fn of(value: &str) -> Self {
        Self {
            spelling: spelling(value),
            is_good: Sentiment::of(value) == Sentiment::Good,
        }
    }
}

#[derive(Default)]
struct OutcomeNames {
    /// The spellings of all plain names, and of the numbered names given so far.
    reserved: HashSet<String>,
    /// The last number used with each plain name's spelling, where the plain name counts as 1.
    last_numbers: HashMap<String, usize>,
}

impl OutcomeNames {
    fn next_for(&mut self, value: &str) -> String {
        let name = plain_name(value);
        let number = self.last_numbers.entry(spelling(&name)).or_insert(0);
        *number += 1;
        if *number == 1 {
            return name;
        }
        while !self.reserved.insert(spelling(&format!("{name}_{number}"))) {
            *number += 1;
        }
        format!("{name}_{number}")
    }
}

fn plain_name(value: &str) -> String {
    let name = snake_case(value);
    let letters = spelling(&name);
    if USUAL_OUTCOMES.contains(&letters.as_str()) {
        letters
    } else if !name.is_empty() {
        name.into_owned()
    } else if is_spellable(value) {
        // A value of symbols alone has no snake case.
        value.to_owned()
    } else {
        "empty".to_owned()
    }
}

/// The text in lower case, without what only parts its words. Any other symbol means something, as
/// the dash does in `A-`, `-1` and `1-2`.
fn spelling(text: &str) -> String {
    let mut spelling = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let is_inside = !before.is_empty() && !after.is_empty();
        let parts_digits =
            before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric);
        let parts_words = matches!(character, '_' | '-' | ' ') && is_inside && !parts_digits;
        if !parts_words {
            spelling.extend(character.to_lowercase());
        }
    }
    spelling
}
