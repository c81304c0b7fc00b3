//! The draft's output schema: the kept fields, with their own types and descriptions.

use serde_json::{Value, json};

use crate::hints::ToolAnalysis;
use crate::review::Output;
use crate::schema::{Projection, Start};
use crate::wf::presence::{can_be_missing, is_certain, may_be_error_blocks};

pub fn output_schema(analysis: &ToolAnalysis, outputs: &[Output]) -> Value {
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
        projection.keep(output.name(), analysis.declared(source), is_required);
    }
    projection.finish()
}
