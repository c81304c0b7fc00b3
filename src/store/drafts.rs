//! The private folder in which a coding agent finds a tool with its samples, and leaves its draft.
//! Nothing is served from there. `assets/SKILL.md` tells the agent the names of the files.

use std::fs;
use std::path::PathBuf;

use super::Home;
use super::unfinished::WorkStore;
use crate::capability::Capability;
use crate::json::file_text;
use crate::problem::{Problem, Result};
use crate::review::Review;
use crate::samples::{Expected, Sample, file};
use crate::source::read_review;

const DRAFT: &str = "draft.review.json";

impl WorkStore {
    fn draft_folder(&self, home: &Home) -> Result<PathBuf> {
        self.path_for(home, ".draft")
    }

    /// Writes what the agent needs, and gives the folder.
    pub fn hand_over(
        &mut self,
        home: &Home,
        tool: &Capability,
        samples: &[Sample],
    ) -> Result<PathBuf> {
        let (folder, _lock) = (self.draft_folder(home)?, self.lock()?);
        fs::create_dir_all(&folder)
            .map_err(|error| Problem::from_error(error).at(folder.display()))?;
        // An expected output is that of the wrapper as it is, which the draft is to replace.
        let with_outcome_only = |sample: &Sample| Sample {
            expected: sample.named_outcome().map(Expected::named),
            ..sample.clone()
        };
        let samples = Vec::from_iter(samples.iter().map(with_outcome_only));
        self.replace(
            &folder.join("tool.json"),
            file_text(&tool.to_json()).as_bytes(),
        )?;
        self.replace(
            &folder.join("calls.jsonl"),
            file::write(&tool.name, &samples).as_bytes(),
        )?;
        Ok(folder)
    }

    /// None until the agent has left one.
    pub fn draft(&self, home: &Home) -> Option<Result<Review>> {
        let file = self.draft_folder(home).ok()?.join(DRAFT);
        file.is_file().then(|| read_review(&file))
    }

    /// The draft gets its old name again, so that the agent can go on with it. One that has
    /// taken the place of `shown` meanwhile stays, and is shown next.
    pub fn turn_down_draft(&self, home: &Home, shown: &Result<Review>) -> Result<()> {
        if self.draft(home).as_ref() != Some(shown) {
            return Ok(());
        }
        let folder = self.draft_folder(home)?;
        fs::rename(folder.join(DRAFT), folder.join("work.review.json"))
            .map_err(|error| Problem::from_error(error).at(folder.display()))
    }

    /// Once the draft is taken, all that the folder has is in the review's own files.
    pub fn remove_draft_folder(&self, home: &Home, taken: Review) -> Result<()> {
        if self.draft(home) != Some(Ok(taken)) {
            return Ok(());
        }
        let folder = self.draft_folder(home)?;
        fs::remove_dir_all(&folder).map_err(|error| Problem::from_error(error).at(folder.display()))
    }
}
