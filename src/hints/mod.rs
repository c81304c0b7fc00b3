//! What a capability's schemas suggest: candidates, missing decisions and confidence.
//! All of it is advice. Nothing here routes anything.

mod candidates;
mod codes;
mod flags;
mod report;
mod statuses;

use std::sync::Arc;

pub use candidates::{Candidate, CandidateKind, CodeKind, Edition, Meaning, Role};
pub use report::{Hints, MissingKind};
use serde::Serialize;
pub use statuses::status_outcomes;

use crate::capability::{CONTENT, Capability};
use crate::problem::Result;
use crate::schema::{Extent, Field, FieldPath, Fields, JsonType, Seen, Types};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    Low,
    Medium,
    High,
}

impl Confidence {
    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

/// Further boolean names that a person wants offered as candidates.
pub type ControlNames = Arc<[String]>;

/// A capability with its schemas read and its candidates found: the thing under review.
#[derive(Debug, Clone)]
pub struct Subject {
    pub capability: Arc<Capability>,
    pub inputs: Arc<Fields>,
    /// The declared output fields, and those that samples showed.
    pub outputs: Arc<Fields>,
    /// Sorted by path.
    pub candidates: Vec<Candidate>,
    control_names: ControlNames,
}

impl Subject {
    pub fn new(
        capability: impl Into<Arc<Capability>>,
        control_names: &ControlNames,
    ) -> Result<Self> {
        Self::read(capability.into(), control_names, [Extent::Everything; 2])
    }

    /// The confidence, and how many decisions a new review has open, from as little reading as tells them.
    pub fn summary(
        capability: &Arc<Capability>,
        control_names: &ControlNames,
    ) -> Result<(Confidence, usize)> {
        let outline = Self::read(
            capability.clone(),
            control_names,
            [Extent::Names, Extent::Objects],
        )?;
        Ok((
            outline.confidence(),
            outline.candidates.len() + outline.nested().count() + usize::from(outline.is_untyped()),
        ))
    }

    fn read(
        capability: Arc<Capability>,
        control_names: &ControlNames,
        [of_input, of_output]: [Extent; 2],
    ) -> Result<Self> {
        let read = |schema, extent, which| {
            Fields::read(schema, extent)
                .map(Arc::new)
                .map_err(|problem| problem.at(which).at(&capability.name))
        };
        let (inputs, outputs) = (
            read(&capability.input_schema, of_input, "input schema")?,
            read(&capability.output_schema, of_output, "output schema")?,
        );
        Ok(Self {
            capability,
            inputs,
            outputs,
            candidates: Vec::new(),
            control_names: control_names.clone(),
        }
        .surveyed())
    }

    fn surveyed(self) -> Self {
        Self {
            candidates: candidates::find(&self),
            ..self
        }
    }

    /// The same capability, with fields that samples showed and the candidates among them.
    pub fn with_seen(&self, seen: &Seen) -> Self {
        if seen.is_empty() {
            self.clone()
        } else {
            Self {
                outputs: Arc::new(self.outputs.with_seen(seen)),
                ..self.clone()
            }
            .surveyed()
        }
    }

    pub fn candidate(&self, path: &FieldPath) -> Option<&Candidate> {
        self.candidates
            .binary_search_by(|candidate| candidate.source.cmp(path))
            .ok()
            .map(|index| &self.candidates[index])
    }

    /// The top-level output fields that the schema declares.
    pub fn top_level(&self) -> impl Iterator<Item = (&str, Field<'_>)> {
        self.outputs
            .root()
            .members()
            .filter(|(_, field)| !field.is_seen())
    }

    /// The top-level objects and lists, each of which needs a decision.
    pub fn nested(&self) -> impl Iterator<Item = FieldPath> {
        self.top_level()
            .filter(|(_, field)| field.is_nested())
            .map(|(name, _)| FieldPath::of(name))
    }

    pub fn is_untyped(&self) -> bool {
        self.top_level().next().is_none()
    }

    pub fn confidence(&self) -> Confidence {
        if self.inputs.root().member_count() == 0
            || self.is_untyped()
            || self.nested().next().is_some()
        {
            Confidence::Low
        } else if self.candidates.is_empty() {
            Confidence::High
        } else {
            Confidence::Medium
        }
    }

    /// Whether this is the list of content blocks of a tool without an output schema.
    pub fn is_raw_content(&self, path: &FieldPath) -> bool {
        self.capability.returns_raw_content() && path.names() == [CONTENT]
    }

    /// Whether the field lies inside an error field.
    pub fn is_in_error(&self, path: &FieldPath) -> bool {
        (1..path.depth()).any(|depth| {
            self.candidate(&path.head(depth))
                .is_some_and(|holder| holder.meaning == Meaning::Error)
        })
    }

    /// Whether the field can be a list of content blocks, from which text can be extracted.
    pub fn can_hold_blocks(&self, path: &FieldPath) -> bool {
        let is_block = |item: Field| {
            item.node.types.has(JsonType::Object)
                && (item.member_count() == 0
                    || item.member("text").is_some() && item.member("type").is_some())
        };
        self.types_at(path).has(JsonType::Array)
            && self
                .declared(path)
                .and_then(Field::items)
                .is_none_or(is_block)
    }

    /// The field as the schema declares it. What a sample showed is no promise, so it does not count.
    pub fn declared(&self, path: &FieldPath) -> Option<Field<'_>> {
        self.outputs.get(path).filter(|field| !field.is_seen())
    }

    /// Whether every result that fits the schema has the path.
    pub fn is_required(&self, path: &FieldPath) -> bool {
        self.declared(path).is_some_and(|field| field.always)
    }

    /// The types that a rule or an output can meet at the path.
    pub fn types_at(&self, path: &FieldPath) -> Types {
        match self.declared(path) {
            _ if path.is_root() => JsonType::Object.into(),
            Some(field) => field.node.types,
            None => Types::ANY,
        }
    }
}
