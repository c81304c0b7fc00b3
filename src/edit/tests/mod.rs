//! What format 2 adds, through each thing that is done with a review.

mod drift;
mod failures;
mod file;
mod generated;
mod lists;
mod reach;
mod sharing;
mod text;

use serde_json::{Value, json};

use super::{Decision, Editor, check_output_name};
use crate::capability::ToolResult;
use crate::hints::ToolAnalysis;
use crate::jq::Expression;
use crate::judge::Judge;
use crate::review::testing::{analysis, object, served_review, source};
use crate::review::{Output, Review, kept_fields};
use crate::samples::{Sample, view};

fn list_of(fields: Value) -> Value {
    json!({"type": "array", "items": object(fields)})
}

/// A result with a list of `tasks`, each of which has an object and a list of its own.
fn tasks_schema() -> Value {
    let string = json!({"type": "string"});
    object(json!({"tasks": list_of(json!({
        "id": {"type": "integer"},
        "owner": object(json!({"id": string, "name": string})),
        "tags": list_of(json!({"color": string, "label": string})),
    }))}))
}

fn tasks() -> ToolAnalysis {
    analysis(tasks_schema())
}

fn keep(path: &str) -> Decision {
    Decision::Keep(Output::whole(source(path)))
}

fn drop_field(path: &str) -> Decision {
    Decision::Drop(source(path))
}

fn limit(path: &str, most: usize) -> Decision {
    Decision::Keep(Output {
        limit: Some(most),
        ..Output::whole(source(path))
    })
}

/// Keeps the tasks that have an owner.
fn filter_by_owner() -> Decision {
    let jq = Expression::new("map(select(.owner.name))").ok();
    Decision::Compute(Output {
        jq,
        ..Output::whole(source("output.tasks"))
    })
}

fn decided(analysis: &ToolAnalysis, decisions: &[Decision]) -> Review {
    let mut review = served_review(json!({}));
    for decision in decisions {
        Editor::new(&mut review, analysis).decide(decision);
    }
    review
}

/// Each output that is not taken apart any further, with its name unless that is its own.
fn leaves(review: &Review) -> Vec<String> {
    let fields = kept_fields(review.outputs.as_deref().unwrap_or_default());
    let leaves = fields.iter().filter(|kept| kept.output.each.is_none());
    leaves
        .map(|kept| match kept.output.name() {
            name if Some(name) == kept.path.last() => kept.path.to_string(),
            name => format!("{} as {name}", kept.path),
        })
        .collect()
}

fn saying(text: &str) -> Sample {
    Sample::new("sample", ToolResult::success_text(text))
}
