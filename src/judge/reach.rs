//! Finds the rules and outcomes that no result can reach.

use std::collections::{HashMap, HashSet};

use super::Judge;
use crate::matching::Test;
use crate::review::{Arm, CaseIndex, Possible, Rule};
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

impl Unreachable {
    pub(super) fn subject(&self) -> String {
        match self {
            Self::Rule(path) => format!("The rule on {path}"),
            Self::Outcome { outcome, .. } | Self::Default(outcome) => outcome.clone(),
        }
    }

    pub(super) fn reason(&self) -> String {
        match self {
            Self::Rule(_) => "the rules before it end every run that it could match".to_owned(),
            Self::Outcome { source, value, .. } => {
                format!("no result gets to the rule on {source} with {value}")
            }
            Self::Default(_) => "it is the default, and the rules end every run".to_owned(),
        }
    }
}

impl Rule {
    fn ends_any(&self, arms: &[Arm]) -> bool {
        arms.iter().any(|arm| !self.passes(*arm))
    }

    fn passes(&self, arm: Arm) -> bool {
        self.outcome(arm).is_none()
    }
}

impl Judge<'_> {
    pub fn unreachable(&self) -> Vec<Unreachable> {
        let mut found = Vec::new();
        let mut any_get_here = true;
        let mut earlier: HashMap<&FieldPath, Vec<&Rule>> = HashMap::new();
        for rule in &self.review.rules {
            let mut possible = Possible::for_rule(self.analysis, rule);
            // A result that breaks its schema is no success on `serve`, but can still be a named failure.
            let if_absent = rule.if_absent.as_deref();
            possible.can_be_missing |= !self.review.kind.is_on_wf()
                && if_absent.is_some_and(|outcome| self.review.is_failure(outcome));
            let by_itself = rule.live_arms(possible);
            let mut live = if any_get_here {
                by_itself.clone()
            } else {
                Vec::new()
            };
            // Only a rule on the same field, or on one around it, says anything about this value.
            for holder in rule.source.ancestry().filter(|_| rule.jq.is_none()) {
                for before in earlier.get(&holder).into_iter().flatten() {
                    let cases = CaseIndex::of(before);
                    live.retain(|arm| gets_past(before, &cases, rule, *arm));
                }
            }
            if rule.ends_any(&by_itself) && !rule.ends_any(&live) {
                found.push(Unreachable::Rule(rule.source.clone()));
            } else {
                found.extend(dead_outcomes(rule, &live));
            }
            any_get_here = live.iter().any(|arm| rule.passes(*arm));
            if rule.jq.is_none() {
                earlier.entry(&rule.source).or_default().push(rule);
            }
        }
        if let Some(outcome) = self
            .review
            .default_outcome
            .clone()
            .filter(|_| !any_get_here)
        {
            found.push(Unreachable::Default(outcome));
        }
        found
    }
}

fn dead_outcomes(rule: &Rule, live: &[Arm]) -> Vec<Unreachable> {
    let live: HashSet<Arm> = live.iter().copied().collect();
    let dead = |arm| {
        Some(Unreachable::Outcome {
            outcome: rule.outcome(arm)?.to_owned(),
            source: rule.source.clone(),
            value: rule.label(arm),
        })
    };
    rule.arms()
        .filter(|arm| !live.contains(arm))
        .filter_map(dead)
        .collect()
}

/// Whether a result can pass `before`, which is on the same field or one around it, and then take `arm`.
fn gets_past(before: &Rule, cases_before: &CaseIndex, rule: &Rule, arm: Arm) -> bool {
    let mut let_through = before.cases.iter().filter(|case| case.outcome.is_none());
    if before.source != rule.source {
        let inner = rule.source.tail(before.source.depth());
        return arm == Arm::Absent
            || before.passes(Arm::Otherwise)
            || let_through.any(|case| {
                case.test
                    .equal_to()
                    .is_some_and(|value| inner.find(value).is_some())
            });
    }
    match arm {
        Arm::Absent => before.passes(Arm::Absent),
        Arm::Case(position) => match &rule.cases[position].test {
            Test::Equals(value) => before.passes(cases_before.arm_for(value)),
            test => {
                let covering = cases_before.first_covering(test);
                let_through.next().is_some() || covering.is_none() && before.passes(Arm::Otherwise)
            }
        },
        Arm::Otherwise => {
            let own = CaseIndex::of(rule);
            before.passes(Arm::Otherwise)
                || let_through.any(|case| own.first_covering(&case.test).is_none())
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::review::testing::{analysis, object, path, review};

    fn unreachable(decisions: Value) -> Vec<Unreachable> {
        let analysis = analysis(object(json!({
            "ok": {"type": "boolean"},
            "state": {"enum": ["up", "down"]},
            "error": {"type": ["object", "null"], "properties": {"code": {"type": "integer"}}},
        })));
        Judge::new(&review(decisions), &analysis).unreachable()
    }

    fn rule(source: &str, value: Value, outcome: &str) -> Value {
        json!({"source": source, "cases": [{"equals": value, "outcome": outcome}]})
    }

    #[test]
    fn a_value_that_the_schema_rules_out_is_never_reached() {
        let mut on_state = rule("output.state", json!("lost"), "lost");
        on_state["if_absent"] = json!("unknown");
        let outcome = |value: &str, outcome: &str| Unreachable::Outcome {
            source: path("state"),
            value: value.to_owned(),
            outcome: outcome.to_owned(),
        };
        assert_eq!(
            unreachable(json!({"rules": [on_state]})),
            [
                outcome("\"lost\"", "lost"),
                outcome("absent or null", "unknown")
            ]
        );
    }

    #[test]
    fn nothing_gets_past_a_rule_that_ends_every_value() {
        let mut first = rule("output.ok", json!(true), "fine");
        let second = rule("output.state", json!("up"), "up");
        let decisions =
            |first: &Value| json!({"rules": [first, second], "default_outcome": "rest"});
        assert_eq!(unreachable(decisions(&first)), []);
        first["otherwise"] = json!("failure");
        assert_eq!(
            unreachable(decisions(&first)),
            [
                Unreachable::Rule(path("state")),
                Unreachable::Default("rest".into())
            ]
        );
    }

    #[test]
    fn a_field_is_reached_before_the_one_that_holds_it_and_not_after() {
        let outer = json!({"source": "output.error", "otherwise": "failure"});
        let inner = rule("output.error.code", json!(429), "slow_down");
        assert_eq!(unreachable(json!({"rules": [inner, outer]})), []);
        assert_eq!(
            unreachable(json!({"rules": [outer, inner]})),
            [Unreachable::Rule(path("error.code"))]
        );
    }

    #[test]
    fn a_second_rule_on_a_field_gets_only_what_the_first_lets_through() {
        let up = rule("output.state", json!("up"), "up");
        let down = rule("output.state", json!("down"), "down");
        assert_eq!(unreachable(json!({"rules": [up, down]})), []);
        assert_eq!(
            unreachable(json!({"rules": [up, up]})),
            [Unreachable::Rule(path("state"))]
        );
    }
}
