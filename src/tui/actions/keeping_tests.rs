//! After saving, offers to keep the real samples as tests. It asks nothing, so any other key goes on.

use std::collections::{HashMap, VecDeque};

use super::saving::save_after;
use crate::samples::{Expected, Sample};
use crate::text::count;
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::state::{App, CatalogEntry, Progress, Work};

/// A day's recording has many calls that show the same thing.
const TESTS_FOR_AN_OUTCOME: usize = 5;

/// Each with the outcome that it has now. One that may have the wrong outcome is left out.
fn samples_to_keep((work, entry): (&Work, &CatalogEntry)) -> Vec<(Sample, String)> {
    if entry.progress != Progress::Saved
        || entry.tracking.saved_samples.damage.is_some()
        || entry.review.kind.is_passed_on()
    {
        return Vec::new();
    }
    let mut tried = Vec::from_iter(work.samples.real());
    tried.sort_by_key(|tried| tried.sample.expected.is_none());
    let mut tests: HashMap<&str, usize> = HashMap::new();
    let mut new = Vec::new();
    for tried in tried.into_iter().filter(|tried| tried.doubt.is_none()) {
        let Some(outcome) = tried.outcome() else {
            continue;
        };
        let so_far = tests.entry(outcome).or_default();
        *so_far += 1;
        if tried.sample.expected.is_none() && *so_far <= TESTS_FOR_AN_OUTCOME {
            new.push((tried.sample.clone(), outcome.to_owned()));
        }
    }
    new
}

/// The sentence for the status line, if there is anything to offer. It holds for the next key.
pub fn offer_to_keep_tests(app: &mut App) -> Option<String> {
    let samples = samples_to_keep(app.open()?).len();
    app.is_offering_tests = samples > 0;
    let yes = app.keymap.first(Action::Yes);
    let what = if samples == 1 {
        "the sample as a test".to_owned()
    } else {
        format!("{} as tests", count(samples, "sample"))
    };
    app.is_offering_tests
        .then(|| format!("{yes} also keeps {what}."))
}

pub fn keep_tests(open: &mut OpenReview) {
    let tests = samples_to_keep(open.parts());
    open.change("keep the samples as tests", |entry| {
        for sample in &mut entry.samples {
            if let Some((_, outcome)) = tests.iter().find(|(test, _)| test.is_same_call(sample)) {
                sample.expected = Some(Expected::named(outcome));
            }
        }
    });
    // It was saved a moment ago, so its questions are answered.
    save_after(open, VecDeque::new());
}
