//! Results generated from the schema: one for each outcome, one with optional fields left out, and errors.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value;

use super::generate_text::{generated_errors, generated_texts};
use super::{Sample, SampleKind};
use crate::capability::{ERROR, ResultBody, ToolResult};
use crate::hints::ToolAnalysis;
use crate::matching::Test;
use crate::review::{Arm, CaseIndex, Possible, Review, Rule};
use crate::schema::{FieldGoal, Fill, GoalValue, Start, make_example};

/// More outcomes than this get no generated sample of their own.
pub(super) const MAX_GENERATED: usize = 32;
/// Making a sample reads the whole schema, so a rule with thousands of cases must not try each.
const MAX_ATTEMPTS: usize = 4 * MAX_GENERATED;

pub fn generated_samples(review: &Review, analysis: &ToolAnalysis) -> Vec<Sample> {
    let mut generator = Generator {
        analysis,
        usual_outcome: review.usual_outcome(analysis),
        samples: Vec::new(),
        reached: HashSet::new(),
        attempts: 0,
        to_pass: Vec::new(),
    };
    // A made-up string field would never parse, so the schema's examples would say nothing.
    if !analysis.capability.returns_raw_content() && review.parse.is_none() {
        for rule in review
            .rules
            .iter()
            .filter(|rule| rule.source.start() == Start::Output && rule.jq.is_none())
        {
            generator.add_for_rule(rule);
        }
        generator.add_the_rest();
    }
    generator.samples.extend(generated_texts(review, analysis));
    if analysis.capability.kind.is_mcp() {
        let error = ToolResult::error_text("Something went wrong.");
        generator.samples.push(generated("text-only error", error));
    }
    generator.samples.extend(generated_errors(review));
    generator.samples
}

pub(super) fn generated(name: &str, result: ToolResult) -> Sample {
    Sample {
        kind: SampleKind::Generated,
        ..Sample::new(name.to_owned(), Arc::new(result))
    }
}

struct Generator<'a> {
    analysis: &'a ToolAnalysis,
    usual_outcome: &'a str,
    /// The sample of a call with nothing the matter comes first.
    samples: Vec<Sample>,
    reached: HashSet<&'a str>,
    attempts: usize,
    /// What a result must be like to get past the rules so far.
    to_pass: Vec<FieldGoal>,
}

impl<'a> Generator<'a> {
    fn add_for_rule(&mut self, rule: &'a Rule) {
        let mut passing = Vec::new();
        for arm in rule.live_arms(Possible::at(self.analysis, &rule.source)) {
            match rule.outcome(arm) {
                Some(outcome) => self.add_for_arm(rule, arm, outcome),
                None => passing.push(arm),
            }
        }
        self.to_pass.push(goal(rule, &passing));
    }

    fn add_for_arm(&mut self, rule: &Rule, arm: Arm, outcome: &'a str) {
        let has_enough = self.reached.len() >= MAX_GENERATED || self.attempts >= MAX_ATTEMPTS;
        if has_enough || self.reached.contains(outcome) {
            return;
        }
        self.attempts += 1;
        let goals = [&self.to_pass[..], &[goal(rule, &[arm])]].concat();
        let example = make_example(self.schema(), Fill::Optional, &goals);
        if !example.meets_goals {
            return;
        }
        let name = match arm {
            Arm::Case(position) => case_name(rule, position),
            Arm::Otherwise => format!("{} set", rule.source),
            Arm::Absent => format!("{} absent", rule.source),
        };
        self.reached.insert(outcome);
        let place = if outcome == self.usual_outcome {
            0
        } else {
            self.samples.len()
        };
        self.samples
            .insert(place, self.success(&name, example.value));
    }

    /// The result that passes every rule, the smallest one, and one for each other declared outcome.
    fn add_the_rest(&mut self) {
        let typical = make_example(self.schema(), Fill::Optional, &self.to_pass);
        if typical.meets_goals || self.samples.is_empty() {
            self.samples
                .insert(0, self.success("typical", typical.value.clone()));
        }
        let least = make_example(self.schema(), Fill::Required, &[]).value;
        let has_optional_fields = if self.to_pass.is_empty() {
            least != typical.value
        } else {
            least != make_example(self.schema(), Fill::Optional, &[]).value
        };
        if has_optional_fields {
            self.samples.push(self.success("optional left out", least));
        }
        let capability = &self.analysis.capability;
        let others = capability
            .outcomes
            .iter()
            .filter(|outcome| *outcome != capability.main_outcome());
        for outcome in others.take(MAX_GENERATED) {
            let result = self.result(outcome, typical.value.clone());
            self.samples
                .push(generated(&format!("{outcome} with data"), result));
        }
    }

    fn schema(&self) -> &'a Value {
        &self.analysis.capability.output_schema
    }

    fn success(&self, name: &str, output: Value) -> Sample {
        generated(
            name,
            self.result(self.analysis.capability.main_outcome(), output),
        )
    }

    fn result(&self, outcome: &str, output: Value) -> ToolResult {
        if !self.analysis.capability.kind.is_mcp() {
            let outcome = outcome.to_owned();
            return ResultBody::Wf { outcome, output }.into();
        }
        ToolResult::from(ResultBody::Mcp {
            content: Vec::new(),
            structured: Some(output),
            is_error: outcome == ERROR,
        })
    }
}

/// `success = false`, `status ≥ 400`.
pub(super) fn case_name(rule: &Rule, position: usize) -> String {
    match &rule.cases[position].test {
        test @ Test::Equals(_) => format!("{} = {test}", rule.source),
        test => format!("{} {test}", rule.source),
    }
}

/// Values near the rule's tests that take this arm.
pub(super) fn values_taking(rule: &Rule, arm: Arm) -> impl Iterator<Item = Value> {
    let edges = rule.cases.iter().flat_map(|case| case.test.edge_values());
    let cases = CaseIndex::of(rule);
    edges.filter(move |value| cases.arm_for(value) == arm)
}

/// A value that takes one of these arms. Real values are preferred to missing ones.
fn goal(rule: &Rule, arms: &[Arm]) -> FieldGoal {
    let mut accepts = Vec::new();
    for &arm in arms {
        match arm {
            Arm::Case(position) => match rule.cases[position].test.equal_to() {
                Some(value) => accepts.push(GoalValue::Equal(value.clone())),
                None => accepts.extend(values_taking(rule, arm).map(GoalValue::Equal)),
            },
            // No single value can be named for a range to differ from.
            Arm::Otherwise if rule.cases.iter().any(|case| case.test.bound().is_some()) => {
                accepts.extend(values_taking(rule, arm).map(GoalValue::Equal));
            }
            Arm::Otherwise => {
                let named = rule.cases.iter().flat_map(|case| case.test.edge_values());
                accepts.push(GoalValue::OtherThan(named.collect()));
            }
            Arm::Absent => accepts.push(GoalValue::Missing),
        }
    }
    FieldGoal {
        path: rule.source.clone(),
        accepts,
    }
}
