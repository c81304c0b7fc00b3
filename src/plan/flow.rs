//! A plan drawn as a tree, with a line for each way that a call can go.

use indexmap::IndexMap;
use serde_json::Value;

use super::{Plan, Trace};
use crate::capability::ERROR;
use crate::review::{Arm, Case, OnError, Rule};
use crate::schema::Start;
use crate::text::{clip, some_of};

/// A line names no more inputs or values than this.
const NAMED_IN_A_LINE: usize = 4;
const LONGEST_VALUE: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FlowLine {
    /// The tree's lines to the left of the text.
    pub rail: String,
    pub text: String,
    /// The outcome in which a call that gets here ends.
    pub outcome: Option<String>,
    place: Waypoint,
}

/// The part of a plan that a line stands for.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Waypoint {
    /// The call, and all that comes before it.
    Call,
    /// What follows this outcome of the call.
    Lane(String),
    Beside,
    /// The rule at this position.
    Rule(usize),
    Arms {
        rule: usize,
        arms: Vec<Arm>,
    },
    /// The case of error at this position, or the errors that no case takes.
    ErrorCase(Option<usize>),
}

impl FlowLine {
    /// A line after the tree, which no call is shown to pass.
    pub fn afterword(text: String) -> Self {
        Self {
            rail: String::new(),
            text,
            outcome: None,
            place: Waypoint::Beside,
        }
    }

    /// The position of the rule that it is part of.
    pub fn rule(&self) -> Option<usize> {
        match self.place {
            Waypoint::Rule(rule) | Waypoint::Arms { rule, .. } => Some(rule),
            Waypoint::Call | Waypoint::Lane(_) | Waypoint::Beside | Waypoint::ErrorCase(_) => None,
        }
    }

    /// Whether a call passed this line. One without a trace failed before any routing.
    pub fn is_on(&self, trace: Option<&Trace>) -> bool {
        let Some(trace) = trace else {
            return self.place == Waypoint::Call;
        };
        match &self.place {
            Waypoint::Call => true,
            Waypoint::Beside => false,
            Waypoint::Lane(outcome) => trace.call_outcome == *outcome,
            Waypoint::ErrorCase(case) => trace.call_outcome == ERROR && trace.error_case == *case,
            Waypoint::Rule(rule) => *rule < trace.arms.len(),
            Waypoint::Arms { rule, arms } => {
                trace.arms.get(*rule).is_some_and(|arm| arms.contains(arm))
            }
        }
    }
}

/// A fork in the tree: the mark before a branch, and the rail beside what hangs from it.
struct Fork {
    mark: &'static str,
    rail: &'static str,
}

impl Fork {
    fn at(position: usize, branches: usize) -> Self {
        if position + 1 == branches {
            Self {
                mark: "└ ",
                rail: "  ",
            }
        } else {
            Self {
                mark: "├ ",
                rail: "│ ",
            }
        }
    }
}

impl Plan {
    /// `live_arms` says which arms of a rule a result can take where the plan runs.
    pub fn flow(&self, live_arms: impl Fn(&Rule) -> Vec<Arm>) -> Vec<FlowLine> {
        let mut lines = self.lines_to_the_call();
        let capability = &self.subject.capability;
        let outcomes = capability.call_outcomes();
        for (position, outcome) in outcomes.iter().enumerate() {
            let fork = Fork::at(position, outcomes.len());
            let lane = |rail: &str, text: String, ending: Option<&str>| FlowLine {
                rail: rail.to_owned(),
                text,
                outcome: ending.map(str::to_owned),
                place: Waypoint::Lane((*outcome).to_owned()),
            };
            let is_main = *outcome == capability.main_outcome();
            if *outcome == ERROR && !self.error_cases.is_empty() {
                lines.push(lane(fork.mark, ERROR.to_owned(), None));
                lines.extend(self.error_case_lines(fork.rail));
                continue;
            }
            let ending = self.lane_ending(outcome);
            lines.push(lane(fork.mark, (*outcome).to_owned(), ending));
            if is_main {
                lines.extend(self.rule_lines(fork.rail, &live_arms));
            } else if *outcome == ERROR && self.on_error.outcome().is_none() {
                lines.push(lane(fork.rail, self.failure_text(), None));
            }
        }
        lines
    }

    fn lines_to_the_call(&self) -> Vec<FlowLine> {
        let mut texts = Vec::new();
        if let Some(mapping) = &self.inputs.mapping {
            if mapping.passed.is_empty() {
                texts.push("take no input".to_owned());
            } else {
                texts.push(format!(
                    "take {}",
                    some_of(mapping.passed.keys(), NAMED_IN_A_LINE)
                ));
            }
            if !mapping.pinned.is_empty() {
                texts.push(format!(
                    "pin {}",
                    some_of(mapping.pinned.keys(), NAMED_IN_A_LINE)
                ));
            }
        }
        texts.push(format!("call {}", self.called_name()));
        let line = |text| FlowLine {
            rail: String::new(),
            text,
            outcome: None,
            place: Waypoint::Call,
        };
        texts.into_iter().map(line).collect()
    }

