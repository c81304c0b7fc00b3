//! The first draft that wf makes for a capability: what is in it, and when wf cannot make one.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::Wrapper;
use super::draft::{CALL, END, TOOL_ERROR};
use super::helpers::Helper;
use super::patch::{patch, same};
use crate::capability::{Capability, ERROR, OK};
use crate::json::text_at;
use crate::schema::{is_bare, required};

/// The draft that a patch will meet: the workspace's own, or what every wf version's scaffold has.
pub fn base(capability: &Capability) -> Value {
    if let Some(workspace) = &capability.workspace {
        return workspace.draft.clone();
    }
    let mut steps = json!({CALL: {"use": capability.name}});
    if capability.can_error() {
        steps[TOOL_ERROR] = json!({});
    }
    json!({"input_schema": capability.input_schema, "outcomes": [OK], "output": [], "start": CALL, "steps": steps})
}

/// Why wf makes no scaffold for this capability, if it makes none.
pub fn obstacle(capability: &Capability) -> Option<String> {
    let outputs = capability.output_schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, schema)| schema.is_object());
    let mut bound = outputs
        .map(|(name, _)| name.as_str())
        .chain(required(&capability.input_schema));
    if capability.workspace.is_some() {
        None
    } else if let Some(name) = bound.find(|name| !name.split('.').all(is_bare)) {
        Some(format!(
            "wf cannot scaffold a tool with a field named {name:?}"
        ))
    } else {
        nests_itself(&capability.output_schema)
            .then(|| "wf cannot scaffold a tool whose output schema contains itself".to_owned())
    }
}

/// Whether a definition leads back to itself through `properties` alone, the only way that wf follows.
fn nests_itself(root: &Value) -> bool {
    enum Visit<'a> {
        Enter(&'a Value),
        Leave(&'a str),
    }
    let (mut open, mut done) = (HashSet::new(), HashSet::new());
    let mut pending = vec![Visit::Enter(root)];
    while let Some(visit) = pending.pop() {
        let mut schema = match visit {
            Visit::Enter(schema) => schema,
            Visit::Leave(name) => {
                open.remove(name);
                continue;
            }
        };
        if let Some(name) = text_at(schema, "$ref")
            .and_then(|to| to.strip_prefix("#/$defs/"))
            .filter(|_| !std::ptr::eq(schema, root))
        {
            if open.contains(name) {
                return true;
            }
            if !done.insert(name) {
                continue;
            }
            open.insert(name);
            pending.push(Visit::Leave(name));
            schema = &root["$defs"][name];
        }
        pending.extend(
            schema["properties"]
                .as_object()
                .into_iter()
                .flat_map(|members| members.values())
                .map(Visit::Enter),
        );
    }
    false
}

/// The parts of `draft` that someone changed from the scaffold and that the wrapper would replace.
pub fn edits(wrapper: &Wrapper, capability: &Capability, draft: &Value) -> Vec<String> {
    let patch = patch(wrapper, draft);
    let replaced = patch
        .iter()
        .filter(|operation| !matches!(operation, json_patch::PatchOperation::Test(_)))
        .map(|operation| operation.path().as_str());
    replaced
        .filter(|pointer| {
            draft
                .pointer(pointer)
                .is_some_and(|old| !is_scaffold(capability, pointer, old))
        })
        .map(str::to_owned)
        .collect()
}

fn is_scaffold(capability: &Capability, pointer: &str, value: &Value) -> bool {
    let binds_by_name = |local: &str, graph: &str, root: &str| {
        let is_plain = |binding: &Value| {
            text_at(binding, graph)
                .and_then(|path| path.strip_prefix(root))
                .is_some_and(|name| binding[local] == name)
        };
        value
            .as_array()
            .is_some_and(|bindings| bindings.iter().all(is_plain))
    };
    let members = || value.as_object().into_iter().flatten();
    match pointer {
        "/name" => value
            .as_str()
            .is_some_and(|name| name.ends_with(&capability.name.replace(['.', '-'], "_"))),
        "/input_schema" => same(&capability.input_schema, value),
        "/state_schema" | "/output_schema" => {
            let declared = &capability.output_schema["properties"];
            value["properties"]
                .as_object()
                .into_iter()
                .flatten()
                .all(|(name, schema)| declared.get(name) == Some(schema))
                && required(value).next().is_none()
        }
        "/outcomes" => *value == json!([OK]),
        "/output" => *value == json!([]),
        "/start" => value == CALL,
        "/steps" => {
            members().all(|(id, step)| is_scaffold(capability, &format!("/steps/{id}"), step))
        }
        "/steps/call" => {
            value.get("use").is_some()
                && ["input", "output"]
                    .iter()
                    .all(|key| is_scaffold(capability, &format!("/steps/call/{key}"), &value[key]))
        }
        "/steps/call/input" => binds_by_name("target", "path", "input."),
        "/steps/call/output" => binds_by_name("source", "target", "state."),
        "/steps/tool_error" => {
            value["use"] == Helper::RuntimeError.name()
                && value["input"][0]["value"] == "Capability call failed"
        }
        "/routes" => [
            json!({CALL: {OK: END}}),
            json!({CALL: {OK: END, ERROR: TOOL_ERROR}, TOOL_ERROR: {OK: END}}),
        ]
        .contains(value),
        _ => value.is_null(),
    }
}
