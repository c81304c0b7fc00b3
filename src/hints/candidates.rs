//! Finds the output fields that an author might route on.

use std::collections::{HashMap, VecDeque};

use heck::ToSnakeCase;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Confidence, Subject, flags, statuses};
use crate::schema::{Field, FieldPath, JsonType, Types};

/// Bounds that keep the search short where references multiply. Any field can still be given a rule.
const MAX_DEPTH: usize = 8;
const MAX_VISITS_TO_ONE_SCHEMA: usize = 8;

/// Names of objects that wrap or describe a result, as opposed to things in it.
const ENVELOPES: [&str; 22] = [
    "data",
    "result",
    "results",
    "response",
    "payload",
    "body",
    "output",
    "value",
    "meta",
    "metadata",
    "status",
    "outcome",
    "error",
    "pagination",
    "paging",
    "page",
    "page_info",
    "summary",
    "job",
    "operation",
    "validation",
    "structured_content",
];
const ERROR_NAMES: [&str; 6] = [
    "error",
    "errors",
    "error_message",
    "error_messages",
    "err",
    "error_msg",
];
/// Offered only where the object has none of the names above.
const LESSER_ERROR_NAMES: [&str; 12] = [
    "error_code",
    "error_type",
    "error_text",
    "error_detail",
    "error_details",
    "error_description",
    "error_reason",
    "failure",
    "failures",
    "failure_reason",
    "exception",
    "validation_errors",
];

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
    /// `carry_on` is the value that says that nothing is the matter.
    Flag {
        when_true: String,
        when_false: String,
        carry_on: bool,
    },
    Status {
        values: Vec<String>,
        carry_on: Vec<String>,
    },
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
            } if when_true == "rejected" => vec![when_false, when_true],
            Meaning::Flag {
                when_true,
                when_false,
                ..
            } => vec![when_true, when_false],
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

/// A field under consideration, with its surroundings.
pub(super) struct Site<'a> {
    pub subject: &'a Subject,
    pub parent_path: &'a FieldPath,
    pub parent: Field<'a>,
    pub field: Field<'a>,
    pub name: &'a str,
    /// The name in snake case.
    pub snake: &'a str,
    /// The parent is the result or an envelope, and not a record such as a user or a file.
    pub describes_call: bool,
    /// It lies inside an error field, so it is there only when something went wrong.
    pub is_in_error: bool,
}

impl Site<'_> {
    pub fn is_top_level(&self) -> bool {
        self.parent_path.is_root()
    }

    /// `strong` evidence is medium at the top level. All else is low.
    pub fn candidate(
        &self,
        meaning: Meaning,
        role: Role,
        strong: bool,
        evidence: &str,
    ) -> Candidate {
        let confidence = if strong && self.is_top_level() {
            Confidence::Medium
        } else {
            Confidence::Low
        };
        let place = if self.is_top_level() {
            "top-level".to_owned()
        } else {
            format!("inside {}:", self.parent_path)
        };
        Candidate {
            source: self.parent_path.child(self.name),
            meaning,
            role,
            confidence,
            reason: format!("{place} {evidence}"),
        }
    }
}

pub(super) fn find(subject: &Subject) -> Vec<Candidate> {
    let mut found = Vec::new();
    let mut visits = HashMap::new();
    let root = subject.outputs.root();
    let mut queue = VecDeque::from([(FieldPath::root(), root, vec![root.identity()], true)]);
    while let Some((parent_path, parent, ancestors, in_envelope)) = queue.pop_front() {
        let members: Vec<_> = parent
            .members()
            .map(|(name, field)| (name, name.to_snake_case(), field))
            .collect();
        let has = |names: &[&str]| {
            members
                .iter()
                .any(|(_, snake, _)| names.contains(&snake.as_str()))
        };
        let is_record = members.len() > 6 && has(&["id"]);
        let error_names: &[&str] = if has(&ERROR_NAMES) {
            &ERROR_NAMES
        } else {
            &LESSER_ERROR_NAMES
        };
        let is_in_error = parent_path
            .names()
            .iter()
            .any(|name| ERROR_NAMES.contains(&name.to_snake_case().as_str()));
        for &(name, ref snake, field) in &members {
            let site = Site {
                subject,
                parent_path: &parent_path,
                parent,
                field,
                name,
                snake,
                describes_call: in_envelope && !is_record,
                is_in_error,
            };
            if field.types().is(JsonType::Boolean) {
                found.extend(flags::judge(&site));
            } else if let Some(status) = statuses::judge(&site) {
                found.push(status);
            } else if error_names.contains(&snake.as_str())
                && !is_in_error
                && field.types().without_null() != Types::NONE
            {
                let strong = ERROR_NAMES.contains(&snake.as_str());
                found.push(site.candidate(
                    Meaning::Error,
                    Role::Error,
                    strong,
                    "field whose name says that it carries an error when set",
                ));
            }
            let identity = field.identity();
            if field.member_count() > 0
                && !ancestors.contains(&identity)
                && ancestors.len() < MAX_DEPTH
            {
                let visited = visits.entry(identity).or_insert(0);
                *visited += 1;
                if *visited <= MAX_VISITS_TO_ONE_SCHEMA {
                    let is_envelope = in_envelope && ENVELOPES.contains(&snake.as_str());
                    queue.push_back((
                        parent_path.child(name),
                        field,
                        [&ancestors[..], &[identity]].concat(),
                        is_envelope,
                    ));
                }
            }
        }
    }
    found.sort_by(|a, b| a.source.cmp(&b.source));
    found
}
