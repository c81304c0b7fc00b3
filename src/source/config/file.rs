//! Finds the entries in one configuration, and works out whose it is.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::places::{home, project_folders};
use super::switches::Switch;
use super::{Configured, EntryContext, Program};
use crate::json::{self, text_at};
use crate::problem::{Result, problem};
use crate::source::foreign::or_name_the_format;
use crate::source::{read_json, read_with};

/// Where the programs keep their entries by name.
const LISTS: [&str; 5] = [
    "/mcpServers",
    "/servers",
    "/mcp/servers",
    "/mcp_servers",
    "/context_servers",
];
const PLUGIN_FOLDER: &str = ".claude-plugin";
const FILES_OF_A_PROJECT: [&str; 4] = [
    ".mcp.json",
    "wf.config.json",
    "opencode.json",
    "opencode.jsonc",
];
const FOLDERS_IN_A_PROJECT: [&str; 7] = [
    ".github",
    ".opencode",
    ".vscode",
    ".cursor",
    ".gemini",
    ".codex",
    ".zed",
];

pub(super) struct ConfigFile {
    pub path: PathBuf,
    pub part: Part,
}

/// Claude Code keeps two scopes in one file, and a third ranks between them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Whole,
    OfThisProject,
    OfEveryProject,
}

impl ConfigFile {
    pub fn whole(path: PathBuf) -> Self {
        Self {
            path,
            part: Part::Whole,
        }
    }

    pub fn servers(&self) -> Result<Vec<Configured>> {
        let config = read_with(&self.path, |text| self.parse(text))?;
        let absolute = std::path::absolute(&self.path).unwrap_or_else(|_| self.path.clone());
        let context = context_of(&absolute, &config);
        let own = project_folders()
            .into_iter()
            .find_map(|folder| Some((of_project(&config, &folder)?, folder)));
        let mut servers = Vec::new();
        if let Some((section, folder)) = own.as_ref().filter(|_| self.part != Part::OfEveryProject)
        {
            let context = EntryContext {
                project: Some(folder.clone()),
                ..context.clone()
            };
            servers.extend(self.entries(listed(section), &context));
        }
        if self.part != Part::OfThisProject {
            servers.extend(self.entries(listed(&config), &context));
            servers.extend(self.entries(named_by_a_plugin(&config, &context)?, &context));
        }
        Ok(servers)
    }

    fn parse(&self, text: &str) -> Result<Value> {
        if self
            .path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        {
            return parse_toml(text);
        }
        // Editors create the file before there is anything to put in it.
        if text.trim().is_empty() {
            return Ok(Value::Null);
        }
        let wanted = "Write the entry as JSON under \"mcpServers\", or give its command after --.";
        or_name_the_format(json::parse_rounding(text, 1), text, wanted)
    }

    fn entries(&self, entries: Vec<NamedEntry>, context: &EntryContext) -> Vec<Configured> {
        let switch_of = |entry: &Value| match entry["disabled"] == true || entry["enabled"] == false
        {
            true => Switch::Off,
            false => Switch::On,
        };
        let configured = |NamedEntry { name, entry }| Configured {
            name,
            file: self.path.clone(),
            context: context.clone(),
            switch: switch_of(&entry),
            entry,
            notes: Vec::new(),
        };
        entries.into_iter().map(configured).collect()
    }
}

struct NamedEntry {
    name: String,
    entry: Value,
}

fn parse_toml(text: &str) -> Result<Value> {
    toml::from_str(text).map_err(|error| {
        // The whole message would quote the line, which may hold a token.
        let before = text.get(..error.span().map_or(0, |span| span.start));
        let line = before.unwrap_or_default().matches('\n').count() + 1;
        problem!("not valid TOML ({})", error.message())
            .at(format_args!("line {line}"))
            .next("Correct it and try again.")
    })
}

/// What Claude Code keeps for one project, if that has servers. It writes `/` on Windows too.
fn of_project<'a>(config: &'a Value, folder: &Path) -> Option<&'a Value> {
    let mut projects = config["projects"].as_object()?.iter();
    let (_, section) = projects.find(|(key, _)| Path::new(key) == folder)?;
    (!listed(section).is_empty()).then_some(section)
}

