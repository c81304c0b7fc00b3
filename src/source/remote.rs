//! Talks to servers on a thread of its own, one request at a time, so that no caller has to wait.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::{Map, Value};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::Loaded;
use super::mcp::{Log, Session};
use super::server::{Endpoint, Server};
use crate::capability::{Found, Reply};
use crate::problem::{Result, problem};
use crate::wf::{Client, Order, Summary, Verdict};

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
    Apply(Box<Order>),
}

#[derive(Debug)]
pub enum Answer {
    Capabilities(Loaded),
    /// wf's catalog, whose schemas are fetched when needed.
    Summaries(Vec<Summary>),
    Called(Reply),
    Applied(Box<Verdict>),
}

#[derive(Debug)]
pub enum Notice {
    Done(JobId, Result<Answer>),
    Log(String),
}

enum Command {
    Start(JobId, Arc<Server>, Request),
    Cancel,
}

type Notify = Arc<dyn Fn(Notice) + Send + Sync>;

/// Dropping it shuts down any server that it started, and waits for that.
pub struct Remote {
    commands: Option<UnboundedSender<Command>>,
    thread: Option<JoinHandle<()>>,
}

impl Remote {
    pub fn start(
        timeout: Duration,
        notify: impl Fn(Notice) + Send + Sync + 'static,
    ) -> Result<Self> {
        let (commands, inbox) = unbounded_channel();
        let worker = Worker {
            timeout,
            notify: Arc::new(notify),
            session: None,
        };
        let thread = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .and_then(|runtime| {
                // Schemas are walked by recursion here too, so this thread gets as much stack as the main one.
                std::thread::Builder::new()
                    .stack_size(8 << 20)
                    .spawn(move || {
                        runtime.block_on(worker.serve(inbox));
                        runtime.shutdown_background();
                    })
            });
        Ok(Self {
            commands: Some(commands),
            thread: Some(
                thread.map_err(|error| problem!("cannot start the network thread: {error}"))?,
            ),
        })
    }

    /// The newest request wins: one still under way is cancelled.
    pub fn send(&self, job: JobId, server: Arc<Server>, request: Request) {
        _ = self
            .commands
            .as_ref()
            .map(|commands| commands.send(Command::Start(job, server, request)));
    }

    pub fn cancel(&self) {
        _ = self
            .commands
            .as_ref()
            .map(|commands| commands.send(Command::Cancel));
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        self.commands = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Worker {
    timeout: Duration,
    notify: Notify,
    session: Option<Session>,
}

impl Worker {
    async fn serve(mut self, mut inbox: UnboundedReceiver<Command>) {
        let mut command = inbox.recv().await;
        while let Some(current) = command {
            let interruption = match current {
                Command::Cancel => None,
                Command::Start(job, server, request) => tokio::select! {
                    next = inbox.recv() => Some(next),
                    answer = self.perform(&server, request) => {
                        (self.notify)(Notice::Done(job, answer.map_err(|problem| server.blame(problem))));
                        None
                    }
                },
            };
            // A child that was started and never got through its handshake must not linger.
            if let Some(session) = self
                .session
                .as_mut()
                .filter(|session| !session.is_connected())
            {
                session.close().await;
            }
            command = match interruption {
                Some(next) => next,
                None => inbox.recv().await,
            };
        }
        if let Some(session) = &mut self.session {
            session.close().await;
        }
    }

    async fn perform(&mut self, server: &Arc<Server>, request: Request) -> Result<Answer> {
        let loaded = |found: Found| {
            let found = server.secrets.clear_all(found);
            let mut loaded = Loaded::default();
            loaded.add(found, server.origin());
            Answer::Capabilities(loaded.with_source_id(server.source_id.as_deref()))
        };
        let Endpoint::Wf(http) = &server.endpoint else {
            let session = self.session(server).await;
            return match request {
                Request::List => session.list().await.map(loaded),
                Request::Call { name, arguments } => {
                    session.call(name, arguments).await.map(Answer::Called)
                }
                _ => {
                    Err(problem!("is an MCP server, and this needs a wf server")
                        .next("Use --wf URL."))
                }
            };
        };
        let wf = Client::new(http, self.timeout)?;
        match request {
            Request::List => wf.list().await.map(Answer::Summaries),
            Request::Call { name, arguments } => {
                wf.call(&name, arguments).await.map(Answer::Called)
            }
            Request::Inspect(names) => wf.inspect(names).await.map(loaded),
            Request::OpenWorkspace(id) => Ok(loaded(Found {
                capabilities: vec![wf.open_workspace(&id).await?],
                problems: Vec::new(),
            })),
            Request::Apply(order) => wf
                .apply(*order)
                .await
                .map(|verdict| Answer::Applied(Box::new(verdict))),
        }
    }

    async fn session(&mut self, server: &Arc<Server>) -> &mut Session {
        if let Some(other) = self
            .session
            .as_mut()
            .filter(|session| !session.serves(server))
        {
            other.close().await;
            self.session = None;
        }
        let notify = self.notify.clone();
        let log = Log {
            server: server.clone(),
            sink: Arc::new(move |line| notify(Notice::Log(line))),
        };
        self.session
            .get_or_insert_with(|| Session::new(log, self.timeout))
    }
}
