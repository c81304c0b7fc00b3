//! Lays out the draft's state: which parts of the result the call stores, and under what names.
//!
//! wf overlays the state with the caller's input. Every field declared here is written whole
//! before it is read, so nothing that a caller sends can leak through it.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use crate::hints::Subject;
use crate::review::Output;
use crate::schema::FieldPath;
use crate::wf::draft::Write;
use crate::wf::paths::{GraphPath, LocalPath};

pub struct State<'a> {
    subject: &'a Subject,
    /// The wrapper's output names. wf returns a state field of such a name, so nothing else may have one.
    reserved: HashSet<&'a str>,
    declared: IndexSet<String>,
    writes: Vec<Write>,
    stored: HashMap<FieldPath, GraphPath>,
}

impl<'a> State<'a> {
    pub fn new(subject: &'a Subject, outputs: &'a [Output]) -> Self {
        Self {
            subject,
            reserved: outputs.iter().map(Output::name).collect(),
            declared: IndexSet::new(),
            writes: Vec::new(),
            stored: HashMap::new(),
        }
    }

    /// A new private field.
    pub fn declare(&mut self, name: &str) -> GraphPath {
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
        self.subject.is_certain(path)
            && path
                .names()
                .first()
                .is_none_or(|first| self.subject.capability.declares_at_top(first))
    }

    pub fn bind(&mut self, path: &FieldPath, target: GraphPath) -> GraphPath {
        self.writes.push(Write {
            source: LocalPath(path.clone()),
            target: target.clone(),
        });
        self.stored.entry(path.clone()).or_insert(target).clone()
    }

    /// Where later steps find this part of the result. It may be absent there.
    pub fn locate(&mut self, path: &FieldPath) -> GraphPath {
        for depth in (0..=path.depth()).rev() {
            if let Some(stored) = self.stored.get(&path.head(depth)) {
                return path.names()[depth..]
                    .iter()
                    .fold(stored.clone(), |at, name| at.join(&FieldPath::of(name)));
            }
        }
        let holder = (1..=path.depth())
            .rev()
            .map(|depth| path.head(depth))
            .find(|holder| self.can_bind(holder))
            .unwrap_or_default();
        let target = self.declare(holder.last().unwrap_or("_result"));
        self.bind(&holder, target);
        self.locate(path)
    }

    /// The state schema, and the call's output bindings. The real types go in the output schema:
    /// here recursion would crash wf, and most references would not resolve.
    pub fn finish(self) -> (Value, Vec<Write>) {
        let properties: Map<_, _> = self
            .declared
            .into_iter()
            .map(|name| (name, json!({})))
            .collect();
        (
            json!({"type": "object", "properties": properties}),
            self.writes,
        )
    }
}
