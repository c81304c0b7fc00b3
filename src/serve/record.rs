//! `--record`: adds the server's calls to a file that `--result` reads.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rmcp::model::CallToolRequestParams;
use serde_json::{Value, json};

use super::say;
use crate::capability::RecordedCall;
use crate::json::{self, MAX_BYTES, compact, text_at};
use crate::problem::{Problem, Result, problem};
use crate::source::Secrets;

/// How many calls of one tool are kept. Errors are the rarer samples, so some places wait for them.
const MOST_CALLS: usize = 100;
const PLACES_FOR_ERRORS: usize = 20;
const MOST_BYTES_OF_A_TOOL: usize = 8 << 20;

pub struct Recorder {
    path: PathBuf,
    secrets: Secrets,
    recording: Mutex<Recording>,
}

struct Recording {
    /// None once it could not be written.
    file: Option<File>,
    bytes: usize,
    by_tool: HashMap<String, Recorded>,
}

#[derive(Default)]
struct Recorded {
    calls: usize,
    errors: usize,
    bytes: usize,
}

impl Recorded {
    fn has_place_for(&self, result: &Value) -> bool {
        let successes = self.calls - self.errors;
        self.calls < MOST_CALLS && (is_error(result) || successes < MOST_CALLS - PLACES_FOR_ERRORS)
    }

    fn count(&mut self, result: &Value, line: &str) {
        self.calls += 1;
        self.errors += usize::from(is_error(result));
        self.bytes += line.len();
    }
}

fn is_error(result: &Value) -> bool {
    result["isError"] == true
}

impl Recorder {
    /// The calls that the file has already count towards the caps.
    pub fn open(path: &Path, secrets: Secrets) -> Result<Self> {
        let recording = Recording::open(path).map_err(|problem| problem.at(path.display()))?;
        Ok(Self {
            path: path.to_owned(),
            secrets,
            recording: Mutex::new(recording),
        })
    }

    /// A call that cannot be recorded is still answered.
    pub fn add(&self, params: CallToolRequestParams, result: &Value) {
        let tool = params.name.to_string();
        if !self.recording().of(&tool).has_place_for(result) {
            return;
        }
        // This can take long, so other calls must be able to take the lock meanwhile.
        let line = self.line_for(params, result);
        // One line that `--result` refuses would spoil the whole file.
        if line.len() <= MOST_BYTES_OF_A_TOOL && RecordedCall::read_all(&line).is_ok() {
            self.append(&tool, result, &line);
        }
    }

    fn append(&self, tool: &str, result: &Value, line: &str) {
        let mut recording = self.recording();
        let fits_the_file = recording.bytes + line.len() <= MAX_BYTES;
        let recorded = recording.of(tool);
        let fits = fits_the_file && recorded.bytes + line.len() <= MOST_BYTES_OF_A_TOOL;
        if !fits || !recorded.has_place_for(result) {
            return;
        }
        recorded.count(result, line);
        recording.bytes += line.len();
        let file = &mut recording.file;
        if let Some(Err(error)) = file.as_ref().map(|file| append_whole(file, line)) {
            say(format_args!(
                "warning: {}: recording has stopped: {error}",
                self.path.display()
            ));
            *file = None;
        }
    }

    fn recording(&self) -> MutexGuard<'_, Recording> {
        self.recording
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn line_for(&self, params: CallToolRequestParams, result: &Value) -> String {
        let mut arguments = params.arguments.unwrap_or_default();
        let mut result = result.clone();
        let secrets = self.secrets.and_those_in(&arguments);
        secrets.hide_in_arguments(&mut arguments);
        secrets.hide_in(&mut result);
        compact(&json!({"tool": params.name, "arguments": arguments, "result": result})) + "\n"
    }
}

impl Recording {
    fn of(&mut self, tool: &str) -> &mut Recorded {
        self.by_tool.entry(tool.to_owned()).or_default()
    }

    fn open(path: &Path) -> Result<Self> {
        let mut file = open_to_append(path).map_err(unwritable)?;
        // Another copy may be in the middle of a line. Some file systems have no locks.
        _ = file.lock();
        let mut bytes = Vec::new();
        let mut within_limit = (&file).take(MAX_BYTES as u64);
        within_limit.read_to_end(&mut bytes).map_err(unwritable)?;
        let cut_off = bytes.split_off(length_without_a_cut_call(&bytes));
        let by_tool = tally(&String::from_utf8_lossy(&bytes))?;
        keep_private(&file).map_err(unwritable)?;
        if !cut_off.is_empty() {
            file.set_len(bytes.len() as u64).map_err(unwritable)?;
        } else if bytes.last().is_some_and(|last| *last != b'\n') {
            file.write_all(b"\n").map_err(unwritable)?;
        }
        _ = file.unlock();
        Ok(Self {
            file: Some(file),
            bytes: bytes.len() + 1,
            by_tool,
        })
    }
}

/// Half a line, as a full disk leaves it, would make `--result` refuse the whole file.
fn append_whole(mut file: &File, line: &str) -> io::Result<()> {
    _ = file.lock();
    let written = file.metadata().and_then(|before| {
        let written = file.write_all(line.as_bytes());
        written.inspect_err(|_| _ = file.set_len(before.len()))
    });
    _ = file.unlock();
    written
}

/// A copy that was killed may have left the start of a call as the last line.
fn length_without_a_cut_call(bytes: &[u8]) -> usize {
    const START: &[u8] = br#"{"tool":"#;
    let last = bytes
        .rsplit(|byte| *byte == b'\n')
        .next()
        .unwrap_or_default();
    let starts_as_a_call = last.iter().zip(START).all(|(a, b)| a == b);
    let is_whole_file = bytes.len() < MAX_BYTES;
    if is_whole_file && starts_as_a_call && serde_json::from_slice::<Value>(last).is_err() {
        return bytes.len() - last.len();
    }
    bytes.len()
}

fn tally(text: &str) -> Result<HashMap<String, Recorded>> {
    let mut by_tool: HashMap<String, Recorded> = HashMap::new();
    for line in text.lines() {
        let call = json::parse(line).unwrap_or_default();
        if let Some(tool) = text_at(&call, "tool") {
            by_tool
                .entry(tool.to_owned())
                .or_default()
                .count(&call["result"], line);
        }
    }
    if by_tool.is_empty() && !text.trim().is_empty() {
        return Err(
            problem!("holds something other than recorded calls").next("Record into another file.")
        );
    }
    Ok(by_tool)
}

fn unwritable(error: io::Error) -> Problem {
    problem!("cannot be recorded into: {error}").next("Check the path and its permissions.")
}

fn open_to_append(path: &Path) -> io::Result<File> {
    // Nothing but the protocol may go to standard output, and a pipe would never end.
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, OWNER_ONLY);
    options.read(true).append(true).create(true).open(path)
}

#[cfg(unix)]
const OWNER_ONLY: u32 = 0o600;

#[cfg(unix)]
fn keep_private(file: &File) -> io::Result<()> {
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(OWNER_ONLY))
}

/// Elsewhere a file is as private as its folder.
#[cfg(not(unix))]
fn keep_private(_file: &File) -> io::Result<()> {
    Ok(())
}
