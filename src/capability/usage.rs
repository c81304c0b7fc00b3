//! How much a tool has been used, by the calls that were recorded.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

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

impl UsageByTool {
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
