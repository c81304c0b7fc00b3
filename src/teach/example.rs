//! A sample as the search for lessons sees it, and what ends it under a review.

use super::NamedSample;
use crate::capability::{ERROR, Parse};
use crate::hints::Subject;
use crate::plan::Reading;
use crate::review::{Arm, ErrorCase, Review, Rule};
use crate::samples::Sample;

/// What ends a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecidedBy {
    /// The case of error at this position.
    ErrorCase(usize),
    OnError,
    /// Another outcome that the capability declares, which no decision can change.
    PassedThrough,
    Arm {
        rule: usize,
        arm: Arm,
    },
    Default,
}

/// A sample, read once.
pub struct ReadSample<'a> {
    pub sample: &'a Sample,
    pub named: Option<&'a str>,
    pub reading: Reading<'a>,
    pub looks_failed: bool,
    /// Of its text, or else of its structured result.
    pub length: usize,
}

impl<'a> ReadSample<'a> {
    pub fn new(known: NamedSample<'a>, subject: &'a Subject, parse: Option<&'a Parse>) -> Self {
        let result = &*known.sample.result;
        let reading = Reading::new(subject, parse, result);
        Self {
            sample: known.sample,
            named: known.named,
            looks_failed: reading.looks_like_failure(),
            length: result.own_words().map_or(0, |words| words.len()),
            reading,
        }
    }

    pub fn arm_in(&self, rule: &Rule) -> Arm {
        self.reading.arm_in(rule)
    }

    pub fn decided_by(&self, review: &Review, subject: &Subject) -> DecidedBy {
        let capability = &subject.capability;
        match self.sample.result.outcome(capability) {
            outcome if outcome == capability.main_outcome() => {}
            ERROR => {
                let case = ErrorCase::first_for(&review.error_cases, &self.sample.result);
                return case.map_or(DecidedBy::OnError, DecidedBy::ErrorCase);
            }
            _ => return DecidedBy::PassedThrough,
        }
        for (position, rule) in review.rules.iter().enumerate() {
            let arm = self.arm_in(rule);
            if rule.outcome(arm).is_some() {
                return DecidedBy::Arm {
                    rule: position,
                    arm,
                };
            }
        }
        DecidedBy::Default
    }

    /// None if the run fails.
    pub fn outcome<'r>(&'r self, review: &'r Review, subject: &'r Subject) -> Option<&'r str> {
        match self.decided_by(review, subject) {
            DecidedBy::ErrorCase(position) => Some(&review.error_cases[position].outcome),
            DecidedBy::OnError => review.on_error.outcome(),
            DecidedBy::PassedThrough => Some(self.sample.result.outcome(&subject.capability)),
            DecidedBy::Arm { rule, arm } => review.rules[rule].outcome(arm),
            DecidedBy::Default => Some(review.default_outcome(&subject.capability)),
        }
    }
}
