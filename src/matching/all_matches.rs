//! Finds all matches of a pattern, in time that grows in step with the text.
//!
//! To be sure of a match, a search may read far past it: `\w+(.*END)?` reads to the end of the line
//! for each word. The regex crate does so anew for each match, which takes the square of the length.
//! Here an automaton finds where each match ends, and remembers the states from which it found nothing more.

use std::collections::HashSet;

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::util::captures::Captures;
use regex_automata::{Input, meta};

/// States are remembered once in this many bytes, which is how far a search then reads in vain.
const BYTES_BETWEEN_CHECKS: usize = 64;

#[derive(Debug)]
pub struct MatchFinder {
    groups: meta::Regex,
    ends: DFA,
}

/// The matches that are not empty, in order.
pub struct AllMatches<'a> {
    finder: &'a MatchFinder,
    text: &'a str,
    start: usize,
    cache: Cache,
    dead_ends: HashSet<DeadEnd>,
}

/// From this state at this place, no match ends.
#[derive(PartialEq, Eq, Hash)]
struct DeadEnd {
    at: usize,
    state: LazyStateID,
    /// A full cache is emptied, and its states are then numbered anew.
    numbering: usize,
}

impl MatchFinder {
    pub(super) fn new(pattern: &str) -> Option<Self> {
        let config = DFA::config()
            .unicode_word_boundary(true)
            .skip_cache_capacity_check(true);
        Some(Self {
            groups: meta::Regex::new(pattern).ok()?,
            ends: DFA::builder().configure(config).build(pattern).ok()?,
        })
    }

    pub fn all_in<'a>(&'a self, text: &'a str) -> AllMatches<'a> {
        AllMatches {
            finder: self,
            text,
            start: 0,
            cache: self.ends.create_cache(),
            dead_ends: HashSet::new(),
        }
    }
}

impl AllMatches<'_> {
    /// Where the next match ends. None if there is none, or if the automaton cannot tell, as for `\b`
    /// among letters beyond ASCII.
    fn next_end(&mut self) -> Option<usize> {
        let (automaton, cache) = (&self.finder.ends, &mut self.cache);
        let input = Input::new(self.text).range(self.start..);
        let mut state = automaton.start_state_forward(cache, &input).ok()?;
        let (mut end, mut passed) = (None, Vec::new());
        for at in self.start..=self.text.len() {
            // A match shows one step after its end.
            state = match self.text.as_bytes().get(at) {
                Some(byte) => automaton.next_state(cache, state, *byte).ok()?,
                None => automaton.next_eoi_state(cache, state).ok()?,
            };
            if state.is_quit() {
                return None;
            } else if state.is_dead() {
                break;
            } else if state.is_match() {
                end = Some(at);
                passed.clear();
            } else if at % BYTES_BETWEEN_CHECKS == 0 {
                let here = DeadEnd {
                    at,
                    state,
                    numbering: cache.clear_count(),
                };
                if self.dead_ends.contains(&here) {
                    break;
                }
                passed.push(here);
            }
        }
        self.dead_ends.extend(passed);
        end
    }
}

impl Iterator for AllMatches<'_> {
    type Item = Captures;

    fn next(&mut self) -> Option<Captures> {
        while self.start < self.text.len() {
            let end = self
                .next_end()
                .map_or(self.text.len(), |end| self.text.ceil_char_boundary(end));
            let mut groups = self.finder.groups.create_captures();
            let input = Input::new(self.text).range(self.start..end);
            self.finder.groups.search_captures(&input, &mut groups);
            match groups.get_match().filter(|found| !found.is_empty()) {
                Some(found) => {
                    self.start = found.end();
                    return Some(groups);
                }
                None => {
                    let passed = groups.get_match().map_or(end, |empty| empty.end() + 1);
                    self.start = self.text.ceil_char_boundary(passed);
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const PIECES: [&str; 16] = [
        r"(\w+)",
        "(a*)",
        "b",
        "(?:.*END)?",
        "(?s:.*?END)?",
        "|",
        r"\b",
        r"\B",
        "(?m:^)",
        "(?m:$)",
        "$",
        "(é)?",
        r"\s*",
        "[^a]",
        "(a|ab)",
        ".*b|a",
    ];
    const WORDS: [&str; 8] = [
        "a",
        "b",
        "ab ",
        "é",
        "\n",
        "END",
        "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
        " ",
    ];

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn it_finds_what_the_regex_crate_finds(
            pieces in prop::collection::vec(select(&PIECES[..]), 1..4),
            words in prop::collection::vec(select(&WORDS[..]), 0..60),
        ) {
            let (pattern, text) = (pieces.concat(), words.concat());
            let finder = MatchFinder::new(&pattern).unwrap();
            let spans = |groups: Captures| Vec::from_iter(groups.iter());
            let expected = finder.groups.captures_iter(&text).filter(|groups| !groups.get_match().unwrap().is_empty());
            prop_assert_eq!(Vec::from_iter(finder.all_in(&text).map(spans)), Vec::from_iter(expected.map(spans)));
        }
    }

    #[test]
    fn the_rest_of_the_text_is_not_read_again_for_each_match() {
        let finder = MatchFinder::new(r"(?s)\w+(?:.*?END)?").unwrap();
        let text = "word ".repeat(1000);
        let mut matches = finder.all_in(&text);
        matches.next();
        assert_eq!(matches.dead_ends.len(), text.len() / BYTES_BETWEEN_CHECKS);
        assert_eq!(matches.count(), 999);
    }
}
