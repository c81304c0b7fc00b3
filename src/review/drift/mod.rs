//! What has changed in a capability since its review, in ways that bear on the wrapper.

mod inputs;
mod outputs;
mod renamed;
mod settle;
#[cfg(test)]
mod tests;
mod words;

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::outputs::{Reliance, Versions};
use super::{Concern, Ending, OnError, Output, Review, Reviewed, kept_fields};
use crate::capability::Capability;
use crate::hints::Subject;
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
    Sample(String),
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
    Ending {
        before: Ending,
        after: Ending,
    },
    /// As unfinished work of format 1 has it, which kept nothing but the words.
    Worded {
        kind: DriftKind,
        before: String,
        after: String,
    },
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
            Change::Ending { .. } => DriftKind::SampleChanged,
            Change::Worded { kind, .. } => kind,
        }
    }

    /// One change can affect both a rule and an output, and is then found twice.
    fn is_same_change(&self, other: &Self) -> bool {
        self.place == other.place && self.kind() == other.kind()
    }

    /// Each change once.
    pub fn distinct(drift: &[Self]) -> impl Iterator<Item = &Self> {
        let mut met = HashSet::new();
        drift
            .iter()
            .filter(move |drift| met.insert((&drift.place, drift.kind())))
    }
}

impl Review {
    /// Moves the review on to the capability as it is now, and reopens the decisions that this affects.
    pub fn rebase(&mut self, now: &Subject) {
        if let Some(then) = self.reviewed_subject(now) {
            self.reopened.extend(self.drift_between(&then, now));
            // What was reopened earlier comes first, and knows better what the person last saw.
            let mut met = HashSet::new();
            self.reopened.retain(|drift| {
                met.insert((drift.concern.clone(), drift.place.clone(), drift.kind()))
            });
            // Spelled out, so that a field that the tool has gained does not slip into the output.
            if !then.is_untyped() && !now.is_untyped() {
                self.outputs = Some(self.kept(&then));
            }
            self.forget_what_is_gone(now);
        }
        self.reviewed = Some(Reviewed::of(&now.capability));
    }

    /// The drift of a review whose capability is not to be found.
    pub fn gone(&self) -> Drift {
        Drift {
            concern: Concern::Call,
            place: Place::Capability(self.capability.clone()),
            change: Change::CapabilityGone,
        }
    }

    /// The subject as it was reviewed, unless that is how it still is.
    fn reviewed_subject(&self, now: &Subject) -> Option<Subject> {
        let reviewed = self.reviewed.clone()?;
        if reviewed == Reviewed::of(&now.capability) {
            return None;
        }
        let then = Capability {
            outcomes: reviewed.outcomes,
            input_schema: reviewed.input_schema,
            output_schema: reviewed.output_schema,
            projected: false,
            is_past_the_first_page: false,
            ..Capability::clone(&now.capability)
        };
        Subject::new(then, &[].into()).ok()
    }

    fn drift_between(&self, then: &Subject, now: &Subject) -> Vec<Drift> {
        let versions = Versions {
            then,
            now,
            runs_on: self.runs_on,
        };
        let mut drift = Vec::from_iter(outcomes_drift(&then.capability, &now.capability));
        let mut compare = |concern: Concern, path: &FieldPath| {
            drift.extend(versions.field_drift(concern, path, Reliance::OnTheValue));
        };
        for rule in &self.rules {
            compare(Concern::Rule(rule.source.clone()), &rule.source);
        }
        if let OnError::FailWith(path) = &self.on_error {
            compare(Concern::OnError, path);
        }
        if let Some(parse) = &self.parse {
            compare(Concern::Parse, &parse.source);
        }
        drift.extend(outputs_drift(&self.kept(then), versions));
        drift.extend(self.input_drift(then, now));
        drift
    }
}

fn outputs_drift(outputs: &[Output], versions: Versions) -> Vec<Drift> {
    let mut drift = Vec::new();
    // What is picked from a list that is lost is lost with it, and needs no row of its own.
    let mut lost_list: Option<FieldPath> = None;
    for kept in kept_fields(outputs) {
        let path = kept.path;
        if lost_list.as_ref().is_some_and(|list| list.covers(&path)) {
            continue;
        }
        // A list whose fields are picked promises only those.
        let reliance = match kept.output.each {
            Some(_) => Reliance::OnTheValue,
            None => Reliance::OnAllInside,
        };
        let mut found = versions.field_drift(Concern::Output(path.clone()), &path, reliance);
        if found.is_empty() && kept.output.extract.is_none() {
            found.extend(versions.widening(&path));
        }
        let is_no_list = versions.now.declared(&path.items()).is_none();
        let loses_it = |drift: &Drift| match drift.kind() {
            DriftKind::FieldGone => true,
            kind => kind == DriftKind::FieldRetyped && is_no_list,
        };
        if reliance == Reliance::OnTheValue && found.iter().any(loses_it) {
            lost_list = Some(path);
        }
        drift.extend(found);
    }
    drift
}

fn outcomes_drift(then: &Capability, now: &Capability) -> Option<Drift> {
    let as_set = |capability: &Capability| BTreeSet::from_iter(capability.outcomes.clone());
    (as_set(then) != as_set(now)).then(|| Drift {
        concern: Concern::Call,
        place: Place::Outcomes,
        change: Change::Outcomes {
            before: then.outcomes.clone(),
            after: now.outcomes.clone(),
        },
    })
}
