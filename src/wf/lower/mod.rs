//! Turns a review into a draft.
//!
//! Steps are made back to front: each part is given the step that follows it and returns its own
//! first step. The draft is then put in reading order, which also drops whatever nothing leads to.

mod inputs;
mod outputs;
mod rules;
mod state;

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;
use state::State;

use super::draft::{
    Artifact, Binding, CALL, Call, Choose, Clause, Condition, Draft, END, End, Step, StepId,
    Subgraph, TOOL_ERROR,
};
use super::helpers::Helper;
use super::paths::{GraphPath, LocalPath};
use crate::capability::{ERROR, Kind, OK};
use crate::hints::Subject;
use crate::review::{Concern, OnError, Output, Review};
use crate::schema::FieldPath;
use crate::text::slug;

const FALLBACK_MESSAGE: &str = "The tool reported an error.";

/// A draft, and what each of its steps is for. An unfinished review has one too, to look at and try.
#[derive(Debug, Clone)]
pub struct Wrapper {
    pub draft: Draft,
    pub purposes: HashMap<StepId, Purpose>,
    /// The name that wf knows the capability by. An MCP tool has none without a source id.
    pub wf_name: Option<String>,
    /// Whether the person chose the draft's name.
    pub is_named: bool,
    pub kept: Vec<Output>,
}

#[derive(Debug, Clone)]
pub struct Purpose {
    pub concern: Concern,
    /// Empty for a step that only guards the next one.
    pub label: String,
    /// For a rule's step: the values that take its default.
    pub default_label: String,
}

struct Builder<'a> {
    subject: &'a Subject,
    review: &'a Review,
    state: State<'a>,
    steps: IndexMap<StepId, Step>,
    routes: IndexMap<StepId, IndexMap<String, StepId>>,
    purposes: HashMap<StepId, Purpose>,
    ends: HashMap<String, StepId>,
}

impl Wrapper {
    pub fn new(review: &Review, subject: &Subject) -> Self {
        Self::build(review, subject, HashMap::new())
    }

    /// Becomes the wrapper of a changed review of the same capability.
    pub fn update(&mut self, review: &Review, subject: &Subject) {
        let salvaged = outputs::salvage(
            std::mem::take(&mut self.draft.output_schema),
            std::mem::take(&mut self.kept),
        );
        *self = Self::build(review, subject, salvaged);
    }

    fn build(review: &Review, subject: &Subject, salvaged: HashMap<FieldPath, Value>) -> Self {
        let capability = &subject.capability;
        let kept = review.kept(subject);
        let mut builder = Builder {
            subject,
            review,
            state: State::new(subject, &kept),
            steps: IndexMap::new(),
            routes: IndexMap::new(),
            purposes: HashMap::new(),
            ends: HashMap::new(),
        };
        let plan = outputs::Plan::new(&mut builder.state, subject, &kept);
        let lanes = capability
            .call_outcomes()
            .into_iter()
            .map(|outcome| (outcome.to_owned(), builder.lane(outcome, &plan)))
            .collect();
        builder.routes.insert(CALL.to_owned(), lanes);
        let (start, arguments) = builder.arguments();

        let wf_name = capability.wf_name(review.source_id.as_deref());
        let full_name = wf_name.clone().unwrap_or_else(|| capability.name.clone());
        let (input, (state_schema, output)) = (
            vec![Binding::path(LocalPath::whole(), arguments)],
            builder.state.finish(),
        );
        let call = match &capability.kind {
            Kind::Saved {
                artifact_id,
                version,
            } => Step::Subgraph(Subgraph {
                workflow: Artifact {
                    artifact_id: artifact_id.clone(),
                    version: *version,
                },
                input_schema: capability.input_schema.clone(),
                output_schema: capability.output_schema.clone(),
                outcomes: capability
                    .call_outcomes()
                    .into_iter()
                    .map(str::to_owned)
                    .collect(),
                input,
                output,
            }),
            _ => {
                let timeout_seconds = review.timeout_seconds.map(Into::into);
                Step::Call(Call {
                    capability: full_name.clone(),
                    input,
                    output,
                    desc: None,
                    retry: review.retry,
                    timeout_seconds,
                })
            }
        };
        builder.steps.insert(CALL.to_owned(), call);
        builder.purposes.insert(
            CALL.to_owned(),
            Purpose {
                concern: Concern::Call,
                label: format!("call {full_name}"),
                default_label: String::new(),
            },
        );

        let mut draft = Draft {
            name: review
                .name
                .clone()
                .unwrap_or_else(|| full_name.replace(['.', '-'], "_")),
            input_schema: inputs::schema(review, subject),
            state_schema,
            output_schema: Arc::new(outputs::schema(subject, &kept, salvaged)),
            outcomes: Vec::new(),
            output: plan.bindings(),
            start,
            steps: builder.steps,
            routes: builder.routes,
        };
        tidy(&mut draft);
        // A wrapper around this one puts its rules on the first outcome.
        let usual = review.usual_outcome(subject);
        draft.outcomes.sort_by_key(|outcome| outcome != usual);
        Self {
            draft,
            purposes: builder.purposes,
            wf_name,
            is_named: review.name.is_some(),
            kept,
        }
    }
}

