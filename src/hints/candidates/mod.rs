//! The output fields that an author might route on.

mod context;
mod search;
mod words;

pub(super) use context::{FieldInContext, Nesting, Strength};
pub(super) use search::find;
use serde::Serialize;
use serde_json::{Value, json};

use super::Confidence;
use crate::matching::Test;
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
    StatusCodeField,
    ErrorField,
}

/// What a candidate was found in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// The structured result's fields, which a review records.
    Fields,
    /// The text of samples, or their values.
    Samples,
    /// The `control_fields` setting of whoever runs the program.
    Settings,
}

/// The convention by which a number says how a call went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CodeKind {
    /// 0 is success and all else is failure, as with the exit code of a process.
    ZeroIsSuccess,
    /// 400 and above is failure.
    Http,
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
        usual: bool,
    },
    Status {
        values: Vec<String>,
        /// The values that read as good. There may be none.
        usual: Vec<String>,
    },
    Code(CodeKind),
    /// Any value at all says that something went wrong.
    Error,
    /// A value for which one of these holds is a failure.
    FailsIf(Vec<Test>),
    /// The lack of a value is a failure.
    FailsIfAbsent,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Candidate {
    pub source: FieldPath,
    pub meaning: Meaning,
    pub role: Role,
    pub confidence: Confidence,
    pub reason: String,
    pub basis: Basis,
}

impl Candidate {
    pub fn kind(&self) -> CandidateKind {
        match self.meaning {
            Meaning::Flag { .. } => CandidateKind::BooleanControlField,
            Meaning::Status { .. } => CandidateKind::StatusEnumField,
            Meaning::Code(_) => CandidateKind::StatusCodeField,
            Meaning::Error | Meaning::FailsIf(_) | Meaning::FailsIfAbsent => {
                CandidateKind::ErrorField
            }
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
            Meaning::Code(_) | Meaning::Error | Meaning::FailsIf(_) | Meaning::FailsIfAbsent => {
                vec!["failure", "ok"]
            }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::capability::read_one;
    use crate::hints::ToolAnalysis;

    fn candidate(name: &str, field: Value) -> Candidate {
        let output = json!({"type": "object", "properties": {name: field}, "required": [name]});
        let tool = json!({"name": "t", "inputSchema": {"type": "object"}, "outputSchema": output});
        let mut analysis = ToolAnalysis::new(read_one(tool).unwrap(), &[].into()).unwrap();
        analysis.candidates.remove(0)
    }

    #[test]
    fn an_enum_with_the_name_of_an_error_is_an_error_field() {
        let error = candidate("error_type", json!({"enum": ["fatal", "minor"]}));
        assert_eq!(error.meaning, Meaning::Error);
    }

    #[test]
    fn only_the_good_values_of_a_status_carry_on() {
        let status = candidate("status", json!({"enum": ["odd", "excellent", "crashed"]}));
        assert_eq!(status.role, Role::Failure);
        assert!(matches!(status.meaning, Meaning::Status { usual, .. } if usual == ["excellent"]));
    }
}
