//! Records in a review the types that its expressions give for the samples.

use serde_json::Value;

use crate::capability::ToolResult;
use crate::hints::ToolAnalysis;
use crate::plan::Plan;
use crate::review::{Output, Review, kept_fields};
use crate::schema::{JsonType, Types};

/// `serve` reads no samples, so the review must hold what they showed. Types that it has stay.
pub fn note_computed_types(review: &mut Review, analysis: &ToolAnalysis, results: &[&ToolResult]) {
    let kept = kept_fields(review.outputs.as_deref().unwrap_or_default());
    if !kept.iter().any(|kept| kept.output.is_computed()) {
        return;
    }
    let mut plan = Plan::new(review, analysis);
    forget_types(&mut plan.outputs);
    let outputs = review.outputs.get_or_insert_default();
    for result in results {
        let answer = plan.evaluate(result).answer;
        if !answer.is_error {
            observe(outputs, &answer.output.into());
        }
    }
}

fn forget_types(outputs: &mut [Output]) {
    for output in outputs {
        (output.computed_type, output.item_type) = (None, None);
        forget_types(output.each.as_deref_mut().unwrap_or_default());
    }
}

/// `object` is what these outputs made.
fn observe(outputs: &mut [Output], object: &Value) {
    for output in outputs {
        let value = &object[output.name()];
        let items = value.as_array().into_iter().flatten();
        if let Some(each) = &mut output.each {
            items.for_each(|item| observe(each, item));
        } else if output.is_computed() && output.extract.is_none() {
            widen(&mut output.computed_type, value);
            items.for_each(|item| widen(&mut output.item_type, item));
        }
    }
}

/// A null may stand for anything, and a whole number for any number.
fn widen(types: &mut Option<Types>, value: &Value) {
    let shown = match JsonType::of(value) {
        JsonType::Null => return,
        JsonType::Integer => JsonType::Number,
        other => other,
    };
    *types = Some(types.unwrap_or(Types::NONE) | shown.into());
}
