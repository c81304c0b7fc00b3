//! One deciding step for each rule, in the plainest form that is right.

use serde_json::{Number, Value};

use super::builder::Builder;
use crate::matching::Test;
use crate::review::{Arm, Rule};
use crate::schema::{JsonType, Start};
use crate::text::slug;
use crate::wf::draft::{
    Choose, Clause, Condition, Match, MatchCase, Operand, Operands, Step, StepId, When,
};
use crate::wf::paths::GraphPath;
use crate::wf::presence::{is_certain, possible_on_wf};

struct Branch {
    test: Test,
    then: StepId,
}

/// Where each arm of a rule leads. Arms that no result can take on wf are left out.
#[derive(Default)]
struct ArmTargets {
    cases: Vec<Branch>,
    otherwise: Option<StepId>,
    absent: Option<StepId>,
}

/// The tests that a rule needs, in order.
struct Branching {
    /// Where an absent value leads, if it must be tested for before anything is compared.
    if_absent: Option<StepId>,
    cases: Vec<Branch>,
    default: StepId,
}

impl Builder<'_> {
    /// Adds the steps of all rules, and gives the first.
    pub fn rules(&mut self) -> StepId {
        let mut next = self.end(&self.plan.default_outcome);
        for rule in self.plan.rules.iter().rev() {
            next = self.rule(rule, next);
        }
        next
    }

    fn rule(&mut self, rule: &Rule, next: StepId) -> StepId {
        let targets = self.targets(rule, &next);
        let branching = self.branching(rule, targets, next);
        if branching.if_absent.is_none() && branching.cases.is_empty() {
            return branching.default;
        }
        let step = branching.into_step(self.state.locate(&rule.source));
        let name = match rule.source.start() {
            Start::Text => "route_text".to_owned(),
            _ => format!("route_{}", slug(&rule.source.joined("_"))),
        };
        self.add(&name, step)
    }

    fn targets(&mut self, rule: &Rule, next: &StepId) -> ArmTargets {
        let mut targets = ArmTargets::default();
        for arm in rule.live_arms(possible_on_wf(self.analysis, &rule.source)) {
            let then = match rule.outcome(arm) {
                Some(outcome) => self.end(outcome),
                None => next.clone(),
            };
            match arm {
                Arm::Case(position) => {
                    let test = rule.cases[position].test.clone();
                    targets.cases.push(Branch { test, then });
                }
                Arm::Otherwise => targets.otherwise = Some(then),
                Arm::Absent => targets.absent = Some(then),
            }
        }
        targets
    }

    fn branching(&self, rule: &Rule, targets: ArmTargets, next: StepId) -> Branching {
        let ArmTargets {
            mut cases,
            otherwise,
            absent,
        } = targets;
        // wf has checked the result against the schema, so where the cases cover it the last needs no test.
        let last_case = cases.last().map(|case| case.then.clone());
        let default = otherwise.or(last_case).or(absent.clone()).unwrap_or(next);
        // Ranges can overlap, so a case that leads to the default may have to shield later ones.
        let compares = cases.iter().any(|case| case.test.bound().is_some());
        if compares {
            while cases.pop_if(|case| case.then == default).is_some() {}
        } else {
            cases.retain(|case| case.then != default);
        }

        let takes_null = self.analysis.types_at(&rule.source).has(JsonType::Null);
        // wf cannot order a null against a number, and fails the run.
        let needs_null_test = |then: &StepId| takes_null && (*then != default || compares);
        if let Some(then) = absent.clone().filter(needs_null_test) {
            let test = Test::Equals(Value::Null);
            cases.insert(0, Branch { test, then });
        }
        // Comparing an absent value fails the run, so any comparison needs the test for absence too.
        let matters = |then: &StepId| *then != default || !cases.is_empty();
        let if_absent = absent
            .filter(matters)
            .filter(|_| !is_certain(self.analysis, &rule.source));
        Branching {
            if_absent,
            cases,
            default,
        }
    }
}

impl Branch {
    fn as_scalar_case(&self) -> Option<MatchCase> {
        let case = MatchCase {
            equals: self.test.equal_to()?.clone(),
            then: self.then.clone(),
        };
        case.is_scalar().then_some(case)
    }
}

fn condition(value: &GraphPath, test: Test) -> Option<Condition> {
    let against = |bound: Number| Operands {
        left: Operand::Path(value.clone()),
        right: Operand::Value(bound.into()),
    };
    match test {
        Test::Equals(expected) => Some(Condition::equals(value, expected)),
        Test::Lt(bound) => Some(Condition::Lt(against(bound))),
        Test::Le(bound) => Some(Condition::Le(against(bound))),
        Test::Gt(bound) => Some(Condition::Gt(against(bound))),
        Test::Ge(bound) => Some(Condition::Ge(against(bound))),
        Test::StartsWith(_) | Test::Contains(_) | Test::Matches(_) | Test::LooksLike(_) => None,
    }
}

impl Branching {
    fn into_step(self, value: GraphPath) -> Step {
        let Self {
            if_absent,
            cases,
            default,
        } = self;
        let scalars: Option<Vec<MatchCase>> = cases.iter().map(Branch::as_scalar_case).collect();
        if let Some(cases) = scalars.filter(|cases| if_absent.is_none() && cases.len() > 1) {
            return Step::Match(Match {
                value,
                cases,
                default,
            });
        }
        let mut clauses = Vec::new();
        if let Some(then) = if_absent {
            clauses.push(Clause {
                test: Condition::absent(&value),
                then,
            });
        }
        for Branch { test, then } in cases {
            // A plan with a test that wf lacks is never lowered.
            clauses.extend(condition(&value, test).map(|test| Clause { test, then }));
        }
        match <[Clause; 1]>::try_from(clauses) {
            Ok([Clause { test, then }]) => Step::When(When {
                test,
                then,
                otherwise: default,
            }),
            Err(clauses) => Step::Choose(Choose { clauses, default }),
        }
    }
}
