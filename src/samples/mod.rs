//! Calls and their results, kept to try a wrapper on, and what they show about a tool.

mod computed;
mod difference;
mod expected;
pub mod file;
mod generate;
mod generate_text;
mod outdated;
mod successes;
mod usage;
mod view;

use std::collections::HashSet;
use std::sync::Arc;

pub use computed::note_computed_types;
pub use difference::{Difference, value_differences};
pub use expected::Expected;
pub use generate::generated_samples;
pub use outdated::remove_outdated;
use serde_json::{Map, Value};
pub use successes::observe_successes;
pub use usage::{usage_by_tool, usage_of};
pub use view::{HintedDecisions, looks_like_failure, view, view_among};

use crate::capability::{RecordedCall, ToolResult};
use crate::json::compact;
use crate::text::{clip, free_name, one_line, visible};

const LONGEST_NAME: usize = 80;
/// This many calls are enough to show which arguments vary.
const CALLS_COMPARED: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SampleKind {
    /// A result of the tool itself: called for, loaded, pasted or saved.
    Real,
    Generated,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    pub name: String,
    pub kind: SampleKind,
    /// What the tool was called with, where that is known.
    pub arguments: Option<Arc<Map<String, Value>>>,
    /// What the wrapper's caller gave, where the arguments were built from that.
    pub input: Option<Map<String, Value>>,
    pub result: Arc<ToolResult>,
    /// The answer that it should give. Only a sample that has one is saved.
    pub expected: Option<Expected>,
    /// What else its line in a file has, such as a name or a person's comment.
    pub own_keys: Map<String, Value>,
}

impl Sample {
    /// A real result, of a call that is not known.
    pub fn new(name: impl Into<String>, result: impl Into<Arc<ToolResult>>) -> Self {
        Self {
            name: name.into(),
            kind: SampleKind::Real,
            arguments: None,
            input: None,
            result: result.into(),
            expected: None,
            own_keys: Map::new(),
        }
    }

    pub fn of_call(call: &RecordedCall, name: String) -> Self {
        let test = call.test.as_ref();
        Self {
            // Other programs may use this name for something else.
            expected: test.and_then(|line| Expected::from_json(line["expect"].clone()).ok()),
            own_keys: test.map(file::own_keys_of).unwrap_or_default(),
            arguments: call.arguments.clone().map(Arc::new),
            input: call.input.clone(),
            ..Self::new(name, call.result.clone())
        }
    }

    /// The calls as samples. `older` are those that they will be listed with, and `bare_name` is for
    /// a call whose arguments are not known.
    pub fn all_of(calls: &[RecordedCall], older: &[Self], bare_name: &str) -> Vec<Self> {
        let new_arguments = calls.iter().filter_map(|call| call.arguments.as_ref());
        let old_arguments = older.iter().filter_map(|old| old.arguments.as_deref());
        let compared: Vec<_> = new_arguments
            .chain(old_arguments)
            .take(CALLS_COMPARED)
            .collect();
        let mut taken: HashSet<String> = older.iter().map(|old| old.name.clone()).collect();
        let sample = |call: &RecordedCall| {
            let name = match call.input.as_ref().or(call.arguments.as_ref()) {
                Some(arguments) => name_from_arguments(arguments, &compared),
                None => bare_name.to_owned(),
            };
            let name = free_name(&name, |name| taken.contains(name));
            taken.insert(name.clone());
            Self::of_call(call, name)
        };
        calls.iter().map(sample).collect()
    }

    pub fn is_same_call(&self, other: &Self) -> bool {
        self.arguments == other.arguments && self.result == other.result
    }

    /// The outcome that the person has named for it.
    pub fn named_outcome(&self) -> Option<&str> {
        self.expected.as_ref()?.outcome()
    }
}

/// A name for the result to these arguments. A list has room only for the start of a name, so the
/// arguments that the fewest `others` share come first.
fn name_from_arguments(arguments: &Map<String, Value>, others: &[&Map<String, Value>]) -> String {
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
