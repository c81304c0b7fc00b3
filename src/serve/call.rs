//! Answers one call of a tool: through its wrapper, or as the server does.

use std::time::Duration;

use rmcp::ErrorData;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ErrorCode,
};
use serde::Deserialize;
use serde_json::Value;

use super::caller::Caller;
use super::catalog::CheckedOffer;
use super::exchange::exchange;
use super::handler::ServeState;
use super::integers::LongInteger;
use super::offer::Offered;
use super::say;
use crate::capability::Reply;
use crate::json::brief;
use crate::plan::{Answer, Given, Plan};
use crate::problem::Problem;
use crate::source::{CallEnd, CallRequest, McpFailure, McpSession, Patience, Secrets};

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
            let retry = match self.catalog.offer().get(&params.name) {
                Some(Offered::Wrapped(wrapper)) => wrapper.plan.retry.unwrap_or(0),
                Some(Offered::PassedThrough(_)) => return as_the_server_failed(failure),
                None => return Err(unknown_tool(params)),
            };
            if repeats >= retry || !failure.may_pass() {
                return Ok(served_result(Answer::error(&for_a_client(failure)), &[]));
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
            return Ok(Some(failed(offered, &format!("The call was not made: {why}."))));
        }
        let session = self.upstream.session_for(caller.era, session).await?;
        let request = CallRequest {
            params: params.clone(),
            meta: caller.meta_for(session.era()),
            caller: caller.id,
            patience: Patience::WithoutProgress(self.timeout),
        };
        let response = match offered {
            Offered::Wrapped(wrapper) => {
                self.call_wrapped(&wrapper.plan, &session, request, caller)
                    .await?
            }
            Offered::PassedThrough(_) => match self.call_server(&session, request, caller).await? {
                CallEnd::Result(result) => as_it_came(result, &self.upstream.connection.server().secrets)?.into(),
                CallEnd::NeedsInput(asked) => asked.into(),
            },
        };
        Ok(Some(response))
    }

    async fn call_wrapped(
        &self,
        plan: &Plan,
        session: &McpSession,
        mut request: CallRequest,
        caller: &Caller<'_>,
    ) -> Result<CallToolResponse, McpFailure> {
        let given = Given::Input(request.params.arguments.take().unwrap_or_default().into());
        match plan.admit(&given) {
            Ok(arguments) => request.params.arguments = Some(arguments),
            Err(refusal) => return Ok(served_result(*refusal, &[])),
        }
        request.params.name = plan.subject.capability.name.clone().into();
        if let Some(seconds) = plan.timeout_seconds {
            request.patience = Patience::InAll(Duration::from_secs(seconds.get().into()));
        }
        let mut reply = match self.call_server(session, request, caller).await? {
            CallEnd::Result(result) => self.upstream.connection.read_reply(result)?,
            CallEnd::NeedsInput(asked) => return Ok(asked.into()),
        };
        let answer = answer_to(&mut reply, plan, &self.upstream.connection.server().secrets);
        let response = served_result(answer, reply.blocks());
        free_after_answering(reply);
        Ok(response)
    }

    async fn call_server(
        &self,
        session: &McpSession,
        request: CallRequest,
        caller: &Caller<'_>,
    ) -> Result<CallEnd, McpFailure> {
        let recording = self
            .recorder
            .as_ref()
            .map(|recorder| (recorder, request.params.clone()));
        let end = exchange(session, request, caller, &self.held).await?;
        if let (Some((recorder, params)), CallEnd::Result(result)) = (recording, &end) {
            recorder.add(params, result);
        }
        Ok(end)
    }
}

/// A failure that is not the tool's own, in the form that this tool's results have.
fn failed(offered: &Offered, message: &str) -> CallToolResponse {
    match offered {
        Offered::Wrapped(_) => served_result(Answer::error(message), &[]),
        Offered::PassedThrough(_) => CallToolResult::error(vec![ContentBlock::text(message)]).into(),
    }
}

/// A failure must show no secret. The plan cuts texts short, and half a secret would not be
/// recognised. So the secrets are hidden in the result, and the failure is worded again from that.
fn answer_to(reply: &mut Reply, plan: &Plan, secrets: &Secrets) -> Answer {
    let answer = plan.answer(plan.evaluate(reply), reply);
    if !answer.is_error || !secrets.hide_in_reply(reply) {
        return answer;
    }
    Answer {
        outcome: answer.outcome,
        is_error: true,
        ..plan.answer(plan.evaluate(reply), reply)
    }
}

/// `blocks` are those of the tool's own result.
fn served_result(answer: Answer, blocks: &[Value]) -> CallToolResponse {
    let mut result = CallToolResult::default();
    result.is_error = Some(answer.is_error);
    let structured = answer.into_json();
    let text = serde_json::to_string(&structured).unwrap_or_default();
    result.content.push(ContentBlock::text(text));
    // A kind of block that no revision has would make a client refuse the whole result.
    let media = blocks.iter().filter(|block| block["type"] != "text");
    result
        .content
        .extend(media.filter_map(|block| ContentBlock::deserialize(block).ok()));
    result.structured_content = Some(structured);
    result.into()
}

/// Freeing a large result takes a tenth of the call's time, and the client need not wait for that.
fn free_after_answering(reply: Reply) {
    tokio::spawn(async move {
        tokio::task::yield_now().await;
        drop(reply);
    });
}

fn as_it_came(mut result: Value, secrets: &Secrets) -> Result<CallToolResult, McpFailure> {
    if result["isError"] == true {
        secrets.hide_in(&mut result);
    }
    serde_json::from_value(result).map_err(|error| McpFailure::bad_result(&error))
}

/// For a tool that is passed through, the server's own error is passed on as it is.
fn as_the_server_failed(failure: McpFailure) -> Result<CallToolResponse, ErrorData> {
    match failure {
        McpFailure::Refused {
            code,
            message,
            data,
            ..
        } => Err(ErrorData::new(
            ErrorCode(code),
            message,
            data.map(|data| *data),
        )),
        other => Ok(CallToolResult::error(vec![ContentBlock::text(for_a_client(other))]).into()),
    }
}

/// Without the next step, which is for the person who runs `serve`.
fn for_a_client(failure: McpFailure) -> String {
    format!(
        "The call failed at the server: {}.",
        Problem::from(failure).cause_in_place()
    )
}

fn unknown_tool(params: &CallToolRequestParams) -> ErrorData {
    let name = brief(&params.name.as_ref().into());
    ErrorData::invalid_params(format!("Unknown tool: {name}"), None)
}
