//! The samples of the open review, each with its dry run.

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::capability::Parse;
use crate::plan::{Given, Reading};
use crate::review::{Arm, ErrorCase, Rule};
use crate::samples::{
    Difference, Expected, Sample, SampleKind, generated_samples, looks_like_failure,
    value_differences,
};
use crate::schema::{FieldPath, Start};
use crate::tui::state::{CatalogEntry, Cursor, ListCursor, Move};
use crate::wrapper::{Run, Wrapper};

#[derive(Default)]
pub struct SampleList {
    tried: Vec<TriedSample>,
    pub cursor: Cursor,
    generated: Option<GeneratedSamples>,
    /// An edited sample's text that did not parse, for the editor to open again.
    pub unparsed: Option<String>,
}

pub struct TriedSample {
    pub sample: Sample,
    /// The input of its dry run.
    pub given: Given,
    pub run: Run,
    /// The outcome that it was named with.
    pub named: Option<String>,
    pub doubt: Option<SampleDoubt>,
    /// How its answer differs from the one that it was saved with.
    pub differences: Vec<Difference>,
    /// For a real result, the arm that it takes in each rule and in each proposed one.
    arms: HashMap<FieldPath, Arm>,
}

/// Why a real result may have the wrong outcome.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SampleDoubt {
    /// It looks like a failure, and its outcome is none.
    MissedFailure,
    /// It ends elsewhere than it was named.
    Strayed,
}

/// A wrapper's outcomes, by what has been seen to end in each.
#[derive(Default)]
pub struct OutcomeEvidence<'a> {
    pub real: Vec<&'a str>,
    pub only_generated: Vec<&'a str>,
    pub unreached: Vec<&'a str>,
}

/// Generating is slow for a large schema, so it is done again only when the routing changes.
struct GeneratedSamples {
    samples: Vec<Sample>,
    for_rules: Vec<Rule>,
    for_parse: Option<Parse>,
    for_error_cases: Vec<ErrorCase>,
}

impl TriedSample {
    pub fn is_real(&self) -> bool {
        self.sample.kind != SampleKind::Generated
    }

    pub fn outcome(&self) -> Option<&str> {
        self.run.outcome()
    }

    /// None if no rule runs on it, or the field has neither a rule nor a hint.
    pub fn arm_on(&self, source: &FieldPath) -> Option<Arm> {
        self.arms.get(source).copied()
    }

    /// Notes what the review makes of a real result, beside its run.
    fn examine(&mut self, entry: &CatalogEntry, rules: &[Rule]) {
        let (review, analysis) = (&entry.review, &entry.analysis);
        let result = &self.sample.result;
        let reading = Reading::new(analysis, review.parse.as_ref(), result);
        if result.outcome(&analysis.capability) == analysis.capability.main_outcome() {
            let arm_in = |rule: &Rule| (rule.source.clone(), reading.arm_in(rule));
            self.arms = rules.iter().map(arm_in).collect();
        }
        if let (Some(before), Ok(after)) = (
            self.sample.expected.as_ref().and_then(Expected::output),
            &self.run.result,
        ) {
            self.differences = value_differences(before, &after.output);
        }
        self.named = self.sample.named_outcome().map(str::to_owned);
        self.doubt = match (&self.named, self.run.outcome()) {
            (Some(named), _) => (self.outcome() != Some(named)).then_some(SampleDoubt::Strayed),
            // To turn down the rule on the text is to say that such a text is no failure.
            (None, _) if review.rejected.contains(&Start::Text.whole()) => None,
            (None, Some(outcome)) if !review.is_failure(outcome) => {
                looks_like_failure(&reading).then_some(SampleDoubt::MissedFailure)
            }
            (None, _) => None,
        };
    }
}

