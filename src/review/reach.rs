//! Finds the rules and outcomes that no result can reach.

use std::collections::HashMap;
use std::fmt::{self, Display};

use super::{Arm, Possible, Review, Rule};
use crate::hints::Subject;
use crate::schema::FieldPath;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unreachable {
    Rule(FieldPath),
    Outcome {
        source: FieldPath,
        value: String,
        outcome: String,
    },
    Default(String),
}

impl Display for Unreachable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule(path) => {
                write!(
                    f,
                    "the rule on {path} is never reached: the rules before it end every run that it could match"
                )
            }
            Self::Outcome {
                source,
                value,
                outcome,
            } => {
                write!(
                    f,
                    "{outcome} is never reached from {source}: no result gets there with {value}"
                )
            }
            Self::Default(outcome) => {
                write!(
                    f,
                    "the default outcome {outcome} is never reached: the rules end every run"
                )
            }
        }
    }
}

impl Rule {
    fn passes(&self, arm: Arm) -> bool {
        self.outcome(arm).is_none()
    }
}

impl Review {
    pub fn unreachable(&self, subject: &Subject) -> Vec<Unreachable> {
        let mut found = Vec::new();
        let mut is_reached = true;
        let mut earlier: HashMap<&FieldPath, Vec<&Rule>> = HashMap::new();
        for rule in &self.rules {
            let mut live = if is_reached {
                rule.live_arms(Possible::at(subject, &rule.source))
            } else {
                Vec::new()
            };
            for depth in 0..=rule.source.depth() {
                for before in earlier.get(&rule.source.head(depth)).into_iter().flatten() {
                    live.retain(|arm| gets_past(before, rule, *arm));
                }
            }
            let dead = rule
                .arms()
                .filter(|arm| !live.contains(arm))
                .filter_map(|arm| Some((arm, rule.outcome(arm)?)));
            let dead: Vec<_> = dead
                .map(|(arm, outcome)| Unreachable::Outcome {
                    source: rule.source.clone(),
                    value: rule.label(arm),
                    outcome: outcome.to_owned(),
                })
                .collect();
            if live.iter().all(|arm| rule.passes(*arm))
                && rule
                    .live_arms(Possible::at(subject, &rule.source))
                    .iter()
                    .any(|arm| !rule.passes(*arm))
            {
                found.push(Unreachable::Rule(rule.source.clone()));
            } else {
                found.extend(dead);
            }
            is_reached &= live.iter().any(|arm| rule.passes(*arm));
            earlier.entry(&rule.source).or_default().push(rule);
        }
        found.extend(
            self.default_outcome
                .clone()
                .filter(|_| !is_reached)
                .map(Unreachable::Default),
        );
        found
    }
}

/// Whether a result can pass `before`, which is on the same field or one around it, and then take `arm`.
fn gets_past(before: &Rule, rule: &Rule, arm: Arm) -> bool {
    if before.source != rule.source {
        let inner = rule.source.names()[before.source.depth()..].iter();
        let holds_field = |case: &super::Case| {
            inner
                .clone()
                .try_fold(&case.equals, |at, name| at.get(name))
                .is_some()
        };
        return arm == Arm::Absent
            || before.passes(Arm::Otherwise)
            || before
                .cases
                .iter()
                .any(|case| case.outcome.is_none() && holds_field(case));
    }
    match arm {
        Arm::Absent => before.passes(Arm::Absent),
        Arm::Case(n) => before.passes(
            before
                .case_for(&rule.cases[n].equals)
                .map_or(Arm::Otherwise, Arm::Case),
        ),
        Arm::Otherwise => {
            before.passes(Arm::Otherwise)
                || before
                    .cases
                    .iter()
                    .any(|case| case.outcome.is_none() && rule.case_for(&case.equals).is_none())
        }
    }
}
