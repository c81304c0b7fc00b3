//! From a result to an answer. Nothing else in the program runs a result through a review.

use serde_json::{Map, Value};

use super::answer::LONGEST_MESSAGE;
use super::steps::{Notes, text_of};
use super::unexpected::JqPlace;
use super::{Answer, FALLBACK_MESSAGE, Plan, Reading, Unexpected};
use crate::capability::{ERROR, ToolResult};
use crate::review::{Arm, ErrorCase, OnError, Rule, RunsOn};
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
        self.evaluate_call(&Map::new(), result)
    }

    pub fn evaluate_call(&self, arguments: &Map<String, Value>, result: &ToolResult) -> Evaluation {
        match &self.pages {
            Some(paging) => self.evaluate_pages(paging, arguments, result),
            None => self.evaluate_page(&self.reading(result)),
        }
    }

    pub(super) fn evaluate_page(&self, reading: &Reading) -> Evaluation {
        let (capability, result) = (&self.subject.capability, reading.result());
        let call_outcome = result.outcome(capability);
        let mut arms = Vec::new();
        let decided_by = if call_outcome == capability.main_outcome() {
            self.route(reading, |_| true, &mut arms)
        } else if call_outcome == ERROR {
            let case = ErrorCase::first_for(&self.error_cases, result);
            case.map_or(DecidedBy::OnError, DecidedBy::ErrorCase)
        } else {
            DecidedBy::PassedThrough
        };
        let mut trace = Trace {
            call_outcome: call_outcome.to_owned(),
            arms,
            decided_by,
        };
        let answer = self.answer(reading, &trace).unwrap_or_else(|unexpected| {
            let answer = Answer::error(&self.explain(&unexpected, reading));
            trace.decided_by = DecidedBy::Unexpected(unexpected);
            answer
        });
        Evaluation { answer, trace }
    }

    /// Runs the rules until one names an outcome, and notes in `arms` the way through each.
    pub(super) fn route(
        &self,
        reading: &Reading,
        is_run: impl Fn(&Rule) -> bool,
        arms: &mut Vec<Option<Arm>>,
    ) -> DecidedBy {
        let unread = self.unread(reading);
        for (position, rule) in self.rules.iter().enumerate() {
            if !is_run(rule) {
                arms.push(None);
                continue;
            }
            let arm = match reading.tested_by(rule) {
                Ok(value) => rule.arm_for(value.as_deref()),
                Err(fault) => {
                    let place = JqPlace::Rule(rule.source.clone());
                    return DecidedBy::Unexpected(unread.unwrap_or(Unexpected::Jq(place, fault)));
                }
            };
            if unread
                .as_ref()
                .is_some_and(|why| !self.can_decide_despite(why, rule, arm, reading))
            {
                arms.push(None);
                continue;
            }
            if arm == Arm::Absent
                && rule.if_absent.is_none()
                && reading.lacks_required(&rule.source)
            {
                arms.push(None);
                return DecidedBy::Unexpected(Unexpected::RequiredFieldAbsent { rule: position });
            }
            arms.push(Some(arm));
            if rule.outcome(arm).is_some() {
                return DecidedBy::Arm {
                    rule: position,
                    arm,
                };
            }
        }
        unread.map_or(DecidedBy::Default, DecidedBy::Unexpected)
    }

    fn answer(&self, reading: &Reading, trace: &Trace) -> Result<Answer, Unexpected> {
        let outcome = match (&trace.decided_by, &self.on_error) {
            (DecidedBy::Unexpected(unexpected), _) => return Err(unexpected.clone()),
            (DecidedBy::OnError, OnError::Fail(message)) => return Ok(Answer::error(message)),
            (DecidedBy::OnError, OnError::FailWith(path)) => {
                let message = reading.get(path).and_then(|value| text_of(&value));
                return Ok(Answer::error(
                    message.as_deref().unwrap_or(FALLBACK_MESSAGE),
                ));
            }
            (DecidedBy::OnError, OnError::Outcome(outcome)) => outcome,
            (DecidedBy::ErrorCase(position), _) => &self.error_cases[*position].outcome,
            (DecidedBy::PassedThrough, _) => &trace.call_outcome,
            (DecidedBy::Arm { rule, arm }, _) => self.rules[*rule].outcome(*arm).unwrap_or(ERROR),
            (DecidedBy::Default, _) => &self.default_outcome,
        };
        let mut output = Map::new();
        let mut notes = Notes {
            checks_types: self.runs_on == RunsOn::Serve,
            ..Notes::default()
        };
        for (plan, kept) in self.output_plans().iter().zip(&self.outputs) {
            if let Some(found) = reading.get(&kept.source) {
                plan.add_to(&mut output, &found, &mut notes);
            }
        }
        let is_error = self.is_failure(outcome);
        // A failure often has another shape, and its own words say more than a complaint about that.
        if let Some(unexpected) = notes.unexpected.filter(|_| !is_error) {
            return Err(unexpected);
        }
        if !is_error
            && output.is_empty()
            && self.is_a_fallback(&trace.decided_by)
            && self.runs_on == RunsOn::Serve
            && self.is_another_kind_of_result(reading)
        {
            return Err(Unexpected::NothingKept);
        }
        let message = is_error.then(|| self.failure_message(reading, &trace.decided_by));
        Ok(Answer {
            outcome: outcome.to_owned(),
            output,
            message: message.map(|message| clip(&message, LONGEST_MESSAGE).into_owned()),
            omitted: notes.omitted,
            next: None,
            is_error,
        })
    }
}
