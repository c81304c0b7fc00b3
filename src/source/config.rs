//! Finds MCP servers in the configuration files of Claude, Cursor, VS Code and wf.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use directories::BaseDirs;
use serde::Deserialize;
use serde_json::Value;

use super::files::read_json;
use super::secrets::Secrets;
use super::server::{Endpoint, Launch, Server};
use crate::json::{text_at, typed};
use crate::problem::{Problem, Result, problem};
use crate::text::{nearest, shell_line};

/// A server as its file has it. Nothing is expanded or started until it is picked.
#[derive(Debug, Clone, PartialEq)]
pub struct Configured {
    pub name: String,
    pub file: PathBuf,
    is_wf_source: bool,
    entry: Value,
}

#[derive(Deserialize)]
struct Entry {
    #[serde(rename = "type", alias = "kind")]
    transport: Option<String>,
    command: Option<String>,
    #[serde(default)]
    args: Vec<Value>,
    #[serde(default)]
    env: BTreeMap<String, Value>,
    cwd: Option<String>,
    url: Option<String>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
}

fn usual_files() -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = [
        ".mcp.json",
        ".cursor/mcp.json",
        ".vscode/mcp.json",
        "wf.config.json",
    ]
    .map(PathBuf::from)
    .into();
    if let Some(folders) = BaseDirs::new() {
        files
            .extend([".claude.json", ".cursor/mcp.json"].map(|file| folders.home_dir().join(file)));
        files.extend(
            ["Claude/claude_desktop_config.json", "Code/User/mcp.json"]
                .map(|file| folders.config_dir().join(file)),
        );
    }
    files.retain(|file| file.is_file());
    files
}

fn servers_in(file: &Path, config: &Value) -> Vec<Configured> {
    let found = |name: &str, entry: &Value, is_wf_source| Configured {
        name: name.to_owned(),
        file: file.to_owned(),
        is_wf_source,
        entry: entry.clone(),
    };
    let here = std::env::current_dir().unwrap_or_default();
    let maps = [
        &config["projects"][&*here.to_string_lossy()]["mcpServers"],
        &config["mcpServers"],
        &config["servers"],
        &config["mcp"]["servers"],
    ];
    let named = maps
        .into_iter()
        .filter_map(Value::as_object)
        .flatten()
        .map(|(name, entry)| found(name, entry, false));
    let sources = config["server"]["sources"].as_array().into_iter().flatten();
    named
        .chain(sources.filter_map(|source| {
            Some(found(
                text_at(source, "id")?,
                source.get("transport")?,
                true,
            ))
        }))
        .collect()
}

/// The servers in `file`, or else in the usual places, nearest first; and the files that could not be read.
pub fn configured_servers(file: Option<&Path>) -> (Vec<Configured>, Vec<Problem>) {
    let (mut servers, mut problems) = (Vec::new(), Vec::new());
    for file in file.map_or_else(usual_files, |file| vec![file.to_owned()]) {
        match read_json(&file, |config| Ok(servers_in(&file, &config))) {
            Ok(found) => servers.extend(found),
            Err(problem) => problems.push(problem),
        }
    }
    (servers, problems)
}

pub fn find_server(name: &str, file: Option<&Path>) -> Result<Server> {
    let (servers, problems) = configured_servers(file);
    if let Some(server) = servers.iter().find(|server| server.name == name) {
        return server.resolve();
    }
    let missing = problem!("no server is named {name}").at(file
        .map(|file| file.display().to_string())
        .unwrap_or_default());
    Err(problems.into_iter().next().unwrap_or_else(|| {
        match nearest(name, servers.iter().map(|server| server.name.as_str())) {
            Some((near, _)) => missing.next(format_args!("The nearest is {near}.")),
            None => missing
                .next("Give a file that has mcpServers, servers or server.sources with --config."),
        }
    }))
}

