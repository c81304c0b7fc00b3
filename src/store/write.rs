//! Writes the files of a wrapper, all or none.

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
    let prepare = |file| Pending::new(file).map_err(|error| unwritable(file, error));
    let prepared: Vec<Pending> = files.iter().map(prepare).collect::<Result<_>>()?;
    let folders: HashSet<PathBuf> = prepared
        .iter()
        .map(|pending| folder_of(&pending.target).to_owned())
        .collect();
    prepared.into_iter().try_for_each(Pending::commit)?;
    for folder in &folders {
        // This makes the new names outlast a power loss. Not every system can open a folder.
        _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
    Ok(())
}

impl<'a> Pending<'a> {
    /// A link is followed, so that it stays a link.
    fn new(file: &'a JsonFile) -> io::Result<Self> {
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
        temporary.as_file().sync_all()?;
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

fn unwritable(file: &JsonFile, error: io::Error) -> Problem {
    problem!("cannot be written: {error}")
        .because(error)
        .at(file.path.display())
        .next("Make room or choose another place, then save again.")
}
