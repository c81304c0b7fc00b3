//! The small changes to a review from which a lesson is chosen, and how each is made.

use std::fmt::{self, Display};

use super::example::{DecidedBy, ReadSample};
use super::signs::{Sign, SignTest};
use crate::edit::{Decision, Editor};
use crate::matching::Test;
use crate::review::{Arm, Case, ErrorCase, OnError, Rule, error_that};
use crate::schema::{FieldPath, Start};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Adjustment {
    /// Where those of the tool's own errors end that no case takes.
    OnError { has_cases: bool },
    /// Where the errors end whose words pass this test.
    ErrorWords(Test),
    /// Where a result ends that no rule ends.
    Default,
    /// The arm that ends the sample now, in the rule on this field.
    Arm { source: FieldPath, label: String },
    /// The rule that is proposed for this field.
    Proposal(FieldPath),
    /// A sign of the sample itself.
    Sign(Sign),
    /// A sign of the samples that end with it now. They keep their outcome, and all else that
    /// ended there gets the new one.
    Inverse { sign: Sign, kept: String },
}

/// An adjustment with the outcome that it is for, in words.
pub struct Described<'a> {
    pub adjustment: &'a Adjustment,
    pub outcome: &'a str,
}

impl Adjustment {
    /// The field whose rule it changes.
    pub fn source(&self) -> Option<&FieldPath> {
        match self {
            Self::OnError { .. } | Self::ErrorWords(_) | Self::Default => None,
            Self::Arm { source, .. } | Self::Proposal(source) => Some(source),
            Self::Sign(sign) | Self::Inverse { sign, .. } => Some(&sign.source),
        }
    }
}

impl Display for Described<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outcome = self.outcome;
        match self.adjustment {
            Adjustment::OnError { has_cases: false } => {
                write!(f, "any error that the tool reports → {outcome}")
            }
            Adjustment::OnError { has_cases: true } => write!(f, "any other error → {outcome}"),
            Adjustment::ErrorWords(test) => write!(f, "an {} → {outcome}", error_that(test)),
            Adjustment::Default => write!(f, "the default → {outcome}"),
            Adjustment::Arm { source, label } => write!(f, "{source}: {label} → {outcome}"),
            Adjustment::Proposal(source) if source.is_whole(Start::Text) => {
                write!(f, "text worded as a failure → {outcome}")
            }
            Adjustment::Proposal(source) if source.is_whole(Start::Parsed) => {
                write!(f, "text that does not parse → {outcome}")
            }
            Adjustment::Proposal(source) => {
                write!(f, "the proposed rule on {source} → {outcome}")
            }
            Adjustment::Sign(sign) => write!(f, "{sign} → {outcome}"),
            Adjustment::Inverse { sign, kept } => write!(f, "{sign} → {kept}, else → {outcome}"),
        }
    }
}

impl Display for Sign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = &self.source;
        let is_parsed = source.is_whole(Start::Parsed);
        match &self.condition {
            SignTest::Holds(test) if test.equal_to().is_some() => write!(f, "{source} is {test}"),
            SignTest::Holds(test) => write!(f, "{source} {test}"),
            SignTest::IsAbsent if is_parsed => f.write_str("the text does not parse"),
            SignTest::IsPresent if is_parsed => f.write_str("the text parses"),
            SignTest::IsAbsent => write!(f, "{source} is absent"),
            SignTest::IsPresent => write!(f, "{source} is there"),
        }
    }
}

