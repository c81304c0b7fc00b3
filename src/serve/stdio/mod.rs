//! The one client on standard input and output.

mod message;

use std::future::ready;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use futures::channel::mpsc::{
    self as queue, Receiver, SendError, Sender, UnboundedReceiver, UnboundedSender,
};
use futures::stream::Peekable;
use futures::{SinkExt, StreamExt};
use message::{read_message, refusal};
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, ErrorCode, GetMeta, ServerJsonRpcMessage};
use rmcp::transport::io::stdio_pipes;
use rmcp::{Peer, RoleServer, ServiceExt};
use serde::Serialize;
use serde_json::json;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::LONGEST_REQUEST;
use super::caller::pass_on;
use super::handler::{Handler, ServeState};
use super::upstream::{profile_for_anyone, relayed};
use crate::json::packed;
use crate::pipe::widen_pipe;
use crate::source::{ClientProfile, Era, InputWanted, Throttle, pipe_lines};

/// A client speaks as soon as it has started its server. A person at a terminal is not waited for.
const WAIT_FOR_A_GREETING: Duration = Duration::from_millis(500);
/// How long the calls under way, or the server's start, may go on once the client has left.
const GRACE_FOR_CALLS: Duration = Duration::from_secs(2);
const GRACE_FOR_THE_START: Duration = Duration::from_secs(20);
const WAITING_MESSAGES: usize = 64;
/// While the client has not read this much, nothing more is read from the server.
const UNSENT_BYTES_THAT_STOP_THE_SERVER: usize = 16 << 20;
/// This is higher, because some clients write all their requests before they read.
const UNSENT_BYTES_THAT_STOP_THE_CLIENT: usize = 32 << 20;

pub struct StdioClient {
    incoming: Peekable<Receiver<ClientJsonRpcMessage>>,
    outgoing: Outbox,
    writer: JoinHandle<()>,
    profile: ClientProfile,
    stray_requests: mpsc::Receiver<InputWanted>,
    left: CancellationToken,
}

/// The lines that wait for standard output.
#[derive(Clone)]
struct Outbox {
    lines: UnboundedSender<Vec<u8>>,
    unsent_bytes: watch::Sender<usize>,
}

impl Outbox {
    /// The line counts as unsent from now on.
    fn line_of(&self, message: &impl Serialize) -> Vec<u8> {
        let mut line = packed::spelled_out(serde_json::to_vec(message).unwrap_or_default());
        line.push(b'\n');
        self.unsent_bytes.send_modify(|bytes| *bytes += line.len());
        line
    }

    fn send(&self, message: &impl Serialize) {
        _ = self.lines.unbounded_send(self.line_of(message));
    }

    fn throttle(&self, limit: usize) -> Throttle {
        Throttle::new(self.unsent_bytes.subscribe(), limit)
    }
}

impl StdioClient {
    /// Looks at the client's first message, so that the server meets the same client as it would
    /// without `serve` in between.
    pub async fn greet() -> Self {
        widen_pipe(&std::io::stdout());
        let (input, output) = stdio_pipes();
        let left = CancellationToken::new();
        let (sender, lines) = queue::unbounded();
        let unsent_bytes = watch::Sender::new(0);
        let outgoing = Outbox {
            lines: sender,
            unsent_bytes: unsent_bytes.clone(),
        };
        let (messages, incoming) = queue::channel(WAITING_MESSAGES);
        let writer = tokio::spawn(write_lines(lines, unsent_bytes, output, left.clone()));
        tokio::spawn(read_messages(
            input,
            messages,
            outgoing.clone(),
            left.clone(),
        ));

        let mut incoming = incoming.peekable();
        let first = timeout(WAIT_FOR_A_GREETING, Pin::new(&mut incoming).peek()).await;
        let mut profile = first
            .ok()
            .flatten()
            .and_then(profile_of)
            .unwrap_or_else(profile_for_anyone);
        let (strays, stray_requests) = mpsc::channel(WAITING_MESSAGES);
        profile.stray_requests = Some(strays);
        profile.throttle = outgoing.throttle(UNSENT_BYTES_THAT_STOP_THE_SERVER);
        Self {
            incoming,
            outgoing,
            writer,
            profile,
            stray_requests,
            left,
        }
    }

    pub fn profile(&self) -> ClientProfile {
        self.profile.clone()
    }

    /// None if the client has left and the server has still not started.
    pub async fn unless_long_gone<T>(&self, starting: impl Future<Output = T>) -> Option<T> {
        within_grace(&self.left, GRACE_FOR_THE_START, starting).await
    }

