//! The real results that an entry has since the program started, and the outcomes that they were given.

use std::collections::HashSet;
use std::sync::Arc;

use super::CatalogEntry;
use crate::capability::{RecordedCall, ToolResult};
use crate::review::RunOutcome;
use crate::samples::{Sample, SampleKind, inline_samples, name_from_arguments};
use crate::teach::{NamedSample, RuleOffer, rule_offers};
use crate::text::free_name;

/// This many calls are enough to show which arguments vary.
const CALLS_COMPARED: usize = 50;

/// The outcome that the person has said a result must have.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedOutcome {
    result: Arc<ToolResult>,
    outcome: String,
}

/// What an entry has taken from the calls that the whole list shares.
#[derive(Default)]
pub struct SharedCalls {
    /// How many of them it has looked at. Each is taken once, so that a removed sample stays away.
    taken: usize,
    /// The results of the other tools, which are evidence too.
    others: Vec<Arc<ToolResult>>,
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
        let new = self.new_among(calls).iter().cloned();
        let (own, others): (Vec<_>, Vec<_>) =
            new.partition(|call| call.is_of(&self.subject.capability));
        self.add_samples(&own, "result");
        let shared = &mut self.shared_calls;
        shared
            .others
            .extend(others.into_iter().map(|call| call.result));
        shared.taken = calls.len();
    }

    /// Puts them before the older samples. `bare_name` is for those whose arguments are not known.
    pub fn add_samples(&mut self, calls: &[RecordedCall], bare_name: &str) {
        let older = self
            .samples
            .iter()
            .filter_map(|sample| sample.arguments.as_deref());
        let new = calls.iter().filter_map(|call| call.arguments.as_ref());
        let compared: Vec<_> = new.chain(older).take(CALLS_COMPARED).collect();
        let mut taken: HashSet<String> = self.samples.iter().map(|old| old.name.clone()).collect();
        let mut samples = Vec::new();
        for call in calls {
            let name = match &call.arguments {
                Some(arguments) => name_from_arguments(arguments, &compared),
                None => bare_name.to_owned(),
            };
            let name = free_name(&name, |name| taken.contains(name));
            taken.insert(name.clone());
            samples.push(Sample {
                name,
                kind: SampleKind::Supplied,
                arguments: call.arguments.clone().map(Arc::new),
                result: call.result.clone(),
            });
        }
        self.samples.splice(..0, samples);
    }

    pub fn supplied_results(&self) -> Vec<&ToolResult> {
        self.samples.iter().map(|sample| &*sample.result).collect()
    }

    /// The pinned samples, and then the others. A pinned sample stays among the supplied ones, so
    /// that undoing the pin does not lose it, but is listed once.
    pub fn real_samples(&self) -> Vec<Sample> {
        let mut samples: Vec<Sample> = inline_samples(&self.review).collect();
        let pinned = samples.len();
        for supplied in &self.samples {
            let mut twins = samples[..pinned].iter_mut();
            match twins.find(|twin| twin.result == supplied.result) {
                Some(twin) => twin.arguments.clone_from(&supplied.arguments),
                None => samples.push(supplied.clone()),
            }
        }
        samples
    }

    /// The outcome that the result must have, because it is pinned with that or was named so.
    pub fn named_outcome(&self, result: &Arc<ToolResult>) -> Option<&str> {
        let mut pins = self.review.samples.iter();
        match pins.find(|pinned| pinned.result == *result) {
            Some(pinned) => match &pinned.expect {
                RunOutcome::Outcome(outcome) => Some(outcome),
                RunOutcome::Fails => None,
            },
            None => {
                let named = self.named.iter().find(|named| named.result == *result)?;
                Some(&named.outcome)
            }
        }
    }

    /// With `None` the name is taken back. A pinned sample keeps the ending that it expects then.
    pub fn name_outcome(&mut self, result: &Arc<ToolResult>, outcome: Option<&str>) {
        self.named.retain(|named| named.result != *result);
        let Some(outcome) = outcome else { return };
        self.named.push(NamedOutcome {
            result: result.clone(),
            outcome: outcome.to_owned(),
        });
        for pinned in &mut self.review.samples {
            if pinned.result == *result {
                pinned.expect = RunOutcome::Outcome(outcome.to_owned());
            }
        }
    }

    /// The ways to make the sample end in the outcome, the simplest first.
    pub fn rule_offers(&self, sample: &Sample, outcome: &str) -> Vec<RuleOffer> {
        let real = self.real_samples();
        let others: Vec<NamedSample> = real
            .iter()
            .filter(|other| *other != sample)
            .map(|other| NamedSample {
                sample: other,
                // A name belongs to a result, whichever call gave it.
                named: if other.result == sample.result {
                    Some(outcome)
                } else {
                    self.named_outcome(&other.result)
                },
            })
            .collect();
        rule_offers(&self.review, &self.subject, sample, outcome, &others)
    }
}
