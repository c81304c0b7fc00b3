//! Runs a draft as wf would, with a recorded result in place of the capability.

mod lint;
mod memory;

pub use lint::check_draft;
use memory::Memory;
use serde_json::Value;

use super::draft::{Draft, Step, StepId};
use super::handover::{Cause, Failure, WfAnswer, hand_over};
use super::helpers::Helper;
use crate::capability::{OK, ToolResult};
use crate::hints::ToolAnalysis;
use crate::plan::Given;
use crate::schema::validate;

/// Besides one visit to each step, a run may take this many before it counts as a loop.
const STEP_LIMIT: usize = 1000;

#[derive(Debug, Clone, PartialEq)]
pub struct Simulation {
    /// The steps taken, in order.
    pub steps: Vec<StepId>,
    /// What the capability was called with, if the run got that far.
    pub arguments: Option<Value>,
    /// Whether wf handed the capability's result over to the steps after the call.
    pub passed_the_call: bool,
    pub result: Result<WfAnswer, Failure>,
}

pub fn simulate(
    draft: &Draft,
    analysis: &ToolAnalysis,
    given: &Given,
    result: &ToolResult,
) -> Simulation {
    let mut engine = Engine {
        draft,
        analysis,
        given,
        result,
        memory: Memory::new(draft, given.value()),
        steps: Vec::new(),
        arguments: None,
        passed_the_call: false,
    };
    let result = engine.run();
    Simulation {
        steps: engine.steps,
        arguments: engine.arguments,
        passed_the_call: engine.passed_the_call,
        result,
    }
}

struct Engine<'a> {
    draft: &'a Draft,
    analysis: &'a ToolAnalysis,
    given: &'a Given,
    result: &'a ToolResult,
    memory: Memory<'a>,
    steps: Vec<StepId>,
    arguments: Option<Value>,
    passed_the_call: bool,
}

fn step_fails(id: &str, why: impl std::fmt::Display) -> Failure {
    Cause::Wrapper.fail(format!("step {id}: {why}"))
}

impl Engine<'_> {
    fn run(&mut self) -> Result<WfAnswer, Failure> {
        let draft = self.draft;
        self.given.check(&draft.input_schema).map_err(|misfit| {
            let cause = if misfit.is_the_schemas_fault {
                Cause::WfLimit
            } else {
                Cause::Sample
            };
            cause.fail(format!(
                "the input does not fit the wrapper's input schema: {misfit}"
            ))
        })?;
        let mut id = draft.start.clone();
        for _ in 0..=STEP_LIMIT + draft.steps.len() {
            self.steps.push(id.clone());
            if let Some(outcome) = draft.outcome_at(&id) {
                return Ok(WfAnswer {
                    outcome: outcome.to_owned(),
                    output: self.output().map_err(|why| Cause::Wrapper.fail(why))?,
                });
            }
            id = self.step(&id)?;
        }
        Err(Cause::Wrapper.fail(format!(
            "the draft loops: stopped at the step limit of {STEP_LIMIT}"
        )))
    }

    /// Runs one step, and gives the next.
    fn step(&mut self, id: &str) -> Result<StepId, Failure> {
        let fails = |why: String| step_fails(id, why);
        let step = self
            .draft
            .steps
            .get(id)
            .ok_or_else(|| step_fails(id, "no such step"))?;
        if let Some(branches) = step.branches() {
            for clause in branches.clauses {
                if self.memory.holds(&clause.test).map_err(fails)? {
                    return Ok(clause.then);
                }
            }
            return Ok(branches.default.clone());
        }
        let input = self.memory.gather(step.inputs()).map_err(fails)?;
        let WfAnswer { outcome, output } = match Helper::of(step) {
            Some(helper) => WfAnswer {
                outcome: OK.to_owned(),
                output: helper
                    .call(input)
                    .map_err(|problem| step_fails(id, problem))?,
            },
            None => self.call_capability(id, step, input)?,
        };
        self.memory.store(step.writes(), &output).map_err(fails)?;
        let route = self
            .draft
            .routes
            .get(id)
            .and_then(|routes| routes.get(&outcome));
        route
            .cloned()
            .ok_or_else(|| fails(format!("no route for the outcome {outcome}")))
    }

    fn call_capability(
        &mut self,
        id: &str,
        step: &Step,
        arguments: Value,
    ) -> Result<WfAnswer, Failure> {
        // A subgraph step has schemas of its own, which wf checks as well as the capability's.
        let (step_input, step_output) = match step {
            Step::Subgraph(subgraph) => (&*subgraph.input_schema, &*subgraph.output_schema),
            _ => (&Value::Null, &Value::Null),
        };
        if !self.given.is_made_up() {
            for schema in [step_input, &self.analysis.capability.input_schema] {
                check_if_declared(schema, &arguments).map_err(|misfit| {
                    step_fails(
                        id,
                        format!("the arguments do not fit the input schema: {misfit}"),
                    )
                })?;
            }
        }
        self.arguments = Some(arguments);
        let answer = hand_over(self.analysis, self.result)?;
        check_if_declared(step_output, &answer.output).map_err(|misfit| {
            step_fails(
                id,
                format!("the result does not fit the step's output schema: {misfit}"),
            )
        })?;
        self.passed_the_call = true;
        Ok(answer)
    }

    fn output(&self) -> Result<Value, String> {
        let output = if self.draft.output.is_empty() {
            self.memory.fields_named_in(&self.draft.output_schema)
        } else {
            let gathered = self.memory.gather(&self.draft.output);
            gathered.map_err(|why| format!("the draft's output: {why}"))?
        };
        validate(&self.draft.output_schema, &output).map_err(|misfit| {
            format!("the output does not fit the wrapper's output schema: {misfit}")
        })?;
        Ok(output)
    }
}

fn check_if_declared(schema: &Value, value: &Value) -> Result<(), crate::schema::Misfit> {
    if schema.is_null() {
        Ok(())
    } else {
        validate(schema, value)
    }
}
