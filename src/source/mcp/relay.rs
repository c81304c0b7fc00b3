//! What a server sends of its own accord, and the call that each such message belongs to.

#![expect(deprecated, reason = "servers of older revisions still log")]

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rmcp::model::{
    ClientCapabilities, ClientConfig, ClientResult, Extensions, Implementation,
    LoggingMessageNotificationParam, ProgressNotificationParam, ProgressToken, ProtocolVersion,
    RequestId, ServerNotification, ServerRequest,
};
use rmcp::service::{InboundStreamOrigin, NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleClient, Service};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::Instant;

use super::log::ServerLog;

/// How many messages may wait for one call. More progress than that is dropped.
const WAITING_EVENTS: usize = 256;

/// What a connection says of itself, which is what it can pass on.
#[derive(Clone, Default)]
pub struct ClientProfile {
    pub capabilities: ClientCapabilities,
    /// The kind of revision that is tried first.
    pub era: Era,
    /// Whether to ask a server to announce changes to its tools, where that takes asking.
    pub follows_tool_changes: bool,
    /// Where a request for input goes that comes while no call is under way.
    pub stray_requests: Option<mpsc::Sender<InputWanted>>,
}

/// Revisions up to 2025-11-25 have sessions, in which a server can send requests. Later ones
/// have none, and a server asks for input by ending the call with its questions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Era {
    Sessions,
    #[default]
    Stateless,
}

/// Tells apart the clients on whose behalf calls are made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CallerId(pub u64);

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

#[derive(Default)]
pub(super) struct CallsUnderWay {
    /// By their numbers, which count up.
    routes: BTreeMap<u64, CallRoute>,
    next_number: u64,
    /// The number of the first call after one timed out or was not authorized, until such a call is answered.
    in_doubt_from: Option<u64>,
    /// The call that each unanswered request for input went to, if any.
    open_requests: HashMap<RequestId, Option<u64>>,
    last_answered: Option<Instant>,
}

struct CallRoute {
    number: u64,
    id: RequestId,
    progress_token: ProgressToken,
    caller: CallerId,
    events: mpsc::Sender<CallEvent>,
}

/// A call's place among those under way.
pub(super) struct Enrolment {
    pub number: u64,
    pub events: mpsc::Receiver<CallEvent>,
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

impl CallsUnderWay {
    pub fn enrol(&mut self, id: RequestId, token: ProgressToken, caller: CallerId) -> Enrolment {
        let (sender, events) = mpsc::channel(WAITING_EVENTS);
        let number = self.next_number;
        self.next_number += 1;
        let route = CallRoute {
            number,
            id,
            progress_token: token,
            caller,
            events: sender,
        };
        self.routes.insert(number, route);
        Enrolment { number, events }
    }

    pub fn remove(&mut self, number: u64) {
        self.routes.remove(&number);
    }

    pub fn note_doubt(&mut self) {
        self.in_doubt_from.get_or_insert(self.next_number);
    }

    pub fn note_answer(&mut self, number: u64) {
        self.in_doubt_from.take_if(|first| number >= *first);
    }

    /// A server that let a call time out is started again, but not under the feet of calls that
    /// were with it by then, and not if it has answered a later one.
    pub fn is_due_for_restart(&self) -> bool {
        self.in_doubt_from
            .is_some_and(|first| self.routes.range(..first).next().is_none())
    }

    /// When the server last waited for a person. That time does not count against it.
    pub fn last_wait_for_input(&self) -> Option<Instant> {
        if !self.open_requests.is_empty() {
            return Some(Instant::now());
        }
        self.last_answered
    }

    /// A call in which the server waits for an answer is taken only if no other is under way.
    fn route_of_request(&self, extensions: &Extensions) -> Option<&CallRoute> {
        let is_waiting = |route: &CallRoute| {
            self.open_requests
                .values()
                .any(|call| *call == Some(route.number))
        };
        let at_work = self.routes.values().filter(|route| !is_waiting(route));
        route_among(at_work, extensions).or_else(|| route_among(self.routes.values(), extensions))
    }
}

/// Only HTTP says which call a message comes with. Otherwise any call will do if all are one
/// client's. If they are not, none will: a client must not get what was meant for another.
fn route_among<'a>(
    mut routes: impl DoubleEndedIterator<Item = &'a CallRoute>,
    extensions: &Extensions,
) -> Option<&'a CallRoute> {
    if let Some(InboundStreamOrigin::OutboundRequest(id)) = extensions.get() {
        return routes.find(|route| route.id == *id);
    }
    let newest = routes.next_back()?;
    routes
        .all(|route| route.caller == newest.caller)
        .then_some(newest)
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
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note_tools_changed(&self) {
        self.tools_version.send_modify(|version| *version += 1);
    }

    fn pass_on_request(&self, wanted: InputWanted, context: &RequestContext<RoleClient>) {
        let mut calls = self.calls();
        let route = calls.route_of_request(&context.extensions);
        if let Some(route) = route {
            _ = route
                .events
                .try_send(CallEvent::InputWanted(Box::new(wanted)));
        } else if let Some(strays) = &self.profile.stray_requests {
            _ = strays.try_send(wanted);
        }
        let number = route.map(|route| route.number);
        calls.open_requests.insert(context.id.clone(), number);
    }

    fn pass_on_progress(&self, progress: ProgressNotificationParam) {
        let calls = self.calls();
        let mut routes = calls.routes.values();
        if let Some(route) = routes.find(|route| route.progress_token == progress.progress_token) {
            _ = route.events.try_send(CallEvent::Progress(progress));
        }
    }

    fn pass_on_log(&self, mut entry: LoggingMessageNotificationParam, extensions: &Extensions) {
        self.log.secrets.hide_in(&mut entry.data);
        let calls = self.calls();
        match route_among(calls.routes.values(), extensions) {
            Some(route) => _ = route.events.try_send(CallEvent::Log(entry)),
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
        let mut calls = self.calls();
        calls.open_requests.remove(&context.id);
        let Some(Ok(answer)) = answered else {
            return Err(ErrorData::internal_error("No client could be asked.", None));
        };
        calls.last_answered = Some(Instant::now());
        answer
    }

    async fn handle_notification(
        &self,
        notification: ServerNotification,
        context: NotificationContext<RoleClient>,
    ) -> Result<(), ErrorData> {
        match notification {
            ServerNotification::ProgressNotification(sent) => self.pass_on_progress(sent.params),
            ServerNotification::LoggingMessageNotification(sent) => {
                self.pass_on_log(sent.params, &context.extensions);
            }
            ServerNotification::ToolListChangedNotification(_) => self.note_tools_changed(),
            _ => {}
        }
        Ok(())
    }

    fn get_info(&self) -> ClientConfig {
        let this_program = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        ClientConfig::new(self.profile.capabilities.clone(), this_program)
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }
}
