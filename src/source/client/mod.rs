//! The entry that puts `serve` in a server's place in an MCP client's configuration. See `docs/serve.md`.
//!
//! `written` is the server as a person wrote it, with a `template` wherever it uses a variable.
//! `portable` makes it start from any folder, and `secrets` puts variables in place of its secrets.
//! `launch` spells the variables as one client wants them, and `format` writes that client's file.
//! `other_keys` and `renamed` carry over the old entry's settings.

mod format;
mod launch;
mod other_keys;
mod portable;
mod renamed;
mod secrets;
pub(super) mod template;
mod wf;
mod written;

use std::str::FromStr;

use launch::Launch;
pub use renamed::Renamed;
pub use wf::ServedFrom;
pub use written::WrittenServer;
pub(super) use written::{EnvFile, OldEntry, WrittenEndpoint};

use crate::problem::{Problem, Result, problem};

const BLOCKS_ONLY_OPTION: &str = "--no-structured-content";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum McpClient {
    #[default]
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    VsCode,
    Codex,
    Gemini,
    Copilot,
    Opencode,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ClientEntry {
    /// What to paste. It holds no secret.
    pub text: String,
    /// Where it goes, what is left to do, and what could not be carried over. A sentence or two each.
    pub notes: Vec<String>,
}

impl McpClient {
    pub const ALL: [Self; 8] = [
        Self::ClaudeCode,
        Self::ClaudeDesktop,
        Self::Cursor,
        Self::VsCode,
        Self::Codex,
        Self::Gemini,
        Self::Copilot,
        Self::Opencode,
    ];

    /// As `--client` takes it.
    pub fn id(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::ClaudeDesktop => "claude-desktop",
            Self::Cursor => "cursor",
            Self::VsCode => "vscode",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Copilot => "copilot",
            Self::Opencode => "opencode",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::ClaudeDesktop => "Claude Desktop",
            Self::Cursor => "Cursor",
            Self::VsCode => "VS Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Copilot => "Copilot CLI",
            Self::Opencode => "opencode",
        }
    }

    /// Whether it would take a part of this text for a variable, and put something else in its place.
    fn would_expand(self, text: &str) -> bool {
        let starts_a_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '{';
        match self {
            Self::ClaudeDesktop | Self::Codex => false,
            Self::ClaudeCode | Self::Cursor | Self::VsCode => text.contains("${"),
            Self::Gemini | Self::Copilot => text
                .split('$')
                .skip(1)
                .any(|rest| rest.starts_with(starts_a_name)),
            Self::Opencode => text.contains("{env:") || text.contains("{file:"),
        }
    }

    fn where_to_paste(self) -> String {
        let file = match self {
            Self::ClaudeCode => ".mcp.json",
            Self::ClaudeDesktop => "claude_desktop_config.json",
            Self::Cursor => ".cursor/mcp.json",
            Self::VsCode => ".vscode/mcp.json",
            Self::Codex => "~/.codex/config.toml",
            Self::Gemini => "~/.gemini/settings.json",
            Self::Copilot => "~/.copilot/mcp-config.json",
            Self::Opencode => "opencode.json",
        };
        format!(
            "For {}, put this in {file}, or in place of the server's own entry.",
            self.name()
        )
    }
}

impl FromStr for McpClient {
    type Err = Problem;

    fn from_str(id: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|client| client.id() == id);
        found.ok_or_else(|| problem!("expected one of {}", Self::ALL.map(Self::id).join(", ")))
    }
}

impl ClientEntry {
    /// The entry with which the client starts `serve`. `options` are all but those that name the
    /// server, such as `--review` and an absolute path.
    pub fn new(
        client: McpClient,
        mut options: Vec<String>,
        server: WrittenServer,
        renamed: &[Renamed],
    ) -> Result<Self> {
        let mut notes = vec![client.where_to_paste()];
        if !options.iter().any(|word| word == "--answers") {
            options.extend(["--answers", "text"].map(str::to_owned));
        }
        if client == McpClient::Codex && !options.iter().any(|word| word == BLOCKS_ONLY_OPTION) {
            options.push(BLOCKS_ONLY_OPTION.to_owned());
            notes.push(format!(
                "It has {BLOCKS_ONLY_OPTION}, or Codex would not show a model images and files."
            ));
        }
        let name = server.name();
        let mut launch = Launch::new(Some(client), options, server)?;
        notes.extend(renamed::follow(renamed, &mut launch.other_keys));
        let text = format::stdio_entry(client, &name, &launch);
        notes.extend(launch.notes);
        Ok(Self { text, notes })
    }

    /// The entry for a `serve` that already runs at `url`.
    /// `options` are those that `serve` is to be run with.
    pub fn over_http(
        client: McpClient,
        name: &str,
        url: &str,
        has_token: bool,
        options: &[String],
    ) -> Result<Self> {
        let lacks = |option: &str| !options.iter().any(|given| given == option);
        let mut notes = vec![
            client.where_to_paste(),
            "The client does not start it: run this command without --print-config and --client first.".to_owned(),
        ];
        if lacks("--answers") {
            notes
                .push("Give it --answers text, so that a model gets text and not JSON.".to_owned());
        }
        if client == McpClient::Codex && lacks(BLOCKS_ONLY_OPTION) {
            notes.push(format!(
                "Give it {BLOCKS_ONLY_OPTION}, or Codex will not show a model images and files."
            ));
        }
        let text = format::http_entry(client, name, url, has_token)?;
        Ok(Self { text, notes })
    }
}
