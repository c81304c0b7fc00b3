//! The command line, and its validation into a source.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::problem::{Result, problem};

use crate::source::{Local, Server, Source, find_server, parse_headers};
use crate::store::Settings;

const EXAMPLES: &str = "\
Examples:
  wrapwright                                    try it on the bundled examples
  wrapwright tools.json --tool search           review one tool from a file
  wrapwright -- npx -y @modelcontextprotocol/server-everything
  wrapwright --server github                    a server from your MCP configuration
  wrapwright --wf http://127.0.0.1:8765/rpc     review, apply and publish on wf
  wrapwright export tools.json --review search.review.json
  wrapwright try tools.json --review search.review.json --result reply.json
  wrapwright check tools.json wrappers/         in CI: do the reviews still fit?

Exit status: 0 done; 1 the answer is no (open decisions, drift, a failed run,
a conflict); 2 bad usage or input.";

/// Turn an MCP tool or a workflow node into a wf wrapper, a few keys at a time.
///
/// Without a command, opens the review screen. It saves NAME.patch.json and NAME.review.json once
/// every decision is made.
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub source: SourceArgs,
    /// Start from this review
    #[arg(long, value_name = "FILE")]
    pub review: Option<PathBuf>,
    /// Start with this result as a sample
    #[arg(long, value_name = "FILE")]
    pub result: Option<PathBuf>,
    /// Where to save [default: here, or beside --review]
    #[arg(long, value_name = "DIR")]
    pub out_dir: Option<PathBuf>,
    /// With --wf: open this draft workspace
    #[arg(long, value_name = "ID", requires = "wf")]
    pub workspace: Option<String>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List capabilities with their confidence and open decisions
    List {
        #[command(flatten)]
        source: SourceArgs,
        /// One JSON line for each capability; the output loads again as a source
        #[arg(long)]
        json: bool,
    },
    /// Show what the schemas suggest
    Hints {
        #[command(flatten)]
        source: SourceArgs,
        #[command(flatten)]
        workspace: WorkspaceArgs,
        /// One JSON line for each capability
        #[arg(long)]
        json: bool,
    },
    /// Turn a resolved review, or a folder of them, into a patch
    Export(ExportArgs),
    /// Run a wrapper on a recorded result, as wf would
    Try(TryArgs),
    /// Check that saved reviews still fit their capabilities
    #[command(mut_arg("path", |arg| arg.index(1)), mut_arg("reviews", |arg| arg.index(2)), mut_arg("program", |arg| arg.index(3)))]
    Check {
        #[command(flatten)]
        source: SourceArgs,
        /// Review files, or folders of them
        #[arg(value_name = "REVIEW")]
        reviews: Vec<PathBuf>,
        /// One JSON line for each review
        #[arg(long)]
        json: bool,
    },
    /// Send a resolved review to a wf server
    Apply(ApplyArgs),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Debug, Args)]
pub struct ExportArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    /// A review file, or a folder of them
    #[arg(long, value_name = "FILE")]
    pub review: PathBuf,
    #[arg(long, value_enum, default_value = "patch")]
    pub format: Format,
    #[command(flatten)]
    pub workspace: WorkspaceArgs,
    /// Write to this file; for a folder of reviews, into this folder [default: beside them]
    #[arg(short, long, value_name = "FILE", visible_alias = "out-dir")]
    pub output: Option<PathBuf>,
    /// Go ahead although the source's draft has edits that the patch replaces
    #[arg(long)]
    pub replace_edits: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// The RFC 6902 array
    Patch,
    /// The patch with its workspace and revision
    Request,
    /// The whole draft
    Draft,
}

