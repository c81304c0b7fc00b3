//! The calls that are under way on one link: which of them a server's message belongs to, and
//! whether the server has stopped answering.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use indexmap::IndexMap;
use rmcp::model::{ProgressToken, RequestId};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::time::Instant;

use super::relay::CallEvent;
use crate::json::text_at;

/// How many messages may wait for one call. More progress than that is dropped.
const WAITING_EVENTS: usize = 256;
/// How long a server may go on with a call that was cancelled or has timed out. It need not say when it stops.
const LONGEST_AFTERLIFE: Duration = Duration::from_secs(3600);
const MOST_ADDRESSES: usize = 4096;

/// Tells apart the clients on whose behalf calls are made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CallerId(pub u64);

#[derive(Default)]
pub(super) struct CallsUnderWay {
    /// By their numbers, which count up.
    routes: BTreeMap<u64, CallRoute>,
    next_number: u64,
    first_caller: Option<CallerId>,
    has_had_other_callers: bool,
    silence: Option<Silence>,
    /// The client that each unanswered question of the server went to, if any.
    open_questions: HashMap<RequestId, Option<CallerId>>,
    /// When each of these clients last left a call that the server had not answered.
    abandoned: HashMap<CallerId, Instant>,
    /// Who was asked to open each address, by its `elicitationId`. The oldest comes first.
    sent_to_addresses: IndexMap<String, CallerId>,
}

/// A call has timed out or was not authorized, and the server has answered nothing that was sent since.
struct Silence {
    first_later_call: u64,
    has_later_timeout: bool,
}

pub(super) struct CallRoute {
    pub number: u64,
    id: RequestId,
    progress_token: ProgressToken,
    caller: CallerId,
    events: mpsc::Sender<CallEvent>,
    /// When a person last answered a question that may have held this call up.
    last_answered: Option<Instant>,
}

/// The call's own end of its route.
pub(super) struct OpenRoute {
    pub number: u64,
    pub events: mpsc::Receiver<CallEvent>,
}

impl CallsUnderWay {
    pub fn add(&mut self, id: RequestId, token: ProgressToken, caller: CallerId) -> OpenRoute {
        let (sender, events) = mpsc::channel(WAITING_EVENTS);
        let number = self.next_number;
        self.next_number += 1;
        self.has_had_other_callers |= *self.first_caller.get_or_insert(caller) != caller;
        let route = CallRoute {
            number,
            id,
            progress_token: token,
            caller,
            events: sender,
            last_answered: None,
        };
        self.routes.insert(number, route);
        OpenRoute { number, events }
    }

    pub fn remove(&mut self, number: u64, is_answered: bool) {
        if let Some(route) = self.routes.remove(&number).filter(|_| !is_answered) {
            self.abandoned
                .retain(|_, since| since.elapsed() < LONGEST_AFTERLIFE);
            self.abandoned.insert(route.caller, Instant::now());
        }
    }

    pub fn restart_when_idle(&mut self) {
        self.silence.get_or_insert(Silence {
            first_later_call: self.next_number,
            has_later_timeout: false,
        });
    }

    /// After a first timeout the server must be pinged. If it answers the ping, pass the number
    /// that this gives to [`Self::note_answer`].
    pub fn note_timeout(&mut self, number: u64) -> Option<u64> {
        if let Some(silence) = &mut self.silence {
            silence.has_later_timeout |= number >= silence.first_later_call;
            return None;
        }
        self.restart_when_idle();
        Some(self.next_number)
    }

    pub fn note_answer(&mut self, number: u64) {
        self.silence
            .take_if(|silence| number >= silence.first_later_call);
    }

    /// A silent server is restarted when its calls have ended. Steady traffic would put that off
    /// for ever, so after a second timeout the calls that were sent after the ping do not count.
    /// A server that has not reached the ping has not started on those either.
    pub fn is_due_for_restart(&self) -> bool {
        self.silence.as_ref().is_some_and(|silence| {
            let oldest = self.routes.keys().next();
            oldest.is_none_or(|oldest| {
                silence.has_later_timeout && *oldest >= silence.first_later_call
            })
        })
    }

    /// When this call last may have waited for a person. That time does not count against it.
    pub fn last_wait_for_input(&self, number: u64) -> Option<Instant> {
        let route = self.routes.get(&number)?;
        let mut open = self.open_questions.values();
        if open.any(|asked| route.may_wait_for(*asked)) {
            return Some(Instant::now());
        }
        route.last_answered
    }

    /// Notes a question of the server's, and gives the call that it belongs to.
    ///
    /// A call that has ended for its client may go on at the server, and ask. So a question goes to
    /// nobody while another client has such a call.
    pub fn open_question(
        &mut self,
        id: RequestId,
        origin: Option<&RequestId>,
    ) -> Option<&CallRoute> {
        let could_be_anothers = |route: &&CallRoute| {
            let mut abandoned = self.abandoned.iter();
            origin.is_none()
                && abandoned.any(|(caller, since)| {
                    *caller != route.caller && since.elapsed() < LONGEST_AFTERLIFE
                })
        };
        let route =
            route_among(self.routes.values(), origin).filter(|route| !could_be_anothers(route));
        self.open_questions
            .insert(id, route.map(|route| route.caller));
        route
    }

    pub fn close_question(&mut self, id: &RequestId, was_answered: bool) {
        let asked = self.open_questions.remove(id).flatten();
        let routes = self.routes.values_mut();
        for route in routes.filter(|route| was_answered && route.may_wait_for(asked)) {
            route.last_answered = Some(Instant::now());
        }
    }

