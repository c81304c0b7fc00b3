//! The wrappers of one tool, gathered from its saved, named and unfinished reviews.

use std::path::Path;

use super::files::{SavedReview, usable};
use super::{GivenReview, Paired, Saved, Unclaimed, UnclaimedFile, WhyUnclaimed};
use crate::capability::Tool;
use crate::hints::Subject;
use crate::json::text_at;
use crate::problem::Problem;
use crate::review::{Review, Reviewed};
use crate::source::read_review;
use crate::store::home::{Stems, canonical_file};
use crate::store::record::Record;
use crate::store::shelf::Shelved;
use crate::store::{Home, Tracking, file_stem};

pub struct ToolWrappers<'a> {
    tool: &'a Tool,
    subject: Subject,
    /// The folder that is saved to, as a home without a stem.
    folder: &'a Home,
    found: Vec<FoundWrapper>,
    unclaimed: Option<Unclaimed>,
}

struct FoundWrapper {
    /// Its home has no stem until one is handed out.
    tracking: Tracking,
    saved: Option<Saved>,
}

impl<'a> ToolWrappers<'a> {
    pub fn new(
        tool: &'a Tool,
        subject: Subject,
        folder: &'a Home,
        unclaimed: Option<Unclaimed>,
    ) -> Self {
        Self {
            tool,
            subject,
            folder,
            found: Vec::new(),
            unclaimed,
        }
    }

    pub fn add_saved(&mut self, files: Vec<SavedReview>, problems: &mut Vec<Problem>) {
        for file in files {
            match file.for_tool(&self.subject) {
                Ok(saved) => self.found.push(FoundWrapper {
                    tracking: self.starting_from(&saved.review, file.home),
                    saved: Some(saved),
                }),
                Err(problem) => problems.push(problem),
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
        let review = match usable(&given.review, &self.subject) {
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
                };
                (home, itself.for_tool(&self.subject).ok())
            }
            (None, None) => (self.folder.clone(), None),
        };
        let mut tracking = self.starting_from(&review, home);
        tracking.given_file = Some(file);
        self.found.insert(0, FoundWrapper { tracking, saved });
    }

    /// `resumed` is a shelf file that the person picked, and so vouches for.
    pub fn add_unfinished(
        &mut self,
        records: Vec<Shelved>,
        resumed: Option<&Path>,
        stems: &mut Stems,
    ) {
        let mut own = Vec::new();
        for shelved in records {
            let heading = &shelved.record.heading;
            let may_be_own = heading.may_be_of(self.tool);
            if heading.is_of(self.tool)
                || resumed == Some(&shelved.file)
                || may_be_own && self.fits_exactly(&shelved.record)
            {
                own.push(shelved);
            } else if may_be_own {
                self.unclaimed = Some(Unclaimed {
                    file: shelved.file.clone(),
                    why: WhyUnclaimed::OwnerInDoubt,
                    found: UnclaimedFile::Unfinished(Box::new(shelved)),
                });
            }
        }
        // Work that names one of these files goes first, so that other work cannot take its place.
        own.sort_by_key(|shelved| self.position_based_like(&shelved.record).is_none());
        for shelved in own {
            self.resume(shelved, stems);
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
            && review.samples.is_empty()
    }

    fn resume(&mut self, shelved: Shelved, stems: &mut Stems) {
        let heading = shelved.record.heading.clone();
        let position = match self.position_based_like(&shelved.record) {
            Some(position) => position,
            None => self.place_for(&shelved.record, stems),
        };
        let tracking = &mut self.found[position].tracking;
        tracking.given_file = tracking.given_file.take().or(heading.given_file);
        tracking.resume(shelved);
        tracking.review.adopt(&self.tool.capability);
        // A stem that is yet to be handed out has no file.
        if !tracking.home.stem.is_empty() || tracking.given_file.is_some() {
            let base =
                read_review(&tracking.base_file()).and_then(|base| usable(&base, &self.subject));
            if let Ok(base) = base {
                tracking.catch_up_with(&base, &self.subject);
            }
        }
    }

    /// The wrapper without work so far that goes on from the same file as the record.
    fn position_based_like(&self, record: &Record) -> Option<usize> {
        let base_file = record.heading.base_file()?;
        let mut trackings = self.found.iter().map(|found| &found.tracking);
        trackings
            .position(|tracking| tracking.shelf_file.is_none() && tracking.base_file() == base_file)
    }

    /// The saved wrapper without work so far that has this review's name.
    fn position_named_like(&self, review: &Review) -> Option<usize> {
        self.found
            .iter()
            .map(|found| &found.tracking)
            .position(|tracking| {
                tracking.shelf_file.is_none()
                    && tracking.given_file.is_none()
                    && tracking.review.name == review.name
            })
    }

    /// For work that goes on from no file at hand: the saved wrapper that it would replace, or a new one.
    fn place_for(&mut self, record: &Record, stems: &mut Stems) -> usize {
        let heading = &record.heading;
        let is_here = |home: &&Home| home.canonical_folder() == self.folder.canonical_folder();
        let recorded_stem = heading
            .home
            .as_ref()
            .filter(is_here)
            .map(|home| home.stem.as_str());
        let has_that_home = |found: &FoundWrapper| {
            let tracking = &found.tracking;
            tracking.shelf_file.is_none()
                && tracking.given_file.is_none()
                && Some(&*tracking.home.stem) == recorded_stem
        };
        let replaced = match (&heading.given_file, recorded_stem) {
            (None, None) => self.position_named_like(&record.review),
            _ => self.found.iter().position(has_that_home),
        };
        if let Some(position) = replaced {
            return position;
        }
        let home = match (&heading.given_file, &heading.home) {
            // Work on a named file is saved where it was going to be.
            (Some(_), Some(home)) => {
                recorded_stem.inspect(|stem| _ = stems.take(stem));
                home.clone()
            }
            _ => self.folder.with_stem(
                recorded_stem
                    .filter(|stem| stems.take(stem))
                    .unwrap_or_default(),
            ),
        };
        self.found.push(FoundWrapper {
            tracking: Tracking::new(self.tool, home, record.review.clone()),
            saved: None,
        });
        self.found.len() - 1
    }

    fn starting_from(&self, review: &Review, home: Home) -> Tracking {
        Tracking {
            since: Some(review.decisions()),
            ..Tracking::new(self.tool, home, review.clone())
        }
    }

    pub fn finish(mut self, stems: &mut Stems) -> Vec<Paired> {
        let mut unclaimed = None;
        if self.found.is_empty() {
            let review = Review::new(&self.tool.capability);
            self.found.push(FoundWrapper {
                tracking: Tracking::new(self.tool, self.folder.clone(), review),
                saved: None,
            });
            unclaimed = self.unclaimed;
        }
        let mut paired = Vec::new();
        for FoundWrapper {
            mut tracking,
            saved,
        } in self.found
        {
            if tracking.home.stem.is_empty() {
                tracking.home.stem = stems.take_free(&file_stem(&self.tool.capability.name));
            }
            paired.push(Paired {
                subject: self.subject.clone(),
                tracking,
                saved,
                unclaimed: unclaimed.take(),
            });
        }
        paired
    }
}
