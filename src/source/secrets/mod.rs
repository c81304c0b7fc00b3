//! Values that must not reach a stored file, an export, a log or a failure message.
//!
//! `judge` tells a secret from a setting, and `find` gathers the secrets that a server is given.
//! `search` finds them in text, with the help of `escapes`. `mask` hides them in data, calls and
//! tools.

mod escapes;
mod find;
mod judge;
mod mask;
mod search;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use judge::{is_pinned_secret, is_secret_argument};
use parking_lot::RwLock;
use search::{Searcher, merged};
use serde_json::{Map, Value};

use crate::capability::MASK;
use crate::plan::ToolCall;
use crate::review::{Input, Review};

pub(super) use find::{SHORTEST, SecretFinder};
pub(super) use judge::{is_evident_secret, is_stock_password};

/// A `serve` that runs for months sees many tokens, and the oldest have long expired.
const MOST_TOKENS: usize = 64;

/// Clones share what any of them learns later.
#[derive(Default, Clone)]
pub struct Secrets {
    /// The secrets that the server is given.
    given: BTreeSet<String>,
    known: Arc<RwLock<KnownSecrets>>,
}

/// All that is hidden.
#[derive(Default)]
struct KnownSecrets {
    lasting: BTreeSet<String>,
    /// The tokens of a sign-in, the oldest first.
    tokens: IndexSet<String>,
    searcher: Searcher,
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MASK)
    }
}

impl PartialEq for Secrets {
    fn eq(&self, other: &Self) -> bool {
        self.given == other.given
    }
}

impl Secrets {
    pub fn new(given: BTreeSet<String>) -> Self {
        let secrets = Self {
            given,
            known: Arc::default(),
        };
        secrets.learn_all(secrets.given.clone());
        secrets
    }

    /// The secrets among this process's variables. A child inherits them and may print them.
    pub fn from_environment() -> Self {
        SecretFinder::from_environment().finish()
    }

    /// These, and the secrets among one call's arguments. No other call is affected.
    pub fn and_those_in(&self, arguments: &Map<String, Value>) -> Self {
        let mut found = SecretFinder::in_arguments(arguments, is_secret_argument);
        if found.is_empty() {
            return self.clone();
        }
        found.extend(self.all());
        Self::new(found)
    }

    /// The same for a call's arguments, and for the input that they were built from.
    pub fn and_those_of(&self, call: &ToolCall) -> Self {
        let secrets = self.and_those_in(&call.arguments);
        call.input
            .iter()
            .fold(secrets, |secrets, input| secrets.and_those_in(input))
    }

    /// Each secret that is hidden, for another process to hide it too.
    pub fn all(&self) -> BTreeSet<String> {
        let known = self.known.read();
        known.lasting.iter().chain(&known.tokens).cloned().collect()
    }

    /// From now on, the secrets among these arguments are hidden too.
    pub(super) fn learn_arguments(&self, arguments: &Map<String, Value>) {
        self.learn_all(SecretFinder::in_arguments(arguments, is_secret_argument));
    }

    /// From now on, the secrets that this review pins or gives as defaults are hidden too.
    pub fn learn_pins(&self, review: &Review) {
        let pins = review
            .inputs
            .iter()
            .filter_map(|(name, input)| match input {
                Input::Pin(value) => Some((name, value)),
                Input::Open(open) => Some((name, open.default.as_ref()?)),
                Input::Built(built) => Some((name, &built.template)),
                Input::Hide => None,
            });
        let new_inputs = review.new_inputs.iter();
        let pins =
            pins.chain(new_inputs.filter_map(|(name, input)| Some((name, input.default()?))));
        self.learn_all(SecretFinder::in_arguments(pins, is_pinned_secret));
    }

    pub(super) fn learn_variable(&self, name: &str, value: &str) {
        let mut finder = SecretFinder::default();
        finder.configured(name, value);
        self.learn_all(finder.finish().known.read().lasting.clone());
    }

    pub(super) fn learn_token(&self, token: &str) {
        self.change(|known| {
            let is_new = known.tokens.insert(token.to_owned());
            if known.tokens.len() > MOST_TOKENS {
                known.tokens.shift_remove_index(0);
            }
            is_new
        });
    }

    pub(super) fn learn_all(&self, mut secrets: BTreeSet<String>) {
        secrets.retain(|secret| !is_stock_password(secret));
        self.change(|known| {
            let has_news = !secrets.is_subset(&known.lasting);
            known.lasting.extend(secrets);
            has_news
        });
    }

    /// `add` says whether it added anything.
    fn change(&self, add: impl FnOnce(&mut KnownSecrets) -> bool) {
        let mut known = self.known.write();
        if add(&mut known) {
            known.searcher = Searcher::new(known.lasting.iter().chain(&known.tokens));
        }
    }

    /// The text with a mask in place of each secret.
    pub fn hide(&self, text: &str) -> String {
        self.replace(text, |_| MASK.to_owned())
    }

    pub(super) fn replace(&self, text: &str, mask: impl FnMut(&str) -> String) -> String {
        replace_spans(text, self.spans(text), mask)
    }

    fn spans(&self, text: &str) -> Vec<Range<usize>> {
        self.known.read().searcher.spans(text)
    }

    pub(super) fn hide_in_label(&self, text: &str) -> String {
        replace_spans(text, self.spans_as_given(text), |_| MASK.to_owned())
    }

    /// Stored files may know a server by its masked label, so that must not change when
    /// `hide` improves. This finds only the secrets that the server is given, as they are spelled.
    fn spans_as_given(&self, text: &str) -> Vec<Range<usize>> {
        let starts = text.char_indices().map(|(start, _)| start);
        let spans = starts.flat_map(|start| {
            let is_here = move |secret: &&String| text[start..].starts_with(*secret);
            let here = self.given.iter().filter(is_here);
            here.map(move |secret| start..start + secret.len())
        });
        merged(spans.collect())
    }
}

fn replace_spans(
    text: &str,
    spans: Vec<Range<usize>>,
    mut mask: impl FnMut(&str) -> String,
) -> String {
    let mut hidden = String::with_capacity(text.len());
    let mut copied_up_to = 0;
    for span in spans {
        hidden.push_str(&text[copied_up_to..span.start]);
        hidden.push_str(&mask(&text[span.clone()]));
        copied_up_to = span.end;
    }
    hidden + &text[copied_up_to..]
}
