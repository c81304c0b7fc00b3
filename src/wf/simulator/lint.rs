//! Refuses a draft that wf would not accept, or that holds something a dry run cannot do.

use std::collections::HashSet;

use serde_json::Value;

use crate::capability::{Capability, Kind, OK, answers_to};
use crate::problem::{Result, problem};
use crate::schema::FieldPath;
use crate::wf::draft::{Binding, Condition, Draft, END, Operand, Step};
use crate::wf::helpers::Helper;
use crate::wf::paths::{GraphPath, Root};

pub fn check_draft(draft: &Draft, capability: &Capability) -> Result<()> {
    let lint = Lint { draft, capability };
    lint.destination(&draft.start)
        .map_err(|problem| problem.at("start"))?;
    lint.bindings(&draft.output, &names_in(&draft.output_schema))
        .map_err(|problem| problem.at("output"))?;
    for (name, field) in draft.state_schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
    {
        if let Some(reducer) = field
            .get("reducer")
            .filter(|reducer| *reducer != "wf.std.replace")
        {
            return Err(problem!("a dry run has no reducer {reducer}")
                .at(format_args!("state_schema.properties.{name}")));
        }
    }
    let (mut reached, mut pending) = (HashSet::new(), vec![draft.start.clone()]);
    while let Some(id) = pending.pop() {
        if !reached.contains(&id) {
            pending.extend(draft.successors(&id));
            reached.insert(id);
        }
    }
    draft.steps.iter().try_for_each(|(id, step)| {
        lint.step(id, step, reached.contains(id))
            .map_err(|problem| problem.at(format_args!("steps.{id}")))
    })
}

fn names_in(schema: &Value) -> HashSet<&str> {
    schema["properties"]
        .as_object()
        .into_iter()
        .flat_map(|members| members.keys())
        .map(String::as_str)
        .collect()
}

fn declared(path: &FieldPath, is_known: impl Fn(&str) -> bool, by: &str) -> Result<()> {
    match path.names().first() {
        Some(first) if !is_known(first) => {
            Err(problem!("{first} is not declared by {by}").next("wf would reject this draft."))
        }
        _ => Ok(()),
    }
}

fn apart<'a>(targets: impl Iterator<Item = &'a FieldPath>) -> Result<()> {
    let mut targets: Vec<_> = targets.collect();
    targets.sort();
    match targets.windows(2).find(|pair| pair[0].covers(pair[1])) {
        Some(pair) => {
            Err(problem!("two targets overlap at {}", pair[1]).next("wf would reject this draft."))
        }
        None => Ok(()),
    }
}

struct Lint<'a> {
    draft: &'a Draft,
    capability: &'a Capability,
}

