//! The words that could tell one of a tool's errors from its others.

use super::Preference;
use super::phrases::{EchoedWords, Phrase, phrases_in};
use super::sample::ReadSample;
use crate::matching::Test;
use crate::text::snake_case;

/// What servers and their frameworks put before any error, as in `Error executing tool`.
const FRAME_WORDS: &[&str] = &[
    "an",
    "call",
    "calling",
    "error",
    "exception",
    "executing",
    "failed",
    "mcp",
    "occurred",
    "request",
    "the",
    "tool",
    "unexpected",
    "while",
];
/// Last words of an outcome that is meant for every error, such as `db_error`.
const GENERAL_ENDINGS: &[&str] = &["error", "fail", "failed", "failure"];
/// A shorter word in capitals, such as `URL`, is seldom an error's code.
const SHORTEST_CODE: usize = 5;

pub struct RatedTest {
    pub test: Test,
    pub preference: Preference,
}

/// `others` are the words of the errors that are not named as this one is.
pub fn tests_for_error(error: &ReadSample, others: &[String]) -> Vec<RatedTest> {
    let words = error.sample.result.own_words().unwrap_or_default();
    let rate = |phrase: Phrase| {
        let test = phrase.test();
        let is_shared = others.iter().any(|other| test.holds_for_text(other));
        let preference = if is_shared {
            Preference::Particular
        } else {
            preference_of(phrase)
        };
        RatedTest { test, preference }
    };
    let phrases = phrases_in(&words, &EchoedWords::of(error.sample)).into_iter();
    phrases
        .filter(|phrase| !is_a_frame(*phrase))
        .map(rate)
        .collect()
}

/// How likely it is that the person means this outcome for every error.
pub fn preference_for_all_errors(outcome: &str) -> Preference {
    let name = snake_case(outcome);
    if GENERAL_ENDINGS.contains(&name.rsplit('_').next().unwrap_or_default()) {
        Preference::Hinted
    } else {
        Preference::Shape
    }
}

fn is_a_frame(phrase: Phrase) -> bool {
    let is_known = |word: &str| FRAME_WORDS.contains(&word.to_lowercase().as_str());
    phrase.words().all(is_known)
}

fn preference_of(phrase: Phrase) -> Preference {
    let text = phrase.text;
    let is_a_code = text.len() >= SHORTEST_CODE && text.chars().all(|c| c.is_ascii_uppercase());
    match phrase.words().count() {
        1 if is_a_code => Preference::Clear,
        1 => Preference::Particular,
        _ if phrase.is_notice() => Preference::Clear,
        _ => Preference::Phrase,
    }
}
