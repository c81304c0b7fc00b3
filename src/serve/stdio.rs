//! The one client on standard input and output.

use std::future::ready;
use std::pin::Pin;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures::channel::mpsc::{
    self as queue, Receiver, SendError, Sender, UnboundedReceiver, UnboundedSender,
};
use futures::stream::Peekable;
use futures::{SinkExt, StreamExt};
use regex::bytes::Regex;
use rmcp::model::{
    CallToolRequest, CallToolRequestMethod, CallToolRequestParams, ClientJsonRpcMessage,
    ClientRequest, ErrorCode, GetExtensions, GetMeta, JsonRpcVersion2_0, RequestId,
    ServerJsonRpcMessage,
};
use rmcp::transport::io::stdio_pipes;
use rmcp::{Peer, RoleServer, ServiceExt};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::LONGEST_REQUEST;
use super::caller::pass_on;
use super::handler::{Handler, ServeState};
use super::integers::LongInteger;
use super::upstream::{profile_for_anyone, relayed};
use crate::source::{ClientProfile, Era, InputWanted, PipeLine, pipe_lines, widen_pipe};

/// A client speaks as soon as it has started its server. A person at a terminal is not waited for.
const WAIT_FOR_A_GREETING: Duration = Duration::from_millis(500);
/// How long the calls under way, or the server's start, may go on once the client has left.
const GRACE_FOR_CALLS: Duration = Duration::from_secs(2);
const GRACE_FOR_THE_START: Duration = Duration::from_secs(20);
const WAITING_MESSAGES: usize = 64;

/// Finds the id of a request that cannot be read, if it stands before any nested value.
static LEADING_ID: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"^\s*\{[^{\[]*?"id"\s*:\s*(-?\d+|"[^"\\]*")\s*[,}]"#).ok());

pub struct StdioClient {
    incoming: Peekable<Receiver<ClientJsonRpcMessage>>,
    outgoing: UnboundedSender<Vec<u8>>,
    writer: JoinHandle<()>,
    profile: ClientProfile,
    stray_requests: mpsc::Receiver<InputWanted>,
    left: CancellationToken,
}

impl StdioClient {
    /// Looks at the client's first message, so that the server meets the same client as it would
    /// without `serve` in between.
    pub async fn greet() -> Self {
        widen_pipe(&std::io::stdout());
        let (input, output) = stdio_pipes();
        let left = CancellationToken::new();
        let (outgoing, lines) = queue::unbounded();
        let (messages, incoming) = queue::channel(WAITING_MESSAGES);
        let writer = tokio::spawn(write_lines(lines, output, left.clone()));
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
        let encode = |message: ServerJsonRpcMessage| ready(Ok::<_, SendError>(line_of(&message)));
        let transport = (self.outgoing.clone().with(encode), self.incoming);
        let handler = Handler::new(state, self.left.child_token());
        let serving = async {
            if let Ok(running) = handler.serve(transport).await {
                tokio::spawn(pass_on_strays(self.stray_requests, running.peer().clone()));
                _ = running.waiting().await;
            }
        };
        within_grace(&self.left, GRACE_FOR_CALLS, serving).await;
        self.outgoing.close_channel();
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

fn line_of(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).unwrap_or_default();
    line.push(b'\n');
    line
}

async fn write_lines(
    mut lines: UnboundedReceiver<Vec<u8>>,
    mut output: impl AsyncWrite + Unpin,
    left: CancellationToken,
) {
    while let Some(line) = lines.next().await {
        if output.write_all(&line).await.is_err() || output.flush().await.is_err() {
            return left.cancel();
        }
    }
}

/// What is no message is answered here, with the protocol's error.
async fn read_messages(
    input: impl AsyncRead + Unpin + Send + 'static,
    mut messages: Sender<ClientJsonRpcMessage>,
    outgoing: UnboundedSender<Vec<u8>>,
    left: CancellationToken,
) {
    let _left_at_the_end = left.drop_guard();
    let mut lines = pipe_lines(input, LONGEST_REQUEST);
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
            Err(refusal) => _ = outgoing.unbounded_send(line_of(&refusal)),
        }
    }
}

/// None for a blank line. The error is the answer to send.
fn read_message(line: &PipeLine) -> Result<Option<ClientJsonRpcMessage>, Value> {
    let bytes = match line {
        PipeLine::Whole(bytes) if bytes.trim_ascii().is_empty() => return Ok(None),
        PipeLine::Whole(bytes) => bytes,
        PipeLine::TooLong(start) => {
            let why = format!(
                "The request is larger than the limit of {} MiB.",
                LONGEST_REQUEST >> 20
            );
            return Err(refusal(leading_id(start), ErrorCode::INVALID_REQUEST, &why));
        }
    };
    if let Some(message) = read_call(bytes).or_else(|| serde_json::from_slice(bytes).ok()) {
        return Ok(Some(with_integers_checked(message, bytes)));
    }
    Err(match serde_json::from_slice::<Value>(bytes) {
        Ok(value) => {
            let id = value
                .get("id")
                .filter(|id| id.is_string() || id.is_i64() || id.is_u64());
            refusal(
                id.cloned(),
                ErrorCode::INVALID_REQUEST,
                "This is not one JSON-RPC 2.0 message.",
            )
        }
        Err(error) => refusal(
            leading_id(bytes),
            ErrorCode::PARSE_ERROR,
            &format!("This is not JSON: {error}."),
        ),
    })
}

fn with_integers_checked(mut message: ClientJsonRpcMessage, text: &[u8]) -> ClientJsonRpcMessage {
    let Some(found) = LongInteger::find(text) else {
        return message;
    };
    if let ClientJsonRpcMessage::Request(sent) = &mut message {
        sent.request.extensions_mut().insert(found.clone());
    }
    found.in_place_of_response(&message).unwrap_or(message)
}

#[derive(Deserialize)]
struct CallOnTheWire {
    #[serde(rename = "jsonrpc")]
    _version: JsonRpcVersion2_0,
    #[serde(rename = "method")]
    _method: CallToolRequestMethod,
    id: RequestId,
    params: CallToolRequestParams,
}

/// Nearly every message is a call, which rmcp would reach only after trying a dozen other kinds.
fn read_call(bytes: &[u8]) -> Option<ClientJsonRpcMessage> {
    let CallOnTheWire { id, mut params, .. } = serde_json::from_slice(bytes).ok()?;
    let meta = params.meta.take();
    let mut call = CallToolRequest::new(params);
    if let Some(meta) = meta {
        call.extensions.insert(meta);
    }
    Some(ClientJsonRpcMessage::request(
        ClientRequest::CallToolRequest(call),
        id,
    ))
}

fn leading_id(start: &[u8]) -> Option<Value> {
    let found = LEADING_ID.as_ref()?.captures(start)?;
    serde_json::from_slice(found.get(1)?.as_bytes()).ok()
}

fn refusal(id: Option<Value>, code: ErrorCode, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}
