//! A plan drawn as a tree, with a line for each way that a call can go.

use indexmap::IndexMap;
use serde_json::Value;

use super::{DecidedBy, Plan, Trace};
use crate::capability::ERROR;
use crate::review::{Arm, Case, OnError, Rule};
use crate::schema::Start;
use crate::text::{clip, count, some_of};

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
    /// A result that is no evidence of a success.
    Unexpected,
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
            _ => None,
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
            Waypoint::ErrorCase(case) => {
                trace.decided_by == case.map_or(DecidedBy::OnError, DecidedBy::ErrorCase)
            }
            Waypoint::Unexpected => matches!(trace.decided_by, DecidedBy::Unexpected(_)),
            Waypoint::Rule(rule) => trace.arms.get(*rule).is_some_and(Option::is_some),
            Waypoint::Arms { rule, arms } => {
                let taken = trace.arms.get(*rule).copied().flatten();
                taken.is_some_and(|arm| arms.contains(&arm))
            }
        }
    }
}

/// A rule's arms, by the outcome that they end in.
type Branches<'a> = IndexMap<Option<&'a str>, Vec<Arm>>;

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
        let capability = &self.analysis.capability;
        let outcomes = capability.call_outcomes();
        for (position, outcome) in outcomes.iter().enumerate() {
            let fork = Fork::at(position, outcomes.len());
            let lane = |rail: &str, text: String, ends_in: Option<&str>| FlowLine {
                rail: rail.to_owned(),
                text,
                outcome: ends_in.map(str::to_owned),
                place: Waypoint::Lane((*outcome).to_owned()),
            };
            let is_main = *outcome == capability.main_outcome();
            if *outcome == ERROR && !self.error_cases.is_empty() {
                lines.push(lane(fork.mark, ERROR.to_owned(), None));
                lines.extend(self.error_case_lines(fork.rail));
                continue;
            }
            let ends_in = self.lane_outcome(outcome);
            lines.push(lane(fork.mark, (*outcome).to_owned(), ends_in));
            if is_main {
                lines.extend(self.main_lines(fork.rail, &live_arms));
            } else if *outcome == ERROR && self.on_error.outcome().is_none() {
                lines.push(lane(fork.rail, self.failure_text(), None));
            }
        }
        lines
    }

    fn lines_to_the_call(&self) -> Vec<FlowLine> {
        let mut texts = Vec::new();
        if let Some(mapping) = &self.inputs.mapping {
            let taken = some_of(
                mapping.new_inputs.keys().chain(mapping.passed.keys()),
                NAMED_IN_A_LINE,
            );
            texts.push(match taken.is_empty() {
                true => "take no input".to_owned(),
                false => format!("take {taken}"),
            });
            texts.extend(
                mapping
                    .built
                    .iter()
                    .map(|built| format!("build {}", built.name)),
            );
            if !mapping.pinned.is_empty() {
                texts.push(format!(
                    "pin {}",
                    some_of(mapping.pinned.keys(), NAMED_IN_A_LINE)
                ));
            }
        }
        texts.push(format!("call {}", self.called_name()));
        texts.extend(self.pages.as_ref().map(|paging| {
            format!(
                "join {} of up to {}",
                paging.items,
                count(paging.most_pages(), "page")
            )
        }));
        let line = |text| FlowLine {
            rail: String::new(),
            text,
            outcome: None,
            place: Waypoint::Call,
        };
        texts.into_iter().map(line).collect()
    }

    /// The outcome that follows straight from this outcome of the call, if one does.
    fn lane_outcome<'a>(&'a self, outcome: &'a str) -> Option<&'a str> {
        if outcome == self.analysis.capability.main_outcome() {
            return self.rules.is_empty().then_some(&self.default_outcome);
        }
        match &self.on_error {
            _ if outcome != ERROR => Some(outcome),
            OnError::Outcome(renamed) => Some(renamed),
            // A served wrapper cannot fail a run, so it gives the message with an error.
            OnError::Fail(_) | OnError::FailWith(_) => (!self.kind.is_on_wf()).then_some(ERROR),
        }
    }

    fn error_case_lines(&self, rail: &str) -> Vec<FlowLine> {
        let last = self.error_cases.len();
        let line = |case: Option<usize>, text: String, ends_in: Option<&str>| FlowLine {
            rail: format!("{rail}{}", Fork::at(case.unwrap_or(last), last + 1).mark),
            text,
            outcome: ends_in.map(str::to_owned),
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
        lines.push(line(None, of_the_rest, self.lane_outcome(ERROR)));
        lines
    }

    fn failure_text(&self) -> String {
        match &self.on_error {
            OnError::Fail(message) => format!("fail: {message}"),
            OnError::FailWith(path) => format!("fail with {path}"),
            OnError::Outcome(outcome) => outcome.clone(),
        }
    }

    /// What happens to a result that is no error.
    fn main_lines(&self, rail: &str, live_arms: &impl Fn(&Rule) -> Vec<Arm>) -> Vec<FlowLine> {
        let mut lines = Vec::new();
        if let Some(parse) = &self.parse {
            lines.push(FlowLine {
                rail: rail.to_owned(),
                text: format!("parse {} as {}", parse.source, parse.format.name()),
                outcome: None,
                place: Waypoint::Lane(self.analysis.capability.main_outcome().to_owned()),
            });
        }
        for position in 0..self.rules.len() {
            let branches = self.branches(position, live_arms(&self.rules[position]));
            lines.extend(self.rule_lines(rail, position, &branches));
            if !branches.contains_key(&None) {
                break;
            }
        }
        lines.extend(self.expectation_lines(rail));
        lines
    }

    fn rule_lines(&self, rail: &str, position: usize, branches: &Branches) -> Vec<FlowLine> {
        let rule = &self.rules[position];
        let line = |text, outcome: Option<&str>, place| FlowLine {
            rail: rail.to_owned(),
            text,
            outcome: outcome.map(str::to_owned),
            place,
        };
        let mut lines = Vec::new();
        for (outcome, arms) in branches {
            let onward = if outcome.is_none() { " ↓" } else { "" };
            let place = Waypoint::Arms {
                rule: position,
                arms: arms.clone(),
            };
            lines.push(line(
                format!("{}{onward}", arms_text(rule, arms)),
                *outcome,
                place,
            ));
        }
        let count = lines.len();
        for (branch, line) in lines.iter_mut().enumerate() {
            line.rail += Fork::at(branch, count).mark;
        }
        lines.insert(
            0,
            line(
                format!("{}?", rule.tested()),
                None,
                Waypoint::Rule(position),
            ),
        );
        lines
    }

    /// What a success needs, unless a case has matched.
    fn expectation_lines(&self, rail: &str) -> Vec<FlowLine> {
        let line = |text: String| FlowLine {
            rail: rail.to_owned(),
            text: format!("expect {text}"),
            outcome: None,
            place: Waypoint::Beside,
        };
        let mut lines = Vec::from_iter(self.expectations().into_iter().map(line));
        let can_go_wrong = self.computes() || self.pages.is_some();
        if !lines.is_empty() || can_go_wrong && !self.kind.is_on_wf() {
            lines.push(FlowLine {
                rail: format!("{rail}! "),
                text: "not as expected".to_owned(),
                outcome: Some(ERROR.to_owned()),
                place: Waypoint::Unexpected,
            });
        }
        lines
    }

    /// The arms that go on to the next rule come last.
    fn branches(&self, position: usize, arms: Vec<Arm>) -> Branches<'_> {
        let is_last = position + 1 == self.rules.len();
        let after = is_last.then_some(self.default_outcome.as_str());
        let mut branches = Branches::new();
        for arm in arms {
            let ends_in = self.rules[position].outcome(arm).or(after);
            branches.entry(ends_in).or_default().push(arm);
        }
        branches.sort_by_key(|ends_in, _| ends_in.is_none());
        branches
    }
}

fn arms_text(rule: &Rule, arms: &[Arm]) -> String {
    let label = |arm: &Arm| match *arm {
        Arm::Case(position) => case_label(&rule.cases[position]),
        Arm::Otherwise if rule.cases.is_empty() => "set".to_owned(),
        Arm::Otherwise => "else".to_owned(),
        Arm::Absent if rule.jq.is_none() && rule.source.is_whole(Start::Parsed) => {
            "does not parse".to_owned()
        }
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
