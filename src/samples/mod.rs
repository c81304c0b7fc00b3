//! Calls and their results, kept to try a wrapper on, and what they show about a tool.

mod generate;
mod generate_text;
mod view;

use std::sync::Arc;

use serde_json::{Map, Value};

use crate::capability::ToolResult;
use crate::json::compact;
use crate::review::Review;
use crate::text::{clip, one_line, visible};

pub use generate::generated_samples;
pub use view::{Proposals, view, view_among};

const LONGEST_NAME: usize = 80;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SampleKind {
    Inline,
    /// Loaded, pasted or called for since the program started.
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

pub fn inline_samples(review: &Review) -> impl Iterator<Item = Sample> {
    review.samples.iter().map(|pinned| Sample {
        name: pinned.name.clone(),
        kind: SampleKind::Inline,
        arguments: None,
        result: pinned.result.clone(),
    })
}
