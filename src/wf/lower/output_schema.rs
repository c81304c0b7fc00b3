//! The draft's output schema: the kept fields, with their own types and descriptions.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::hints::ToolAnalysis;
use crate::review::Output;
use crate::schema::{FieldPath, Projection, Start};
use crate::wf::presence::{can_be_missing, is_certain, may_be_error_blocks};

/// The schemas of kept fields, taken out of a draft that is being replaced. Copying a large
/// schema again at each decision would be most of that decision's cost.
#[derive(Default)]
pub struct Reusable(HashMap<FieldPath, Value>);

impl Reusable {
    pub fn from(old_schema: Arc<Value>, old_outputs: Vec<Output>) -> Self {
        let mut reusable = Self::default();
        let Some(mut schema) = Arc::into_inner(old_schema) else {
            return reusable;
        };
        // A field that refers to a definition cannot move without it.
        if schema.get("$defs").is_some() || schema.get("definitions").is_some() {
            return reusable;
        }
        let Some(properties) = schema["properties"].as_object_mut() else {
            return reusable;
        };
        for output in old_outputs
            .into_iter()
            .filter(|output| output.extract.is_none())
        {
            if let Some(field) = properties.swap_remove(output.name()) {
                reusable.0.insert(output.source, field);
            }
        }
        reusable
    }
}

pub fn output_schema(analysis: &ToolAnalysis, outputs: &[Output], mut reusable: Reusable) -> Value {
    let mut projection = Projection::new(&analysis.capability.output_schema, &analysis.outputs);
    for output in outputs {
        let source = &output.source;
        if output.extract.is_some() || source.is_whole(Start::Text) {
            let text = json!({"type": "string", "description": "The result's text blocks, joined by newlines."});
            projection.add(output.name(), text, !can_be_missing(analysis, source));
            continue;
        }
        if source.is_root() && analysis.capability.projected {
            // A projection's root says less than the tool sends, and could refuse it.
            projection.add(output.name(), json!({"type": "object"}), true);
            continue;
        }
        let is_required = is_certain(analysis, source) && !may_be_error_blocks(analysis, source);
        match reusable.0.remove(source) {
            Some(schema) => projection.add(output.name(), schema, is_required),
            None => projection.keep(output.name(), analysis.declared(source), is_required),
        }
    }
    projection.finish()
}
