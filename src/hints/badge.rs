//! Why a capability has the confidence that it has.

use super::{Confidence, ToolAnalysis};
use crate::schema::{FieldPath, JsonType};
use crate::text::{count, some_of};

const FIELDS_NAMED: usize = 3;

/// What most limits how much the schemas can tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BadgeReason {
    NoOutputSchema,
    NoOutputFields,
    NestedOutput,
    NoInputs,
    Candidates,
    /// The schemas ask nothing, but only because the whole answer is one string.
    OneString,
    Plain,
}

impl BadgeReason {
    pub fn confidence(self) -> Confidence {
        match self {
            Self::NoOutputSchema | Self::NoOutputFields | Self::NestedOutput | Self::NoInputs => {
                Confidence::Low
            }
            Self::Candidates => Confidence::Medium,
            Self::OneString | Self::Plain => Confidence::High,
        }
    }

    /// To stand beside the badge.
    pub fn in_brief(self) -> &'static str {
        match self {
            Self::NoOutputSchema | Self::OneString => "only text",
            Self::NoOutputFields => "no fields",
            Self::NestedOutput => "nested",
            Self::NoInputs => "no inputs",
            Self::Candidates => "may route",
            Self::Plain => "flat",
        }
    }
}

impl ToolAnalysis {
    pub fn badge_reason(&self) -> BadgeReason {
        if self.capability.returns_raw_content() {
            BadgeReason::NoOutputSchema
        } else if self.is_untyped() {
            BadgeReason::NoOutputFields
        } else if self.has_nested_output {
            BadgeReason::NestedOutput
        } else if self.inputs.root().member_count() == 0 {
            BadgeReason::NoInputs
        } else if !self.candidates.is_empty() {
            BadgeReason::Candidates
        } else if self.answers_in_text() {
            BadgeReason::OneString
        } else {
            BadgeReason::Plain
        }
    }

    /// The reason as a sentence.
    pub fn badge_explained(&self) -> String {
        match self.badge_reason() {
            BadgeReason::NoOutputSchema => {
                "It has no output schema, so only real results show what it answers.".to_owned()
            }
            BadgeReason::NoOutputFields => "Its output schema names no fields.".to_owned(),
            BadgeReason::NestedOutput => {
                let nested: Vec<FieldPath> = self.nested().collect();
                let names = some_of(nested, FIELDS_NAMED);
                format!("Its output has objects or lists to choose from: {names}.")
            }
            BadgeReason::NoInputs => "Its input schema names no fields.".to_owned(),
            BadgeReason::Candidates => {
                let fields = count(self.candidates.len(), "field");
                format!("Its output is flat, and {fields} may say how a call went.")
            }
            BadgeReason::OneString => {
                "Its output is one string, so the schema leaves little to decide. Real results may show more.".to_owned()
            }
            BadgeReason::Plain => {
                "Its output is flat, and no field seems to say how a call went.".to_owned()
            }
        }
    }

    /// Whether the schemas promise nothing but text: content blocks, or a single free string.
    pub fn answers_in_text(&self) -> bool {
        let mut fields = self.top_level();
        let is_one_string = match (fields.next(), fields.next()) {
            (Some((_, only)), None) => {
                only.types().is(JsonType::String) && only.node.values().is_none()
            }
            _ => false,
        };
        self.capability.returns_raw_content() || is_one_string
    }
}
