//! Writes groups of files, each group whole or not at all, with one wait for the disk among them all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::JsonFile;
use crate::problem::{Problem, Result, problem};

/// A file that is written in full beside its place. Dropping it removes it.
struct Pending<'a> {
    file: &'a JsonFile,
    temporary: TempPath,
    target: PathBuf,
}

/// Writes every file in full before any takes the place of an old one.
pub fn write_all(files: &[JsonFile]) -> Result<()> {
    write_groups(&[files]).into_iter().collect()
}

/// As [`write_all`] for each group. One that fails does not hold up the others.
pub fn write_groups(groups: &[&[JsonFile]]) -> Vec<Result<()>> {
    // Flushing a whole file system also waits for other programs' files, so it is for many only.
    let flushes_at_once = cfg!(target_os = "linux") && groups.len() > 1;
    let prepare =
        |file| Pending::new(file, !flushes_at_once).map_err(|error| unwritable(file, error));
    let prepared: Vec<Result<Vec<Pending>>> = groups
        .iter()
        .map(|files| files.iter().map(prepare).collect())
        .collect();
    let all_pending = prepared.iter().flatten().flatten();
    let folders: HashSet<PathBuf> = all_pending
        .map(|pending| folder_of(&pending.target).to_owned())
        .collect();
    if flushes_at_once && let Err(problem) = flush_file_systems(&folders) {
        return vec![Err(problem); groups.len()];
    }
    let commit = |group: Result<Vec<Pending>>| group?.into_iter().try_for_each(Pending::commit);
    let results = prepared.into_iter().map(commit).collect();
    for folder in &folders {
        // This makes the new names outlast a power loss. Not every system can open a folder.
        _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
    results
}

impl<'a> Pending<'a> {
    /// A link is followed, so that it stays a link.
    fn new(file: &'a JsonFile, waits_for_disk: bool) -> io::Result<Self> {
        let target = fs::canonicalize(&file.path).unwrap_or_else(|_| file.path.clone());
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let folder = folder_of(&target);
        fs::create_dir_all(folder)?;
        // Opened as any new file is, it gets the usual permissions and not a temporary file's.
        let mut temporary =
            tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        temporary.as_file_mut().write_all(file.text().as_bytes())?;
        if waits_for_disk {
            temporary.as_file().sync_all()?;
        }
        Ok(Self {
            file,
            temporary: temporary.into_temp_path(),
            target,
        })
    }

    fn commit(self) -> Result<()> {
        let moved = self.temporary.persist(&self.target);
        moved.map_err(|failure| unwritable(self.file, failure.error))
    }
}

fn folder_of(file: &Path) -> &Path {
    let folder = file.parent().filter(|folder| *folder != "");
    folder.unwrap_or(Path::new("."))
}

fn flush_file_systems(folders: &HashSet<PathBuf>) -> Result<()> {
    for folder in folders {
        flush_file_system(folder).map_err(|error| cannot_write(folder, error))?;
    }
    Ok(())
}

#[cfg(target_os = "linux")]
fn flush_file_system(folder: &Path) -> io::Result<()> {
    Ok(rustix::fs::syncfs(File::open(folder)?)?)
}

#[cfg(not(target_os = "linux"))]
fn flush_file_system(_folder: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

fn unwritable(file: &JsonFile, error: io::Error) -> Problem {
    cannot_write(&file.path, error)
}

fn cannot_write(path: &Path, error: io::Error) -> Problem {
    problem!("cannot be written: {error}")
        .because(error)
        .at(path.display())
        .next("Make room or choose another place, then save again.")
}