    /// The outcome that follows straight from this outcome of the call, if one does.
    fn lane_ending<'a>(&'a self, outcome: &'a str) -> Option<&'a str> {
        if outcome == self.subject.capability.main_outcome() {
            return self.rules.is_empty().then_some(&self.default_outcome);
        }
        match &self.on_error {
            _ if outcome != ERROR => Some(outcome),
            OnError::Outcome(renamed) => Some(renamed),
            // A served wrapper cannot fail a run, so it gives the message with an error.
            OnError::Fail(_) | OnError::FailWith(_) => (!self.runs_on.is_wf()).then_some(ERROR),
        }
    }

    fn error_case_lines(&self, rail: &str) -> Vec<FlowLine> {
        let last = self.error_cases.len();
        let line = |case: Option<usize>, text: String, ending: Option<&str>| FlowLine {
            rail: format!("{rail}{}", Fork::at(case.unwrap_or(last), last + 1).mark),
            text,
            outcome: ending.map(str::to_owned),
            place: Waypoint::ErrorCase(case),
        };
        let mut lines = Vec::new();
        for (position, case) in self.error_cases.iter().enumerate() {
            lines.push(line(
                Some(position),
                case.test.to_string(),
                Some(&case.outcome),
            ));
        }
        let of_the_rest = match self.on_error.outcome() {
            Some(_) => "else".to_owned(),
            None => format!("else {}", self.failure_text()),
        };
        lines.push(line(None, of_the_rest, self.lane_ending(ERROR)));
        lines
    }

    fn failure_text(&self) -> String {
        match &self.on_error {
            OnError::Fail(message) => format!("fail: {message}"),
            OnError::FailWith(path) => format!("fail with {path}"),
            OnError::Outcome(outcome) => outcome.clone(),
        }
    }

    /// The rules, as far as any result gets.
    fn rule_lines(&self, rail: &str, live_arms: &impl Fn(&Rule) -> Vec<Arm>) -> Vec<FlowLine> {
        let mut lines = Vec::new();
        if let Some(parse) = &self.parse {
            lines.push(FlowLine {
                rail: rail.to_owned(),
                text: format!("parse {} as {}", parse.source, parse.format.name()),
                outcome: None,
                place: Waypoint::Lane(self.subject.capability.main_outcome().to_owned()),
            });
        }
        for (position, rule) in self.rules.iter().enumerate() {
            lines.push(FlowLine {
                rail: rail.to_owned(),
                text: format!("{}?", rule.source),
                outcome: None,
                place: Waypoint::Rule(position),
            });
            let branches = self.branches(position, live_arms(rule));
            for (branch, (ending, arms)) in branches.iter().enumerate() {
                let onward = if ending.is_none() { " ↓" } else { "" };
                lines.push(FlowLine {
                    rail: format!("{rail}{}", Fork::at(branch, branches.len()).mark),
                    text: format!("{}{onward}", arms_text(rule, arms)),
                    outcome: ending.map(str::to_owned),
                    place: Waypoint::Arms {
                        rule: position,
                        arms: arms.clone(),
                    },
                });
            }
            if !branches.contains_key(&None) {
                break;
            }
        }
        lines
    }

    /// A rule's arms by the outcome that they end in. Those that go on to the next rule come last.
    fn branches(&self, position: usize, arms: Vec<Arm>) -> IndexMap<Option<&str>, Vec<Arm>> {
        let is_last = position + 1 == self.rules.len();
        let after = is_last.then_some(self.default_outcome.as_str());
        let mut branches: IndexMap<Option<&str>, Vec<Arm>> = IndexMap::new();
        for arm in arms {
            let ending = self.rules[position].outcome(arm).or(after);
            branches.entry(ending).or_default().push(arm);
        }
        branches.sort_by_key(|ending, _| ending.is_none());
        branches
    }
}

fn arms_text(rule: &Rule, arms: &[Arm]) -> String {
    let label = |arm: &Arm| match *arm {
        Arm::Case(position) => case_label(&rule.cases[position]),
        Arm::Otherwise if rule.cases.is_empty() => "set".to_owned(),
        Arm::Otherwise => "else".to_owned(),
        Arm::Absent if rule.source.is_whole(Start::Parsed) => "does not parse".to_owned(),
        Arm::Absent => "absent".to_owned(),
    };
    some_of(arms.iter().map(label), NAMED_IN_A_LINE)
}

/// A string without its quotes, where it can do without.
fn case_label(case: &Case) -> String {
    match case.test.equal_to().and_then(Value::as_str) {
        Some(text) if !text.trim().is_empty() => clip(text, LONGEST_VALUE).into_owned(),
        _ => case.label(),
    }
}
