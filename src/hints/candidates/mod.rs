//! The output fields that an author might route on.

mod context;
mod first_words;
mod search;
mod second_words;

pub(super) use context::{FieldInContext, Nesting, Strength};
use schemars::JsonSchema;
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

/// The release whose rules find a candidate.
///
/// A review that does not list its hints must answer those of an edition, so the candidates of these
/// two never change. A review that lists them needs no edition.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, serde::Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Edition {
    First,
    Second,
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
        /// The values that carry on in the first edition. The order of the outcomes that its
        /// reviews export depends on them. Empty if that edition does not find the candidate.
        first_usual: Vec<String>,
    },
    Code(CodeKind),
    /// Any value at all says that something went wrong.
    Error,
    /// A value for which one of these holds is a failure.
    FailsIf(Vec<Test>),
    /// The lack of a value is a failure.
    FailsIfAbsent,
}

impl Meaning {
    /// The values of a status that say that nothing is the matter. Other meanings have none.
    pub fn usual_values_in(&self, edition: Edition) -> &[String] {
        let Self::Status {
            usual, first_usual, ..
        } = self
        else {
            return &[];
        };
        match edition {
            Edition::First => first_usual,
            Edition::Second => usual,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Candidate {
    pub source: FieldPath,
    pub meaning: Meaning,
    pub role: Role,
    pub confidence: Confidence,
    pub reason: String,
    /// The earliest edition that finds it.
    pub since: Edition,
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
    use crate::hints::Subject;

    fn candidate(name: &str, field: Value) -> Candidate {
        let output = json!({"type": "object", "properties": {name: field}, "required": [name]});
        let tool = json!({"name": "t", "inputSchema": {"type": "object"}, "outputSchema": output});
        let mut subject = Subject::new(read_one(tool).unwrap(), &[].into()).unwrap();
        subject.candidates.remove(0)
    }

    #[test]
    fn a_candidate_belongs_to_the_first_edition_that_finds_it() {
        let since = |name, field| candidate(name, field).since;
        assert_eq!(since("saved", json!({"type": "boolean"})), Edition::First);
        assert_eq!(since("mailed", json!({"type": "boolean"})), Edition::Second);
        assert_eq!(since("rc", json!({"type": "integer"})), Edition::Second);
    }

    #[test]
    fn later_evidence_leaves_an_earlier_candidate_as_it_is() {
        let error = candidate("error_type", json!({"enum": ["fatal", "minor"]}));
        assert_eq!(
            (error.meaning, error.since),
            (Meaning::Error, Edition::First)
        );
        let status = candidate("status", json!({"enum": ["ok", "crashed"]}));
        assert_eq!(
            (status.role, status.since),
            (Role::Attention, Edition::First)
        );
    }

    #[test]
    fn each_edition_has_its_own_usual_values() {
        let status = candidate("status", json!({"enum": ["odd", "excellent", "failed"]}));
        assert_eq!(
            status.meaning.usual_values_in(Edition::First),
            ["odd", "excellent"]
        );
        assert_eq!(
            status.meaning.usual_values_in(Edition::Second),
            ["excellent"]
        );
    }
}
