//! Which hints a review must answer. Any other is only offered, so better hints never reopen it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::hints::{Basis, Candidate, Edition, Subject};
use crate::json::typed;
use crate::schema::FieldPath;

/// The `hints` key of a review.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum AskedHints {
    /// The fields that had a candidate when the review was made.
    Listed(BTreeSet<FieldPath>),
    /// The candidates that one release found, for a review that lists none.
    Edition(Edition),
}

impl AskedHints {
    /// The candidates that the subject's schema raises.
    pub fn of(subject: &Subject) -> Self {
        let of_schema = subject
            .candidates
            .iter()
            .filter(|candidate| !subject.rests_on_samples(candidate));
        Self::Listed(
            of_schema
                .map(|candidate| candidate.source.clone())
                .collect(),
        )
    }

    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// The edition by which the values of a status are read.
    pub fn edition(&self) -> Edition {
        match self {
            Self::Listed(_) => Edition::Second,
            Self::Edition(edition) => *edition,
        }
    }

    pub fn listed(&self) -> impl Iterator<Item = &FieldPath> {
        let paths = match self {
            Self::Listed(paths) => Some(paths),
            Self::Edition(_) => None,
        };
        paths.into_iter().flatten()
    }

    pub fn includes(&self, candidate: &Candidate) -> bool {
        match self {
            Self::Listed(paths) => paths.contains(&candidate.source),
            Self::Edition(edition) => {
                candidate.basis == Basis::Fields && candidate.since <= *edition
            }
        }
    }

    /// After a change to the capability, its new candidates are asked too. Those that only a
    /// personal setting raises are not, since they would differ from one person to the next.
    pub fn follow(&mut self, then: &Subject, now: &Subject) {
        let Self::Listed(paths) = self else { return };
        paths.retain(|path| {
            now.declared(path).is_some()
                && (then.candidate(path).is_none() || now.candidate(path).is_some())
        });
        let is_new = |candidate: &&Candidate| {
            candidate.basis == Basis::Fields
                && !now.rests_on_samples(candidate)
                && then.candidate(&candidate.source).is_none()
        };
        let new = now.candidates.iter().filter(is_new);
        paths.extend(new.map(|candidate| candidate.source.clone()));
    }
}

impl Default for AskedHints {
    fn default() -> Self {
        Self::Edition(Edition::Second)
    }
}

/// A derived reader would only say that neither form fits.
impl<'de> Deserialize<'de> for AskedHints {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let read = match Value::deserialize(source)? {
            list @ Value::Array(_) => typed(list).map(Self::Listed),
            name => typed(name).map(Self::Edition),
        };
        read.map_err(serde::de::Error::custom)
    }
}
