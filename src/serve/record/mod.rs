//! `--record`: adds the server's calls to a file that `--result` reads. `line` is one call, and `trim`
//! chooses which to keep.

mod line;
mod trim;

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};

use parking_lot::Mutex;
use serde_json::Value;
use tempfile::NamedTempFile;
use trim::Fullness;

use super::say;
use crate::capability::{Usage, UsageByTool};
use crate::json::{MAX_BYTES, compact};
use crate::problem::{Problem, Result, problem};

pub use line::{NewRecord, Verdict};

pub struct Recorder {
    path: PathBuf,
    /// None once the file could not be written.
    recording: Mutex<Option<Recording>>,
}

struct Recording {
    fullness: Fullness,
    /// The calls that the next line is to count.
    not_kept: UsageByTool,
}

impl Recorder {
    pub fn open(path: &Path) -> Result<Self> {
        let in_place = |problem: Problem| problem.at(path.display());
        let recording = Recording::open(path).map_err(in_place)?;
        Ok(Self {
            // Trimming replaces the file, and must not replace a link to it.
            path: path.canonicalize().map_err(unwritable).map_err(in_place)?,
            recording: Mutex::new(Some(recording)),
        })
    }

    /// A call that cannot be recorded is still answered.
    pub fn add(&self, record: NewRecord) {
        let mut recording = self.recording.lock();
        if let Some(Err(error)) = recording.as_mut().map(|open| open.add(&self.path, record)) {
            say(format_args!(
                "warning: {}: recording has stopped: {error}",
                self.path.display()
            ));
            *recording = None;
        }
    }
}

impl Recording {
    fn open(path: &Path) -> Result<Self> {
        let mut file = open_locked(path).map_err(unwritable)?;
        let mut bytes = read_within_the_limit(&file).map_err(unwritable)?;
        let cut_off = bytes.split_off(length_without_a_cut_call(&bytes));
        let fullness = Fullness::of(&String::from_utf8_lossy(&bytes));
        if fullness.is_empty() && !bytes.trim_ascii().is_empty() {
            return Err(problem!("holds something other than recorded calls")
                .next("Record into another file."));
        }
        keep_private(&file).map_err(unwritable)?;
        if !cut_off.is_empty() {
            file.set_len(bytes.len() as u64).map_err(unwritable)?;
        } else if bytes.last().is_some_and(|last| *last != b'\n') {
            file.write_all(b"\n").map_err(unwritable)?;
        }
        Ok(Self {
            fullness,
            not_kept: UsageByTool::default(),
        })
    }

    fn add(&mut self, path: &Path, record: NewRecord) -> io::Result<()> {
        let line = record.line;
        if record.not_kept != Usage::default() {
            self.not_kept.add(&record.series.tool, record.not_kept);
        }
        let mut file = open_locked(path)?;
        let length = file.metadata()?.len();
        self.fullness.count(&record.series, &line);
        if !self.fullness.is_due_for_trimming(&record.series, length) {
            // Half a line, as a full disk leaves it, would make `--result` refuse the whole file.
            let written = file.write_all(self.with_counts(line).as_bytes());
            return written.inspect_err(|_| _ = file.set_len(length));
        }
        let mut kept = trim::trim(
            &String::from_utf8_lossy(&read_within_the_limit(&file)?),
            &mut self.not_kept,
        );
        kept += &self.with_counts(line);
        self.fullness = Fullness::of(&kept);
        let mut trimmed = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        trimmed.write_all(kept.as_bytes())?;
        trimmed
            .persist(path)
            .map(drop)
            .map_err(|failed| failed.error)
    }

    /// The line, with the count of the calls that were not kept as its last member.
    fn with_counts(&mut self, mut line: String) -> String {
        let not_kept = std::mem::take(&mut self.not_kept);
        if !not_kept.is_empty() {
            line.pop();
            line += &format!(",\"not_kept\":{}}}", compact(&not_kept));
        }
        line + "\n"
    }
}

/// Other copies of `serve` may record into the same file, and may replace it while this one waits.
fn open_locked(path: &Path) -> io::Result<File> {
    loop {
        let file = open_to_append(path)?;
        // Some file systems have no locks.
        if file.lock().is_err() || is_same_file(&file.metadata()?, &fs::metadata(path)?) {
            return Ok(file);
        }
    }
}

#[cfg(unix)]
fn is_same_file(open: &fs::Metadata, named: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    open.ino() == named.ino()
}

#[cfg(not(unix))]
fn is_same_file(open: &fs::Metadata, named: &fs::Metadata) -> bool {
    open.len() == named.len()
}

fn read_within_the_limit(file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(MAX_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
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
