//! Results to try a wrapper on.

use std::fmt::{self, Display};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Review;
use crate::capability::ToolResult;
use crate::json::compact;
use crate::text::{clip, one_line, visible};

const LONGEST_NAME: usize = 80;

/// A sample kept in the review file, with how it must end.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pinned {
    pub name: String,
    pub expect: Ending,
    pub result: Arc<ToolResult>,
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
    /// What the tool was called with, where that is known.
    pub arguments: Option<Arc<Map<String, Value>>>,
    pub result: Arc<ToolResult>,
}

impl Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outcome(name) => f.write_str(name),
            Self::Fails => f.write_str("run fails"),
        }
    }
}

/// A name for the result to these arguments. A list has room only for the start of a name, so the
/// arguments that the fewest `others` share come first.
pub fn name_from_arguments(
    arguments: &Map<String, Value>,
    others: &[&Map<String, Value>],
) -> String {
    let mut entries: Vec<_> = arguments.iter().collect();
    entries.sort_by_cached_key(|(name, value)| {
        let sharing = others
            .iter()
            .filter(|other| other.get(*name) == Some(value));
        sharing.count()
    });
    let spell = |value: &Value| match value.as_str() {
        Some(text) if !text.trim().is_empty() => one_line(&clip(text, 2 * LONGEST_NAME)),
        _ => compact(value),
    };
    let name = match entries[..] {
        [] => "no arguments".to_owned(),
        [(_, value @ Value::String(_))] => spell(value),
        _ => {
            let pairs = entries
                .iter()
                .map(|(name, value)| format!("{name}={}", spell(value)));
            pairs.collect::<Vec<_>>().join(" ")
        }
    };
    visible(&clip(&name, LONGEST_NAME)).into_owned()
}

impl Review {
    pub fn pinned_samples(&self) -> impl Iterator<Item = Sample> {
        self.samples.iter().map(|pinned| Sample {
            name: pinned.name.clone(),
            kind: SampleKind::Pinned,
            arguments: None,
            result: pinned.result.clone(),
        })
    }
}
