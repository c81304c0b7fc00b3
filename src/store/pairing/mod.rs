//! Pairs tools with their saved and unfinished reviews.
//!
//! Each saved review of a tool is one wrapper, and so is unfinished work that goes on from none of
//! them. A tool with neither gets a new review. Files are paired by what they say, never by their names.

mod files;
mod recent;
mod wrappers;

use std::path::{Path, PathBuf};

use files::{SavedFiles, usable};
use wrappers::{SaveFolder, ToolWrappers};

use super::home::{Stems, canonical_file};
use super::unfinished::{StoredWork, WorkStore};
use super::{Folders, Home, ToolIndex, Tracking, file_stem};
use crate::capability::{Tool, pick};
use crate::hints::{ControlNames, ToolAnalysis};
use crate::migration::StoredReview;
use crate::problem::{Problem, Result};
use crate::review::Review;
use crate::samples::Sample;
use crate::source::read_stored_review;

pub(super) use files::SavedReview;
pub use files::has_its_patch;
pub use recent::Recent;

/// A review file that a person named.
pub struct GivenReview {
    pub review: Review,
    samples: Vec<Sample>,
    pub file: PathBuf,
    /// The tool that the person named beside it. It takes the review if that one's own is gone.
    pub new_tool_name: Option<String>,
}

/// A tool, and the review that it starts from.
pub struct Paired {
    pub analysis: ToolAnalysis,
    pub tracking: Tracking,
    pub saved: Option<Saved>,
    /// A review that may be this tool's, if it has no saved one of its own.
    pub unclaimed: Option<Unclaimed>,
}

/// The review in a wrapper's home.
#[derive(Debug, Clone, PartialEq)]
pub struct Saved {
    pub review: Review,
    /// Whether the files beside it are the ones that it builds.
    pub has_its_patch: bool,
}

/// A review that only a person can give to a tool.
#[derive(Debug, Clone)]
pub struct Unclaimed {
    pub file: PathBuf,
    pub why: WhyUnclaimed,
    found: UnclaimedFile,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum WhyUnclaimed {
    /// The file does not say whose it is.
    OwnerInDoubt,
    /// It was saved for the tool of this name somewhere else.
    SavedFrom(String),
    /// It was saved for a tool of this name, which is gone and was like this one.
    ToolGone(String),
}

#[derive(Debug, Clone)]
enum UnclaimedFile {
    Saved(Box<SavedReview>),
    Unfinished(Box<StoredWork>),
}

#[derive(Default)]
pub struct Pairings {
    pub paired: Vec<Paired>,
    /// The position in `paired` of the review that was named or resumed.
    pub chosen: Option<usize>,
    pub reviews_of_gone_tools: usize,
    pub problems: Vec<Problem>,
}

/// The reviews on disk, as one run of the screen sees them.
pub struct Library {
    pub store: WorkStore,
    /// None unless the person gave one.
    out_dir: Option<PathBuf>,
    /// Where the reviews are that are served already in front of this catalog's server.
    served_folder: Option<PathBuf>,
    given: Option<GivenReview>,
    control_names: ControlNames,
    /// The stems of the catalog on screen, whose tools may arrive a few at a time.
    stems: Stems,
}

impl GivenReview {
    pub fn read(file: &Path, new_tool_name: Option<&str>) -> Result<Self> {
        let StoredReview { review, samples } = read_stored_review(file)?;
        Ok(Self {
            review,
            samples,
            file: file.to_owned(),
            new_tool_name: new_tool_name.map(str::to_owned),
        })
    }

    /// The position of its tool, or why none of these is.
    fn tool_among(&self, tools: &[Tool]) -> Result<usize> {
        let index = ToolIndex::new(tools);
        let found = index.tool_of(&self.review, &self.file)?;
        match (found, &self.new_tool_name) {
            (Some(position), _) => Ok(position),
            (None, Some(new_tool_name)) => {
                let names: Vec<&str> = tools.iter().map(|tool| &*tool.capability.name).collect();
                pick(new_tool_name, &names)
            }
            (None, _) => Err(index.not_found(&self.review)),
        }
    }

    /// Whether the file itself names this tool.
    fn is_of(&self, tool: &Tool) -> bool {
        let index = ToolIndex::new(std::slice::from_ref(tool));
        index
            .tool_of(&self.review, &self.file)
            .is_ok_and(|found| found.is_some())
    }

