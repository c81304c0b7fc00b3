//! The saved reviews in the folder that is saved to, sorted by whose they are.

use std::collections::HashMap;
use std::path::Path;

use super::{Saved, Unclaimed, UnclaimedFile, WhyUnclaimed};
use crate::hints::ToolAnalysis;
use crate::migration::StoredReview;
use crate::problem::{Problem, Result, problem};
use crate::review::Review;
use crate::samples::{Sample, view};
use crate::source::{REVIEW_ENDING, json_files, read_stored_review};
use crate::store::home::Stems;
use crate::store::owner::Ownership;
use crate::store::{Bundle, Home, JsonFile, ToolIndex};
use crate::wrapper;

#[derive(Debug, Clone)]
pub struct SavedReview {
    pub home: Home,
    pub review: Review,
    pub samples: Vec<Sample>,
}

/// By the position of the tool.
#[derive(Default)]
pub struct SavedFiles {
    owned: HashMap<usize, Vec<SavedReview>>,
    unclaimed: HashMap<usize, Unclaimed>,
    /// For a twin that has no file to itself.
    spare: HashMap<usize, Unclaimed>,
    /// The reviews whose name no tool has.
    orphans: Vec<SavedReview>,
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
            match read_stored_review(&home.file("review")) {
                Ok(StoredReview { review, samples }) => {
                    stems.take(stem);
                    let ownership = index.ownership(&review, folder.canonical_folder());
                    files.add(
                        SavedReview {
                            home,
                            review,
                            samples,
                        },
                        ownership,
                    );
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
            Ownership::Elsewhere(positions) if positions.is_empty() => {
                return self.orphans.push(found);
            }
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

    /// Offers each review whose tool has gone from this source to the tool that may have taken its
    /// place, and gives them all. `index` must have the whole source.
    pub fn offer_orphans(&mut self, index: &ToolIndex) -> Vec<SavedReview> {
        let mut orphans = std::mem::take(&mut self.orphans);
        orphans.retain(|found| index.is_source_of(&found.review, found.home.canonical_folder()));
        for found in &orphans {
            let is_free = |position| {
                !self.owned.contains_key(&position) && !self.unclaimed.contains_key(&position)
            };
            if let Some(position) = index.renamed_tool(&found.review, is_free) {
                let unclaimed = Unclaimed {
                    file: found.home.file("review"),
                    why: WhyUnclaimed::ToolGone(found.review.own_name().to_owned()),
                    found: UnclaimedFile::Saved(Box::new(found.clone())),
                };
                self.unclaimed.insert(position, unclaimed);
            }
        }
        orphans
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
    pub fn tool_is_gone(&self) -> Problem {
        problem!("its tool {} is gone", self.review.own_name())
            .at(self.home.file("review").display())
            .next("If it was renamed, give this file with --review and the new name with --tool.")
    }

    pub fn for_tool(&self, analysis: &ToolAnalysis) -> Result<Saved> {
        let review = usable(&self.review, analysis)
            .map_err(|problem| problem.at(self.home.file("review").display()))?;
        Ok(Saved {
            has_its_patch: has_its_patch(&review, analysis, &self.home),
            review,
        })
    }
}

/// The review, tied to this capability. Drift can be settled on screen, but a review that was never right cannot.
pub fn usable(review: &Review, analysis: &ToolAnalysis) -> Result<Review> {
    let review = review.clone().adopted_by(&analysis.capability);
    let standing = wrapper::judge(&review, &view(&review, analysis, &[]));
    match standing.err().and_then(|blocked| blocked.fault) {
        Some(fault) => Err(fault.problem),
        None => Ok(review),
    }
}

/// A review can be edited by hand, or come from a checkout, without its patch.
pub fn has_its_patch(review: &Review, analysis: &ToolAnalysis, home: &Home) -> bool {
    if review.kind.is_passed_on() {
        return true;
    }
    let Ok(export) = wrapper::export(review, &view(review, analysis, &[])) else {
        return false;
    };
    Bundle::without_review(&export, home)
        .is_ok_and(|bundle| bundle.files.iter().all(JsonFile::is_on_disk))
}
