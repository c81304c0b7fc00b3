//! Makes a server start the same from any folder, and on the bare `PATH` of a desktop program.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};

use super::template::{has_references, starts_with_a_reference};
use super::written::WrittenEndpoint;
use crate::source::absolute;
use crate::source::server::StdioCommand;

/// These look for another program on the `PATH`. So does a script, as `npx` looks for `node`.
const LAUNCHERS: [&str; 10] = [
    "bash", "cmd", "docker", "env", "npm", "npx", "pnpm", "sh", "yarn", "zsh",
];

/// Each text in it is a template.
#[derive(Default)]
pub struct PortableServer {
    pub folder: Option<String>,
    /// `-- COMMAND…`, or `--mcp URL`.
    pub words: Vec<String>,
    /// Each as `Name: value`.
    pub headers: Vec<String>,
    pub env: IndexMap<String, String>,
}

impl PortableServer {
    pub(super) fn new(endpoint: &WrittenEndpoint) -> Self {
        match endpoint {
            WrittenEndpoint::Command(command) => Self::of_command(command),
            WrittenEndpoint::Url { url, headers } => Self {
                words: vec!["--mcp".to_owned(), url.clone()],
                headers: headers
                    .iter()
                    .map(|(name, value)| format!("{name}: {value}"))
                    .collect(),
                ..Self::default()
            },
        }
    }

    /// No argument is rewritten, since nothing says which of them are paths. The server gets a
    /// folder instead.
    fn of_command(command: &StdioCommand) -> Self {
        let program = found_program(command);
        let mut env: IndexMap<_, _> = command.env.clone().into_iter().collect();
        if starts_other_programs(Path::new(&program)) && !env.contains_key("PATH") {
            env.extend(search_path().map(|path| ("PATH".to_owned(), path)));
        }
        let here = || {
            command
                .args
                .iter()
                .any(|word| may_be_relative(word))
                .then(|| ".".into())
        };
        let folder = command.folder.clone().or_else(here);
        Self {
            folder: folder.as_deref().map(absolute_template),
            words: [&["--".to_owned(), program], &command.args[..]].concat(),
            headers: Vec::new(),
            env,
        }
    }
}

/// A variable at the start most likely holds an absolute path.
fn absolute_template(path: &Path) -> String {
    let written = path.to_string_lossy();
    if starts_with_a_reference(&written) || path.is_absolute() && has_references(&written) {
        return written.into_owned();
    }
    absolute(path)
}

fn may_be_relative(word: &str) -> bool {
    let path = Path::new(word.split_once('=').map_or(word, |(_, value)| value));
    path.starts_with(".") || path.starts_with("..") || path.is_relative() && path.exists()
}

fn found_program(command: &StdioCommand) -> String {
    let program = Path::new(&command.program);
    if has_references(&command.program) || program.is_absolute() {
        return command.program.clone();
    }
    if program.components().count() > 1 {
        return absolute_template(&command.folder.clone().unwrap_or_default().join(program));
    }
    let own_path = command.env.get("PATH").map(Into::into);
    let search_path = own_path.or_else(|| env::var_os("PATH")).unwrap_or_default();
    let found = find_on(&search_path, program);
    found.map_or_else(|| command.program.clone(), |place| absolute(&place))
}

#[cfg(not(windows))]
fn find_on(search_path: &std::ffi::OsStr, program: &Path) -> Option<PathBuf> {
    let mut places = env::split_paths(search_path).map(|folder| folder.join(program));
    places.find(|place| place.is_file())
}

/// The `npx` that Windows can start is `npx.cmd`.
#[cfg(windows)]
fn find_on(search_path: &std::ffi::OsStr, program: &Path) -> Option<PathBuf> {
    which::which_in(program, Some(search_path), ".").ok()
}

fn starts_other_programs(program: &Path) -> bool {
    let mut start = [0; 2];
    let is_read = program.is_file()
        && File::open(program).is_ok_and(|mut file| file.read_exact(&mut start).is_ok());
    let stem = program.file_stem().unwrap_or_default();
    is_read && start == *b"#!" || LAUNCHERS.iter().any(|launcher| stem == *launcher)
}

/// The `PATH` on which the server works now, without the folders that are of no use.
fn search_path() -> Option<String> {
    let whole = env::var_os("PATH")?;
    let folders = env::split_paths(&whole).filter(|folder| folder.is_absolute() && folder.is_dir());
    let joined = env::join_paths(folders.collect::<IndexSet<PathBuf>>()).ok()?;
    joined.into_string().ok()
}
