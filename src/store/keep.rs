//! Keeps one review's unfinished work in the store, joined with what others did to it meanwhile.
//!
//! Each write first takes in what another running copy has stored, and what has changed in the
//! review file that the work goes on from. So whatever differs at the next look happened later,
//! and that is how the later of two answers is known.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Home;
use super::owner::{Ownership, ToolIndex};
use super::pairing::usable;
use super::record::{Mark, Record, RecordHeading};
use super::samples::{SampleFile, add_missing};
use super::unfinished::{StoreView, StoredWork, WorkFile, WorkStore};
use crate::capability::Tool;
use crate::edit::Merge;
use crate::hints::Subject;
use crate::json;
use crate::migration::StoredReview;
use crate::problem::{Problem, Result};
use crate::review::Review;
use crate::samples::Sample;
use crate::samples::file::{self as sample_file, Lines};

/// Where one review's work is kept and saved, and how those places were when last looked at.
#[derive(Debug, Clone)]
pub struct Tracking {
    pub tool: Tool,
    pub home: Home,
    /// The review file that the person named, by its canonical path.
    pub given_file: Option<PathBuf>,
    /// The review as this copy last read or wrote it. A difference on disk is someone else's work.
    pub review: Review,
    /// The real samples, in the same way.
    pub samples: Vec<Sample>,
    pub mark: Option<Mark>,
    /// The samples file beside the review that the work goes on from.
    pub saved_samples: SampleFile,
    work_samples: SampleFile,
    /// The decisions in the file that the work goes on from.
    pub(super) since: Option<Review>,
    pub(super) work_file: Option<WorkFile>,
    /// That file as it was last read, so that it need not be parsed at each decision.
    base_bytes: Option<Arc<[u8]>>,
}

/// A wrapper as it is on screen.
#[derive(Clone, Copy)]
pub struct WorkToKeep<'a> {
    pub review: &'a Review,
    pub samples: &'a [Sample],
    pub subject: &'a Subject,
}

impl Tracking {
    pub(super) fn new(tool: &Tool, home: Home, review: Review) -> Self {
        Self {
            tool: tool.clone(),
            home,
            given_file: None,
            review,
            samples: Vec::new(),
            mark: None,
            saved_samples: SampleFile::default(),
            work_samples: SampleFile::default(),
            since: None,
            work_file: None,
            base_bytes: None,
        }
    }

    /// For work that goes on from a review which is on disk.
    pub(super) fn starting_from(
        tool: &Tool,
        home: Home,
        review: &Review,
        samples: &[Sample],
    ) -> Self {
        let mut tracking = Self::new(tool, home, review.clone());
        tracking.since = Some(review.decisions());
        tracking.samples = samples.to_vec();
        tracking.saved_samples.from_review = samples.to_vec();
        tracking
    }

    /// Whether nothing on disk says anything of this review yet.
    pub fn is_new(&self) -> bool {
        self.since.is_none() && self.work_file.is_none()
    }

    pub fn is_stored(&self) -> bool {
        self.work_file.is_some()
    }

    /// The review file that the work goes on from. It need not exist.
    pub(super) fn base_file(&self) -> PathBuf {
        self.given_file
            .clone()
            .unwrap_or_else(|| self.home.canonical_review_file())
    }

    /// Goes on from a record, in place of the review that it had.
    pub(super) fn resume(&mut self, stored: StoredWork) {
        let capability = &self.tool.capability;
        self.review = stored.record.review.adopted_by(capability);
        self.since = stored
            .record
            .since
            .map(|since| since.adopted_by(capability));
        add_missing(&stored.record.samples, &mut self.samples);
        self.mark = stored.record.heading.mark;
        self.work_file = Some(stored.file);
        self.base_bytes = None;
    }