impl Lint<'_> {
    fn step(&self, id: &str, step: &Step, is_reached: bool) -> Result<()> {
        self.draft
            .successors(id)
            .iter()
            .try_for_each(|next| self.destination(next))?;
        let capability = self.capability;
        let own = || {
            (
                names_in(&capability.input_schema),
                names_in(&capability.output_schema),
                capability.call_outcomes(),
            )
        };
        let (inputs, outputs, outcomes) = match (step, Helper::of(step)) {
            (_, Some(helper)) => (
                helper.signature().0.iter().copied().collect(),
                helper.signature().1.iter().copied().collect(),
                vec![OK],
            ),
            (Step::Call(call), _)
                if capability.is_saved_wrapper() && call.capability == capability.name =>
            {
                return Err(
                    problem!("`use` cannot name a saved wrapper").next("Use a subgraph step.")
                );
            }
            (Step::Call(call), _) if answers_to(&capability.name, &call.capability) => own(),
            (Step::Call(call), _) => {
                let helpers = Helper::ALL.map(Helper::name).join(", ");
                return Err(problem!("a dry run cannot call {}", call.capability)
                    .next(format_args!("It has {} and {helpers}.", capability.name)));
            }
            (Step::Subgraph(step), _) => {
                if capability.kind
                    != (Kind::Saved {
                        artifact_id: step.workflow.artifact_id.clone(),
                        version: step.workflow.version,
                    })
                {
                    return Err(problem!(
                        "a dry run cannot call workflow.{}.v{}",
                        step.workflow.artifact_id,
                        step.workflow.version
                    )
                    .next("Give it as the source."));
                }
                (
                    names_in(&step.input_schema),
                    names_in(&step.output_schema),
                    step.outcomes.iter().map(String::as_str).collect(),
                )
            }
            (Step::End(end), _) => return self.outcome(&end.outcome),
            (Step::Match(by), _)
                if by
                    .cases
                    .iter()
                    .any(|case| case.equals.is_array() || case.equals.is_object()) =>
            {
                return Err(problem!("wf cannot match on a list or an object")
                    .next("Use `choose` with `eq`."));
            }
            _ => {
                return step
                    .branches()
                    .into_iter()
                    .flat_map(|(clauses, _)| clauses)
                    .try_for_each(|clause| self.condition(&clause.test));
            }
        };
        let (bindings, writes) = step.bindings().unwrap_or_default();
        self.bindings(bindings, &inputs)?;
        apart(writes.iter().map(|write| &write.target.path))?;
        for write in writes {
            declared(
                &write.source.0,
                |name| outputs.contains(name) || capability.projected,
                "the call's output schema",
            )?;
            if write.target.root != Root::State || write.target.path.is_root() {
                return Err(problem!("{} is not a state field", write.target));
            }
            self.graph_path(&write.target)?;
        }
        let routed: Vec<&str> = self
            .draft
            .routes
            .get(id)
            .into_iter()
            .flat_map(|routes| routes.keys())
            .map(String::as_str)
            .collect();
        match (
            outcomes
                .iter()
                .find(|outcome| is_reached && !routed.contains(outcome)),
            routed.iter().find(|outcome| !outcomes.contains(outcome)),
        ) {
            (Some(outcome), _) => {
                Err(problem!("no route for the outcome {outcome}")
                    .next("Add one under \"routes\"."))
            }
            (_, Some(outcome)) => Err(problem!(
                "has a route for {outcome}, which is none of its outcomes"
            )
            .next("Remove the route.")),
            _ => Ok(()),
        }
    }

    fn destination(&self, id: &str) -> Result<()> {
        match id {
            END => self.outcome(OK),
            _ if self.draft.steps.contains_key(id) => Ok(()),
            _ => Err(problem!("leads to {id}, which is no step")
                .next("Add the step, or correct the name.")),
        }
    }

    fn outcome(&self, outcome: &str) -> Result<()> {
        match self
            .draft
            .outcomes
            .iter()
            .any(|declared| declared == outcome)
        {
            true => Ok(()),
            false => Err(
                problem!("ends in {outcome}, which the draft does not declare")
                    .next("Add it to \"outcomes\"."),
            ),
        }
    }

    fn bindings(&self, bindings: &[Binding], targets: &HashSet<&str>) -> Result<()> {
        apart(bindings.iter().map(|binding| &binding.target.0))?;
        bindings.iter().try_for_each(|binding| {
            declared(
                &binding.target.0,
                |name| targets.contains(name),
                "the target's schema",
            )
            .and(self.operand(&binding.from))
        })
    }

    fn operand(&self, operand: &Operand) -> Result<()> {
        match operand {
            Operand::Path(path) => self.graph_path(path),
            Operand::Value(_) => Ok(()),
        }
    }

    fn graph_path(&self, at: &GraphPath) -> Result<()> {
        let (schema, by) = if at.root == Root::Input {
            (&*self.draft.input_schema, "input_schema")
        } else {
            (&self.draft.state_schema, "state_schema")
        };
        declared(
            &at.path,
            |name| schema["properties"].get(name).is_some(),
            by,
        )
    }

    fn condition(&self, condition: &Condition) -> Result<()> {
        use Condition::*;
        match condition {
            Eq(pair) | Ne(pair) | Gt(pair) | Ge(pair) | Lt(pair) | Le(pair) => {
                self.operand(&pair.left).and(self.operand(&pair.right))
            }
            Exists { path } => self.graph_path(path),
            Not { arg } => self.condition(arg),
            And { args } | Or { args } => args.iter().try_for_each(|arg| self.condition(arg)),
        }
    }
}
