//! Values that must not reach a review file, an export, a log or an error message.
//!
//! `judge` tells a secret from a setting, `find` gathers the secrets that a server is given,
//! [`Secrets`] masks them in text, and `capability` takes them out of what a server describes.

mod capability;
mod find;
mod judge;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock};

use aho_corasick::AhoCorasick;
pub(super) use find::SecretFinder;
use indexmap::IndexSet;
pub(super) use judge::is_evident_secret;
use serde_json::{Map, Value};

use crate::text::fingerprint;

/// A `serve` that runs for months sees many tokens, and the oldest have long expired.
const MOST_LEARNED: usize = 64;
const MASK: &str = "[hidden]";
/// Enough to tell a person's servers apart, and too little to work a token out from.
const ID_DIGEST_LENGTH: usize = 4;

#[derive(Default, Clone)]
pub struct Secrets {
    spellings: BTreeSet<String>,
    /// Finds all the spellings in one pass. There is none when there is nothing to find.
    searcher: Option<AhoCorasick>,
    /// The secrets that only look random. Each may as well be the id of a project or an account.
    possible_ids: BTreeSet<String>,
    /// The tokens of a sign-in, which come and change while a server is in use. Clones share them.
    learned: Arc<RwLock<IndexSet<String>>>,
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MASK)
    }
}

impl PartialEq for Secrets {
    fn eq(&self, other: &Self) -> bool {
        self.spellings == other.spellings
    }
}

impl Secrets {
    fn new(spellings: BTreeSet<String>) -> Self {
        if spellings.is_empty() {
            return Self::default();
        }
        // Building fails only for gigabytes of patterns, far more than a configuration may hold.
        let searcher = AhoCorasick::new(&spellings).ok();
        Self {
            spellings,
            searcher,
            ..Self::default()
        }
    }

    /// The secrets among this process's variables. A child inherits them and may print them.
    pub fn from_environment() -> Self {
        SecretFinder::from_environment().finish()
    }

