//! An entry's real samples, and the answers that they are expected to give.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use super::CatalogEntry;
use crate::capability::{RecordedCall, ToolResult};
use crate::json::compact;
use crate::plan::{Plan, Reading};
use crate::review::WrapperKind;
use crate::samples::{Difference, Expected, Sample, observe_successes, remove_outdated};
use crate::schema::FieldPath;
use crate::store::Saved;
use crate::teach::{NamedSample, RuleOffer, Surprise, rule_offers, surprises};
use crate::wrapper::Wrapper;

/// What an entry has taken from the calls that the whole list shares.
#[derive(Clone, Default)]
pub struct SharedCalls {
    /// How many of them it has looked at. Each is taken once, so that a removed sample stays away.
    taken: usize,
    /// The results of the other tools, which are evidence too.
    others: Vec<Arc<ToolResult>>,
}

/// A named sample that no longer gets the answer which it expects.
pub struct ChangedAnswer {
    pub sample: String,
    pub differences: Vec<Difference>,
}

impl SharedCalls {
    pub fn other_results(&self) -> Vec<&ToolResult> {
        self.others.iter().map(|result| &**result).collect()
    }
}

impl CatalogEntry {
    /// The calls that it has not looked at yet.
    pub fn new_among<'c>(&self, calls: &'c [RecordedCall]) -> &'c [RecordedCall] {
        calls.get(self.shared_calls.taken..).unwrap_or_default()
    }

    /// Takes its own new calls as samples, and the rest as evidence.
    pub fn take_shared_calls(&mut self, calls: &[RecordedCall]) {
        let new = self.new_among(calls).iter();
        // A call of another query is no sample of this one.
        let builds = self.review.templates().next().is_some();
        let plan = builds.then(|| Plan::new(&self.review, &self.analysis));
        let (mut own, others): (Vec<_>, Vec<_>) = new.partition(|call| {
            call.is_of(&self.analysis.capability)
                && plan.as_ref().is_none_or(|plan| plan.could_have_built(call))
        });
        remove_outdated(&mut own, &self.review, &self.analysis);
        self.add_samples(&Vec::from_iter(own.into_iter().cloned()), "result");
        let shared = &mut self.shared_calls;
        shared
            .others
            .extend(others.into_iter().map(|call| call.result.clone()));
        shared.taken = calls.len();
    }

    /// `bare_name` is for the calls whose arguments are not known.
    pub fn add_samples(&mut self, calls: &[RecordedCall], bare_name: &str) {
        self.put_first(Sample::all_of(calls, &self.samples, bare_name));
    }

    /// Lists these before its other samples, except any call that it has already.
    pub fn put_first(&mut self, mut new: Vec<Sample>) {
        let mut known: HashMap<String, Vec<Arc<ToolResult>>> = HashMap::new();
        let mut is_new = |sample: &Sample| {
            let results = known.entry(compact(&sample.arguments)).or_default();
            let is_new = !results.contains(&sample.result);
            results.push(sample.result.clone());
            is_new
        };
        for sample in &self.samples {
            is_new(sample);
        }
        new.retain(is_new);
        self.samples.splice(..0, new);
    }

    /// A review can reach the blocks only of a tool without an output schema.
    pub fn can_return_file_text(&self) -> bool {
        let mut blocks = self.samples.iter().flat_map(|sample| sample.result.media());
        self.analysis.capability.returns_raw_content()
            && blocks.any(|block| block["resource"]["text"].is_string())
    }

    /// Every value that the real samples have at a path, in all their pages.
    pub fn values_at(&self, path: &FieldPath) -> Vec<Value> {
        let pages = self.real_results().into_iter().flat_map(ToolResult::pages);
        pages
            .flat_map(|page| {
                Reading::new(&self.analysis, self.review.parse.as_ref(), page).all_at(path)
            })
            .collect()
    }

    pub fn real_results(&self) -> Vec<&ToolResult> {
        self.samples.iter().map(|sample| &*sample.result).collect()
    }

    fn named_samples(&self) -> impl Iterator<Item = &Sample> {
        self.samples
            .iter()
            .filter(|sample| sample.expected.is_some())
    }

    pub fn are_samples_saved(&self) -> bool {
        let saved = &self.tracking.saved_samples;
        self.review.kind.is_passed_on()
            || saved.holds(self.named_samples())
            || saved.damage.is_some() && self.named_samples().next().is_none()
    }

    /// A hint that rests only on saved samples does not block saving.
    pub fn has_unsaved_results(&self) -> bool {
        self.samples
            .iter()
            .any(|sample| self.tracking.is_new_sample(sample))
    }

    /// Among the samples that have come since it was saved. While a wrapper is first made, or is
    /// taught another format, an unexpected result is only a sample that has yet to be dealt with.
    pub(super) fn find_surprises(&self) -> Vec<Surprise> {
        let is_as_served = |saved: &Saved| {
            saved.review.kind == WrapperKind::Served
                && saved.review.parse.as_ref().map(|parse| parse.format)
                    == self.review.parse.as_ref().map(|parse| parse.format)
        };
        if self.review.kind != WrapperKind::Served
            || !self.saved.as_ref().is_some_and(is_as_served)
            || !self.analysis.has_fresh_samples
        {
            return Vec::new();
        }
        let (new, known): (Vec<Sample>, Vec<Sample>) =
            self.samples.iter().cloned().partition(|sample| {
                sample.expected.is_none() && self.tracking.is_new_sample(sample)
            });
        // One new sample must not make a field optional that another has lost.
        let mut as_served = self.analysis.clone();
        observe_successes(&self.review, &mut as_served, &known);
        surprises(
            &Plan::new(&self.review, &as_served),
            new.iter(),
            &self.samples,
        )
    }

    /// With `None` the name is taken back, and the sample is no longer saved.
    pub fn name_outcome(&mut self, named: &Sample, outcome: Option<&str>) {
        for sample in &mut self.samples {
            // Two calls with one result cannot have two outcomes.
            let is_named_twin =
                sample.result == named.result && sample.expected.is_some() && outcome.is_some();
            if (sample.is_same_call(named) || is_named_twin) && sample.named_outcome() != outcome {
                sample.expected = outcome.map(Expected::named);
            }
        }
    }

    /// Whether naming the sample is enough to give it the outcome. A success adds its fields to what
    /// the wrapper expects, and a failure takes them out.
    pub fn ends_in_once_named(&self, named: &Sample, outcome: &str) -> bool {
        let mut samples = self.samples.clone();
        for sample in samples
            .iter_mut()
            .filter(|sample| sample.result == named.result)
        {
            sample.expected = Some(Expected::named(outcome));
        }
        let mut analysis = self.analysis.clone();
        observe_successes(&self.review, &mut analysis, &samples);
        let answers = Wrapper::new(&self.review, &analysis).answers_to([named]);
        answers
            .iter()
            .all(|answer| answer.outcome() == Some(outcome))
    }

    /// The ways to make the sample end in the outcome, the simplest first.
    pub fn rule_offers(&self, sample: &Sample, outcome: &str) -> Vec<RuleOffer> {
        let named = |other| NamedSample {
            sample: other,
            named: if other.result == sample.result {
                Some(outcome)
            } else {
                other.named_outcome()
            },
        };
        let others: Vec<NamedSample> = self
            .samples
            .iter()
            .filter(|other| *other != sample)
            .map(named)
            .collect();
        rule_offers(&self.review, &self.analysis, sample, outcome, &others)
    }

    pub fn changed_answers(&self) -> Vec<ChangedAnswer> {
        let answers = Wrapper::new(&self.review, &self.analysis).answers_to(self.named_samples());
        let changed = |(sample, answer): (&Sample, Expected)| {
            let differences = sample.expected.as_ref()?.differences(&answer);
            let sample = sample.name.clone();
            (!differences.is_empty()).then_some(ChangedAnswer {
                sample,
                differences,
            })
        };
        self.named_samples()
            .zip(answers)
            .filter_map(changed)
            .collect()
    }

    /// The samples as saving leaves them: each named one expects the answer that it gets now.
    pub fn samples_as_saved(&self) -> Vec<Sample> {
        let answers = Wrapper::new(&self.review, &self.analysis).answers_to(self.named_samples());
        let mut samples = self.samples.clone();
        let named = samples
            .iter_mut()
            .filter(|sample| sample.expected.is_some());
        for (sample, answer) in named.zip(answers) {
            sample.expected = Some(answer.in_place_of(sample.expected.as_ref()));
        }
        samples
    }
}