    /// Takes in what has changed in the base file since the work last looked.
    fn catch_up_with(&mut self, base: &Review, subject: &Subject) {
        // Work that was begun before the file was saved does not have what saving wrote down.
        self.review.inherit_tool_claims(base);
        let base = base.decisions();
        if self.since.as_ref() != Some(&base) {
            let fresh = || Review::new(subject).decisions();
            let merge = Merge {
                base: &self.since.clone().unwrap_or_else(fresh),
                earlier: &self.review,
                later: &base,
                subject,
            };
            self.review = Review {
                reviewed: self.review.reviewed.clone(),
                ..merge.joined()
            };
        }
        self.since = Some(base);
    }

    pub(super) fn look_at_base_file(&mut self, subject: &Subject) {
        // A review can be given through a pipe, and reading that again would wait for ever.
        let file = Some(self.base_file()).filter(|file| file.is_file());
        let Some(bytes) = file.and_then(|file| fs::read(file).ok()) else {
            return;
        };
        if self.base_bytes.as_deref() == Some(&bytes) {
            return;
        }
        // A file that is damaged, or is another tool's, has no news. Saving asks before it replaces one.
        let read = json::decode(&bytes)
            .and_then(|text| json::parse_stored(&text))
            .and_then(StoredReview::from_json)
            .map(|stored| stored.review);
        let own = read.ok().filter(|base| self.goes_on_from(base));
        if let Some(base) = own.and_then(|base| usable(&base, subject).ok()) {
            self.catch_up_with(&base, subject);
        }
        self.base_bytes = Some(bytes.into());
    }

    /// Joins its samples with any news in the two files that hold them.
    pub(super) fn look_at_samples(&mut self) {
        if let Some(file) = &self.work_file {
            self.work_samples
                .catch_up(&file.samples_path(), Lines::Any, &mut self.samples);
        }
        if let Some(home) = Home::of_review(&self.base_file()) {
            self.saved_samples
                .catch_up(&home.samples_file(), Lines::Named, &mut self.samples);
        }
    }

    /// Why a file of its samples cannot be read.
    pub fn damage(&self) -> impl Iterator<Item = Problem> {
        let of_work = self.work_samples.damage.clone().map(|problem| {
            problem.next("Mend or remove the file. Until then, only saving keeps a new sample.")
        });
        self.saved_samples.damage.clone().into_iter().chain(of_work)
    }

    fn goes_on_from(&self, base: &Review) -> bool {
        let index = ToolIndex::new(std::slice::from_ref(&self.tool));
        match &self.given_file {
            Some(file) => index.tool_of(base, file).is_ok_and(|tool| tool.is_some()),
            None => index.ownership(base, self.home.canonical_folder()) == Ownership::Of(0),
        }
    }

    fn look_at_store(&mut self, store: &StoreView) {
        if self.work_file.as_ref().is_some_and(WorkFile::is_unchanged) {
            return;
        }
        // Damaged files were reported when the review was opened.
        let records = store
            .index()
            .named(&self.tool.capability.name, &mut Vec::new());
        if let Some(stored) = records.into_iter().find(|stored| self.is_kept_in(stored)) {
            return self.resume(stored);
        }
        let saved_file = self.home.canonical_review_file();
        let last_seen = self.work_file.take();
        if last_seen.is_some_and(|file| file.has_given_way_to(&saved_file)) {
            // The copy that saved took this work in first. So all that differs in its file is a
            // later answer, even one that went back to what the file had before.
            self.given_file = self.given_file.take().filter(|file| *file == saved_file);
            self.since = Some(self.review.decisions());
            self.base_bytes = None;
        }
    }

    /// The path alone does not say so: a name that was freed can be taken by other work on the same tool.
    fn is_kept_in(&self, stored: &StoredWork) -> bool {
        let heading = &stored.record.heading;
        let is_own_file = self.is_stored_at(&stored.file.path);
        let is_of_tool = heading.is_of(&self.tool) || is_own_file && heading.may_be_of(&self.tool);
        let has_same_base = match heading.base_file() {
            Some(file) => file == self.base_file(),
            None => is_own_file,
        };
        is_of_tool && has_same_base
    }