fn listed(config: &Value) -> Vec<NamedEntry> {
    let lists = LISTS
        .iter()
        .filter_map(|list| config.pointer(list)?.as_object());
    let mut entries: Vec<NamedEntry> = lists.flat_map(by_name).collect();
    // opencode has its entries right under a key where VS Code and Gemini CLI have settings.
    let under_mcp = config["mcp"].as_object().into_iter().flat_map(by_name);
    entries.extend(under_mcp.filter(|named| is_opencodes(&named.entry)));
    for source in config["server"]["sources"].as_array().into_iter().flatten() {
        if let Some((id, transport)) = text_at(source, "id").zip(source["transport"].as_object()) {
            let mut entry = transport.clone();
            // wf has this beside the transport.
            entry.extend(
                source
                    .get("enabled")
                    .map(|on| ("enabled".to_owned(), on.clone())),
            );
            entries.push(NamedEntry {
                name: id.to_owned(),
                entry: entry.into(),
            });
        }
    }
    // A plugin's file may be nothing but its entries.
    if let Some(bare) = config
        .as_object()
        .filter(|all| all.values().all(is_an_entry))
    {
        entries.extend(by_name(bare));
    }
    entries
}

fn is_opencodes(entry: &Value) -> bool {
    entry["type"] == "local" || entry["type"] == "remote"
}

fn is_an_entry(value: &Value) -> bool {
    ["command", "url", "serverUrl", "httpUrl"]
        .iter()
        .any(|key| value[key].is_string())
}

fn by_name(entries: &Map<String, Value>) -> impl Iterator<Item = NamedEntry> {
    entries.iter().map(|(name, entry)| NamedEntry {
        name: name.clone(),
        entry: entry.clone(),
    })
}

/// A plugin's manifest may give paths in place of entries.
fn named_by_a_plugin(config: &Value, context: &EntryContext) -> Result<Vec<NamedEntry>> {
    let Some(root) = &context.plugin else {
        return Ok(Vec::new());
    };
    let given = &config["mcpServers"];
    let paths = given
        .as_array()
        .map_or(std::slice::from_ref(given), Vec::as_slice);
    let mut entries = Vec::new();
    for path in paths.iter().filter_map(Value::as_str) {
        entries.extend(read_json(&root.join(path), |config| Ok(listed(&config)))?);
    }
    Ok(entries)
}

fn context_of(file: &Path, config: &Value) -> EntryContext {
    let folder = file.parent().unwrap_or(file);
    let is_in = |name: &&str| folder.ends_with(name);
    let plugin = if folder.ends_with(PLUGIN_FOLDER) {
        folder.parent()
    } else {
        Some(folder).filter(|folder| folder.join(PLUGIN_FOLDER).join("plugin.json").exists())
    };
    let project = if FOLDERS_IN_A_PROJECT.iter().any(is_in) {
        folder
            .parent()
            .filter(|project| Some(*project) != home().as_deref())
    } else {
        let is_a_projects = FILES_OF_A_PROJECT.iter().any(|name| file.ends_with(name));
        Some(folder).filter(|_| is_a_projects && plugin.is_none())
    };
    EntryContext {
        program: program_of(file, config),
        project: project.map(Path::to_owned),
        plugin: plugin.map(Path::to_owned),
        inputs: config
            .get("inputs")
            .unwrap_or(&config["mcp"]["inputs"])
            .clone(),
    }
}

fn program_of(file: &Path, config: &Value) -> Program {
    let has = |pointer| config.pointer(pointer).is_some();
    let is_in = |name| file.parent().is_some_and(|folder| folder.ends_with(name));
    match file.file_name().and_then(|name| name.to_str()) {
        _ if has("/server/sources") => Program::Wf,
        _ if has("/mcp_servers") => Program::Codex,
        _ if has("/context_servers") => Program::Zed,
        _ if has("/servers") || has("/mcp/servers") => Program::VsCode,
        _ if config["mcp"]
            .as_object()
            .is_some_and(|all| all.values().any(is_opencodes)) =>
        {
            Program::Opencode
        }
        _ if is_in(".cursor") => Program::Cursor,
        _ if is_in(".github") => Program::Copilot,
        Some("mcp-config.json") => Program::Copilot,
        Some(".mcp.json" | ".claude.json" | "plugin.json") => Program::ClaudeCode,
        Some("claude_desktop_config.json") => Program::ClaudeDesktop,
        Some("mcp_config.json") => Program::Windsurf,
        Some("settings.json") => Program::Gemini,
        _ => Program::Unknown,
    }
}
