//! The rule that is proposed for a candidate, and which of its arms say that nothing is the matter.

use serde_json::{Value, json};

use super::{Arm, Case, CaseIndex, Possible, Rule};
use crate::hints::{Candidate, CodeKind, Meaning, Role, ToolAnalysis, status_outcomes};
use crate::matching::Test;
use crate::schema::{Field, FieldPath, JsonType, Start};

/// The outcome that is proposed for whatever says that a call went wrong.
pub const FAILURE: &str = "failure";
const FIRST_HTTP_FAILURE: u16 = 400;

/// An arm that says "carry on", with the outcome that it gets when no rule follows.
struct UsualArm {
    arm: Arm,
    outcome: Option<String>,
}

impl Rule {
    /// What confirming the candidate gives, with every value mapped.
    pub fn proposed(analysis: &ToolAnalysis, candidate: &Candidate) -> Self {
        let source = &candidate.source;
        let mut rule = Self::on(source.clone());
        match &candidate.meaning {
            Meaning::Flag {
                when_true,
                when_false,
                ..
            } => {
                rule.cases = vec![
                    Case::to(true.into(), when_true),
                    Case::to(false.into(), when_false),
                ];
                // A missing flag counts as false, unless it is missing because there is no error.
                // A flag that only samples show may well be sent only with a failure.
                let would_condemn =
                    analysis.declared(source).is_none() && candidate.role <= Role::Error;
                if Possible::at(analysis, source).can_be_missing
                    && !analysis.is_in_error(source)
                    && !would_condemn
                {
                    rule.if_absent = Some(when_false.clone());
                }
            }
            Meaning::Status { values, .. } => {
                for (value, outcome) in values.iter().zip(status_outcomes(values)) {
                    rule.cases.push(Case::to(value.as_str().into(), &outcome));
                }
            }
            Meaning::Code(CodeKind::ZeroIsSuccess) => {
                rule.cases = vec![Case::passing(0.into())];
                rule.otherwise = Some(FAILURE.into());
            }
            Meaning::Code(CodeKind::Http) => {
                rule.cases = vec![failing(Test::Ge(FIRST_HTTP_FAILURE.into()))]
            }
            Meaning::FailsIf(tests) => rule.cases = tests.iter().cloned().map(failing).collect(),
            Meaning::FailsIfAbsent => rule.if_absent = Some(FAILURE.into()),
            Meaning::Error => {
                rule.cases = empty_values(analysis, source)
                    .into_iter()
                    .map(Case::passing)
                    .collect();
                rule.otherwise = Some(FAILURE.into());
            }
        }
        rule
    }

    /// A start for a field that was not proposed: its likely values, none of them routed yet.
    pub fn blank(analysis: &ToolAnalysis, source: FieldPath) -> Self {
        let likely = analysis
            .field(&source)
            .map(likely_values)
            .unwrap_or_default();
        Self {
            cases: likely.into_iter().map(Case::passing).collect(),
            ..Self::on(source)
        }
    }

    /// The outcome that this rule gives a call with nothing the matter.
    pub(super) fn usual_outcome(&self, analysis: &ToolAnalysis) -> Option<&str> {
        self.outcome(self.usual_arms(analysis).first()?.arm)
    }

    /// Lets the usual values through to the rules that follow, unless some value gets through already.
    pub fn let_through(&mut self, analysis: &ToolAnalysis) {
        if self.cases.iter().all(|case| case.outcome.is_some()) {
            for usual in self.usual_arms(analysis) {
                self.set_outcome(usual.arm, None);
            }
        }
    }

    /// Gives the usual values their proposed outcomes again.
    pub fn map_every_value(&mut self, analysis: &ToolAnalysis) {
        for usual in self.usual_arms(analysis) {
            if self.outcome(usual.arm).is_none() {
                self.set_outcome(usual.arm, usual.outcome);
            }
        }
    }

    fn usual_arms(&self, analysis: &ToolAnalysis) -> Vec<UsualArm> {
        let Some(candidate) = analysis
            .candidate(&self.source)
            .filter(|_| self.jq.is_none())
        else {
            return Vec::new();
        };
        let proposed = Self::proposed(analysis, candidate);
        match &candidate.meaning {
            Meaning::Flag { usual, .. } => self.usual_arms_of_flag(&proposed, *usual),
            Meaning::Status { usual, .. } => {
                let values = usual.iter().map(|value| Value::from(value.as_str()));
                let (own_cases, proposed_cases) = (CaseIndex::of(self), CaseIndex::of(&proposed));
                let usual_arm = |value: Value| {
                    let arm = own_cases.arm_for(&value);
                    let outcome = proposed.outcome(proposed_cases.arm_for(&value));
                    matches!(arm, Arm::Case(_)).then(|| UsualArm {
                        arm,
                        outcome: outcome.map(str::to_owned),
                    })
                };
                values.filter_map(usual_arm).collect()
            }
            Meaning::Code(_) | Meaning::Error | Meaning::FailsIf(_) | Meaning::FailsIfAbsent => {
                Vec::new()
            }
        }
    }

    fn usual_arms_of_flag(&self, proposed: &Self, usual: bool) -> Vec<UsualArm> {
        let (usual, alarming) = (Value::from(usual), Value::from(!usual));
        let usual_outcome = proposed.outcome_for(&usual);
        let has_case_ending_in = |value: &Value, outcome: Option<&str>| {
            self.case_for(value).is_some() && self.outcome_for(value) == outcome
        };
        // The person may have said that true means the opposite of what was proposed.
        let is_swapped = has_case_ending_in(&usual, proposed.outcome_for(&alarming))
            || has_case_ending_in(&alarming, usual_outcome);
        let usual_value = if is_swapped { &alarming } else { &usual };

        let mut arms = Vec::from_iter(self.case_for(usual_value).map(Arm::Case));
        if proposed.if_absent.as_deref() == usual_outcome {
            arms.push(Arm::Absent);
        }
        let with_outcome = |arm| UsualArm {
            arm,
            outcome: usual_outcome.map(str::to_owned),
        };
        arms.into_iter().map(with_outcome).collect()
    }
}

fn failing(test: Test) -> Case {
    Case {
        test,
        outcome: Some(FAILURE.to_owned()),
    }
}

/// The values with which an error field of this type says that there is no error.
fn empty_values(analysis: &ToolAnalysis, source: &FieldPath) -> Vec<Value> {
    let types = match analysis.field(source) {
        Some(field) if source.start() == Start::Parsed => field.types(),
        _ => analysis.types_at(source),
    };
    let mut values = vec![json!(""), json!([]), json!({}), json!(false)];
    // 0 equals false, so one case serves both.
    if !types.has(JsonType::Boolean) {
        values.push(json!(0));
    }
    values.retain(|value| types.admits(value));
    values
}

fn likely_values(field: Field) -> Vec<Value> {
    let types = field.types();
    match field.node.values() {
        Some(values) => values
            .iter()
            .filter(|value| !value.is_null())
            .cloned()
            .collect(),
        None if types.is(JsonType::Array) => vec![json!([])],
        None if types.is(JsonType::Integer) || types.is(JsonType::Number) => vec![json!(0)],
        None => Vec::new(),
    }
}
