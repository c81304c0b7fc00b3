//! A review in the place where it runs. The screen and the commands both ask here what it does
//! with a result, where it stands, and what may be exported.

mod gate;
mod run;

pub use gate::{can_be_served, export, judge, reason_to_serve};
pub use run::{Run, Section, SectionKind, real_run_sections};

use std::sync::OnceLock;

use serde_json::{Map, Value};

use crate::capability::ToolResult;
use crate::hints::ToolAnalysis;
use crate::plan::{Evaluation, FlowLine, Given, Plan};
use crate::review::{Arm, Possible, Review, Rule, WrapperKind};
use crate::samples::{Expected, Sample};
use crate::wf;
use crate::wf::{Cause, Lowered, Unsupported};

/// A plan and its draft. An unfinished review has one too, to look at and to try.
#[derive(Debug, Clone)]
pub struct Wrapper {
    pub plan: Plan,
    /// None if it runs on `serve`, where no draft is needed to try it.
    pub lowered: Option<Result<Lowered, Unsupported>>,
    made_up_input: OnceLock<Given>,
}

impl Wrapper {
    pub fn new(review: &Review, analysis: &ToolAnalysis) -> Self {
        let plan = Plan::new(review, analysis);
        Self {
            lowered: plan.kind.is_on_wf().then(|| wf::lower(&plan)),
            plan,
            made_up_input: OnceLock::new(),
        }
    }

    /// A dry run, in the place where the review runs.
    pub fn run(&self, given: &Given, result: &ToolResult) -> Run {
        match &self.lowered {
            Some(Ok(lowered)) => self.run_on_wf(lowered, given, result),
            Some(Err(unsupported)) => Run::failed(Cause::WfLimit.fail(unsupported.to_string())),
            None => self.run_served(given, result),
        }
    }

    /// The input that led to a sample, as far as that is known. The rest is made up.
    pub fn input_of(&self, sample: &Sample) -> Given {
        let inputs = &self.plan.inputs;
        let mut known = sample
            .arguments
            .as_deref()
            .map(|arguments| inputs.input_for(arguments))
            .unwrap_or_default();
        known.extend(sample.input.clone().unwrap_or_default());
        self.input_from(known)
    }

    /// The input itself if it is enough for a run, and otherwise with made-up values beneath it.
    pub fn input_from(&self, known: Map<String, Value>) -> Given {
        let given = Given::Input(known.clone().into());
        if !known.is_empty() && given.check(&self.plan.inputs.schema).is_ok() {
            return given;
        }
        let made_up = self
            .made_up_input
            .get_or_init(|| Given::made_up_for(&self.plan.inputs.schema));
        let mut input = made_up.value().as_object().cloned().unwrap_or_default();
        input.extend(known);
        Given::MadeUp(input.into())
    }

    pub fn run_sample(&self, sample: &Sample) -> Run {
        self.run(&self.input_of(sample), &sample.result)
    }

    /// The answer that each sample gets.
    pub fn answers_to<'s>(&self, samples: impl IntoIterator<Item = &'s Sample>) -> Vec<Expected> {
        let answer = |sample| self.run_sample(sample).into_expected();
        samples.into_iter().map(answer).collect()
    }

    fn run_served(&self, given: &Given, result: &ToolResult) -> Run {
        let call = match self.plan.admit(given) {
            Ok(call) => call,
            Err(refusal) => return Run::from(*refusal),
        };
        let Evaluation { answer, trace } = self.plan.evaluate_call(&call, result);
        Run {
            arguments: Some(call.arguments.into()),
            trace: Some(trace),
            ..Run::from(answer)
        }
    }

    /// It executes the draft, so that it meets wf's limits as a real run would.
    fn run_on_wf(&self, lowered: &Lowered, given: &Given, result: &ToolResult) -> Run {
        let simulation = wf::simulate(&lowered.draft, &self.plan.analysis, given, result);
        let trace = simulation
            .passed_the_call
            .then(|| self.plan.evaluate(result).trace);
        Run {
            trace,
            ..Run::from(simulation)
        }
    }

    pub fn flow(&self) -> Vec<FlowLine> {
        flow_of(&self.plan)
    }
}

pub fn flow_of(plan: &Plan) -> Vec<FlowLine> {
    plan.flow(|rule| live_arms(rule, &plan.analysis, plan.kind))
}

/// The arms of a rule that a result can take.
pub fn live_arms(rule: &Rule, analysis: &ToolAnalysis, kind: WrapperKind) -> Vec<Arm> {
    rule.live_arms(match kind {
        WrapperKind::OnWf => wf::possible_on_wf(analysis, &rule.source),
        WrapperKind::Served | WrapperKind::PassedOn => Possible::for_rule(analysis, rule),
    })
}
