//! The files of unfinished reviews, in the data folder.
//!
//! A write goes to a temporary file that is then renamed, under a lock that all windows
//! share. A file that cannot be understood is never touched: work goes on in another beside it.
//! A file's name says only which tool name it is about. Whose it is, is written inside.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fs::{DirBuilder, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{fs, io};

use tempfile::NamedTempFile;

use super::open_lock::OpenLock;
use super::record::Record;
use super::{Folders, file_stem};
use crate::json::compact;
use crate::problem::{Problem, Result, problem};
use crate::source::{SAMPLES_ENDING, json_files};
use crate::text::fingerprint;

pub struct WorkStore {
    folder: Option<PathBuf>,
    /// Files written and not yet forced to disk.
    unsynced: Vec<PathBuf>,
    pub(super) open_lock: Option<OpenLock>,
}

/// A record, and the file that holds it.
#[derive(Debug, Clone)]
pub struct StoredWork {
    pub file: WorkFile,
    pub record: Record,
}

/// A file of the store, as it was when this window last read or wrote it.
#[derive(Debug, Clone)]
pub struct WorkFile {
    pub path: PathBuf,
    bytes: Arc<[u8]>,
}

/// The store's files by the stem of their tool's name, from one look into the folder.
pub struct WorkIndex(HashMap<String, Vec<PathBuf>>);

/// One look at the store, for any number of reviews. The folder is listed only if that is needed.
pub struct StoreView<'a> {
    store: &'a WorkStore,
    index: OnceCell<WorkIndex>,
}

/// Holds off other windows until it is dropped.
pub struct StoreLock {
    _file: File,
}

impl WorkFile {
    fn new(path: &Path, bytes: Vec<u8>) -> Self {
        Self {
            path: path.to_owned(),
            bytes: bytes.into(),
        }
    }

    /// Where the work's samples are. They are apart, so that a decision does not write them again.
    pub fn samples_path(&self) -> PathBuf {
        self.path
            .with_extension(SAMPLES_ENDING.trim_start_matches('.'))
    }

    /// Comparing the bytes spares parsing the file at each decision.
    pub fn is_unchanged(&self) -> bool {
        fs::read(&self.path).is_ok_and(|bytes| *bytes == *self.bytes)
    }
}

impl StoredWork {
    fn read(file: &Path) -> Result<Self> {
        let read = || {
            let bytes = fs::read(file).map_err(Problem::from_error)?;
            Ok(Self {
                record: Record::parse(&bytes)?,
                file: WorkFile::new(file, bytes),
            })
        };
        read().map_err(|problem: Problem| {
            problem
                .at(file.display())
                .next("This unfinished review is left as it is.")
        })
    }
}

impl WorkIndex {
    /// The records about a tool of this name, from any origin.
    pub fn named(&self, tool_name: &str, problems: &mut Vec<Problem>) -> Vec<StoredWork> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let files = self.0.get(&file_stem(tool_name)).into_iter().flatten();
        files
            .filter_map(|file| {
                StoredWork::read(file)
                    .map_err(|problem| problems.push(problem))
                    .ok()
            })
            .collect()
    }
}

impl StoreView<'_> {
    pub(super) fn index(&self) -> &WorkIndex {
        self.index.get_or_init(|| self.store.index())
    }
}

impl WorkStore {
    pub fn new(folders: &Folders) -> Self {
        Self {
            folder: folders.data.as_ref().map(|data| data.join("unfinished")),
            unsynced: Vec::new(),
            open_lock: None,
        }
    }

    fn files(&self) -> Vec<PathBuf> {
        let files = self.folder.as_deref().map(json_files);
        files.and_then(Result::ok).unwrap_or_default()
    }

