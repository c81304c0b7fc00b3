//! Lists the changes that might give a sample its outcome, and tries each on a copy of the review.

use std::mem::discriminant;

use super::change::{RuleChange, confirm_for, rename, route_error, route_test, trace_of};
use super::errors::{preference_for_all_errors, tests_for_error};
use super::field_tests::{RatedFieldTest, TestFinder};
use super::sample::ReadSample;
use super::{Preference, RuleOffer};
use crate::capability::ERROR;
use crate::edit::Editor;
use crate::hints::ToolAnalysis;
use crate::judge::Judge;
use crate::plan::{DecidedBy, Given};
use crate::review::{Review, Rule, WrapperKind};
use crate::schema::Start;
use crate::wrapper::{Wrapper, can_be_served, reason_to_serve};

/// Beyond this many, only the first of each further kind is offered.
const MOST_OFFERS: usize = 4;
/// Of one kind of change, so that the inverse and the default have room.
const MOST_OF_A_KIND: usize = 3;

struct RatedChange {
    change: RuleChange,
    preference: Preference,
    marks_the_briefest: bool,
}

impl RatedChange {
    fn new(change: RuleChange, preference: Preference) -> Self {
        Self {
            change,
            preference,
            marks_the_briefest: false,
        }
    }
}

pub struct OfferSearch<'a> {
    pub review: &'a Review,
    pub analysis: &'a ToolAnalysis,
    pub given: &'a Given,
    /// wf fails the target under any wrapper, so only a move to `serve` gives it an outcome.
    pub is_failed_by_wf: bool,
    pub outcome: &'a str,
    pub is_failure: bool,
    pub target: ReadSample<'a>,
    pub others: Vec<ReadSample<'a>>,
}

impl<'a> OfferSearch<'a> {
    pub fn best_offers(&self) -> Vec<RuleOffer> {
        let mut changes = self.changes();
        changes.sort_by_key(|rated| (rated.preference, !rated.marks_the_briefest));
        let mut offers: Vec<RuleOffer> = Vec::new();
        for RatedChange { change, .. } in changes {
            let is_its_kind =
                |offer: &&RuleOffer| discriminant(&offer.change) == discriminant(&change);
            let of_its_kind = offers.iter().filter(is_its_kind).count();
            let is_full = offers.len() >= MOST_OFFERS || of_its_kind >= MOST_OF_A_KIND;
            if is_full && of_its_kind > 0 {
                continue;
            }
            if let Some(offer) = self.offer(change)
                && offers.iter().all(|known| known.review != offer.review)
            {
                offers.push(offer);
            }
        }
        offers
    }

    fn changes(&self) -> Vec<RatedChange> {
        let renaming = match self.target.decided_by {
            DecidedBy::PassedThrough => return Vec::new(),
            DecidedBy::OnError | DecidedBy::ErrorCase(_) => return self.error_changes(),
            DecidedBy::Unexpected(_) => None,
            DecidedBy::Default => Some(RuleChange::Default),
            DecidedBy::Arm { rule, arm } => {
                let rule = &self.review.rules[rule];
                Some(RuleChange::Arm {
                    source: rule.source.clone(),
                    label: rule.label(arm),
                })
            }
        };
        let mut all = self.hints();
        all.extend(renaming.map(|renaming| RatedChange::new(renaming, self.renaming_preference())));
        for rated in self.tests_of(&self.target, self.outcome) {
            all.push(RatedChange {
                change: RuleChange::NewTest(rated.test),
                preference: rated.preference,
                marks_the_briefest: rated.marks_the_briefest,
            });
        }
        all.extend(self.inverses());
        all
    }

    fn error_changes(&self) -> Vec<RatedChange> {
        let mut all = vec![match self.target.decided_by {
            DecidedBy::ErrorCase(position) => {
                let same_test = self.review.error_cases[position].test.clone();
                RatedChange::new(RuleChange::ErrorWords(same_test), Preference::Hinted)
            }
            _ => {
                let has_cases = !self.review.error_cases.is_empty();
                let preference = preference_for_all_errors(self.outcome);
                RatedChange::new(RuleChange::OnError { has_cases }, preference)
            }
        }];
        // Only `serve` can read an error's words, and it serves only MCP tools.
        if self.analysis.capability.kind.may_be_mcp() {
            for rated in tests_for_error(&self.target, &self.words_of_other_errors()) {
                let change = RuleChange::ErrorWords(rated.test);
                all.push(RatedChange::new(change, rated.preference));
            }
        }
        all
    }

    fn words_of_other_errors(&self) -> Vec<String> {
        let unlike = self
            .others
            .iter()
            .filter(|other| other.named != Some(self.outcome));
        let results = unlike.map(|other| &other.sample.result);
        let errors = results.filter(|result| result.outcome(&self.analysis.capability) == ERROR);
        errors
            .filter_map(|error| Some(error.own_words()?.into()))
            .collect()
    }

    /// One sample is seldom meant to turn all failures into successes, or the reverse.
    fn renaming_preference(&self) -> Preference {
        let now = self.target.outcome.as_deref();
        if now.is_some_and(|now| self.review.is_failure(now)) == self.is_failure {
            Preference::NoNewTest
        } else {
            Preference::Particular
        }
    }

