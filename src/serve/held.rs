//! Lets a client without a session answer a server that asks in the middle of a call.
//!
//! The server's call is held open while the client is sent the question. The client's next request
//! carries all its answers so far, so a copy of `serve` that does not hold the call can start it
//! anew and give the same answers to the same questions.

use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use parking_lot::Mutex;
use rmcp::ErrorData;
use rmcp::model::{ClientResult, CustomResult, InputRequest, InputRequiredResult, InputResponses};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::caller::Caller;
use super::exchange::next_input_wanted;
use crate::json::{compact, to_value, typed};
use crate::source::{
    CallEnd, CallParams, CallRequest, InputRound, InputWanted, McpFailure, McpSession, OpenCall,
};
use crate::text::fingerprint;

/// Beyond this many, or after this long, a held call is cancelled.
const MOST_HELD: usize = 256;
const LONGEST_HOLD: Duration = Duration::from_secs(600);

/// By their tickets, the oldest first.
#[derive(Default, Clone)]
pub struct HeldCalls(Arc<Mutex<IndexMap<String, HeldCall>>>);

struct HeldCall {
    params: CallParams,
    call: OpenCall,
    /// How many questions have been answered.
    answered: usize,
    waiting: Option<InputWanted>,
}

/// The `requestState`. It holds nothing but what the client itself said, so it needs no signature.
#[derive(Default, Serialize, Deserialize)]
struct Resumption {
    ticket: String,
    answers: InputResponses,
}

impl Resumption {
    /// Takes it out of the request, which an older server would not understand.
    fn take_from(params: &mut CallParams) -> Self {
        let round = params.replace_round(InputRound::default());
        let state = round.state.unwrap_or_default();
        let mut resumption: Self = serde_json::from_str(&state).unwrap_or_default();
        resumption
            .answers
            .extend(round.responses.unwrap_or_default());
        resumption
    }
}

impl HeldCalls {
    pub async fn start_or_resume(
        &self,
        session: &McpSession,
        mut request: CallRequest,
        caller: &Caller<'_>,
    ) -> Result<CallEnd, McpFailure> {
        let resumption = Resumption::take_from(&mut request.params);
        let mut held = match self.release(&resumption.ticket, &request.params) {
            Some(held) => held,
            None => HeldCall {
                params: request.params.clone(),
                call: session.start_call(request).await?,
                answered: 0,
                waiting: None,
            },
        };
        while let Some(wanted) = held.next_input_wanted(caller).await {
            let question = match question_for(caller, &wanted) {
                Ok(question) => question,
                Err(refusal) => {
                    _ = wanted.answer.send(Err(refusal));
                    continue;
                }
            };
            // An answer fits only the same question, at the same point of the call.
            let key = format!("{}-{}", held.answered + 1, fingerprint(&compact(&question)));
            let Some(answer) = resumption.answers.get(&key) else {
                held.waiting = Some(wanted);
                let state = compact(&Resumption {
                    ticket: self.hold(held),
                    ..resumption
                });
                let asked = InputRequiredResult::new(Some([(key, question)].into()), Some(state));
                return Ok(CallEnd::NeedsInput(asked));
            };
            held.answered += 1;
            _ = wanted
                .answer
                .send(Ok(ClientResult::CustomResult(CustomResult(answer.clone()))));
        }
        held.call.end().await
    }

    /// Gives the ticket, which nobody can guess.
    fn hold(&self, held: HeldCall) -> String {
        let ticket = Uuid::new_v4().to_string();
        let mut calls = self.0.lock();
        if calls.len() >= MOST_HELD {
            calls.shift_remove_index(0);
        }
        calls.insert(ticket.clone(), held);
        let (all, expiring) = (self.clone(), ticket.clone());
        tokio::spawn(async move {
            tokio::time::sleep(LONGEST_HOLD).await;
            all.0.lock().shift_remove(&expiring);
        });
        ticket
    }

    fn release(&self, ticket: &str, params: &CallParams) -> Option<HeldCall> {
        let held = self.0.lock().shift_remove(ticket)?;
        (held.params == *params).then_some(held)
    }
}

impl HeldCall {
    async fn next_input_wanted(&mut self, caller: &Caller<'_>) -> Option<InputWanted> {
        match self.waiting.take() {
            Some(wanted) => Some(wanted),
            None => next_input_wanted(&mut self.call, caller).await,
        }
    }
}

fn question_for(caller: &Caller, wanted: &InputWanted) -> Result<InputRequest, ErrorData> {
    caller.check_it_can_answer(&wanted.request)?;
    typed(to_value(&wanted.request)).map_err(|_| {
        let message = format!("The client cannot be asked {}.", wanted.request.method());
        ErrorData::invalid_request(message, None)
    })
}
