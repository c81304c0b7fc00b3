//! The arguments of `serve`.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::SourceArgs;
use crate::plan::AnswerForm;
use crate::problem::{Result, problem};
use crate::source::{McpClient, Server, expand_typed};
use crate::store::Settings;

/// Longer than for other commands: the client decides how long a call is worth waiting for.
pub const SERVE_TIMEOUT_SECONDS: &str = "300";

#[derive(Debug, Args)]
pub struct ServeArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    /// A review file, or a folder of them; may be repeated
    #[arg(long, value_name = "FILE", required_unless_present = "pass_through")]
    pub review: Vec<PathBuf>,
    /// Also offer the tools that have no review, as they are, and all that --pass can name
    #[arg(long)]
    pub pass_through: bool,
    /// Leave these tools out of --pass-through, as in 'delete_*'; may be repeated
    #[arg(long, value_name = "GLOB", requires = "pass_through")]
    pub hide: Vec<String>,
    /// Pass these on from the server, as in resources,prompts
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    pub pass: Vec<Passable>,
    /// The form of a wrapper's answers [default: data; text with --print-config]
    #[arg(long, value_name = "FORM")]
    pub answers: Option<AnswerForm>,
    /// Answer with text and blocks only, for clients such as Codex that would drop the blocks
    #[arg(long)]
    pub no_structured_content: bool,
    /// Add each call of the server to this file, to review from with --result
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Serve over HTTP at /mcp, as in 127.0.0.1:8900 [default: over stdio]
    #[arg(long, value_name = "ADDRESS", value_parser = parse_address)]
    pub http: Option<SocketAddr>,
    /// With --http: a name that clients reach it by; may be repeated
    #[arg(long, value_name = "HOST", requires = "http")]
    pub allow_host: Vec<String>,
    /// Run the server's command in this folder
    #[arg(long, value_name = "DIR", help_heading = "Live sources")]
    pub cwd: Option<PathBuf>,
    /// A variable for the server's command; ${VAR} is expanded. May be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_variable, help_heading = "Live sources")]
    pub env: Vec<(String, String)>,
    /// A variable that holds a secret, although its name does not say so; may be repeated
    #[arg(long, value_name = "NAME", help_heading = "Live sources")]
    pub secret: Vec<String>,
    /// Expand ${VAR} in the server's command, URL and folder, for a client that does not
    #[arg(long, help_heading = "Live sources")]
    pub expand: bool,
    /// Print the entry for an MCP client's configuration, and start nothing
    #[arg(long)]
    pub print_config: bool,
    /// With --print-config: claude-code, claude-desktop, cursor, vscode, codex, gemini, copilot or opencode [default: claude-code]
    #[arg(long, value_name = "NAME", requires = "print_config")]
    pub client: Option<McpClient>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Passable {
    Resources,
    Prompts,
    Instructions,
}

impl ServeArgs {
    pub fn passes(&self, what: Passable) -> bool {
        self.pass_through || self.pass.contains(&what)
    }

    /// The server, with what `--expand`, `--env` and `--cwd` say.
    pub fn server(&mut self, settings: &Settings) -> Result<Server> {
        if self.expand {
            self.source.expand_variables()?;
            if let Some(folder) = self.cwd.as_deref().and_then(|folder| folder.to_str()) {
                self.cwd = Some(expand_typed(folder)?.into());
            }
        }
        let mut server = self.source.mcp_server(settings)?;
        for (name, value) in &self.env {
            server.set_variable(name, expand_typed(value)?);
        }
        self.secret
            .iter()
            .for_each(|name| server.treat_as_secret(name));
        Ok(server.started_in(self.cwd.clone()))
    }
}

fn parse_variable(text: &str) -> Result<(String, String)> {
    let pair = text.split_once('=').filter(|(name, _)| !name.is_empty());
    let (name, value) = pair.ok_or_else(|| problem!("expected NAME=VALUE"))?;
    Ok((name.to_owned(), value.to_owned()))
}

/// A port alone is one of loopback.
fn parse_address(text: &str) -> Result<SocketAddr> {
    if let Ok(port) = text.trim_start_matches(':').parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let found = text.to_socket_addrs().into_iter().flatten();
    found
        .min_by_key(SocketAddr::is_ipv6)
        .ok_or_else(|| problem!("expected a port, or an address and a port such as 127.0.0.1:8900"))
}
