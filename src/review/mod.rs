//! The person's decisions, the checklist of those still open, and the gate before any export.

mod checklist;
mod compare;
mod decide;
mod drift;
mod faults;
mod gate;
mod merge;
mod possible;
mod reach;
mod rule;
mod samples;
#[cfg(test)]
pub mod testing;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::sync::Arc;

pub use checklist::{Item, Question};
pub use decide::Decision;
pub use drift::{Concern, Drift, DriftKind};
pub use faults::{check_name, check_pin};
pub use gate::{Blocked, Ready};
pub use possible::{Possible, stand_in};
pub use reach::Unreachable;
pub use rule::{Arm, Case, Rule, outcome_named};
pub use samples::{Ending, Origin, Pinned, Sample};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::capability::{Capability, ERROR, Kind, prefix_of};
use crate::hints::Subject;
use crate::json::{to_value, typed};
use crate::problem::{Result, problem};
use crate::schema::{FieldPath, JsonType, Seen};

const VERSION: u64 = 1;

/// The review file. See `docs/review-file.md`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Review {
    version: u64,
    pub capability: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default)]
    pub rules: Vec<Rule>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub rejected: BTreeSet<FieldPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_outcome: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outputs: Option<Vec<Output>>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub dropped: BTreeSet<FieldPath>,
    #[serde(default)]
    pub on_error: OnError,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub inputs: BTreeMap<String, Input>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<NonZeroU32>,
    /// Undeclared fields that decisions are about, with the type that a sample gave them.
    #[serde(default, skip_serializing_if = "Seen::is_empty")]
    pub seen: Seen,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub samples: Vec<Pinned>,
    /// Changes to the capability that the person has yet to look at. Only unfinished work has any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reopened: Vec<Drift>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reviewed: Option<Reviewed>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Output {
    pub source: FieldPath,
    #[serde(rename = "as", skip_serializing_if = "Option::is_none")]
    pub rename: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extract: Option<Extract>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extract {
    Text,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OnError {
    Outcome(String),
    /// Fail the run with this message.
    Fail(String),
    /// Fail the run with this field's text.
    FailWith(FieldPath),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Pin(Value),
    Hide,
    Rename(String),
}

/// The capability as it was when the person decided.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reviewed {
    pub outcomes: Vec<String>,
    pub input_schema: Arc<Value>,
    pub output_schema: Arc<Value>,
}

impl Default for OnError {
    fn default() -> Self {
        Self::Outcome(ERROR.to_owned())
    }
}

impl Output {
    pub fn whole(source: FieldPath) -> Self {
        Self {
            source,
            rename: None,
            extract: None,
        }
    }

    /// Its name in the wrapper's output.
    pub fn name(&self) -> &str {
        let unnamed = if self.extract.is_some() {
            Some("text")
        } else {
            self.source.last()
        };
        self.rename.as_deref().or(unnamed).unwrap_or("result")
    }
}

impl Reviewed {
    pub fn of(capability: &Capability) -> Self {
        Self {
            outcomes: capability.outcomes.clone(),
            input_schema: capability.input_schema.clone(),
            output_schema: capability.output_schema.clone(),
        }
    }
}

impl Review {
    /// A review with nothing decided.
    pub fn new(capability: &Capability) -> Self {
        Self {
            version: VERSION,
            capability: capability.full_name(None),
            source_id: capability.source_id.clone(),
            name: None,
            rules: Vec::new(),
            rejected: BTreeSet::new(),
            default_outcome: None,
            outputs: None,
            dropped: BTreeSet::new(),
            on_error: OnError::default(),
            inputs: BTreeMap::new(),
            retry: None,
            timeout_seconds: None,
            seen: Seen::new(),
            samples: Vec::new(),
            reopened: Vec::new(),
            reviewed: Some(Reviewed::of(capability)),
        }
    }

    pub fn from_json(value: Value) -> Result<Self> {
        match value.get("version").map(Value::as_u64) {
            Some(Some(VERSION)) => typed(value),
            Some(Some(newer)) if newer > VERSION => Err(problem!(
                "a newer wrapwright wrote this review (format {newer})"
            )
            .next("Upgrade wrapwright to open it.")),
            _ if value.is_array() => Err(problem!(
                "this is a list, perhaps a patch, and not a review"
            )
            .next("Give the .review.json file.")),
            _ => Err(
                problem!("this is not a review: it lacks \"version\": {VERSION}")
                    .next("Give a .review.json file."),
            ),
        }
    }

