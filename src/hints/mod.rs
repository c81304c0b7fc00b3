//! What a capability's schemas suggest: candidates, missing decisions and confidence.
//! All of it is advice. Nothing here routes anything.

mod badge;
mod building;
mod candidates;
mod codes;
pub mod evidence;
mod flags;
mod from_samples;
mod paging;
mod report;
mod statuses;

use std::sync::{Arc, LazyLock};

pub use building::quoting_for;
pub use candidates::{Basis, Candidate, CandidateKind, CodeKind, Meaning, Role};
pub use flags::is_past_tense;
pub use paging::{PageInput, leads_to_next_page};
pub use report::{Hints, MissingKind};
use serde::Serialize;
pub use statuses::{is_bad_news, is_good_news, names_a_failure, status_outcomes};

use self::evidence::Hint;
use crate::capability::{CONTENT, Capability, Parse};
use crate::problem::Result;
use crate::schema::{Field, FieldPath, Fields, JsonType, Observed, Seen, Start, Types};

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
pub struct ToolAnalysis {
    pub capability: Arc<Capability>,
    pub inputs: Arc<Fields>,
    /// The declared output fields, and those that samples showed.
    pub outputs: Arc<Fields>,
    /// The fields that samples showed in the parsed text. None if the review parses nothing.
    pub parsed: Option<Arc<Fields>>,
    /// What the samples that ended in a success show. None where a review is taken as it was saved.
    pub successes: Option<Arc<Observed>>,
    declared_outputs: Arc<Fields>,
    /// Sorted by path.
    pub candidates: Vec<Candidate>,
    /// How the samples in view would parse.
    pub parse_hint: Option<Hint<Parse>>,
    /// Whether the text only repeats a structured result, so that parsing it is merely offered.
    pub is_parse_needless: bool,
    /// Whether samples are in view that the review does not keep. Only then must what samples
    /// suggest be decided, for a saved review must stand without them.
    pub has_fresh_samples: bool,
    /// Whether a sample has an image, a sound or a file.
    pub has_media: bool,
    /// Every frame shows the badge, and must not search thousands of fields for it.
    has_nested_output: bool,
    control_names: ControlNames,
}

static TEXT_FIELDS: LazyLock<Fields> =
    LazyLock::new(|| Fields::undeclared(JsonType::String.into()));

impl ToolAnalysis {
    pub fn new(
        capability: impl Into<Arc<Capability>>,
        control_names: &ControlNames,
    ) -> Result<Self> {
        let capability: Arc<Capability> = capability.into();
        let read = |schema, which: &str| {
            let fields = Fields::read(schema);
            fields
                .map(Arc::new)
                .map_err(|problem| problem.at(which).at(&capability.name))
        };
        let inputs = read(&capability.input_schema, "input schema")?;
        let outputs = read(&capability.output_schema, "output schema")?;
        let analysis = Self {
            inputs,
            declared_outputs: outputs.clone(),
            outputs,
            successes: None,
            capability,
            parsed: None,
            candidates: Vec::new(),
            parse_hint: None,
            is_parse_needless: false,
            has_fresh_samples: false,
            has_media: false,
            has_nested_output: false,
            control_names: control_names.clone(),
        };
        Ok(analysis.surveyed())
    }

    fn surveyed(self) -> Self {
        let has_nested_output = self.nested().next().is_some();
        Self {
            candidates: self.find_candidates(),
            has_nested_output,
            ..self
        }
    }

    /// Those that only a personal setting raises are marked as such.
    fn find_candidates(&self) -> Vec<Candidate> {
        let mut found = candidates::find(self);
        if self.control_names.is_empty() {
            return found;
        }
        let built_in = candidates::find(&Self {
            control_names: ControlNames::default(),
            ..self.clone()
        });
        for candidate in &mut found {
            let is_built_in = built_in
                .iter()
                .any(|other| other.source == candidate.source);
            if candidate.basis == Basis::Fields && !is_built_in {
                candidate.basis = Basis::Settings;
            }
        }
        found
    }

    /// Whether the candidate would be gone without the samples.
    pub fn rests_on_samples(&self, candidate: &Candidate) -> bool {
        candidate.basis == Basis::Samples || self.declared(&candidate.source).is_none()
    }

    /// The same capability, with fields that samples showed and the candidates among them.
    pub fn with_seen(&self, seen: &Seen, has_parse: bool) -> Self {
        if seen.is_empty() && !has_parse {
            return self.clone();
        }
        self.with_only_seen(seen, has_parse).surveyed()
    }

    /// With these fields in place of any that samples showed, and with the same candidates.
    pub fn with_only_seen(&self, seen: &Seen, has_parse: bool) -> Self {
        let declared = &self.declared_outputs;
        let has_outputs = seen.keys().any(|path| path.start() == Start::Output);
        Self {
            outputs: match has_outputs {
                true => Arc::new(declared.with_seen(Start::Output, seen)),
                false => declared.clone(),
            },
            parsed: has_parse.then(|| Arc::new(Fields::parsed(seen))),
            ..self.clone()
        }
    }

    /// The tree of fields that paths from this start lead into.
    pub fn fields(&self, start: Start) -> Option<&Fields> {
        match start {
            Start::Output => Some(&self.outputs),
            Start::Text => self.capability.kind.may_be_mcp().then_some(&*TEXT_FIELDS),
            Start::Parsed => self.parsed.as_deref(),
            Start::Item => None,
        }
    }

    /// The field at the path, whether it is declared or only seen.
    pub fn field(&self, path: &FieldPath) -> Option<Field<'_>> {
        self.fields(path.start())?.get(path)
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

    /// Whether it is an MCP tool with an output schema. A projection does not say.
    pub fn declares_a_structured_result(&self) -> bool {
        let capability = &self.capability;
        capability.kind.may_be_mcp() && !capability.projected && !capability.returns_raw_content()
    }

    pub fn is_untyped(&self) -> bool {
        self.top_level().next().is_none()
    }

    pub fn confidence(&self) -> Confidence {
        self.badge_reason().confidence()
    }

    /// Whether this is the list of content blocks of a tool without an output schema.
    pub fn is_raw_content(&self, path: &FieldPath) -> bool {
        self.capability.returns_raw_content() && path.top_level_name() == Some(CONTENT)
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
        self.field(path).filter(|field| !field.is_seen())
    }

    /// Whether every result that fits the schema has the path.
    pub fn is_required(&self, path: &FieldPath) -> bool {
        self.declared(path).is_some_and(|field| field.always)
    }

    /// The types that a rule or an output can meet at the path.
    pub fn types_at(&self, path: &FieldPath) -> Types {
        match self.declared(path) {
            // A schema need not say that a result is an object, for it is unless the schema rules that out.
            Some(root) if path.is_root() && root.node.types.has(JsonType::Object) => {
                JsonType::Object.into()
            }
            None if path.is_whole(Start::Text) => JsonType::String.into(),
            Some(field) => field.node.types,
            None => Types::ANY,
        }
    }
}
