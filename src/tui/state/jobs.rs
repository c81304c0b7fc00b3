//! The request to a server that is under way. There is at most one, and the newest wins.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use super::App;
use crate::problem::Result;
use crate::source::{RequestHandle, RequestRunner, Server, ServerRequest, SideEffect};
use crate::tui::Message;

/// Dropping it shuts down any server that it started, and waits for that.
pub struct Jobs {
    timeout: Duration,
    messages: SyncSender<Message>,
    /// Started by the first request.
    runner: Option<RequestRunner>,
    current: Option<Job>,
    last_id: JobId,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct JobId(u64);

pub struct Job {
    id: JobId,
    handle: RequestHandle,
    pub label: String,
    pub server: Arc<Server>,
    pub side_effect: Option<SideEffect>,
    /// How far the spinner has turned.
    pub ticks: usize,
}

/// What the screen is to do with a server's answer.
type OnAnswer = Box<dyn FnOnce(&mut App) + Send>;

/// What comes from the thread that talks to servers.
pub enum Notice {
    /// The address that the person must visit to sign in.
    SignInAt(String),
    Done(JobId, Result<OnAnswer>),
    /// A line of a server's standard error.
    Log(String),
}

impl Jobs {
    pub(in crate::tui) fn new(timeout: Duration, messages: SyncSender<Message>) -> Self {
        Self {
            timeout,
            messages,
            runner: None,
            current: None,
            last_id: JobId::default(),
        }
    }

    pub fn current(&self) -> Option<&Job> {
        self.current.as_ref()
    }

    pub fn is_busy(&self) -> bool {
        self.current.is_some()
    }

    /// For another thread, to tell the screen something.
    pub fn notifier(&self) -> impl Fn(Notice) + Send + Sync + use<> {
        let messages = self.messages.clone();
        move |notice| _ = messages.send(Message::Remote(notice))
    }

    /// Starts a job in place of the current one.
    pub fn start<R: ServerRequest<Answer: Send>>(
        &mut self,
        label: String,
        server: Arc<Server>,
        request: R,
        then: impl FnOnce(&mut App, R::Answer) + Send + 'static,
    ) -> Result<()> {
        self.cancel();
        self.last_id.0 += 1;
        let (id, notify) = (self.last_id, self.notifier());
        let runner = self.runner()?;
        if !server.is_wf() {
            runner.disconnect_all_but(&server);
        }
        let handle = runner.start(server.clone(), request, move |answer| {
            let outcome = answer.map(|answer| Box::new(|app: &mut App| then(app, answer)) as _);
            notify(Notice::Done(id, outcome));
        });
        self.current = Some(Job {
            id,
            handle,
            label,
            server,
            side_effect: R::SIDE_EFFECT,
            ticks: 0,
        });
        Ok(())
    }

    fn runner(&mut self) -> Result<&RequestRunner> {
        let log = self.messages.clone();
        // A server that writes faster than the screen draws loses lines, and never holds it up.
        let on_log = move |line| _ = log.try_send(Message::Remote(Notice::Log(line)));
        let runner = match self.runner.take() {
            Some(running) => running,
            None => RequestRunner::new(self.timeout, on_log)?,
        };
        Ok(self.runner.insert(runner))
    }

    /// Ends the job that an answer belongs to. There is none if it was cancelled or replaced.
    pub fn finish(&mut self, id: JobId) -> Option<Job> {
        self.current.take_if(|job| job.id == id)
    }

    pub fn cancel(&mut self) -> Option<Job> {
        self.current.take().inspect(|job| job.handle.cancel())
    }

    pub fn tick(&mut self) {
        if let Some(job) = &mut self.current {
            job.ticks += 1;
        }
    }
}
