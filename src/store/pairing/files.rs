//! The saved reviews in the folder that is saved to, sorted by whose they are.

use std::collections::HashMap;
use std::path::Path;

use super::{Saved, Unclaimed, UnclaimedFile, WhyUnclaimed};
use crate::hints::Subject;
use crate::problem::{Problem, Result};
use crate::review::Review;
use crate::source::{json_files, read_review};
use crate::store::home::{REVIEW_ENDING, Stems};
use crate::store::owner::Ownership;
use crate::store::{Bundle, Home, JsonFile, ToolIndex};
use crate::wrapper;

#[derive(Debug, Clone)]
pub struct SavedReview {
    pub home: Home,
    pub review: Review,
}

/// By the position of the tool.
#[derive(Default)]
pub struct SavedFiles {
    owned: HashMap<usize, Vec<SavedReview>>,
    unclaimed: HashMap<usize, Unclaimed>,
    /// For a twin that has no file to itself.
    spare: HashMap<usize, Unclaimed>,
}

impl SavedFiles {
    /// Takes the stem of every review that can be read, whoever it belongs to.
    pub fn read(
        folder: &Home,
        index: &ToolIndex,
        stems: &mut Stems,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let mut files = Self::default();
        for file in json_files(&Path::new(".").join(folder.folder())).unwrap_or_default() {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let Some(stem) = name.strip_suffix(REVIEW_ENDING) else {
                continue;
            };
            let home = folder.with_stem(stem);
            match read_review(&home.file("review")) {
                Ok(review) => {
                    stems.take(stem);
                    let ownership = index.ownership(&review, folder.canonical_folder());
                    files.add(SavedReview { home, review }, ownership);
                }
                Err(problem) => problems.push(problem),
            }
        }
        files
    }

    fn add(&mut self, found: SavedReview, ownership: Ownership) {
        let (positions, why) = match ownership {
            Ownership::Of(position) => return self.owned.entry(position).or_default().push(found),
            Ownership::InDoubt(positions) => (positions, WhyUnclaimed::OwnerInDoubt),
            Ownership::Elsewhere(positions) => {
                let label = found
                    .review
                    .origin
                    .as_ref()
                    .map(|stamp| stamp.label.clone());
                (
                    positions,
                    label.map_or(WhyUnclaimed::OwnerInDoubt, WhyUnclaimed::SavedFrom),
                )
            }
        };
        let unclaimed = Unclaimed {
            file: found.home.file("review"),
            why,
            found: UnclaimedFile::Saved(Box::new(found)),
        };
        // Twins were saved in their order, so each is offered a file that no earlier twin is offered.
        let without_offer = positions
            .iter()
            .find(|position| !self.unclaimed.contains_key(position));
        if let Some(position) = without_offer {
            self.unclaimed.insert(*position, unclaimed.clone());
        }
        for position in positions {
            self.spare
                .entry(position)
                .or_insert_with(|| unclaimed.clone());
        }
    }

    pub fn take_owned_by(&mut self, position: usize) -> Vec<SavedReview> {
        self.owned.remove(&position).unwrap_or_default()
    }

    pub fn unclaimed_for(&mut self, position: usize) -> Option<Unclaimed> {
        self.unclaimed
            .remove(&position)
            .or_else(|| self.spare.remove(&position))
    }
}

impl SavedReview {
    pub fn for_tool(&self, subject: &Subject) -> Result<Saved> {
        let review = usable(&self.review, subject)
            .map_err(|problem| problem.at(self.home.file("review").display()))?;
        Ok(Saved {
            has_its_patch: has_its_patch(&review, subject, &self.home),
            review,
        })
    }
}

/// The review, tied to this capability. Drift can be settled on screen, but a review that was never right cannot.
pub fn usable(review: &Review, subject: &Subject) -> Result<Review> {
    let review = review.clone().adopted_by(&subject.capability);
    let standing = wrapper::judge(&review, &review.view(subject, &[]));
    match standing.err().and_then(|blocked| blocked.fault) {
        Some(fault) => Err(fault.problem),
        None => Ok(review),
    }
}

/// A review can be edited by hand, or come from a checkout, without its patch.
fn has_its_patch(review: &Review, subject: &Subject, home: &Home) -> bool {
    let Ok(export) = wrapper::export(review, &review.view(subject, &[])) else {
        return false;
    };
    Bundle::without_review(&export, home)
        .is_ok_and(|bundle| bundle.files.iter().all(JsonFile::is_on_disk))
}
