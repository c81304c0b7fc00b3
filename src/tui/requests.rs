//! What the screen asks of servers. Each request carries what its answer is for, and the types
//! see to it that an answer can only come back as the kind that was asked.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use super::Message;
use super::event::AfterFetch;
use super::state::EntryIndex;
use super::update::applying::Sending;
use crate::capability::RecordedCall;
use crate::judge::Blocked;
use crate::problem::Result;
use crate::source::{
    ApplyReview, CallCapability, InspectCapabilities, ListCapabilities, Loaded, OpenWorkspace,
    RequestHandle, RequestRunner, RunWrapper, Server, ServerListing, ServerRequest, SignIn,
};
use crate::wf::{RealRun, Verdict};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct JobId(u64);

pub enum Request {
    List,
    OpenWorkspace(OpenWorkspace),
    Fetch(InspectCapabilities, AfterFetch),
    Call(CallCapability, EntryIndex),
    Apply(Box<ApplyReview>, Sending),
    Run(RunWrapper),
    /// With the scopes that the server has asked for.
    SignIn(Vec<String>),
}

pub enum ServerAnswer {
    Listed(Arc<Server>, ServerListing),
    Fetched(Loaded, AfterFetch),
    Called(Box<RecordedCall>, EntryIndex),
    Applied(Box<Result<Verdict, Blocked>>, Sending),
    Ran(RealRun),
    SignedIn(Arc<Server>),
}

pub enum Notice {
    /// The address that the person must visit to sign in.
    SignInAt(JobId, String),
    Done(JobId, Result<ServerAnswer>),
    /// A line of a server's standard error.
    Log(String),
}

/// Dropping it shuts down any server that it started, and waits for that.
pub struct Requester {
    runner: RequestRunner,
    messages: SyncSender<Message>,
    newest: Option<RequestHandle>,
}

impl JobId {
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl Requester {
    pub(super) fn new(timeout: Duration, messages: SyncSender<Message>) -> Result<Self> {
        let log = messages.clone();
        // A server that writes faster than the screen draws loses lines, and never holds it up.
        let on_log = move |line| _ = log.try_send(Message::Remote(Notice::Log(line)));
        Ok(Self {
            runner: RequestRunner::new(timeout, on_log)?,
            messages,
            newest: None,
        })
    }

    /// The newest request wins: one still under way is cancelled.
    pub fn send(&mut self, job: JobId, server: Arc<Server>, request: Request) {
        self.cancel();
        if !server.is_wf() {
            self.runner.disconnect_all_but(&server);
        }
        let asked = server.clone();
        self.newest = Some(match request {
            Request::List => self.start(job, server, ListCapabilities, |listing| {
                ServerAnswer::Listed(asked, listing)
            }),
            Request::OpenWorkspace(open) => self.start(job, server, open, |loaded| {
                ServerAnswer::Listed(asked, ServerListing::Tools(loaded))
            }),
            Request::Fetch(inspect, after) => self.start(job, server, inspect, move |loaded| {
                ServerAnswer::Fetched(loaded, after)
            }),
            Request::Call(call, index) => self.start(job, server, call.clone(), move |result| {
                ServerAnswer::Called(call.recorded_with(result).into(), index)
            }),
            Request::SignIn(scopes) => {
                let messages = self.messages.clone();
                let on_address = Box::new(move |address| {
                    _ = messages.send(Message::Remote(Notice::SignInAt(job, address)));
                });
                self.start(job, server, SignIn { scopes, on_address }, |()| {
                    ServerAnswer::SignedIn(asked)
                })
            }
            Request::Run(run) => self.start(job, server, run, ServerAnswer::Ran),
            Request::Apply(apply, sending) => self.start(job, server, *apply, |verdict| {
                ServerAnswer::Applied(Box::new(verdict), sending)
            }),
        });
    }

    pub fn cancel(&mut self) {
        if let Some(request) = self.newest.take() {
            request.cancel();
        }
    }

    fn start<R: ServerRequest>(
        &self,
        job: JobId,
        server: Arc<Server>,
        request: R,
        label: impl FnOnce(R::Answer) -> ServerAnswer + Send + 'static,
    ) -> RequestHandle {
        let messages = self.messages.clone();
        let deliver = move |answer: Result<R::Answer>| {
            _ = messages.send(Message::Remote(Notice::Done(job, answer.map(label))));
        };
        self.runner.start(server, request, deliver)
    }
}
