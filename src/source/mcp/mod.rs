//! An MCP client over stdio or streamable HTTP, which takes several calls at once.
//!
//! A connection has one `link` at a time, over a `child` process or over `http`. A `call` is one
//! request on it. `relay` takes what the server sends unasked, and `routes` finds the call for that.

mod bearer;
mod call;
mod child;
mod failure;
mod failure_words;
mod http;
mod lines;
mod link;
mod log;
mod messages;
mod news;
mod params;
mod relay;
mod routes;
#[cfg(test)]
pub(super) mod tests;
mod throttle;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared, WeakShared};
use link::{Connector, Link};
use log::ServerLog;
use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequestParams, ClientRequest, ListToolsRequest, PaginatedRequestParams,
    RequestMetaObject, ServerCapabilities, ServerResult,
};
use serde_json::{Map, Value};
use tokio::sync::watch;

use super::server::Server;
use crate::capability::{Found, ListPages, ToolResult};
use crate::json::{text_at, to_value};

pub use call::{CallEnd, CallRequest, OpenCall, TimeLimit};
pub use failure::{McpFailure, McpStep};
pub use lines::{PipeLine, pipe_lines};
pub use log::LogSink;
pub use messages::read_result_text;
pub use news::{ServerNews, Subscription};
pub use params::{CallParams, InputRound};
pub use relay::{CallEvent, ClientProfile, Era, InputWanted};
pub use routes::CallerId;
pub use throttle::Throttle;

/// A connection that is made when first needed, and made again if the server has gone.
///
/// Clones share it, and their calls run side by side. Dropping a call's future cancels only that
/// call. Failures and listings have the server's secrets taken out; a tool's result is as it came.
#[derive(Clone)]
pub struct McpConnection {
    connector: Arc<Connector>,
    state: Arc<Mutex<LinkState>>,
    subscriptions: Arc<news::Subscriptions>,
}

/// One run of the server, from a handshake until the server goes.
pub struct McpSession {
    connection: McpConnection,
    link: Arc<Link>,
}

type Connecting = BoxFuture<'static, Result<Arc<Link>, McpFailure>>;

enum LinkState {
    Unconnected,
    /// The calls that wait share one attempt, and its failure too. Only they keep it going, so
    /// when the last of them is dropped, the attempt and its child go with it.
    Connecting(WeakShared<Connecting>),
    Connected(Arc<Link>),
}

impl McpConnection {
    /// Starts nothing yet. The timeout is for each handshake, each page and each call.
    pub fn new(server: Arc<Server>, timeout: Duration, log: LogSink) -> Self {
        Self::acting_as(ClientProfile::default(), server, timeout, log)
    }

    pub fn acting_as(
        profile: ClientProfile,
        server: Arc<Server>,
        timeout: Duration,
        log: LogSink,
    ) -> Self {
        let log = ServerLog {
            secrets: server.secrets.clone(),
            sink: log,
        };
        Self {
            connector: Arc::new(Connector::new(server, timeout, log, profile)),
            state: Arc::new(Mutex::new(LinkState::Unconnected)),
            subscriptions: Arc::default(),
        }
    }

    pub fn server(&self) -> &Server {
        &self.connector.server
    }

    /// The tools of all pages, and a problem for each entry that is not a tool.
    pub async fn list_tools(&self) -> Result<Found, McpFailure> {
        Ok(self.read_tools(self.list_entries().await?))
    }

    /// What the server calls itself, if it says.
    pub async fn server_name(&self) -> Option<String> {
        let server = self.session().await.ok()?.link.peer.peer_info()?;
        Some(server.server_info.as_ref()?.name.clone())
    }

    /// The entries of all pages, as the server sent them.
    pub async fn list_entries(&self) -> Result<ListPages, McpFailure> {
        self.while_open(self.all_pages()).await
    }

    pub fn read_tools(&self, pages: ListPages) -> Found {
        let later = pages.entries.iter().skip(pages.on_the_first_page);
        let later: HashSet<String> = later
            .filter_map(|entry| Some(text_at(entry, "name")?.to_owned()))
            .collect();
        let listing = Map::from_iter([("tools".to_owned(), Value::Array(pages.entries))]);
        let mut found = Found::default();
        found.add(listing.into(), "");
        for capability in &mut found.capabilities {
            capability.is_past_the_first_page = later.contains(&capability.name);
        }
        found.problems.extend(pages.cut_short);
        found.problems.extend(self.server().notes.iter().cloned());
        self.server().secrets.hide_in_listing(found)
    }

    /// A number that goes up whenever the tools may have changed.
    pub fn tools_version(&self) -> watch::Receiver<u64> {
        self.connector.tools_version.subscribe()
    }

    /// Connects, or connects again, if need be.
    pub async fn session(&self) -> Result<McpSession, McpFailure> {
        Ok(McpSession {
            link: self.while_open(self.link()).await?,
            connection: self.clone(),
        })
    }

