//! Finds MCP servers in the configuration files of Claude, Cursor, VS Code and wf.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use directories::BaseDirs;
use serde::Deserialize;
use serde_json::Value;

use super::expand::Expander;
use super::files::read_json;
use super::secrets::SecretFinder;
use super::server::{Endpoint, Server, StdioCommand};
use crate::json::{text_at, typed};
use crate::problem::{Problem, Result, problem};
use crate::text::{nearest_name, shell_line};

const FILES_HERE: [&str; 4] = [
    ".mcp.json",
    ".cursor/mcp.json",
    ".vscode/mcp.json",
    "wf.config.json",
];
const FILES_IN_HOME: [&str; 2] = [".claude.json", ".cursor/mcp.json"];
const FILES_IN_CONFIG: [&str; 2] = ["Claude/claude_desktop_config.json", "Code/User/mcp.json"];

/// A server as its file has it. Nothing is expanded or started until it is picked.
#[derive(Debug, Clone, PartialEq)]
pub struct Configured {
    pub name: String,
    pub file: PathBuf,
    /// Only wf's own configuration says what wf calls the server.
    source_id: Option<String>,
    entry: Value,
}

#[derive(Deserialize)]
struct ServerEntry {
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

/// The servers in `file`, or else in the usual places, nearest first; and the files that could not be read.
pub fn configured_servers(file: Option<&Path>) -> (Vec<Configured>, Vec<Problem>) {
    let files = match file {
        Some(file) => vec![file.to_owned()],
        None => usual_files(),
    };
    let mut servers = Vec::new();
    let mut problems = Vec::new();
    for file in files {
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
    // The server may well be in the file that could not be read.
    if let Some(problem) = problems.into_iter().next() {
        return Err(problem);
    }
    let mut missing = problem!("no server is named {name}");
    if let Some(file) = file {
        missing = missing.at(file.display());
    }
    let names = servers.iter().map(|server| server.name.as_str());
    Err(match nearest_name(name, names) {
        Some(near) => missing.next(format_args!("The nearest is {}.", near.name)),
        None => missing
            .next("Give a file that has mcpServers, servers or server.sources with --config."),
    })
}

fn usual_files() -> Vec<PathBuf> {
    let mut files = Vec::from(FILES_HERE.map(PathBuf::from));
    if let Some(folders) = BaseDirs::new() {
        files.extend(FILES_IN_HOME.map(|file| folders.home_dir().join(file)));
        files.extend(FILES_IN_CONFIG.map(|file| folders.config_dir().join(file)));
    }
    files.retain(|file| file.is_file());
    files
}

fn servers_in(file: &Path, config: &Value) -> Vec<Configured> {
    let here = std::env::current_dir().unwrap_or_default();
    let maps_by_name = [
        &config["projects"][&*here.to_string_lossy()]["mcpServers"],
        &config["mcpServers"],
        &config["servers"],
        &config["mcp"]["servers"],
    ];
    let mut servers = Vec::new();
    for map in maps_by_name.into_iter().filter_map(Value::as_object) {
        servers.extend(map.iter().map(|(name, entry)| Configured {
            name: name.clone(),
            file: file.to_owned(),
            source_id: None,
            entry: entry.clone(),
        }));
    }
    for wf_source in config["server"]["sources"].as_array().into_iter().flatten() {
        if let Some(id) = text_at(wf_source, "id")
            && let Some(transport) = wf_source.get("transport")
        {
            servers.push(Configured {
                name: id.to_owned(),
                file: file.to_owned(),
                source_id: Some(id.to_owned()),
                entry: transport.clone(),
            });
        }
    }
    servers
}

/// People write numbers and booleans where a command takes text.
fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

impl Configured {
    /// The command or the address as written, with variables unexpanded and literal secrets hidden.
    pub fn shown(&self) -> String {
        let mut finder = SecretFinder::default();
        let Some(program) = text_at(&self.entry, "command") else {
            let url = text_at(&self.entry, "url").unwrap_or("(no command or url)");
            finder.url(url);
            return finder.finish_for_unexpanded().hide(url);
        };
        let listed = self.entry["args"].as_array().into_iter().flatten();
        let args: Vec<String> = listed.map(as_text).collect();
        finder.arguments(&args);
        let secrets = finder.finish_for_unexpanded();
        let mut words = vec![program.to_owned()];
        words.extend(args.iter().map(|arg| secrets.hide(arg)));
        shell_line(words)
    }

    /// Expands its variables, and gives the server that it describes.
    pub fn resolve(&self) -> Result<Server> {
        let server = self
            .read_entry()
            .map_err(|problem| problem.at(&self.name).at(self.file.display()))?;
        Ok(Server {
            label: self.name.clone(),
            source_id: self.source_id.clone(),
            entry: Some(self.name.clone()),
            config: Some(self.file.clone()),
            ..server
        })
    }

    fn read_entry(&self) -> Result<Server> {
        // serde would quote a misplaced value, which may be a token.
        let entry: ServerEntry = typed(self.entry.clone()).map_err(|_| {
            problem!("is not a server entry").next(
                "It takes \"command\" (a string), \"args\" (a list) and \"env\" (an object), \
                 or \"url\" and \"headers\".",
            )
        })?;
        if entry.transport.as_deref() == Some("sse") {
            return Err(problem!("uses the old SSE transport")
                .next("Give the server's streamable HTTP address, with \"type\": \"http\"."));
        }
        let mut finder = SecretFinder::from_environment();
        let mut expander = Expander {
            file: Some(&self.file),
            finder: &mut finder,
        };
        if let Some(program) = &entry.command {
            let command = entry.stdio_command(program, &mut expander)?;
            return Ok(Server::stdio(command, finder));
        }
        let Some(url) = &entry.url else {
            return Err(problem!("has neither a command nor a url").next("Add one."));
        };
        let url = expander.expand(url)?;
        let mut headers = Vec::new();
        for (name, value) in entry.headers {
            headers.push((name, expander.expand(&value)?));
        }
        Server::http(Endpoint::Mcp, &url, &headers, finder)
    }
}

impl ServerEntry {
    fn stdio_command(&self, program: &str, expander: &mut Expander) -> Result<StdioCommand> {
        let mut command = StdioCommand {
            program: expander.expand(program)?,
            args: Vec::new(),
            env: BTreeMap::new(),
            folder: None,
        };
        for arg in &self.args {
            command.args.push(expander.expand(&as_text(arg))?);
        }
        for (name, value) in &self.env {
            command
                .env
                .insert(name.clone(), expander.expand(&as_text(value))?);
        }
        if let Some(folder) = &self.cwd {
            command.folder = Some(expander.expand(folder)?.into());
        }
        Ok(command)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn configured(entry: Value) -> Configured {
        servers_in(
            Path::new("mcp.json"),
            &json!({"mcpServers": {"one": entry}}),
        )
        .remove(0)
    }

    #[test]
    fn an_entry_is_shown_with_its_variables_and_without_its_secrets() {
        let args = [
            "--token",
            "${TOKEN}",
            "serve-all",
            "--api-key",
            "open-sesame",
        ];
        let shown = configured(json!({"command": "run", "args": args})).shown();
        assert_eq!(
            shlex::split(&shown).unwrap(),
            [
                "run",
                "--token",
                "${TOKEN}",
                "serve-all",
                "--api-key",
                "[hidden]"
            ]
        );
    }

    #[test]
    fn an_expanded_value_is_judged_by_the_name_of_its_variable() {
        let args = ["${UNSET_REGION:-eu-north-1}", "${UNSET_TOKEN:-open-sesame}"];
        let server = configured(json!({"command": "run", "args": args}))
            .resolve()
            .unwrap();
        assert_eq!(
            server.secrets.hide("eu-north-1 open-sesame"),
            "eu-north-1 [hidden]"
        );
    }
}
