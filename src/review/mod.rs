//! A review: the decisions about one wrapper, and their file. `edit` changes a review, `judge` says
//! whether it is ready, and `plan` says what it does.

mod asked;
mod case_index;
mod concern;
mod drift;
mod error_cases;
mod failures;
mod file;
mod identity;
mod inputs;
mod kind;
mod order;
mod outputs;
mod passed_on;
mod paths;
mod possible;
mod promise;
mod propose;
mod reviewed;
mod rule;
#[cfg(test)]
pub mod testing;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::building::{NewInput, NewInputs};
use crate::capability::{Capability, ERROR, OriginStamp, Paging, Parse};
use crate::hints::ToolAnalysis;
use crate::schema::{FieldPath, Seen};

pub use case_index::CaseIndex;
pub use concern::Concern;
pub use drift::{Change, Drift, DriftKind, Place};
pub use error_cases::{ErrorCase, error_that};
pub use failures::USUAL_FAILURES;
pub use file::{FORMAT, keys_and_format};
pub use inputs::{Input, OpenInput};
pub use kind::WrapperKind;
pub use order::{place_for, rank};
pub use outputs::{
    Extract, KeptField, Output, as_written, kept_fields, names_of, return_only_parsed,
};
pub use paths::Mention;
pub use possible::{Possible, default_if_absent};
pub use promise::{Promise, Reads};
pub use propose::FAILURE;
pub use reviewed::{Reviewed, ToolClaims};
pub use rule::{Arm, Case, Rule, outcome_named};

/// What the person decided. Its keys are those of the review file, apart from `version`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Review {
    /// Where an editor finds what `wrapwright schema` prints.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    pub schema_location: Option<String>,
    /// The tool's name, with the source id in front if there is one.
    pub capability: String,
    /// The wf source that serves the tool, such as `demo.personal`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_id: Option<String>,
    /// The wrapper's name. By default it is the tool's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What a model is told of the served tool. By default it is the tool's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Adds a sentence that names the outcomes to the description.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub describe_outcomes: bool,
    /// Parsing, searching in text, trimming lists, computing and paging need `serve`.
    #[serde(
        rename = "runs_on",
        default,
        skip_serializing_if = "WrapperKind::is_on_wf"
    )]
    #[schemars(with = "kind::RunsOn")]
    pub kind: WrapperKind,
    /// Reads data out of the text. Paths that start at `parsed` lead into it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parse: Option<Parse>,
    /// How to fetch every page of a list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pages: Option<Paging>,
    /// They run in order, until one names an outcome.
    #[serde(default)]
    pub rules: Vec<Rule>,
    /// The candidates that were turned down.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub rejected: BTreeSet<FieldPath>,
    /// The outcome of a result that no rule names one for. By default it is `ok`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_outcome: Option<String>,
    /// The outcomes that a caller sees as errors. By default, `failure` and `failed`.
    #[serde(
        default,
        deserialize_with = "file::list_as_set",
        skip_serializing_if = "Option::is_none"
    )]
    #[schemars(with = "Option<Vec<String>>")]
    pub failures: Option<IndexSet<String>>,
    /// What the wrapper returns. By default, the plain fields at the top of the result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outputs: Option<Vec<Output>>,
    /// The objects and lists that are not returned, by choice.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub dropped: BTreeSet<FieldPath>,
    /// Whether images, sounds and files follow the answer. By default they do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocks: Option<Blocks>,
    /// Outcomes for the tool's own errors, by their words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub error_cases: Vec<ErrorCase>,
    /// What happens on any other error.
    #[serde(default)]
    pub on_error: OnError,
    /// The wrapper's own inputs, from which templates in `inputs` build the tool's.
    #[serde(default, skip_serializing_if = "NewInputs::is_empty")]
    #[schemars(with = "BTreeMap<String, NewInput>")]
    pub new_inputs: NewInputs,
    /// Inputs that are not passed on as they are, by the tool's names for them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub inputs: BTreeMap<String, Input>,
    /// The author's word that the wrapper changes nothing, for a tool that makes no such claim. `check --live` may then call it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub read_only: bool,
    /// How often to call again when the server fails, dies or times out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry: Option<u32>,
    /// How long a call may take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<NonZeroU32>,
    /// The undeclared fields that the wrapper reads and those beside them, with the types that
    /// successful samples gave them. Every call is checked against it.
    #[serde(default, skip_serializing_if = "Seen::is_empty")]
    pub seen: Seen,
    /// The fields of `seen` that a good result may lack.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub optional: BTreeSet<FieldPath>,
    /// Fields that the tool has renamed, with their new names. Recorded calls from before that are passed over.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub renamed: BTreeMap<FieldPath, FieldPath>,
    /// Changes to the capability that the person has yet to look at. Only unfinished work has any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub reopened: Vec<Drift>,
    /// Fields that were taught a rule while their hint was open. Only unfinished work has any.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    #[schemars(skip)]
    pub unanswered: BTreeSet<FieldPath>,
    /// The candidates that the review must answer. Any other is only offered. By default, all that
    /// the tool's schema raises.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hints: Option<BTreeSet<FieldPath>>,
    /// The outcome of a call that went well, as the hints told it when the review was saved. It is
    /// listed first in the wrapper, whatever the hints say later.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usual_outcome: Option<String>,
    /// The tool's description when the review was first saved, which a server cannot change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_description: Option<String>,
    /// Its annotations at the same moment, such as `readOnlyHint`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_annotations: Option<Box<Value>>,
    /// Where the capability came from when the review was saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<OriginStamp>,
    /// The tool's schemas when the review was saved. `check --accept` writes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reviewed: Option<Reviewed>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OnError {
    /// End in this outcome.
    Outcome(String),
    /// Fail the run with this message.
    Fail(String),
    /// Fail the run with this field's text.
    FailWith(FieldPath),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Blocks {
    Keep,
    Drop,
}

