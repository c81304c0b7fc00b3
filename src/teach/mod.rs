//! From "this sample should end in that outcome" to the simplest rules that make it so.
//!
//! An offer is a small change to the review that gives the sample its outcome, and leaves every
//! other named sample as it was. Each is tried by running the changed wrapper.

mod change;
mod errors;
mod field_tests;
mod phrases;
mod sample;
mod search;
mod surprises;
#[cfg(test)]
mod tests;

pub use surprises::{ResultChange, Surprise, surprises};

use change::{Described, RuleChange};
use sample::ReadSample;
use search::OfferSearch;
use serde_json::Map;

use crate::hints::{ToolAnalysis, is_good_news, names_a_failure};
use crate::review::Review;
use crate::samples::Sample;
use crate::wf::Cause;
use crate::wrapper::Wrapper;

/// A sample, with the outcome that the person has said it must have.
#[derive(Clone, Copy)]
pub struct NamedSample<'a> {
    pub sample: &'a Sample,
    pub named: Option<&'a str>,
}

/// One way to give a sample its outcome.
#[derive(Debug, Clone, PartialEq)]
pub struct RuleOffer {
    /// The review once the offer is taken.
    pub review: Review,
    pub outcome: String,
    /// The names of the other samples that then end differently. None of them was named otherwise.
    pub moved: Vec<String>,
    /// Why the review moves from wf to `serve`, if it does: a clause about wf.
    pub moves_to_serve: Option<String>,
    change: RuleChange,
}

impl RuleOffer {
    /// `text contains "nothing to do" → idle`.
    pub fn summary(&self) -> String {
        let described = Described {
            change: &self.change,
            outcome: &self.outcome,
        };
        described.to_string()
    }
}

/// How likely a change is to be what the person means, the likeliest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Preference {
    /// A hint says the same already.
    Hinted,
    /// The status or the code of a failure.
    Status,
    /// An empty result, a notice that there is nothing, or the opening of a failure.
    Clear,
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

/// The ways to make `sample` end in `outcome`, the simplest first.
pub fn rule_offers(
    review: &Review,
    analysis: &ToolAnalysis,
    sample: &Sample,
    outcome: &str,
    others: &[NamedSample],
) -> Vec<RuleOffer> {
    let wrapper = Wrapper::new(review, analysis);
    let given = wrapper.input_from(Map::new());
    let failure = wrapper.run(&given, &sample.result).result.err();
    let read = |known| ReadSample::new(known, &wrapper, &given);
    let named = Some(outcome);
    let target = read(NamedSample { sample, named });
    let search = OfferSearch {
        review,
        analysis,
        given: &given,
        outcome,
        is_failed_by_wf: failure.is_some_and(|failure| failure.cause == Cause::WfLimit),
        is_failure: would_count_as_failure(review, analysis, outcome, &target),
        target,
        others: others.iter().copied().map(read).collect(),
    };
    search.best_offers()
}

/// An outcome that the review has already stays what it is. A new one is a failure if its name
/// says so, or if the sample does and the name does not deny it.
fn would_count_as_failure(
    review: &Review,
    analysis: &ToolAnalysis,
    outcome: &str,
    sample: &ReadSample,
) -> bool {
    let is_new = !review.named_outcomes(analysis).contains(outcome);
    let reads_so = names_a_failure(outcome) || sample.looks_failed && !is_good_news(outcome);
    review.is_failure(outcome) || is_new && reads_so
}