impl Editor<'_> {
    /// Gives the outcome to all that is decided in this place.
    pub(super) fn rename_arm(&mut self, decided_by: DecidedBy, outcome: &str) {
        let named = outcome.to_owned();
        match decided_by {
            DecidedBy::ErrorCase(position) => self.review.error_cases[position].outcome = named,
            DecidedBy::OnError => self.review.on_error = OnError::Outcome(named),
            DecidedBy::Arm { rule, arm } => self.review.rules[rule].set_outcome(arm, Some(named)),
            DecidedBy::Default => {
                let main_outcome = self.subject.capability.main_outcome();
                self.review.default_outcome = (outcome != main_outcome).then_some(named);
            }
            DecidedBy::PassedThrough => {}
        }
    }

    /// Ends the errors that pass the test in `outcome`, before the case that ends the example now.
    pub(super) fn route_error(&mut self, test: &Test, decided_by: DecidedBy, outcome: &str) {
        let case = ErrorCase {
            test: test.clone(),
            outcome: outcome.to_owned(),
        };
        match decided_by {
            DecidedBy::ErrorCase(taken) if self.review.error_cases[taken].test != *test => {
                self.review.error_cases.retain(|later| later.test != *test);
                self.review.error_cases.insert(taken, case);
            }
            _ => self.add_error_case(case),
        }
    }

    /// Confirms a proposal, with `outcome` in place of the one that it proposes for the example.
    pub(super) fn confirm_for(
        &mut self,
        source: &FieldPath,
        example: &ReadSample,
        outcome: &str,
    ) -> Option<()> {
        self.decide_calmly(&Decision::Confirm(source.clone()));
        let position = self.review.rule_on(source)?;
        let rule = &mut self.review.rules[position];
        let proposed = rule.outcome(example.arm_in(rule))?.to_owned();
        for arm in rule.arms() {
            if rule.outcome(arm) == Some(&proposed) {
                rule.set_outcome(arm, Some(outcome.to_owned()));
            }
        }
        Some(())
    }

    /// Ends the results that have the sign in `outcome`. `example` is one of them.
    pub(super) fn route_sign(
        &mut self,
        sign: &Sign,
        example: &ReadSample,
        outcome: &str,
    ) -> Option<()> {
        let source = &sign.source;
        if self.review.rule_on(source).is_none() {
            // A rule answers the question about its field, so an open proposal must be part of it.
            let first = if self.judge().has_open_proposal(source) {
                Decision::Confirm(source.clone())
            } else {
                Decision::Route(Rule::on(source.clone()))
            };
            self.decide_calmly(&first);
        }
        let position = self.review.rule_on(source)?;
        let rule = &mut self.review.rules[position];
        let arm = arm_for_condition(rule, &sign.condition, example.arm_in(rule));
        rule.set_outcome(arm, Some(outcome.to_owned()));
        if let DecidedBy::Arm { rule: earlier, .. } = example.decided_by(self.review, self.subject)
            && earlier < position
        {
            self.review.rules[earlier..=position].rotate_right(1);
        }
        Some(())
    }

    /// The last rule lets its carry-on value through to a new one. That value keeps its outcome
    /// as the default.
    fn decide_calmly(&mut self, decision: &Decision) {
        let usual = self.review.usual_outcome(self.subject).to_owned();
        self.decide(decision);
        let now = self.review.usual_outcome(self.subject);
        if now != usual && now == self.review.default_outcome(&self.subject.capability) {
            self.rename_arm(DecidedBy::Default, &usual);
        }
    }
}

/// The arm of the rule that stands for the condition. A new case goes before the arm that is `taken` now.
fn arm_for_condition(rule: &mut Rule, condition: &SignTest, taken: Arm) -> Arm {
    let test = match condition {
        SignTest::IsAbsent => return Arm::Absent,
        SignTest::IsPresent => return Arm::Otherwise,
        SignTest::Holds(test) => test,
    };
    let position = match taken {
        Arm::Case(position) => position,
        Arm::Otherwise | Arm::Absent => rule.cases.len(),
    };
    if rule
        .cases
        .get(position)
        .is_none_or(|case| case.test != *test)
    {
        let case = Case {
            test: test.clone(),
            outcome: None,
        };
        rule.cases.insert(position, case);
    }
    Arm::Case(position)
}
