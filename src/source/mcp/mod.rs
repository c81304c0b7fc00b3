//! An MCP client over stdio or streamable HTTP.

mod child;

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use child::Child;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ClientConfig, ClientRequest, Implementation,
    ListToolsRequest, PaginatedRequestParams, ProtocolVersion,
};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClientTransportConfig, StreamableHttpError,
};
use rmcp::{Peer, RoleClient, ServiceError};
use serde_json::{Map, Value, json};
use tokio::time::timeout;

use super::server::{Endpoint, Server};
use crate::capability::Pages;
use crate::capability::{Found, Reply};
use crate::http::{http_client, root_cause, timed_out};
use crate::json::{MAX_BYTES, to_value, too_large};
use crate::problem::{Problem, Result, problem};
use crate::text::clip;

/// Takes a server's stderr and stray output, with its secrets hidden.
#[derive(Clone)]
pub struct Log {
    pub server: Arc<Server>,
    pub sink: Arc<dyn Fn(String) + Send + Sync>,
}

impl Log {
    /// Gives the line as logged, unless it is blank.
    fn write(&self, line: &[u8]) -> Option<String> {
        let line = clip(
            self.server
                .secrets
                .hide(&String::from_utf8_lossy(line))
                .trim_end(),
            2000,
        )
        .into_owned();
        (!line.is_empty())
            .then_some(line)
            .inspect(|line| (self.sink)(line.clone()))
    }
}

/// A connection that is made when first needed, and made again if the server has gone.
pub struct Session {
    log: Log,
    timeout: Duration,
    child: Option<Child>,
    service: Option<RunningService<RoleClient, ClientConfig>>,
}

enum Fault {
    Silent,
    Closed,
    Other(Problem),
}

impl Session {
    pub fn new(log: Log, timeout: Duration) -> Self {
        Self {
            log,
            timeout,
            child: None,
            service: None,
        }
    }

    pub fn serves(&self, server: &Server) -> bool {
        *self.log.server == *server
    }

    pub fn is_connected(&self) -> bool {
        self.service
            .as_ref()
            .is_some_and(|service| !service.is_transport_closed())
    }

    pub async fn close(&mut self) {
        if let Some(mut service) = self.service.take() {
            _ = service.close_with_timeout(Duration::from_secs(1)).await;
        }
        if let Some(child) = self.child.take() {
            child.stop().await;
        }
    }

    pub async fn list(&mut self) -> Result<Found> {
        let peer = self.peer().await?;
        let (mut pages, mut cursor) = (Pages::default(), None);
        loop {
            // rmcp's typed listing would fail a whole page for one odd tool.
            let request = ClientRequest::ListToolsRequest(ListToolsRequest::with_param(
                PaginatedRequestParams::default().with_cursor(cursor),
            ));
            let page = self.ask("tools/list", peer.send_request(request)).await?;
            cursor = pages.add(to_value(page), "tools", "nextCursor")?;
            if cursor.is_none() {
                break;
            }
        }
        let (mut found, tools) = (Found::default(), Value::from(pages.entries));
        let mut listing = json!({});
        listing["tools"] = tools;
        found.add(listing, "");
        Ok(found)
    }

    pub async fn call(&mut self, tool: String, arguments: Map<String, Value>) -> Result<Reply> {
        let peer = self.peer().await?;
        match self
            .ask(
                "tools/call",
                peer.call_tool_once(CallToolRequestParams::new(tool).with_arguments(arguments)),
            )
            .await?
        {
            CallToolResponse::Complete(result) => Reply::try_from(to_value(result)),
            _ => Err(problem!("the tool asks for more input or runs as a task")
                .next("Call it elsewhere and load its result as a sample.")),
        }
    }

