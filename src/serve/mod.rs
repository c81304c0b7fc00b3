//! Offers reviewed wrappers as MCP tools, in front of one MCP server. See `docs/serve.md`.
//!
//! - `files` follows the review files, `wrapper` takes each through the gate, `offer` makes the
//!   list of tools from them, and `catalog` keeps that list up to date.
//! - `stdio` and `http` bring requests to `handler`. `call` answers a call, `exchange` carries what
//!   passes between client and server meanwhile, and `response` makes what the client is sent.
//! - `workers` takes a large result off the main thread, and `record` keeps the results.

mod call;
mod caller;
mod catalog;
mod exchange;
mod files;
mod handler;
mod held;
mod http;
mod integers;
mod offer;
mod record;
mod response;
mod stdio;
mod upstream;
mod workers;
mod wrapper;

use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use catalog::Catalog;
use files::ReviewFiles;
use handler::ServeState;
pub use http::HttpOptions;
use record::Recorder;
use tokio::sync::mpsc;
use upstream::Upstream;

use crate::hints::ControlNames;
use crate::problem::{Problem, Result};
use crate::source::{ClientProfile, Server};
use crate::text::{count, visible};

/// The longest request that a client may send, on either transport.
const LONGEST_REQUEST: usize = 16 << 20;
/// As much as the main thread has, which the limits on nesting count on.
const WORKER_STACK_BYTES: usize = 8 << 20;

pub struct ServeOptions {
    pub server: Server,
    /// Where the server's command runs, if not here or where its configuration says.
    pub folder: Option<PathBuf>,
    /// Review files, and folders of them.
    pub reviews: Vec<PathBuf>,
    pub choice: ToolChoice,
    pub record: Option<PathBuf>,
    /// None to speak over standard input and output.
    pub http: Option<HttpOptions>,
    /// For each answer of the server's, unless a review sets its own.
    pub timeout: Duration,
}

/// Which of the server's tools are offered, and how reviews are matched to them.
#[derive(Clone)]
pub struct ToolChoice {
    /// Whether the tools that have no review are offered as they are.
    pub passes_through: bool,
    pub only: Option<String>,
    pub source_id: Option<String>,
    pub control_names: ControlNames,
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
    upstream::refuse_a_loop(&options)?;
    let secrets = &options.server.secrets;
    let record = options.record.as_deref();
    let prepared = Prepared {
        files: ReviewFiles::read(&options.reviews)?,
        recorder: record
            .map(|file| Recorder::open(file, secrets.clone()))
            .transpose()?,
        options,
    };
    let (sender, signals) = mpsc::unbounded_channel();
    crate::signals::watch(move |status| _ = sender.send(status)).map_err(Problem::from_error)?;
    // One thread keeps the server's messages in the order in which it sent them.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .thread_stack_size(WORKER_STACK_BYTES)
        .enable_all()
        .build()
        .map_err(Problem::from_error)?;
    let served = runtime.block_on(serve(prepared, signals));
    // A thread may be waiting for standard input, and nothing can interrupt that.
    runtime.shutdown_background();
    served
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
}

async fn serve(prepared: Prepared, mut signals: mpsc::UnboundedReceiver<u8>) -> Result<ServeEnd> {
    let transport = ClientTransport::open(&prepared.options).await?;
    let upstream = Upstream::new(&prepared.options, transport.profile());
    let served = tokio::select! {
        Some(status) = signals.recv() => Ok(ServeEnd::Signal(status)),
        served = start_and_serve(prepared, upstream.clone(), transport) => served,
    };
    upstream.close().await;
    served
}

async fn start_and_serve(
    prepared: Prepared,
    upstream: Upstream,
    transport: ClientTransport,
) -> Result<ServeEnd> {
    let Prepared {
        options,
        files,
        recorder,
    } = prepared;
    let starting = Catalog::start(upstream.clone(), files, options.choice);
    let catalog = match &transport {
        ClientTransport::Http(_) => starting.await?,
        ClientTransport::Stdio(client) => match client.unless_long_gone(starting).await {
            Some(catalog) => catalog?,
            None => return Ok(ServeEnd::ClientLeft),
        },
    };
    let tools = catalog.offer().listed.len();
    if tools == 0 {
        say("There is nothing to serve. Review a tool first, or add --pass-through.");
        return Ok(ServeEnd::NothingToServe);
    }
    let catalog = Arc::new(catalog);
    tokio::spawn(catalog.clone().keep_up_to_date());
    let state = Arc::new(ServeState::new(
        catalog,
        upstream,
        recorder,
        options.timeout,
    ));
    let what = format!("{} of {}", count(tools, "tool"), options.server.label);
    match transport {
        ClientTransport::Stdio(client) => {
            say(format_args!("Serving {what}."));
            client.serve(state).await;
        }
        ClientTransport::Http(transport) => {
            say(format_args!("Serving {what} at {}", transport.url()));
            transport.serve(state).await;
        }
    }
    Ok(ServeEnd::ClientLeft)
}

/// One safe line on standard error. Standard output is the protocol's.
fn say(text: impl Display) {
    let line = format!("{}\n", visible(&text.to_string()));
    _ = std::io::stderr().write_all(line.as_bytes());
}
