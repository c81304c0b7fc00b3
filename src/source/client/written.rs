//! A server as a person wrote it, with its variables not expanded.

use std::path::{Path, PathBuf};

use reqwest::Url;
use serde_json::{Map, Value};

use super::McpClient;
use super::template::of_typed;
use crate::problem::{Result, problem};
use crate::source::find_configured;
use crate::source::server::{Endpoint, Server, StdioCommand, split_headers};
use crate::text::slug;

/// Each text in it is a template.
pub struct WrittenServer {
    pub(in crate::source) endpoint: WrittenEndpoint,
    /// None if it comes from the command line.
    pub(in crate::source) old_entry: Option<OldEntry>,
}

pub(in crate::source) enum WrittenEndpoint {
    Command(StdioCommand),
    Url {
        url: String,
        headers: Vec<(String, String)>,
    },
}

/// The entry of a configuration that `serve` is to replace.
pub(in crate::source) struct OldEntry {
    pub name: String,
    pub file: PathBuf,
    /// Whose file it is, if one of these.
    pub client: Option<McpClient>,
    /// All its keys, as they are in the file.
    pub keys: Map<String, Value>,
    /// The file's `inputs`, which VS Code asks a person for.
    pub inputs: Vec<Value>,
    pub env_file: Option<EnvFile>,
}

pub(in crate::source) struct EnvFile {
    pub path: PathBuf,
    /// The variables that come from the file and not from `env`.
    pub names: Vec<String>,
}

impl WrittenServer {
    /// It keeps the current folder, since any of its words may be a relative path.
    pub fn command(program: &str, args: &[String]) -> Self {
        Self::typed(WrittenEndpoint::Command(StdioCommand {
            program: of_typed(program),
            args: args.iter().map(|word| of_typed(word)).collect(),
            folder: std::env::current_dir().ok(),
            ..StdioCommand::default()
        }))
    }

    pub fn url(url: &str, header_lines: &[String]) -> Result<Self> {
        let lines: Vec<String> = header_lines.iter().map(|line| of_typed(line)).collect();
        Ok(Self::typed(WrittenEndpoint::Url {
            url: of_typed(url),
            headers: split_headers(lines.iter().map(String::as_str))?,
        }))
    }

    fn typed(endpoint: WrittenEndpoint) -> Self {
        Self {
            endpoint,
            old_entry: None,
        }
    }

    /// Adds what `--cwd` and `--env` say.
    pub fn started_with(mut self, folder: Option<&Path>, variables: &[(String, String)]) -> Self {
        if let WrittenEndpoint::Command(command) = &mut self.endpoint {
            command.folder = folder.map(Path::to_owned).or(command.folder.take());
            let as_template = |(name, value): &(String, String)| (name.clone(), of_typed(value));
            command.env.extend(variables.iter().map(as_template));
        }
        self
    }

    /// What to call it in a configuration.
    pub fn name(&self) -> String {
        let made_up = match (&self.old_entry, &self.endpoint) {
            (Some(entry), _) => return entry.name.clone(),
            (None, WrittenEndpoint::Command(command)) => name_of_command(command),
            (None, WrittenEndpoint::Url { url, .. }) => Url::parse(url)
                .ok()
                .and_then(|url| url.host_str().map(slug)),
        };
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-';
        made_up.map_or("server".to_owned(), |name| {
            name.replace(|c| !is_plain(c), "_")
        })
    }
}

impl Server {
    /// An entry of a configuration is read again, for its variables.
    pub fn as_written(&self) -> Result<WrittenServer> {
        if let Some((name, file)) = self.entry.as_ref().zip(self.config.as_ref()) {
            return find_configured(name, Some(file))?.as_written();
        }
        match &self.endpoint {
            Endpoint::Stdio(command) => Ok(WrittenServer::command(&command.program, &command.args)),
            Endpoint::Mcp(http) => {
                let lines = http.headers.iter().map(|(name, value)| {
                    format!("{name}: {}", String::from_utf8_lossy(value.as_bytes()))
                });
                WrittenServer::url(http.url.as_str(), &Vec::from_iter(lines))
            }
            Endpoint::Wf(_) => Err(problem!(
                "serve stands in front of an MCP server, and this is wf"
            )
            .next("Open the MCP server itself.")),
        }
    }
}

/// `npx` or `python` would not tell one server from another.
fn name_of_command(command: &StdioCommand) -> Option<String> {
    let stem_of = |word: &String| Some(Path::new(word).file_stem()?.to_string_lossy().into_owned());
    let words = [&command.program].into_iter().chain(&command.args);
    let mut stems = words
        .filter(|word| !word.contains([':', '=']))
        .filter_map(stem_of);
    let names_a_server =
        |stem: &String| !stem.starts_with('-') && (stem.contains("mcp") || stem.contains("server"));
    let is_script = |word: &&String| {
        [".py", ".js", ".mjs", ".ts"]
            .iter()
            .any(|ending| word.ends_with(ending))
    };
    let runs = command
        .args
        .iter()
        .find(is_script)
        .unwrap_or(&command.program);
    let name = stems.find(names_a_server).or_else(|| stem_of(runs))?;
    name.split('@')
        .find(|part| !part.is_empty())
        .map(str::to_owned)
}
