//! An MCP client over stdio or streamable HTTP, which takes several calls at once.

mod child;
mod failure;
mod link;
mod log;
#[cfg(test)]
pub(super) mod tests;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use failure::{McpFailure, McpStep};
use futures::FutureExt;
use futures::future::{BoxFuture, Shared, WeakShared};
use link::{Connector, Link};
pub use log::LogSink;
use log::ServerLog;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ClientRequest, ListToolsRequest,
    PaginatedRequestParams,
};
use serde_json::{Map, Value};

use super::server::Server;
use crate::capability::{Found, Pages, Reply};
use crate::json::to_value;

/// A connection that is made when first needed, and made again if the server has gone.
///
/// Clones share it, and their calls run side by side. Dropping a call's future cancels only that
/// call. Failures and listings have the server's secrets taken out; a tool's result is as it came.
#[derive(Clone)]
pub struct McpConnection {
    connector: Arc<Connector>,
    state: Arc<Mutex<LinkState>>,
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
        let log = ServerLog {
            secrets: server.secrets.clone(),
            sink: log,
        };
        Self {
            connector: Arc::new(Connector::new(server, timeout, log)),
            state: Arc::new(Mutex::new(LinkState::Unconnected)),
        }
    }

    pub fn server(&self) -> &Server {
        &self.connector.server
    }

    /// The tools of all pages, and a problem for each entry that is not a tool.
    pub async fn list_tools(&self) -> Result<Found, McpFailure> {
        let tools = self.while_open(self.all_pages()).await?;
        let listing = Map::from_iter([("tools".to_owned(), Value::Array(tools))]);
        let mut found = Found::default();
        found.add(listing.into(), "");
        Ok(self.server().secrets.clear_all(found))
    }

    /// The server is told when the call is dropped or times out.
    pub async fn call_tool(
        &self,
        name: String,
        arguments: Map<String, Value>,
    ) -> Result<Reply, McpFailure> {
        let params = CallToolRequestParams::new(name).with_arguments(arguments);
        self.while_open(async {
            let link = self.link().await?;
            match link
                .answer(McpStep::CallTool, link.peer.call_tool_once(params))
                .await?
            {
                CallToolResponse::Complete(result) => {
                    Reply::try_from(to_value(result)).map_err(McpFailure::Unusable)
                }
                _ => Err(McpFailure::Unfinished),
            }
        })
        .await
    }

    /// Shuts down a server that it started, and waits for that. The calls under way, and any
    /// later ones, fail with [`McpFailure::Closed`].
    pub async fn close(&self) {
        self.connector.close().await;
    }

    async fn all_pages(&self) -> Result<Vec<Value>, McpFailure> {
        let link = self.link().await?;
        let mut pages = Pages::default();
        let mut cursor = None;
        loop {
            // rmcp's typed listing would fail a whole page for one odd tool.
            let params = PaginatedRequestParams::default().with_cursor(cursor);
            let request = ClientRequest::ListToolsRequest(ListToolsRequest::with_param(params));
            let page = link
                .answer(McpStep::ListTools, link.peer.send_request(request))
                .await?;
            let mut page = to_value(page);
            if !page["tools"].is_array() {
                // The problem quotes the start of such a page, and may cut a secret in half.
                self.server().secrets.hide_in(&mut page);
            }
            cursor = pages
                .add(page, "tools", "nextCursor")
                .map_err(McpFailure::Unusable)?;
            if cursor.is_none() {
                return Ok(pages.entries);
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
            let mut state = self.state();
            let under_way = match &*state {
                LinkState::Connected(link) if link.is_alive() => return Ok(link.clone()),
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
            *this.state() = match &connected {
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

    fn state(&self) -> MutexGuard<'_, LinkState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