    /// `elicitation` asks the client of this call to open an address.
    pub fn note_address(&mut self, number: u64, elicitation: &Value) {
        if let Some((route, id)) = self
            .routes
            .get(&number)
            .zip(text_at(elicitation, "elicitationId"))
        {
            if self.sent_to_addresses.len() >= MOST_ADDRESSES {
                self.sent_to_addresses.shift_remove_index(0);
            }
            self.sent_to_addresses.insert(id.to_owned(), route.caller);
        }
    }

    /// Only the client that was sent to an address may learn that the person is done there.
    pub fn caller_sent_to(&mut self, elicitation_id: &str) -> Option<CallerId> {
        let only_caller = self.first_caller.filter(|_| !self.has_had_other_callers);
        self.sent_to_addresses
            .shift_remove(elicitation_id)
            .or(only_caller)
    }

    pub fn route_of_progress(&self, token: &ProgressToken) -> Option<&CallRoute> {
        let mut routes = self.routes.values();
        routes.find(|route| route.progress_token == *token)
    }

    /// A server may log about a call long after its end. So once it has had calls from two
    /// clients, an entry reaches a client only if it came on the HTTP stream of that client's call.
    pub fn route_of_log(&self, origin: Option<&RequestId>) -> Option<&CallRoute> {
        if self.has_had_other_callers && origin.is_none() {
            return None;
        }
        route_among(self.routes.values(), origin)
    }
}

impl CallRoute {
    pub fn send(&self, event: CallEvent) {
        _ = self.events.try_send(event);
    }

    /// A question may belong to any call of the client that was asked.
    fn may_wait_for(&self, asked: Option<CallerId>) -> bool {
        asked.is_none_or(|asked| asked == self.caller)
    }
}

/// `origin` is the request on whose HTTP stream the message came. Without one, any call will do if
/// all are one client's. If they are not, none will: a client must not get what was meant for another.
fn route_among<'a>(
    mut routes: impl DoubleEndedIterator<Item = &'a CallRoute>,
    origin: Option<&RequestId>,
) -> Option<&'a CallRoute> {
    if let Some(id) = origin {
        return routes.find(|route| route.id == *id);
    }
    let newest = routes.next_back()?;
    routes
        .all(|route| route.caller == newest.caller)
        .then_some(newest)
}

#[cfg(test)]
mod tests {
    use rmcp::model::NumberOrString;

    use super::*;

    fn start(calls: &mut CallsUnderWay, caller: u64) -> u64 {
        let id = NumberOrString::Number(0);
        calls
            .add(id.clone(), ProgressToken(id), CallerId(caller))
            .number
    }

    fn time_out(calls: &mut CallsUnderWay, number: u64) -> Option<u64> {
        calls.remove(number, true);
        calls.note_timeout(number)
    }

    #[test]
    fn one_timeout_ends_no_other_call_and_steady_traffic_does_not_keep_a_dead_server() {
        let mut calls = CallsUnderWay::default();
        let [first, beside] = [0, 0].map(|caller| start(&mut calls, caller));
        time_out(&mut calls, first);
        let [later, _] = [0, 0].map(|caller| start(&mut calls, caller));
        calls.remove(beside, true);
        assert!(!calls.is_due_for_restart());
        time_out(&mut calls, later);
        assert!(calls.is_due_for_restart());
    }

    #[test]
    fn a_question_goes_to_nobody_unless_it_can_be_only_one_clients() {
        let asked = |calls: &mut CallsUnderWay, id| {
            let route = calls.open_question(NumberOrString::Number(id), None);
            route.map(|route| route.caller.0)
        };
        let mut calls = CallsUnderWay::default();
        let first = start(&mut calls, 1);
        assert_eq!(asked(&mut calls, 1), Some(1));
        let second = start(&mut calls, 2);
        assert_eq!(
            asked(&mut calls, 2),
            None,
            "it may be a second question of the first call"
        );
        calls.remove(first, false);
        assert_eq!(asked(&mut calls, 3), None, "the cancelled call may go on");
        calls.remove(second, true);
        start(&mut calls, 1);
        assert_eq!(asked(&mut calls, 4), Some(1));
    }

    #[test]
    fn only_the_client_that_was_sent_to_an_address_learns_that_it_is_done() {
        let mut calls = CallsUnderWay::default();
        let [_, second] = [1, 2].map(|caller| start(&mut calls, caller));
        calls.note_address(second, &serde_json::json!({"elicitationId": "e"}));
        assert_eq!(
            [(); 2].map(|()| calls.caller_sent_to("e")),
            [Some(CallerId(2)), None]
        );
    }

    #[test]
    fn a_server_that_answers_pings_is_not_restarted() {
        let mut calls = CallsUnderWay::default();
        for _ in 0..3 {
            let slow = start(&mut calls, 0);
            let ping = time_out(&mut calls, slow).unwrap();
            calls.note_answer(ping);
            assert!(!calls.is_due_for_restart());
        }
    }

    #[test]
    fn a_question_stops_the_clock_only_for_the_client_that_was_asked() {
        let mut calls = CallsUnderWay::default();
        let question = NumberOrString::Number(7);
        let [first, second] = [1, 1].map(|caller| start(&mut calls, caller));
        calls.open_question(question.clone(), None);
        let numbers = [first, second, start(&mut calls, 2)];
        let waiting = |calls: &CallsUnderWay| {
            numbers.map(|number| calls.last_wait_for_input(number).is_some())
        };
        assert_eq!(waiting(&calls), [true, true, false]);
        calls.close_question(&question, true);
        assert_eq!(waiting(&calls), [true, true, false]);
    }
}
