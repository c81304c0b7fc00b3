//! A routing rule: which outcome each value of one field ends in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::hints::evidence::wording_in_words;
use crate::hints::status_outcomes;
use crate::jq::Expression;
use crate::matching::Test;
use crate::schema::{FieldPath, Start};

/// Wherever an outcome is `None`, the next rule runs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// The value that it looks at, such as `output.status` or `text`.
    pub source: FieldPath,
    /// The cases test what this gives, in place of the value itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jq: Option<Expression>,
    /// The first whose test the value passes gives the outcome.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<Case>,
    /// The outcome for a value that is absent or null.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub if_absent: Option<String>,
    /// The outcome for a value that passes no case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub otherwise: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Case {
    #[serde(flatten)]
    pub test: Test,
    /// Without one, the next rule runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<String>,
}

/// One way out of a rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Arm {
    Case(usize),
    Otherwise,
    Absent,
}

impl Case {
    /// Its test, in words where that is one of the proposed patterns.
    pub fn label(&self) -> String {
        wording_in_words(&self.test).map_or_else(|| self.test.to_string(), str::to_owned)
    }

    pub fn to(equals: Value, outcome: &str) -> Self {
        Self {
            test: Test::Equals(equals),
            outcome: Some(outcome.to_owned()),
        }
    }

    /// A case that lets its value through to the next rule.
    pub fn passing(equals: Value) -> Self {
        Self {
            test: Test::Equals(equals),
            outcome: None,
        }
    }
}

impl Rule {
    pub fn on(source: FieldPath) -> Self {
        Self {
            source,
            jq: None,
            cases: Vec::new(),
            if_absent: None,
            otherwise: None,
        }
    }

    /// What its cases test, such as `parsed.issues | length`.
    pub fn tested(&self) -> String {
        match &self.jq {
            Some(jq) => format!("{} | {jq}", self.source),
            None => self.source.to_string(),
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
            Arm::Case(n) => self.cases.get(n).map(Case::label).unwrap_or_default(),
            Arm::Otherwise if self.cases.is_empty() => "any value".to_owned(),
            Arm::Otherwise => "anything else".to_owned(),
            Arm::Absent if self.jq.is_none() && self.source.is_whole(Start::Parsed) => {
                "does not parse".to_owned()
            }
            Arm::Absent if self.jq.is_none() && self.source.is_whole(Start::Text) => {
                "no text at all".to_owned()
            }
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
        self.cases.iter().position(|case| case.test.holds(value))
    }

    /// The outcome that a value ends in here.
    pub fn outcome_for(&self, value: &Value) -> Option<&str> {
        self.outcome(self.arm_for(Some(value)))
    }

    /// This rule, and then `later` for the values that it has nothing to say about.
    pub fn followed_by(mut self, later: Self) -> Self {
        let is_new = |case: &Case| self.cases.iter().all(|own| own.test != case.test);
        let new: Vec<Case> = later.cases.into_iter().filter(is_new).collect();
        self.cases.extend(new);
        self.if_absent = self.if_absent.or(later.if_absent);
        self.otherwise = self.otherwise.or(later.otherwise);
        self
    }

    /// Exchanges the outcomes of true and false. False if the rule is not on a flag.
    pub fn swap(&mut self) -> bool {
        let is_on_a_flag = !self.cases.is_empty()
            && self
                .cases
                .iter()
                .all(|case| case.test.equal_to().is_some_and(Value::is_boolean));
        if is_on_a_flag {
            let swapped = |flag: bool| Case {
                test: Test::Equals(flag.into()),
                outcome: self.outcome_for(&Value::Bool(!flag)).map(str::to_owned),
            };
            self.cases = vec![swapped(true), swapped(false)];
        }
        is_on_a_flag
    }
}

/// An outcome name for a value. A string is named as the value of a status would be.
pub fn outcome_named(value: &Value) -> String {
    match value {
        Value::String(text) => status_outcomes(std::slice::from_ref(text)).concat(),
        Value::Bool(_) | Value::Number(_) => format!("is_{value}"),
        _ => "empty".to_owned(),
    }
}
