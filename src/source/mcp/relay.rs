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
    doubt: Option<Doubt>,
    /// The call that each unanswered request for input went to, if any.
    open_requests: HashMap<RequestId, Option<AskedCall>>,
}

/// A call has timed out or was not authorized, and the server has answered no later one.
struct Doubt {
    first_later_call: u64,
    /// A later call has timed out as well.
    is_confirmed: bool,
}

#[derive(Clone, Copy)]
struct AskedCall {
    number: u64,
    caller: CallerId,
}

struct CallRoute {
    number: u64,
    id: RequestId,
    progress_token: ProgressToken,
    caller: CallerId,
    events: mpsc::Sender<CallEvent>,
    /// When a request for input that may have held this call up was last answered.
    last_answered: Option<Instant>,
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
            last_answered: None,
        };
        self.routes.insert(number, route);
        Enrolment { number, events }
    }

    pub fn remove(&mut self, number: u64) {
        self.routes.remove(&number);
    }

    pub fn note_doubt(&mut self) {
        self.doubt.get_or_insert(Doubt {
            first_later_call: self.next_number,
            is_confirmed: false,
        });
    }

    pub fn note_timeout(&mut self, number: u64) {
        match &mut self.doubt {
            Some(doubt) => doubt.is_confirmed |= number >= doubt.first_later_call,
            None => self.note_doubt(),
        }
    }

    pub fn note_answer(&mut self, number: u64) {
        self.doubt.take_if(|doubt| number >= doubt.first_later_call);
    }

    /// A server in doubt is started again once no call is with it. Steady traffic would put that
    /// off for ever, so after a second timeout only the calls from before the first are waited for.
    pub fn is_due_for_restart(&self) -> bool {
        self.doubt.as_ref().is_some_and(|doubt| {
            let oldest = self.routes.keys().next();
            oldest.is_none_or(|oldest| doubt.is_confirmed && *oldest >= doubt.first_later_call)
        })
    }

    /// When this call last may have waited for a person. That time does not count against it.
    pub fn last_wait_for_input(&self, number: u64) -> Option<Instant> {
        let route = self.routes.get(&number)?;
        let mut open = self.open_requests.values();
        if open.any(|asked| route.may_wait_for(*asked)) {
            return Some(Instant::now());
        }
        route.last_answered
    }

    fn note_input_given(&mut self, asked: Option<AskedCall>) {
        let routes = self.routes.values_mut();
        for route in routes.filter(|route| route.may_wait_for(asked)) {
            route.last_answered = Some(Instant::now());
        }
    }

    /// A call in which the server waits for an answer is taken only if no other is under way.
    /// A client may never answer, and its call would otherwise keep all others from being asked.
    fn route_of_request(&self, extensions: &Extensions) -> Option<&CallRoute> {
        let is_waiting = |route: &CallRoute| {
            self.open_requests
                .values()
                .flatten()
                .any(|asked| asked.number == route.number)
        };
        let at_work = self.routes.values().filter(|route| !is_waiting(route));
        route_among(at_work, extensions).or_else(|| route_among(self.routes.values(), extensions))
    }
}

impl CallRoute {
    /// Which of one client's calls a request belongs to is often a guess.
    fn may_wait_for(&self, asked: Option<AskedCall>) -> bool {
        asked.is_none_or(|asked| asked.caller == self.caller)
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
        let asked = route.map(|route| AskedCall {
            number: route.number,
            caller: route.caller,
        });
        calls.open_requests.insert(context.id.clone(), asked);
    }

    fn pass_on_progress(&self, mut progress: ProgressNotificationParam) {
        progress.message = progress.message.map(|text| self.log.secrets.hide(&text));
        let calls = self.calls();
        let mut routes = calls.routes.values();
        if let Some(route) = routes.find(|route| route.progress_token == progress.progress_token) {
            _ = route.events.try_send(CallEvent::Progress(progress));
        }
    }

    fn pass_on_log(&self, mut entry: LoggingMessageNotificationParam, extensions: &Extensions) {
        self.log.secrets.hide_in(&mut entry.data);
        entry.logger = entry.logger.map(|name| self.log.secrets.hide(&name));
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
        let asked = calls.open_requests.remove(&context.id).flatten();
        let Some(Ok(answer)) = answered else {
            return Err(ErrorData::internal_error("No client could be asked.", None));
        };
        calls.note_input_given(asked);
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

#[cfg(test)]
mod tests {
    use rmcp::model::NumberOrString;

    use super::*;

    fn start(calls: &mut CallsUnderWay, caller: u64) -> u64 {
        let id = NumberOrString::Number(0);
        calls
            .enrol(id.clone(), ProgressToken(id), CallerId(caller))
            .number
    }

    fn time_out(calls: &mut CallsUnderWay, number: u64) {
        calls.note_timeout(number);
        calls.remove(number);
    }

    #[test]
    fn one_timeout_ends_no_other_call_and_steady_traffic_does_not_keep_a_dead_server() {
        let mut calls = CallsUnderWay::default();
        let [first, beside] = [0, 0].map(|caller| start(&mut calls, caller));
        time_out(&mut calls, first);
        let [later, _] = [0, 0].map(|caller| start(&mut calls, caller));
        calls.remove(beside);
        assert!(!calls.is_due_for_restart());
        time_out(&mut calls, later);
        assert!(calls.is_due_for_restart());
    }

    #[test]
    fn a_question_stops_the_clock_only_for_the_client_that_was_asked() {
        let mut calls = CallsUnderWay::default();
        let numbers = [1, 1, 2].map(|caller| start(&mut calls, caller));
        let waiting = |calls: &CallsUnderWay| {
            numbers.map(|number| calls.last_wait_for_input(number).is_some())
        };
        let asked = Some(AskedCall {
            number: numbers[0],
            caller: CallerId(1),
        });
        calls.open_requests.insert(NumberOrString::Number(7), asked);
        assert_eq!(waiting(&calls), [true, true, false]);
        calls.open_requests.clear();
        calls.note_input_given(asked);
        assert_eq!(waiting(&calls), [true, true, false]);
    }
}
