//! Tells what someone changed in a workspace from what wf's scaffold put there.

use json_patch::PatchOperation;
use json_patch::jsonptr::PointerBuf;
use serde_json::{Value, json};

use super::Lowered;
use super::draft::{CALL, END, TOOL_ERROR};
use super::helpers::Helper;
use super::patch::{is_stored_as, patch};
use crate::capability::{Capability, ERROR, OK};
use crate::json::text_at;
use crate::schema::required;

/// The parts of `draft` that someone changed from the scaffold and that the wrapper would replace.
pub fn replaced_edits(
    lowered: &Lowered,
    capability: &Capability,
    draft: &Value,
) -> Vec<PointerBuf> {
    let mut edits = Vec::new();
    for operation in patch(lowered, draft).iter() {
        let place = operation.path();
        let writes = !matches!(operation, PatchOperation::Test(_));
        let is_edit = |old| !is_from_scaffold(capability, place.as_str(), old);
        if writes && place.resolve(draft).is_ok_and(is_edit) {
            edits.push(place.to_buf());
        }
    }
    edits
}

/// Whether `draft` has the name that this wrapper gives it, or leaves it with.
pub fn has_name_of(lowered: &Lowered, capability: &Capability, draft: &Value) -> bool {
    draft["name"] == lowered.draft.name
        || !lowered.is_named && is_from_scaffold(capability, "/name", &draft["name"])
}

/// Whether some version of wf's scaffold has this value at this place.
fn is_from_scaffold(capability: &Capability, place: &str, value: &Value) -> bool {
    let member_is =
        |key: &str| is_from_scaffold(capability, &format!("{place}/{key}"), &value[key]);
    match place {
        "/name" => {
            let own_name = capability.name.replace(['.', '-'], "_");
            value.as_str().is_some_and(|name| name.ends_with(&own_name))
        }
        "/input_schema" => is_stored_as(&capability.input_schema, value),
        "/state_schema" | "/output_schema" => is_projection(capability, value),
        "/outcomes" => *value == json!([OK]),
        "/output" => *value == json!([]),
        "/start" => value == CALL,
        "/steps" => value
            .as_object()
            .is_none_or(|steps| steps.keys().all(|id| member_is(id))),
        "/steps/call" => value.get("use").is_some() && member_is("input") && member_is("output"),
        "/steps/call/input" => all_bindings(value, |binding| {
            is_named_alike(&binding["target"], text_at(binding, "path"), "input.")
        }),
        "/steps/call/output" => all_bindings(value, |binding| {
            is_named_alike(&binding["source"], text_at(binding, "target"), "state.")
        }),
        "/steps/tool_error" => {
            value["use"] == Helper::RuntimeError.name()
                && value["input"][0]["value"] == "Capability call failed"
        }
        "/routes" => {
            *value == json!({CALL: {OK: END}})
                || *value == json!({CALL: {OK: END, ERROR: TOOL_ERROR}, TOOL_ERROR: {OK: END}})
        }
        _ => value.is_null(),
    }
}

/// Whether the schema has only the capability's own output fields, and requires none.
fn is_projection(capability: &Capability, schema: &Value) -> bool {
    let declared = &capability.output_schema["properties"];
    let mut fields = schema["properties"].as_object().into_iter().flatten();
    fields.all(|(name, field)| declared.get(name) == Some(field))
        && required(schema).next().is_none()
}

fn all_bindings(bindings: &Value, test: impl Fn(&Value) -> bool) -> bool {
    bindings
        .as_array()
        .is_some_and(|bindings| bindings.iter().all(test))
}

/// The scaffold binds each field to the one of the same name under `root`.
fn is_named_alike(local: &Value, graph_path: Option<&str>, root: &str) -> bool {
    graph_path
        .and_then(|path| path.strip_prefix(root))
        .is_some_and(|name| local == name)
}