impl OnError {
    /// The outcome in which an error ends, unless it fails the run.
    pub fn outcome(&self) -> Option<&str> {
        match self {
            Self::Outcome(outcome) => Some(outcome),
            Self::Fail(_) | Self::FailWith(_) => None,
        }
    }
}

impl Default for OnError {
    fn default() -> Self {
        Self::Outcome(ERROR.to_owned())
    }
}

impl Review {
    /// A review with nothing decided.
    pub fn new(analysis: &ToolAnalysis) -> Self {
        let capability = &*analysis.capability;
        Self {
            schema_location: None,
            capability: capability.full_name(None),
            source_id: capability.source_id.clone(),
            name: None,
            description: None,
            kind: WrapperKind::default(),
            parse: None,
            describe_outcomes: false,
            blocks: None,
            pages: None,
            rules: Vec::new(),
            rejected: BTreeSet::new(),
            default_outcome: None,
            failures: None,
            outputs: None,
            dropped: BTreeSet::new(),
            error_cases: Vec::new(),
            on_error: OnError::default(),
            new_inputs: NewInputs::new(),
            inputs: BTreeMap::new(),
            read_only: false,
            retry: None,
            timeout_seconds: None,
            seen: Seen::new(),
            optional: BTreeSet::new(),
            renamed: BTreeMap::new(),
            reopened: Vec::new(),
            unanswered: BTreeSet::new(),
            hints: Some(
                asked::raised_by_schema(analysis)
                    .map(|candidate| candidate.source.clone())
                    .collect(),
            ),
            usual_outcome: None,
            tool_description: None,
            tool_annotations: None,
            origin: None,
            reviewed: Some(Reviewed::of(capability)),
        }
    }

    /// Without what it records of the capability.
    pub fn decisions(&self) -> Self {
        Self {
            hints: None,
            usual_outcome: None,
            reviewed: None,
            tool_description: None,
            tool_annotations: None,
            ..self.clone()
        }
    }

    /// As the review records them, or else as the tool makes them now.
    pub fn tool_claims(&self, capability: &Capability) -> ToolClaims {
        let Some(description) = &self.tool_description else {
            return ToolClaims::of(capability);
        };
        ToolClaims {
            description: description.clone(),
            annotations: self.tool_annotations.clone(),
        }
    }

    /// Claims that are recorded already stay as they are.
    pub fn record_tool_claims(&mut self, capability: &Capability) {
        let claims = self.tool_claims(capability);
        self.tool_description = Some(claims.description);
        self.tool_annotations = claims.annotations;
    }

    /// Only a saved review records claims, and work that goes on from one must not lose them.
    pub fn inherit_tool_claims(&mut self, other: &Self) {
        if self.tool_description.is_none() {
            self.tool_description.clone_from(&other.tool_description);
            self.tool_annotations.clone_from(&other.tool_annotations);
        }
    }

    /// By the tool's word, or else by the author's.
    pub fn is_read_only(&self, capability: &Capability) -> bool {
        let claim = capability
            .annotations
            .as_ref()
            .and_then(|claims| claims["readOnlyHint"].as_bool());
        let says_it_destroys = capability
            .annotations
            .as_ref()
            .is_some_and(|claims| claims["destructiveHint"] == true);
        claim.unwrap_or(self.read_only && !says_it_destroys)
    }

    pub fn default_outcome<'a>(&'a self, capability: &'a Capability) -> &'a str {
        self.default_outcome
            .as_deref()
            .unwrap_or(capability.main_outcome())
    }

    pub fn rule_on(&self, path: &FieldPath) -> Option<usize> {
        self.rules.iter().position(|rule| rule.source == *path)
    }
}
