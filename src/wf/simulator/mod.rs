//! Runs a draft as wf would, with a recorded reply in place of the capability.

mod lint;
mod memory;

pub use lint::check_draft;
use memory::Memory;
use serde_json::{Value, json};

use super::draft::{Draft, Step, StepId};
use super::helpers::Helper;
use crate::capability::{Cause, Failure, OK, Reply};
use crate::hints::Subject;
use crate::json::pretty;
use crate::review::Ending;
use crate::schema::{Fill, example, validate};
use crate::text::visible;

/// Besides one visit to each step, a run may take this many before it counts as a loop.
const STEP_LIMIT: usize = 1000;

/// The wrapper's input.
#[derive(Debug, Clone, PartialEq)]
pub enum Given {
    Input(Value),
    /// Made up from the schema, so a misfit in it is nobody's fault and is not checked.
    Placeholder(Value),
}

impl Given {
    pub fn placeholder(draft: &Draft) -> Self {
        Self::Placeholder(example(&draft.input_schema, Fill::Required, &[]).0)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Visit {
    pub step: StepId,
    pub next: Option<StepId>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    pub steps: Vec<Visit>,
    /// What the capability was called with, if the run got that far.
    pub arguments: Option<Value>,
    /// The outcome and the output.
    pub result: Result<(String, Value), Failure>,
}

impl Run {
    pub fn ending(&self) -> Ending {
        self.result.as_ref().map_or(Ending::Fails, |(outcome, _)| {
            Ending::Outcome(outcome.clone())
        })
    }

    fn step_names(&self) -> Vec<&str> {
        self.steps.iter().map(|visit| visit.step.as_str()).collect()
    }

    /// The run as text: headings, each with lines of JSON laid out for `width` or a sentence.
    pub fn sections(
        &self,
        subject: &Subject,
        given: &Given,
        reply: &Reply,
        width: usize,
    ) -> Vec<(&'static str, String)> {
        let mut sections = match &self.result {
            Ok((outcome, output)) => {
                vec![
                    ("outcome", visible(outcome).into_owned()),
                    ("output", pretty(output, width)),
                ]
            }
            Err(Failure { cause, message }) => {
                vec![
                    ("failed", visible(message).into_owned()),
                    ("cause", cause.name().to_owned()),
                ]
            }
        };
        sections.push((
            "steps",
            visible(&self.step_names().join(" → ")).into_owned(),
        ));
        let made_up = if matches!(given, Given::Placeholder(_)) {
            " (made up)"
        } else {
            ""
        };
        sections.extend(
            self.arguments
                .as_ref()
                .map(|arguments| ("arguments", pretty(arguments, width) + made_up)),
        );
        if subject.capability.hides_outcome(reply) {
            let assumed = subject.capability.main_outcome();
            sections.push((
                "note",
                visible(&format!(
                    "wf does not report a saved wrapper's outcome, so this run assumes {assumed}."
                ))
                .into_owned(),
            ));
        }
        for inner in reply.json_in_text() {
            sections.push((
                "note",
                "A text block holds this JSON. wf cannot route on it or pick fields from it."
                    .to_owned(),
            ));
            sections.push(("text", pretty(&inner, width)));
        }
        sections
    }

    pub fn to_json(&self) -> Value {
        let mut json = match &self.result {
            Ok((outcome, output)) => {
                json!({"status": "completed", "outcome": outcome, "output": output})
            }
            Err(failure) => {
                json!({"status": "failed", "error": failure.message, "cause": failure.cause})
            }
        };
        if let Some(arguments) = &self.arguments {
            json["arguments"] = arguments.clone();
        }
        json["steps"] = self.step_names().into();
        json
    }
}

pub fn run(draft: &Draft, subject: &Subject, given: &Given, reply: &Reply) -> Run {
    let (Given::Input(input) | Given::Placeholder(input)) = given;
    let checks_input = matches!(given, Given::Input(_));
    let mut engine = Engine {
        draft,
        subject,
        reply,
        checks_input,
        memory: Memory::new(draft, input),
        steps: Vec::new(),
        arguments: None,
    };
    let result = engine.run(input);
    Run {
        steps: engine.steps,
        arguments: engine.arguments,
        result,
    }
}

struct Engine<'a> {
    draft: &'a Draft,
    subject: &'a Subject,
    reply: &'a Reply,
    checks_input: bool,
    memory: Memory<'a>,
    steps: Vec<Visit>,
    arguments: Option<Value>,
}

fn in_step(id: &str) -> impl Fn(String) -> Failure {
    move |message| Cause::Wrapper.fail(format!("step {id}: {message}"))
}

impl Engine<'_> {
    fn run(&mut self, input: &Value) -> Result<(String, Value), Failure> {
        let draft = self.draft;
        if self.checks_input {
            validate(&draft.input_schema, input).map_err(|misfit| {
                Cause::Sample.fail(format!(
                    "the input does not fit the wrapper's input schema: {misfit}"
                ))
            })?;
        }
        let mut id = draft.start.clone();
        for _ in 0..=STEP_LIMIT + draft.steps.len() {
            self.steps.push(Visit {
                step: id.clone(),
                next: None,
            });
            if let Some(outcome) = draft.outcome_at(&id) {
                return Ok((
                    outcome.to_owned(),
                    self.output()
                        .map_err(|message| Cause::Wrapper.fail(message))?,
                ));
            }
            id = self.step(&id)?;
            if let Some(visit) = self.steps.last_mut() {
                visit.next = Some(id.clone());
            }
        }
        Err(Cause::Wrapper.fail(format!(
            "the draft loops: stopped at the step limit of {STEP_LIMIT}"
        )))
    }

