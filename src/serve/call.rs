//! Answers one call of a tool: through its wrapper, or as the server does.

use std::time::Duration;

use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, CallToolResponse};
use serde_json::Value;

use super::caller::Caller;
use super::catalog::CheckedOffer;
use super::exchange::exchange;
use super::handler::ServeState;
use super::integers::LongInteger;
use super::offer::Offered;
use super::{addresses, response, say};
use crate::json::{brief, size_in_memory};
use crate::plan::{Given, Plan};
use crate::source::{CallEnd, CallParams, CallRequest, McpFailure, McpSession, TimeLimit};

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
            if !failure.addresses_to_open().is_empty() {
                return addresses::demand(failure, params, caller, offered);
            }
            let retry = offered.plan().and_then(|plan| plan.retry).unwrap_or(0);
            if repeats >= retry || !failure.is_worth_retrying() {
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
        let mut params = params.clone();
        if let Some(plan) = offered.plan()
            && let Err(refusal) = apply_plan(plan, &mut params)
        {
            return Ok(Some(response::error(&refusal, offered)));
        }
        let session = self.upstream.session_for(caller.era, session).await?;
        if let Some(wrapper) = offered
            .wrapper
            .as_ref()
            .filter(|wrapper| wrapper.plan.pages.is_some())
        {
            // The box keeps this rare case from growing the future that every call allocates.
            return Box::pin(self.fetch_pages(&session, params, caller, offered, wrapper))
                .await
                .map(Some);
        }
        let response = self.call_server(&session, params, caller, offered.clone());
        response.await.map(Some)
    }

    async fn call_server(
        &self,
        session: &McpSession,
        params: CallToolRequestParams,
        caller: &Caller<'_>,
        offered: Offered,
    ) -> Result<CallToolResponse, McpFailure> {
        let record = self.recording_of(&params);
        let arguments = params.arguments.clone().unwrap_or_default();
        let request = CallRequest {
            params: CallParams::Tool(params),
            meta: caller.meta_for(session.era()),
            caller: caller.id,
            time_limit: self.time_limit(&offered),
        };
        let result = match exchange(session, request, caller, &self.held).await? {
            CallEnd::Result(result) => result,
            CallEnd::NeedsInput(asked) => return Ok(asked.into()),
        };
        let (kind, size) = (offered.work_on_result(), size_in_memory(&result));
        let connection = self.upstream.connection.clone();
        let work = move || {
            record(&result);
            response::from_result(result, &arguments, &offered, &connection)
        };
        self.workers.run(kind, size, work).await?
    }

    /// What records the result of this call, if calls are recorded.
    pub(super) fn recording_of(
        &self,
        params: &CallToolRequestParams,
    ) -> impl FnOnce(&Value) + Send + use<> {
        let recording = self
            .recorder
            .clone()
            .map(|recorder| (recorder, params.clone()));
        move |result| {
            if let Some((recorder, params)) = recording {
                recorder.add(params, result);
            }
        }
    }

    pub(super) fn time_limit(&self, offered: &Offered) -> TimeLimit {
        match offered.plan().and_then(|plan| plan.timeout_seconds) {
            Some(seconds) => TimeLimit::InAll(Duration::from_secs(seconds.get().into())),
            None => TimeLimit::WithoutProgress(self.timeout),
        }
    }
}

/// Turns a call of the wrapper into a call of its tool. The error says why the tool is not called.
fn apply_plan(plan: &Plan, params: &mut CallToolRequestParams) -> Result<(), String> {
    let given = Given::Input(params.arguments.take().unwrap_or_default().into());
    let admitted = plan.admit(&given);
    params.arguments = Some(admitted.map_err(|answer| answer.message.unwrap_or_default())?);
    params.name = plan.analysis.capability.name.clone().into();
    Ok(())
}

fn unknown_tool(params: &CallToolRequestParams) -> ErrorData {
    let name = brief(&params.name.as_ref().into());
    ErrorData::invalid_params(format!("Unknown tool: {name}"), None)
}
