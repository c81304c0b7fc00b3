//! Makes a server of one entry, in whichever program's words it is written.

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use super::env_file::read_env_file;
use super::expand::{Expander, Variables};
use super::switches::Switch;
use super::{Configured, Program};
use crate::json::{take, text_at, typed};
use crate::problem::{Problem, Result, problem};
use crate::source::client::WrittenEndpoint;
use crate::source::client::template::{Reference, starts_with_a_reference};
use crate::source::secrets::SecretFinder;
use crate::source::server::{Endpoint, Server, StdioCommand};
use crate::text::shell_line;

/// In the order of Gemini CLI, whose `url` may be that of the old transport.
const URL_KEYS: [&str; 3] = ["httpUrl", "serverUrl", "url"];
/// These have no effect here. A person may count on them, so each gets a warning.
const KEYS_NOT_FOLLOWED: [&str; 10] = [
    "authProviderType",
    "http_headers_helper",
    "oauth_resource",
    "sandboxEnabled",
    "headersHelper",
    "includeTools",
    "excludeTools",
    "enabled_tools",
    "disabled_tools",
    "disabledTools",
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct ServerEntry {
    #[serde(rename = "type", alias = "kind")]
    transport: Option<String>,
    command: Option<String>,
    args: Vec<Value>,
    #[serde(alias = "environment")]
    env: BTreeMap<String, Value>,
    #[serde(rename = "envFile")]
    env_file: Option<String>,
    cwd: Option<String>,
    url: Option<String>,
    #[serde(alias = "http_headers")]
    headers: BTreeMap<String, String>,
    /// Headers, each with the name of the variable that holds its value.
    env_http_headers: BTreeMap<String, String>,
    bearer_token_env_var: Option<String>,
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
        let entry = self.in_common_words();
        let mut finder = SecretFinder::default();
        let Some(program) = text_at(&entry, "command") else {
            let url = text_at(&entry, "url").unwrap_or("(no command or url)");
            finder.url(url);
            return finder.finish_for_unexpanded().hide(url);
        };
        let listed = entry["args"].as_array().into_iter().flatten();
        let args: Vec<String> = listed.map(as_text).collect();
        finder.arguments(&args);
        let secrets = finder.finish_for_unexpanded();
        let mut words = vec![program.to_owned()];
        words.extend(args.iter().map(|arg| secrets.hide(arg)));
        shell_line(words)
    }

    /// Expands its variables, and gives the server that it describes.
    pub fn resolve(&self) -> Result<Server> {
        let server = self.server().map_err(|problem| self.in_place(problem))?;
        Ok(Server {
            label: self.name.clone(),
            // Only wf's own configuration says what wf calls the server.
            source_id: (self.context.program == Program::Wf).then(|| self.name.clone()),
            entry: Some(self.name.clone()),
            config: Some(self.file.clone()),
            notes: self.all_notes(),
            ..server
        })
    }

    /// What to know about why this entry is the one that is used.
    pub fn notes_on_the_choice(&self) -> Vec<Problem> {
        let mut notes = self.notes.clone();
        let file = self.file.display();
        if self.switch == Switch::Off {
            notes.push(problem!(
                "is switched off in {file}, and is used because you named it"
            ));
        }
        notes
    }

    fn all_notes(&self) -> Vec<Problem> {
        let mut notes = self.notes_on_the_choice();
        let file = self.file.display();
        let is_set = |key: &&str| match &self.entry[key] {
            Value::Null | Value::Bool(false) => false,
            other => other.as_array().is_none_or(|list| !list.is_empty()),
        };
        for key in KEYS_NOT_FOLLOWED.into_iter().filter(is_set) {
            notes.push(problem!("its {key} in {file} has no effect here"));
        }
        if self.entry["oauth"]["authServerMetadataUrl"].is_string() {
            notes.push(problem!(
                "its oauth.authServerMetadataUrl in {file} has no effect here"
            ));
        }
        notes
    }

    pub(super) fn in_place(&self, problem: Problem) -> Problem {
        problem.at(&self.name).at(self.file.display())
    }

    fn server(&self) -> Result<Server> {
        let mut expander = Expander::new(&self.context, Variables::ByValue);
        let (url, headers) = match self.endpoint(&mut expander)? {
            WrittenEndpoint::Command(command) => {
                return Ok(Server::stdio(command, expander.finder));
            }
            WrittenEndpoint::Url { url, headers } => (url, headers),
        };
        let sign_in = self.sign_in_options(&mut expander)?;
        let server = Server::http(Endpoint::Mcp, &url, &headers, expander.finder)?;
        Ok(Server { sign_in, ..server })
    }

    pub(super) fn endpoint(&self, expander: &mut Expander) -> Result<WrittenEndpoint> {
        if self.switch == Switch::TurnedDown {
            return Err(
                problem!("was turned down in Claude Code (disabledMcpjsonServers)")
                    .next("If you trust it, name this file with --config."),
            );
        }
        let entry = self.typed_entry()?;
        match (&entry.command, &entry.url) {
            (Some(program), _) => self
                .command(&entry, program, expander)
                .map(WrittenEndpoint::Command),
            (None, Some(url)) => Ok(WrittenEndpoint::Url {
                url: expander.expand(url)?,
                headers: entry.all_headers(expander)?,
            }),
            (None, None) if self.context.program == Program::Zed => Err(problem!(
                "is started by an extension of Zed, which alone knows its command"
            )
            .next("Give the server's command after --.")),
            (None, None) => Err(problem!("has neither a command nor a url").next("Add one.")),
        }
    }

    /// With one name for the address, without nulls, and with `command` unfolded where it is an
    /// object, as Zed had it, or a list, as opencode has it.
    fn in_common_words(&self) -> Value {
        let mut entry = self.entry.clone();
        if entry["command"].is_object() {
            entry = take(&mut entry, "command");
            entry["command"] = take(&mut entry, "path");
        }
        if let Some((program, args)) = self.entry["command"]
            .as_array()
            .and_then(|words| words.split_first())
        {
            (entry["command"], entry["args"]) = (program.clone(), args.into());
        }
        let url = URL_KEYS.iter().find_map(|key| text_at(&self.entry, key));
        if let Value::Object(members) = &mut entry {
            members.extend(url.map(|url| ("url".to_owned(), url.into())));
            // Editors write an empty command beside an address.
            members.retain(|key, value| !(value.is_null() || key == "command" && value == ""));
        }
        entry
    }

    fn typed_entry(&self) -> Result<ServerEntry> {
        // serde would quote a misplaced value, which may be a token.
        let entry: ServerEntry = typed(self.in_common_words()).map_err(|_| {
            problem!("is not a server entry").next(
                "It takes \"command\" (a string), \"args\" (a list) and \"env\" (an object), \
                 or \"url\" and \"headers\".",
            )
        })?;
        if entry.transport.as_deref() == Some("sse") {
            return Err(problem!("uses the old SSE transport")
                .next("Give the server's streamable HTTP address, with \"type\": \"http\"."));
        }
        Ok(entry)
    }

    fn command(
        &self,
        entry: &ServerEntry,
        program: &str,
        expander: &mut Expander,
    ) -> Result<StdioCommand> {
        let mut command = StdioCommand::default();
        if let Some(file) = &entry.env_file {
            let file = self.env_file_at(file)?;
            command.env = read_env_file(&file).map_err(|problem| problem.at("envFile"))?;
        }
        for (name, value) in &entry.env {
            if value.is_null() {
                command.env.remove(name);
                command.unset.push(name.clone());
            } else {
                let value = self.value_to_set(name, expander.expand(&as_text(value))?);
                command.env.insert(name.clone(), value);
            }
        }
        // With `"TOKEN": "${TOKEN}"`, the name still means the client's own variable.
        let is_own = |(name, value): &(&String, &String)| {
            Reference::alone_in(value).is_none_or(|found| found.name != *name)
        };
        let own = command.env.iter().filter(is_own);
        expander.own_names = own.map(|(name, _)| name.clone()).collect();
        command.program = expander.expand_word(program)?;
        for arg in &entry.args {
            command.args.push(expander.expand_word(&as_text(arg))?);
        }
        command.folder = match &entry.cwd {
            Some(folder) => Some(self.in_the_project(expander.expand_word(folder)?)),
            None => self
                .context
                .project
                .clone()
                .filter(|project| env::current_dir().ok().as_ref() != Some(project)),
        };
        Ok(command)
    }

    pub(super) fn env_file_at(&self, written: &str) -> Result<PathBuf> {
        let mut expander = Expander::new(&self.context, Variables::ByValue);
        Ok(self
            .context
            .workspace()
            .join(expander.expand_word(written)?))
    }

    /// VS Code adds to `PATH`, where the others replace it.
    fn value_to_set(&self, name: &str, value: String) -> String {
        let separator = if cfg!(windows) { ';' } else { ':' };
        match env::var("PATH") {
            Ok(path)
                if self.context.program == Program::VsCode && name.eq_ignore_ascii_case("PATH") =>
            {
                format!("{path}{separator}{value}")
            }
            _ => value,
        }
    }

    /// A variable that is still to be expanded most likely holds a whole path.
    fn in_the_project(&self, folder: String) -> PathBuf {
        if starts_with_a_reference(&folder) {
            return folder.into();
        }
        self.context.workspace().join(folder)
    }
}

impl ServerEntry {
    fn all_headers(&self, expander: &mut Expander) -> Result<Vec<(String, String)>> {
        let mut headers = Vec::new();
        for (name, value) in &self.headers {
            headers.push((name.clone(), expander.expand(value)?));
        }
        for (name, variable) in &self.env_http_headers {
            if expander.is_set(variable) {
                headers.push((name.clone(), expander.variable(variable, None)?));
            }
        }
        if let Some(variable) = &self.bearer_token_env_var {
            let token = expander.variable(variable, None)?;
            headers.push(("Authorization".to_owned(), format!("Bearer {token}")));
        }
        Ok(headers)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn configured(entry: Value) -> Configured {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, json!({"mcpServers": {"one": entry}}).to_string()).unwrap();
        crate::source::find_configured("one", Some(file.path())).unwrap()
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
