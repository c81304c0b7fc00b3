//! A change in a capability since its review. Unfinished work stores those that are still open.

mod words;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Concern, Review};
use crate::schema::{FieldPath, Outline, Relaxed};

/// One change, and the decision that it affects.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drift {
    pub concern: Concern,
    /// What changed, which may lie inside the field that the decision is about.
    pub place: Place,
    pub change: Change,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Capability(String),
    Outcomes,
    Field(FieldPath),
    Input(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    CapabilityGone,
    Outcomes {
        before: Vec<String>,
        after: Vec<String>,
    },
    /// `before` is None where the old schema did not declare it, or was not recorded.
    Gone {
        before: Option<Outline>,
    },
    /// It is gone, and the field at `to` is new and looks like it.
    Renamed {
        before: Outline,
        to: FieldPath,
    },
    /// It can have a value that the saved wrapper's output schema refuses.
    Widened(Relaxed),
    Retyped {
        before: Outline,
        after: Outline,
    },
    /// It can be absent or null, and could not be.
    Optional {
        before: Outline,
        after: Outline,
    },
    /// It is new in a kept object that allowed no more members.
    Added {
        after: Outline,
    },
    /// `after` is None if any value can come.
    NewValues {
        before: Vec<Value>,
        after: Option<Vec<Value>>,
    },
    Required {
        before: Option<Outline>,
        after: Outline,
    },
    PinUnfit {
        pinned: Value,
        after: Outline,
    },
    /// A new input has the name that this one was renamed to.
    NameTaken {
        name: String,
    },
    /// It raises a question that the review does not answer.
    Undecided,
}

/// The `kind` that `check --json` prints.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DriftKind {
    CapabilityGone,
    OutcomesChanged,
    FieldGone,
    FieldRetyped,
    FieldOptional,
    FieldAdded,
    FieldWidened,
    NewEnumValue,
    InputRequired,
    PinUnfit,
    NameTaken,
    OpenDecision,
    SampleChanged,
    UnexpectedResult,
}

impl Drift {
    pub fn kind(&self) -> DriftKind {
        match self.change {
            Change::CapabilityGone => DriftKind::CapabilityGone,
            Change::Outcomes { .. } => DriftKind::OutcomesChanged,
            Change::Gone { .. } | Change::Renamed { .. } => DriftKind::FieldGone,
            Change::Widened(_) => DriftKind::FieldWidened,
            Change::Retyped { .. } => DriftKind::FieldRetyped,
            Change::Optional { .. } => DriftKind::FieldOptional,
            Change::Added { .. } => DriftKind::FieldAdded,
            Change::NewValues { .. } => DriftKind::NewEnumValue,
            Change::Required { .. } => DriftKind::InputRequired,
            Change::PinUnfit { .. } => DriftKind::PinUnfit,
            Change::NameTaken { .. } => DriftKind::NameTaken,
            Change::Undecided => DriftKind::OpenDecision,
        }
    }

    /// One change can affect both a rule and an output, and is then found twice.
    pub fn is_same_change(&self, other: &Self) -> bool {
        self.place == other.place && self.kind() == other.kind()
    }

    /// Each change once.
    pub fn distinct(drift: &[Self]) -> impl Iterator<Item = &Self> {
        let mut met = HashSet::new();
        drift
            .iter()
            .filter(move |drift| met.insert((&drift.place, drift.kind())))
    }

    /// The drift of a review whose capability is not to be found.
    pub fn of_gone_capability(review: &Review) -> Self {
        Self {
            concern: Concern::Call,
            place: Place::Capability(review.capability.clone()),
            change: Change::CapabilityGone,
        }
    }
}