    pub(super) fn is_stored_at(&self, path: &Path) -> bool {
        self.work_file
            .as_ref()
            .is_some_and(|file| file.path == path)
    }

    fn record(&self) -> Record {
        Record {
            heading: RecordHeading {
                origin: (*self.tool.origin).clone(),
                capability: self.tool.capability.identity_json(),
                home: Some(self.home.clone()),
                mark: self.mark,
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

    /// Takes in others' work, and then the change from the work last held to `work`.
    fn join(&mut self, work: WorkToKeep, store: &StoreView) {
        let WorkToKeep {
            review,
            samples,
            subject,
        } = work;
        let (held, mark) = (self.review.clone(), self.mark);
        self.look_at_store(store);
        self.mark = mark;
        self.look_at_base_file(subject);
        self.samples = samples.to_vec();
        self.look_at_samples();
        if self.review.decisions() == held.decisions() {
            self.review = review.clone();
            return;
        }
        let merge = Merge {
            base: &held,
            earlier: &self.review,
            later: review,
            subject,
        };
        self.review = merge.joined();
    }
}

impl WorkStore {
    /// Stores `work`, joined with others' work. The tracking that it gives has what is now stored.
    pub fn keep(&mut self, mut tracking: Tracking, work: WorkToKeep) -> Result<Tracking> {
        let lock = self.lock()?;
        tracking.join(work, &self.view());
        let record = tracking.record();
        let file = match tracking.work_file.take() {
            Some(file) => file.path,
            None => self.free_file(&tracking.tool.capability.name, &record, &lock)?,
        };
        let file = tracking
            .work_file
            .insert(self.write(&file, &record, &lock)?);
        if tracking.work_samples.damage.is_none() && !tracking.work_samples.holds(&tracking.samples)
        {
            let text = sample_file::write(&tracking.tool.capability.name, &tracking.samples);
            self.write_samples(file, &text, &lock)?;
            tracking.work_samples =
                SampleFile::written(&file.samples_path(), tracking.samples.clone());
        }
        Ok(tracking)
    }
}

impl StoreView<'_> {
    /// The joined work, if others have changed it in a way that `work` does not show.
    pub fn news(&self, tracking: &Tracking, work: WorkToKeep) -> Option<Tracking> {
        let mut joined = tracking.clone();
        joined.join(work, self);
        let is_newly_damaged = joined.saved_samples.damage != tracking.saved_samples.damage;
        (joined.review != *work.review || joined.samples != work.samples || is_newly_damaged)
            .then_some(joined)
    }

    /// After `work` was written to its home, with its review as `saved`: takes it out of the store,
    /// unless another copy has added to that, or its samples could not be saved.
    pub fn finish(&self, mut tracking: Tracking, work: WorkToKeep, saved: &Review) -> Tracking {
        let mut finished = Tracking {
            since: Some(saved.decisions()),
            samples: work.samples.to_vec(),
            mark: tracking.mark,
            ..Tracking::new(&tracking.tool, tracking.home.clone(), work.review.clone())
        };
        let named = Vec::from_iter(
            work.samples
                .iter()
                .filter(|sample| sample.expected.is_some())
                .cloned(),
        );
        if tracking.saved_samples.damage.is_some() && !named.is_empty() {
            finished.work_file = tracking.work_file;
            finished.work_samples = tracking.work_samples;
            finished.saved_samples = tracking.saved_samples;
            return finished;
        }
        // Another copy may have stored the very same decisions, and those are saved too.
        let held = tracking.review.decisions();
        tracking.look_at_store(self);
        if let Some(file) = &tracking.work_file
            && tracking.review.decisions() == held
        {
            self.store.remove(file);
        }
        finished.saved_samples = match tracking.saved_samples.damage {
            Some(_) => tracking.saved_samples,
            None => SampleFile::written(&finished.home.samples_file(), named),
        };
        finished
    }
}
