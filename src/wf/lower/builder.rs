//! The steps and routes of a draft while it is being made.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde_json::Value;

use super::state::StateLayout;
use crate::capability::OK;
use crate::hints::ToolAnalysis;
use crate::plan::Plan;
use crate::text::slug;
use crate::wf::draft::{Choose, Clause, Condition, END, End, Routes, Step, StepId};
use crate::wf::paths::GraphPath;

pub struct Builder<'a> {
    pub plan: &'a Plan,
    pub analysis: &'a ToolAnalysis,
    pub state: StateLayout<'a>,
    pub steps: IndexMap<StepId, Step>,
    pub routes: IndexMap<StepId, Routes>,
    /// The step that ends in each outcome.
    ends: HashMap<String, StepId>,
}

/// Where a guard leads.
pub struct Guarded {
    pub if_present: StepId,
    pub if_missing: StepId,
}

impl<'a> Builder<'a> {
    pub fn new(plan: &'a Plan, state: StateLayout<'a>) -> Self {
        Self {
            plan,
            analysis: &plan.analysis,
            state,
            steps: IndexMap::new(),
            routes: IndexMap::new(),
            ends: HashMap::new(),
        }
    }

    /// Adds a step under a free id that is close to `name`.
    pub fn add(&mut self, name: &str, step: Step) -> StepId {
        let base = if step.is_deciding() {
            unlike_a_clause(slug(name))
        } else {
            slug(name)
        };
        let mut id = base.clone();
        let mut number = 1;
        while self.steps.contains_key(&id) {
            number += 1;
            id = format!("{base}{number}");
        }
        self.steps.insert(id.clone(), step);
        id
    }

    /// Adds a call of one of wf's helpers, which goes on to `next`.
    pub fn add_call(&mut self, name: &str, step: Step, next: StepId) -> StepId {
        let id = self.add(name, step);
        self.routes
            .insert(id.clone(), Routes::from([(OK.to_owned(), next)]));
        id
    }

    /// Adds a step that tells a value from one that is absent or null.
    pub fn add_guard(&mut self, name: &str, value: &GraphPath, ways: Guarded) -> StepId {
        // Comparing an absent value fails the run, so absence is ruled out first.
        let tests = [
            Condition::absent(value),
            Condition::equals(value, Value::Null),
        ];
        let clauses = tests.map(|test| Clause {
            test,
            then: ways.if_missing.clone(),
        });
        let step = Step::Choose(Choose {
            clauses: clauses.into(),
            default: ways.if_present,
        });
        self.add(name, step)
    }

    /// The step that ends a run in this outcome.
    pub fn end(&mut self, outcome: &str) -> StepId {
        if outcome == OK {
            return END.to_owned();
        }
        if let Some(id) = self.ends.get(outcome) {
            return id.clone();
        }
        let step = Step::End(End {
            outcome: outcome.to_owned(),
        });
        let id = self.add(&format!("end_{}", slug(outcome)), step);
        self.ends.insert(outcome.to_owned(), id.clone());
        id
    }
}

/// wf names the clauses of a step `x` as `x_2`, `x_3`, so no deciding step may be named like that.
fn unlike_a_clause(mut id: String) -> String {
    while let Some((stem, number)) = id.rsplit_once('_') {
        if !number.bytes().all(|byte| byte.is_ascii_digit()) {
            break;
        }
        id = format!("{stem}{number}");
    }
    id
}