    async fn ask<T>(
        &mut self,
        method: &str,
        request: impl Future<Output = Result<T, ServiceError>>,
    ) -> Result<T> {
        let fault = match timeout(self.timeout, request).await {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(ServiceError::McpError(error))) => Fault::Other(problem!(
                "refused {method}: {} (code {})",
                error.message,
                error.code.0
            )),
            Ok(Err(ServiceError::TransportClosed)) => Fault::Closed,
            Ok(Err(ServiceError::TransportSend(error))) => transport_fault(&*error.error),
            Ok(Err(error)) => Fault::Other(problem!("sent a bad answer to {method}: {error}")),
            Err(_) => Fault::Silent,
        };
        Err(self.explain(fault, method).await)
    }

    async fn peer(&mut self) -> Result<Peer<RoleClient>> {
        if !self.is_connected() {
            let modern = ClientLifecycleMode::Auto {
                preferred_versions: vec![ProtocolVersion::V_2026_07_28],
                legacy_version: None,
            };
            // Some older servers exit on the probe for the newest protocol, or ignore it.
            let connected = match self.connect(modern).await {
                Err(Fault::Closed | Fault::Silent) => {
                    self.connect(ClientLifecycleMode::Initialize).await
                }
                other => other,
            };
            if let Err(fault) = connected {
                return Err(self.explain(fault, "the MCP handshake").await);
            }
        }
        self.service
            .as_ref()
            .map(|service| service.peer().clone())
            .ok_or(problem!("is not connected"))
    }

    async fn connect(&mut self, lifecycle: ClientLifecycleMode) -> Result<(), Fault> {
        self.close().await;
        let client = ClientConfig::new(
            Default::default(),
            Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")),
        )
        .with_protocol_version(ProtocolVersion::V_2025_11_25);
        let served = match &self.log.server.endpoint {
            Endpoint::Stdio(launch) => {
                let (child, outgoing, incoming) =
                    Child::start(launch, &self.log).map_err(Fault::Other)?;
                self.child = Some(child);
                timeout(
                    self.timeout,
                    client.serve_with_lifecycle((outgoing, incoming), lifecycle),
                )
                .await
            }
            Endpoint::Mcp(http) | Endpoint::Wf(http) => {
                let config = StreamableHttpClientTransportConfig::with_uri(http.url.as_str())
                    .custom_headers(
                        http.headers
                            .iter()
                            .map(|(name, value)| (name.clone(), value.clone()))
                            .collect(),
                    )
                    .max_json_response_size(MAX_BYTES)
                    .max_sse_event_size(MAX_BYTES);
                let transport = StreamableHttpClientTransport::with_client(
                    http_client().map_err(Fault::Other)?,
                    config,
                );
                timeout(
                    self.timeout,
                    client.serve_with_lifecycle(transport, lifecycle),
                )
                .await
            }
        };
        self.service = Some(
            served
                .map_err(|_| Fault::Silent)?
                .map_err(handshake_fault)?,
        );
        Ok(())
    }

    async fn explain(&mut self, fault: Fault, during: &str) -> Problem {
        let (status, clues) = match (&fault, &mut self.child) {
            (Fault::Silent | Fault::Closed, Some(child)) => child.clues().await,
            _ => Default::default(),
        };
        let stray = clues
            .last_stray_line
            .map(|line| format!("; it wrote {line:?}, which is not MCP"));
        let said = stray
            .into_iter()
            .chain(
                clues
                    .last_stderr_line
                    .map(|line| format!("; its last message was {line:?}")),
            )
            .collect::<String>();
        match (fault, status) {
            (Fault::Other(problem), _) => problem,
            _ if clues.oversized => too_large().at("its reply"),
            (_, Some(status)) => problem!("exited ({status}) during {during}{said}")
                .next("Run the command by itself to see why."),
            (Fault::Closed, None) => problem!("closed the connection during {during}{said}")
                .next("Check that it is still running."),
            (Fault::Silent, None) => timed_out(during, self.timeout).and(&said),
        }
    }
}

fn handshake_fault(error: ClientInitializeError) -> Fault {
    match error {
        ClientInitializeError::LegacyFallbackFailed { fallback, .. } => handshake_fault(*fallback),
        ClientInitializeError::ConnectionClosed(_) => Fault::Closed,
        ClientInitializeError::TransportError { error, .. } => transport_fault(&*error.error),
        other => Fault::Other(
            problem!(
                "failed the MCP handshake: {}",
                clip(&other.to_string(), 300)
            )
            .next("Check that this is an MCP server."),
        ),
    }
}

fn transport_fault(error: &(dyn Error + 'static)) -> Fault {
    let advice = "Check the address, the headers and that the server is running.";
    Fault::Other(
        match error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
            None => return Fault::Closed,
            Some(StreamableHttpError::Client(error)) if error.is_connect() => {
                problem!("cannot connect: {}", root_cause(error)).next(advice)
            }
            Some(StreamableHttpError::Client(error)) => {
                problem!("the request failed: {}", root_cause(error)).next(advice)
            }
            Some(StreamableHttpError::ResponseBodyTooLarge { .. }) => too_large().at("its reply"),
            Some(
                StreamableHttpError::AuthRequired(_) | StreamableHttpError::InsufficientScope(_),
            ) => problem!("wants authorization (HTTP 401 or 403)")
                .next("Pass a token with --header 'Authorization: Bearer ${TOKEN}'."),
            Some(other) => problem!("did not answer as an MCP server: {other}").next(advice),
        },
    )
}