    /// Until the client leaves.
    pub async fn serve(self, state: Arc<ServeState>) {
        let outbox = self.outgoing.clone();
        let encode = move |message: ServerJsonRpcMessage| {
            ready(Ok::<_, SendError>(outbox.line_of(&message)))
        };
        let transport = (self.outgoing.lines.clone().with(encode), self.incoming);
        let handler = Handler::new(state, self.left.child_token());
        let serving = async {
            if let Ok(running) = handler.serve(transport).await {
                tokio::spawn(pass_on_strays(self.stray_requests, running.peer().clone()));
                _ = running.waiting().await;
            }
        };
        within_grace(&self.left, GRACE_FOR_CALLS, serving).await;
        self.outgoing.lines.close_channel();
        _ = timeout(GRACE_FOR_CALLS, self.writer).await;
    }

    /// Answers the client's handshake with the reason. Many clients do not show standard error.
    pub async fn refuse(mut self, reason: &str) {
        let reason = format!("{} cannot start: {reason}", env!("CARGO_PKG_NAME"));
        // A client whose probe for the newest revision fails goes on to `initialize`.
        let refusing = async {
            while let Ok(Some(message)) = timeout(WAIT_FOR_A_GREETING, self.incoming.next()).await {
                if let ClientJsonRpcMessage::Request(sent) = message {
                    let id = Some(json!(sent.id));
                    self.outgoing
                        .send(&refusal(id, ErrorCode::INTERNAL_ERROR, &reason));
                }
            }
        };
        _ = timeout(GRACE_FOR_CALLS, refusing).await;
        self.outgoing.lines.close_channel();
        _ = timeout(GRACE_FOR_CALLS, self.writer).await;
    }
}

async fn within_grace<T>(
    left: &CancellationToken,
    grace: Duration,
    work: impl Future<Output = T>,
) -> Option<T> {
    let over = async {
        left.cancelled().await;
        sleep(grace).await;
    };
    tokio::select! {
        done = work => Some(done),
        () = over => None,
    }
}

fn profile_of(first: &ClientJsonRpcMessage) -> Option<ClientProfile> {
    let ClientJsonRpcMessage::Request(first) = first else {
        return None;
    };
    let mut profile = ClientProfile::default();
    if let ClientRequest::InitializeRequest(greeting) = &first.request {
        profile.era = Era::Sessions;
        profile.capabilities = relayed(greeting.params.capabilities.clone());
    } else {
        profile.capabilities = relayed(first.request.get_meta().client_capabilities()?);
        // An older server asks for roots outside any call, where this client cannot be asked.
        profile.capabilities.roots = None;
    }
    Some(profile)
}

async fn pass_on_strays(mut requests: mpsc::Receiver<InputWanted>, client: Peer<RoleServer>) {
    while let Some(wanted) = requests.recv().await {
        tokio::spawn(pass_on(client.clone(), wanted));
    }
}

async fn write_lines(
    mut lines: UnboundedReceiver<Vec<u8>>,
    unsent_bytes: watch::Sender<usize>,
    mut output: impl AsyncWrite + Unpin,
    left: CancellationToken,
) {
    while let Some(line) = lines.next().await {
        if output.write_all(&line).await.is_err() || output.flush().await.is_err() {
            return left.cancel();
        }
        unsent_bytes.send_modify(|bytes| *bytes -= line.len());
    }
}

/// A line that is not a message is answered here, with the protocol's error.
async fn read_messages(
    input: impl AsyncRead + Unpin + Send + 'static,
    mut messages: Sender<ClientJsonRpcMessage>,
    outgoing: Outbox,
    left: CancellationToken,
) {
    let _left_at_the_end = left.drop_guard();
    let throttle = outgoing.throttle(UNSENT_BYTES_THAT_STOP_THE_CLIENT);
    let mut lines = throttle.apply(pipe_lines(input, LONGEST_REQUEST));
    let mut has_had_a_request = false;
    while let Some(line) = lines.next().await {
        match read_message(&line) {
            Ok(Some(message)) => {
                has_had_a_request |= matches!(message, ClientJsonRpcMessage::Request(_));
                // Nothing but a request can open the conversation, and rmcp would hang up.
                if has_had_a_request && messages.send(message).await.is_err() {
                    return;
                }
            }
            Ok(None) => {}
            Err(refusal) => outgoing.send(&refusal),
        }
    }
}
