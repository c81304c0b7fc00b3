//! Refuses a draft that wf would not accept, or that holds something a dry run cannot do.

use std::collections::HashSet;

use serde_json::{Map, Value};

use crate::capability::{Capability, Kind, OK};
use crate::problem::{Result, problem};
use crate::schema::FieldPath;
use crate::wf::draft::{
    Binding, Condition, Draft, END, MatchCase, Operand, Routes, Step, Subgraph, Write,
};
use crate::wf::helpers::Helper;
use crate::wf::paths::{GraphPath, Store};

const WF_REJECTS: &str = "wf would reject this draft.";

pub fn check_draft(draft: &Draft, capability: &Capability) -> Result<()> {
    let lint = Lint {
        draft,
        capability,
        outcomes: draft.outcomes.iter().map(String::as_str).collect(),
    };
    lint.destination(&draft.start)
        .map_err(|problem| problem.at("start"))?;
    lint.bindings(&draft.output, &names_in(&draft.output_schema))
        .map_err(|problem| problem.at("output"))?;
    lint.reducers()?;
    let reachable = draft.reachable_steps();
    for (id, step) in &draft.steps {
        // wf asks for routes only of the steps that a run can get to.
        let needs_routes = reachable.contains(id);
        lint.step(id, step, needs_routes)
            .map_err(|problem| problem.at(format_args!("steps.{id}")))?;
    }
    Ok(())
}

/// What a step's bindings and routes are checked against.
struct Signature<'a> {
    inputs: HashSet<&'a str>,
    outputs: HashSet<&'a str>,
    outcomes: Vec<&'a str>,
}

struct Lint<'a> {
    draft: &'a Draft,
    capability: &'a Capability,
    /// Those that the draft declares.
    outcomes: HashSet<&'a str>,
}

impl<'a> Lint<'a> {
    fn reducers(&self) -> Result<()> {
        let fields = self.draft.state_schema["properties"].as_object();
        for (name, field) in fields.into_iter().flatten() {
            if let Some(reducer) = field
                .get("reducer")
                .filter(|reducer| *reducer != "wf.std.replace")
            {
                let place = format!("state_schema.properties.{name}");
                return Err(problem!("a dry run has no reducer {reducer}").at(place));
            }
        }
        Ok(())
    }

    fn step(&self, id: &str, step: &'a Step, needs_routes: bool) -> Result<()> {
        for next in self.draft.successors(id) {
            self.destination(&next)?;
        }
        let signature = match step {
            Step::Call(call) => self.signature_of_call(&call.capability)?,
            Step::Subgraph(subgraph) => self.signature_of_subgraph(subgraph)?,
            Step::End(end) => return self.outcome(&end.outcome),
            Step::When(_) | Step::Choose(_) | Step::Match(_) => return self.deciding_step(step),
        };
        self.bindings(step.inputs(), &signature.inputs)?;
        self.writes(step.writes(), &signature.outputs)?;
        let no_routes = Routes::new();
        let routes = self.draft.routes.get(id).unwrap_or(&no_routes);
        if needs_routes {
            every_outcome_is_routed(routes, &signature.outcomes)?;
        }
        every_route_is_an_outcome(routes, &signature.outcomes)
    }

