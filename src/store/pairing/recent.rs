//! The unfinished reviews that the start screen lists.

use std::path::Path;

use super::Library;
use crate::capability::Tool;
use crate::problem::{Problem, Result};
use crate::review::Review;
use crate::store::unfinished::StoredWork;
use crate::store::{Home, Mark};

/// Unfinished work, for the start screen.
#[derive(Debug, Clone)]
pub struct Recent {
    /// As it was last seen.
    pub tool: Tool,
    pub(super) stored: StoredWork,
}

impl Library {
    /// The unfinished reviews, the newest first.
    pub fn recent(&self, problems: &mut Vec<Problem>) -> Vec<Recent> {
        let recent = self.store.newest_first().map(|stored| Recent::of(stored?));
        recent
            .filter_map(|read| read.map_err(|problem| problems.push(problem)).ok())
            .filter(Recent::is_underway)
            .collect()
    }
}

impl Recent {
    pub fn review(&self) -> &Review {
        &self.stored.record.review
    }

    /// Where it is to be saved, if that was recorded.
    pub fn folder(&self) -> Option<&Path> {
        self.stored.record.heading.home.as_ref().map(Home::folder)
    }

    fn is_underway(&self) -> bool {
        let StoredWork { file, record } = &self.stored;
        match record.heading.mark {
            Some(mark) => mark == Mark::Offered,
            None => !record.review.only_gives_values() || file.samples_path().exists(),
        }
    }

    fn of(stored: StoredWork) -> Result<Self> {
        let capability = stored
            .record
            .capability()
            .map_err(|problem| problem.at(stored.file.path.display()))?;
        let mut origin = stored.record.heading.origin.clone();
        // The path as it was typed may have been relative to another folder.
        if let Some(file) = origin.file() {
            origin.label = file.display().to_string();
        }
        let tool = Tool {
            origin: origin.into(),
            capability: capability.into(),
        };
        Ok(Self { tool, stored })
    }
}
