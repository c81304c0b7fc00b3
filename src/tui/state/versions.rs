//! An entry's review beside the versions of it that are on disk.

use super::CatalogEntry;
use crate::hints::ToolAnalysis;
use crate::judge::Judge;
use crate::review::Review;
use crate::samples::{Sample, view};
use crate::store::{Saved, Tracking};
use crate::wrapper::judge;

pub fn rebased(review: &Review, analysis: &ToolAnalysis) -> Review {
    Judge::new(review, &view(review, analysis, &[])).rebased()
}

/// A file that leaves out what saving would write down is saved all the same.
pub fn as_saving_writes_it(review: &Review, analysis: &ToolAnalysis) -> Review {
    match judge(review, &view(review, analysis, &[])) {
        Ok(ready) => ready.review().clone(),
        Err(_) => rebased(review, analysis),
    }
}

impl CatalogEntry {
    /// Whether its file has changed while it has unsaved decisions, so that the person must choose.
    pub fn has_two_versions(&self) -> bool {
        let Some(file) = self.tracking.file_version() else {
            return false;
        };
        let began_as = self
            .tracking
            .since
            .clone()
            .unwrap_or_else(|| self.fresh_review());
        let has_been_edited = self.tracking.is_stored() || self.is_unkept;
        has_been_edited
            && !self.has_decisions_of(began_as)
            && !self.has_decisions_of(file.review.clone())
    }

    fn has_decisions_of(&self, other: Review) -> bool {
        let other = Review {
            hints: self.review.hints.clone(),
            reviewed: self.review.reviewed.clone(),
            ..other
        };
        let decisions = |review| as_saving_writes_it(review, &self.declared).decisions();
        decisions(&self.review) == decisions(&other)
    }

    /// Goes on from the file as it has become, and gives the review in it.
    pub fn accept_changed_file(&mut self) -> Option<Review> {
        let file = self.tracking.accept_changed_file()?;
        let review = as_saving_writes_it(&file.review, &self.declared);
        if self.tracking.is_saved_over_its_base() {
            let review = review.clone();
            self.saved = Some(Saved { review, ..file });
        }
        Some(review)
    }

    pub fn load_changed_file(&mut self) {
        if let Some(review) = self.accept_changed_file() {
            self.tracking.review = review.clone();
            self.review = review;
            self.made.clear();
        }
    }

    /// Takes the samples of a later look at its files, and any work of another window.
    pub fn take_stored(&mut self, tracking: Tracking) {
        if tracking.review != self.tracking.review {
            self.review = rebased(&tracking.review, &self.declared);
        }
        self.samples.clone_from(&tracking.samples);
        self.tracking = tracking;
    }

    /// Forgets what the store does not have. A result stays in view, since a call is not taken back.
    pub fn go_back_to(&mut self, tracking: Tracking) {
        let unnamed = |sample| Sample {
            expected: None,
            ..sample
        };
        let own = std::mem::replace(&mut self.samples, tracking.samples.clone());
        self.put_first(own.into_iter().map(unnamed).collect());
        self.review = rebased(&tracking.review, &self.declared);
        self.tracking = tracking;
        self.made.clear();
    }
}
