//! What sort of thing a capability is. That is known from where it came from, and never guessed
//! from its outcomes: a Python node can declare `ok` and `error` just as an MCP tool does.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    /// A tool as its MCP server lists it.
    McpTool,
    /// Anything that a workflow engine calls by name.
    Node(Provider),
    SavedWrapper(ArtifactVersion),
}

/// What answers for a workflow node.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Provider {
    /// An MCP server that the engine is connected to.
    Mcp,
    /// Code that runs inside the engine.
    Code,
    /// The node was described by a file that does not say.
    Unknown,
}

/// One version of a saved wrapper.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArtifactVersion {
    pub artifact_id: String,
    pub version: u64,
}

impl Kind {
    /// Whether its results are known to be MCP results.
    pub fn is_mcp(&self) -> bool {
        matches!(self, Self::McpTool | Self::Node(Provider::Mcp))
    }

    /// Whether nothing rules out that its results are MCP results.
    pub fn may_be_mcp(&self) -> bool {
        self.is_mcp() || *self == Self::Node(Provider::Unknown)
    }
}

impl ArtifactVersion {
    /// Reads a name of the form `workflow.<id>.v<n>`.
    pub fn from_name(name: &str) -> Option<Self> {
        let (artifact_id, version) = name.strip_prefix("workflow.")?.rsplit_once(".v")?;
        Some(Self {
            artifact_id: artifact_id.to_owned(),
            version: version.parse().ok()?,
        })
    }

    /// The name under which it is listed as a capability.
    pub fn name(&self) -> String {
        format!("workflow.{}.v{}", self.artifact_id, self.version)
    }
}
