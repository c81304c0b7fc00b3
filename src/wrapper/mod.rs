//! A review in the place where it runs. The screen and the commands both ask here what it does
//! with a result, where it stands, and what may be exported.

mod gate;
mod run;

pub use gate::{can_be_served, export, judge, reason_to_serve};
pub use run::{Run, Section, SectionKind, real_run_sections};

use crate::capability::ToolResult;
use crate::hints::ToolAnalysis;
use crate::plan::{Evaluation, FlowLine, Given, Plan};
use crate::review::{Arm, Possible, Review, Rule, WrapperKind};
use crate::samples::{Expected, Sample};
use crate::wf::{self, Cause, Lowered, Unsupported};

/// A plan and its draft. An unfinished review has one too, to look at and to try.
#[derive(Debug, Clone)]
pub struct Wrapper {
    pub plan: Plan,
    /// None if it runs on `serve`, where no draft is needed to try it.
    pub lowered: Option<Result<Lowered, Unsupported>>,
}

impl Wrapper {
    pub fn new(review: &Review, analysis: &ToolAnalysis) -> Self {
        let plan = Plan::new(review, analysis);
        Self {
            lowered: plan.kind.is_on_wf().then(|| wf::lower(&plan)),
            plan,
        }
    }

    /// Becomes the wrapper of a changed review of the same capability.
    pub fn update(&mut self, review: &Review, analysis: &ToolAnalysis) {
        self.plan = Plan::new(review, analysis);
        let old = self.lowered.as_mut().and_then(|old| old.as_mut().ok());
        let is_for_wf = self.plan.kind.is_on_wf();
        self.lowered = is_for_wf.then(|| wf::lower_again(&self.plan, old));
    }

    pub fn made_up_input(&self) -> Given {
        Given::made_up_for(&self.plan.inputs.schema)
    }

    /// A dry run, in the place where the review runs.
    pub fn run(&self, given: &Given, result: &ToolResult) -> Run {
        match &self.lowered {
            Some(Ok(lowered)) => self.run_on_wf(lowered, given, result),
            Some(Err(unsupported)) => Run::failed(Cause::WfLimit.fail(unsupported.to_string())),
            None => self.run_served(given, result),
        }
    }

    /// The answer that each sample gets. An answer does not depend on the input.
    pub fn answers_to<'s>(&self, samples: impl IntoIterator<Item = &'s Sample>) -> Vec<Expected> {
        let given = self.made_up_input();
        let answer = |sample: &Sample| self.run(&given, &sample.result).into_expected();
        samples.into_iter().map(answer).collect()
    }

    fn run_served(&self, given: &Given, result: &ToolResult) -> Run {
        let arguments = match self.plan.admit(given) {
            Ok(arguments) => arguments,
            Err(refusal) => return Run::from(*refusal),
        };
        let Evaluation { answer, trace } = self.plan.evaluate_call(&arguments, result);
        Run {
            arguments: Some(arguments.into()),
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
