//! The command line.

mod serve;
mod source;

use std::path::PathBuf;

use clap::{Arg, Args, Parser, Subcommand, ValueEnum};

use crate::capability::Capability;
use crate::plan::AnswerForm;
use crate::problem::Result;
use crate::wf::{WorkspaceRef, WrapperName};

pub use serve::{Passable, SERVE_TIMEOUT_SECONDS, ServeArgs};
pub use source::{CommonArgs, RequestArgs, SourceArgs};

const EXAMPLES: &str = "\
Examples:
  wrapwright                                    try it on the bundled examples
  wrapwright tools.json --tool search           review one tool from a file
  wrapwright -- npx -y @modelcontextprotocol/server-everything
  wrapwright --server github                    a server from your MCP configuration
  wrapwright --wf http://127.0.0.1:8765/rpc     review, apply and publish on wf
  wrapwright export tools.json --review search.review.json
  wrapwright try tools.json --review search.review.json --result result.json
  wrapwright serve --review wrappers/ --print-config -- npx -y some-server
  wrapwright apply --review wrappers/ --publish-all
  wrapwright run search '{\"query\": \"x\"}'       a published wrapper, on wf
  wrapwright check tools.json wrappers/         in CI: do the reviews still fit?

Exit status: 0 done; 1 the answer is no (open decisions, drift, a failed run,
a conflict); 2 bad usage or input.";

/// Turn an MCP tool or a workflow node into a clean wrapper, a few keys at a time.
///
/// Without a command, opens the review screen. It saves NAME.patch.json and NAME.review.json once
/// every decision is made. A wrapper runs as an MCP tool with `serve`, or from its patch on wf, a
/// workflow engine.
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub screen: ScreenArgs,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List capabilities with their confidence and open decisions
    List(ListArgs),
    /// Show what the schemas suggest
    Hints(HintsArgs),
    /// Turn a resolved review, or a folder of them, into a patch
    Export(ExportArgs),
    /// Run a wrapper on a recorded result, or on the real tool
    Try(TryArgs),
    /// Check that saved reviews still fit their tools and their saved samples
    #[command(mut_arg("path", |arg| arg.index(1)), mut_arg("reviews", |arg| arg.index(2)), mut_arg("program", |arg| arg.index(3)))]
    Check(CheckArgs),
    /// Send a resolved review, or a folder of them, to a wf server
    Apply(ApplyArgs),
    /// Run a published wrapper on wf, and show its outcome
    Run(RunArgs),
    /// Offer reviewed wrappers as MCP tools, in front of their server
    #[command(
        mut_arg("timeout", |arg| arg.default_value(SERVE_TIMEOUT_SECONDS)),
        mut_arg("wf", |arg| arg.hide(true)),
        mut_arg("path", |arg| arg.index(1).hide(true)),
        mut_arg("program", |arg| arg.index(2))
    )]
    Serve(ServeArgs),
    /// Sign in to a hosted MCP server, in the browser
    #[command(mut_args = hide_all_but_the_server)]
    Login(LoginArgs),
    /// Forget the sign-in to a hosted MCP server
    #[command(mut_args = hide_all_but_the_server, mut_arg("timeout", |arg| arg.hide(true)), mut_arg("header", |arg| arg.hide(true)))]
    Logout(SourceArgs),
    /// Print a JSON Schema of the review file
    Schema,
    /// Print a skill with which a coding agent can draft a wrapper
    Skill,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Debug, Args)]
pub struct ScreenArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    /// Start from this review
    #[arg(long, value_name = "FILE")]
    pub review: Option<PathBuf>,
    /// Start with this result, or these JSON Lines of calls, as samples
    #[arg(long, value_name = "FILE")]
    pub result: Option<PathBuf>,
    /// Where to save [default: here, or beside --review]
    #[arg(long, value_name = "DIR")]
    pub out_dir: Option<PathBuf>,
    /// With --wf: open this draft workspace
    #[arg(long, value_name = "ID", requires = "wf")]
    pub workspace: Option<String>,
}

