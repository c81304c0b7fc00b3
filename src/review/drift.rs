//! What has changed in a capability since its review, in ways that bear on the wrapper.

use std::collections::HashSet;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::compare::compare;
use super::faults::{check_path, check_pin};
use super::rule::outcome_named;
use super::{Case, Input, OnError, Review, Reviewed};
use crate::capability::Capability;
use crate::hints::Subject;
use crate::json::brief;
use crate::schema::{Field, FieldPath, JsonType};

/// The decision that something is about.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Concern {
    Call,
    Rule(FieldPath),
    Output(FieldPath),
    Input(String),
    OnError,
    Sample(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DriftKind {
    CapabilityGone,
    OutcomesChanged,
    FieldGone,
    FieldRetyped,
    FieldOptional,
    FieldAdded,
    NewEnumValue,
    InputRequired,
    PinUnfit,
    OpenDecision,
    SampleChanged,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drift {
    pub kind: DriftKind,
    pub concern: Concern,
    /// What changed, which may lie inside the field that the decision is about.
    pub field: String,
    pub before: String,
    pub after: String,
}

impl DriftKind {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::CapabilityGone | Self::FieldGone => "is gone",
            Self::OutcomesChanged => "have changed",
            Self::FieldRetyped => "has another type",
            Self::FieldOptional => "is newly optional",
            Self::FieldAdded => "is new in a kept object that allowed no more fields",
            Self::NewEnumValue => "has a new value",
            Self::InputRequired => "is newly required",
            Self::PinUnfit => "no longer takes its pinned value",
            Self::OpenDecision => "needs a decision",
            Self::SampleChanged => "ends differently",
        }
    }

    pub fn of(
        self,
        concern: &Concern,
        field: impl Into<String>,
        before: impl Into<String>,
        after: impl Into<String>,
    ) -> Drift {
        Drift {
            kind: self,
            concern: concern.clone(),
            field: field.into(),
            before: before.into(),
            after: after.into(),
        }
    }
}

impl Drift {
    /// The same for one change that affects both a rule and an output.
    fn change(&self) -> (&str, &str) {
        (&self.field, &self.after)
    }

    /// Each change once.
    pub fn distinct(drift: &[Self]) -> impl Iterator<Item = &Self> {
        let mut seen = HashSet::new();
        drift
            .iter()
            .filter(move |drift| seen.insert(drift.change()))
    }
}

impl Display for Concern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call => f.write_str("the call"),
            Self::Rule(path) => write!(f, "the rule on {}", path.source()),
            Self::Output(path) => write!(f, "keeping {}", path.source()),
            Self::Input(name) => write!(f, "the input {name}"),
            Self::OnError => f.write_str("on_error"),
            Self::Sample(name) => write!(f, "the sample {name}"),
        }
    }
}

impl Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {} (before: {}; now: {})",
            self.field,
            self.kind.phrase(),
            self.before,
            self.after
        )
    }
}

impl Review {
    /// Changes since the schemas were recorded, and those found earlier and not yet looked at.
    pub fn drift(&self, now: &Subject) -> Vec<Drift> {
        let mut drift = self.reopened.clone();
        let Some(then) = self.reviewed_subject(now) else {
            return drift;
        };
        let (old, new) = (&then.capability.outcomes, &now.capability.outcomes);
        if old.iter().collect::<HashSet<_>>() != new.iter().collect() {
            drift.push(DriftKind::OutcomesChanged.of(
                &Concern::Call,
                "the outcomes",
                old.join(", "),
                new.join(", "),
            ));
        }
        let kept = self.kept(&then);
        let routed = self.routed().enumerate().map(|(n, path)| {
            (
                if n < self.rules.len() {
                    Concern::Rule(path.clone())
                } else {
                    Concern::OnError
                },
                path,
            )
        });
        for (concern, path) in routed.chain(
            kept.iter()
                .map(|output| (Concern::Output(output.source.clone()), &output.source)),
        ) {
            compare(&then, now, &concern, path, &mut drift);
        }
        self.input_drift(&then, now, &mut drift);
        let mut distinct = HashSet::new();
        drift.retain(|drift| distinct.insert((drift.concern.clone(), drift.field.clone())));
        drift
    }

    /// The drift of a review whose capability is not to be found.
    pub fn gone(&self) -> Drift {
        DriftKind::CapabilityGone.of(
            &Concern::Call,
            &self.capability,
            "reviewed",
            "nothing has this name",
        )
    }

    /// For a review that recorded no schemas: what can be told from the new ones alone.
    pub fn misfits(&self, now: &Subject) -> Vec<Drift> {
        let gone = self
            .mentions()
            .filter(|(_, path)| check_path(now, path).is_err());
        let mut drift: Vec<_> = gone
            .map(|(_, path)| {
                DriftKind::FieldGone.of(
                    &Concern::Output(path.clone()),
                    path.source(),
                    "in the review",
                    "not in the schema",
                )
            })
            .collect();
        self.input_drift(now, now, &mut drift);
        drift
    }

    /// The subject as it was reviewed, unless that is how it still is.
    fn reviewed_subject(&self, now: &Subject) -> Option<Subject> {
        let Reviewed {
            outcomes,
            input_schema,
            output_schema,
        } = self
            .reviewed
            .clone()
            .filter(|old| *old != Reviewed::of(&now.capability))?;
        let then = Capability {
            outcomes,
            input_schema,
            output_schema,
            projected: false,
            ..Capability::clone(&now.capability)
        };
        Subject::new(then, &[].into()).ok()
    }

