//! One transport to an MCP server, from its handshake until the server goes.

use std::sync::Arc;
use std::time::Duration;

use reqwest::header::{ACCEPT, CONTENT_TYPE};
use rmcp::model::{ClientRequest, ListToolsRequest, PingRequest, ProtocolVersion};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{IntoTransport, StreamableHttpClientTransport};
use rmcp::{Peer, RoleClient, ServiceError};
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::TaskTracker;

use super::bearer::BearerTokens;
use super::child::{self, ChildObserver};
use super::failure::{McpFailure, McpStep};
use super::http::McpHttpClient;
use super::log::ServerLog;
use super::messages::Backlog;
use super::news::follow_list_changes;
use super::relay::{ClientProfile, Era, Relay};
use crate::http::{Http, http_client, timed_out};
use crate::json::MAX_BYTES;
use crate::source::server::{Endpoint, Server};

/// How long an HTTP server gets to take note that its session is over.
const WAIT_FOR_GOODBYE: Duration = Duration::from_secs(1);
/// rmcp's own limit is so low that a few slow calls would make the others queue.
const MOST_HTTP_REQUESTS: usize = 1024;

type McpService = RunningService<RoleClient, Relay>;

/// Makes the links to one server, and sees that each is shut down.
pub(super) struct Connector {
    pub server: Arc<Server>,
    /// How long a handshake or a request may take.
    pub timeout: Duration,
    log: ServerLog,
    profile: ClientProfile,
    /// Counts the times that the tools may have changed: each new link, and each announcement.
    pub tools_version: watch::Sender<u64>,
    /// Cancelling it ends every link for good.
    pub closed: CancellationToken,
    /// The tasks that closing must wait for: one for each link, child and refresh of a token.
    keepers: TaskTracker,
}

/// Dropping it ends the transport, and stops the child if there is one.
pub(super) struct Link {
    pub peer: Peer<RoleClient>,
    pub relay: Relay,
    timeout: Duration,
    child: Option<ChildObserver>,
    ended: CancellationToken,
    _end_on_drop: DropGuard,
}

impl Connector {
    pub fn new(
        server: Arc<Server>,
        timeout: Duration,
        log: ServerLog,
        profile: ClientProfile,
    ) -> Self {
        let keepers = TaskTracker::new();
        // A closed tracker still takes tasks. It only lets `wait` return whenever there are none.
        keepers.close();
        Self {
            server,
            timeout,
            log,
            profile,
            tools_version: watch::Sender::new(0),
            closed: CancellationToken::new(),
            keepers,
        }
    }

    pub async fn close(&self) {
        self.closed.cancel();
        self.keepers.wait().await;
    }

    /// The earlier links must have ended, since this waits until nothing is left of them.
    pub async fn connect(&self) -> Result<Link, McpFailure> {
        let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
        let newest_first = ClientLifecycleMode::Auto {
            preferred_versions: preferred_versions.clone(),
            legacy_version: None,
        };
        if self.profile.era == Era::Stateless {
            match self.connect_with(newest_first).await {
                // Older servers answer the probe in all sorts of ways, ignore it, or exit on it.
                Err(failure) if failure.may_be_due_to_the_greeting() => {}
                other => return other,
            }
        }
        let refusal = match self.connect_with(ClientLifecycleMode::Initialize).await {
            Err(refusal) if refusal.is_a_refusal() => refusal,
            other => return other,
        };
        // The newest servers have no handshake, and rmcp's first probe waits only ten seconds.
        let probe_alone = ClientLifecycleMode::Discover { preferred_versions };
        match self.connect_with(probe_alone).await {
            Err(failure) if failure.may_be_due_to_the_greeting() => Err(refusal),
            // If the server wants a sign-in, say, that matters more than the refused handshake.
            other => other,
        }
    }

    async fn connect_with(&self, lifecycle: ClientLifecycleMode) -> Result<Link, McpFailure> {
        // An earlier child may still hold a port or a lock that the next one needs.
        self.keepers.wait().await;
        let ended = self.closed.child_token();
        // This also stops the child if the handshake fails, or is dropped half way.
        let end_on_drop = ended.clone().drop_guard();
        let (service, child) = match &self.server.endpoint {
            Endpoint::Stdio(command) => {
                let (log, throttle) = (&self.log, &self.profile.throttle);
                let child = child::start(command, log, throttle, ended.clone(), &self.keepers)?;
                match self
                    .handshake((child.outgoing, child.incoming), lifecycle)
                    .await
                {
                    Ok(service) => (service, Some(child.observer)),
                    Err(failure) => return Err(child.observer.explain(failure).await),
                }
            }
            Endpoint::Mcp(http) | Endpoint::Wf(http) => {
                (self.http_handshake(http, lifecycle).await?, None)
            }
        };
        let peer = service.peer().clone();
        let relay = service.service().clone();
        relay.note_tools_changed();
        self.keepers.spawn(keep_until(service, ended.clone()));
        if self.profile.follows_list_changes {
            let following = follow_list_changes(peer.clone(), relay.clone());
            tokio::spawn(ended.clone().run_until_cancelled_owned(following));
        }
        Ok(Link {
            peer,
            relay,
            timeout: self.timeout,
            child,
            ended,
            _end_on_drop: end_on_drop,
        })
    }