    /// These, and the arguments of a call whose names mark them as secrets.
    pub fn and_those_in(&self, arguments: &Value) -> Cow<'_, Self> {
        let mut finder = SecretFinder::default();
        finder.call_arguments("", arguments);
        let found = finder.finish().spellings;
        if found.is_empty() {
            return Cow::Borrowed(self);
        }
        Cow::Owned(Self {
            learned: self.learned.clone(),
            ..Self::new(&self.spellings | &found)
        })
    }

    pub(super) fn learn(&self, secret: &str) {
        if secret.len() >= find::SHORTEST {
            let mut learned = self.learned.write().unwrap_or_else(PoisonError::into_inner);
            learned.insert(secret.to_owned());
            if learned.len() > MOST_LEARNED {
                learned.shift_remove_index(0);
            }
        }
    }

    /// The text with a mask in place of each secret.
    pub fn hide(&self, text: &str) -> String {
        self.replace(text, |_| MASK.to_owned())
    }

    /// As `hide`, but a secret that may be an id leaves a short digest, so that two of them differ.
    pub(super) fn hide_in_address(&self, text: &str) -> String {
        self.replace(text, |secret| {
            if self.possible_ids.contains(secret) {
                format!("{MASK}{}", &fingerprint(secret)[..ID_DIGEST_LENGTH])
            } else {
                MASK.to_owned()
            }
        })
    }

    pub(super) fn replace(&self, text: &str, mut mask: impl FnMut(&str) -> String) -> String {
        let mut hidden = String::with_capacity(text.len());
        let mut copied_up_to = 0;
        for span in self.merged_spans(text) {
            hidden.push_str(&text[copied_up_to..span.start]);
            hidden.push_str(&mask(&text[span.clone()]));
            copied_up_to = span.end;
        }
        hidden + &text[copied_up_to..]
    }

    /// As `hide_in`, and an argument that is a secret by its name is masked too, for nothing else
    /// knows of what a person types.
    pub fn hide_in_arguments(&self, arguments: &Map<String, Value>) -> Map<String, Value> {
        let mut hidden = arguments.clone();
        for (name, value) in &mut hidden {
            if value
                .as_str()
                .is_some_and(|text| is_evident_secret(name, text))
            {
                *value = MASK.into();
            }
            self.hide_in(value);
        }
        hidden
    }

    /// Masks secrets in every string, number and key. This is for data, and would falsify a schema.
    pub fn hide_in(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.hide(text),
            Value::Number(number) if self.occur_in(&number.to_string()) => *value = MASK.into(),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in(item)),
            Value::Object(members) => {
                members.values_mut().for_each(|member| self.hide_in(member));
                if members.keys().any(|key| self.occur_in(key)) {
                    *members = self.with_hidden_keys(std::mem::take(members));
                }
            }
            _ => {}
        }
    }

    fn with_hidden_keys(&self, members: Map<String, Value>) -> Map<String, Value> {
        let mut hidden = Map::new();
        let mut clashes = 0;
        for (key, member) in members {
            // Two secrets have the same mask, and neither member may overwrite the other.
            let masked = self.hide(&key);
            let mut unique = masked.clone();
            while hidden.contains_key(&unique) {
                clashes += 1;
                unique = format!("{masked} ({clashes})");
            }
            hidden.insert(unique, member);
        }
        hidden
    }

    fn occur_in(&self, text: &str) -> bool {
        self.spans(text).next().is_some()
    }

    /// Whether a name gives a secret away. A password such as `postgres` is also an ordinary word,
    /// which a tool or a property has in its name by chance, so it does not count here.
    pub(super) fn occur_in_name(&self, name: &str) -> bool {
        self.spans(name)
            .any(|span| !judge::is_plain_word(&name[span]))
    }

    /// Every place where a secret stands, in the order of their ends.
    fn spans(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let searchers = self.searcher.iter();
        let found = searchers.flat_map(|searcher| searcher.find_overlapping_iter(text));
        let mut spans: Vec<Range<usize>> = found.map(|found| found.range()).collect();
        for token in &*self.learned.read().unwrap_or_else(PoisonError::into_inner) {
            let starts = text.match_indices(token.as_str());
            spans.extend(starts.map(|(start, _)| start..start + token.len()));
        }
        spans.sort_by_key(|span| span.end);
        spans.into_iter()
    }

    /// Secrets that overlap become one span, so that no end of either is left showing.
    fn merged_spans(&self, text: &str) -> Vec<Range<usize>> {
        let mut merged: Vec<Range<usize>> = Vec::new();
        for mut span in self.spans(text) {
            while let Some(earlier) = merged.pop_if(|earlier| earlier.end > span.start) {
                span.start = span.start.min(earlier.start);
            }
            merged.push(span);
        }
        merged
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    pub fn secrets(values: &[&str]) -> Secrets {
        Secrets::new(values.iter().map(|value| (*value).to_owned()).collect())
    }

    #[test]
    fn secrets_that_overlap_or_nest_leave_nothing_showing() {
        let secrets = secrets(&["abc-123", "123-xyz", "c-1", "é-ü-ö"]);
        assert_eq!(
            secrets.hide("<abc-123-xyz> «é-ü-ö» abc-123"),
            "<[hidden]> «[hidden]» [hidden]"
        );
    }

    #[test]
    fn a_mask_is_not_searched_again() {
        let secrets = secrets(&["swordfish-9", "hidden"]);
        assert_eq!(secrets.hide("a swordfish-9"), "a [hidden]");
    }

    #[test]
    fn data_is_masked_in_strings_numbers_and_keys_and_loses_no_member() {
        let mut sample =
            json!({"rows": [{"tok-one": 1, "tok-two": "is tok-one"}], "pin": 90210555});
        secrets(&["tok-one", "tok-two", "90210555"]).hide_in(&mut sample);
        assert_eq!(
            sample,
            json!({"rows": [{"[hidden]": 1, "[hidden] (1)": "is [hidden]"}], "pin": "[hidden]"})
        );
    }
}
