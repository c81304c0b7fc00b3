//! Waiting for a server's answer, for commands that have nothing else to do meanwhile.

use std::sync::{Arc, Weak, mpsc};
use std::time::Duration;

use parking_lot::Mutex;

use super::{Done, Stop};
use crate::problem::{Problem, Result, problem};
use crate::source::{RequestRunner, Server, ServerRequest};

/// Ends the wait that is under way, with this exit status.
type Interrupt = Box<dyn Fn(u8) + Send>;

/// A signal ends the wait for an answer. Dropping the connection shuts the server down.
pub struct Connection {
    server: Arc<Server>,
    runner: RequestRunner,
    signals: Arc<Mutex<SignalState>>,
}

#[derive(Default)]
struct SignalState {
    interrupt: Option<Interrupt>,
    /// The exit status of a signal that has come, which may be between two requests.
    status: Option<u8>,
}

impl Connection {
    pub fn open(server: Arc<Server>, timeout: Duration) -> Result<Self> {
        let signals = Arc::default();
        let watched = Arc::downgrade(&signals);
        crate::signals::watch(move |status| on_signal(&watched, status))
            .map_err(Problem::from_error)?;
        Ok(Self {
            server,
            runner: RequestRunner::new(timeout, |_log_line| ())?,
            signals,
        })
    }

    pub fn ask<R: ServerRequest>(&self, request: R) -> Done<R::Answer>
    where
        R::Answer: Send,
    {
        let (sender, answers) = mpsc::channel();
        {
            let mut signals = self.signals.lock();
            if let Some(status) = signals.status {
                return Err(Stop::Interrupted(status));
            }
            let sender = sender.clone();
            signals.interrupt = Some(Box::new(move |status| {
                _ = sender.send(Err(Stop::Interrupted(status)))
            }));
        }
        let deliver = move |answer: Result<R::Answer>| _ = sender.send(answer.map_err(Stop::Bad));
        self.runner.start(self.server.clone(), request, deliver);
        answers
            .recv()
            .map_err(|_| problem!("the network thread stopped"))?
    }
}

fn on_signal(signals: &Weak<Mutex<SignalState>>, status: u8) {
    // Once the connection is gone there is nothing to tidy, and a signal means what it always does.
    let Some(signals) = signals.upgrade() else {
        std::process::exit(status.into());
    };
    let mut signals = signals.lock();
    signals.status = Some(status);
    if let Some(interrupt) = &signals.interrupt {
        interrupt(status);
    }
}
