//! A routing rule, the one proposed for each candidate, and the order that rules go in.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Possible, Review};
use crate::hints::{Candidate, CodeKind, Edition, Meaning, Role, Subject, status_outcomes};
use crate::json::{brief, equal};
use crate::schema::{FieldPath, JsonType};

/// Wherever an outcome is `None`, the next rule runs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub source: FieldPath,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<Case>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub if_absent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub otherwise: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub equals: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<String>,
}

/// One way out of a rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arm {
    Case(usize),
    Otherwise,
    Absent,
}

impl Rule {
    pub fn on(source: FieldPath) -> Self {
        Self {
            source,
            cases: Vec::new(),
            if_absent: None,
            otherwise: None,
        }
    }

    /// What confirming the candidate gives, with every value mapped.
    pub fn proposed(subject: &Subject, candidate: &Candidate) -> Self {
        let source = &candidate.source;
        let case = |equals: Value, outcome: &str| Case {
            equals,
            outcome: Some(outcome.to_owned()),
        };
        match &candidate.meaning {
            Meaning::Flag {
                when_true,
                when_false,
                ..
            } => Self {
                cases: vec![case(true.into(), when_true), case(false.into(), when_false)],
                // A missing flag counts as false, unless it is missing because there is no error.
                if_absent: (Possible::at(subject, source).can_be_missing
                    && !subject.is_in_error(source))
                .then(|| when_false.clone()),
                ..Self::on(source.clone())
            },
            Meaning::Status { values, .. } => {
                let cases = values
                    .iter()
                    .zip(status_outcomes(values))
                    .map(|(value, outcome)| case(value.as_str().into(), &outcome))
                    .collect();
                Self {
                    cases,
                    ..Self::on(source.clone())
                }
            }
            Meaning::Code(kind) => {
                // A case can only test equality, so the codes that pass are listed.
                let passing: &[u16] = match kind {
                    CodeKind::ZeroIsSuccess => &[0],
                    CodeKind::Http => &[
                        200, 201, 202, 203, 204, 205, 206, 207, 301, 302, 303, 304, 307, 308,
                    ],
                };
                let pass = |code: &u16| Case {
                    equals: json!(code),
                    outcome: None,
                };
                Self {
                    cases: passing.iter().map(pass).collect(),
                    otherwise: Some("failure".into()),
                    ..Self::on(source.clone())
                }
            }
            Meaning::Error => {
                let empty = [json!(""), json!([]), json!({}), json!(false), json!(0)].into_iter();
                let types = subject.types_at(source);
                // wf takes 0 and false for the same value.
                let possible = empty.filter(|value| {
                    types.admits(value) && (*value != 0 || !types.has(JsonType::Boolean))
                });
                Self {
                    cases: possible
                        .map(|equals| Case {
                            equals,
                            outcome: None,
                        })
                        .collect(),
                    otherwise: Some("failure".into()),
                    ..Self::on(source.clone())
                }
            }
        }
    }

    /// A start for a field that was not proposed: its likely values, none of them routed yet.
    pub fn blank(subject: &Subject, source: FieldPath) -> Self {
        let likely =
            subject
                .outputs
                .get(&source)
                .map_or_else(Vec::new, |field| match field.node.values() {
                    Some(values) => values
                        .iter()
                        .filter(|value| !value.is_null())
                        .cloned()
                        .collect(),
                    None if field.types().is(JsonType::Array) => vec![json!([])],
                    None if field.types().is(JsonType::Integer)
                        || field.types().is(JsonType::Number) =>
                    {
                        vec![json!(0)]
                    }
                    None => Vec::new(),
                });
        Self {
            cases: likely
                .into_iter()
                .map(|equals| Case {
                    equals,
                    outcome: None,
                })
                .collect(),
            ..Self::on(source)
        }
    }

    pub fn arms(&self) -> impl Iterator<Item = Arm> + use<> {
        (0..self.cases.len())
            .map(Arm::Case)
            .chain([Arm::Otherwise, Arm::Absent])
    }

    pub fn outcome(&self, arm: Arm) -> Option<&str> {
        match arm {
            Arm::Case(n) => self.cases.get(n)?.outcome.as_deref(),
            Arm::Otherwise => self.otherwise.as_deref(),
            Arm::Absent => self.if_absent.as_deref(),
        }
    }

