//! Lays out the draft's state: which parts of the result the call stores, and under what names.
//!
//! wf overlays the state with the caller's input. Every field declared here is written whole
//! before it is read, so nothing that a caller sends can leak through it.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use crate::hints::ToolAnalysis;
use crate::review::Output;
use crate::schema::FieldPath;
use crate::wf::draft::Write;
use crate::wf::paths::{GraphPath, LocalPath};
use crate::wf::presence::{declares_at_top, is_certain};

pub struct StateLayout<'a> {
    analysis: &'a ToolAnalysis,
    /// The wrapper's output names. wf returns a state field of such a name, so nothing else may have one.
    reserved: HashSet<&'a str>,
    declared: IndexSet<String>,
    /// The call's output bindings.
    writes: Vec<Write>,
    /// Where each bound part of the result is first stored.
    stored: HashMap<FieldPath, GraphPath>,
}

impl<'a> StateLayout<'a> {
    pub fn new(analysis: &'a ToolAnalysis, outputs: &'a [Output]) -> Self {
        Self {
            analysis,
            reserved: outputs.iter().map(Output::name).collect(),
            declared: IndexSet::new(),
            writes: Vec::new(),
            stored: HashMap::new(),
        }
    }

    /// A new field that wf does not return, named as close to `name` as is free.
    pub fn declare_private(&mut self, name: &str) -> GraphPath {
        let mut name = name.to_owned();
        while self.reserved.contains(name.as_str()) || self.declared.contains(&name) {
            name.insert(0, '_');
        }
        self.declare_output(&name)
    }

    /// The field that wf returns as the output of this name.
    pub fn declare_output(&mut self, name: &str) -> GraphPath {
        self.declared.insert(name.to_owned());
        GraphPath::state(name)
    }

    /// Whether the call can bind the path by name, with no guard.
    pub fn can_bind(&self, path: &FieldPath) -> bool {
        let is_declared = |name| declares_at_top(&self.analysis.capability, name);
        is_certain(self.analysis, path) && path.first().is_none_or(is_declared)
    }

    /// Has the call store this part of its result at `target`.
    pub fn bind(&mut self, path: &FieldPath, target: GraphPath) {
        self.writes.push(Write {
            source: LocalPath(path.clone()),
            target: target.clone(),
        });
        self.note_stored(path.clone(), target);
    }

    /// Tells later steps where this part of the result is.
    pub fn note_stored(&mut self, path: FieldPath, place: GraphPath) {
        self.stored.entry(path).or_insert(place);
    }

    /// Where later steps find this part of the result. It may be absent there.
    pub fn locate(&mut self, path: &FieldPath) -> GraphPath {
        for holder in path.ancestry() {
            if let Some(stored) = self.stored.get(&holder) {
                return stored.join(&path.tail(holder.depth()));
            }
        }
        // The least that can be bound safely. The whole result always can.
        let holder = path
            .ancestry()
            .find(|holder| self.can_bind(holder))
            .unwrap_or_default();
        let target = self.declare_private(holder.last().unwrap_or("_result"));
        self.bind(&holder, target.clone());
        target.join(&path.tail(holder.depth()))
    }

    /// The state is left untyped, and the real types go in the output schema: here recursion
    /// would crash wf, and most references would not resolve.
    pub fn schema(&self) -> Value {
        let untyped = |name: &String| (name.clone(), json!({}));
        let properties: Map<String, Value> = self.declared.iter().map(untyped).collect();
        json!({"type": "object", "properties": properties})
    }

    pub fn into_writes(self) -> Vec<Write> {
        self.writes
    }
}
