//! Takes what a server sends of its own accord: questions, progress, log entries and news.

#![expect(deprecated, reason = "servers of older revisions still log")]

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use rmcp::model::{
    ClientCapabilities, ClientConfig, ClientResult, Implementation,
    LoggingMessageNotificationParam, NotificationMetaObject, ProgressNotificationParam,
    ProtocolVersion, RequestId, ServerNotification, ServerRequest,
};
use rmcp::service::{InboundStreamOrigin, NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleClient, Service};
use tokio::sync::{broadcast, mpsc, oneshot, watch};

use super::log::ServerLog;
use super::news::ServerNews;
use super::routes::CallsUnderWay;
use super::throttle::Throttle;
use crate::json::{to_value, typed};

/// rmcp does not say on which request's HTTP stream a notification came. So the HTTP client puts
/// that request's id into a log entry's `_meta`, under this key.
pub(super) const ORIGIN_KEY: &str = "wrapwright/request";

/// The client that a connection stands for.
#[derive(Clone, Default)]
pub struct ClientProfile {
    pub capabilities: ClientCapabilities,
    /// The kind of revision that is tried first.
    pub era: Era,
    /// Whether to ask a server of 2026-07-28 to announce changes. Older ones do so unasked.
    pub follows_list_changes: bool,
    /// The same for resources and prompts.
    pub follows_resources_and_prompts: bool,
    /// Where all other news than that of tools goes, if it is wanted.
    pub news: Option<broadcast::Sender<ServerNews>>,
    /// Where a question goes that comes while no call is under way.
    pub stray_requests: Option<mpsc::Sender<InputWanted>>,
    pub throttle: Throttle,
}

/// Revisions up to 2025-11-25 have sessions, in which a server can send requests. Later ones
/// have none, and a server asks for input by ending the call with its questions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Era {
    Sessions,
    #[default]
    Stateless,
}

pub enum CallEvent {
    Progress(ProgressNotificationParam),
    Log(LoggingMessageNotificationParam),
    InputWanted(Box<InputWanted>),
}

/// A request of the server's. Dropping it tells the server that nobody could be asked.
pub struct InputWanted {
    pub request: ServerRequest,
    pub answer: oneshot::Sender<Result<ClientResult, ErrorData>>,
}

/// The client's side of one link.
#[derive(Clone)]
pub(super) struct Relay {
    profile: ClientProfile,
    log: ServerLog,
    tools_version: watch::Sender<u64>,
    calls: Arc<Mutex<CallsUnderWay>>,
}

impl Era {
    pub fn of(version: &ProtocolVersion) -> Self {
        if version.has_initialize() {
            Self::Sessions
        } else {
            Self::Stateless
        }
    }
}

impl Relay {
    pub fn new(profile: ClientProfile, log: ServerLog, tools_version: watch::Sender<u64>) -> Self {
        Self {
            profile,
            log,
            tools_version,
            calls: Arc::default(),
        }
    }

    pub fn calls(&self) -> MutexGuard<'_, CallsUnderWay> {
        self.calls.lock()
    }

    pub fn note_tools_changed(&self) {
        self.tools_version.send_modify(|version| *version += 1);
    }

    pub fn wants_news(&self) -> bool {
        self.profile.follows_resources_and_prompts
    }

    pub fn note_news(&self, notification: ServerNotification) {
        if let ServerNotification::ToolListChangedNotification(_) = notification {
            self.note_tools_changed();
        } else if let Some(to) = &self.profile.news
            && let Some(news) = ServerNews::of(notification, &mut self.calls())
        {
            _ = to.send(news);
        }
    }

    fn pass_on_request(&self, wanted: InputWanted, context: &RequestContext<RoleClient>) {
        let mut calls = self.calls();
        let origin = match context.extensions.get() {
            Some(InboundStreamOrigin::OutboundRequest(id)) => Some(id),
            _ => None,
        };
        if let Some(route) = calls.open_question(context.id.clone(), origin) {
            let (number, request) = (route.number, to_value(&wanted.request));
            route.send(CallEvent::InputWanted(Box::new(wanted)));
            calls.note_address(number, &request["params"]);
        } else if let Some(strays) = &self.profile.stray_requests {
            _ = strays.try_send(wanted);
        }
    }

    fn pass_on_progress(&self, mut progress: ProgressNotificationParam) {
        progress.message = progress.message.map(|text| self.log.secrets.hide(&text));
        if let Some(route) = self.calls().route_of_progress(&progress.progress_token) {
            route.send(CallEvent::Progress(progress));
        }
    }

    fn pass_on_log(&self, mut entry: LoggingMessageNotificationParam, origin: Option<&RequestId>) {
        self.log.secrets.hide_in(&mut entry.data);
        entry.logger = entry.logger.map(|name| self.log.secrets.hide(&name));
        match self.calls().route_of_log(origin) {
            Some(route) => route.send(CallEvent::Log(entry)),
            None => _ = self.log.write(entry.data.to_string().as_bytes()),
        }
    }
}

impl Service<RoleClient> for Relay {
    async fn handle_request(
        &self,
        request: ServerRequest,
        context: RequestContext<RoleClient>,
    ) -> Result<ClientResult, ErrorData> {
        if let ServerRequest::PingRequest(_) = request {
            return Ok(ClientResult::empty(()));
        }
        let (answer, answered) = oneshot::channel();
        self.pass_on_request(InputWanted { request, answer }, &context);
        let answered = context.ct.run_until_cancelled(answered).await;
        let answer = answered.and_then(Result::ok);
        self.calls().close_question(&context.id, answer.is_some());
        answer.unwrap_or_else(|| Err(ErrorData::internal_error("No client could be asked.", None)))
    }

    async fn handle_notification(
        &self,
        notification: ServerNotification,
        context: NotificationContext<RoleClient>,
    ) -> Result<(), ErrorData> {
        match notification {
            ServerNotification::ProgressNotification(sent) => self.pass_on_progress(sent.params),
            ServerNotification::LoggingMessageNotification(sent) => {
                // rmcp leaves a notification's `_meta` among the extensions.
                let meta: &NotificationMetaObject =
                    context.extensions.get().unwrap_or(&context.meta);
                let origin = meta.get(ORIGIN_KEY).and_then(|id| typed(id.clone()).ok());
                self.pass_on_log(sent.params, origin.as_ref());
            }
            other => self.note_news(other),
        }
        Ok(())
    }

    fn get_info(&self) -> ClientConfig {
        let this_program = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        ClientConfig::new(self.profile.capabilities.clone(), this_program)
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }
}
