//! Offers reviewed wrappers as MCP tools, in front of one MCP server. See `docs/serve.md`.
//!
//! - `files` follows the review files, `wrapper` takes each through the gate, `offer` makes the
//!   list of tools from them with the help of `listing`, and `catalog` keeps that list up to date.
//! - `stdio` and `http` bring requests to `handler`. `call` answers a call, `exchange` carries what
//!   passes between client and server meanwhile, and `response` makes what the client is sent.
//! - `pages` does the same for a wrapper that fetches page after page, and `addresses` for a call
//!   that the person must sign in for.
//! - `passing` answers the requests for resources and prompts with the help of `links`, and `announce` tells of changes.
//! - `work` bounds what is done with a result. `record` keeps results, and `complaints` logs unexpected ones.

mod addresses;
mod announce;
mod call;
mod caller;
mod catalog;
mod choice;
mod complaints;
mod exchange;
mod files;
mod handler;
mod held;
mod http;
mod integers;
mod links;
mod listing;
mod offer;
mod pages;
mod passing;
mod record;
mod response;
mod stdio;
mod upstream;
mod work;
mod wrapper;

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use catalog::Catalog;
pub use choice::{Passed, ResultForm, ToolChoice};
use files::ReviewFiles;
use handler::ServeState;
pub use http::HttpOptions;
use passing::Advertised;
use record::Recorder;
use tokio::sync::mpsc;
use upstream::Upstream;
pub use work::{JOB_KIND, worker};

use crate::problem::{Problem, Result};
use crate::source::{ClientProfile, Server};
use crate::text::{count, some_of, visible};

/// The longest request that a client may send, on either transport.
const LONGEST_REQUEST: usize = 16 << 20;
const MOST_VALUES_IN_A_REQUEST: usize = 200_000;
/// A client that cannot be served is told no more warnings than this.
const WARNINGS_TOLD: usize = 5;
/// As much as the main thread has, which the limits on nesting count on.
const THREAD_STACK_BYTES: usize = 8 << 20;

pub struct ServeOptions {
    pub server: Server,
    /// Review files, and folders of them.
    pub reviews: Vec<PathBuf>,
    pub choice: ToolChoice,
    pub passed: Passed,
    pub record: Option<PathBuf>,
    /// None to speak over standard input and output.
    pub http: Option<HttpOptions>,
    /// For each answer of the server's, unless a review sets its own.
    pub timeout: Duration,
}

pub enum ServeEnd {
    ClientLeft,
    /// Holds the exit status.
    Signal(u8),
    /// The reasons have been printed.
    NothingToServe,
}

/// All that is made before the server is started, so that a mistake in it is reported at once.
struct Prepared {
    options: ServeOptions,
    files: ReviewFiles,
    recorder: Option<Recorder>,
}

pub fn run(options: ServeOptions) -> Result<ServeEnd> {
    let is_over_stdio = options.http.is_none();
    let prepared = match Prepared::new(options) {
        Err(problem) if is_over_stdio => return Err(tell_the_client(problem)),
        prepared => prepared?,
    };
    let (sender, signals) = mpsc::unbounded_channel();
    crate::signals::watch(move |status| _ = sender.send(status)).map_err(Problem::from_error)?;
    block_on(serve(prepared, signals))?
}

/// Tells a client on standard input, if there is one, why `serve` cannot start.
pub fn tell_the_client(problem: Problem) -> Problem {
    if !std::io::stdin().is_terminal() {
        let reason = problem.to_string();
        _ = block_on(async { stdio::StdioClient::greet().await.refuse(&reason).await });
    }
    problem
}

fn block_on<T>(work: impl Future<Output = T>) -> Result<T> {
    // One thread keeps the server's messages in the order in which it sent them.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .thread_stack_size(THREAD_STACK_BYTES)
        .enable_all()
        .build()
        .map_err(Problem::from_error)?;
    let done = runtime.block_on(work);
    // A thread may be waiting for standard input, and nothing can interrupt that.
    runtime.shutdown_background();
    Ok(done)
}

