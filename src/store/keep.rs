//! Keeps one review's unfinished work in the store, and never writes over another window's.

use std::path::PathBuf;

use super::record::{Record, RecordHeading};
use super::samples::{SampleDigests, SampleFile};
use super::unfinished::{StoreView, WorkStore};
use super::{JsonFile, Tracking, write_all};
use crate::hints::ToolAnalysis;
use crate::json::file_text;
use crate::problem::Result;
use crate::review::Review;
use crate::samples::{Sample, file as sample_file};
use crate::source::REVIEW_ENDING;
use crate::text::fingerprint;

/// A wrapper as it is on screen.
#[derive(Clone, Copy)]
pub struct WorkToKeep<'a> {
    pub review: &'a Review,
    pub samples: &'a [Sample],
    pub analysis: &'a ToolAnalysis,
}

/// Each has the review as it now is in the store.
pub enum Kept {
    Stored(Tracking),
    /// Another window has the review open, or has changed it since this one looked.
    Refused(Tracking),
}

/// One side, when a review file has changed while there were unsaved decisions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Version {
    OnScreen,
    InFile,
}

impl Tracking {
    fn record(&self) -> Record {
        Record {
            heading: RecordHeading {
                origin: (*self.tool.origin).clone(),
                capability: self.tool.capability.identity_json(),
                home: Some(self.home.clone()),
                mark: self.mark,
                tests_since: self.saved_samples.since.clone(),
                spare_since: self.spare_since.clone(),
                // JSON cannot hold a path that is not UTF-8.
                given_file: self
                    .given_file
                    .clone()
                    .filter(|file| file.to_str().is_some()),
            },
            since: self.since.clone(),
            review: self.review.clone(),
            samples: Vec::new(),
        }
    }
}

impl WorkStore {
    pub fn keep(&mut self, mut tracking: Tracking, work: WorkToKeep) -> Result<Kept> {
        let lock = self.lock()?;
        let is_open_elsewhere = self.is_open_elsewhere(&tracking);
        if is_open_elsewhere {
            // The mark is no part of the review, and is read again with it.
            (tracking.mark, tracking.work_file) = (None, None);
        }
        if tracking.look_at_store(&self.view()) || is_open_elsewhere {
            tracking.look_at_samples();
            return Ok(Kept::Refused(tracking));
        }
        tracking.review = work.review.clone();
        tracking.samples = work.samples.to_vec();
        let (record, name) = (tracking.record(), &tracking.tool.capability.name);
        let path = match tracking.work_file.take() {
            Some(file) => file.path,
            None => {
                tracking.work_samples = SampleFile::default();
                self.free_file(name, &record, &lock)?
            }
        };
        let file = tracking
            .work_file
            .insert(self.write(&path, &record, &lock)?);
        if tracking.work_samples.damage.is_none() && !tracking.work_samples.holds(work.samples) {
            self.write_samples(file, &sample_file::write(name, work.samples), &lock)?;
            tracking.work_samples =
                SampleFile::written(&file.samples_path(), work.samples.to_vec());
        }
        Ok(Kept::Stored(tracking))
    }

    /// Writes the version that was not chosen to a file of its own, and tells where.
    pub fn set_aside(
        &self,
        tracking: &Tracking,
        on_screen: &Review,
        chosen: Version,
    ) -> Result<PathBuf> {
        let text = match (chosen, &tracking.base_bytes) {
            (Version::OnScreen, Some(bytes)) => String::from_utf8_lossy(bytes).into_owned(),
            _ => file_text(&on_screen.to_json()),
        };
        let name = format!(
            "{}-{}{REVIEW_ENDING}",
            tracking.home.stem,
            fingerprint(&text)
        );
        let path = self.folder()?.join("set-aside").join(name);
        // Only to make the store's folder, which must be private, before one is made inside it.
        self.lock()?;
        write_all(&[JsonFile::of_text(path.clone(), text)?])?;
        Ok(path)
    }
}

impl StoreView<'_> {
    /// Looks at all of a review's files. Tells whether they have something that the screen does not show.
    pub fn look(&self, tracking: &mut Tracking, work: WorkToKeep) -> bool {
        let seen = |tracking: &Tracking| {
            (
                tracking.changed_file.clone(),
                tracking.saved_samples.damage.clone(),
            )
        };
        let before = seen(tracking);
        tracking.samples = work.samples.to_vec();
        let has_other_work = tracking.look_at_store(self);
        tracking.look_at_base_file(work.analysis);
        tracking.look_at_samples();
        has_other_work || tracking.samples != work.samples || seen(tracking) != before
    }
}

impl WorkStore {
    /// After a review was written to its home, with the samples that are tests: takes the work out
    /// of the store, once the other samples are safe.
    pub fn finish(&mut self, tracking: Tracking, saved: &Review, samples: &[Sample]) -> Tracking {
        let mut finished = Tracking {
            since: Some(saved.decisions()),
            samples: samples.to_vec(),
            mark: tracking.mark,
            saved_samples: tracking.saved_samples.clone(),
            ..Tracking::new(&tracking.tool, tracking.home.clone(), saved.clone())
        };
        if tracking.saved_samples.damage.is_none() && !saved.kind.is_passed_on() {
            let named = samples.iter().filter(|sample| sample.expected.is_some());
            finished.saved_samples =
                SampleFile::written(&finished.home.samples_file(), named.cloned().collect());
        }
        let is_spare = |sample: &&Sample| !finished.saved_samples.has(sample);
        finished.spare_samples = samples.iter().filter(is_spare).cloned().collect();
        finished.spare_since = SampleDigests::of(&finished.spare_samples);
        if self.keep_spare(&tracking, &finished.spare_samples).is_err() {
            finished.work_file = tracking.work_file;
            finished.work_samples = tracking.work_samples;
        } else if let Some(file) = &tracking.work_file {
            self.remove(file);
        }
        finished
    }
}
