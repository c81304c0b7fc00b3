//! The draft around a tool that `serve` offers. All that the review decides happens in `serve`,
//! so the draft only passes the input on, routes on `outcome`, and returns `output`.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::Lowered;
use super::draft::{
    Binding, CALL, Call, Draft, End, Match, MatchCase, Routes, Step, StepId, Write,
};
use super::helpers::Helper;
use super::paths::{GraphPath, LocalPath};
use crate::capability::{Capability, ERROR, Kind, OK};
use crate::json::typed;
use crate::plan::Plan;
use crate::problem::{Result, problem};
use crate::review::{Output, Review};
use crate::text::{free_name, slug};

const ROUTE: &str = "route";
const OUTCOME: &str = "outcome";
const OUTPUT: &str = "output";
const MESSAGE: &str = "message";
const NOTES: &str = "notes";
const OMITTED: &str = "omitted";
const NEXT: &str = "next";

/// The served tool, as wf will list it.
pub fn served_capability(plan: &Plan) -> Capability {
    let tool = plan.served_tool();
    Capability {
        name: tool.name,
        description: tool.description,
        input_schema: tool.input_schema,
        output_schema: tool.output_schema,
        outcomes: vec![OK.to_owned(), ERROR.to_owned()],
        kind: Kind::McpTool,
        source_id: (plan.source_id.clone()).or_else(|| plan.analysis.capability.source_id.clone()),
        annotations: tool.annotations,
        projected: false,
        is_past_the_first_page: false,
        workspace: None,
    }
}

/// The outcomes that a served tool's schema lists. Fails for any other tool.
pub fn served_outcomes(served: &Capability) -> Result<Vec<String>> {
    let members = &served.output_schema["properties"];
    typed::<Vec<String>>(members[OUTCOME]["enum"].clone())
        .ok()
        .filter(|outcomes| !outcomes.is_empty() && members[OUTPUT]["properties"].is_object())
        .ok_or_else(|| problem!("{} is not a tool that serve offers", served.name))
}

/// `served` is the tool that `serve` makes of the review.
pub fn lower_served(review: &Review, served: &Capability) -> Result<Lowered> {
    let outcomes = served_outcomes(served)?;
    let mut output_schema = served.output_schema["properties"][OUTPUT].clone();
    // wf has no other place for the words of a failure. A kept field of that name comes first.
    let adds_message = output_schema["properties"].get(MESSAGE).is_none();
    if adds_message {
        output_schema["properties"][MESSAGE] = served.output_schema["properties"][MESSAGE].clone();
    }

    let caveats = caveats_of(review, served);
    let mut steps = ServedSteps::default();
    let mut cases = Vec::new();
    for outcome in &outcomes {
        let mut first = steps.add_end(outcome);
        if adds_message && review.is_failure(outcome) {
            let id = format!("explain_{}", slug(outcome));
            first = steps.add_copy(&id, MESSAGE, MESSAGE, first);
        }
        cases.push(MatchCase {
            equals: outcome.as_str().into(),
            then: first,
        });
    }
    steps.add_route(cases);
    let mut after_call = ROUTE.to_owned();
    for member in &caveats {
        let name = free_name(member, |name| {
            output_schema["properties"].get(name).is_some()
        });
        output_schema["properties"][&name] = served.output_schema["properties"][member].clone();
        after_call = steps.add_copy(&format!("pass_{member}"), member, &name, after_call);
    }
    let members = [&[OUTCOME, OUTPUT, MESSAGE][..], &caveats].concat();
    steps.add_call(served, &members, &after_call);

    let scaffold_name = || served.full_name(None).replace(['.', '-'], "_");
    let draft = Draft {
        name: review.name.clone().unwrap_or_else(scaffold_name),
        input_schema: served.input_schema.clone(),
        state_schema: state_schema(&members),
        output_schema: Arc::new(output_schema),
        outcomes,
        output: vec![Binding::path(LocalPath::whole(), stored(OUTPUT))],
        start: CALL.to_owned(),
        steps: steps.steps,
        routes: steps.routes,
    };
    Ok(Lowered {
        draft,
        wf_name: served.wf_name(None),
        is_named: review.name.is_some(),
    })
}

/// The members of an answer without which a workflow would take a part of a result for all of it.
fn caveats_of(review: &Review, served: &Capability) -> Vec<&'static str> {
    let has_limit = review.outputs.iter().flatten().any(Output::has_a_limit);
    let mut caveats = vec![NOTES, OMITTED, NEXT];
    caveats.retain(|member| match *member {
        OMITTED => has_limit,
        _ => served.output_schema["properties"].get(member).is_some(),
    });
    caveats
}

/// wf lays the input over the state, but the call writes each of these whole before it is read.
fn stored(member: &str) -> GraphPath {
    GraphPath::state(&format!("_{member}"))
}

fn state_schema(members: &[&str]) -> Value {
    let properties: Value = members
        .iter()
        .map(|member| (format!("_{member}"), json!({})))
        .collect();
    json!({"type": "object", "properties": properties})
}

#[derive(Default)]
struct ServedSteps {
    steps: IndexMap<StepId, Step>,
    routes: IndexMap<StepId, Routes>,
}

impl ServedSteps {
    /// The first step, which stores these members of the answer.
    fn add_call(&mut self, served: &Capability, members: &[&str], next: &str) {
        let store = |member: &&str| Write {
            source: LocalPath::of(member),
            target: stored(member),
        };
        let call = Step::Call(Call {
            capability: served.full_name(None),
            input: vec![Binding::path(LocalPath::whole(), GraphPath::input())],
            output: members.iter().map(store).collect(),
            desc: None,
            retry: None,
            timeout_seconds: None,
        });
        let both_ways = [OK, ERROR].map(|outcome| (outcome.to_owned(), next.to_owned()));
        self.steps.shift_insert(0, CALL.to_owned(), call);
        self.routes
            .shift_insert(0, CALL.to_owned(), both_ways.into());
    }

    fn add(&mut self, wanted_id: &str, step: Step) -> StepId {
        let mut id = wanted_id.to_owned();
        // Two outcomes can have one slug. No slug has a dash.
        if self.steps.contains_key(&id) {
            id = format!("{id}-{}", self.steps.len());
        }
        self.steps.insert(id.clone(), step);
        id
    }

    fn add_end(&mut self, outcome: &str) -> StepId {
        let end = Step::End(End {
            outcome: outcome.to_owned(),
        });
        self.add(&format!("end_{}", slug(outcome)), end)
    }

    /// A step that copies a member of the answer into the output, under this name.
    fn add_copy(&mut self, id: &str, member: &str, name: &str, next: StepId) -> StepId {
        let input = Binding::path(LocalPath::of("value"), stored(member));
        let write = Write {
            source: LocalPath::of("value"),
            target: stored(OUTPUT).child(name),
        };
        let step = Helper::Constant.step(vec![input], vec![write]);
        let id = self.add(id, step);
        let onward = Routes::from([(OK.to_owned(), next)]);
        self.routes.insert(id.clone(), onward);
        id
    }

    /// The last case becomes the default. `serve` lists `error` last.
    fn add_route(&mut self, mut cases: Vec<MatchCase>) {
        let Some(last) = cases.pop() else { return };
        let route = Step::Match(Match {
            value: stored(OUTCOME),
            cases,
            default: last.then,
        });
        self.steps.shift_insert(0, ROUTE.to_owned(), route);
    }
}
