//! Answers one call of a tool: through its wrapper, or as the server does.

use std::time::Duration;

use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, CallToolResponse};

use super::caller::Caller;
use super::catalog::CheckedOffer;
use super::exchange::exchange;
use super::handler::ServeState;
use super::integers::LongInteger;
use super::offer::Offered;
use super::{response, say};
use crate::json::{brief, size_in_memory};
use crate::plan::{Answer, Given, Plan};
use crate::source::{CallEnd, CallRequest, McpFailure, McpSession, Patience};

/// The pause before a call is repeated doubles, from the first of these up to the second.
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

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
                Err(failure) => failure,
            };
            let server = self.upstream.connection.server();
            let arguments = params.arguments.clone().unwrap_or_default();
            let failure = failure.without(&server.secrets.and_those_in(&arguments));
            let problem = server.blame(failure.clone().into());
            say(format_args!("warning: calling {}: {problem}", params.name));
            let offer = self.catalog.offer();
            let offered = offer
                .get(&params.name)
                .ok_or_else(|| unknown_tool(params))?;
            let retry = match offered {
                Offered::Wrapped(wrapper) => wrapper.plan.retry.unwrap_or(0),
                Offered::PassedThrough(_) => 0,
            };
            if repeats >= retry || !failure.may_pass() {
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
    ) -> Result<Option<CallToolResponse>, McpFailure> {
        let CheckedOffer { session, offer } = self.catalog.checked().await?;
        let Some(offered) = offer.get(&params.name) else {
            return Ok(None);
        };
        if let Some(LongInteger(why)) = caller.long_integer() {
            let message = format!("The tool was not called: {why}.");
            return Ok(Some(response::error(&message, offered)));
        }
        let session = self.upstream.session_for(caller.era, session).await?;
        let mut request = CallRequest {
            params: params.clone(),
            meta: caller.meta_for(session.era()),
            caller: caller.id,
            patience: Patience::WithoutProgress(self.timeout),
        };
        if let Offered::Wrapped(wrapper) = offered
            && let Err(refusal) = apply_plan(&wrapper.plan, &mut request)
        {
            return Ok(Some(response::from_answer(*refusal, &[])));
        }
        let response = self.call_server(&session, request, caller, offered.clone());
        response.await.map(Some)
    }

    async fn call_server(
        &self,
        session: &McpSession,
        request: CallRequest,
        caller: &Caller<'_>,
        offered: Offered,
    ) -> Result<CallToolResponse, McpFailure> {
        let recorder = self.recorder.clone();
        let recording = recorder.map(|recorder| (recorder, request.params.clone()));
        let result = match exchange(session, request, caller, &self.held).await? {
            CallEnd::Result(result) => result,
            CallEnd::NeedsInput(asked) => return Ok(asked.into()),
        };
        let size = size_in_memory(&result);
        let connection = self.upstream.connection.clone();
        let work = move || {
            if let Some((recorder, params)) = recording {
                recorder.add(params, &result);
            }
            response::from_result(result, &offered, &connection)
        };
        self.workers.run(size, work).await?
    }
}

/// Turns a call of the wrapper into a call of its tool. The error is the answer to give instead.
fn apply_plan(plan: &Plan, request: &mut CallRequest) -> Result<(), Box<Answer>> {
    let given = Given::Input(request.params.arguments.take().unwrap_or_default().into());
    request.params.arguments = Some(plan.admit(&given)?);
    request.params.name = plan.subject.capability.name.clone().into();
    if let Some(seconds) = plan.timeout_seconds {
        request.patience = Patience::InAll(Duration::from_secs(seconds.get().into()));
    }
    Ok(())
}

fn unknown_tool(params: &CallToolRequestParams) -> ErrorData {
    let name = brief(&params.name.as_ref().into());
    ErrorData::invalid_params(format!("Unknown tool: {name}"), None)
}
