//! From a result to an answer. Nothing else in the program runs a result through a review.

use serde_json::{Map, Value};

use super::answer::LONGEST_MESSAGE;
use super::evidence::{Examiner, Findings};
use super::notes::{note_on_absent_field, notes_on_lines};
use super::steps::text_of;
use super::unexpected::JqPlace;
use super::{Answer, FALLBACK_MESSAGE, Plan, Reading, ToolCall, Unexpected};
use crate::capability::{ERROR, ToolResult};
use crate::jq;
use crate::jq::JqFault;
use crate::review::{Arm, ErrorCase, OnError, Rule};
use crate::schema::{FieldPath, Start};
use crate::text::clip;

/// What the wrapper makes of one result.
#[derive(Debug, Clone, PartialEq)]
pub struct Evaluation {
    pub answer: Answer,
    pub trace: Trace,
}

/// The way that a result took through the plan.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trace {
    /// The capability's own outcome.
    pub call_outcome: String,
    /// The arm taken in each rule that was reached, in order. None for a rule that was skipped.
    pub arms: Vec<Option<Arm>>,
    pub decided_by: DecidedBy,
    /// The fields that should have come and did not.
    pub absent: Vec<FieldPath>,
}

impl Trace {
    /// A sentence for each thing that the wrapper did not expect. They quote nothing of the result.
    pub fn complaints(&self) -> Vec<String> {
        match &self.decided_by {
            DecidedBy::Unexpected(Unexpected::Jq(place, JqFault::Raised(_))) => {
                vec![format!("The jq expression of {place} raised an error.")]
            }
            DecidedBy::Unexpected(why) => vec![why.to_string()],
            _ => self.absent.iter().map(note_on_absent_field).collect(),
        }
    }
}

/// A result that has been through the rules.
pub(super) struct Routed {
    pub trace: Trace,
    pub findings: Findings,
}

/// The part of a review that gave a result its outcome.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DecidedBy {
    /// The case of error at this position.
    ErrorCase(usize),
    OnError,
    /// The call had another outcome that its capability declares, and keeps it.
    PassedThrough,
    Arm {
        rule: usize,
        arm: Arm,
    },
    Default,
    Unexpected(Unexpected),
}

impl Plan {
    /// For a call whose arguments are not known. Only an answer's `next` depends on them.
    pub fn evaluate(&self, result: &ToolResult) -> Evaluation {
        self.evaluate_call(&ToolCall::default(), result)
    }

    pub fn evaluate_call(&self, call: &ToolCall, result: &ToolResult) -> Evaluation {
        jq::within(self.timeout().unwrap_or(jq::TIME_LIMIT), || {
            match &self.pages {
                Some(paging) => self.evaluate_pages(paging, call, result),
                None => self.evaluate_alone(&self.reading(result)),
            }
        })
    }

    pub(super) fn evaluate_alone(&self, reading: &Reading) -> Evaluation {
        self.conclude(reading, self.route(reading.result(), |_| Some(reading)))
    }

