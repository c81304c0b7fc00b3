//! Where capabilities come from: files, the bundled examples, MCP servers and wf.
//!
//! `files` reads the local sources. A [`Server`] says how to reach a live one, and is made from
//! arguments or by `config`. `mcp` is the async client, and `runner` puts it and wf's client at the
//! service of code that is not async. `secrets` keeps credentials out of all that comes back.

mod config;
mod expand;
mod files;
pub mod mcp;
mod remote;
mod runner;
mod secrets;
mod server;

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use crate::wf::{Applied, Summary, Verdict};
pub use config::{Configured, configured_servers, find_server};
pub use files::{json_files, read_json, read_review, review_files};
pub use remote::{Answer, JobId, Notice, Remote, Request};
pub use runner::{
    ApplyReview, CallCapability, InspectCapabilities, ListCapabilities, OpenWorkspace,
    RequestHandle, RequestRunner, ServerListing, ServerRequest,
};
pub use secrets::Secrets;
pub use server::{Server, parse_headers};

use crate::capability::{Capability, Found, Kind};
use crate::problem::{Problem, Result, problem};
use crate::text::fingerprint;

#[derive(Debug, Clone)]
pub enum Source {
    Local(Local),
    Live(Arc<Server>),
}

/// A source that is read without waiting on anyone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Local {
    Examples,
    Path(PathBuf),
    Stdin,
}

/// Tells apart capabilities of one name from different places. It holds nothing secret.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub key: String,
    pub label: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Loaded {
    pub capabilities: Vec<(Capability, Arc<Origin>)>,
    /// Entries that were left out.
    pub problems: Vec<Problem>,
}

impl Origin {
    pub fn new(label: &str, identity: &str) -> Self {
        Self {
            key: fingerprint(identity),
            label: label.to_owned(),
            file: None,
        }
    }
}

impl Local {
    pub fn load(&self) -> Result<Loaded> {
        match self {
            Self::Examples => files::examples(),
            Self::Path(path) => files::load_path(path),
            Self::Stdin => files::load_path(files::STDIN.as_ref()),
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Examples => "examples".to_owned(),
            Self::Path(path) => path.display().to_string(),
            Self::Stdin => "standard input".to_owned(),
        }
    }
}

impl Source {
    pub fn label(&self) -> String {
        match self {
            Self::Local(local) => local.label(),
            Self::Live(server) => server.label.clone(),
        }
    }
}

impl Loaded {
    pub fn add(&mut self, found: Found, origin: Origin) {
        self.problems.extend(
            found
                .problems
                .into_iter()
                .map(|problem| problem.at(&origin.label)),
        );
        let origin = Arc::new(origin);
        self.capabilities.extend(
            found
                .capabilities
                .into_iter()
                .map(|capability| (capability, origin.clone())),
        );
    }

    /// Fails if nothing loaded, with the first reason.
    pub fn or_fail(mut self, label: &str) -> Result<Self> {
        match (self.capabilities.is_empty(), self.problems.is_empty()) {
            (false, _) => Ok(self),
            (true, false) => Err(self.problems.swap_remove(0)),
            (true, true) => Err(problem!("holds no capabilities")
                .at(label)
                .next("Give a source with at least one tool.")),
        }
    }

    /// Sets the source id of each MCP tool.
    pub fn with_source_id(mut self, source_id: Option<&str>) -> Self {
        for (capability, _) in self
            .capabilities
            .iter_mut()
            .filter(|(capability, _)| capability.kind == Kind::McpTool && source_id.is_some())
        {
            capability.source_id = source_id.map(str::to_owned);
        }
        self
    }
}
