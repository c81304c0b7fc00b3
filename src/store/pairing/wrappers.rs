//! The wrappers of one tool, gathered from its saved, named and unfinished reviews.

use std::path::Path;

use super::files::{SavedReview, usable};
use super::{GivenReview, Paired, Saved, Unclaimed, UnclaimedFile, WhyUnclaimed};
use crate::capability::Tool;
use crate::hints::ToolAnalysis;
use crate::json::text_at;
use crate::problem::Problem;
use crate::review::{Review, Reviewed};
use crate::store::home::{Stems, canonical_file};
use crate::store::record::{Record, RecordHeading};
use crate::store::unfinished::StoredWork;
use crate::store::{Home, Tracking, file_stem};

pub struct ToolWrappers<'a> {
    tool: &'a Tool,
    analysis: ToolAnalysis,
    folder: SaveFolder<'a>,
    found: Vec<FoundWrapper>,
    /// The stems of this tool's saved reviews that have a mistake in them, and so were not opened.
    faulty_stems: Vec<String>,
    unclaimed: Option<Unclaimed>,
}

/// The folder that is saved to.
#[derive(Clone, Copy)]
pub struct SaveFolder<'a> {
    /// As a home without a stem.
    pub home: &'a Home,
    /// Whether the person gave it, so that it overrules where unfinished work was going to be saved.
    pub is_given: bool,
}

struct FoundWrapper {
    /// Its home has no stem until one is handed out.
    tracking: Tracking,
    saved: Option<Saved>,
}

impl<'a> ToolWrappers<'a> {
    pub fn new(
        tool: &'a Tool,
        analysis: ToolAnalysis,
        folder: SaveFolder<'a>,
        unclaimed: Option<Unclaimed>,
    ) -> Self {
        Self {
            tool,
            analysis,
            folder,
            found: Vec::new(),
            faulty_stems: Vec::new(),
            unclaimed,
        }
    }

    pub fn add_saved(&mut self, files: Vec<SavedReview>, problems: &mut Vec<Problem>) {
        for file in files {
            match file.for_tool(&self.analysis) {
                Ok(saved) => self.found.push(FoundWrapper {
                    tracking: Tracking::starting_from(
                        self.tool,
                        file.home,
                        &saved.review,
                        &file.samples,
                    ),
                    saved: Some(saved),
                }),
                Err(problem) => {
                    problems.push(problem);
                    self.faulty_stems.push(file.home.stem);
                }
            }
        }
    }

    /// `own_home` is given if the file is to be saved over itself.
    pub fn add_given(
        &mut self,
        given: &GivenReview,
        own_home: Option<Home>,
        problems: &mut Vec<Problem>,
    ) {
        let review = match usable(&given.review, &self.analysis) {
            Ok(review) => review,
            Err(problem) => return problems.push(problem.at(given.file.display())),
        };
        let file = canonical_file(&given.file);
        // It takes the place of the saved review that it is, or else of the one with its name.
        let is_that_file = |found: &FoundWrapper| found.tracking.base_file() == file;
        let replaced = match self.found.iter().position(is_that_file) {
            None if own_home.is_none() => self.position_named_like(&review),
            same_file => same_file,
        };
        let (home, saved) = match (
            replaced.map(|position| self.found.remove(position)),
            own_home,
        ) {
            (Some(replaced), _) => (replaced.tracking.home, replaced.saved),
            (None, Some(home)) => {
                let itself = SavedReview {
                    home: home.clone(),
                    review: review.clone(),
                    samples: Vec::new(),
                };
                // The file of a renamed tool's review does not say so until it is saved again.
                let has_moved = !given.is_of(self.tool);
                (
                    home,
                    itself.for_tool(&self.analysis).ok().filter(|_| !has_moved),
                )
            }
            (None, None) => (self.folder.home.clone(), None),
        };
        let mut tracking = Tracking::starting_from(self.tool, home, &review, &given.samples);
        tracking.given_file = Some(file);
        self.found.insert(0, FoundWrapper { tracking, saved });
    }

    /// `resumed` is a store file that the person picked, and so vouches for.
    pub fn add_unfinished(
        &mut self,
        records: Vec<StoredWork>,
        resumed: Option<&Path>,
        stems: &mut Stems,
    ) {
        let mut own = Vec::new();
        for stored in records {
            let heading = &stored.record.heading;
            let may_be_own = heading.may_be_of(self.tool);
            if heading.is_of(self.tool)
                || resumed == Some(&stored.file.path)
                || may_be_own && self.fits_exactly(&stored.record)
            {
                own.push(stored);
            } else if may_be_own {
                self.unclaimed = Some(Unclaimed {
                    file: stored.file.path.clone(),
                    why: WhyUnclaimed::OwnerInDoubt,
                    found: UnclaimedFile::Unfinished(Box::new(stored)),
                });
            }
        }
        // Work that names one of these files goes first, so that other work cannot take its place.
        own.sort_by_key(|stored| self.position_with_same_base(&stored.record).is_none());
        for stored in own {
            self.resume(stored, stems);
        }
    }