impl Prepared {
    fn new(options: ServeOptions) -> Result<Self> {
        upstream::refuse_a_loop(&options)?;
        Ok(Self {
            files: ReviewFiles::read(&options.reviews)?,
            recorder: options.record.as_deref().map(Recorder::open).transpose()?,
            options,
        })
    }

    /// Starts the server, and checks the reviews against its tools.
    async fn start(self, upstream: Upstream) -> Result<ServeState> {
        let choice = self.options.choice.clone();
        let catalog = Arc::new(Catalog::start(upstream.clone(), self.files, choice).await?);
        let session = upstream.connection.session().await;
        let session = session.map_err(|failure| self.options.server.blame(failure.into()))?;
        let advertised = Advertised::new(self.options.passed, &catalog.offer(), &session);
        Ok(ServeState::new(
            catalog,
            upstream,
            advertised,
            self.recorder,
            &self.options,
        ))
    }
}

/// The way in which clients come.
enum ClientTransport {
    Stdio(Box<stdio::StdioClient>),
    Http(Box<http::HttpListener>),
}

impl ClientTransport {
    async fn open(options: &ServeOptions) -> Result<Self> {
        Ok(match &options.http {
            Some(http) => Self::Http(Box::new(http::HttpListener::bind(http).await?)),
            None => Self::Stdio(Box::new(stdio::StdioClient::greet().await)),
        })
    }

    fn profile(&self) -> ClientProfile {
        match self {
            Self::Stdio(client) => client.profile(),
            Self::Http(_) => upstream::profile_for_anyone(),
        }
    }

    async fn refuse(self, reason: &str) {
        if let Self::Stdio(client) = self {
            client.refuse(reason).await;
        }
    }

    async fn serve(self, state: Arc<ServeState>) {
        let tools = count(state.catalog.offer().listed.len(), "tool");
        let what = format!("{tools} of {}", state.upstream.connection.server().label);
        match self {
            Self::Stdio(client) => {
                say(format_args!("Serving {what}."));
                client.serve(state).await;
            }
            Self::Http(listener) => {
                say(format_args!("Serving {what} at {}", listener.url()));
                listener.serve(state).await;
            }
        }
    }
}

async fn serve(prepared: Prepared, mut signals: mpsc::UnboundedReceiver<u8>) -> Result<ServeEnd> {
    let transport = ClientTransport::open(&prepared.options).await?;
    let upstream = Upstream::new(&prepared.options, transport.profile());
    let served = tokio::select! {
        Some(status) = signals.recv() => Ok(ServeEnd::Signal(status)),
        served = Box::pin(start_and_serve(prepared, upstream.clone(), transport)) => served,
    };
    upstream.close().await;
    served
}

async fn start_and_serve(
    prepared: Prepared,
    upstream: Upstream,
    transport: ClientTransport,
) -> Result<ServeEnd> {
    // The future is large, and each copy of it on the stack would stay in memory.
    let starting = Box::pin(prepared.start(upstream));
    let started = match &transport {
        ClientTransport::Http(_) => starting.await,
        ClientTransport::Stdio(client) => match client.unless_long_gone(starting).await {
            Some(started) => started,
            None => return Ok(ServeEnd::ClientLeft),
        },
    };
    let state = match started {
        Ok(state) => state,
        Err(problem) => {
            transport.refuse(&problem.to_string()).await;
            return Err(problem);
        }
    };
    let offer = state.catalog.offer();
    if offer.listed.is_empty() && !state.advertised.has_more_than_tools() {
        let reason = "There is nothing to serve. Review a tool first, or add --pass-through.";
        say(reason);
        let warnings = some_of(&offer.warnings, WARNINGS_TOLD);
        transport
            .refuse(format!("{reason} {warnings}").trim_end())
            .await;
        return Ok(ServeEnd::NothingToServe);
    }
    tokio::spawn(state.catalog.clone().keep_up_to_date());
    transport.serve(Arc::new(state)).await;
    Ok(ServeEnd::ClientLeft)
}

/// One safe line on standard error. Standard output is the protocol's.
fn say(text: impl Display) {
    let line = format!("{}\n", visible(&text.to_string()));
    _ = std::io::stderr().write_all(line.as_bytes());
}