    pub fn to_json(&self) -> Value {
        to_value(self)
    }

    /// Without the schemas reviewed.
    pub fn decisions(&self) -> Self {
        Self {
            reviewed: None,
            ..self.clone()
        }
    }

    /// Ties a loaded review to the capability that it matched. A source id on the capability wins.
    pub fn adopt(&mut self, capability: &Capability) {
        let named = prefix_of(&self.capability, &capability.name).map(str::to_owned);
        let source_id = capability
            .source_id
            .clone()
            .or(self.source_id.take())
            .or(named);
        self.set_source_id(capability, source_id);
    }

    pub fn set_source_id(&mut self, capability: &Capability, source_id: Option<String>) {
        self.source_id = source_id.filter(|_| capability.kind == Kind::McpTool);
        self.capability = capability.full_name(self.source_id.as_deref());
    }

    /// The subject with the undeclared fields that this review knows of.
    pub fn view(&self, subject: &Subject, more: &[Sample]) -> Subject {
        let mut seen = self.seen.clone();
        let replies = self
            .samples
            .iter()
            .map(|pinned| &*pinned.result)
            .chain(more.iter().map(|sample| &*sample.reply));
        // wf fails on structured content from a tool without a schema, so no field of it is usable.
        for value in replies
            .filter_map(|reply| reply.structured())
            .filter(|_| !subject.capability.returns_raw_content())
        {
            subject.outputs.observe(value, &mut seen);
        }
        subject.with_seen(&seen)
    }

    /// The wrapper's outputs: those listed, or else the top-level scalars.
    pub fn kept(&self, subject: &Subject) -> Vec<Output> {
        self.outputs.clone().unwrap_or_else(|| {
            let scalars = subject
                .top_level()
                .filter(|(_, field)| !field.is_nested())
                .map(|(name, _)| FieldPath::of(name));
            scalars
                .filter(|path| !self.dropped.contains(path))
                .map(Output::whole)
                .collect()
        })
    }

    pub fn default_outcome<'a>(&'a self, capability: &'a Capability) -> &'a str {
        self.default_outcome
            .as_deref()
            .unwrap_or(capability.main_outcome())
    }

    pub fn rule_on(&self, path: &FieldPath) -> Option<usize> {
        self.rules.iter().position(|rule| rule.source == *path)
    }

    /// The name under which a caller gives this input, unless it is pinned or hidden.
    pub fn exposed<'a>(&'a self, input: &'a str) -> Option<&'a str> {
        match self.inputs.get(input) {
            None => Some(input),
            Some(Input::Rename(name)) => Some(name),
            Some(Input::Pin(_) | Input::Hide) => None,
        }
    }

    /// The fields whose values the wrapper reads, apart from its outputs.
    pub fn routed(&self) -> impl Iterator<Item = &FieldPath> {
        let message = match &self.on_error {
            OnError::FailWith(path) => Some(path),
            _ => None,
        };
        self.rules.iter().map(|rule| &rule.source).chain(message)
    }

    /// Every output path that the file names, with the key that it stands under.
    fn mentions(&self) -> impl Iterator<Item = (&'static str, &FieldPath)> {
        let routed = self.routed().enumerate().map(|(n, path)| {
            (
                if n < self.rules.len() {
                    "rules"
                } else {
                    "on_error"
                },
                path,
            )
        });
        let outputs = self
            .outputs
            .iter()
            .flatten()
            .map(|output| ("outputs", &output.source));
        routed
            .chain(outputs)
            .chain(self.rejected.iter().map(|path| ("rejected", path)))
            .chain(self.dropped.iter().map(|path| ("dropped", path)))
    }

    /// Records the type of each undeclared field that a decision names, and forgets the others.
    pub fn note_seen(&mut self, subject: &Subject) {
        use JsonType::{Array, Boolean, Number, Object, String};
        let seen = self.mentions().filter_map(|(_, path)| {
            let field = subject.outputs.get(path).filter(|field| field.is_seen())?;
            let kind = [Boolean, Number, String, Array, Object]
                .into_iter()
                .find(|kind| field.node.types.is(*kind));
            Some((path.clone(), kind.unwrap_or(JsonType::Null)))
        });
        self.seen = seen.collect();
    }
}
