//! Which of a wrapper's outcomes a caller sees as errors.

use indexmap::IndexSet;

use super::{Arm, Decision, FAILURE, Review, Rule};
use crate::capability::ERROR;
use crate::hints::{Meaning, Subject, is_bad_news};
use crate::schema::FieldPath;

/// The outcomes that are errors to a caller, unless the review lists its own.
const USUAL_FAILURES: [&str; 2] = [FAILURE, "failed"];

impl Review {
    /// Every outcome that the review names or passes through, whether or not a result reaches it.
    pub fn named_outcomes<'a>(&'a self, subject: &'a Subject) -> IndexSet<&'a str> {
        let capability = &subject.capability;
        let mut outcomes = IndexSet::new();
        for rule in &self.rules {
            outcomes.extend(rule.arms().filter_map(|arm| rule.outcome(arm)));
        }
        outcomes.insert(self.default_outcome(capability));
        for declared in &capability.outcomes {
            if declared == ERROR {
                outcomes.extend(self.error_outcomes());
            } else if declared != capability.main_outcome() {
                outcomes.insert(declared);
            }
        }
        outcomes
    }

    /// The outcomes that are errors to a caller, beside those that always are.
    pub fn listed_failures(&self) -> Vec<String> {
        self.failure_set().into_iter().collect()
    }

    fn failure_set(&self) -> IndexSet<String> {
        let usual = || USUAL_FAILURES.map(str::to_owned).into();
        self.failures.clone().unwrap_or_else(usual)
    }

    /// Whether a caller sees this outcome as an error.
    pub fn is_failure(&self, outcome: &str) -> bool {
        let is_listed = match &self.failures {
            Some(listed) => listed.contains(outcome),
            None => USUAL_FAILURES.contains(&outcome),
        };
        is_listed || self.is_always_a_failure(outcome)
    }

    pub fn is_always_a_failure(&self, outcome: &str) -> bool {
        outcome == ERROR || self.error_outcomes().any(|of_error| of_error == outcome)
    }

    pub fn set_failure(&mut self, outcome: &str, is_failure: bool) {
        let mut failures = self.failure_set();
        failures.shift_remove(outcome);
        if is_failure && outcome != ERROR {
            failures.insert(outcome.to_owned());
        }
        self.list_failures(failures);
    }

    /// A list that says what is so anyway is left out of the file.
    pub(super) fn list_failures(&mut self, failures: IndexSet<String>) {
        let is_listed = |usual: &&str| failures.contains(*usual);
        let is_usual =
            failures.len() == USUAL_FAILURES.len() && USUAL_FAILURES.iter().all(is_listed);
        self.failures = (!is_usual).then_some(failures);
    }

    /// Adds the outcomes of a confirmed candidate that are bad news to the review's failures.
    pub(super) fn list_failures_of(&mut self, rule: &Rule, meaning: &Meaning) {
        let Meaning::Status { .. } = meaning else {
            return;
        };
        let mut failures = self.failure_set();
        let listed = failures.len();
        for case in &rule.cases {
            let value = case.test.equal_to().and_then(|value| value.as_str());
            if let Some(outcome) = &case.outcome
                && value.is_some_and(is_bad_news)
                && !self.is_always_a_failure(outcome)
            {
                failures.insert(outcome.clone());
            }
        }
        if failures.len() > listed {
            self.list_failures(failures);
        }
    }

    /// After an edit to the rule on `path`: a failure that was given a new name is still a failure.
    /// Gives the names that have become failures by that.
    pub fn follow_renamed_failures(
        &mut self,
        before: &Self,
        subject: &Subject,
        path: &FieldPath,
    ) -> Vec<String> {
        let mut before = before.clone();
        // To edit a candidate's rule is to confirm it first.
        if before.rule_on(path).is_none() && self.rule_on(path).is_some() {
            before.decide(subject, &Decision::Confirm(path.clone()));
            self.failures.clone_from(&before.failures);
        }
        let (Some(old), Some(new)) = (before.rule_on(path), self.rule_on(path)) else {
            return Vec::new();
        };
        let (old, new) = (&before.rules[old], self.rules[new].clone());
        let known = before.named_outcomes(subject);
        let mut renamed = Vec::new();
        for arm in new.arms() {
            if let Some(outcome) = new.outcome(arm)
                && !known.contains(outcome)
                && !self.is_failure(outcome)
                && let Some(was) = same_arm(old, &new, arm).and_then(|arm| old.outcome(arm))
                && before.is_failure(was)
            {
                self.set_failure(outcome, true);
                renamed.push(outcome.to_owned());
            }
        }
        self.forget_failures_gone_since(&before, subject);
        renamed
    }

    /// Takes out of the list the outcomes that `before` had and this review has not.
    pub fn forget_failures_gone_since(&mut self, before: &Self, subject: &Subject) {
        let Some(mut failures) = self.failures.clone() else {
            return;
        };
        let (old, new) = (before.named_outcomes(subject), self.named_outcomes(subject));
        let listed = failures.len();
        failures.retain(|outcome| {
            let outcome = outcome.as_str();
            USUAL_FAILURES.contains(&outcome) || new.contains(outcome) || !old.contains(outcome)
        });
        if failures.len() < listed {
            self.list_failures(failures);
        }
    }

    /// The listed failures that are no outcome at all, as a misspelt one is not.
    pub(super) fn unknown_failures(&self, subject: &Subject) -> Vec<String> {
        let outcomes = self.named_outcomes(subject);
        let mut unknown = self.listed_failures();
        unknown.retain(|listed| {
            let listed = listed.as_str();
            listed != ERROR && !USUAL_FAILURES.contains(&listed) && !outcomes.contains(listed)
        });
        unknown
    }
}

/// The arm of `old` that is for the same values as this arm of `new`.
fn same_arm(old: &Rule, new: &Rule, arm: Arm) -> Option<Arm> {
    let Arm::Case(position) = arm else {
        return Some(arm);
    };
    let test = &new.cases[position].test;
    let mut cases = old.cases.iter();
    cases.position(|case| case.test == *test).map(Arm::Case)
}
