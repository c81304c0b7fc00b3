//! Where one review is kept and saved, and what has become of those files since the last look.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Home;
use super::owner::{Ownership, ToolIndex};
use super::pairing::{Saved, SavedReview};
use super::record::Mark;
use super::samples::{SampleDigests, SampleFile, add_missing};
use super::unfinished::{StoreView, StoredWork, WorkFile};
use crate::capability::Tool;
use crate::hints::ToolAnalysis;
use crate::json;
use crate::migration::StoredReview;
use crate::problem::{Problem, Result, problem};
use crate::review::Review;
use crate::samples::Sample;
use crate::samples::file::Lines;

#[derive(Debug, Clone)]
pub struct Tracking {
    pub tool: Tool,
    pub home: Home,
    /// The review file that the person named, by its canonical path.
    pub given_file: Option<PathBuf>,
    /// The review as this window last read or wrote it.
    pub review: Review,
    /// The real samples, in the same way.
    pub samples: Vec<Sample>,
    pub mark: Option<Mark>,
    /// The samples file in its home.
    pub saved_samples: SampleFile,
    /// The one beside the base file, where that is somewhere else.
    pub(super) given_samples: SampleFile,
    /// Those that were on screen at the last save, and did not go into that file.
    pub spare_samples: Vec<Sample>,
    pub(super) spare_since: SampleDigests,
    pub(super) work_samples: SampleFile,
    /// The decisions that the base file had when the work began.
    pub since: Option<Review>,
    /// What the base file holds, while that is something else than `since`.
    pub changed_file: Option<Result<Saved>>,
    pub(super) work_file: Option<WorkFile>,
    /// The base file as it was last read, so that it need not be parsed at each look.
    pub(super) base_bytes: Option<Arc<[u8]>>,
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
            given_samples: SampleFile::default(),
            spare_samples: Vec::new(),
            spare_since: SampleDigests::default(),
            work_samples: SampleFile::default(),
            since: None,
            changed_file: None,
            work_file: None,
            base_bytes: None,
        }
    }

    /// For work that goes on from a review which is on disk, and came with these samples.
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

    /// Whether the sample has come since the review was last saved.
    pub fn is_new_sample(&self, sample: &Sample) -> bool {
        let mut spare = self.spare_samples.iter();
        !self.saved_samples.is_saved(sample)
            && !self.given_samples.has(sample)
            && !spare.any(|old| old.is_same_call(sample))
    }

    pub fn is_stored(&self) -> bool {
        self.work_file.is_some()
    }

    pub(super) fn is_stored_at(&self, path: &Path) -> bool {
        self.work_file
            .as_ref()
            .is_some_and(|file| file.path == path)
    }

    /// The review file that the work goes on from. It need not exist.
    pub fn base_file(&self) -> PathBuf {
        self.given_file
            .clone()
            .unwrap_or_else(|| self.home.canonical_review_file())
    }

    /// At the last look.
    pub fn has_base_file(&self) -> bool {
        self.base_bytes.is_some()
    }

    pub fn is_saved_over_its_base(&self) -> bool {
        self.base_file() == self.home.canonical_review_file()
    }

    /// Whether the files that saving replaces are this wrapper's own, as it last saw them.
    pub fn owns_its_files(&self) -> bool {
        self.is_saved_over_its_base() && self.has_base_file() && self.changed_file.is_none()
    }

    /// The other decisions that the base file has got, and that the person has yet to see.
    pub fn file_version(&self) -> Option<&Saved> {
        self.changed_file.as_ref()?.as_ref().ok()
    }

    /// From now on the work goes on from the base file as it has become. Gives what that holds.
    pub fn accept_changed_file(&mut self) -> Option<Saved> {
        let saved = self.changed_file.take_if(|changed| changed.is_ok())?.ok()?;
        self.since = Some(saved.review.decisions());
        Some(saved)
    }

    /// Why a file of its samples cannot be read.
    pub fn damage(&self) -> impl Iterator<Item = Problem> {
        let of_work = self.work_samples.damage.clone().map(|problem| {
            problem.next("Mend or remove the file. Until then, only saving keeps a new sample.")
        });
        [
            self.saved_samples.damage.clone(),
            self.given_samples.damage.clone(),
            of_work,
        ]
        .into_iter()
        .flatten()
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
        self.saved_samples.since = stored.record.heading.tests_since;
        self.spare_since = stored.record.heading.spare_since;
        self.work_file = Some(stored.file);
        self.base_bytes = None;
    }

    /// Takes over any work that another window has stored on this review, and tells whether there was any.
    pub(super) fn look_at_store(&mut self, store: &StoreView) -> bool {
        if self.work_file.as_ref().is_some_and(WorkFile::is_unchanged) {
            return false;
        }
        // Damaged files were reported when the review was opened.
        let records = store
            .index()
            .named(&self.tool.capability.name, &mut Vec::new());
        let stored = records.into_iter().find(|stored| self.is_kept_in(stored));
        self.work_file = None;
        stored.map(|stored| self.resume(stored)).is_some()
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

    pub(super) fn look_at_base_file(&mut self, analysis: &ToolAnalysis) {
        // A review can be given through a pipe, and reading that again would wait for ever.
        let file = Some(self.base_file()).filter(|file| file.is_file());
        let bytes = file.and_then(|file| fs::read(file).ok());
        if self.base_bytes.as_deref() == bytes.as_deref() {
            return;
        }
        let read = bytes.as_ref().map(|bytes| self.read_base(bytes, analysis));
        self.changed_file = read.and_then(Result::transpose);
        self.base_bytes = bytes.map(Arc::from);
    }

    /// None if it has the decisions that it had.
    fn read_base(&self, bytes: &[u8], analysis: &ToolAnalysis) -> Result<Option<Saved>> {
        let in_file = |problem: Problem| problem.at(self.base_file().display());
        let stored = json::decode(bytes).and_then(|text| json::parse_stored(&text));
        let StoredReview { review, samples } =
            stored.and_then(StoredReview::from_json).map_err(in_file)?;
        if !self.is_own(&review) {
            return Err(in_file(problem!("this is now a review of another tool")));
        }
        let decisions = review.clone().adopted_by(&analysis.capability).decisions();
        if self.since == Some(decisions) {
            return Ok(None);
        }
        let home = self.home.clone();
        SavedReview {
            home,
            review,
            samples,
        }
        .for_tool(analysis)
        .map(Some)
    }

    fn is_own(&self, base: &Review) -> bool {
        let index = ToolIndex::new(std::slice::from_ref(&self.tool));
        match &self.given_file {
            Some(file) => index.tool_of(base, file).is_ok_and(|tool| tool.is_some()),
            None => index.ownership(base, self.home.canonical_folder()) == Ownership::Of(0),
        }
    }

    /// Takes in any change to the files that hold its samples.
    pub(super) fn look_at_samples(&mut self) {
        if let Some(file) = &self.work_file {
            self.work_samples
                .catch_up(&file.samples_path(), Lines::Any, &mut self.samples);
        }
        if let Some(given) =
            Home::of_review(&self.base_file()).filter(|_| !self.is_saved_over_its_base())
        {
            self.given_samples
                .catch_up(&given.samples_file(), Lines::Named, &mut self.samples);
        }
        self.saved_samples
            .catch_up(&self.home.samples_file(), Lines::Named, &mut self.samples);
    }
}
