//! The server that `serve` stands in front of.

use std::net::SocketAddr;
use std::sync::Arc;

use rmcp::model::{ClientCapabilities, ExtensionCapabilities};
use serde_json::json;
use tokio::sync::broadcast;

use super::{ServeOptions, say};
use crate::capability::Origin;
use crate::json::typed;
use crate::problem::Result;
use crate::source::{
    ClientProfile, Era, McpConnection, McpFailure, McpSession, Server, ServerNews, Throttle,
    leads_back,
};

/// Lists the servers that are being started by copies of `serve` further up, so that a loop is
/// noticed even if it leads through a script.
const STARTING_VARIABLE: &str = "WRAPWRIGHT_STARTING";
/// A client that falls further behind than this is told that everything has changed.
const WAITING_NEWS: usize = 256;

#[derive(Clone)]
pub struct Upstream {
    pub connection: McpConnection,
    pub origin: Origin,
    pub throttle: Throttle,
    pub news: broadcast::Sender<ServerNews>,
    /// A server may do less for a request of the newest revision than for one in a session. A
    /// second connection over HTTP costs nothing, but a command is never started twice.
    with_session: Option<McpConnection>,
}

impl Upstream {
    pub fn new(options: &ServeOptions, mut profile: ClientProfile) -> Self {
        let news = broadcast::Sender::new(WAITING_NEWS);
        profile.news = Some(news.clone());
        profile.follows_resources_and_prompts = options.passed.resources || options.passed.prompts;
        let starting = format!("{} {}", being_started(), options.server.digest_of_start());
        let server = Arc::new(
            options
                .server
                .clone()
                .marked_with(STARTING_VARIABLE, starting),
        );
        let connect = |profile| {
            McpConnection::acting_as(profile, server.clone(), options.timeout, Arc::new(say))
        };
        let has_two_eras = options.http.is_some() && server.url().is_some();
        let with_session = ClientProfile {
            era: Era::Sessions,
            ..profile.clone()
        };
        Self {
            origin: options.server.origin(None),
            throttle: profile.throttle.clone(),
            news,
            with_session: has_two_eras.then(|| connect(with_session)),
            connection: connect(ClientProfile {
                follows_list_changes: true,
                ..profile
            }),
        }
    }

    pub fn has_two_eras(&self) -> bool {
        self.with_session.is_some()
    }

    /// The session that suits a client of this era best. `usual` is that of `connection`.
    pub async fn session_for(&self, era: Era, usual: McpSession) -> Result<McpSession, McpFailure> {
        match &self.with_session {
            Some(other) if era == Era::Sessions && usual.era() != era => other.session().await,
            _ => Ok(usual),
        }
    }

    pub async fn close(&self) {
        self.connection.close().await;
        if let Some(other) = &self.with_session {
            other.close().await;
        }
    }
}

/// For clients that are not known when the server starts. Roots are left out: a server takes them
/// for its whole session, so one client's would hold for all.
pub fn profile_for_anyone() -> ClientProfile {
    let can_ask = json!({"sampling": {}, "elicitation": {"form": {}, "url": {}}});
    ClientProfile {
        capabilities: typed(can_ask).unwrap_or_default(),
        ..ClientProfile::default()
    }
}

/// Of all that a client can do, the part that `serve` passes on.
pub fn relayed(declared: ClientCapabilities) -> ClientCapabilities {
    let mut relayed = ClientCapabilities::default();
    relayed.sampling = declared.sampling;
    relayed.elicitation = declared.elicitation;
    relayed.roots = declared.roots;
    relayed.extensions = only_apps(declared.extensions);
    relayed
}

/// Apps need only views, which `serve` passes on. Another extension, such as tasks, may need
/// requests that it does not know.
pub fn only_apps(extensions: Option<ExtensionCapabilities>) -> Option<ExtensionCapabilities> {
    let apps = extensions?.remove_entry("io.modelcontextprotocol/ui")?;
    Some([apps].into())
}

pub fn refuse_a_loop(options: &ServeOptions) -> Result<()> {
    let server = &options.server;
    let own_address = options.http.as_ref().map(|http| http.address);
    let is_a_loop = server.is_an_entry_for_serve()
        || being_started().contains(&server.digest_of_start())
        || own_address.is_some_and(|address| is_reached_at(server, address));
    if !is_a_loop {
        return Ok(());
    }
    Err(leads_back().at(&server.label))
}

fn being_started() -> String {
    std::env::var(STARTING_VARIABLE).unwrap_or_default()
}

fn is_reached_at(server: &Server, own: SocketAddr) -> bool {
    let Some(url) = server.url() else {
        return false;
    };
    let is_own =
        |found: &SocketAddr| *found == own || own.ip().is_unspecified() && found.ip().is_loopback();
    url.port_or_known_default() == Some(own.port())
        && url
            .socket_addrs(|| None)
            .is_ok_and(|found| found.iter().any(is_own))
}
