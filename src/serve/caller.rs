//! The client of one call: what it can take, and how the server's messages reach it.

#![expect(deprecated, reason = "servers of older revisions still log")]

use rmcp::model::{
    ClientCapabilities, ClientResult, LoggingLevel, LoggingMessageNotification,
    LoggingMessageNotificationParam, ProgressNotificationParam, RequestMetaObject, ServerRequest,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, Peer, RoleServer, ServiceError};

use super::http::CallStream;
use super::integers::LongInteger;
use super::upstream::relayed;
use crate::source::{CallerId, Era, InputWanted};

/// The keys of `_meta` that describe a connection, and so belong to each side alone.
const PROTOCOL_KEYS: &str = "io.modelcontextprotocol/";

/// How severe a log entry is. A higher one is more severe.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LogLevel(u8);

impl LogLevel {
    pub const EVERYTHING: Self = Self(0);
}

impl From<LoggingLevel> for LogLevel {
    fn from(level: LoggingLevel) -> Self {
        Self(level as u8)
    }
}

pub struct Caller<'a> {
    context: &'a RequestContext<RoleServer>,
    pub id: CallerId,
    pub era: Era,
    /// The least severe entry that it wants. None if it wants no log.
    log_level: Option<LogLevel>,
    gets_servers_progress: bool,
}

impl<'a> Caller<'a> {
    pub fn new(
        context: &'a RequestContext<RoleServer>,
        id: CallerId,
        of_session: LogLevel,
    ) -> Self {
        let version = context.protocol_version();
        let era = version.as_ref().map_or(Era::Sessions, Era::of);
        let log_level = match era {
            Era::Sessions => Some(of_session),
            Era::Stateless => context.meta.log_level().map(LogLevel::from),
        };
        Self {
            context,
            id,
            era,
            log_level,
            gets_servers_progress: true,
        }
    }

    pub fn peer(&self) -> &Peer<RoleServer> {
        &self.context.peer
    }

    pub fn long_integer(&self) -> Option<&LongInteger> {
        LongInteger::of_request(&self.context.extensions)
    }

    /// The `_meta` of its request, for a server of this era.
    pub fn meta_for(&self, server: Era) -> RequestMetaObject {
        let mut meta = self.context.meta.clone();
        meta.retain(|key, _| !key.starts_with(PROTOCOL_KEYS));
        if server == Era::Stateless {
            meta.set_client_capabilities(relayed(self.capabilities()));
            match self.era {
                // The session's own level is applied on the way back.
                Era::Sessions => meta.set_log_level(LoggingLevel::Debug),
                Era::Stateless => {
                    if let Some(level) = self.context.meta.log_level() {
                        meta.set_log_level(level);
                    }
                }
            }
        }
        meta
    }

    fn capabilities(&self) -> ClientCapabilities {
        self.context.client_capabilities().unwrap_or_default()
    }

    pub fn opens_addresses(&self) -> bool {
        let can_ask = self.capabilities().elicitation;
        can_ask.is_some_and(|modes| modes.url.is_some())
    }

    pub fn check_it_can_answer(&self, request: &ServerRequest) -> Result<(), ErrorData> {
        check_capability(&self.capabilities(), request)
    }

    /// For the call of one page. Progress must only rise, and the server's starts anew with each page.
    pub fn without_progress(&self) -> Self {
        Self {
            gets_servers_progress: false,
            ..*self
        }
    }

    pub async fn report_page(&self, page: usize) {
        if let Some(token) = self.context.meta.get_progress_token() {
            let progress = ProgressNotificationParam::new(token, page as f64);
            _ = self
                .peer()
                .notify_progress(progress.with_message(format!("Fetched page {page}")))
                .await;
        }
    }

    /// The server knows the call by another token than the client gave it.
    pub async fn report_progress(&self, mut progress: ProgressNotificationParam) {
        if let Some(token) = self
            .context
            .meta
            .get_progress_token()
            .filter(|_| self.gets_servers_progress)
        {
            progress.progress_token = token;
            _ = self.peer().notify_progress(progress).await;
        }
    }

    pub async fn log(&self, entry: LoggingMessageNotificationParam) {
        if self
            .log_level
            .is_none_or(|least| least > entry.level.into())
        {
            return;
        }
        let notification = LoggingMessageNotification::new(entry).into();
        match self.context.extensions.get::<CallStream>() {
            Some(stream) => stream.send(notification).await,
            None => _ = self.peer().send_notification(notification).await,
        }
    }
}

fn check_capability(can: &ClientCapabilities, request: &ServerRequest) -> Result<(), ErrorData> {
    let is_declared = match request {
        ServerRequest::CreateMessageRequest(_) => can.sampling.is_some(),
        ServerRequest::ElicitRequest(_) => can.elicitation.is_some(),
        ServerRequest::ListRootsRequest(_) => can.roots.is_some(),
        _ => true,
    };
    if is_declared {
        return Ok(());
    }
    let message = format!("The client does not take {}.", request.method());
    Err(ErrorData::invalid_request(message, None))
}

/// Puts a request to a client that has a session.
pub async fn ask(
    client: &Peer<RoleServer>,
    request: ServerRequest,
) -> Result<ClientResult, ErrorData> {
    let declared = client.peer_info().map(|info| info.capabilities.clone());
    check_capability(&declared.unwrap_or_default(), &request)?;
    client
        .send_request(request)
        .await
        .map_err(|error| match error {
            ServiceError::McpError(refusal) => refusal,
            _ => ErrorData::internal_error("The client did not answer.", None),
        })
}

/// Ends when the client has answered, or the server has stopped waiting.
pub async fn pass_on(client: Peer<RoleServer>, wanted: InputWanted) {
    let InputWanted {
        request,
        mut answer,
    } = wanted;
    tokio::select! {
        answered = ask(&client, request) => drop(answer.send(answered)),
        () = answer.closed() => {}
    }
}
