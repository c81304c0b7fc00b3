//! The sessions of clients over HTTP. This is rmcp's session manager, with two changes.
//!
//! - rmcp sends a log entry on the session's general stream, which a client need not open. Here it
//!   goes on the stream of its own call.
//! - rmcp keeps every answer for a minute, in case the client has lost the stream. Here an answer
//!   is kept only if its stream broke off.

use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures::Stream;
use parking_lot::Mutex;
use rmcp::model::{
    ClientJsonRpcMessage, GetExtensions, JsonRpcMessage, ServerJsonRpcMessage, ServerNotification,
};
use rmcp::transport::streamable_http_server::session::local::{
    LocalSessionHandle, LocalSessionManager, LocalSessionManagerError,
};
use rmcp::transport::streamable_http_server::session::{
    ServerSseMessage, SessionId, SessionManager,
};
use tokio::runtime::Handle;
use tokio::sync::mpsc;

/// A client that keeps no stream open can be quiet for this long, and still have its session.
const LONGEST_SILENCE: Duration = Duration::from_secs(3600);
/// How many broken streams can be resumed. Each may hold an answer.
const MOST_BROKEN_STREAMS: usize = 32;
const WAITING_LOG_ENTRIES: usize = 16;

type SessionResult<T> = Result<T, LocalSessionManagerError>;

pub struct Sessions {
    local: LocalSessionManager,
    broken: BrokenStreams,
}

/// The stream on which a request will be answered. It is among that request's extensions.
#[derive(Clone)]
pub struct CallStream(mpsc::Sender<ServerSseMessage>);

impl CallStream {
    pub async fn send(&self, notification: ServerNotification) {
        let message = JsonRpcMessage::notification(notification);
        _ = self.0.send(ServerSseMessage::from_message(message)).await;
    }
}

/// What rmcp keeps of one stream, so that a client can resume it. Dropping this frees that.
struct KeptStream {
    session: LocalSessionHandle,
    id: Option<u64>,
}

impl Drop for KeptStream {
    fn drop(&mut self) {
        if let (Some(id), Ok(runtime)) = (self.id, Handle::try_current()) {
            let session = self.session.clone();
            runtime.spawn(async move { session.close_request_wise_channel(id).await });
        }
    }
}

/// The oldest first.
#[derive(Clone, Default)]
struct BrokenStreams(Arc<Mutex<VecDeque<KeptStream>>>);

struct AnswerStream {
    log: mpsc::Receiver<ServerSseMessage>,
    from_rmcp: mpsc::Receiver<ServerSseMessage>,
    /// None once the answer has passed.
    kept: Option<KeptStream>,
    broken: BrokenStreams,
}

impl Stream for AnswerStream {
    type Item = ServerSseMessage;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        // The log goes first, because the answer ends the stream.
        if let Poll::Ready(Some(entry)) = self.log.poll_recv(context) {
            return Poll::Ready(Some(entry));
        }
        let event = ready!(self.from_rmcp.poll_recv(context));
        let message = event.as_ref().and_then(|event| event.message.as_deref());
        if let Some(JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_)) = message {
            self.kept = None;
        }
        Poll::Ready(event)
    }
}

impl Drop for AnswerStream {
    fn drop(&mut self) {
        let mut broken = self.broken.0.lock();
        broken.extend(self.kept.take());
        if broken.len() > MOST_BROKEN_STREAMS {
            broken.pop_front();
        }
    }
}

impl Sessions {
    pub fn new() -> Self {
        let mut local = LocalSessionManager::default();
        local.session_config.keep_alive = Some(LONGEST_SILENCE);
        Self {
            local,
            broken: BrokenStreams::default(),
        }
    }

    pub async fn count(&self) -> usize {
        self.local.sessions.read().await.len()
    }
}

impl SessionManager for Sessions {
    type Error = LocalSessionManagerError;
    type Transport = <LocalSessionManager as SessionManager>::Transport;

    async fn create_stream(
        &self,
        id: &SessionId,
        mut message: ClientJsonRpcMessage,
    ) -> SessionResult<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static> {
        let session = self.local.sessions.read().await.get(id).cloned();
        let session = session.ok_or_else(|| Self::Error::SessionNotFound(id.clone()))?;
        let (sender, log) = mpsc::channel(WAITING_LOG_ENTRIES);
        if let JsonRpcMessage::Request(sent) = &mut message {
            sent.request.extensions_mut().insert(CallStream(sender));
        }
        let channel = session.establish_request_wise_channel().await?;
        let kept = KeptStream {
            session,
            id: channel.http_request_id,
        };
        kept.session.push_message(message, kept.id).await?;
        Ok(AnswerStream {
            log,
            from_rmcp: channel.inner,
            kept: Some(kept),
            broken: self.broken.clone(),
        })
    }

    async fn resume(
        &self,
        id: &SessionId,
        last_event_id: String,
    ) -> SessionResult<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static> {
        self.local.resume(id, last_event_id).await
    }

    async fn create_session(&self) -> SessionResult<(SessionId, Self::Transport)> {
        self.local.create_session().await
    }

    async fn initialize_session(
        &self,
        id: &SessionId,
        message: ClientJsonRpcMessage,
    ) -> SessionResult<ServerJsonRpcMessage> {
        self.local.initialize_session(id, message).await
    }

    async fn has_session(&self, id: &SessionId) -> SessionResult<bool> {
        self.local.has_session(id).await
    }

    async fn close_session(&self, id: &SessionId) -> SessionResult<()> {
        self.local.close_session(id).await
    }

    async fn accept_message(
        &self,
        id: &SessionId,
        message: ClientJsonRpcMessage,
    ) -> SessionResult<()> {
        self.local.accept_message(id, message).await
    }

    async fn create_standalone_stream(
        &self,
        id: &SessionId,
    ) -> SessionResult<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static> {
        self.local.create_standalone_stream(id).await
    }
}