#[derive(Debug, Args)]
pub struct TryArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    /// Run the draft that this review exports
    #[arg(
        long,
        value_name = "FILE",
        required_unless_present = "draft",
        conflicts_with = "draft"
    )]
    pub review: Option<PathBuf>,
    /// Run this draft
    #[arg(long, value_name = "FILE")]
    pub draft: Option<PathBuf>,
    /// An MCP result, or a reply of wf's capabilities.call
    #[arg(long, value_name = "FILE")]
    pub result: PathBuf,
    /// The wrapper's input [default: made up from its schema]
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Print the run as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct ApplyArgs {
    /// The wf server [default: from the settings]
    #[arg(long, value_name = "URL")]
    pub wf: Option<String>,
    /// The review to apply
    #[arg(long, value_name = "FILE")]
    pub review: PathBuf,
    #[command(flatten)]
    pub workspace: WorkspaceArgs,
    /// Also save the wrapper, at the next free version
    #[arg(long, value_name = "ARTIFACT", value_parser = parse_id)]
    pub publish: Option<String>,
    /// Go ahead although the workspace has edits that the patch replaces
    #[arg(long)]
    pub replace_edits: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub common: CommonArgs,
}

#[derive(Debug, Args)]
pub struct WorkspaceArgs {
    /// The draft workspace [default: the source's, or one named after the capability]
    #[arg(long = "workspace", value_name = "ID", value_parser = parse_id)]
    pub id: Option<String>,
    /// The workspace's revision
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub revision: Option<u64>,
}

#[derive(Debug, Args)]
pub struct SourceArgs {
    /// A JSON file, a folder of them, or - for standard input
    #[arg(value_name = "SOURCE")]
    pub path: Option<PathBuf>,
    /// An MCP server over streamable HTTP
    #[arg(
        long,
        value_name = "URL",
        group = "live",
        help_heading = "Live sources"
    )]
    mcp: Option<String>,
    /// An MCP server from the configuration of Claude, Cursor, VS Code or wf
    #[arg(
        long,
        value_name = "NAME",
        group = "live",
        help_heading = "Live sources"
    )]
    server: Option<String>,
    /// The configuration to read [default: the usual places]
    #[arg(long, value_name = "FILE", help_heading = "Live sources")]
    pub config: Option<PathBuf>,
    /// A wf server [without a URL: the one in the settings]
    #[arg(long, value_name = "URL", group = "live", num_args = 0..=1, help_heading = "Live sources")]
    wf: Option<Option<String>>,
    #[command(flatten)]
    pub common: CommonArgs,
    /// An MCP server to start and talk to over stdio
    #[arg(last = true, value_name = "COMMAND", group = "live")]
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

fn parse_id(id: &str) -> Result<String> {
    crate::wf::check_id(id).map(|()| id.to_owned())
}

fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds = text
        .strip_suffix('s')
        .unwrap_or(text)
        .parse()
        .ok()
        .filter(|seconds| *seconds > 0.0 && *seconds <= 86_400.0);
    seconds.map(Duration::from_secs_f64).ok_or(problem!(
        "expected a number of seconds, above 0 and up to 86400"
    ))
}

impl CommonArgs {
    pub fn headers(&self) -> Result<Vec<(String, String)>> {
        let from_environment = std::env::var("WRAPWRIGHT_HEADERS").unwrap_or_default();
        parse_headers(
            from_environment
                .lines()
                .chain(self.header.iter().map(String::as_str)),
        )
    }
}

impl SourceArgs {
    pub fn is_live(&self) -> bool {
        self.mcp.is_some() || self.server.is_some() || self.wf.is_some() || !self.program.is_empty()
    }

    /// None if no source is given.
    pub fn source(&self, settings: &Settings) -> Result<Option<Source>> {
        let server = match (&self.path, &self.mcp, &self.server, &self.wf) {
            (Some(path), ..) if self.is_live() => {
                return Err(problem!("is given beside a live source")
                    .at(path.display())
                    .next("Give one source."));
            }
            (Some(path), ..) => {
                return Ok(Some(Source::Local(if path.as_os_str() == "-" {
                    Local::Stdin
                } else {
                    Local::Path(path.clone())
                })));
            }
            (_, Some(url), ..) => Server::mcp(url, &self.common.headers()?)?,
            (_, _, Some(name), _) => find_server(name, self.config.as_deref())?,
            (.., Some(url)) => Server::wf(
                url.as_deref().unwrap_or(settings.wf_url()),
                &self.common.headers()?,
            )?,
            _ if self.program.is_empty() => return Ok(None),
            _ => Server::command(&self.program)?,
        };
        Ok(Some(Source::Live(Arc::new(server))))
    }
}
