//! A field together with what its surroundings say about it.

use super::{Candidate, Meaning, Role};
use crate::hints::{Confidence, Subject};
use crate::schema::{Field, FieldPath};

/// How much the evidence for a candidate counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strength {
    Strong,
    Weak,
}

/// A field that may become a candidate.
pub struct FieldInContext<'a> {
    pub subject: &'a Subject,
    pub parent_path: &'a FieldPath,
    pub parent: Field<'a>,
    pub field: Field<'a>,
    pub name: &'a str,
    pub snake_name: &'a str,
    /// The parent is the result or an envelope, and not a record such as a user or a file.
    pub describes_call: bool,
    /// It lies inside an error field, so it is there only when something went wrong.
    pub is_in_error: bool,
}

impl FieldInContext<'_> {
    pub fn is_top_level(&self) -> bool {
        self.parent_path.is_root()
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
        Candidate {
            source: self.parent_path.child(self.name),
            meaning,
            role,
            confidence,
            reason,
        }
    }
}