    async fn http_handshake(
        &self,
        http: &Http,
        lifecycle: ClientLifecycleMode,
    ) -> Result<McpService, McpFailure> {
        let signed_in = timeout(self.timeout, self.server.signed_in()).await;
        let signed_in =
            signed_in.unwrap_or_else(|_| Err(timed_out("the check of the sign-in", self.timeout)));
        let manager = signed_in.map_err(McpFailure::Unusable)?;
        let client = McpHttpClient {
            client: http_client().map_err(McpFailure::Unusable)?,
            tokens: manager.map(|manager| BearerTokens::new(manager, self.keepers.clone())),
            backlog: Backlog::default(),
            throttle: self.profile.throttle.clone(),
            tools_version: self.tools_version.clone(),
        };
        let config = transport_config(http);
        let transport = StreamableHttpClientTransport::with_client(client, config);
        self.handshake(transport, lifecycle).await
    }

    async fn handshake<E, A>(
        &self,
        transport: impl IntoTransport<RoleClient, E, A>,
        lifecycle: ClientLifecycleMode,
    ) -> Result<McpService, McpFailure>
    where
        E: std::error::Error + Send + Sync + 'static,
    {
        let client = Relay::new(
            self.profile.clone(),
            self.log.clone(),
            self.tools_version.clone(),
        );
        match timeout(
            self.timeout,
            client.serve_with_lifecycle(transport, lifecycle),
        )
        .await
        {
            Ok(served) => served.map_err(McpFailure::of_handshake),
            Err(_) => Err(McpFailure::timed_out(McpStep::Handshake, self.timeout)),
        }
    }
}

async fn keep_until(mut service: McpService, ended: CancellationToken) {
    ended.cancelled().await;
    _ = service.close_with_timeout(WAIT_FOR_GOODBYE).await;
}

fn transport_config(http: &Http) -> StreamableHttpClientTransportConfig {
    let headers = http
        .headers
        .iter()
        // A configuration may spell these out, but the transport has to set them.
        .filter(|(name, _)| ![ACCEPT, CONTENT_TYPE].contains(name))
        .map(|(name, value)| (name.clone(), value.clone()));
    StreamableHttpClientTransportConfig::with_uri(http.url.as_str())
        .custom_headers(headers.collect())
        .max_concurrent_requests(MOST_HTTP_REQUESTS)
        .max_sse_event_size(MAX_BYTES)
}

impl Link {
    pub fn is_usable(&self) -> bool {
        !self.ended.is_cancelled()
            && !self.peer.is_transport_closed()
            && !self.relay.calls().is_due_for_restart()
    }

    pub fn end(&self) {
        self.ended.cancel();
    }

    pub fn era(&self) -> Era {
        let server = self.peer.peer_info();
        server.map_or(Era::Sessions, |server| Era::of(&server.protocol_version))
    }

    /// Tells a slow tool from a stuck server. Any answer will do, even an error.
    pub fn check_it_answers(&self, number: u64) {
        let request: ClientRequest = match self.era() {
            Era::Sessions => PingRequest::default().into(),
            // That revision has no ping.
            Era::Stateless => ListToolsRequest::default().into(),
        };
        let (peer, relay) = (self.peer.clone(), self.relay.clone());
        tokio::spawn(async move {
            if let Ok(_) | Err(ServiceError::McpError(_)) = peer.send_request(request).await {
                relay.calls().note_answer(number);
            }
        });
    }

    /// Waits for the answer to a request. One that times out leaves the link to the others.
    pub async fn answer<T>(
        &self,
        step: McpStep,
        request: impl Future<Output = Result<T, ServiceError>>,
    ) -> Result<T, McpFailure> {
        let failure = match timeout(self.timeout, request).await {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(error)) => McpFailure::of_request(error, step),
            Err(_) => McpFailure::timed_out(step, self.timeout),
        };
        Err(self.explain(failure).await)
    }

    /// Adds what is known of the child, and ends the link if the server has died.
    pub async fn explain(&self, mut failure: McpFailure) -> McpFailure {
        if let Some(child) = &self.child {
            failure = child.explain(failure).await;
        }
        match failure {
            McpFailure::Died { .. } => self.end(),
            // The person may sign in meanwhile, which only a new link would notice.
            McpFailure::Unauthorized(_) | McpFailure::Forbidden(_) => {
                self.relay.calls().restart_when_idle()
            }
            _ => {}
        }
        failure
    }
}
