//! Hints at tests on the text, which catch a failure that the server did not flag as an error.

use std::cmp::Reverse;
use std::sync::LazyLock;

use indexmap::IndexSet;

use super::judged::JudgedResult;
use super::{Hint, ResultEvidence, words};
use crate::matching::{Pattern, Test, TextKind, error_opening, error_pattern_in_words};
use crate::text::count;

/// Each is a row that a person must read, and the general test covers most of the rest.
const MOST_OPENINGS: usize = 3;

pub const LOOKS_LIKE_ERROR: Test = Test::LooksLike(TextKind::ErrorV1);
pub static NOT_BLANK: LazyLock<Test> =
    LazyLock::new(|| Test::Matches(Pattern::built_in(words::NOT_BLANK)));
static EMPTY_NOTICE: LazyLock<Pattern> = LazyLock::new(|| Pattern::built_in(words::EMPTY_NOTICE));

/// What a pattern that wrapwright wrote into a review says, so that nobody has to read it.
pub fn wording_in_words(test: &Test) -> Option<&'static str> {
    match test {
        Test::Matches(pattern) if pattern.as_str() == words::NOT_BLANK => Some("is not blank"),
        Test::Matches(pattern) if pattern.as_str() == words::HTTP_FAILURE_AS_TEXT => {
            Some("is 400 to 599")
        }
        Test::Matches(pattern) => error_pattern_in_words(pattern),
        _ => None,
    }
}

pub fn is_empty_notice(prose: &str) -> bool {
    prose.trim().is_empty() || EMPTY_NOTICE.is_found_in(prose)
}

impl ResultEvidence<'_> {
    /// The server's own openings, and then the general test. No test holds for a sample of this
    /// tool that went well.
    pub fn failure_tests(&self) -> Vec<Hint<Test>> {
        if !self.may_fail_in_text() {
            return Vec::new();
        }
        let mut hints = self.opening_tests();
        if self.spares_successes(&LOOKS_LIKE_ERROR) {
            let evidence = match self.samples_passing(&LOOKS_LIKE_ERROR) {
                Some(samples) => format!("the text reads like an error in {samples}"),
                None => "many servers word a failure so, and no good sample reads like one".into(),
            };
            hints.push(Hint {
                value: LOOKS_LIKE_ERROR,
                evidence,
            });
        }
        hints
    }

    /// A tool with real structured results is left alone, unless the server is seen to fail in text.
    fn may_fail_in_text(&self) -> bool {
        let has_own_success = self.own.iter().any(|result| !result.failed());
        let results = if has_own_success {
            &self.own
        } else {
            &self.others
        };
        results.iter().any(JudgedResult::is_mainly_text)
            || self.all().any(JudgedResult::fails_in_prose)
    }

    /// A result with `isError` needs no rule, so only the failures without it give an opening.
    fn opening_tests(&self) -> Vec<Hint<Test>> {
        let failures = self.all().filter(|result| result.fails_in_prose());
        let openings: IndexSet<&str> = failures
            .filter_map(|result| error_opening(result.text()?))
            .collect();
        let mut tests: Vec<Test> = openings
            .into_iter()
            .map(|opening| Test::StartsWith(opening.to_owned()))
            .filter(|test| self.spares_successes(test))
            .collect();
        tests.sort_by_cached_key(|test| {
            Reverse((caught(&self.own, test), caught(&self.others, test)))
        });
        tests.truncate(MOST_OPENINGS);

        let with_evidence = |test: Test| {
            Some(Hint {
                evidence: format!("a failure {test} in {}", self.samples_passing(&test)?),
                value: test,
            })
        };
        tests.into_iter().filter_map(with_evidence).collect()
    }

    /// Why the general test is only a guess. None if the server is seen to fail without `isError`.
    pub fn doubt_of_wordings(&self) -> Option<&'static str> {
        if self
            .all()
            .any(|result| !result.is_flagged && result.failed())
        {
            None
        } else if self.all().any(|result| result.is_flagged) {
            Some("this server has flagged each failure as an error so far")
        } else {
            Some("no sample has failed so far")
        }
    }

    fn spares_successes(&self, test: &Test) -> bool {
        let mut successes = self.own.iter().filter(|result| !result.failed());
        !successes.any(|result| result.text_passes(test))
    }

    /// Such as "2 of 5 samples". None if no sample passes the test.
    fn samples_passing(&self, test: &Test) -> Option<String> {
        match (caught(&self.own, test), caught(&self.others, test)) {
            (0, 0) => None,
            (0, others) => Some(format!("{} of other tools", count(others, "sample"))),
            (own, _) => Some(format!("{own} of {}", count(self.own.len(), "sample"))),
        }
    }
}

fn caught(results: &[JudgedResult], test: &Test) -> usize {
    let unflagged = results.iter().filter(|result| !result.is_flagged);
    unflagged.filter(|result| result.text_passes(test)).count()
}
