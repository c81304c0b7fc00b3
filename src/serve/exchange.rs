//! Carries a call to the server, and all that passes between it and the client until the call ends.
//!
//! A server of an older revision asks for input with a request of its own, and a newer one by ending
//! the call with its questions. A client understands only the way of its own era, so each way is
//! turned into the other where the two differ.

use std::time::Duration;

use futures::StreamExt;
use futures::future::try_join_all;
use futures::stream::FuturesUnordered;
use rmcp::model::{InputRequest, InputRequiredResult, InputResponses, ServerRequest};
use serde_json::Value;

use super::caller::{Caller, ask, pass_on};
use super::held::HeldCalls;
use crate::json::{to_value, typed};
use crate::source::{
    CallEnd, CallEvent, CallRequest, Era, InputRound, InputWanted, McpFailure, McpSession, OpenCall,
};

/// How often one call may come back with questions for a client that has a session.
const MOST_ROUNDS: usize = 100;
/// A server that asks nothing, and only wants to be called again, is given this long.
const BETWEEN_EMPTY_ROUNDS: Duration = Duration::from_millis(200);

pub async fn exchange(
    session: &McpSession,
    mut request: CallRequest,
    caller: &Caller<'_>,
    held: &HeldCalls,
) -> Result<CallEnd, McpFailure> {
    match (caller.era, session.era()) {
        (Era::Stateless, Era::Sessions) => held.start_or_resume(session, request, caller).await,
        (Era::Stateless, Era::Stateless) => call_once(session, request, caller).await,
        (Era::Sessions, server) => {
            // A client with a session makes no rounds of its own.
            request.params.replace_round(InputRound::default());
            match server {
                Era::Sessions => call_once(session, request, caller).await,
                Era::Stateless => call_in_rounds(session, request, caller).await,
            }
        }
    }
}

async fn call_once(
    session: &McpSession,
    request: CallRequest,
    caller: &Caller<'_>,
) -> Result<CallEnd, McpFailure> {
    let mut call = session.start_call(request).await?;
    // These run in this task, which is how rmcp knows to send them on the call's own HTTP stream.
    let mut asking = FuturesUnordered::new();
    loop {
        tokio::select! {
            event = call.next_event() => match event {
                Some(event) => {
                    let wanted = report(event, caller).await;
                    asking.extend(wanted.map(|wanted| pass_on(caller.peer().clone(), wanted)));
                }
                None => break,
            },
            Some(()) = asking.next() => {}
        }
    }
    // What is still being asked was for another call of the same client.
    if !asking.is_empty() {
        tokio::spawn(asking.collect::<()>());
    }
    call.end().await
}

/// The call's next request for input. None once it has ended.
pub async fn next_input_wanted(call: &mut OpenCall, caller: &Caller<'_>) -> Option<InputWanted> {
    loop {
        if let Some(wanted) = report(call.next_event().await?, caller).await {
            return Some(wanted);
        }
    }
}

/// Passes on what needs no answer, and gives back what does.
async fn report(event: CallEvent, caller: &Caller<'_>) -> Option<InputWanted> {
    match event {
        CallEvent::Progress(progress) => caller.report_progress(progress).await,
        CallEvent::Log(entry) => caller.log(entry).await,
        CallEvent::InputWanted(wanted) => return Some(*wanted),
    }
    None
}

async fn call_in_rounds(
    session: &McpSession,
    mut request: CallRequest,
    caller: &Caller<'_>,
) -> Result<CallEnd, McpFailure> {
    for _ in 0..MOST_ROUNDS {
        let asked = match call_once(session, request.clone(), caller).await? {
            CallEnd::NeedsInput(asked) => asked,
            result => return Ok(result),
        };
        request.params.replace_round(InputRound {
            state: asked.request_state.clone(),
            responses: answers_to(asked, caller).await?,
        });
    }
    Err(McpFailure::Unanswered {
        reason: format!("it still asks after {MOST_ROUNDS} rounds, which is the limit"),
    })
}

async fn answers_to(
    asked: InputRequiredResult,
    caller: &Caller<'_>,
) -> Result<Option<InputResponses>, McpFailure> {
    let Some(requests) = asked.input_requests.filter(|requests| !requests.is_empty()) else {
        tokio::time::sleep(BETWEEN_EMPTY_ROUNDS).await;
        return Ok(None);
    };
    let answers = try_join_all(requests.values().map(|request| answer_to(request, caller))).await?;
    Ok(Some(requests.into_keys().zip(answers).collect()))
}

async fn answer_to(request: &InputRequest, caller: &Caller<'_>) -> Result<Value, McpFailure> {
    let unanswered = |reason: String| McpFailure::Unanswered { reason };
    let request: ServerRequest =
        typed(to_value(request)).map_err(|problem| unanswered(problem.cause_in_place()))?;
    match ask(caller.peer(), request).await {
        Ok(answer) => Ok(to_value(answer)),
        Err(refusal) => Err(unanswered(refusal.message.into_owned())),
    }
}