    fn signature_of_call(&self, called: &str) -> Result<Signature<'a>> {
        if let Some(helper) = Helper::named(called) {
            return Ok(Signature {
                inputs: helper.input_names().iter().copied().collect(),
                outputs: helper.output_names().iter().copied().collect(),
                outcomes: vec![OK],
            });
        }
        let capability = self.capability;
        if !crate::capability::answers_to(&capability.name, called) {
            let helpers = Helper::ALL.map(Helper::name).join(", ");
            return Err(problem!("a dry run cannot call {called}")
                .next(format_args!("It has {} and {helpers}.", capability.name)));
        }
        if capability.is_saved_wrapper() {
            return Err(problem!("`use` cannot name a saved wrapper").next("Use a subgraph step."));
        }
        Ok(Signature {
            inputs: names_in(&capability.input_schema),
            outputs: names_in(&capability.output_schema),
            outcomes: capability.call_outcomes(),
        })
    }

    fn signature_of_subgraph(&self, subgraph: &'a Subgraph) -> Result<Signature<'a>> {
        if self.capability.kind != Kind::SavedWrapper(subgraph.workflow.clone()) {
            return Err(
                problem!("a dry run cannot call {}", subgraph.workflow.name())
                    .next("Give it as the source."),
            );
        }
        Ok(Signature {
            inputs: names_in(&subgraph.input_schema),
            outputs: names_in(&subgraph.output_schema),
            outcomes: subgraph.outcomes.iter().map(String::as_str).collect(),
        })
    }

    fn deciding_step(&self, step: &Step) -> Result<()> {
        if let Step::Match(by_value) = step
            && !by_value.cases.iter().all(MatchCase::is_scalar)
        {
            return Err(
                problem!("wf cannot match on a list or an object").next("Use `choose` with `eq`.")
            );
        }
        let clauses = step.branches().map(|branches| branches.clauses);
        clauses
            .iter()
            .flatten()
            .try_for_each(|clause| self.condition(&clause.test))
    }

    fn destination(&self, id: &str) -> Result<()> {
        if id == END {
            return self.outcome(OK);
        }
        if self.draft.steps.contains_key(id) {
            return Ok(());
        }
        Err(problem!("leads to {id}, which is no step").next("Add the step, or correct the name."))
    }

    fn outcome(&self, outcome: &str) -> Result<()> {
        if self.outcomes.contains(outcome) {
            return Ok(());
        }
        Err(
            problem!("ends in {outcome}, which the draft does not declare")
                .next("Add it to \"outcomes\"."),
        )
    }

    fn bindings(&self, bindings: &[Binding], targets: &HashSet<&str>) -> Result<()> {
        no_overlap(bindings.iter().map(|binding| &binding.target.0))?;
        for binding in bindings {
            declared(
                &binding.target.0,
                |name| targets.contains(name),
                "the target's schema",
            )?;
            self.operand(&binding.from)?;
        }
        Ok(())
    }

    fn writes(&self, writes: &[Write], sources: &HashSet<&str>) -> Result<()> {
        no_overlap(writes.iter().map(|write| &write.target.path))?;
        // A projection leaves out fields that the capability itself declares.
        let is_source = |name: &str| sources.contains(name) || self.capability.projected;
        for write in writes {
            declared(&write.source.0, is_source, "the call's output schema")?;
            if write.target.store != Store::State || write.target.path.is_root() {
                return Err(problem!("{} is not a state field", write.target));
            }
            self.graph_path(&write.target)?;
        }
        Ok(())
    }

    fn operand(&self, operand: &Operand) -> Result<()> {
        match operand {
            Operand::Path(path) => self.graph_path(path),
            Operand::Value(_) => Ok(()),
        }
    }

    fn graph_path(&self, place: &GraphPath) -> Result<()> {
        let (schema, key) = match place.store {
            Store::Input => (&*self.draft.input_schema, "input_schema"),
            Store::State => (&self.draft.state_schema, "state_schema"),
        };
        declared(
            &place.path,
            |name| schema["properties"].get(name).is_some(),
            key,
        )
    }

    fn condition(&self, condition: &Condition) -> Result<()> {
        use Condition::{And, Eq, Exists, Ge, Gt, Le, Lt, Ne, Not, Or};
        match condition {
            Eq(pair) | Ne(pair) | Gt(pair) | Ge(pair) | Lt(pair) | Le(pair) => {
                self.operand(&pair.left)?;
                self.operand(&pair.right)
            }
            Exists { path } => self.graph_path(path),
            Not { arg } => self.condition(arg),
            And { args } | Or { args } => args.iter().try_for_each(|arg| self.condition(arg)),
        }
    }
}

fn names_in(schema: &Value) -> HashSet<&str> {
    let properties = schema["properties"].as_object().into_iter();
    properties.flat_map(Map::keys).map(String::as_str).collect()
}

/// wf checks only the first name of a path against the schema.
fn declared(path: &FieldPath, is_known: impl Fn(&str) -> bool, by: &str) -> Result<()> {
    match path.first() {
        Some(first) if !is_known(first) => {
            Err(problem!("{first} is not declared by {by}").next(WF_REJECTS))
        }
        _ => Ok(()),
    }
}

fn no_overlap<'a>(targets: impl Iterator<Item = &'a FieldPath>) -> Result<()> {
    let mut targets: Vec<_> = targets.collect();
    // Sorted, a path stands right before those inside it.
    targets.sort();
    match targets.windows(2).find(|pair| pair[0].covers(pair[1])) {
        Some(pair) => Err(problem!("two targets overlap at {}", pair[1]).next(WF_REJECTS)),
        None => Ok(()),
    }
}

fn every_outcome_is_routed(routes: &Routes, outcomes: &[&str]) -> Result<()> {
    match outcomes
        .iter()
        .find(|outcome| !routes.contains_key(**outcome))
    {
        Some(outcome) => {
            Err(problem!("no route for the outcome {outcome}").next("Add one under \"routes\"."))
        }
        None => Ok(()),
    }
}

fn every_route_is_an_outcome(routes: &Routes, outcomes: &[&str]) -> Result<()> {
    match routes
        .keys()
        .find(|routed| !outcomes.contains(&routed.as_str()))
    {
        Some(routed) => Err(
            problem!("has a route for {routed}, which is none of its outcomes")
                .next("Remove the route."),
        ),
        None => Ok(()),
    }
}
