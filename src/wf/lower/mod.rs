//! Lowers a plan to a wf draft, or says why wf cannot say it.
//!
//! Steps are made back to front: each part is given the step that follows it and returns its own
//! first step. The draft is then put in reading order, which also drops whatever nothing leads to.

mod builder;
mod ends;
mod gather;
mod inputs;
mod layout;
mod order;
mod output_schema;
mod rules;
mod state;
mod text;
mod unsupported;

use std::sync::Arc;

use builder::Builder;
use layout::OutputLayout;
use output_schema::output_schema;
use state::StateLayout;
use text::TextLayout;

use super::draft::{Binding, CALL, Call, Draft, Step, Subgraph, Write};
use super::paths::LocalPath;
use crate::capability::Kind;
use crate::plan::Plan;

pub use unsupported::{Unsupported, unsupported};

/// A draft, and what a patch needs to know about it.
#[derive(Debug, Clone)]
pub struct Lowered {
    pub draft: Draft,
    /// The name that wf knows the capability by. An MCP tool has none without a source id.
    pub wf_name: Option<String>,
    /// Whether the person chose the draft's name.
    pub is_named: bool,
}

pub fn lower(plan: &Plan) -> Result<Lowered, Unsupported> {
    if let Some(reason) = unsupported(plan) {
        return Err(reason);
    }
    let capability = &plan.analysis.capability;
    let mut state = StateLayout::new(&plan.analysis, &plan.outputs);
    let layout = OutputLayout::new(&mut state, &plan.analysis, &plan.outputs);
    let text = TextLayout::new(&mut state, plan);
    let mut builder = Builder::new(plan, state);
    builder.route_the_call(&layout, text.as_ref());
    let entry = builder.prepare_arguments();

    let state_schema = builder.state.schema();
    let input = vec![Binding::path(LocalPath::whole(), entry.arguments)];
    let call = call_step(plan, input, builder.state.into_writes());
    builder.steps.insert(CALL.to_owned(), call);

    let mut draft = Draft {
        name: draft_name(plan),
        input_schema: plan.inputs.schema.clone(),
        state_schema,
        output_schema: Arc::new(output_schema(&plan.analysis, &plan.outputs)),
        outcomes: Vec::new(),
        output: layout.bindings(),
        start: entry.first_step,
        steps: builder.steps,
        routes: builder.routes,
    };
    order::put_in_reading_order(&mut draft, &plan.usual_outcome);
    Ok(Lowered {
        draft,
        wf_name: capability.wf_name(plan.source_id.as_deref()),
        is_named: plan.name.is_some(),
    })
}

/// The person's name for the wrapper, or else the one that wf gives its scaffold.
pub fn draft_name(plan: &Plan) -> String {
    let scaffold_name = || plan.called_name().replace(['.', '-'], "_");
    plan.name.clone().unwrap_or_else(scaffold_name)
}

/// `use` cannot name a saved wrapper, so that is called as a subgraph.
fn call_step(plan: &Plan, input: Vec<Binding>, output: Vec<Write>) -> Step {
    let capability = &plan.analysis.capability;
    let Kind::SavedWrapper(saved) = &capability.kind else {
        return Step::Call(Call {
            capability: plan.called_name(),
            input,
            output,
            desc: None,
            retry: plan.retry,
            timeout_seconds: plan.timeout_seconds.map(u32::from),
        });
    };
    Step::Subgraph(Subgraph {
        workflow: saved.clone(),
        input_schema: capability.input_schema.clone(),
        output_schema: capability.output_schema.clone(),
        outcomes: capability
            .call_outcomes()
            .into_iter()
            .map(str::to_owned)
            .collect(),
        input,
        output,
    })
}
