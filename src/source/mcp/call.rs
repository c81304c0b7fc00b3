//! One call of a tool, or another request that is passed on, from its start to its end.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{InputRequiredResult, RequestMetaObject, ServerResult};
use rmcp::service::{PeerRequestOptions, RequestHandle};
use rmcp::{RoleClient, ServiceError};
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::time::{Instant, sleep_until};

use super::McpConnection;
use super::failure::{McpFailure, McpStep};
use super::link::Link;
use super::params::CallParams;
use super::relay::CallEvent;
use super::routes::{CallerId, OpenRoute};
use crate::json::to_value;

#[derive(Clone)]
pub struct CallRequest {
    pub params: CallParams,
    pub meta: RequestMetaObject,
    pub caller: CallerId,
    pub time_limit: TimeLimit,
}

/// How long a call may take. The clock starts again when a person has answered a question.
#[derive(Debug, Clone, Copy)]
pub enum TimeLimit {
    InAll(Duration),
    /// The clock also starts again with each report of progress.
    WithoutProgress(Duration),
}

pub enum CallEnd {
    /// The result, as it came.
    Result(Value),
    NeedsInput(InputRequiredResult),
}

/// Dropping it before its end tells the server that the call is cancelled.
pub struct OpenCall {
    connection: McpConnection,
    link: Arc<Link>,
    /// None once the server has answered.
    handle: Option<RequestHandle<RoleClient>>,
    step: McpStep,
    route: OpenRoute,
    time_limit: TimeLimit,
    waiting_since: Instant,
    response: Option<Result<ServerResult, McpFailure>>,
}

impl TimeLimit {
    fn duration(self) -> Duration {
        let (Self::InAll(limit) | Self::WithoutProgress(limit)) = self;
        limit
    }
}

impl OpenCall {
    pub(super) async fn start(
        connection: McpConnection,
        link: Arc<Link>,
        request: CallRequest,
    ) -> Result<Self, McpFailure> {
        let step = request.params.step();
        let call = request.params.into_request();
        let options = PeerRequestOptions::no_options().with_meta(request.meta);
        let sent = link.peer.send_cancellable_request(call, options);
        let handle = link.answer(step, sent).await?;
        let (id, token) = (handle.id.clone(), handle.progress_token.clone());
        let route = link.relay.calls().add(id, token, request.caller);
        Ok(Self {
            connection,
            link,
            handle: Some(handle),
            step,
            route,
            time_limit: request.time_limit,
            waiting_since: Instant::now(),
            response: None,
        })
    }

    /// None once the call has ended. It loses nothing if it is dropped while it waits.
    pub async fn next_event(&mut self) -> Option<CallEvent> {
        while self.response.is_none() {
            let deadline = self.waiting_since + self.time_limit.duration();
            let handle = self.handle.as_mut()?;
            // Events go first, so that all that the server sent before its answer is passed on.
            tokio::select! {
                biased;
                Some(event) = self.route.events.recv() => return Some(self.noted(event)),
                answer = &mut handle.rx => {
                    self.note_answer(answer.unwrap_or(Err(ServiceError::TransportClosed)));
                }
                () = sleep_until(deadline) => self.note_deadline(),
            }
        }
        None
    }

    /// Waits for the end, and passes over the events until then.
    pub async fn end(mut self) -> Result<CallEnd, McpFailure> {
        while self.next_event().await.is_some() {}
        let response = self.response.take().unwrap_or(Err(McpFailure::Closed));
        let (connection, link, step) = (self.connection.clone(), self.link.clone(), self.step);
        drop(self);
        match response {
            Ok(result) => call_end(result, step),
            Err(failure) => {
                let explained = async { Err(link.explain(failure).await) };
                connection.while_open(explained).await
            }
        }
    }

    fn noted(&mut self, event: CallEvent) -> CallEvent {
        if let (CallEvent::Progress(_), TimeLimit::WithoutProgress(_)) = (&event, self.time_limit) {
            self.waiting_since = Instant::now();
        }
        event
    }

    fn note_answer(&mut self, answer: Result<ServerResult, ServiceError>) {
        self.handle = None;
        let response = answer.map_err(|error| McpFailure::of_request(error, self.step));
        let mut calls = self.link.relay.calls();
        calls.note_answer(self.route.number);
        for demanded in response
            .as_ref()
            .err()
            .into_iter()
            .flat_map(McpFailure::addresses_to_open)
        {
            calls.note_address(self.route.number, demanded);
        }
        self.response = Some(response);
    }

    fn note_deadline(&mut self) {
        let mut calls = self.link.relay.calls();
        match calls.last_wait_for_input(self.route.number) {
            Some(waited) if waited > self.waiting_since => self.waiting_since = waited,
            _ => {
                if let Some(check) = calls.note_timeout(self.route.number) {
                    self.link.check_it_answers(check);
                }
                let failure = McpFailure::timed_out(self.step, self.time_limit.duration());
                self.response = Some(Err(failure));
            }
        }
    }
}

impl Drop for OpenCall {
    fn drop(&mut self) {
        self.link
            .relay
            .calls()
            .remove(self.route.number, self.handle.is_none());
        if let (Some(handle), Ok(runtime)) = (self.handle.take(), Handle::try_current()) {
            runtime.spawn(handle.cancel(None));
        }
    }
}

fn call_end(result: ServerResult, step: McpStep) -> Result<CallEnd, McpFailure> {
    match result {
        ServerResult::CustomResult(result) => Ok(CallEnd::Result(result.0)),
        ServerResult::InputRequiredResult(asked) => Ok(CallEnd::NeedsInput(asked)),
        other if step != McpStep::CallTool => Ok(CallEnd::Result(to_value(other))),
        ServerResult::CallToolResult(result) => Ok(CallEnd::Result(to_value(result))),
        // rmcp reads a result with nothing in it as one of these.
        ServerResult::EmptyResult(_) | ServerResult::TaskAckResult(_) => {
            Ok(CallEnd::Result(json!({"content": []})))
        }
        ServerResult::CreateTaskResult(_) => Err(McpFailure::Unfinished),
        _ => Err(McpFailure::bad_result(
            &"it is the result of another kind of request",
        )),
    }
}
