//! Where programs keep their configurations, in the order in which they are tried.

use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};

use directories::BaseDirs;
use serde_json::Value;

use super::file::{ConfigFile, Part};
use crate::json::text_at;
use crate::source::read_json;

const FILES_OF_A_PROJECT: [&str; 12] = [
    ".mcp.json",
    ".cursor/mcp.json",
    ".vscode/mcp.json",
    "wf.config.json",
    ".gemini/settings.json",
    ".codex/config.toml",
    ".zed/settings.json",
    ".github/mcp.json",
    "opencode.jsonc",
    "opencode.json",
    ".opencode/opencode.jsonc",
    ".opencode/opencode.json",
];
const FILES_OF_A_PLUGIN: [&str; 2] = [".claude-plugin/plugin.json", ".mcp.json"];

/// Claude Code's order of scopes holds for all: what is one's own for this project, the project's,
/// the user's, and last what plugins bring.
pub(super) fn usual_files() -> Vec<ConfigFile> {
    let mut files = Vec::new();
    let user = BaseDirs::new();
    let claude = ClaudeFolders::of_user();
    files.extend(claude.iter().map(|claude| claude.part(Part::OfThisProject)));
    for folder in project_folders() {
        // Files here are named as the person would name them.
        let is_here = env::current_dir().is_ok_and(|here| here == folder);
        let folder = if is_here { PathBuf::new() } else { folder };
        files.extend(FILES_OF_A_PROJECT.map(|file| ConfigFile::whole(folder.join(file))));
    }
    // Claude Code does not stop at the root of the repository.
    let here = env::current_dir().unwrap_or_default();
    files.extend(
        here.ancestors()
            .map(|folder| ConfigFile::whole(folder.join(".mcp.json"))),
    );
    files.extend(
        claude
            .iter()
            .map(|claude| claude.part(Part::OfEveryProject)),
    );
    files.extend(
        user.iter()
            .flat_map(files_of_the_user)
            .map(ConfigFile::whole),
    );
    files.extend(
        claude
            .iter()
            .flat_map(ClaudeFolders::plugin_files)
            .map(ConfigFile::whole),
    );
    // In the home folder, a project's file is the user's too.
    let mut seen = HashSet::new();
    files.retain(|file| {
        file.path.is_file() && seen.insert((file.path.canonicalize().ok(), file.part))
    });
    files
}

/// The current folder, and those above it as far as the root of its repository.
pub(super) fn project_folders() -> Vec<PathBuf> {
    let here = env::current_dir().unwrap_or_default();
    let root = here
        .ancestors()
        .position(|folder| folder.join(".git").exists());
    let folders = here.ancestors().take(root.unwrap_or(0) + 1);
    folders.map(Path::to_owned).collect()
}

pub(super) fn home() -> Option<PathBuf> {
    BaseDirs::new().map(|folders| folders.home_dir().to_owned())
}

fn files_of_the_user(user: &BaseDirs) -> [PathBuf; 10] {
    let (home, config) = (user.home_dir(), user.config_dir());
    let folder =
        |variable, usual| env::var_os(variable).map_or_else(|| home.join(usual), PathBuf::from);
    let opencode = folder("XDG_CONFIG_HOME", ".config").join("opencode");
    let zed = if cfg!(target_os = "macos") {
        &home.join(".config")
    } else {
        config
    };
    [
        home.join(".cursor/mcp.json"),
        config.join("Claude/claude_desktop_config.json"),
        config.join("Code/User/mcp.json"),
        home.join(".gemini/settings.json"),
        folder("CODEX_HOME", ".codex").join("config.toml"),
        folder("COPILOT_HOME", ".copilot").join("mcp-config.json"),
        opencode.join("opencode.jsonc"),
        opencode.join("opencode.json"),
        home.join(".codeium/windsurf/mcp_config.json"),
        zed.join("zed/settings.json"),
    ]
}

pub(super) struct ClaudeFolders {
    pub file: PathBuf,
    pub folder: PathBuf,
}

impl ClaudeFolders {
    pub fn of_user() -> Option<Self> {
        let home = home()?;
        let moved = env::var_os("CLAUDE_CONFIG_DIR").map(PathBuf::from);
        Some(Self {
            file: moved.as_ref().unwrap_or(&home).join(".claude.json"),
            folder: moved.unwrap_or_else(|| home.join(".claude")),
        })
    }

    fn part(&self, part: Part) -> ConfigFile {
        ConfigFile {
            path: self.file.clone(),
            part,
        }
    }

    /// Of the plugins that are installed for this project or for all, and are not switched off.
    fn plugin_files(&self) -> Vec<PathBuf> {
        let read = |name: &str| read_json(&self.folder.join(name), Ok).unwrap_or_default();
        let (installed, settings) = (
            read("plugins/installed_plugins.json"),
            read("settings.json"),
        );
        let projects = project_folders();
        let applies_here = |copy: &&Value| {
            text_at(copy, "projectPath").is_none_or(|project| projects.contains(&project.into()))
        };
        let plugins = installed["plugins"].as_object().into_iter().flatten();
        plugins
            .filter(|(name, _)| settings["enabledPlugins"][name] != false)
            .filter_map(|(_, copies)| copies.as_array()?.iter().find(applies_here))
            .filter_map(|copy| text_at(copy, "installPath"))
            .flat_map(|root| FILES_OF_A_PLUGIN.map(|file| Path::new(root).join(file)))
            .collect()
    }
}
