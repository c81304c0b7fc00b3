//! How one client is to start `serve`, with each variable passed in the way that this client allows.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value, json};

use super::McpClient;
use super::other_keys::OtherKeys;
use super::portable::PortableServer;
use super::secrets::{NamedSecrets, is_secret};
use super::template::{Reference, fill, has_references};
use super::written::{OldEntry, WrittenEndpoint, WrittenServer};
use crate::problem::{Problem, Result};
use crate::source::config::variable_of_input;
use crate::source::{absolute, leads_back};
use crate::text::shell_line;

/// `serve` finds its sign-ins through this, where it is set.
const DATA_FOLDER_VARIABLE: &str = "XDG_DATA_HOME";
const ALWAYS_SET: [&str; 2] = ["HOME", "PATH"];

#[derive(Default)]
pub struct Launch {
    pub command: String,
    pub args: Vec<String>,
    pub env: IndexMap<String, String>,
    /// The variables that Codex is to pass on from its own.
    pub env_vars: IndexSet<String>,
    /// The questions that VS Code is to ask, by their ids.
    pub inputs: IndexMap<String, Value>,
    pub other_keys: Map<String, Value>,
    pub notes: Vec<String>,
}

struct LaunchBuilder {
    launch: Launch,
    /// None for wf, which like Claude Desktop expands nothing.
    client: Option<McpClient>,
    secrets: NamedSecrets,
    old_inputs: Vec<Value>,
    /// The variables that the person must set, or write in.
    needed: IndexSet<String>,
    /// The variables whose present value or default is written in their place.
    written_in: IndexSet<String>,
    /// The texts in which the client would see a variable where none is meant.
    misread: IndexSet<String>,
}

impl Launch {
    /// An old entry is spelled out and not named, since this one is to replace it.
    pub fn new(
        client: Option<McpClient>,
        options: Vec<String>,
        server: WrittenServer,
    ) -> Result<Self> {
        let mut portable = PortableServer::new(&server.endpoint);
        let mut launch = Self {
            command: absolute(&std::env::current_exe().map_err(Problem::from_error)?),
            args: [vec!["serve".to_owned()], options].concat(),
            ..Self::default()
        };
        if let Some(old) = &server.old_entry {
            launch.take_over(old, &server.endpoint, client)?;
            launch.keep_env_file(old, client, &mut portable);
        }
        let secrets = portable.name_the_secrets();
        launch.notes.extend(sign_in_note(&server, &portable));
        let builder = LaunchBuilder {
            launch,
            client,
            secrets,
            old_inputs: server.old_entry.map(|old| old.inputs).unwrap_or_default(),
            needed: IndexSet::new(),
            written_in: IndexSet::new(),
            misread: IndexSet::new(),
        };
        Ok(builder.build(&portable))
    }

    fn take_over(
        &mut self,
        old: &OldEntry,
        endpoint: &WrittenEndpoint,
        client: Option<McpClient>,
    ) -> Result<()> {
        if let WrittenEndpoint::Command(command) = endpoint {
            if command.arguments_of_serve().is_some() {
                let advice = "To change its options, edit that entry. For a new one, give the server's own command after --.";
                return Err(leads_back().at(&old.name).next(advice));
            }
            let unset =
                |name| format!("Not carried over: the old entry keeps {name} from the server.");
            self.notes.extend(command.unset.iter().map(unset));
        }
        let passes_through = self.args.iter().any(|word| word == "--pass-through");
        let other = OtherKeys::of(old, client, passes_through);
        self.other_keys = other.kept;
        self.args.extend(other.options);
        self.notes.extend(other.notes);
        Ok(())
    }

    /// For any other client, the file's variables stay in `env`.
    fn keep_env_file(
        &mut self,
        old: &OldEntry,
        client: Option<McpClient>,
        server: &mut PortableServer,
    ) {
        if let (Some(file), Some(McpClient::VsCode | McpClient::Cursor)) = (&old.env_file, client) {
            self.other_keys
                .insert("envFile".to_owned(), absolute(&file.path).into());
            server.env.retain(|name, _| !file.names.contains(name));
        }
    }
}

fn sign_in_note(server: &WrittenServer, portable: &PortableServer) -> Option<String> {
    let WrittenEndpoint::Url { headers, .. } = &server.endpoint else {
        return None;
    };
    if headers
        .iter()
        .any(|(name, _)| name.eq_ignore_ascii_case("authorization"))
    {
        return None;
    }
    let mut words = vec![env!("CARGO_PKG_NAME").to_owned(), "login".to_owned()];
    match &server.old_entry {
        Some(old) => words
            .extend(["--server", &old.name, "--config", &absolute(&old.file)].map(str::to_owned)),
        None => words.extend(
            portable
                .words
                .iter()
                .map(|word| fill(word, |found| found.in_braces())),
        ),
    }
    let login = shell_line(words);
    Some(format!(
        "If the server needs a sign-in, run `{login}` first. serve cannot use the client's."
    ))
}

impl LaunchBuilder {
    fn build(mut self, server: &PortableServer) -> Launch {
        for (name, template) in &server.env {
            self.set(name, template);
            if self.secrets.would_go_unnoticed(name, template) {
                self.launch
                    .args
                    .extend(["--secret".to_owned(), name.clone()]);
            }
        }
        let mut words = Vec::from_iter(server.folder.iter().flat_map(|folder| ["--cwd", folder]));
        words.extend(server.words.iter().map(String::as_str));
        if self.client == Some(McpClient::Codex) && words.iter().any(|word| has_references(word)) {
            self.launch.args.push("--expand".to_owned());
        }
        for word in words {
            let spelled = self.spell(word);
            self.launch.args.push(spelled);
        }
        for header in &server.headers {
            self.add_header(header);
        }
        if server.words.first().is_some_and(|option| option == "--mcp") {
            self.keep_the_data_folder();
        }
        self.add_notes();
        self.launch
    }

