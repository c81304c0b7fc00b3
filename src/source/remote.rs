//! One request at a time over a [`RequestRunner`], with every kind of answer on one channel.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde_json::{Map, Value};

use super::{
    ApplyReview, CallCapability, InspectCapabilities, ListCapabilities, Loaded, OpenWorkspace,
    RequestHandle, RequestRunner, Server, ServerListing, ServerRequest,
};
use crate::capability::Reply;
use crate::problem::Result;
use crate::wf::{Summary, Verdict};

pub type JobId = u64;

#[derive(Debug, Clone)]
pub enum Request {
    List,
    Call {
        name: String,
        arguments: Map<String, Value>,
    },
    /// The rest are for wf only.
    Inspect(Vec<String>),
    OpenWorkspace(String),
    Apply(Box<ApplyReview>),
}

#[derive(Debug)]
pub enum Answer {
    Capabilities(Loaded),
    /// wf's catalog, whose schemas are fetched when needed.
    Summaries(Vec<Summary>),
    Called(Reply),
    Applied(Box<Result<Verdict, crate::review::Blocked>>),
}

#[derive(Debug)]
pub enum Notice {
    Done(JobId, Result<Answer>),
    Log(String),
}

/// Dropping it shuts down any server that it started, and waits for that.
pub struct Remote {
    runner: RequestRunner,
    notify: Arc<dyn Fn(Notice) + Send + Sync>,
    newest: Mutex<Option<RequestHandle>>,
}

impl Remote {
    pub fn start(
        timeout: Duration,
        notify: impl Fn(Notice) + Send + Sync + 'static,
    ) -> Result<Self> {
        let notify = Arc::new(notify);
        let log = notify.clone();
        Ok(Self {
            runner: RequestRunner::new(timeout, move |line| log(Notice::Log(line)))?,
            notify,
            newest: Mutex::default(),
        })
    }

    /// The newest request wins: one still under way is cancelled.
    pub fn send(&self, job: JobId, server: Arc<Server>, request: Request) {
        self.cancel();
        if !server.is_wf() {
            self.runner.disconnect_all_but(&server);
        }
        match request {
            Request::List => self.run(job, server, ListCapabilities, |listing| match listing {
                ServerListing::Tools(loaded) => Answer::Capabilities(loaded),
                ServerListing::Summaries(summaries) => Answer::Summaries(summaries),
            }),
            Request::Call { name, arguments } => {
                self.run(
                    job,
                    server,
                    CallCapability { name, arguments },
                    Answer::Called,
                );
            }
            Request::Inspect(names) => {
                self.run(
                    job,
                    server,
                    InspectCapabilities { names },
                    Answer::Capabilities,
                );
            }
            Request::OpenWorkspace(id) => {
                self.run(job, server, OpenWorkspace { id }, Answer::Capabilities)
            }
            Request::Apply(order) => self.run(job, server, *order, |verdict| {
                Answer::Applied(Box::new(verdict))
            }),
        }
    }

    pub fn cancel(&self) {
        if let Some(request) = &*self.newest.lock().unwrap_or_else(PoisonError::into_inner) {
            request.cancel();
        }
    }

    fn run<R: ServerRequest>(
        &self,
        job: JobId,
        server: Arc<Server>,
        request: R,
        wrap: fn(R::Answer) -> Answer,
    ) {
        let notify = self.notify.clone();
        let on_done = move |answer: Result<R::Answer>| notify(Notice::Done(job, answer.map(wrap)));
        let handle = self.runner.start(server, request, on_done);
        *self.newest.lock().unwrap_or_else(PoisonError::into_inner) = Some(handle);
    }
}