fn plain(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

impl Configured {
    /// The command or the address as written, with variables unexpanded and literal secrets hidden.
    pub fn shown(&self) -> String {
        let args: Vec<String> = self.entry["args"]
            .as_array()
            .into_iter()
            .flatten()
            .map(plain)
            .collect();
        let launch = Launch {
            program: String::new(),
            args: args
                .iter()
                .filter(|arg| !arg.contains("${"))
                .cloned()
                .collect(),
            env: Vec::new(),
            folder: None,
        };
        let mut secrets = Server::stdio(launch, Secrets::default()).secrets;
        match (text_at(&self.entry, "command"), text_at(&self.entry, "url")) {
            (Some(command), _) => shell_line(
                [command.to_owned()]
                    .into_iter()
                    .chain(args.iter().map(|arg| secrets.hide(arg))),
            ),
            (None, url) => {
                secrets.add_from_url(url.unwrap_or_default());
                secrets.hide(url.unwrap_or("(no command or url)"))
            }
        }
    }

    pub fn resolve(&self) -> Result<Server> {
        let server = self
            .read()
            .map_err(|problem| problem.at(&self.name).at(self.file.display()))?;
        Ok(Server {
            label: self.name.clone(),
            source_id: self.is_wf_source.then(|| self.name.clone()),
            ..server
        })
    }

    fn read(&self) -> Result<Server> {
        // serde would quote a misplaced value, which may be a token.
        let entry: Entry = typed(self.entry.clone()).map_err(|_| {
            problem!("is not a server entry").next("It takes \"command\" (a string), \"args\" (a list) and \"env\" (an object), or \"url\" and \"headers\".")
        })?;
        let mut secrets = Secrets::from_environment();
        let mut expand = |text: &str| expand(text, Some(&self.file), &mut secrets);
        match (entry.transport.as_deref(), &entry.command, &entry.url) {
            (Some("sse"), ..) => Err(problem!("uses the old SSE transport")
                .next("Give the server's streamable HTTP address, with \"type\": \"http\".")),
            (_, Some(command), _) => {
                let launch = Launch {
                    program: expand(command)?,
                    args: entry
                        .args
                        .iter()
                        .map(|arg| expand(&plain(arg)))
                        .collect::<Result<_>>()?,
                    env: entry
                        .env
                        .iter()
                        .map(|(name, value)| Ok((name.clone(), expand(&plain(value))?)))
                        .collect::<Result<_>>()?,
                    folder: entry
                        .cwd
                        .as_deref()
                        .map(&mut expand)
                        .transpose()?
                        .map(PathBuf::from),
                };
                Ok(Server::stdio(launch, secrets))
            }
            (_, None, Some(url)) => {
                let url = expand(url)?;
                let headers: Vec<_> = entry
                    .headers
                    .iter()
                    .map(|(name, value)| Ok((name.clone(), expand(value)?)))
                    .collect::<Result<_>>()?;
                Server::http(Endpoint::Mcp, &url, &headers, secrets)
            }
            _ => Err(problem!("has neither a command nor a url").next("Add one.")),
        }
    }
}

/// Expands `${VAR}`, `${env:VAR}`, `${VAR:-default}`, `${workspaceFolder}` and `${userHome}`.
pub(super) fn expand(text: &str, file: Option<&Path>, secrets: &mut Secrets) -> Result<String> {
    let mut expanded = String::new();
    let mut rest = text;
    while let Some((before, (inside, after))) = rest
        .split_once("${")
        .and_then(|(before, open)| Some((before, open.split_once('}')?)))
    {
        let (name, default) = inside
            .split_once(":-")
            .map_or((inside, None), |(name, default)| (name, Some(default)));
        let name = name.strip_prefix("env:").unwrap_or(name);
        let value = match name {
            "workspaceFolder" => workspace_folder(file).map(|folder| folder.display().to_string()),
            "userHome" => BaseDirs::new().map(|folders| folders.home_dir().display().to_string()),
            _ if name.starts_with("input:") => {
                return Err(problem!("asks its editor for ${{{name}}}")
                    .next("Use an environment variable, as in ${env:NAME}."));
            }
            _ => std::env::var(name)
                .ok()
                .filter(|value| !value.is_empty() || default.is_none())
                .inspect(|value| secrets.add(value)),
        };
        let value = value.or(default.map(str::to_owned)).ok_or_else(|| {
            problem!("the variable {name} is not set").next("Set it and try again.")
        })?;
        expanded.extend([before, &value]);
        rest = after;
    }
    Ok(expanded + rest)
}

/// The folder that holds `.vscode` or `.cursor`, or else the current one.
fn workspace_folder(file: Option<&Path>) -> Option<PathBuf> {
    let holder = file
        .and_then(|file| std::path::absolute(file).ok())
        .and_then(|file| {
            let folder = file
                .parent()
                .filter(|folder| folder.ends_with(".vscode") || folder.ends_with(".cursor"))?;
            folder.parent().map(Path::to_owned)
        });
    holder.or_else(|| std::env::current_dir().ok())
}
