//! A field together with what its surroundings say about it.

use super::{Basis, Candidate, Meaning, Role};
use crate::hints::{Confidence, ToolAnalysis};
use crate::schema::{Field, FieldPath, Start};
use crate::text::snake_case;

/// How much the evidence for a candidate counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strength {
    Strong,
    Weak,
}

/// What kind of object holds a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nesting {
    /// The result, or an object that wraps it or reports on the call.
    Result,
    /// A record, such as a user or a file, that is itself the result.
    ReturnedRecord,
    /// Any other object.
    Detail,
}

/// A field that may become a candidate.
pub struct FieldInContext<'a> {
    pub analysis: &'a ToolAnalysis,
    pub parent_path: &'a FieldPath,
    pub parent: Field<'a>,
    pub field: Field<'a>,
    pub name: &'a str,
    pub snake_name: &'a str,
    pub place: Nesting,
    pub has_error_name: bool,
    /// It lies inside an error field, so it is there only when something went wrong.
    pub is_in_error: bool,
}

impl FieldInContext<'_> {
    pub fn is_top_level(&self) -> bool {
        self.parent_path.depth() == 0
    }

    pub fn last_word(&self) -> &str {
        self.snake_name.rsplit('_').next().unwrap_or_default()
    }

    /// Whether the tool has an input of the same name, which the field may only repeat.
    pub fn is_echo(&self) -> bool {
        self.analysis.inputs.root().member(self.name).is_some()
    }

    /// Whether the parent has a member with one of these names, which are in snake case.
    pub fn stands_beside(&self, names: &[&str]) -> bool {
        let mut members = self.parent.members();
        members.any(|(name, _)| names.contains(&snake_case(name).as_ref()))
    }

    /// Strong evidence gives medium confidence at the top level. All else gives low.
    pub fn candidate(
        &self,
        meaning: Meaning,
        role: Role,
        strength: Strength,
        evidence: &str,
    ) -> Candidate {
        let confidence = match strength {
            Strength::Strong if self.is_top_level() => Confidence::Medium,
            _ => Confidence::Low,
        };
        let reason = if self.is_top_level() {
            format!("top-level {evidence}")
        } else {
            format!("inside {}: {evidence}", self.parent_path)
        };
        let basis = match self.parent_path.start() {
            Start::Output => Basis::Fields,
            _ => Basis::Samples,
        };
        Candidate {
            source: self.parent_path.child(self.name),
            meaning,
            role,
            confidence,
            reason,
            basis,
        }
    }
}