    /// The open hints that end the target. One that would call it a failure is only for a failure.
    fn hints(&self) -> Vec<RatedChange> {
        let mut found = Vec::new();
        for candidate in &self.analysis.candidates {
            let rule = Rule::proposed(self.analysis, candidate);
            let Some(proposed) = rule.outcome(self.target.arm_in(&rule)) else {
                continue;
            };
            let fails = self.review.is_failure(proposed);
            if fails != self.is_failure
                || !Judge::new(self.review, self.analysis).has_open_hint(&rule.source)
            {
                continue;
            }
            let preference = if fails || proposed == self.outcome {
                Preference::Hinted
            } else {
                Preference::Label
            };
            let change = RuleChange::Hint(rule.source);
            found.push(RatedChange::new(change, preference));
        }
        // A field is surer than a wording, which holds for fewer results than "does not parse".
        found.sort_by_key(|rated| match &rated.change {
            RuleChange::Hint(source) => (source.depth() == 0, source.start() != Start::Text),
            _ => (true, true),
        });
        found
    }

    fn tests_of(&self, marked: &ReadSample<'a>, outcome: &str) -> Vec<RatedFieldTest> {
        let is_a_contrast = |other: &&ReadSample| {
            other.named != Some(outcome)
                && matches!(
                    other.decided_by,
                    DecidedBy::Arm { .. } | DecidedBy::Default | DecidedBy::Unexpected(_)
                )
        };
        let all = self.others.iter().chain([&self.target]);
        let others = all.filter(is_a_contrast).collect();
        TestFinder::new(self.analysis, marked, outcome, others).find()
    }

    /// A named sample that ends where the target does, as it should.
    fn companion(&self) -> Option<&ReadSample<'a>> {
        self.others.iter().find(|other| {
            other.named.is_some()
                && other.named == other.outcome.as_deref()
                && other.decided_by == self.target.decided_by
        })
    }

    fn inverses(&self) -> Vec<RatedChange> {
        let Some(companion) = self.companion() else {
            return Vec::new();
        };
        let kept = companion.named.unwrap_or_default();
        let at_best = match self.renaming_preference() {
            Preference::NoNewTest => Preference::Clear,
            _ => Preference::Shape,
        };
        let inverse = |rated: RatedFieldTest| RatedChange {
            change: RuleChange::Inverse {
                test: rated.test,
                kept: kept.to_owned(),
            },
            preference: rated.preference.max(at_best),
            marks_the_briefest: rated.marks_the_briefest,
        };
        let tests = self.tests_of(companion, kept);
        tests.into_iter().map(inverse).collect()
    }

    /// None if the changed wrapper misses the target, or moves a named sample away from its outcome.
    fn offer(&self, change: RuleChange) -> Option<RuleOffer> {
        let mut review = self.changed(&change)?;
        let moves_to_serve = self.move_to_serve_if_needed(&mut review);
        let wrapper = Wrapper::new(&review, self.analysis);
        let run = |read: &ReadSample| wrapper.run(self.given, &read.sample.result);
        if run(&self.target).outcome() != Some(self.outcome) {
            return None;
        }
        let mut moved = Vec::new();
        for other in &self.others {
            let after = run(other);
            if after.outcome() == other.outcome.as_deref() {
                continue;
            }
            if other.named.is_some() && other.named != after.outcome() {
                return None;
            }
            moved.push(other.sample.name.clone());
        }
        Some(RuleOffer {
            review,
            outcome: self.outcome.to_owned(),
            moved,
            moves_to_serve,
            change,
        })
    }

    fn move_to_serve_if_needed(&self, review: &mut Review) -> Option<String> {
        let reason = match reason_to_serve(review, self.analysis) {
            Some(reason) => reason.because(),
            None if self.is_failed_by_wf && can_be_served(self.analysis) => {
                "it fails this result under any wrapper".to_owned()
            }
            None => return None,
        };
        review.kind = WrapperKind::Served;
        Some(reason)
    }

    fn changed(&self, change: &RuleChange) -> Option<Review> {
        let (target, outcome) = (&self.target, self.outcome);
        let mut review = self.review.clone();
        let mut editor = Editor::new(&mut review, self.analysis);
        match change {
            RuleChange::ErrorWords(test) => {
                route_error(&mut editor, test, &target.decided_by, outcome)
            }
            RuleChange::OnError { .. } | RuleChange::Default | RuleChange::Arm { .. } => {
                rename(&mut editor, &target.decided_by, outcome);
            }
            RuleChange::Hint(source) => confirm_for(&mut editor, source, target, outcome)?,
            RuleChange::NewTest(test) => route_test(&mut editor, test, target, outcome)?,
            RuleChange::Inverse { test, kept } => {
                route_test(&mut editor, test, self.companion()?, kept)?;
                let decided_by = trace_of(&editor, target).decided_by;
                rename(&mut editor, &decided_by, outcome);
            }
        }
        if self.is_failure && !editor.review.is_failure(outcome) {
            editor.set_failure(outcome, true);
        }
        Some(review)
    }
}
