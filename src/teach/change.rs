//! The small changes to a review from which an offer is chosen, and how each is made.

use std::fmt::{self, Display};

use super::field_tests::{Condition, FieldTest};
use super::sample::ReadSample;
use crate::edit::{Decision, Editor};
use crate::matching::Test;
use crate::plan::{DecidedBy, Plan, Trace};
use crate::review::{Arm, Case, ErrorCase, OnError, Rule, error_that};
use crate::schema::{FieldPath, Start};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RuleChange {
    /// Where those of the tool's own errors end that no case takes.
    OnError { has_cases: bool },
    /// Where the errors end whose words pass this test.
    ErrorWords(Test),
    /// Where a result ends that no rule ends.
    Default,
    /// The arm that ends the sample now, in the rule on this field.
    Arm { source: FieldPath, label: String },
    /// The rule that is proposed for this field.
    Hint(FieldPath),
    /// A test of the sample itself.
    NewTest(FieldTest),
    /// A test of the samples that end with it now. They keep their outcome, and all else that
    /// ended there gets the new one.
    Inverse { test: FieldTest, kept: String },
}

/// A change with the outcome that it is for, in words.
pub struct Described<'a> {
    pub change: &'a RuleChange,
    pub outcome: &'a str,
}

impl Display for Described<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outcome = self.outcome;
        match self.change {
            RuleChange::OnError { has_cases: false } => {
                write!(f, "any error that the tool reports → {outcome}")
            }
            RuleChange::OnError { has_cases: true } => write!(f, "any other error → {outcome}"),
            RuleChange::ErrorWords(test) => write!(f, "an {} → {outcome}", error_that(test)),
            RuleChange::Default => write!(f, "any result that fits no rule → {outcome}"),
            RuleChange::Arm { source, label } => write!(f, "{source}: {label} → {outcome}"),
            RuleChange::Hint(source) if source.is_whole(Start::Text) => {
                write!(f, "short text that reads like an error → {outcome}")
            }
            RuleChange::Hint(source) if source.is_whole(Start::Parsed) => {
                write!(f, "text that does not parse → {outcome}")
            }
            RuleChange::Hint(source) => {
                write!(f, "the suggested rule on {source} → {outcome}")
            }
            RuleChange::NewTest(test) => write!(f, "{test} → {outcome}"),
            RuleChange::Inverse { test, kept } => write!(f, "{test} → {kept}, else → {outcome}"),
        }
    }
}

impl Display for FieldTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = &self.source;
        let is_parsed = source.is_whole(Start::Parsed);
        match &self.condition {
            Condition::Holds(test) if test.equal_to().is_some() => write!(f, "{source} is {test}"),
            Condition::Holds(test) => write!(f, "{source} {test}"),
            Condition::IsAbsent if is_parsed => f.write_str("the text does not parse"),
            Condition::IsPresent if is_parsed => f.write_str("the text parses"),
            Condition::IsAbsent => write!(f, "{source} is absent"),
            Condition::IsPresent => write!(f, "{source} is there"),
        }
    }
}

/// Gives the outcome to all that is decided in this place.
pub fn rename(editor: &mut Editor, decided_by: &DecidedBy, outcome: &str) {
    let (review, named) = (&mut *editor.review, outcome.to_owned());
    match *decided_by {
        DecidedBy::ErrorCase(position) => review.error_cases[position].outcome = named,
        DecidedBy::OnError => review.on_error = OnError::Outcome(named),
        DecidedBy::Arm { rule, arm } => review.rules[rule].set_outcome(arm, Some(named)),
        DecidedBy::Default => {
            let main_outcome = editor.analysis.capability.main_outcome();
            review.default_outcome = (outcome != main_outcome).then_some(named);
        }
        DecidedBy::PassedThrough | DecidedBy::Unexpected(_) => {}
    }
}

/// Ends the errors that pass the test in `outcome`, before the case that ends the sample now.
pub fn route_error(editor: &mut Editor, test: &Test, decided_by: &DecidedBy, outcome: &str) {
    let case = ErrorCase {
        test: test.clone(),
        outcome: outcome.to_owned(),
    };
    let cases = &mut editor.review.error_cases;
    match *decided_by {
        DecidedBy::ErrorCase(taken) if cases[taken].test != *test => {
            cases.retain(|later| later.test != *test);
            cases.insert(taken, case);
        }
        _ => editor.add_error_case(case),
    }
}

/// Confirms a hint, with `outcome` in place of the one that it has for the sample.
pub fn confirm_for(
    editor: &mut Editor,
    source: &FieldPath,
    sample: &ReadSample,
    outcome: &str,
) -> Option<()> {
    decide_keeping_usual_outcome(editor, &Decision::Confirm(source.clone()));
    let position = editor.review.rule_on(source)?;
    let rule = &mut editor.review.rules[position];
    let hinted = rule.outcome(sample.arm_in(rule))?.to_owned();
    for arm in rule.arms() {
        if rule.outcome(arm) == Some(&hinted) {
            rule.set_outcome(arm, Some(outcome.to_owned()));
        }
    }
    Some(())
}

/// Ends the results that pass the test in `outcome`. `sample` is one of them.
pub fn route_test(
    editor: &mut Editor,
    test: &FieldTest,
    sample: &ReadSample,
    outcome: &str,
) -> Option<()> {
    let source = &test.source;
    if editor.review.rule_on(source).is_none() {
        let has_open_hint = editor.judge().has_open_hint(source);
        decide_keeping_usual_outcome(editor, &Decision::Route(Rule::on(source.clone())));
        // The person chose this one test, and has said nothing about the hint on the same field.
        if has_open_hint {
            editor.review.unanswered.insert(source.clone());
        }
    }
    let position = editor.review.rule_on(source)?;
    // The test is of the value itself, and would mean something else after an expression.
    let rule = Some(&mut editor.review.rules[position]).filter(|rule| rule.jq.is_none())?;
    let arm = arm_for_condition(rule, &test.condition, sample.arm_in(rule));
    rule.set_outcome(arm, Some(outcome.to_owned()));
    // If an earlier rule ends the sample, the new one goes before it.
    let last_reached = trace_of(editor, sample).arms.len().checked_sub(1)?;
    if last_reached < position {
        editor.review.rules[last_reached..=position].rotate_right(1);
    }
    Some(())
}

pub fn trace_of(editor: &Editor, sample: &ReadSample) -> Trace {
    let plan = Plan::new(editor.review, editor.analysis);
    plan.evaluate(&sample.sample.result).trace
}

/// A new rule can run only if the one before it lets good results through, so their outcome
/// becomes the default.
fn decide_keeping_usual_outcome(editor: &mut Editor, decision: &Decision) {
    let analysis = editor.analysis;
    let before = editor.review.usual_outcome(analysis).to_owned();
    editor.decide(decision);
    let after = editor.review.usual_outcome(analysis);
    if after != before && after == editor.review.default_outcome(&analysis.capability) {
        rename(editor, &DecidedBy::Default, &before);
    }
}

/// The arm of the rule that stands for the condition. A new case goes before the arm that is `taken` now.
fn arm_for_condition(rule: &mut Rule, condition: &Condition, taken: Arm) -> Arm {
    let test = match condition {
        Condition::IsAbsent => return Arm::Absent,
        Condition::IsPresent => return Arm::Otherwise,
        Condition::Holds(test) => test,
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
