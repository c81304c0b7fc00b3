//! Talks to servers on a thread of its own, so that code which is not async never has to wait.

mod apply;
mod requests;

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use futures::future::{AbortHandle, Abortable};
use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::LocalSet;
use tokio_util::task::TaskTracker;

use super::mcp::{LogSink, McpConnection};
use super::server::{Endpoint, Server};
use crate::http::Http;
use crate::problem::{Result, problem};
use crate::wf::Client;

pub use apply::ApplyReview;
pub use requests::{
    CallCapability, InspectCapabilities, ListCapabilities, OpenWorkspace, RunWrapper, ServerListing,
};

/// Schemas are walked by recursion on this thread too, so it gets as much stack as the main one.
const STACK_BYTES: usize = 8 << 20;

/// Something to ask of a server, which knows the type of its answer.
pub trait ServerRequest: Send + 'static {
    type Answer;
    const SIDE_EFFECT: Option<SideEffect> = None;

    async fn perform(self, client: &ServerClient) -> Result<Self::Answer>;
}

/// What a request can change on its server.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SideEffect {
    RunsTool,
    WritesWorkspace,
}

/// A server, and the means to talk to it.
pub struct ServerClient {
    server: Arc<Server>,
    timeout: Duration,
    protocol: ServerProtocol,
}

enum ServerProtocol {
    Mcp(McpConnection),
    Wf(Http),
}

impl ServerClient {
    /// Fails if this is an MCP server.
    fn wf(&self) -> Result<Client<'_>> {
        match &self.protocol {
            ServerProtocol::Wf(http) => Client::new(http, self.timeout),
            ServerProtocol::Mcp(_) => {
                Err(problem!("is an MCP server, and this needs a wf server").next("Use --wf URL."))
            }
        }
    }
}

/// A request that was started. Dropping this lets the request run on.
pub struct RequestHandle(AbortHandle);

impl RequestHandle {
    /// Its `on_done` is not called, unless the answer is being delivered at this very moment.
    pub fn cancel(&self) {
        self.0.abort();
    }
}

enum RunnerMessage {
    /// Spawns a request. Its future is made on the runner's thread, so it need not be `Send`.
    Spawn(Box<dyn FnOnce() + Send>),
    Close(McpConnection),
}

/// Runs any number of requests side by side, over one connection for each MCP server.
///
/// Dropping it cancels them, shuts down the servers that it started, and waits for that.
pub struct RequestRunner {
    timeout: Duration,
    log: LogSink,
    connections: Mutex<Vec<McpConnection>>,
    /// These two are taken when the runner is dropped.
    outbox: Option<UnboundedSender<RunnerMessage>>,
    thread: Option<JoinHandle<()>>,
}

impl RequestRunner {
    /// `on_log` gets each line that a server writes besides its messages, on the runner's thread.
    pub fn new(timeout: Duration, on_log: impl Fn(String) + Send + Sync + 'static) -> Result<Self> {
        let (outbox, inbox) = unbounded_channel();
        let thread = spawn_thread(inbox)
            .map_err(|error| problem!("cannot start the network thread: {error}"))?;
        Ok(Self {
            timeout,
            log: Arc::new(on_log),
            connections: Mutex::default(),
            outbox: Some(outbox),
            thread: Some(thread),
        })
    }

    /// `on_done` runs on the runner's thread, so it should only pass the answer on.
    /// A problem names the server, and has its secrets hidden.
    pub fn start<R: ServerRequest>(
        &self,
        server: Arc<Server>,
        request: R,
        on_done: impl FnOnce(Result<R::Answer>) + Send + 'static,
    ) -> RequestHandle {
        let client = self.client_for(server);
        let (handle, registration) = AbortHandle::new_pair();
        self.send(RunnerMessage::Spawn(Box::new(move || {
            tokio::task::spawn_local(async move {
                if let Ok(answer) = Abortable::new(request.perform(&client), registration).await {
                    on_done(answer.map_err(|problem| client.server.blame(problem)));
                }
            });
        })));
        RequestHandle(handle)
    }