    /// Gives the server a variable.
    fn set(&mut self, name: &str, template: &str) {
        let spelled = self.spell(template);
        if self.client != Some(McpClient::Codex) || !has_references(template) {
            self.launch.env.insert(name.to_owned(), spelled);
            return;
        }
        // Codex passes a variable on only under its own name, and `serve` must do the rest.
        let is_itself =
            |found: Reference| found.name == name && found.default.is_none_or(str::is_empty);
        if !Reference::alone_in(template).is_some_and(is_itself) {
            self.launch
                .args
                .extend(["--env".to_owned(), format!("{name}={spelled}")]);
        }
    }

    /// `serve` expands a header itself. That keeps a token off its command line, where the client allows it.
    fn add_header(&mut self, template: &str) {
        let header = fill(template, |found| {
            match self.client {
                Some(McpClient::Codex) => _ = self.value_of(found),
                _ => self.set(found.name, &found.as_template()),
            }
            found.in_braces()
        });
        self.launch.args.extend(["--header".to_owned(), header]);
    }

    /// These clients give a server only a few of their own variables.
    fn keep_the_data_folder(&mut self) {
        if let None | Some(McpClient::Codex | McpClient::ClaudeDesktop | McpClient::Copilot) =
            self.client
            && let Ok(folder) = std::env::var(DATA_FOLDER_VARIABLE)
        {
            self.launch
                .env
                .insert(DATA_FOLDER_VARIABLE.to_owned(), folder);
        }
    }

    fn spell(&mut self, template: &str) -> String {
        let plain = fill(template, |_| " ".to_owned());
        if self
            .client
            .is_some_and(|client| client.would_expand(&plain))
        {
            self.misread
                .insert(fill(template, |found| found.in_braces()));
        }
        fill(template, |found| self.value_of(found))
    }

    fn value_of(&mut self, found: Reference) -> String {
        let name = found.name;
        if let Some(id) = self.input_for(name) {
            return format!("${{input:{id}}}");
        }
        if let Some(value) = self.value_to_write_in(found) {
            self.written_in.insert(name.to_owned());
            return value;
        }
        let is_there = found.default.is_some() || ALWAYS_SET.contains(&name);
        if !is_there || self.expands_nothing() {
            self.needed.insert(name.to_owned());
        }
        if self.client == Some(McpClient::Codex) {
            self.launch.env_vars.insert(name.to_owned());
        }
        found.spelled_for(self.client.unwrap_or(McpClient::ClaudeDesktop))
    }

    fn expands_nothing(&self) -> bool {
        matches!(self.client, None | Some(McpClient::ClaudeDesktop))
    }

    /// For a client that has no way to say this reference.
    fn value_to_write_in(&self, found: Reference) -> Option<String> {
        let now = std::env::var(found.name)
            .ok()
            .filter(|value| !value.is_empty());
        let has_no_defaults = matches!(
            self.client,
            Some(McpClient::Cursor | McpClient::VsCode | McpClient::Opencode)
        );
        match now {
            _ if self.secrets.written_out.contains(found.name) => None,
            Some(value) if self.expands_nothing() && !is_secret(found.name, &value) => Some(value),
            None if self.expands_nothing() || has_no_defaults => found.default.map(str::to_owned),
            _ => None,
        }
    }

    /// VS Code asks for a secret once, and keeps it safe. This gives the id of that question.
    fn input_for(&mut self, name: &str) -> Option<String> {
        if self.client != Some(McpClient::VsCode) {
            return None;
        }
        let is_for_it = |input: &&Value| {
            input["id"]
                .as_str()
                .is_some_and(|id| variable_of_input(id) == name)
        };
        let secrets = &self.secrets;
        let is_secret =
            secrets.written_out.contains(name) || secrets.from_the_environment.contains(name);
        let new =
            || json!({"type": "promptString", "id": name, "description": name, "password": true});
        let old = self.old_inputs.iter().find(is_for_it).cloned();
        let mut input = old.or_else(|| is_secret.then(new))?;
        if input["password"] == true {
            input.as_object_mut()?.shift_remove("default");
        }
        let id = input["id"].as_str()?.to_owned();
        self.launch.inputs.insert(id.clone(), input);
        Some(id)
    }

    fn add_notes(&mut self) {
        let client = self.client.map_or("wf", McpClient::name);
        let names = |names: &IndexSet<String>| Vec::from_iter(names.iter().cloned()).join(", ");
        let expands_nothing = self.expands_nothing();
        let mut note = |about: &IndexSet<String>, words: String| {
            if !about.is_empty() {
                self.launch
                    .notes
                    .push(format!("{words}: {}.", names(about)));
            }
        };
        note(
            &self.secrets.written_out,
            "Secrets are not printed. These names stand for them".to_owned(),
        );
        note(
            &self.needed,
            match expands_nothing {
                true => format!(
                    "{client} expands no variables. Write each value in place of its <NAME>"
                ),
                false => {
                    format!("Set these variables where {client} starts, or write their values in")
                }
            },
        );
        note(
            &self.written_in,
            format!("{client} cannot expand these, so their present values are written in"),
        );
        note(
            &self.misread,
            format!(
                "{client} will take a part of these for a variable, and change it. Put each in a variable"
            ),
        );
        note(
            &self.launch.inputs.keys().cloned().collect(),
            "VS Code keeps a server from Copilot's agent while it has ${input:…}. For that, use --client copilot, or write ${env:NAME} for".to_owned(),
        );
    }
}