    pub fn set_outcome(&mut self, arm: Arm, outcome: Option<String>) {
        match arm {
            Arm::Case(n) => {
                if let Some(case) = self.cases.get_mut(n) {
                    case.outcome = outcome;
                }
            }
            Arm::Otherwise => self.otherwise = outcome,
            Arm::Absent => self.if_absent = outcome,
        }
    }

    pub fn label(&self, arm: Arm) -> String {
        match arm {
            Arm::Case(n) => self
                .cases
                .get(n)
                .map(|case| brief(&case.equals))
                .unwrap_or_default(),
            Arm::Otherwise if self.cases.is_empty() => "any value".to_owned(),
            Arm::Otherwise => "anything else".to_owned(),
            Arm::Absent => "absent or null".to_owned(),
        }
    }

    /// The arm that a value takes, or the lack of one.
    pub fn arm_for(&self, value: Option<&Value>) -> Arm {
        match value {
            None | Some(Value::Null) => Arm::Absent,
            Some(value) => self.case_for(value).map_or(Arm::Otherwise, Arm::Case),
        }
    }

    pub fn case_for(&self, value: &Value) -> Option<usize> {
        self.cases
            .iter()
            .position(|case| equal(&case.equals, value))
    }

    /// Exchanges the outcomes of true and false. False if the rule is not on a flag.
    pub fn swap(&mut self) -> bool {
        if self.cases.is_empty() || !self.cases.iter().all(|case| case.equals.is_boolean()) {
            return false;
        }
        let outcome = |flag: bool| {
            self.outcome(
                self.case_for(&flag.into())
                    .map_or(Arm::Otherwise, Arm::Case),
            )
            .map(str::to_owned)
        };
        self.cases = [true, false]
            .map(|flag| Case {
                equals: flag.into(),
                outcome: outcome(!flag),
            })
            .into();
        true
    }

    /// The arms that say "nothing is the matter", with the outcome proposed for each.
    fn carry_on(&self, subject: &Subject) -> Vec<(Arm, Option<String>)> {
        let Some(candidate) = subject.candidate(&self.source) else {
            return Vec::new();
        };
        let proposed = Self::proposed(subject, candidate);
        let name_of = |value: &Value| {
            proposed
                .outcome(Arm::Case(proposed.case_for(value)?))
                .map(str::to_owned)
        };
        match &candidate.meaning {
            Meaning::Flag { carry_on, .. } => {
                let (calm, alarm) = (
                    name_of(&Value::Bool(*carry_on)),
                    name_of(&Value::Bool(!carry_on)),
                );
                let usual = self.case_for(&Value::Bool(*carry_on)).map(Arm::Case);
                let other = self.case_for(&Value::Bool(!carry_on)).map(Arm::Case);
                let is_swapped = usual.is_some_and(|arm| self.outcome(arm) == alarm.as_deref())
                    || other.is_some_and(|arm| self.outcome(arm) == calm.as_deref());
                let absent = (proposed.if_absent == calm).then_some(Arm::Absent);
                (if is_swapped { other } else { usual })
                    .into_iter()
                    .chain(absent)
                    .map(|arm| (arm, calm.clone()))
                    .collect()
            }
            Meaning::Status { .. } => {
                let carry_on = candidate.meaning.carry_on_in(Edition::Second);
                let values = carry_on.iter().map(|value| Value::from(value.as_str()));
                values
                    .filter_map(|value| Some((Arm::Case(self.case_for(&value)?), name_of(&value))))
                    .collect()
            }
            Meaning::Code(_) | Meaning::Error => Vec::new(),
        }
    }

    /// Whether one of the `later` rules should get this one's carry-on values. Inside an error,
    /// every value is a failure, so only the rule on that error can be trusted with it.
    fn defers_to(&self, subject: &Subject, later: &[Self]) -> bool {
        let is_in_error = subject.is_in_error(&self.source);
        later
            .iter()
            .any(|rule| !is_in_error || rule.source.covers(&self.source))
    }

    /// Lets the carry-on values through to the rules that follow, unless the rule lets some value through already.
    fn let_through(&mut self, subject: &Subject) {
        if self.cases.iter().all(|case| case.outcome.is_some()) {
            for (arm, _) in self.carry_on(subject) {
                self.set_outcome(arm, None);
            }
        }
    }