    pub fn view(&self) -> StoreView<'_> {
        StoreView {
            store: self,
            index: OnceCell::new(),
        }
    }

    pub fn index(&self) -> WorkIndex {
        let mut by_stem: HashMap<String, Vec<PathBuf>> = HashMap::new();
        for file in self.files() {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            if let Some((stem, _digest)) = name.rsplit_once('-') {
                by_stem
                    .entry(stem.to_owned())
                    .or_default()
                    .push(file.clone());
            }
        }
        WorkIndex(by_stem)
    }

    /// Every record, the newest first. Each is read only when it is asked for.
    pub fn newest_first(&self) -> impl Iterator<Item = Result<StoredWork>> {
        let mut files = self.files();
        files.sort_by_cached_key(|file| std::cmp::Reverse(written_at(file)));
        files.into_iter().map(|file| StoredWork::read(&file))
    }

    pub fn lock(&self) -> Result<StoreLock> {
        let folder = self.folder()?;
        let lock = || {
            let mut builder = DirBuilder::new();
            // Samples can hold private data.
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder.recursive(true).create(folder)?;
            let file = File::options()
                .create(true)
                .append(true)
                .open(folder.join(".lock"))?;
            file.lock()?;
            Ok(StoreLock { _file: file })
        };
        lock().map_err(|error| cannot_keep(folder, error))
    }

    /// A name for a new record that no file has.
    pub fn free_file(&self, tool_name: &str, record: &Record, _: &StoreLock) -> Result<PathBuf> {
        // The digest of the name keeps `Get` and `get` apart on file systems that do not.
        let digest = fingerprint(&compact(&(&record.heading.origin.address, tool_name)));
        let name = format!("{}-{digest}", file_stem(tool_name));
        let mut file = self.folder()?.join(format!("{name}.json"));
        let mut number = 1;
        while file.exists() {
            number += 1;
            file.set_file_name(format!("{name}.{number}.json"));
        }
        Ok(file)
    }

    pub fn write(&mut self, file: &Path, record: &Record, _: &StoreLock) -> Result<WorkFile> {
        let bytes = record.to_bytes().map_err(Problem::from_error)?;
        self.replace(file, &bytes)?;
        Ok(WorkFile::new(file, bytes))
    }

    pub fn write_samples(&mut self, file: &WorkFile, text: &str, _: &StoreLock) -> Result<()> {
        self.replace(&file.samples_path(), text.as_bytes())
    }

    /// A temporary file is readable by its owner only, and the file keeps that when it is renamed.
    pub(super) fn replace(&mut self, file: &Path, bytes: &[u8]) -> Result<()> {
        let folder = self.folder()?;
        let write = || {
            let mut temporary = NamedTempFile::new_in(folder)?;
            temporary.write_all(bytes)?;
            temporary.persist(file)?;
            Ok(())
        };
        write().map_err(|error| cannot_keep(folder, error))?;
        self.unsynced.push(file.to_owned());
        Ok(())
    }

    /// Removes a file, unless another window has added to it. A file that stays by a failure loses nothing.
    pub fn remove(&self, file: &WorkFile) {
        if let Ok(_lock) = self.lock()
            && file.is_unchanged()
        {
            _ = fs::remove_file(&file.path);
            _ = fs::remove_file(file.samples_path());
        }
    }

    /// Forces recent writes to disk, on another thread. They already outlive the process; this is for power loss.
    pub fn sync(&mut self) {
        let files = std::mem::take(&mut self.unsynced);
        if files.is_empty() {
            return;
        }
        _ = std::thread::Builder::new().spawn(move || {
            for file in files {
                _ = File::options()
                    .append(true)
                    .open(file)
                    .and_then(|file| file.sync_all());
            }
        });
    }

    pub(super) fn folder(&self) -> Result<&Path> {
        let folder = self.folder.as_deref();
        folder.ok_or_else(|| problem!("there is no home folder to keep unfinished work in"))
    }
}

fn written_at(file: &Path) -> Option<SystemTime> {
    fs::metadata(file).ok()?.modified().ok()
}

fn cannot_keep(folder: &Path, error: io::Error) -> Problem {
    problem!("cannot keep unfinished work: {error}")
        .because(error)
        .at(folder.display())
}
