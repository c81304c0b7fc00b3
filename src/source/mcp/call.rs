//! One call of a tool, from its request to its end.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequest, CallToolRequestParams, ClientRequest, InputRequiredResult, RequestMetaObject,
    ServerResult,
};
use rmcp::service::{PeerRequestOptions, RequestHandle};
use rmcp::{RoleClient, ServiceError};
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::time::{Instant, sleep_until};

use super::McpConnection;
use super::failure::{McpFailure, McpStep};
use super::link::Link;
use super::relay::{CallEvent, CallerId, Enrolment};
use crate::json::to_value;

#[derive(Clone)]
pub struct CallRequest {
    pub params: CallToolRequestParams,
    pub meta: RequestMetaObject,
    pub caller: CallerId,
    pub patience: Patience,
}

/// How long a call may take. Time in which the server waits for a person starts it anew.
#[derive(Debug, Clone, Copy)]
pub enum Patience {
    InAll(Duration),
    /// Each report of progress starts it anew.
    WithoutProgress(Duration),
}

pub enum CallEnd {
    /// The tool's result, as it came.
    Result(Value),
    NeedsInput(InputRequiredResult),
}

/// Dropping it before its end tells the server that the call is cancelled.
pub struct OpenCall {
    connection: McpConnection,
    link: Arc<Link>,
    /// None once the server has answered.
    handle: Option<RequestHandle<RoleClient>>,
    enrolment: Enrolment,
    patience: Patience,
    waiting_since: Instant,
    ending: Option<Result<ServerResult, McpFailure>>,
}

impl Patience {
    fn limit(self) -> Duration {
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
        let call = ClientRequest::CallToolRequest(CallToolRequest::new(request.params));
        let options = PeerRequestOptions::no_options().with_meta(request.meta);
        let sent = link.peer.send_cancellable_request(call, options);
        let handle = link.answer(McpStep::CallTool, sent).await?;
        let (id, token) = (handle.id.clone(), handle.progress_token.clone());
        let enrolment = link.relay.calls().enrol(id, token, request.caller);
        Ok(Self {
            connection,
            link,
            handle: Some(handle),
            enrolment,
            patience: request.patience,
            waiting_since: Instant::now(),
            ending: None,
        })
    }

    /// None once the call has ended. It loses nothing if it is dropped while it waits.
    pub async fn next_event(&mut self) -> Option<CallEvent> {
        while self.ending.is_none() {
            let deadline = self.waiting_since + self.patience.limit();
            let handle = self.handle.as_mut()?;
            // Events go first, so that all that the server sent before its answer is passed on.
            tokio::select! {
                biased;
                Some(event) = self.enrolment.events.recv() => return Some(self.noted(event)),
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
        let ending = self.ending.take().unwrap_or(Err(McpFailure::Closed));
        let (connection, link) = (self.connection.clone(), self.link.clone());
        drop(self);
        match ending {
            Ok(result) => call_end(result),
            Err(failure) => {
                let explained = async { Err(link.explain(failure).await) };
                connection.while_open(explained).await
            }
        }
    }

    fn noted(&mut self, event: CallEvent) -> CallEvent {
        if let (CallEvent::Progress(_), Patience::WithoutProgress(_)) = (&event, self.patience) {
            self.waiting_since = Instant::now();
        }
        event
    }

    fn note_answer(&mut self, answer: Result<ServerResult, ServiceError>) {
        self.handle = None;
        self.link.relay.calls().note_answer(self.enrolment.number);
        self.ending =
            Some(answer.map_err(|error| McpFailure::of_request(error, McpStep::CallTool)));
    }

    fn note_deadline(&mut self) {
        let mut calls = self.link.relay.calls();
        match calls.last_wait_for_input(self.enrolment.number) {
            Some(waited) if waited > self.waiting_since => self.waiting_since = waited,
            _ => {
                calls.note_timeout(self.enrolment.number);
                let failure = McpFailure::timed_out(McpStep::CallTool, self.patience.limit());
                self.ending = Some(Err(failure));
            }
        }
    }
}

impl Drop for OpenCall {
    fn drop(&mut self) {
        self.link.relay.calls().remove(self.enrolment.number);
        if let (Some(handle), Ok(runtime)) = (self.handle.take(), Handle::try_current()) {
            runtime.spawn(handle.cancel(None));
        }
    }
}

fn call_end(result: ServerResult) -> Result<CallEnd, McpFailure> {
    match result {
        ServerResult::CustomResult(result) => Ok(CallEnd::Result(result.0)),
        ServerResult::CallToolResult(result) => Ok(CallEnd::Result(to_value(result))),
        ServerResult::InputRequiredResult(asked) => Ok(CallEnd::NeedsInput(asked)),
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
