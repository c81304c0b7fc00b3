//! Keeps the list of failures in step with the outcomes, and adds cases of error.

use indexmap::IndexSet;

use super::{Decision, Editor};
use crate::capability::ERROR;
use crate::hints::{Meaning, is_bad_news};
use crate::review::{Arm, ErrorCase, Review, Rule, USUAL_FAILURES};
use crate::schema::FieldPath;

impl Editor<'_> {
    /// It takes the place of a case with the same test, and goes before any that would hide it.
    pub fn add_error_case(&mut self, case: ErrorCase) {
        let cases = &mut self.review.error_cases;
        match cases.iter().position(|old| case.test.implies(&old.test)) {
            Some(same) if cases[same].test == case.test => cases[same] = case,
            Some(wider) => cases.insert(wider, case),
            None => cases.push(case),
        }
    }

    pub fn set_failure(&mut self, outcome: &str, is_failure: bool) {
        let mut failures = self.review.failure_set();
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
        self.review.failures = (!is_usual).then_some(failures);
    }

    /// Adds the outcomes of a confirmed candidate that are bad news to the review's failures.
    pub(super) fn list_failures_of(&mut self, rule: &Rule, meaning: &Meaning) {
        let Meaning::Status { .. } = meaning else {
            return;
        };
        let mut failures = self.review.failure_set();
        let listed = failures.len();
        for case in &rule.cases {
            let value = case.test.equal_to().and_then(|value| value.as_str());
            if let Some(outcome) = &case.outcome
                && value.is_some_and(is_bad_news)
                && !self.review.is_always_a_failure(outcome)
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
    pub fn follow_renamed_failures(&mut self, before: &Review, path: &FieldPath) -> Vec<String> {
        let mut before = before.clone();
        // To edit a candidate's rule is to confirm it first.
        if before.rule_on(path).is_none() && self.review.rule_on(path).is_some() {
            Editor::new(&mut before, self.analysis).decide(&Decision::Confirm(path.clone()));
            self.review.failures.clone_from(&before.failures);
        }
        let (Some(old), Some(new)) = (before.rule_on(path), self.review.rule_on(path)) else {
            return Vec::new();
        };
        let (old, new) = (&before.rules[old], self.review.rules[new].clone());
        let known = before.named_outcomes(self.analysis);
        let mut renamed = Vec::new();
        for arm in new.arms() {
            if let Some(outcome) = new.outcome(arm)
                && !known.contains(outcome)
                && !self.review.is_failure(outcome)
                && let Some(was) = same_arm(old, &new, arm).and_then(|arm| old.outcome(arm))
                && before.is_failure(was)
            {
                self.set_failure(outcome, true);
                renamed.push(outcome.to_owned());
            }
        }
        self.forget_failures_gone_since(&before);
        renamed
    }

    /// Takes out of the list the outcomes that `before` had and this review has not.
    pub fn forget_failures_gone_since(&mut self, before: &Review) {
        let Some(mut failures) = self.review.failures.clone() else {
            return;
        };
        let (old, new) = (
            before.named_outcomes(self.analysis),
            self.review.named_outcomes(self.analysis),
        );
        let listed = failures.len();
        failures.retain(|outcome| {
            let outcome = outcome.as_str();
            USUAL_FAILURES.contains(&outcome) || new.contains(outcome) || !old.contains(outcome)
        });
        if failures.len() < listed {
            self.list_failures(failures);
        }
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