    fn input_drift(&self, then: &Subject, now: &Subject, drift: &mut Vec<Drift>) {
        let (old, new) = (then.inputs.root(), now.inputs.root());
        let names = old
            .members()
            .chain(new.members())
            .map(|(name, _)| name)
            .chain(self.inputs.keys().map(String::as_str));
        for name in names.collect::<std::collections::BTreeSet<_>>() {
            let (before, after, shaping) =
                (old.member(name), new.member(name), self.inputs.get(name));
            let was_required =
                before.is_some_and(|field| field.required) && shaping != Some(&Input::Hide);
            let kind = match (after, shaping) {
                (None, None | Some(Input::Hide)) => continue,
                (None, Some(_)) => DriftKind::FieldGone,
                (Some(_), Some(Input::Pin(value))) if check_pin(now, name, value).is_err() => {
                    DriftKind::PinUnfit
                }
                (Some(_), Some(Input::Pin(_))) => continue,
                (Some(after), _) if after.required && !was_required => DriftKind::InputRequired,
                (Some(after), None | Some(Input::Rename(_)))
                    if before.is_some_and(|before| {
                        !after.node.types.includes(before.node.types.without_null())
                    }) =>
                {
                    DriftKind::FieldRetyped
                }
                _ => continue,
            };
            let describe =
                |field: Option<Field>| field.map_or("not there".to_owned(), Field::summary);
            let before = match shaping {
                Some(Input::Pin(value)) => format!("pinned to {}", brief(value)),
                _ => describe(before),
            };
            drift.push(kind.of(
                &Concern::Input(name.to_owned()),
                FieldPath::of(name).under("input"),
                before,
                describe(after),
            ));
        }
    }

    /// Moves the review on to the capability as it is now, and reopens the decisions that this affects.
    pub fn rebase(&mut self, now: &Subject) {
        if let Some(then) = self.reviewed_subject(now) {
            self.reopened = self.drift(now);
            if !then.is_untyped() && !now.is_untyped() {
                self.outputs = Some(self.kept(&then));
            }
            self.forget_what_is_gone(now);
        }
        self.reviewed = Some(Reviewed::of(&now.capability));
    }

    /// A field that was turned down and has since gone needs no decision any more.
    fn forget_what_is_gone(&mut self, now: &Subject) {
        self.rejected.retain(|path| check_path(now, path).is_ok());
        self.dropped.retain(|path| check_path(now, path).is_ok());
        self.inputs.retain(|name, shaping| {
            *shaping != Input::Hide || now.inputs.root().member(name).is_some()
        });
    }

    /// Keeps each decision that the change affects, adjusted to it, or takes it back where it cannot stand.
    pub fn accept(&mut self, now: &Subject, change: &Drift) {
        let affected: Vec<Drift> = self
            .reopened
            .iter()
            .filter(|drift| drift.change() == change.change())
            .cloned()
            .collect();
        affected.iter().for_each(|drift| self.adjust(now, drift));
    }

    fn adjust(&mut self, now: &Subject, drift: &Drift) {
        match &drift.concern {
            Concern::Rule(path) if drift.kind == DriftKind::NewEnumValue => {
                let values = now
                    .outputs
                    .get(path)
                    .and_then(|field| field.node.values())
                    .unwrap_or_default();
                for rule in self.rules.iter_mut().filter(|rule| rule.source == *path) {
                    let new = values
                        .iter()
                        .filter(|value| !value.is_null() && rule.case_for(value).is_none());
                    let cases: Vec<_> = new
                        .map(|value| Case {
                            equals: value.clone(),
                            outcome: rule.otherwise.clone().or(Some(outcome_named(value))),
                        })
                        .collect();
                    let is_new = |case: &Case| !drift.before.contains(&brief(&case.equals));
                    rule.cases.extend(cases.into_iter().filter(is_new));
                }
            }
            _ if self.cannot_stand(now, drift) => return self.withdraw(now, drift),
            _ => {}
        }
        self.reopened.retain(|other| other != drift);
    }

    /// Whether the change leaves nothing of the decision to keep.
    pub fn cannot_stand(&self, now: &Subject, drift: &Drift) -> bool {
        match &drift.concern {
            Concern::Rule(path) | Concern::Output(path) => {
                let extracts = self
                    .outputs
                    .iter()
                    .flatten()
                    .any(|output| output.source == *path && output.extract.is_some());
                drift.field == path.source()
                    && (drift.kind == DriftKind::FieldGone
                        || drift.kind == DriftKind::FieldRetyped && extracts)
            }
            Concern::Input(name) => {
                matches!(drift.kind, DriftKind::FieldGone | DriftKind::PinUnfit)
                    || self.inputs.get(name) == Some(&Input::Hide)
            }
            Concern::OnError => self.routed().last().is_some_and(|path| {
                drift.kind == DriftKind::FieldGone || !now.types_at(path).has(JsonType::String)
            }),
            Concern::Call | Concern::Sample(_) => false,
        }
    }

    /// Takes back the decision that the change affects.
    pub fn withdraw(&mut self, now: &Subject, drift: &Drift) {
        match &drift.concern {
            Concern::Rule(path) => self.reopen_route(now, path),
            Concern::Output(path) => self
                .outputs
                .iter_mut()
                .for_each(|outputs| outputs.retain(|output| output.source != *path)),
            Concern::Input(name) => _ = self.inputs.remove(name),
            Concern::OnError => self.on_error = OnError::default(),
            Concern::Sample(name) => self.samples.retain(|pinned| pinned.name != *name),
            Concern::Call => {}
        }
        self.reopened.retain(|other| other.concern != drift.concern);
    }
}
