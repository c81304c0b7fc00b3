//! The arguments that name a source, and their validation into one.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;

use super::parse_id;
use crate::problem::{Problem, Result, problem};
use crate::source::{
    Local, Server, Source, WrittenServer, expand_typed, find_configured, parse_headers,
};
use crate::store::Settings;

/// One day.
const LONGEST_TIMEOUT_SECONDS: f64 = 86_400.0;

#[derive(Debug, Args)]
pub struct SourceArgs {
    /// A JSON file, a folder of them, or - for standard input
    #[arg(value_name = "SOURCE")]
    pub path: Option<PathBuf>,
    /// An MCP server over streamable HTTP
    #[arg(
        long,
        value_name = "URL",
        group = "live_source",
        help_heading = "Live sources"
    )]
    mcp: Option<String>,
    /// An MCP server from the configuration of an MCP client, or of wf
    #[arg(
        long,
        value_name = "NAME",
        group = "live_source",
        help_heading = "Live sources"
    )]
    server: Option<String>,
    /// The configuration to read [default: the usual places]
    #[arg(long, value_name = "FILE", help_heading = "Live sources")]
    pub config: Option<PathBuf>,
    /// A wf server [without a URL: the one in the settings]
    #[arg(long, value_name = "URL", group = "live_source", num_args = 0..=1, help_heading = "Live sources")]
    wf: Option<Option<String>>,
    #[command(flatten)]
    pub common: CommonArgs,
    /// An MCP server to start and talk to over stdio
    #[arg(last = true, value_name = "COMMAND", group = "live_source")]
    program: Vec<String>,
}

#[derive(Debug, Args)]
pub struct CommonArgs {
    /// Only this capability
    #[arg(long, value_name = "NAME")]
    pub tool: Option<String>,
    /// The wf source that serves the MCP tools, as in demo.personal
    #[arg(long, value_name = "ID", value_parser = parse_id)]
    pub source_id: Option<String>,
    #[command(flatten)]
    pub request: RequestArgs,
}

/// How a server is asked.
#[derive(Debug, Args)]
pub struct RequestArgs {
    /// An HTTP header; ${VAR} is expanded. Also read from WRAPWRIGHT_HEADERS, one a line
    #[arg(
        long,
        short = 'H',
        value_name = "NAME: VALUE",
        help_heading = "Live sources"
    )]
    header: Vec<String>,
    /// How long to wait for each answer from a server
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds, help_heading = "Live sources")]
    pub timeout: Duration,
}

fn parse_seconds(text: &str) -> Result<Duration> {
    match text.strip_suffix('s').unwrap_or(text).parse() {
        Ok(seconds) if seconds > 0.0 && seconds <= LONGEST_TIMEOUT_SECONDS => {
            Ok(Duration::from_secs_f64(seconds))
        }
        _ => Err(problem!(
            "expected a number of seconds, above 0 and up to {LONGEST_TIMEOUT_SECONDS}"
        )),
    }
}

fn no_mcp_server() -> Problem {
    problem!("serve stands in front of a running MCP server, and none is given")
        .next("Give -- COMMAND, --mcp URL or --server NAME.")
}

impl RequestArgs {
    pub fn headers(&self) -> Result<Vec<(String, String)>> {
        parse_headers(self.header_lines().iter().map(String::as_str))
    }

    fn header_lines(&self) -> Vec<String> {
        let from_environment = std::env::var("WRAPWRIGHT_HEADERS").unwrap_or_default();
        let lines = from_environment
            .lines()
            .filter(|line| !line.trim().is_empty());
        lines
            .map(str::to_owned)
            .chain(self.header.iter().cloned())
            .collect()
    }
}

impl SourceArgs {
    pub fn is_live(&self) -> bool {
        self.mcp.is_some() || self.server.is_some() || self.wf.is_some() || !self.program.is_empty()
    }

    /// The headers for a wf server. Those given beside `--mcp` are that server's, and go to no other.
    pub fn wf_headers(&self) -> Result<Vec<(String, String)>> {
        if self.mcp.is_some() {
            return Ok(Vec::new());
        }
        self.common.request.headers()
    }

    /// None if no source is given. An entry that starts `serve` stands for the server behind it.
    pub fn source(&self, settings: &Settings) -> Result<Option<Source>> {
        Ok(match self.source_as_offered(settings)? {
            Some(Source::Live(server)) => Some(Source::Live(Arc::new(
                Arc::unwrap_or_clone(server).behind_serve()?,
            ))),
            other => other,
        })
    }

    pub fn source_as_offered(&self, settings: &Settings) -> Result<Option<Source>> {
        let Some(path) = &self.path else {
            return Ok(self
                .live_server(settings)?
                .map(|server| Source::Live(Arc::new(server))));
        };
        if self.is_live() {
            return Err(problem!("is given beside a live source")
                .at(path.display())
                .next("Give one source."));
        }
        let local = if path == "-" {
            Local::Stdin
        } else {
            Local::Path(path.clone())
        };
        Ok(Some(Source::Local(local)))
    }

    /// For `serve`, which stands in front of nothing else.
    pub fn mcp_server(&self, settings: &Settings) -> Result<Server> {
        match self.source_as_offered(settings)? {
            Some(Source::Live(server)) if !server.is_wf() => Ok(Arc::unwrap_or_clone(server)),
            _ => Err(no_mcp_server()),
        }
    }

    pub fn expand_variables(&mut self) -> Result<()> {
        for word in self.program.iter_mut().chain(&mut self.mcp) {
            *word = expand_typed(word)?;
        }
        Ok(())
    }

    /// The server of `serve`, without expanding any variable.
    pub fn written_server(&self) -> Result<WrittenServer> {
        if let Some(url) = &self.mcp {
            WrittenServer::url(url, &self.common.request.header_lines())
        } else if let Some(name) = &self.server {
            let configured = find_configured(name, self.config.as_deref())?;
            for note in configured.notes_on_the_choice() {
                crate::cli::warn(note.at(name));
            }
            configured.as_written()
        } else if let Some((program, args)) = self.program.split_first() {
            Ok(WrittenServer::command(program, args))
        } else {
            Err(no_mcp_server())
        }
    }

    fn live_server(&self, settings: &Settings) -> Result<Option<Server>> {
        let server = if let Some(url) = &self.mcp {
            Server::mcp(url, &self.common.request.headers()?)
        } else if let Some(name) = &self.server {
            find_configured(name, self.config.as_deref())?.resolve()
        } else if let Some(url) = &self.wf {
            Server::wf(
                url.as_deref().unwrap_or(settings.wf_url()),
                &self.wf_headers()?,
            )
        } else if !self.program.is_empty() {
            Server::command(&self.program)
        } else {
            return Ok(None);
        };
        Ok(Some(server?.with_tokens_in(settings.token_folder.clone())))
    }
}