    /// Fails if it cannot be opened on any of these tools.
    fn check(&self, tools: &[Tool], control_names: &ControlNames) -> Result<()> {
        let check = || {
            let capability = tools[self.tool_among(tools)?].capability.clone();
            usable(&self.review, &ToolAnalysis::new(capability, control_names)?)
        };
        check()
            .map(drop)
            .map_err(|problem| problem.at(self.file.display()))
    }
}

impl Library {
    pub fn new(
        folders: &Folders,
        out_dir: Option<PathBuf>,
        given: Option<GivenReview>,
        control_names: ControlNames,
    ) -> Self {
        Self {
            store: WorkStore::new(folders),
            out_dir,
            served_folder: None,
            given,
            control_names,
            stems: Stems::default(),
        }
    }

    /// Fails if the review that the person named cannot be opened on any of these tools.
    pub fn check_given(&self, tools: &[Tool]) -> Result<()> {
        self.given
            .as_ref()
            .map_or(Ok(()), |given| given.check(tools, &self.control_names))
    }

    /// Call it before the tools of another catalog are paired.
    pub fn start_catalog(&mut self, served_reviews: &[PathBuf]) {
        let folder_of = |path: &PathBuf| {
            if path.is_file() {
                path.parent().map(Path::to_owned)
            } else {
                Some(path.clone())
            }
        };
        self.served_folder = served_reviews.first().and_then(folder_of);
        self.stems = Stems::default();
    }

    pub fn pair(&mut self, tools: &[Tool]) -> Pairings {
        let given_home = self
            .given
            .as_ref()
            .and_then(|given| Home::of_review(&given.file));
        let beside_given = given_home.map(|home| home.folder().to_owned());
        let folder = self
            .out_dir
            .clone()
            .or(beside_given)
            .or(self.served_folder.clone())
            .unwrap_or_default();
        self.pair_in(&Home::new(&folder, ""), tools, None)
    }

    /// Goes on with unfinished work, which is saved where it was going to be unless the person gave a folder.
    pub fn resume(&mut self, recent: &Recent, tool: Tool) -> Pairings {
        let recorded = recent.folder().map(Path::to_owned);
        let folder = self.out_dir.clone().or(recorded).unwrap_or_default();
        self.start_catalog(&[]);
        self.pair_in(
            &Home::new(&folder, ""),
            &[tool],
            Some(&recent.stored.file.path),
        )
    }

    /// `folder` is a home without a stem. `resumed` is a store file that the person picked.
    fn pair_in(&mut self, folder: &Home, tools: &[Tool], resumed: Option<&Path>) -> Pairings {
        let mut pairings = Pairings::default();
        let index = ToolIndex::new(tools);
        let mut saved = SavedFiles::read(folder, &index, &mut self.stems, &mut pairings.problems);
        // Resumed work comes with its own tool only.
        if resumed.is_none() {
            self.note_gone_tools(&saved.offer_orphans(&index), &mut pairings);
        }
        let given_to = self
            .given
            .as_ref()
            .and_then(|given| given.tool_among(tools).ok());
        let store = self.store.index();

        let save_folder = SaveFolder {
            home: folder,
            is_given: self.out_dir.is_some(),
        };

        let mut all = Vec::new();
        for (position, tool) in tools.iter().enumerate() {
            let analysis = match ToolAnalysis::new(tool.capability.clone(), &self.control_names) {
                Ok(analysis) => analysis,
                Err(problem) => {
                    pairings.problems.push(problem.at(&tool.origin.label));
                    continue;
                }
            };
            let mut wrappers =
                ToolWrappers::new(tool, analysis, save_folder, saved.unclaimed_for(position));
            wrappers.add_saved(saved.take_owned_by(position), &mut pairings.problems);
            if let Some(given) = self.given.as_ref().filter(|_| given_to == Some(position)) {
                let own_home = Home::of_review(&given.file).filter(|_| self.out_dir.is_none());
                wrappers.add_given(given, own_home, &mut pairings.problems);
            }
            let mut records = store.named(&tool.capability.name, &mut pairings.problems);
            records.retain(|stored| index.is_first_choice_for(&stored.record.review, position));
            wrappers.add_unfinished(records, resumed, &mut self.stems);
            all.push(wrappers);
        }
        // New stems are handed out last, so that none takes the place of work that is under way.
        for wrappers in all {
            pairings.paired.extend(wrappers.finish(&mut self.stems));
        }
        for paired in pairings
            .paired
            .iter_mut()
            .filter(|paired| paired.saved.is_some())
        {
            pairings
                .problems
                .extend(self.store.bring_back_spare(&mut paired.tracking).err());
        }
        let damage = pairings
            .paired
            .iter()
            .flat_map(|paired| paired.tracking.damage());
        pairings.problems.extend(damage);
        pairings.withdraw_claimed();
        pairings.chosen = self.chosen(&pairings.paired, resumed);
        pairings
    }

