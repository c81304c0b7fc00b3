//! Where capabilities come from: files, the bundled examples, MCP servers and wf.
//!
//! `files` reads the local sources. A [`Server`] says how to reach a live one, and is made from
//! arguments or by `config`. `mcp` is the async client, and `runner` puts it and wf's client at the
//! service of code that is not async. `secrets` keeps credentials out of all that comes back.
//! `client` writes the entry that puts `serve` in a server's place.

mod address;
mod behind_serve;
mod client;
mod config;
mod files;
mod foreign;
mod invocation;
mod mcp;
mod runner;
mod secrets;
mod server;
mod sign_in;

use std::path::PathBuf;
use std::sync::Arc;

pub use client::{ClientEntry, McpClient, Renamed, ServedFrom, WrittenServer};
pub use config::{Configured, configured_servers, expand_typed, find_configured};
pub use files::{
    REVIEW_ENDING, SAMPLES_ENDING, bundled_calls, is_review, json_files, read_calls, read_json,
    read_review, read_stored_review, read_with, review_files, tool_name_in,
};
pub use invocation::{SERVE_PATH, SERVE_TOKEN_VARIABLE, absolute, serve_arguments, serve_token};
pub use mcp::{
    CallEnd, CallEvent, CallParams, CallRequest, CallerId, ClientProfile, Era, InputRound,
    InputWanted, McpConnection, McpFailure, McpSession, OpenCall, PipeLine, ServerNews,
    Subscription, Throttle, TimeLimit, pipe_lines, read_result_text,
};
pub use runner::{
    ApplyReview, CallCapability, InspectCapabilities, ListCapabilities, OpenWorkspace,
    RequestHandle, RequestRunner, RunWrapper, ServerListing, ServerRequest, SideEffect,
};
pub use secrets::Secrets;
pub use server::{Server, leads_back, parse_headers};
pub use sign_in::{SignIn, open_browser};

use crate::capability::{Found, Kind, Origin, Tool};
use crate::problem::{Problem, Result, problem};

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

#[derive(Debug, Default)]
pub struct Loaded {
    pub tools: Vec<Tool>,
    /// Entries that were left out.
    pub problems: Vec<Problem>,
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

    /// A file may have come from a server that inherited this process's variables.
    pub fn secrets(&self) -> Secrets {
        match self {
            Self::Local(_) => Secrets::from_environment(),
            Self::Live(server) => server.secrets.clone(),
        }
    }
}

impl Loaded {
    pub fn add(&mut self, found: Found, origin: Origin) {
        let origin = Arc::new(origin);
        for problem in found.problems {
            self.problems.push(problem.at(&origin.label));
        }
        for capability in found.capabilities {
            self.tools.push(Tool {
                origin: origin.clone(),
                capability: Arc::new(capability),
            });
        }
    }

    /// Fails if nothing loaded, with the first reason.
    pub fn or_fail(self, label: &str) -> Result<Self> {
        if !self.tools.is_empty() {
            return Ok(self);
        }
        let empty = || {
            problem!("holds no capabilities")
                .at(label)
                .next("Give a source with at least one tool.")
        };
        Err(self.problems.into_iter().next().unwrap_or_else(empty))
    }

    /// Sets the source id of each MCP tool, if one is given.
    pub fn with_source_id(mut self, source_id: Option<&str>) -> Self {
        let Some(source_id) = source_id else {
            return self;
        };
        for tool in &mut self.tools {
            if tool.capability.kind == Kind::McpTool {
                Arc::make_mut(&mut tool.capability).source_id = Some(source_id.to_owned());
            }
        }
        self
    }
}