    /// `reading_for` gives what a rule tests, or None for a rule that is not to run.
    pub(super) fn route<'r>(
        &'r self,
        result: &ToolResult,
        reading_for: impl Fn(&Rule) -> Option<&'r Reading<'r>>,
    ) -> Routed {
        let capability = &self.analysis.capability;
        let call_outcome = result.outcome(capability);
        let (mut arms, mut findings) = (Vec::new(), Findings::default());
        let decided_by = if call_outcome == capability.main_outcome() {
            self.run_rules(reading_for, &mut arms, &mut findings)
        } else if call_outcome == ERROR {
            let case = ErrorCase::first_for(&self.error_cases, result);
            case.map_or(DecidedBy::OnError, DecidedBy::ErrorCase)
        } else {
            DecidedBy::PassedThrough
        };
        let trace = Trace {
            call_outcome: call_outcome.to_owned(),
            arms,
            decided_by,
            absent: Vec::new(),
        };
        Routed { trace, findings }
    }

    /// Runs the rules until one names an outcome, and notes in `arms` the way through each.
    fn run_rules<'r>(
        &'r self,
        reading_for: impl Fn(&Rule) -> Option<&'r Reading<'r>>,
        arms: &mut Vec<Option<Arm>>,
        findings: &mut Findings,
    ) -> DecidedBy {
        for (position, rule) in self.rules.iter().enumerate() {
            let Some(reading) = reading_for(rule) else {
                arms.push(None);
                continue;
            };
            let arm = match reading.tested_by(rule) {
                Ok(value) => rule.arm_for(value.as_deref()),
                Err(fault) => {
                    // A field that has gone may be the cause.
                    Examiner::new(self, reading).examine_rule(rule, Arm::Otherwise, findings);
                    let place = JqPlace::Rule(rule.source.clone());
                    return DecidedBy::Unexpected(Unexpected::Jq(place, fault));
                }
            };
            Examiner::new(self, reading).examine_rule(rule, arm, findings);
            let is_run = !self.is_unreadable(reading, &rule.source);
            arms.push(is_run.then_some(arm));
            if is_run && rule.outcome(arm).is_some() {
                return DecidedBy::Arm {
                    rule: position,
                    arm,
                };
            }
        }
        DecidedBy::Default
    }

    /// The outcome that this part of the review names.
    pub(super) fn outcome_by<'a>(&'a self, trace: &'a Trace) -> &'a str {
        match &trace.decided_by {
            DecidedBy::Unexpected(_) => ERROR,
            DecidedBy::OnError => self.on_error.outcome().unwrap_or(ERROR),
            DecidedBy::ErrorCase(position) => &self.error_cases[*position].outcome,
            DecidedBy::PassedThrough => &trace.call_outcome,
            DecidedBy::Arm { rule, arm } => self.rules[*rule].outcome(*arm).unwrap_or(ERROR),
            DecidedBy::Default => &self.default_outcome,
        }
    }

    /// Makes the output, and lets a success stand only if the result is evidence of one.
    pub(super) fn conclude(&self, reading: &Reading, routed: Routed) -> Evaluation {
        let Routed {
            mut trace,
            mut findings,
        } = routed;
        if let Some(message) = self.message_without_output(reading, &trace.decided_by) {
            let answer = Answer::error(&message);
            trace.absent.extend(findings.absent);
            return Evaluation { answer, trace };
        }
        let is_error = self.is_failure(self.outcome_by(&trace));
        // A failure often has another shape, and its own words say more than a complaint about that.
        // wf checks a result by its own rules.
        let needs_evidence = !is_error && !self.kind.is_on_wf();
        if needs_evidence {
            Examiner::new(self, reading).examine(&mut findings);
        }
        let output = self.output_of(reading, &mut findings);
        if needs_evidence {
            trace.absent.extend(findings.absent.iter().cloned());
        }
        if let Some(unexpected) = findings.objection().filter(|_| needs_evidence) {
            return self.unexpected(unexpected, reading, trace);
        }
        let message = is_error.then(|| self.failure_message(reading, &trace.decided_by));
        let notes = match needs_evidence {
            true => self.notes_on(reading, &trace.absent),
            false => Vec::new(),
        };
        let answer = Answer {
            outcome: self.outcome_by(&trace).to_owned(),
            output,
            message: message.map(|message| clip(&message, LONGEST_MESSAGE).into_owned()),
            notes,
            omitted: findings.omitted,
            next: None,
            is_error,
            has_several_outputs: self.outputs.len() > 1,
        };
        Evaluation { answer, trace }
    }

    pub(super) fn unexpected(
        &self,
        why: Unexpected,
        reading: &Reading,
        trace: Trace,
    ) -> Evaluation {
        let answer = Answer::error(&self.explain(&why, reading));
        let trace = Trace {
            decided_by: DecidedBy::Unexpected(why),
            ..trace
        };
        Evaluation { answer, trace }
    }

    /// The message of a call that ends in `error` before any output is made.
    fn message_without_output(&self, reading: &Reading, decided_by: &DecidedBy) -> Option<String> {
        match (decided_by, &self.on_error) {
            (DecidedBy::Unexpected(unexpected), _) => Some(self.explain(unexpected, reading)),
            (DecidedBy::OnError, OnError::Fail(message)) => Some(message.clone()),
            (DecidedBy::OnError, OnError::FailWith(path)) => {
                let message = reading.get(path).and_then(|value| text_of(&value));
                Some(message.unwrap_or_else(|| FALLBACK_MESSAGE.to_owned()))
            }
            _ => None,
        }
    }

    fn output_of(&self, reading: &Reading, findings: &mut Findings) -> Map<String, Value> {
        let mut output = Map::new();
        for (plan, kept) in self.output_plans().iter().zip(&self.outputs) {
            if let Some(found) = reading.get(&kept.source) {
                plan.add_to(&mut output, &found, findings);
            }
        }
        output
    }

    fn notes_on(&self, reading: &Reading, absent: &[FieldPath]) -> Vec<String> {
        let mut notes = Vec::from_iter(absent.iter().map(note_on_absent_field));
        let mut sources = self.outputs.iter().map(|output| output.source.start());
        if sources.any(|start| start == Start::Parsed) {
            notes.extend(notes_on_lines(reading.other_lines()));
        }
        notes
    }
}