impl Builder<'_> {
    /// The steps that follow one outcome of the call.
    fn lane(&mut self, outcome: &str, plan: &outputs::Plan) -> StepId {
        let capability = &self.subject.capability;
        if outcome == capability.main_outcome() {
            let default = self.end(self.review.default_outcome(capability));
            let routing = self
                .review
                .rules
                .iter()
                .rev()
                .fold(default, |next, rule| self.rule(rule, next));
            return self.collect(plan, outcome, routing);
        }
        let ending = match &self.review.on_error {
            OnError::Fail(message) if outcome == ERROR => return self.fail_with_text(message),
            OnError::FailWith(path) if outcome == ERROR => return self.fail_with_field(path),
            OnError::Outcome(renamed) if outcome == ERROR => renamed,
            _ => outcome,
        };
        let end = self.end(ending);
        self.collect(plan, outcome, end)
    }

    fn end(&mut self, outcome: &str) -> StepId {
        if outcome == OK {
            return END.to_owned();
        }
        if let Some(id) = self.ends.get(outcome) {
            return id.clone();
        }
        let id = self.add(
            &format!("end_{}", slug(outcome)),
            Step::End(End {
                outcome: outcome.to_owned(),
            }),
            Concern::Call,
            String::new(),
        );
        self.ends.insert(outcome.to_owned(), id.clone());
        id
    }

    fn fail_with_text(&mut self, message: &str) -> StepId {
        let step = Helper::RuntimeError.step(vec![Binding::value("message", message)], Vec::new());
        self.add(
            TOOL_ERROR,
            step,
            Concern::OnError,
            format!("fail: {message}"),
        )
    }

    fn fail_with_field(&mut self, path: &FieldPath) -> StepId {
        let value = self.state.locate(path);
        let fail = |message| {
            Helper::RuntimeError.step(
                vec![Binding::path(LocalPath::of("message"), message)],
                Vec::new(),
            )
        };
        if self.subject.is_raw_content(path) {
            let message = self.state.declare("_message");
            let fail = self.add(
                TOOL_ERROR,
                fail(message.clone()),
                Concern::OnError,
                "fail with that text".to_owned(),
            );
            return self.add_call(
                "read_error_text",
                outputs::extract_text(value, message),
                Concern::OnError,
                "read the text".to_owned(),
                fail,
            );
        }
        let fail = self.add(
            TOOL_ERROR,
            fail(value.clone()),
            Concern::OnError,
            format!("fail with {path}"),
        );
        if !self.subject.can_be_missing(path) {
            return fail;
        }
        let fallback = self.fail_with_text(FALLBACK_MESSAGE);
        self.unless_missing(
            "has_error_message",
            &value,
            Concern::OnError,
            fail,
            fallback,
        )
    }

    /// Adds a step under a free id that is close to `name`.
    fn add(&mut self, name: &str, step: Step, concern: Concern, label: String) -> StepId {
        let mut base = slug(name);
        // wf names the clauses of a step `x` as `x_2`, `x_3`, so no deciding step may be named like that.
        while let Some(underscore) = base.rfind('_').filter(|at| {
            matches!(step, Step::When(_) | Step::Choose(_) | Step::Match(_))
                && base[at + 1..].bytes().all(|b| b.is_ascii_digit())
        }) {
            base.remove(underscore);
        }
        let numbered = (2..).map(|n| format!("{base}{n}"));
        let id = [base.clone()]
            .into_iter()
            .chain(numbered)
            .find(|id| !self.steps.contains_key(id))
            .unwrap_or_default();
        self.steps.insert(id.clone(), step);
        self.purposes.insert(
            id.clone(),
            Purpose {
                concern,
                label,
                default_label: String::new(),
            },
        );
        id
    }

    /// Adds a helper call that goes on to `next`.
    fn add_call(
        &mut self,
        name: &str,
        step: Step,
        concern: Concern,
        label: String,
        next: StepId,
    ) -> StepId {
        let id = self.add(name, step, concern, label);
        self.routes
            .insert(id.clone(), IndexMap::from([(OK.to_owned(), next)]));
        id
    }

    /// Goes to `present` unless the value is absent or null.
    fn unless_missing(
        &mut self,
        name: &str,
        value: &GraphPath,
        concern: Concern,
        present: StepId,
        missing: StepId,
    ) -> StepId {
        let clauses = [
            Condition::absent(value),
            Condition::equals(value, Value::Null),
        ]
        .map(|test| Clause {
            test,
            then: missing.clone(),
        });
        self.add(
            name,
            Step::Choose(Choose {
                clauses: clauses.into(),
                default: present,
            }),
            concern,
            String::new(),
        )
    }
}

/// Orders the steps as a run meets them, with the ends last, and lists the outcomes that they reach.
fn tidy(draft: &mut Draft) {
    let mut order = IndexSet::new();
    let mut pending = vec![draft.start.clone()];
    while let Some(id) = pending.pop() {
        if !order.contains(&id) {
            pending.extend(draft.successors(&id).into_iter().rev());
            order.insert(id);
        }
    }
    let (ends, others): (Vec<StepId>, Vec<StepId>) = order
        .into_iter()
        .partition(|id| draft.outcome_at(id).is_some());
    draft.outcomes = ends
        .iter()
        .filter_map(|id| draft.outcome_at(id))
        .map(str::to_owned)
        .collect();
    if draft.outcomes.is_empty() {
        draft.outcomes.push(OK.to_owned());
    }
    let (mut steps, mut routes) = (
        std::mem::take(&mut draft.steps),
        std::mem::take(&mut draft.routes),
    );
    for id in others.iter().chain(&ends) {
        let Some(step) = steps.swap_remove(id) else {
            continue;
        };
        // A step that fails the run never takes its route, but wf wants one to a declared outcome.
        let unused = (Helper::of(&step) == Some(Helper::RuntimeError)).then(|| {
            IndexMap::from([(
                OK.to_owned(),
                ends.first().map_or(END, String::as_str).to_owned(),
            )])
        });
        draft.routes.extend(
            routes
                .swap_remove(id)
                .or(unused)
                .map(|routes| (id.clone(), routes)),
        );
        draft.steps.insert(id.clone(), step);
    }
}
