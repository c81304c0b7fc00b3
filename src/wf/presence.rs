//! Which parts of a result a draft can count on.
//!
//! wf gives every absent top-level field its default or null, and fails the run if that does not
//! fit. So a draft that is still running has them all, whatever the schema says is optional.

use super::handover::survives_text_error;
use crate::capability::{CONTENT, Capability};
use crate::hints::ToolAnalysis;
use crate::review::Possible;
use crate::schema::{FieldPath, JsonType};

/// Whether the output schema lists this name in its own `properties`, as a binding's source needs.
pub fn declares_at_top(capability: &Capability, name: &str) -> bool {
    capability.output_schema["properties"].get(name).is_some()
}

/// Whether the path exists in every result that wf hands over, if only as null.
pub fn is_certain(analysis: &ToolAnalysis, path: &FieldPath) -> bool {
    is_filled_in(&analysis.capability, path) || analysis.is_required(path)
}

fn is_filled_in(capability: &Capability, path: &FieldPath) -> bool {
    // A saved wrapper's result is handed over as it is, and a projection may list fields that the tool does not.
    let fills = !capability.is_saved_wrapper() && !capability.projected;
    fills
        && path
            .top_level_name()
            .is_some_and(|name| declares_at_top(capability, name))
}

/// Whether a step can find the path absent or null.
pub fn can_be_missing(analysis: &ToolAnalysis, path: &FieldPath) -> bool {
    !is_certain(analysis, path) || analysis.types_at(path).has(JsonType::Null)
}

/// What a rule can meet at the path when it runs on wf.
pub fn possible_on_wf<'a>(analysis: &'a ToolAnalysis, path: &FieldPath) -> Possible<'a> {
    Possible {
        can_be_missing: can_be_missing(analysis, path),
        ..Possible::at(analysis, path)
    }
}

/// An error with only text has no structured result, and wf hands over the error's blocks in its
/// place. They are not what "the whole result" promises, so that output must then be left out.
pub fn may_be_error_blocks(analysis: &ToolAnalysis, path: &FieldPath) -> bool {
    let capability = &analysis.capability;
    path.is_root()
        && capability.kind.may_be_mcp()
        && !capability.projected
        && analysis.declared(&FieldPath::of(CONTENT)).is_none()
        && survives_text_error(analysis)
}