impl SampleList {
    /// Lists the samples again, and runs the wrapper on each.
    pub fn refresh(&mut self, entry: &CatalogEntry, wrapper: &Wrapper) {
        let typed = wrapper.input_from(entry.typed_input(&wrapper.plan.inputs));
        let mut samples = entry.samples.clone();
        let mut rules = Vec::new();
        // Made-up samples stand in until there is a real one.
        if samples.is_empty() {
            samples.extend_from_slice(self.generated_for(entry));
        } else {
            rules = rules_and_hints(entry);
        }

        self.tried.clear();
        for sample in samples {
            let given = match &sample.arguments {
                Some(_) => wrapper.input_of(&sample),
                None => typed.clone(),
            };
            let mut tried = TriedSample {
                run: wrapper.run(&given, &sample.result),
                sample,
                given,
                named: None,
                doubt: None,
                differences: Vec::new(),
                arms: HashMap::new(),
            };
            if tried.is_real() {
                tried.examine(entry, &rules);
            }
            self.tried.push(tried);
        }
        self.list_cursor().go(Move::STAY);
    }

    fn generated_for(&mut self, entry: &CatalogEntry) -> &[Sample] {
        let review = &entry.review;
        self.generated.take_if(|generated| {
            generated.for_rules != review.rules
                || generated.for_parse != review.parse
                || generated.for_error_cases != review.error_cases
        });
        let generated = self.generated.get_or_insert_with(|| GeneratedSamples {
            samples: generated_samples(review, &entry.analysis),
            for_rules: review.rules.clone(),
            for_parse: review.parse.clone(),
            for_error_cases: review.error_cases.clone(),
        });
        &generated.samples
    }

    pub fn all(&self) -> &[TriedSample] {
        &self.tried
    }

    pub fn real(&self) -> impl Iterator<Item = &TriedSample> {
        self.tried.iter().take_while(|tried| tried.is_real())
    }

    pub fn has_real(&self) -> bool {
        self.real().next().is_some()
    }

    pub fn selected(&self) -> Option<&TriedSample> {
        self.tried.get(self.cursor.at)
    }

    pub fn select(&mut self, sample: &Sample) {
        let place = self
            .tried
            .iter()
            .position(|tried| tried.sample.is_same_call(sample));
        self.cursor.at = place.unwrap_or(self.cursor.at);
    }

    pub fn list_cursor(&mut self) -> ListCursor<'_> {
        self.cursor.over(self.tried.len())
    }

    /// Goes to the first real result without a name at or after the cursor, wrapping round.
    pub fn go_to_next_unnamed(&mut self) {
        let mut onwards = (self.cursor.at..self.tried.len()).chain(0..self.cursor.at);
        let is_unnamed = |tried: &TriedSample| tried.is_real() && tried.named.is_none();
        if let Some(place) = onwards.find(|place| is_unnamed(&self.tried[*place])) {
            self.cursor.at = place;
        }
    }

    /// Sorts the outcomes by what has reached them.
    pub fn evidence_for<'a>(&self, outcomes: impl Iterator<Item = &'a str>) -> OutcomeEvidence<'a> {
        let mut evidence = OutcomeEvidence::default();
        for outcome in outcomes.collect::<IndexSet<_>>() {
            // The real results are listed first.
            let mut all = self.tried.iter();
            match all.find(|tried| tried.outcome() == Some(outcome)) {
                Some(tried) if tried.is_real() => evidence.real.push(outcome),
                Some(_) => evidence.only_generated.push(outcome),
                None => evidence.unreached.push(outcome),
            }
        }
        evidence
    }
}

/// The review's rules, and the proposed ones for fields that have none.
fn rules_and_hints(entry: &CatalogEntry) -> Vec<Rule> {
    let (review, analysis) = (&entry.review, &entry.analysis);
    let unruled = analysis
        .candidates
        .iter()
        .filter(|candidate| review.rule_on(&candidate.source).is_none());
    let proposed = unruled.map(|candidate| Rule::proposed(analysis, candidate));
    review.rules.iter().cloned().chain(proposed).collect()
}
