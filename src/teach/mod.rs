//! From "this sample should end in that outcome" to the simplest rules that make it so.
//!
//! A lesson is a small change to the review that gives the sample its outcome, and leaves every
//! other named sample as it was.

mod adjust;
mod errors;
mod example;
mod phrases;
mod search;
mod signs;
#[cfg(test)]
mod tests;

use crate::hints::{Subject, is_good_news, names_a_failure};
use crate::review::Review;
use crate::samples::Sample;
use crate::schema::FieldPath;
use adjust::{Adjustment, Described};
use example::ReadSample;
use search::LessonSearch;

/// A sample, with the outcome that the person has said it must have.
#[derive(Clone, Copy)]
pub struct NamedSample<'a> {
    pub sample: &'a Sample,
    pub named: Option<&'a str>,
}

/// One way to give a sample its outcome.
#[derive(Debug, Clone, PartialEq)]
pub struct Lesson {
    /// The review once the lesson is taken.
    pub review: Review,
    pub outcome: String,
    /// The names of the other samples that then end differently. None of them was named otherwise.
    pub moved: Vec<String>,
    /// It needs a rule on a field whose proposal is still open, and confirms that too.
    pub confirms_a_proposal: bool,
    /// It makes the first rule on the parsed data as a whole, in which text that does not parse fails.
    pub fails_unparsed_text: bool,
    adjustment: Adjustment,
}

impl Lesson {
    /// `text contains "nothing to do" → idle`.
    pub fn summary(&self) -> String {
        let described = Described {
            adjustment: &self.adjustment,
            outcome: &self.outcome,
        };
        described.to_string()
    }

    /// The field whose rule it changes.
    pub fn source(&self) -> Option<&FieldPath> {
        self.adjustment.source()
    }
}

/// How likely an adjustment is to be what the person means, the likeliest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Preference {
    /// A proposal says the same already.
    Proposed,
    /// An empty answer, a notice that there is nothing, or the opening of a failure.
    Telling,
    /// Only a name changes.
    NoNewTest,
    /// A flag, or a value of one word.
    Label,
    Phrase,
    /// Whether a field is there, or is empty.
    Shape,
    /// A comparison of numbers.
    Size,
    /// It is unlikely to hold for more than this one sample, or takes in far more than was meant.
    Particular,
}

impl Review {
    /// The ways to make `sample` end in `outcome`, the simplest first.
    ///
    /// If `subject` has parsed fields and the review parses nothing yet, a lesson that needs them
    /// confirms the proposed format.
    pub fn lessons(
        &self,
        subject: &Subject,
        sample: &Sample,
        outcome: &str,
        others: &[NamedSample],
    ) -> Vec<Lesson> {
        let proposed = subject.proposed_parse.as_ref();
        let assumed = proposed.filter(|_| subject.parsed.is_some());
        let assumed = assumed.map(|learned| learned.proposal.clone());
        let parse = self.parse.clone().or(assumed);
        let read = |known| ReadSample::new(known, subject, parse.as_ref());
        let named = Some(outcome);
        let target = read(NamedSample { sample, named });
        let search = LessonSearch {
            review: self,
            subject,
            parse: parse.as_ref(),
            outcome,
            decided_by: target.decided_by(self, subject),
            is_failure: self.would_count_as_failure(subject, outcome, &target),
            target,
            others: others.iter().copied().map(read).collect(),
        };
        search.best_lessons()
    }

    /// An outcome that the review has already stays what it is. A new one is a failure if its name
    /// says so, or if the sample does and the name does not deny it.
    fn would_count_as_failure(
        &self,
        subject: &Subject,
        outcome: &str,
        example: &ReadSample,
    ) -> bool {
        let mut ruled = self.rules.iter().flat_map(|rule| {
            let arms = rule.arms();
            arms.filter_map(|arm| rule.outcome(arm))
        });
        let is_new = outcome != self.default_outcome(&subject.capability)
            && !ruled.any(|known| known == outcome);
        let reads_so = names_a_failure(outcome) || example.looks_failed && !is_good_news(outcome);
        self.is_failure(outcome) || is_new && reads_so
    }
}
