//! Tests on the text that catch a short answer worded as a failure.

use std::cmp::Reverse;
use std::sync::LazyLock;

use indexmap::IndexSet;

use super::answer::JudgedResult;
use super::words::{self, WordingSource};
use super::{Learned, ResultEvidence};
use crate::matching::{Pattern, Test};
use crate::text::count;

/// Each is a row that a person must read, and the general patterns cover most of the rest.
const MOST_LEARNED_OPENINGS: usize = 3;

const COMMON_WORDING: &str = "these wordings of failure are common, and fit no good sample";

struct FailureWording {
    description: &'static str,
    test: Test,
}

impl FailureWording {
    fn of(source: &WordingSource) -> Self {
        Self {
            description: source.description,
            test: Test::Matches(built_in(source.pattern)),
        }
    }
}

static PROSE_WORDINGS: LazyLock<Vec<FailureWording>> = LazyLock::new(|| {
    let sources = words::FAILURE_OPENINGS.iter().chain([&words::COMPLAINT]);
    sources.map(FailureWording::of).collect()
});
static DATA_WORDING: LazyLock<FailureWording> =
    LazyLock::new(|| FailureWording::of(&words::ERROR_OBJECT));
static EMPTY_NOTICE: LazyLock<Pattern> = LazyLock::new(|| built_in(words::EMPTY_NOTICE));
static SUCCESS_OPENING: LazyLock<Pattern> = LazyLock::new(|| built_in(words::SUCCESS_OPENING));
pub static NOT_BLANK: LazyLock<Test> =
    LazyLock::new(|| Test::Matches(built_in(words::NOT_BLANK.pattern)));

fn built_in(pattern: &str) -> Pattern {
    Pattern::new(pattern).expect("a built-in pattern is valid")
}

/// The general test by which this prose is a failure, if it is one.
pub fn failure_test_for(prose: &str) -> Option<&'static Test> {
    if SUCCESS_OPENING.is_found_in(prose) {
        return None;
    }
    let mut tests = PROSE_WORDINGS.iter().map(|wording| &wording.test);
    tests.find(|test| test.holds_for_text(prose))
}

/// What a built-in pattern says, for nobody should have to read one.
pub fn wording_in_words(test: &Test) -> Option<&'static str> {
    let Test::Matches(pattern) = test else {
        return None;
    };
    let others = [&words::COMPLAINT, &words::ERROR_OBJECT, &words::NOT_BLANK];
    let mut sources = words::FAILURE_OPENINGS.iter().chain(others);
    let source = sources.find(|source| source.pattern == pattern.as_str())?;
    Some(source.description)
}

pub fn is_empty_notice(prose: &str) -> bool {
    prose.trim().is_empty() || EMPTY_NOTICE.is_found_in(prose)
}

/// The start of a failure that the next one will share, such as `Database error:`.
fn failure_opening(prose: &str) -> Option<&str> {
    let Test::Matches(pattern) = failure_test_for(prose)? else {
        return None;
    };
    Some(&prose[..pattern.end_of_first_group(prose)?])
}

impl ResultEvidence<'_> {
    /// The server's own openings, and then the general patterns. No test holds for a sample of this
    /// tool that went well.
    pub fn failure_tests(&self) -> Vec<Learned<Test>> {
        if !self.may_fail_in_text() {
            return Vec::new();
        }
        let mut learned = self.opening_tests();
        let answers_in_data = self.all().any(JudgedResult::has_data_only_in_text);
        let for_data = answers_in_data.then(|| &*DATA_WORDING);
        for FailureWording { description, test } in PROSE_WORDINGS.iter().chain(for_data) {
            if !self.spares_successes(test) {
                continue;
            }
            let evidence = match self.sightings(test) {
                Some(sightings) => format!("an answer {description} in {sightings}"),
                None => COMMON_WORDING.to_owned(),
            };
            let proposal = test.clone();
            learned.push(Learned { proposal, evidence });
        }
        // What this server was seen to say is the better evidence, and is read first.
        learned.sort_by_cached_key(|test| self.sightings(&test.proposal).is_none());
        learned
    }

    /// A tool with real structured results is left alone, unless the server is seen to fail in text.
    fn may_fail_in_text(&self) -> bool {
        let has_own_success = self.own.iter().any(|result| !result.failed());
        let telling = if has_own_success {
            &self.own
        } else {
            &self.others
        };
        telling.iter().any(JudgedResult::answers_in_text)
            || self.all().any(JudgedResult::fails_in_prose)
    }

    /// A result with `isError` needs no rule, so only the silent failures teach an opening.
    fn opening_tests(&self) -> Vec<Learned<Test>> {
        let failures = self.all().filter(|result| result.fails_in_prose());
        let openings: IndexSet<&str> = failures
            .filter_map(|result| failure_opening(result.text.as_deref()?))
            .collect();
        let mut tests: Vec<Test> = openings
            .into_iter()
            .map(|opening| Test::StartsWith(opening.to_owned()))
            .filter(|test| self.spares_successes(test))
            .collect();
        tests.sort_by_cached_key(|test| {
            Reverse((caught(&self.own, test), caught(&self.others, test)))
        });
        tests.truncate(MOST_LEARNED_OPENINGS);

        let mut learned = Vec::new();
        for proposal in tests {
            if let Some(sightings) = self.sightings(&proposal) {
                let evidence = format!("a failure {proposal} in {sightings}");
                learned.push(Learned { proposal, evidence });
            }
        }
        learned
    }

    /// Why the general patterns are only a guess, unless the server is seen to fail without `isError`.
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

    fn sightings(&self, test: &Test) -> Option<String> {
        match (caught(&self.own, test), caught(&self.others, test)) {
            (0, 0) => None,
            (0, others) => Some(format!("{} of other tools", count(others, "sample"))),
            (own, _) => Some(format!("{own} of {}", count(self.own.len(), "sample"))),
        }
    }
}

fn caught(results: &[JudgedResult], test: &Test) -> usize {
    let silent = results.iter().filter(|result| !result.is_flagged);
    silent.filter(|result| result.text_passes(test)).count()
}
