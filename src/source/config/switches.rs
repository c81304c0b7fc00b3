//! Whether a person has switched an entry off, where a program notes that outside the entry.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::places::{ClaudeFolders, home, project_folders};
use super::{Configured, Program};
use crate::source::read_json;

/// In the order in which entries of one name are preferred.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Switch {
    On,
    /// It is used if it is the only one of its name.
    Off,
    /// It came with a project, and the person has refused to run it.
    TurnedDown,
}

pub(super) fn apply_switches(servers: &mut [Configured]) {
    let claude = LazyCell::new(claude_settings);
    let gemini = LazyCell::new(gemini_settings);
    for server in servers {
        let switch = match server.context.program {
            Program::ClaudeCode => in_claude_code(server, &claude),
            Program::Gemini => in_gemini(&server.name, &gemini),
            _ => Switch::On,
        };
        server.switch = server.switch.max(switch);
    }
}

fn in_claude_code(server: &Configured, settings: &[Value]) -> Switch {
    let is_in = |list: &str| settings.iter().any(|all| lists(&all[list], &server.name));
    let is_a_projects = server.file.ends_with(".mcp.json") && server.context.plugin.is_none();
    if is_a_projects && is_in("disabledMcpjsonServers") {
        Switch::TurnedDown
    } else if is_in("disabledMcpServers") {
        Switch::Off
    } else {
        Switch::On
    }
}

fn in_gemini(name: &str, settings: &[Value]) -> Switch {
    let is_off = |all: &Value| {
        let allowed = &all["mcp"]["allowed"];
        lists(&all["mcp"]["excluded"], name)
            || allowed.is_array() && !lists(allowed, name)
            || all[name.to_lowercase()]["enabled"] == false
    };
    if settings.iter().any(is_off) {
        Switch::Off
    } else {
        Switch::On
    }
}

fn lists(list: &Value, name: &str) -> bool {
    list.as_array()
        .is_some_and(|names| names.iter().any(|listed| listed == name))
}

/// The settings of the user and of this project, and what Claude Code itself notes of the project.
fn claude_settings() -> Vec<Value> {
    let here = std::env::current_dir().unwrap_or_default();
    let user = ClaudeFolders::of_user();
    let folders = here.ancestors().map(|folder| folder.join(".claude"));
    let folders = folders.chain(user.iter().map(|user| user.folder.clone()));
    let files = folders
        .flat_map(|folder| ["settings.json", "settings.local.json"].map(|file| folder.join(file)));
    let mut settings = read_all(files);
    let projects = project_folders();
    for state in read_all(user.map(|user| user.file)) {
        let all = state["projects"].as_object().into_iter().flatten();
        let of_this = all.filter(|(folder, _)| projects.iter().any(|own| own == Path::new(folder)));
        settings.extend(of_this.map(|(_, section)| section.clone()));
    }
    settings
}

fn gemini_settings() -> Vec<Value> {
    let folders = project_folders().into_iter().chain(home());
    let settings = folders.map(|folder| folder.join(".gemini/settings.json"));
    read_all(settings.chain(home().map(|home| home.join(".gemini/mcp-server-enablement.json"))))
}

fn read_all(files: impl IntoIterator<Item = PathBuf>) -> Vec<Value> {
    let present = files.into_iter().filter(|file| file.is_file());
    present
        .filter_map(|file| read_json(&file, Ok).ok())
        .collect()
}
