//! What a review means: how an input becomes the tool's arguments, and how a result becomes an
//! outcome and an output. It is pure, and knows of no engine that might run it.

mod answer;
mod arguments;
mod as_text;
mod evaluate;
mod evidence;
mod expects;
mod fetching;
mod flow;
mod joining;
mod message;
mod notes;
mod pages;
mod reading;
mod served;
mod steps;
#[cfg(test)]
mod tests;
mod unexpected;

use std::collections::BTreeSet;
use std::num::NonZeroU32;
use std::time::Duration;

use serde_json::Value;

use crate::capability::{ERROR, Paging, Parse, ToolResult};
use crate::hints::ToolAnalysis;
use crate::review::{
    Blocks, ErrorCase, OnError, Output, Promise, Review, Rule, WrapperKind, kept_fields,
};
use crate::schema::FieldPath;

pub use answer::Answer;
pub use arguments::{Given, InputPlan, Mapping, ToolCall, check_argument};
pub use as_text::AnswerForm;
pub use evaluate::{DecidedBy, Evaluation, Trace};
pub use fetching::{Fetching, PageWalk};
pub use flow::FlowLine;
pub use message::FALLBACK_MESSAGE;
pub use notes::notes_on_lines;
pub use reading::Reading;
pub use served::{served_name, served_name_of};
pub use steps::OutputPlan;
pub use unexpected::Unexpected;

/// A review with every default spelled out, and without what only records a decision.
/// An unfinished review has a plan too, to look at and to try.
#[derive(Debug, Clone)]
pub struct Plan {
    /// On `serve`, its only undeclared fields are those of `promise`, and those that `parse` names.
    pub analysis: ToolAnalysis,
    pub promise: Promise,
    /// The name that the person gave the wrapper.
    pub name: Option<String>,
    /// What a client is told of it, and of how safe it is to call. Both are as they were reviewed.
    pub description: String,
    pub annotations: Option<Box<Value>>,
    pub describes_outcomes: bool,
    pub source_id: Option<String>,
    pub kind: WrapperKind,
    pub parse: Option<Parse>,
    pub pages: Option<Paging>,
    pub inputs: InputPlan,
    pub retry: Option<u32>,
    pub timeout_seconds: Option<NonZeroU32>,
    /// They run in order, on the capability's main outcome.
    pub rules: Vec<Rule>,
    /// Where a call ends that no rule ends.
    pub default_outcome: String,
    /// Where a call ends when nothing is the matter.
    pub usual_outcome: String,
    /// They are tried in order on an error, before `on_error`.
    pub error_cases: Vec<ErrorCase>,
    pub on_error: OnError,
    /// The outcomes that a caller sees as errors.
    pub failures: Vec<String>,
    pub outputs: Vec<Output>,
    /// The fields that no message may quote.
    dropped: BTreeSet<FieldPath>,
    pub blocks: Blocks,
}

impl Plan {
    pub fn new(review: &Review, analysis: &ToolAnalysis) -> Self {
        let mut failures = review.listed_failures();
        failures.push(ERROR.to_owned());
        failures.extend(review.error_outcomes().map(str::to_owned));
        let claims = review.tool_claims(&analysis.capability);
        let promise = review.promise(analysis);
        Self {
            description: review.description.clone().unwrap_or(claims.description),
            annotations: claims.annotations,
            kind: review.kind,
            parse: review.parse.clone(),
            pages: review.pages.clone(),
            blocks: review.blocks.unwrap_or(Blocks::Keep),
            describes_outcomes: review.describe_outcomes,
            failures,
            analysis: as_promised(analysis, review, &promise),
            promise,
            dropped: review.dropped.clone(),
            name: review.name.clone(),
            source_id: review.source_id.clone(),
            inputs: InputPlan::new(review, analysis),
            retry: review.retry,
            timeout_seconds: review.timeout_seconds,
            rules: review.rules.clone(),
            default_outcome: review.default_outcome(&analysis.capability).to_owned(),
            usual_outcome: review.usual_outcome(analysis).to_owned(),
            error_cases: review.error_cases.clone(),
            on_error: review.on_error.clone(),
            outputs: review.kept(analysis),
        }
    }

    pub fn output_plans(&self) -> Vec<OutputPlan<'_>> {
        let plan = |output| OutputPlan::new(&self.analysis, output);
        self.outputs.iter().map(plan).collect()
    }

    pub fn is_failure(&self, outcome: &str) -> bool {
        self.failures.iter().any(|failure| failure == outcome)
    }

    pub fn reading<'a>(&'a self, result: &'a ToolResult) -> Reading<'a> {
        Reading::new(&self.analysis, self.parse.as_ref(), result)
    }

    /// What follows the answer to this result: images, sounds, files, and texts for the person.
    pub fn blocks_after<'r>(
        &self,
        result: &'r ToolResult,
    ) -> impl Iterator<Item = &'r Value> + use<'r> {
        let is_kept = self.blocks == Blocks::Keep;
        let media = result.media().filter(move |_| is_kept);
        media.chain(result.texts_for_the_person())
    }

    /// Whether it has a jq expression.
    pub fn computes(&self) -> bool {
        self.parse.as_ref().is_some_and(|parse| parse.jq.is_some())
            || self.rules.iter().any(|rule| rule.jq.is_some())
            || kept_fields(&self.outputs)
                .iter()
                .any(|kept| kept.output.jq.is_some())
    }

    pub fn timeout(&self) -> Option<Duration> {
        self.timeout_seconds
            .map(|seconds| Duration::from_secs(seconds.get().into()))
    }

    /// The capability's name, with the source id in front if there is one.
    pub fn called_name(&self) -> String {
        self.analysis
            .capability
            .full_name(self.source_id.as_deref())
    }
}

/// An answer depends on the review and the result, and not on the samples that are in view.
fn as_promised(analysis: &ToolAnalysis, review: &Review, promise: &Promise) -> ToolAnalysis {
    if review.kind.is_on_wf() {
        return analysis.clone();
    }
    let mut fields = promise.seen.clone();
    fields.extend(review.parse.iter().flat_map(Parse::named_fields));
    analysis.with_only_seen(&fields, review.parse.is_some())
}