    /// A server that is not running will ask for the roots when it starts.
    pub async fn announce_new_roots(&self) {
        if self.is_connected()
            && let Ok(link) = self.link().await
        {
            _ = link.peer.notify_roots_list_changed().await;
        }
    }

    pub fn is_connected(&self) -> bool {
        matches!(&*self.state.lock(), LinkState::Connected(link) if link.is_usable())
    }

    /// The server is told when the call is dropped or times out.
    pub async fn call_tool(
        &self,
        name: String,
        arguments: Map<String, Value>,
    ) -> Result<ToolResult, McpFailure> {
        let request = CallRequest {
            params: CallParams::Tool(CallToolRequestParams::new(name).with_arguments(arguments)),
            meta: RequestMetaObject::new(),
            caller: CallerId::default(),
            time_limit: TimeLimit::InAll(self.connector.timeout),
        };
        let call = self.session().await?.start_call(request).await?;
        match call.end().await? {
            CallEnd::Result(result) => self.read_result(result),
            CallEnd::NeedsInput(_) => Err(McpFailure::Unfinished),
        }
    }

    fn read_result(&self, result: Value) -> Result<ToolResult, McpFailure> {
        messages::unpacked(result)
            .and_then(ToolResult::from_mcp_result)
            .map_err(|problem| {
                McpFailure::bad_result(&problem.cause_in_place()).without(&self.server().secrets)
            })
    }

    /// Shuts down a server that it started, and waits for that. The calls under way, and any
    /// later ones, fail with [`McpFailure::Closed`].
    pub async fn close(&self) {
        self.connector.close().await;
    }

    async fn all_pages(&self) -> Result<ListPages, McpFailure> {
        let link = self.link().await?;
        let mut pages = ListPages::default();
        let mut cursor = None;
        loop {
            // rmcp's typed listing would fail a whole page for one odd tool.
            let params = PaginatedRequestParams::default().with_cursor(cursor);
            let request = ClientRequest::ListToolsRequest(ListToolsRequest::with_param(params));
            let page = link
                .answer(McpStep::ListTools, link.peer.send_request(request))
                .await?;
            let mut page = match page {
                ServerResult::CustomResult(plain) => plain.0,
                typed => to_value(typed),
            };
            if !page["tools"].is_array() {
                // The problem quotes the start of such a page, and may cut a secret in half.
                self.server().secrets.hide_in(&mut page);
            }
            cursor = pages
                .add(page, "tools", "nextCursor")
                .map_err(McpFailure::Unusable)?;
            if cursor.is_none() {
                return Ok(pages);
            }
        }
    }

    /// Runs a request unless the connection is closed first, and takes the secrets out of its failure.
    async fn while_open<T>(
        &self,
        request: impl Future<Output = Result<T, McpFailure>>,
    ) -> Result<T, McpFailure> {
        tokio::select! {
            biased;
            () = self.connector.closed.cancelled() => Err(McpFailure::Closed),
            answer = request => answer.map_err(|failure| failure.without(&self.server().secrets)),
        }
    }

    async fn link(&self) -> Result<Arc<Link>, McpFailure> {
        let attempt = {
            let mut state = self.state.lock();
            let under_way = match &*state {
                LinkState::Connected(link) if link.is_usable() => return Ok(link.clone()),
                LinkState::Connected(gone) => {
                    gone.end();
                    None
                }
                LinkState::Connecting(attempt) => attempt.upgrade(),
                LinkState::Unconnected => None,
            };
            under_way.unwrap_or_else(|| self.start_connecting(&mut state))
        };
        attempt.await
    }

    fn start_connecting(&self, state: &mut LinkState) -> Shared<Connecting> {
        let this = self.clone();
        let connect = async move {
            let connected = this.connector.connect().await.map(Arc::new);
            *this.state.lock() = match &connected {
                Ok(link) => LinkState::Connected(link.clone()),
                Err(_) => LinkState::Unconnected,
            };
            connected
        };
        let attempt = connect.boxed().shared();
        *state = attempt
            .downgrade()
            .map_or(LinkState::Unconnected, LinkState::Connecting);
        attempt
    }
}

impl McpSession {
    pub fn era(&self) -> Era {
        self.link.era()
    }

    pub fn capabilities(&self) -> ServerCapabilities {
        let server = self.link.peer.peer_info();
        server.map_or_else(Default::default, |server| server.capabilities.clone())
    }

    /// What the server wants a model to know about its tools.
    pub fn instructions(&self) -> Option<String> {
        let server = self.link.peer.peer_info()?;
        let secrets = &self.connection.server().secrets;
        Some(secrets.hide(server.instructions.as_ref()?))
    }

    pub async fn start_call(&self, request: CallRequest) -> Result<OpenCall, McpFailure> {
        let started = OpenCall::start(self.connection.clone(), self.link.clone(), request);
        self.connection.while_open(started).await
    }
}
