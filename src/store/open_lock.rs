//! One window edits a review: the one that opened it first holds a lock until it leaves it.
//!
//! The system releases a lock when its process ends, so a crash leaves none behind. Where no lock
//! can be had at all, every window may edit, and the store still refuses to write over another's work.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use super::Tracking;
use super::unfinished::WorkStore;
use crate::json::compact;
use crate::text::fingerprint;

pub struct OpenLock {
    path: PathBuf,
    _file: File,
}

impl Drop for OpenLock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

impl WorkStore {
    /// Takes this review's lock if it is free, in place of any other.
    pub fn hold_open(&mut self, tracking: &Tracking) {
        let Some(path) = self.other_lock(tracking) else {
            return;
        };
        self.open_lock = None;
        let file = self.lock().ok().and_then(|_| File::create(&path).ok());
        if let Some(file) = file.filter(|file| file.try_lock().is_ok()) {
            self.open_lock = Some(OpenLock { path, _file: file });
        }
    }

    pub fn release(&mut self) {
        self.open_lock = None;
    }

    pub fn is_open_elsewhere(&self, tracking: &Tracking) -> bool {
        let file = self
            .other_lock(tracking)
            .and_then(|path| File::open(path).ok());
        file.is_some_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// The file of this review's lock, unless this window holds it.
    fn other_lock(&self, tracking: &Tracking) -> Option<PathBuf> {
        let (tool, base_file) = (&tracking.tool, tracking.base_file());
        let review = (
            &tool.origin.address,
            &tool.capability.name,
            base_file.to_string_lossy(),
        );
        let name = format!(".{}.open", fingerprint(&compact(&review)));
        let path = self.folder().ok()?.join(name);
        self.open_lock
            .as_ref()
            .is_none_or(|held| held.path != path)
            .then_some(path)
    }
}
