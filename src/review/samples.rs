//! Results to try a wrapper on, and the fields that they show.

use std::fmt::{self, Display};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Review;
use crate::capability::Reply;
use crate::hints::Subject;
use crate::schema::{JsonType, Seen};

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

    /// The subject with the undeclared fields that this review records, and that samples show.
    pub fn view(&self, declared: &Subject, supplied: &[Sample]) -> Subject {
        let mut seen = self.seen.clone();
        // A tool without a schema has only its content blocks to be routed on.
        if !declared.capability.returns_raw_content() {
            let pinned = self.samples.iter().map(|pinned| &pinned.result);
            let replies = pinned.chain(supplied.iter().map(|sample| &sample.reply));
            for value in replies.filter_map(|reply| reply.structured()) {
                declared.outputs.observe(value, &mut seen);
            }
        }
        declared.with_seen(&seen)
    }

    /// Records the type of each undeclared field that a decision names, and forgets the others.
    pub fn note_seen(&mut self, subject: &Subject) {
        use JsonType::{Array, Boolean, Null, Number, Object, String};
        let mut seen = Seen::new();
        for mention in self.mentions() {
            if let Some(field) = subject
                .outputs
                .get(mention.path)
                .filter(|field| field.is_seen())
            {
                let mut kinds = [Boolean, Number, String, Array, Object].into_iter();
                let kind = kinds.find(|kind| field.node.types.is(*kind));
                seen.insert(mention.path.clone(), kind.unwrap_or(Null));
            }
        }
        self.seen = seen;
    }
}
