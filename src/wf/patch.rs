//! The JSON Patch that turns a workspace's draft into the wrapper.

use json_patch::jsonptr::PointerBuf;
use json_patch::{AddOperation, Patch, PatchOperation, RemoveOperation, TestOperation};
use serde_json::Value;

use super::Wrapper;
use super::draft::CALL;
use crate::json::{brief, head, to_value};

/// Sets whole members only: wf versions differ in what the scaffold's lists hold.
pub fn patch(wrapper: &Wrapper, base: &Value) -> Patch {
    operations(wrapper, base, Value::clone)
}

/// The patch with each value cut short after what fills `lines` lines, so that showing its start is cheap.
pub fn patch_head(wrapper: &Wrapper, base: &Value, lines: usize) -> Patch {
    operations(wrapper, base, |value| head(value, lines))
}

fn operations(wrapper: &Wrapper, base: &Value, copy: impl Fn(&Value) -> Value) -> Patch {
    let draft = &wrapper.draft;
    let mut operations = Vec::new();
    let pointer = |path: &[&str]| PointerBuf::from_tokens(path.iter().copied());
    let uses = |steps: &Value| steps[CALL].get("use").is_some();
    if let Some(name) = wrapper.wf_name.clone().filter(|_| uses(&base["steps"])) {
        operations.push(PatchOperation::Test(TestOperation {
            path: pointer(&["steps", CALL, "use"]),
            value: name.into(),
        }));
    }
    let mut set = |path: &[&str], value: &Value| match value {
        _ if same(value, path.iter().fold(base, |at, key| &at[key])) => {}
        Value::Null => operations.push(PatchOperation::Remove(RemoveOperation {
            path: pointer(path),
        })),
        _ => operations.push(PatchOperation::Add(AddOperation {
            path: pointer(path),
            value: copy(value),
        })),
    };
    if wrapper.is_named {
        set(&["name"], &to_value(&draft.name));
    }
    set(&["input_schema"], &draft.input_schema);
    set(&["state_schema"], &draft.state_schema);
    set(&["output_schema"], &draft.output_schema);
    set(&["outcomes"], &to_value(&draft.outcomes));
    set(&["output"], &to_value(&draft.output));
    set(&["start"], &to_value(&draft.start));
    let steps = to_value(&draft.steps);
    if uses(&steps) && uses(&base["steps"]) {
        // Leaving `use` alone lets the patch do without a source id.
        for member in ["input", "output", "retry", "timeout_seconds"] {
            set(&["steps", CALL, member], &steps[CALL][member]);
        }
        let ids = [&steps, &base["steps"]]
            .into_iter()
            .filter_map(Value::as_object)
            .flat_map(|steps| steps.keys());
        for id in ids
            .filter(|id| *id != CALL)
            .collect::<indexmap::IndexSet<_>>()
        {
            set(&["steps", id], &steps[id]);
        }
    } else {
        set(&["steps"], &steps);
    }
    set(&["routes"], &to_value(&draft.routes));
    Patch(operations)
}

/// Whether `stored` is `ours`, apart from the empty members that wf adds when it stores a draft.
pub fn same(ours: &Value, stored: &Value) -> bool {
    match (ours, stored) {
        (Value::Object(ours), Value::Object(stored)) => {
            let is_padding = |(key, value): (&String, &Value)| match key.as_str() {
                "desc" | "retry" | "timeout_seconds" | "name" => value.is_null(),
                "required" => value.as_array().is_some_and(Vec::is_empty),
                "properties" => value.as_object().is_some_and(|members| members.is_empty()),
                _ => false,
            };
            // Constants are data, in which an empty member counts.
            let agrees = |key: &str, ours: &Value, stored: &Value| {
                if matches!(key, "value" | "equals") {
                    ours == stored
                } else {
                    same(ours, stored)
                }
            };
            ours.iter().all(|(key, value)| {
                stored
                    .get(key)
                    .is_some_and(|stored| agrees(key, value, stored))
            }) && stored
                .iter()
                .filter(|(key, _)| !ours.contains_key(*key))
                .all(is_padding)
        }
        (Value::Array(ours), Value::Array(stored)) => {
            ours.len() == stored.len() && ours.iter().zip(stored).all(|(a, b)| same(a, b))
        }
        _ => ours == stored,
    }
}

/// What changed between two drafts, a line each.
pub fn changes(before: &Value, after: &Value) -> Vec<String> {
    let describe = |operation: &PatchOperation| match operation {
        PatchOperation::Add(add) => format!("added {}: {}", add.path, brief(&add.value)),
        PatchOperation::Replace(replace) => {
            format!("set {} to {}", replace.path, brief(&replace.value))
        }
        other => format!("removed {}", other.path()),
    };
    json_patch::diff(before, after)
        .iter()
        .map(describe)
        .collect()
}