    fn note_gone_tools(&self, orphans: &[SavedReview], pairings: &mut Pairings) {
        let given_file = self.given.as_ref().map(|given| canonical_file(&given.file));
        for orphan in orphans {
            if given_file != Some(orphan.home.canonical_review_file()) {
                pairings.reviews_of_gone_tools += 1;
                pairings.problems.push(orphan.tool_is_gone());
            }
        }
    }

    fn chosen(&self, paired: &[Paired], resumed: Option<&Path>) -> Option<usize> {
        let given_file = self.given.as_ref().map(|given| canonical_file(&given.file));
        paired
            .iter()
            .map(|paired| &paired.tracking)
            .position(|tracking| match resumed {
                Some(file) => tracking.is_stored_at(file),
                None => given_file.is_some() && tracking.given_file == given_file,
            })
    }

    /// Gives a review to the tool of `tracking`, in place of its new one.
    pub fn claim(
        &self,
        unclaimed: Unclaimed,
        tracking: &Tracking,
        analysis: &ToolAnalysis,
    ) -> Result<Paired> {
        let mut paired = unclaimed.paired_with(tracking, analysis)?;
        self.store.bring_back_spare(&mut paired.tracking)?;
        // Decisions that were made and then cleared have left a record, which would come back as a second wrapper.
        if let Some(file) = &tracking.work_file {
            self.store.remove(file);
        }
        Ok(paired)
    }

    /// A new review of the tool that `beside` is about, with files of its own in the same folder.
    pub fn start_another(
        &mut self,
        beside: &Tracking,
        analysis: ToolAnalysis,
        name: String,
    ) -> Paired {
        let home = beside
            .home
            .with_stem(&self.stems.take_free(&file_stem(&name)));
        let review = Review {
            name: Some(name),
            ..Review::new(&analysis)
        };
        Paired {
            analysis,
            tracking: Tracking::new(&beside.tool, home, review),
            saved: None,
            unclaimed: None,
        }
    }
}

impl Pairings {
    /// A file that some work goes on from is offered to no other tool.
    fn withdraw_claimed(&mut self) {
        let claimed: Vec<PathBuf> = self
            .paired
            .iter()
            .filter_map(|paired| paired.tracking.given_file.clone())
            .collect();
        for paired in &mut self.paired {
            paired
                .unclaimed
                .take_if(|unclaimed| claimed.contains(&canonical_file(&unclaimed.file)));
        }
    }
}

impl Unclaimed {
    fn paired_with(self, tracking: &Tracking, analysis: &ToolAnalysis) -> Result<Paired> {
        let (mut tracking, saved) = match self.found {
            UnclaimedFile::Saved(found) => {
                let saved = found.for_tool(analysis)?;
                let mut claimed = Tracking::starting_from(
                    &tracking.tool,
                    found.home,
                    &saved.review,
                    &found.samples,
                );
                // Until it is saved again, the file itself does not say that it is this tool's.
                claimed.given_file = Some(claimed.home.canonical_review_file());
                (
                    claimed,
                    Some(Saved {
                        has_its_patch: false,
                        ..saved
                    }),
                )
            }
            UnclaimedFile::Unfinished(stored) => {
                let mut claimed = tracking.clone();
                claimed.resume(*stored);
                (claimed, None)
            }
        };
        tracking.look_at_samples();
        Ok(Paired {
            analysis: analysis.clone(),
            tracking,
            saved,
            unclaimed: None,
        })
    }
}
