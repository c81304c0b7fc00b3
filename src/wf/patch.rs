//! The JSON Patch that turns a workspace's draft into the wrapper.

use indexmap::IndexSet;
use json_patch::jsonptr::PointerBuf;
use json_patch::{AddOperation, Patch, PatchOperation, RemoveOperation, TestOperation};
use serde_json::{Map, Value};

use super::Lowered;
use super::draft::CALL;
use crate::json::{brief, to_value};

/// The members of the call step that a wrapper decides.
const CALL_MEMBERS: [&str; 4] = ["input", "output", "retry", "timeout_seconds"];

/// Sets whole members only: wf versions differ in what the scaffold's lists hold.
pub fn patch(lowered: &Lowered, base: &Value) -> Patch {
    let operations = Vec::new();
    Patcher { base, operations }.patch(lowered)
}

struct Patcher<'a> {
    /// The draft that the patch will meet.
    base: &'a Value,
    operations: Vec<PatchOperation>,
}

impl Patcher<'_> {
    fn patch(mut self, lowered: &Lowered) -> Patch {
        let draft = &lowered.draft;
        if let Some(name) = &lowered.wf_name {
            self.guard(name);
        }
        if lowered.is_named {
            self.set(&["name"], &to_value(&draft.name));
        }
        self.set(&["input_schema"], &draft.input_schema);
        self.set(&["state_schema"], &draft.state_schema);
        self.set(&["output_schema"], &draft.output_schema);
        self.set(&["outcomes"], &to_value(&draft.outcomes));
        self.set(&["output"], &to_value(&draft.output));
        self.set(&["start"], &to_value(&draft.start));
        self.set_steps(&to_value(&draft.steps));
        self.set(&["routes"], &to_value(&draft.routes));
        Patch(self.operations)
    }

    /// Makes wf refuse the patch in a workspace that was made for another capability.
    fn guard(&mut self, wf_name: &str) {
        if calls_by_name(&self.base["steps"]) {
            self.operations.push(PatchOperation::Test(TestOperation {
                path: PointerBuf::from_tokens(["steps", CALL, "use"]),
                value: wf_name.into(),
            }));
        }
    }

    fn set_steps(&mut self, steps: &Value) {
        let old_steps = &self.base["steps"];
        if !calls_by_name(steps) || !calls_by_name(old_steps) {
            return self.set(&["steps"], steps);
        }
        // Leaving `use` alone lets the patch do without a source id.
        for member in CALL_MEMBERS {
            self.set(&["steps", CALL, member], &steps[CALL][member]);
        }
        let both = [steps, old_steps].into_iter().filter_map(Value::as_object);
        let ids: IndexSet<&String> = both.flat_map(Map::keys).collect();
        for id in ids.into_iter().filter(|id| *id != CALL) {
            self.set(&["steps", id], &steps[id]);
        }
    }

    /// Null removes the member. A member that is right already needs no operation.
    fn set(&mut self, keys: &[&str], value: &Value) {
        let old = keys.iter().fold(self.base, |holder, key| &holder[key]);
        if is_stored_as(value, old) {
            return;
        }
        let path = PointerBuf::from_tokens(keys.iter().copied());
        if value.is_null() {
            return self
                .operations
                .push(PatchOperation::Remove(RemoveOperation { path }));
        }
        let value = value.clone();
        self.operations
            .push(PatchOperation::Add(AddOperation { path, value }));
    }
}

fn calls_by_name(steps: &Value) -> bool {
    steps[CALL].get("use").is_some()
}

/// Whether `stored` is `ours`, apart from the empty members that wf adds when it stores a draft.
pub fn is_stored_as(ours: &Value, stored: &Value) -> bool {
    match (ours, stored) {
        (Value::Object(ours), Value::Object(stored)) => {
            let has_all = ours.iter().all(|(key, value)| {
                stored
                    .get(key)
                    .is_some_and(|stored| is_member_stored_as(key, value, stored))
            });
            has_all
                && stored
                    .iter()
                    .all(|(key, value)| ours.contains_key(key) || is_padding(key, value))
        }
        (Value::Array(ours), Value::Array(stored)) => {
            ours.len() == stored.len()
                && ours
                    .iter()
                    .zip(stored)
                    .all(|(ours, stored)| is_stored_as(ours, stored))
        }
        _ => ours == stored,
    }
}

fn is_member_stored_as(key: &str, ours: &Value, stored: &Value) -> bool {
    match key {
        // Constants are data, in which an empty member counts.
        "value" | "equals" => ours == stored,
        _ => is_stored_as(ours, stored),
    }
}

fn is_padding(key: &str, value: &Value) -> bool {
    match key {
        "desc" | "retry" | "timeout_seconds" | "name" => value.is_null(),
        "required" => value.as_array().is_some_and(Vec::is_empty),
        "properties" => value.as_object().is_some_and(Map::is_empty),
        _ => false,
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