    fn map_every_value(&mut self, subject: &Subject) {
        for (arm, proposed) in self.carry_on(subject) {
            if self.outcome(arm).is_none() {
                self.set_outcome(arm, proposed);
            }
        }
    }
}

/// An outcome name for a value: a string as it stands, where it can.
pub fn outcome_named(value: &Value) -> String {
    match value {
        Value::String(text) if super::check_name(text).is_ok() => text.clone(),
        Value::String(text) if !text.trim().is_empty() => crate::text::slug(text),
        Value::Bool(_) | Value::Number(_) => format!("is_{value}"),
        _ => "empty".to_owned(),
    }
}

/// Sorts a field before the one that contains it, then failures, then paging.
/// Among failures the envelope goes before its payload, which is often absent when the envelope says "error".
pub(super) fn rank(subject: &Subject, path: &FieldPath) -> (Role, usize, Role) {
    let role = subject
        .candidate(path)
        .map_or(Role::Attention, |candidate| candidate.role);
    match role {
        _ if subject.is_in_error(path) => (Role::Retry, usize::MAX - path.depth(), role),
        Role::Success | Role::Failure | Role::Error => (Role::Failure, path.depth(), role),
        _ => (role, path.depth(), role),
    }
}

/// Where a new rule on `source` is proposed to go.
fn place_for(subject: &Subject, rules: &[Rule], source: &FieldPath) -> usize {
    let key = (rank(subject, source), source);
    let goes_after = |old: &Rule| {
        old.source.covers(source)
            || !source.covers(&old.source) && (rank(subject, &old.source), &old.source) > key
    };
    rules.iter().position(goes_after).unwrap_or(rules.len())
}

impl Review {
    /// Puts a rule in at its proposed place, or in place of the one on the same field.
    pub(super) fn put_rule(&mut self, subject: &Subject, rule: Rule) {
        self.rejected.remove(&rule.source);
        let source = rule.source.clone();
        self.reorder(subject, Some(&source), |rules| {
            match rules.iter().position(|old| old.source == source) {
                Some(index) => rules[index] = rule,
                None => rules.insert(place_for(subject, rules, &source), rule),
            }
        });
    }

    /// The outcome of a call with nothing the matter.
    pub fn usual_outcome<'a>(&'a self, subject: &'a Subject) -> &'a str {
        let named = self
            .rules
            .last()
            .and_then(|last| last.outcome(last.carry_on(subject).first()?.0));
        named.unwrap_or(self.default_outcome(&subject.capability))
    }

    /// Whether another rule runs after this one, or would if it were added.
    pub fn is_followed(&self, subject: &Subject, rule: &Rule) -> bool {
        self.rule_on(&rule.source).map_or_else(
            || place_for(subject, &self.rules, &rule.source),
            |index| index + 1,
        ) < self.rules.len()
    }

    pub(super) fn remove_rules(&mut self, subject: &Subject, path: &FieldPath) {
        self.reorder(subject, None, |rules| {
            rules.retain(|rule| rule.source != *path)
        });
    }

    pub fn swap_rules(&mut self, subject: &Subject, a: usize, b: usize) {
        self.reorder(subject, None, |rules| rules.swap(a, b));
    }

    /// Changes the list so that no rule is dead: a rule lets its carry-on values through
    /// when it gains a follower, and maps them all when it loses it.
    fn reorder(
        &mut self,
        subject: &Subject,
        new: Option<&FieldPath>,
        change: impl FnOnce(&mut Vec<Rule>),
    ) {
        let followed = |rules: &[Rule]| {
            (0..rules.len())
                .map(|n| rules[n].defers_to(subject, &rules[n + 1..]))
                .collect::<Vec<_>>()
        };
        let before: HashMap<FieldPath, bool> = self
            .rules
            .iter()
            .map(|rule| rule.source.clone())
            .zip(followed(&self.rules))
            .collect();
        change(&mut self.rules);
        let now = followed(&self.rules);
        for (rule, is_followed) in self.rules.iter_mut().zip(now) {
            if Some(&rule.source) == new || before.get(&rule.source) != Some(&is_followed) {
                if is_followed {
                    rule.let_through(subject)
                } else {
                    rule.map_every_value(subject)
                }
            }
        }
    }
}
