//! Results to try a wrapper on.

use std::fmt::{self, Display};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Review;
use crate::capability::Reply;

/// A sample kept in the review file, with how it must end.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pinned {
    pub name: String,
    pub expect: Ending,
    pub result: Arc<Reply>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Outcome(String),
    Fails,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SampleKind {
    Pinned,
    /// Loaded, pasted or called for in this sitting.
    Supplied,
    Generated,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    pub name: String,
    pub kind: SampleKind,
    pub reply: Arc<Reply>,
}

impl Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outcome(name) => f.write_str(name),
            Self::Fails => f.write_str("run fails"),
        }
    }
}

impl Review {
    pub fn pinned_samples(&self) -> impl Iterator<Item = Sample> {
        self.samples.iter().map(|pinned| Sample {
            name: pinned.name.clone(),
            kind: SampleKind::Pinned,
            reply: pinned.result.clone(),
        })
    }
}
