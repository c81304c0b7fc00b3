//! The samples that a review of format 1 or 2 holds inside itself.

use std::fmt::{self, Display};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::capability::ToolResult;

/// A sample kept in the review file, with how it must end.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InlineSample {
    pub name: String,
    pub expect: RunOutcome,
    #[schemars(with = "serde_json::Value")]
    pub result: Arc<ToolResult>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RunOutcome {
    Outcome(String),
    Fails,
}

impl Display for RunOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outcome(name) => f.write_str(name),
            Self::Fails => f.write_str("run fails"),
        }
    }
}
