//! The first draft that wf makes for a capability: what is in it, and when wf cannot make one.

use std::collections::HashSet;
use std::fmt::{self, Display};

use serde_json::{Map, Value, json};

use super::draft::{CALL, TOOL_ERROR};
use crate::capability::{Capability, OK};
use crate::json::text_at;
use crate::schema::{is_bare, required};

/// Why wf makes no scaffold for a capability. The whole draft still loads and runs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NoScaffold {
    /// The scaffold binds this field by a name that its paths do not quote.
    OddName(String),
    RecursiveOutput,
}

impl Display for NoScaffold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("wf cannot scaffold a tool ")?;
        match self {
            Self::OddName(name) => write!(f, "with a field named {name:?}"),
            Self::RecursiveOutput => f.write_str("whose output schema contains itself"),
        }
    }
}

/// The draft that a patch will meet: the workspace's own, or what every wf version's scaffold has.
pub fn base_draft(capability: &Capability) -> Value {
    if let Some(workspace) = &capability.workspace {
        return workspace.draft.clone();
    }
    let mut steps = json!({CALL: {"use": capability.name}});
    if capability.can_error() {
        steps[TOOL_ERROR] = json!({});
    }
    json!({
        "input_schema": capability.input_schema,
        "outcomes": [OK],
        "output": [],
        "start": CALL,
        "steps": steps,
    })
}

pub fn no_scaffold(capability: &Capability) -> Option<NoScaffold> {
    if capability.workspace.is_some() {
        return None;
    }
    let outputs = capability.output_schema["properties"]
        .as_object()
        .into_iter()
        .flatten();
    let mut bound_names = outputs
        .filter(|(_, schema)| schema.is_object())
        .map(|(name, _)| name.as_str())
        .chain(required(&capability.input_schema));
    if let Some(name) = bound_names.find(|name| !name.split('.').all(is_bare)) {
        return Some(NoScaffold::OddName(name.to_owned()));
    }
    nests_itself(&capability.output_schema).then_some(NoScaffold::RecursiveOutput)
}

/// One move of a depth-first walk that keeps its own stack, since definitions can chain deeply.
enum WalkStep<'a> {
    Enter(&'a Value),
    LeaveDefinition(&'a str),
}

/// Whether a definition leads back to itself through `properties` alone, the only way that wf follows.
fn nests_itself(root: &Value) -> bool {
    let mut on_the_path = HashSet::new();
    let mut visited = HashSet::new();
    let mut pending: Vec<WalkStep> = members_of(root).collect();
    while let Some(step) = pending.pop() {
        let schema = match step {
            WalkStep::Enter(schema) => schema,
            WalkStep::LeaveDefinition(name) => {
                on_the_path.remove(name);
                continue;
            }
        };
        let Some(name) = text_at(schema, "$ref").and_then(|to| to.strip_prefix("#/$defs/")) else {
            pending.extend(members_of(schema));
            continue;
        };
        if on_the_path.contains(name) {
            return true;
        }
        if visited.insert(name) {
            on_the_path.insert(name);
            pending.push(WalkStep::LeaveDefinition(name));
            pending.extend(members_of(&root["$defs"][name]));
        }
    }
    false
}

fn members_of(schema: &Value) -> impl Iterator<Item = WalkStep<'_>> {
    let properties = schema["properties"].as_object().into_iter();
    properties.flat_map(Map::values).map(WalkStep::Enter)
}