    fn step(&mut self, id: &str) -> Result<StepId, Failure> {
        let step = self
            .draft
            .steps
            .get(id)
            .ok_or_else(|| in_step(id)("no such step".to_owned()))?;
        if let Some((clauses, default)) = step.branches() {
            for clause in clauses {
                if self.memory.holds(&clause.test).map_err(in_step(id))? {
                    return Ok(clause.then);
                }
            }
            return Ok(default.clone());
        }
        let (bindings, writes) = step.bindings().unwrap_or_default();
        let input = self.memory.gather(bindings).map_err(in_step(id))?;
        let (outcome, output) = match Helper::of(step) {
            Some(helper) => (
                OK.to_owned(),
                helper
                    .call(input)
                    .map_err(|problem| in_step(id)(problem.to_string()))?,
            ),
            None => self.call(id, step, input)?,
        };
        self.memory.store(writes, &output).map_err(in_step(id))?;
        let route = self
            .draft
            .routes
            .get(id)
            .and_then(|routes| routes.get(&outcome));
        route
            .cloned()
            .ok_or_else(|| in_step(id)(format!("no route for the outcome {outcome}")))
    }

    fn call(
        &mut self,
        id: &str,
        step: &Step,
        arguments: Value,
    ) -> Result<(String, Value), Failure> {
        let capability = &self.subject.capability;
        let boundary = match step {
            Step::Subgraph(subgraph) => Some(subgraph),
            _ => None,
        };
        for schema in boundary
            .map(|step| &step.input_schema)
            .into_iter()
            .chain([&capability.input_schema])
            .filter(|schema| self.checks_input && !schema.is_null())
        {
            validate(schema, &arguments).map_err(|misfit| {
                in_step(id)(format!(
                    "the arguments do not fit the input schema: {misfit}"
                ))
            })?;
        }
        self.arguments = Some(arguments);
        let (outcome, output) = capability.hand_over(&self.subject.outputs, self.reply)?;
        if let Some(schema) = boundary
            .map(|step| &step.output_schema)
            .filter(|schema| !schema.is_null())
        {
            validate(schema, &output).map_err(|misfit| {
                in_step(id)(format!(
                    "the result does not fit the step's output schema: {misfit}"
                ))
            })?;
        }
        Ok((outcome, output))
    }

    fn output(&self) -> Result<Value, String> {
        let output = match &self.draft.output[..] {
            [] => self.memory.fields_named_in(&self.draft.output_schema),
            bindings => self
                .memory
                .gather(bindings)
                .map_err(|message| format!("the draft's output: {message}"))?,
        };
        validate(&self.draft.output_schema, &output).map_err(|misfit| {
            format!("the output does not fit the wrapper's output schema: {misfit}")
        })?;
        Ok(output)
    }
}
