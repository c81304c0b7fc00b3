//! The JSON Patch that turns a workspace's draft into the wrapper.

use json_patch::jsonptr::PointerBuf;
use json_patch::{AddOperation, Patch, PatchOperation, RemoveOperation, TestOperation};
use serde_json::Value;

use super::Wrapper;
use super::model::CALL;
use crate::json::{brief, take, to_value};

/// The members of a draft, besides its name and steps, that a patch sets.
pub(super) const CONTRACT: [&str; 6] = ["input_schema", "state_schema", "output_schema", "outcomes", "output", "start"];

/// Sets whole members only: wf versions differ in what the scaffold's lists hold.
pub fn patch(wrapper: &Wrapper, base: &Value) -> Patch {
    let mut draft = to_value(&wrapper.draft);
    let mut operations = Vec::new();
    let pointer = |path: &[&str]| PointerBuf::from_tokens(path.iter().copied());
    if let Some(name) = wrapper.wf_name.clone().filter(|_| base["steps"][CALL].get("use").is_some()) {
        operations
            .push(PatchOperation::Test(TestOperation { path: pointer(&["steps", CALL, "use"]), value: name.into() }));
    }
    let mut set = |path: &[&str], value: Value| {
        let old = path.iter().fold(base, |at, key| &at[key]);
        match value {
            _ if same(&value, old) => {}
            Value::Null => operations.push(PatchOperation::Remove(RemoveOperation { path: pointer(path) })),
            value => operations.push(PatchOperation::Add(AddOperation { path: pointer(path), value })),
        }
    };
    for member in wrapper.is_named.then_some("name").into_iter().chain(CONTRACT) {
        set(&[member], take(&mut draft, member));
    }
    let mut steps = take(&mut draft, "steps");
    if steps[CALL].get("use").is_some() && base["steps"][CALL].get("use").is_some() {
        // Leaving `use` alone lets the patch do without a source id.
        for member in ["input", "output", "retry", "timeout_seconds"] {
            set(&["steps", CALL, member], take(&mut steps[CALL], member));
        }
        let ids =
            [&steps, &base["steps"]].into_iter().filter_map(Value::as_object).flat_map(|steps| steps.keys().cloned());
        for id in ids.filter(|id| id != CALL).collect::<indexmap::IndexSet<_>>() {
            set(&["steps", &id], take(&mut steps, &id));
        }
    } else {
        set(&["steps"], steps);
    }
    set(&["routes"], take(&mut draft, "routes"));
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
                if matches!(key, "value" | "equals") { ours == stored } else { same(ours, stored) }
            };
            ours.iter().all(|(key, value)| stored.get(key).is_some_and(|stored| agrees(key, value, stored)))
                && stored.iter().filter(|(key, _)| !ours.contains_key(*key)).all(is_padding)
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
        PatchOperation::Replace(replace) => format!("set {} to {}", replace.path, brief(&replace.value)),
        other => format!("removed {}", other.path()),
    };
    json_patch::diff(before, after).iter().map(describe).collect()
}
