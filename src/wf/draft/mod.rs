//! The part of wf's draft format that wrappers use.

mod bindings;
mod steps;

use std::sync::Arc;

pub use bindings::{Binding, Condition, Operand, Operands, Write};
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use steps::{Call, Choose, Clause, End, Match, MatchCase, Step, Subgraph, When};

use super::helpers::Helper;
use crate::capability::OK;
use crate::json::typed;
use crate::problem::{Result, problem};
use crate::schema::with_plain_references;

/// The step that follows each outcome of one call.
pub type Routes = IndexMap<String, StepId>;
pub type StepId = String;

/// The step that calls the capability, as wf's scaffold names it.
pub const CALL: &str = "call";
/// The scaffold's step that fails the run.
pub const TOOL_ERROR: &str = "tool_error";
/// Where a route leads to finish with the outcome `ok`.
pub const END: &str = "__end__";

fn only_ok() -> Vec<String> {
    vec![OK.to_owned()]
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub name: String,
    pub input_schema: Arc<Value>,
    pub state_schema: Value,
    pub output_schema: Arc<Value>,
    #[serde(default = "only_ok")]
    pub outcomes: Vec<String>,
    #[serde(default)]
    pub output: Vec<Binding>,
    pub start: StepId,
    pub steps: IndexMap<StepId, Step>,
    #[serde(default)]
    pub routes: IndexMap<StepId, Routes>,
}

impl Draft {
    /// Reads a draft, bare or inside a workspace.
    pub fn from_json(value: Value) -> Result<Self> {
        let mut value = crate::capability::unwrap_rpc(value)?;
        if value.is_array() {
            return Err(problem!("this is a list, perhaps a patch, and not a draft")
                .next("Export with --format draft."));
        }
        let mut draft = value.get_mut("draft").map(Value::take).unwrap_or(value);
        for key in ["input_schema", "output_schema"] {
            if let Some(schema) = draft.get_mut(key) {
                *schema = with_plain_references(schema.take());
            }
        }
        typed(draft)
    }

    /// The capabilities that it calls, other than helpers.
    pub fn called(&self) -> Vec<String> {
        let name = |step: &Step| match step {
            Step::Call(call) if Helper::of(step).is_none() => Some(call.capability.clone()),
            Step::Subgraph(subgraph) => Some(subgraph.workflow.name()),
            _ => None,
        };
        self.steps.values().filter_map(name).collect()
    }

    /// The outcome of a run that gets to this step, if the step ends it.
    pub fn outcome_at(&self, id: &str) -> Option<&str> {
        match self.steps.get(id) {
            Some(Step::End(end)) => Some(&end.outcome),
            _ => (id == END).then_some(OK),
        }
    }

    /// The steps that can follow this one.
    pub fn successors(&self, id: &str) -> Vec<StepId> {
        let Some(branches) = self.steps.get(id).and_then(Step::branches) else {
            let routes = self.routes.get(id).into_iter();
            return routes.flat_map(Routes::values).cloned().collect();
        };
        let clauses = branches.clauses.into_iter().map(|clause| clause.then);
        clauses.chain([branches.default.clone()]).collect()
    }

    /// The steps that a run can get to, each branch to its end before the next.
    pub fn reachable_steps(&self) -> IndexSet<StepId> {
        let mut reached = IndexSet::new();
        let mut pending = vec![self.start.clone()];
        while let Some(id) = pending.pop() {
            if !reached.contains(&id) {
                pending.extend(self.successors(&id).into_iter().rev());
                reached.insert(id);
            }
        }
        reached
    }
}
