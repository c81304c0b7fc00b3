//! How much a tool has been used, by the calls that were recorded.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::Capability;
use crate::text::{byte_size, count};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub calls: usize,
    /// Of all their results.
    pub bytes: usize,
    /// The results that look like failures, and came as successes.
    pub hidden_failures: usize,
}

/// By the tools' names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UsageByTool(BTreeMap<String, Usage>);

impl Usage {
    fn add(&mut self, other: Self) {
        self.calls = self.calls.saturating_add(other.calls);
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.hidden_failures = self.hidden_failures.saturating_add(other.hidden_failures);
    }
}

impl Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}, {}",
            count(self.calls, "call"),
            byte_size(self.bytes)
        )?;
        match self.hidden_failures {
            0 => Ok(()),
            hidden => write!(f, ", {}", count(hidden, "hidden failure")),
        }
    }
}

impl UsageByTool {
    pub fn of(&self, capability: &Capability) -> Usage {
        let mut usage = Usage::default();
        for (_, of_name) in self
            .0
            .iter()
            .filter(|(name, _)| capability.is_recorded_as(name))
        {
            usage.add(*of_name);
        }
        usage
    }

    /// A key that sorts first the tool that a wrapper would help most. A wrapper saves bytes and
    /// catches failures, so the tool's shares of those two count alike.
    pub fn rank_of(&self, usage: Usage) -> impl Ord + use<> {
        let share = |part_of: fn(&Usage) -> usize| {
            let total: u128 = self.0.values().map(|usage| part_of(usage) as u128).sum();
            ((part_of(&usage) as u128) << 32) / total.max(1)
        };
        Reverse((
            share(|usage| usage.bytes) + share(|usage| usage.hidden_failures),
            usage.calls,
        ))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, tool: &str, usage: Usage) {
        self.0.entry(tool.to_owned()).or_default().add(usage);
    }

    pub fn add_all(&mut self, other: &Self) {
        for (tool, usage) in &other.0 {
            self.add(tool, *usage);
        }
    }
}
