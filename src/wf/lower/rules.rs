//! One deciding step for each rule, in the plainest form that is right.

use serde_json::Value;

use super::Builder;
use crate::review::{Arm, Concern, Rule};
use crate::schema::JsonType;
use crate::text::{slug, some_of};
use crate::wf::draft::{Choose, Clause, Condition, Match, MatchCase, Step, StepId, When};
use crate::wf::flow::value_label;

impl Builder<'_> {
    pub(super) fn rule(&mut self, rule: &Rule, next: StepId) -> StepId {
        let live = rule.live_arms(self.subject);
        let mut target = |arm| {
            rule.outcome(arm)
                .map_or_else(|| next.clone(), |outcome| self.end(outcome))
        };
        let mut cases: Vec<MatchCase> = Vec::new();
        let (mut otherwise, mut absent) = (None, None);
        for &arm in &live {
            match arm {
                Arm::Case(n) => cases.push(MatchCase {
                    equals: rule.cases[n].equals.clone(),
                    then: target(arm),
                }),
                Arm::Otherwise => otherwise = Some(target(arm)),
                Arm::Absent => absent = Some(target(arm)),
            }
        }
        // wf has checked the result against the schema, so where the cases cover it the last needs no test.
        let default = otherwise
            .or(cases.last().map(|case| case.then.clone()))
            .or(absent.clone())
            .unwrap_or(next);
        let defaulted = cases
            .iter()
            .filter(|case| case.then == default)
            .map(|case| value_label(&case.equals));
        let absent_too = absent
            .iter()
            .filter(|then| **then == default)
            .map(|_| "absent".to_owned());
        let default_label = if live.contains(&Arm::Otherwise) {
            "else".to_owned()
        } else {
            some_of(defaulted.chain(absent_too), 4)
        };
        cases.retain(|case| case.then != default);
        let takes_null = self.subject.types_at(&rule.source).has(JsonType::Null);
        if let Some(then) = absent.clone().filter(|then| takes_null && *then != default) {
            cases.insert(
                0,
                MatchCase {
                    equals: Value::Null,
                    then,
                },
            );
        }
        let guard = absent.filter(|then| {
            !self.subject.is_certain(&rule.source) && (*then != default || !cases.is_empty())
        });
        if guard.is_none() && cases.is_empty() {
            return default;
        }

        let value = self.state.locate(&rule.source);
        // `match` takes no list or object as a case.
        let step = if guard.is_none()
            && cases.len() > 1
            && cases
                .iter()
                .all(|case| !case.equals.is_array() && !case.equals.is_object())
        {
            Step::Match(Match {
                value,
                cases,
                default,
            })
        } else {
            let guard = guard.map(|then| Clause {
                test: Condition::absent(&value),
                then,
            });
            let tests = cases.into_iter().map(|case| Clause {
                test: Condition::equals(&value, case.equals),
                then: case.then,
            });
            match <[Clause; 1]>::try_from(guard.into_iter().chain(tests).collect::<Vec<_>>()) {
                Ok([Clause { test, then }]) => Step::When(When {
                    test,
                    then,
                    otherwise: default,
                }),
                Err(clauses) => Step::Choose(Choose { clauses, default }),
            }
        };
        let name = format!("route_{}", slug(&rule.source.names().join("_")));
        let id = self.add(
            &name,
            step,
            Concern::Rule(rule.source.clone()),
            rule.source.to_string(),
        );
        self.purposes
            .entry(id.clone())
            .and_modify(|purpose| purpose.default_label = default_label);
        id
    }
}
