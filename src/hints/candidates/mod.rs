//! The output fields that an author might route on.

mod context;
mod search;
mod words;

pub(super) use context::{FieldInContext, Strength};
pub(super) use search::find;
use serde::Serialize;
use serde_json::{Value, json};

use super::Confidence;
use crate::schema::FieldPath;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(
    clippy::enum_variant_names,
    reason = "these are the names in the payload"
)]
pub enum CandidateKind {
    BooleanControlField,
    StatusEnumField,
    ErrorField,
}

/// What a candidate is about. Rules are proposed in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Says more about a failure, so it must be asked before the failure itself.
    Retry,
    Success,
    Failure,
    Error,
    Attention,
    Paging,
}

/// How a candidate's values map to outcomes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Meaning {
    Flag {
        when_true: String,
        when_false: String,
        /// The value that says that nothing is the matter.
        carry_on: bool,
    },
    Status {
        values: Vec<String>,
        /// The values that say that nothing is the matter.
        carry_on: Vec<String>,
    },
    /// Any value at all says that something went wrong.
    Error,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Candidate {
    pub source: FieldPath,
    pub meaning: Meaning,
    pub role: Role,
    pub confidence: Confidence,
    pub reason: String,
}

impl Candidate {
    pub fn kind(&self) -> CandidateKind {
        match self.meaning {
            Meaning::Flag { .. } => CandidateKind::BooleanControlField,
            Meaning::Status { .. } => CandidateKind::StatusEnumField,
            Meaning::Error => CandidateKind::ErrorField,
        }
    }

    /// As wf lists them. The order does not say which one `true` means.
    pub fn outcomes(&self) -> Vec<&str> {
        match &self.meaning {
            Meaning::Flag {
                when_true,
                when_false,
                ..
            } => {
                // The pair is `approved, rejected`, whichever of the two the field is called.
                if when_true == "rejected" {
                    vec![when_false, when_true]
                } else {
                    vec![when_true, when_false]
                }
            }
            Meaning::Status { values, .. } => values.iter().map(String::as_str).collect(),
            Meaning::Error => vec!["failure", "ok"],
        }
    }

    pub fn to_json(&self) -> Value {
        json!({
            "kind": self.kind(),
            "source": self.source,
            "candidate_outcomes": self.outcomes(),
            "confidence": self.confidence,
            "reason": self.reason,
            "automatic": false,
        })
    }
}