    /// Shuts down every other MCP server in the background. Their requests fail.
    pub fn disconnect_all_but(&self, kept: &Server) {
        let mut connections = self.connections.lock();
        for other in connections.extract_if(.., |connection| connection.server() != kept) {
            self.send(RunnerMessage::Close(other));
        }
    }

    fn client_for(&self, server: Arc<Server>) -> ServerClient {
        let protocol = match &server.endpoint {
            Endpoint::Wf(http) => ServerProtocol::Wf(http.clone()),
            Endpoint::Stdio(_) | Endpoint::Mcp(_) => {
                ServerProtocol::Mcp(self.connection_to(&server))
            }
        };
        ServerClient {
            server,
            timeout: self.timeout,
            protocol,
        }
    }

    fn connection_to(&self, server: &Arc<Server>) -> McpConnection {
        let mut connections = self.connections.lock();
        if let Some(known) = connections.iter().find(|known| known.server() == &**server) {
            return known.clone();
        }
        let connection = McpConnection::new(server.clone(), self.timeout, self.log.clone());
        connections.push(connection.clone());
        connection
    }

    fn send(&self, message: RunnerMessage) {
        if let Some(outbox) = &self.outbox {
            // The thread takes messages for as long as there is an outbox.
            _ = outbox.send(message);
        }
    }
}

impl Drop for RequestRunner {
    fn drop(&mut self) {
        for connection in self.connections.lock().drain(..) {
            self.send(RunnerMessage::Close(connection));
        }
        self.outbox = None;
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

fn spawn_thread(inbox: UnboundedReceiver<RunnerMessage>) -> std::io::Result<JoinHandle<()>> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || {
            runtime.block_on(serve(inbox));
            // A name lookup cannot be cancelled, and must not hold up the exit.
            runtime.shutdown_background();
        })
}

async fn serve(mut inbox: UnboundedReceiver<RunnerMessage>) {
    let closings = TaskTracker::new();
    let requests = LocalSet::new();
    let take_messages = async {
        while let Some(message) = inbox.recv().await {
            match message {
                RunnerMessage::Spawn(spawn) => spawn(),
                RunnerMessage::Close(connection) => {
                    closings.spawn(async move { connection.close().await });
                }
            }
        }
    };
    requests.run_until(take_messages).await;
    drop(requests);
    closings.close();
    closings.wait().await;
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;
    use crate::plan::Plan;
    use crate::review::Review;
    use crate::review::testing::analysis_of;
    use crate::source::mcp::tests::{MockServer, PATIENCE, text_argument};

    #[test]
    fn requests_run_side_by_side_and_a_cancelled_one_is_never_answered() {
        let mock = MockServer::new("holds-calls");
        let runner = RequestRunner::new(PATIENCE, drop).unwrap();
        let (sender, answered) = channel();
        let call = |label: &'static str, text: &str| {
            let sender = sender.clone();
            let echo = analysis_of(serde_json::json!({"name": "echo", "inputSchema": {}}));
            let request = CallCapability {
                plan: Arc::new(Plan::new(&Review::new(&echo), &echo)),
                call: text_argument(text).into(),
            };
            runner.start(mock.server.clone(), request, move |reply| {
                sender.send(reply.map(|_| label)).unwrap();
            })
        };
        let next = || answered.recv_timeout(PATIENCE).unwrap().unwrap();

        let cancelled = call("cancelled", "hold");
        call("slow", "hold");
        call("quick", "x");
        assert_eq!(next(), "quick");
        cancelled.cancel();
        call("release", "release");
        let mut rest = [next(), next()];
        rest.sort_unstable();
        assert_eq!(rest, ["release", "slow"]);

        drop(runner);
        assert!(answered.try_recv().is_err());
        assert!(mock.journal().ends_with("input closed\n"));
    }
}