    /// Whether the work would be just as right for this tool if it was done on another server's:
    /// the tool is the same to the letter, and nothing in the work is that server's own data.
    fn fits_exactly(&self, record: &Record) -> bool {
        let capability = &self.tool.capability;
        let review = &record.review;
        review.reviewed == Some(Reviewed::of(capability))
            && text_at(&record.heading.capability, "description") == Some(&capability.description)
            && review.inputs.is_empty()
            && record.samples.is_empty()
    }

    fn resume(&mut self, stored: StoredWork, stems: &mut Stems) {
        let heading = stored.record.heading.clone();
        let position = match self.position_with_same_base(&stored.record) {
            Some(position) => position,
            None => self.place_for(&stored.record, stems),
        };
        let tracking = &mut self.found[position].tracking;
        tracking.given_file = tracking.given_file.take().or(heading.given_file);
        tracking.resume(stored);
    }

    /// The wrapper without work so far that goes on from the same file as the record.
    fn position_with_same_base(&self, record: &Record) -> Option<usize> {
        let base_file = record.heading.base_file()?;
        let mut trackings = self.found.iter().map(|found| &found.tracking);
        trackings
            .position(|tracking| tracking.work_file.is_none() && tracking.base_file() == base_file)
    }

    /// The saved wrapper without work so far that has this review's name.
    fn position_named_like(&self, review: &Review) -> Option<usize> {
        self.found
            .iter()
            .map(|found| &found.tracking)
            .position(|tracking| {
                tracking.work_file.is_none()
                    && tracking.given_file.is_none()
                    && tracking.review.name == review.name
            })
    }

    /// For work that goes on from no file at hand: the saved wrapper that it would replace, or a new one.
    fn place_for(&mut self, record: &Record, stems: &mut Stems) -> usize {
        let heading = &record.heading;
        let is_here = |home: &&Home| home.canonical_folder() == self.folder.home.canonical_folder();
        let recorded_stem = heading
            .home
            .as_ref()
            .filter(is_here)
            .map(|home| home.stem.as_str());
        let has_that_home = |found: &FoundWrapper| {
            let tracking = &found.tracking;
            tracking.work_file.is_none()
                && tracking.given_file.is_none()
                && Some(&*tracking.home.stem) == recorded_stem
        };
        let replaced = match (&heading.given_file, recorded_stem) {
            // The work may have given the wrapper another name than the one that it is saved with.
            (None, None) => (record.since.as_ref())
                .and_then(|since| self.position_named_like(since))
                .or_else(|| self.position_named_like(&record.review)),
            _ => self.found.iter().position(has_that_home),
        };
        if let Some(position) = replaced {
            return position;
        }
        let home = match (&heading.home, recorded_stem) {
            (_, Some(stem)) if self.may_take(stem, heading, stems) => {
                self.folder.home.with_stem(stem)
            }
            // Work on a named file is saved where it was going to be.
            (Some(home), None) if heading.given_file.is_some() && !self.folder.is_given => {
                home.clone()
            }
            _ => self.folder.home.clone(),
        };
        self.found.push(FoundWrapper {
            tracking: Tracking::new(self.tool, home, record.review.clone()),
            saved: None,
        });
        self.found.len() - 1
    }

    /// Whether work can keep the stem that it had here. Another tool may have been saved under it meanwhile.
    fn may_take(&mut self, stem: &str, heading: &RecordHeading, stems: &mut Stems) -> bool {
        let file = self.folder.home.with_stem(stem).canonical_review_file();
        let faulty = self.faulty_stems.iter().position(|faulty| faulty == stem);
        let is_own_faulty = faulty
            .map(|place| self.faulty_stems.remove(place))
            .is_some();
        stems.take(stem) || is_own_faulty || heading.given_file == Some(file)
    }

    pub fn finish(mut self, stems: &mut Stems) -> Vec<Paired> {
        let has_a_file =
            |found: &FoundWrapper| found.saved.is_some() || found.tracking.given_file.is_some();
        let mut unclaimed = self
            .unclaimed
            .filter(|_| !self.found.iter().any(has_a_file));
        if self.found.is_empty() {
            let review = Review::new(&self.analysis);
            self.found.push(FoundWrapper {
                tracking: Tracking::new(self.tool, self.folder.home.clone(), review),
                saved: None,
            });
        }
        let has_several = self.found.len() > 1;
        let mut paired = Vec::new();
        for FoundWrapper {
            mut tracking,
            saved,
        } in self.found
        {
            if tracking.home.stem.is_empty() {
                let own_name = tracking.review.name.as_ref().filter(|_| has_several);
                let name = own_name.unwrap_or(&self.tool.capability.name);
                tracking.home.stem = stems.take_free(&file_stem(name));
            }
            if tracking.is_stored() {
                tracking.look_at_base_file(&self.analysis);
            }
            tracking.look_at_samples();
            paired.push(Paired {
                analysis: self.analysis.clone(),
                tracking,
                saved,
                unclaimed: unclaimed.take(),
            });
        }
        paired
    }
}
