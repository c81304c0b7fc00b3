//! Answers one call of a tool: through its wrapper, or as the server does.

use std::time::Duration;

use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, InputRequiredResult};
use tokio::task::spawn_blocking;

use super::caller::Caller;
use super::catalog::CheckedOffer;
use super::exchange::exchange;
use super::handler::ServeState;
use super::integers::LongInteger;
use super::offer::Offered;
use super::record::NewRecord;
use super::response::{CallFacts, Finished};
use super::work::CallFault;
use super::{addresses, response};
use crate::json::brief;
use crate::plan::{Given, Plan, ToolCall};
use crate::source::{CallEnd, CallParams, CallRequest, McpFailure, McpSession, Secrets, TimeLimit};

/// The pause before a call is repeated doubles, from the first of these up to the second.
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// A call has its result, or else goes back to the client with the server's questions.
pub type FinishedOrAsking = Result<Finished, InputRequiredResult>;

impl ServeState {
    pub async fn call(
        &self,
        params: &CallToolRequestParams,
        caller: &Caller<'_>,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut repeats = 0;
        let mut pause = FIRST_PAUSE;
        loop {
            let failure = match self.attempt(params, caller).await {
                Ok(response) => return response.ok_or_else(|| unknown_tool(params)),
                Err(CallFault::Server(failure)) => failure,
                Err(CallFault::PastALimit(message)) => {
                    self.complaints.note(&params.name, &message);
                    self.record_fault(params, &message).await;
                    let offer = self.catalog.offer();
                    let response = offer
                        .get(&params.name)
                        .map(|offered| response::error(&message, offered));
                    return response.ok_or_else(|| unknown_tool(params));
                }
            };
            let server = self.upstream.connection.server();
            let arguments = params.arguments.clone().unwrap_or_default();
            let failure = failure.without(&server.secrets.and_those_in(&arguments));
            let problem = server.blame(failure.clone().into());
            self.complaints
                .log(format!("warning: calling {}: {problem}", params.name));
            let offer = self.catalog.offer();
            let offered = offer
                .get(&params.name)
                .ok_or_else(|| unknown_tool(params))?;
            if !failure.addresses_to_open().is_empty() {
                return addresses::demand(failure, params, caller, offered);
            }
            let retry = offered.plan().and_then(|plan| plan.retry).unwrap_or(0);
            if repeats >= retry || !failure.is_worth_retrying() {
                self.record_fault(params, &response::in_words(failure.clone()))
                    .await;
                return response::from_failure(failure, offered);
            }
            tokio::time::sleep(pause).await;
            repeats += 1;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    /// None if no such tool is offered.
    async fn attempt(
        &self,
        params: &CallToolRequestParams,
        caller: &Caller<'_>,
    ) -> Result<Option<CallToolResponse>, CallFault> {
        let CheckedOffer { session, offer } = self.catalog.checked().await?;
        let Some(offered) = offer.get(&params.name) else {
            return Ok(None);
        };
        if let Some(LongInteger(why)) = caller.long_integer() {
            let message = format!("The tool was not called: {why}.");
            return Ok(Some(response::error(&message, offered)));
        }
        let served_name = &params.name;
        let (params, call) = match self.call_of_the_tool(params, offered) {
            Ok(admitted) => admitted,
            Err(refusal) => return Ok(Some(response::error(&refusal, offered))),
        };
        let session = self.upstream.session_for(caller.era, session).await?;
        let finished = match offered.plan().is_some_and(|plan| plan.pages.is_some()) {
            // The box keeps this rare case from growing the future that every call allocates.
            true => Box::pin(self.fetch_pages(&session, params, call, caller, offered)).await?,
            false => {
                self.call_once(&session, params, call, caller, offered)
                    .await?
            }
        };
        Ok(Some(match finished {
            Ok(finished) => self.conclude(served_name, finished).await.into(),
            Err(asked) => asked.into(),
        }))
    }

    async fn call_once(
        &self,
        session: &McpSession,
        params: CallToolRequestParams,
        call: CallFacts,
        caller: &Caller<'_>,
        offered: &Offered,
    ) -> Result<FinishedOrAsking, CallFault> {
        Ok(
            match self.call_server(session, params, caller, offered).await? {
                CallEnd::Result(result) => Ok(self
                    .work
                    .finish(call, result, offered, self.secrets())
                    .await?),
                CallEnd::NeedsInput(asked) => Err(asked),
            },
        )
    }

    pub(super) async fn call_server(
        &self,
        session: &McpSession,
        params: CallToolRequestParams,
        caller: &Caller<'_>,
        offered: &Offered,
    ) -> Result<CallEnd, McpFailure> {
        let request = CallRequest {
            params: CallParams::Tool(params),
            meta: caller.meta_for(session.era()),
            caller: caller.id,
            time_limit: match offered.plan().and_then(Plan::timeout) {
                Some(limit) => TimeLimit::InAll(limit),
                None => TimeLimit::WithoutProgress(self.timeout),
            },
        };
        exchange(session, request, caller, &self.held).await
    }

    pub(super) fn secrets(&self) -> &Secrets {
        &self.upstream.connection.server().secrets
    }

    async fn conclude(&self, served_name: &str, finished: Finished) -> CallToolResult {
        for complaint in &finished.complaints {
            self.complaints.note(served_name, complaint);
        }
        self.record(finished.record).await;
        finished.result
    }

    async fn record(&self, record: Option<NewRecord>) {
        if let Some((recorder, record)) = self.recorder.clone().zip(record) {
            _ = spawn_blocking(move || recorder.add(record)).await;
        }
    }

    pub(super) async fn record_fault(&self, params: &CallToolRequestParams, message: &str) {
        let offer = self.catalog.offer();
        let record = offer
            .get(&params.name)
            .filter(|_| self.recorder.is_some())
            .and_then(|offered| {
                let (_, call) = self.call_of_the_tool(params, offered).ok()?;
                Some(NewRecord::of_fault(
                    &call,
                    message,
                    offered.plan(),
                    self.secrets(),
                ))
            });
        self.record(record).await;
    }

    /// Turns a call of the wrapper into a call of its tool. The error says why the tool is not called.
    fn call_of_the_tool(
        &self,
        params: &CallToolRequestParams,
        offered: &Offered,
    ) -> Result<(CallToolRequestParams, CallFacts), String> {
        let mut params = params.clone();
        let mut sent = ToolCall::from(params.arguments.clone().unwrap_or_default());
        if let Some(plan) = offered.plan() {
            let admitted = plan.admit(&Given::Input(sent.arguments.into()));
            sent = admitted.map_err(|answer| answer.message.unwrap_or_default())?;
            params.arguments = Some(sent.arguments.clone());
            params.name = plan.analysis.capability.name.clone().into();
        }
        let call = CallFacts {
            tool: params.name.to_string(),
            sent,
            form: offered.form,
            is_recorded: self.recorder.is_some(),
        };
        Ok((params, call))
    }
}

fn unknown_tool(params: &CallToolRequestParams) -> ErrorData {
    let name = brief(&params.name.as_ref().into());
    ErrorData::invalid_params(format!("Unknown tool: {name}"), None)
}
