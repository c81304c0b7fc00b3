//! Drift in words. Nothing reads them but a person.

use std::fmt::{self, Display};

use serde_json::{Value, json};

use super::{Change, Drift, DriftKind, Place};
use crate::json::brief;
use crate::review::Concern;
use crate::schema::{FieldPath, Outline};

const NOT_THERE: &str = "not there";

impl DriftKind {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::CapabilityGone | Self::FieldGone => "is gone",
            Self::OutcomesChanged => "have changed",
            Self::FieldRetyped => "has another type",
            Self::FieldOptional => "is newly optional",
            Self::FieldAdded => "is new in a kept object that allowed no more fields",
            Self::FieldWidened => "may allow more than the saved wrapper does",
            Self::NewEnumValue => "has a new value",
            Self::InputRequired => "is newly required",
            Self::PinUnfit => "no longer takes the value that you set",
            Self::NameTaken => "has the name of another input",
            Self::OpenDecision => "needs a decision",
            Self::SampleChanged => "ends differently",
            Self::UnexpectedResult => "was not expected",
        }
    }
}

impl Drift {
    pub fn before(&self) -> String {
        match &self.change {
            Change::CapabilityGone => "reviewed".to_owned(),
            Change::Outcomes { before, .. } => before.join(", "),
            Change::Gone { before } => or_else(before.as_ref(), "in the review"),
            Change::Renamed { before, .. }
            | Change::Retyped { before, .. }
            | Change::Optional { before, .. } => before.to_string(),
            Change::Widened(relaxed) if relaxed.before.is_null() => {
                format!("no {}", relaxed.keyword)
            }
            Change::Widened(relaxed) => format!("{} {}", relaxed.keyword, brief(&relaxed.before)),
            Change::Added { .. } => NOT_THERE.to_owned(),
            Change::NewValues { before, .. } => listed(before),
            Change::Required { before, .. } => or_else(before.as_ref(), NOT_THERE),
            Change::PinUnfit { pinned, .. } => format!("pinned to {}", brief(pinned)),
            Change::NameTaken { name } => format!("the wrapper's callers give {name}"),
            Change::Undecided => "nothing to decide".to_owned(),
        }
    }

    pub fn after(&self) -> String {
        match &self.change {
            Change::CapabilityGone => "nothing has this name".to_owned(),
            Change::Outcomes { after, .. } => after.join(", "),
            Change::Gone { before: Some(_) } => NOT_THERE.to_owned(),
            Change::Renamed { to, .. } => match self.place {
                Place::Input(_) => format!("{NOT_THERE}, and {} is new", to.under("input")),
                _ => format!("{NOT_THERE}, and {} is new", to.source()),
            },
            Change::Widened(relaxed) => match &relaxed.after {
                Some(after) => format!("{} {}", relaxed.keyword, brief(after)),
                None => format!("no {}", relaxed.keyword),
            },
            Change::Gone { before: None } => "not in the schema".to_owned(),
            Change::Retyped { after, .. }
            | Change::Optional { after, .. }
            | Change::Added { after }
            | Change::Required { after, .. }
            | Change::PinUnfit { after, .. } => after.to_string(),
            Change::NewValues { after, .. } => {
                after.as_deref().map_or("any value".to_owned(), listed)
            }
            Change::NameTaken { name } => format!("the tool has its own {name}"),
            Change::Undecided => match self.concern {
                Concern::Output(_) => "neither kept nor dropped".to_owned(),
                Concern::Parse => "neither parsed nor left as text".to_owned(),
                _ => "neither given a rule nor rejected".to_owned(),
            },
        }
    }

    /// As `check --json` prints it.
    pub fn report(&self) -> Value {
        json!({
            "kind": self.kind(),
            "field": self.place.to_string(),
            "before": self.before(),
            "after": self.after(),
        })
    }

    /// `status has a new value`, for a narrow row.
    pub fn headline(&self) -> String {
        match (&self.place, &self.change) {
            (Place::Field(path), Change::Renamed { to, .. }) => format!("{path} renamed to {to}?"),
            (Place::Input(name), Change::Renamed { to, .. }) => {
                format!("input {name} renamed to {to}?")
            }
            (Place::Field(path), _) => format!("{path} {}", self.kind().phrase()),
            (other, _) => format!("{other} {}", self.kind().phrase()),
        }
    }
}

fn or_else(outline: Option<&Outline>, words: &str) -> String {
    outline.map_or(words.to_owned(), Outline::to_string)
}

fn listed(values: &[Value]) -> String {
    values.iter().map(brief).collect::<Vec<_>>().join(", ")
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Capability(name) => f.write_str(name),
            Self::Outcomes => f.write_str("the outcomes"),
            Self::Field(path) => f.write_str(&path.source()),
            Self::Input(name) => f.write_str(&FieldPath::of(name).under("input")),
        }
    }
}

impl Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, after) = (self.before(), self.after());
        write!(
            f,
            "{} {} (before: {before}; now: {after})",
            self.place,
            self.kind().phrase()
        )
    }
}
