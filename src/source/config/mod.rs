//! Finds MCP servers in the configurations of other programs, and reads each as its own program does.
//!
//! `places` knows where the files are, `file` finds the entries in one, and `switches` which of them
//! are off. `entry` makes a server of an entry, with its sign-in from `oauth`, and `expand` and
//! `env_file` fill in its variables. See `docs/sources.md`.

mod entry;
mod env_file;
mod expand;
mod file;
mod oauth;
mod places;
mod switches;
mod written;

use std::path::{Path, PathBuf};

pub use expand::expand_typed;
pub(super) use expand::{expand_with, variable_of_input};
use file::ConfigFile;
use serde_json::Value;
use switches::{Switch, apply_switches};

use crate::problem::{Problem, Result, problem};
use crate::text::nearest_name;

/// Whose configuration it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Program {
    ClaudeCode,
    ClaudeDesktop,
    Codex,
    Copilot,
    Cursor,
    Gemini,
    Opencode,
    VsCode,
    Wf,
    Windsurf,
    Zed,
    Unknown,
}

/// A server as its file has it. Nothing is expanded or started until it is picked.
#[derive(Debug, Clone, PartialEq)]
pub struct Configured {
    pub name: String,
    pub file: PathBuf,
    context: EntryContext,
    entry: Value,
    switch: Switch,
    /// What the person should know about how it was chosen.
    notes: Vec<Problem>,
}

/// What gives an entry its meaning, beside its own words.
#[derive(Debug, Clone, PartialEq)]
struct EntryContext {
    program: Program,
    /// The project that the file belongs to. None for a file that holds for every project.
    project: Option<PathBuf>,
    /// The folder of the Claude Code plugin that the file is part of.
    plugin: Option<PathBuf>,
    /// The questions that VS Code would ask.
    inputs: Value,
}

impl EntryContext {
    fn workspace(&self) -> PathBuf {
        let here = || std::env::current_dir().unwrap_or_default();
        self.project.clone().unwrap_or_else(here)
    }
}

/// The servers in `file`, or else in the usual places, with the one that wins first; and the files
/// that could not be read.
pub fn configured_servers(file: Option<&Path>) -> (Vec<Configured>, Vec<Problem>) {
    let files = match file {
        Some(file) => vec![ConfigFile::whole(file.to_owned())],
        None => places::usual_files(),
    };
    let mut servers = Vec::new();
    let mut problems = Vec::new();
    for file in files {
        match file.servers() {
            Ok(found) => servers.extend(found),
            Err(problem) if problems.contains(&problem) => {}
            Err(problem) => problems.push(problem),
        }
    }
    apply_switches(&mut servers);
    // Whoever names the file has chosen to trust it.
    for server in servers.iter_mut().filter(|_| file.is_some()) {
        server.switch = server.switch.min(Switch::Off);
    }
    (servers, problems)
}

pub fn find_configured(name: &str, file: Option<&Path>) -> Result<Configured> {
    let (servers, problems) = configured_servers(file);
    let mut namesakes: Vec<&Configured> = servers.iter().filter(|one| one.name == name).collect();
    namesakes.sort_by_key(|server| server.switch);
    let Some((first, others)) = namesakes.split_first() else {
        // The server may well be in the file that could not be read.
        let unread = problems.into_iter().next();
        return Err(unread.unwrap_or_else(|| no_such_server(name, file, &servers)));
    };
    let mut chosen = (*first).clone();
    for other in others.iter().filter(|other| other.entry != first.entry) {
        let (taken, passed_over) = (first.file.display(), other.file.display());
        chosen.notes.push(
            problem!("is taken from {taken}, and {passed_over} has another of that name")
                .next("Choose the file with --config."),
        );
    }
    chosen.notes.extend(problems);
    Ok(chosen)
}

fn no_such_server(name: &str, file: Option<&Path>, servers: &[Configured]) -> Problem {
    let mut missing = problem!("no server is named {name}");
    if let Some(file) = file {
        missing = missing.at(file.display());
    }
    let names = servers.iter().map(|server| server.name.as_str());
    match nearest_name(name, names) {
        Some(near) => missing.next(format_args!("The nearest is {}.", near.name)),
        None => missing.next("Give an MCP client's configuration with --config."),
    }
}
