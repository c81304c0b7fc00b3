//! Keeps the samples that were not saved as tests. They can hold private data, so they stay in the
//! data folder, under the review that they belong to.

use std::fs;
use std::path::PathBuf;

use super::samples::{SampleDigests, add_missing};
use super::unfinished::WorkStore;
use super::{Home, Tracking};
use crate::problem::Result;
use crate::samples::Sample;
use crate::samples::file::{self, Lines};
use crate::source::{SAMPLES_ENDING, read_with};
use crate::text::fingerprint;

impl WorkStore {
    /// A path in the store that belongs to the wrapper which is saved at `home`.
    pub(super) fn path_for(&self, home: &Home, ending: &str) -> Result<PathBuf> {
        let digest = fingerprint(&home.canonical_review_file().to_string_lossy());
        Ok(self
            .folder()?
            .join(format!("{}-{digest}{ending}", home.stem)))
    }

    fn spare_path(&self, home: &Home) -> Result<PathBuf> {
        self.path_for(home, &format!(".spare{SAMPLES_ENDING}"))
    }

    fn read_spare(&self, home: &Home) -> Result<Vec<Sample>> {
        match self.spare_path(home).ok().filter(|path| path.exists()) {
            Some(path) => read_with(&path, |text| file::read(text, Lines::Any)),
            None => Ok(Vec::new()),
        }
    }

    /// One that unfinished work has taken in, and lacks now, was removed by the person.
    pub(super) fn bring_back_spare(&self, tracking: &mut Tracking) -> Result<()> {
        tracking.spare_samples = self.read_spare(&tracking.home)?;
        let is_new = |sample: &&Sample| !tracking.spare_since.has(sample);
        add_missing(
            tracking.spare_samples.iter().filter(is_new),
            &mut tracking.samples,
        );
        tracking.spare_since = SampleDigests::of(&tracking.spare_samples);
        Ok(())
    }

    /// Adds them to a file that is not read again by itself, and gives that.
    pub fn set_samples_aside(
        &mut self,
        tracking: &Tracking,
        samples: &[Sample],
    ) -> Result<PathBuf> {
        let (path, _lock) = (
            self.path_for(&tracking.home, &format!(".outdated{SAMPLES_ENDING}"))?,
            self.lock()?,
        );
        let earlier = match path.exists() {
            true => read_with(&path, |text| Ok(text.to_owned()))?,
            false => String::new(),
        };
        let all = earlier + &file::write(&tracking.tool.capability.name, samples);
        self.replace(&path, all.as_bytes()).map(|()| path)
    }

    /// Those that another window has kept there meanwhile stay too.
    pub(super) fn keep_spare(&mut self, tracking: &Tracking, spare: &[Sample]) -> Result<()> {
        let mut all = self.read_spare(&tracking.home)?;
        let known = || tracking.spare_samples.iter().chain(spare);
        all.retain(|sample| !known().any(|own| own.is_same_call(sample)));
        all.splice(..0, spare.iter().cloned());
        if all.is_empty() {
            _ = self.spare_path(&tracking.home).map(fs::remove_file);
            return Ok(());
        }
        let (path, _lock) = (self.spare_path(&tracking.home)?, self.lock()?);
        self.replace(
            &path,
            file::write(&tracking.tool.capability.name, &all).as_bytes(),
        )
    }
}