#[derive(Debug, Args)]
pub struct ListArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    /// Recorded calls, to list first the tools that a wrapper would help most
    #[arg(long, value_name = "FILE")]
    pub result: Vec<PathBuf>,
    /// One JSON line for each capability; the output loads again as a source
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct HintsArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    #[command(flatten)]
    pub workspace: WorkspaceArgs,
    /// A real result, or JSON Lines of calls, to learn from
    #[arg(long, value_name = "FILE")]
    pub result: Vec<PathBuf>,
    /// One JSON line for each capability
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct CheckArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    /// Review files, or folders of them [default: those that the entry of --server serves]
    #[arg(value_name = "REVIEW")]
    pub reviews: Vec<PathBuf>,
    /// Call the tool again with each saved sample's arguments, if it is read-only
    #[arg(long)]
    pub live: bool,
    /// Replay these recorded calls, and fail if a wrapper does not expect a result
    #[arg(long, value_name = "FILE")]
    pub result: Vec<PathBuf>,
    /// Take the samples' changed answers as the expected ones, and record their fields and the tool's schemas
    #[arg(long, conflicts_with = "live")]
    pub accept: bool,
    /// One JSON line for each review
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct ExportArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    /// A review file, or a folder of them
    #[arg(long, value_name = "FILE")]
    pub review: PathBuf,
    #[arg(long, value_enum, default_value = "patch")]
    pub format: ExportFormat,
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
pub enum ExportFormat {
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
    /// Run the wrapper of this review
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
    /// An MCP result, a result of wf's capabilities.call, or JSON Lines of calls
    #[arg(long, value_name = "FILE", required_unless_present = "live")]
    pub result: Option<PathBuf>,
    /// Really call the tool, once, in place of reading a result
    #[arg(long, conflicts_with_all = ["result", "draft"])]
    pub live: bool,
    /// The wrapper's input [default: the call's own, or else made up; {} with --live]
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Print the run as JSON
    #[arg(long)]
    pub json: bool,
    /// With text, print only the answer, as serve writes it for a model
    #[arg(
        long,
        value_name = "FORM",
        default_value = "data",
        conflicts_with = "draft"
    )]
    pub answers: AnswerForm,
}

#[derive(Debug, Args)]
pub struct LoginArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    /// A scope to ask for, beside those granted before; may be repeated [default: those that the server names]
    #[arg(long, value_name = "SCOPE")]
    pub scope: Vec<String>,
    /// A client that you have registered. Its secret, if any, goes in WRAPWRIGHT_CLIENT_SECRET
    #[arg(long, value_name = "ID")]
    pub client_id: Option<String>,
    /// The port of http://127.0.0.1:PORT/callback, where the browser is sent back [default: any]
    #[arg(long)]
    pub port: Option<u16>,
    /// Where the browser is sent back, for a client that is registered with another address
    #[arg(long, value_name = "URL")]
    pub redirect_uri: Option<reqwest::Url>,
    /// Trust an authorization server that gives itself this name, as one with many tenants does
    #[arg(long, value_name = "ISSUER")]
    pub accept_issuer: Option<String>,
    /// Only print the address to visit
    #[arg(long)]
    pub no_browser: bool,
}

#[derive(Debug, Args)]
pub struct ApplyArgs {
    /// The wf server [default: from the settings]
    #[arg(long, value_name = "URL")]
    pub wf: Option<String>,
    /// The review to apply, or a folder of them
    #[arg(long, value_name = "FILE")]
    pub review: PathBuf,
    #[command(flatten)]
    pub workspace: WorkspaceArgs,
    /// Also save the wrapper under this id, at the next free version if it has changed
    #[arg(long, value_name = "ARTIFACT", value_parser = parse_id)]
    pub publish: Option<String>,
    /// As --publish, with each wrapper under its own name
    #[arg(long, conflicts_with = "publish")]
    pub publish_all: bool,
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
pub struct RunArgs {
    /// Its id, for the newest version, or workflow.ID.vN
    #[arg(value_name = "WRAPPER")]
    pub wrapper: WrapperName,
    /// Its input, as a JSON object [default: {}]
    #[arg(value_name = "JSON", conflicts_with = "input")]
    pub written_input: Option<String>,
    /// Read its input from a file
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// The wf server [default: from the settings]
    #[arg(long, value_name = "URL")]
    pub wf: Option<String>,
    /// Print the run as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub request: RequestArgs,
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

/// A sign-in is to an address, and has nothing to do with files, commands or tools.
fn hide_all_but_the_server(arg: Arg) -> Arg {
    let is_hidden = ["path", "program", "tool", "source_id"].contains(&arg.get_id().as_str());
    arg.hide(is_hidden)
}

fn parse_id(id: &str) -> Result<String> {
    crate::wf::check_id(id).map(|()| id.to_owned())
}

impl WorkspaceArgs {
    pub fn or_that_of(&self, capability: &Capability) -> WorkspaceRef {
        let own = WorkspaceRef::of(capability);
        WorkspaceRef {
            workspace_id: self.id.clone().unwrap_or(own.workspace_id),
            revision: self.revision.unwrap_or(own.revision),
        }
    }
}
