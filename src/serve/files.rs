//! The review files, as they change while `serve` runs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::wrapper::ServedWrapper;
use crate::json;
use crate::migration::StoredReview;
use crate::problem::{Problem, Result, problem};
use crate::review::{Review, ToolClaims};
use crate::source::{is_review, json_files, read_with, tool_name_in};
use crate::store::FileStamp;

pub struct ReviewFiles {
    /// The files and folders that the person named.
    named: Vec<PathBuf>,
    files: BTreeMap<PathBuf, ReviewFile>,
    once_reviewed: BTreeSet<String>,
}

pub struct ReviewFile {
    stamp: Option<FileStamp>,
    pub content: FileContent,
    /// The name of its tool as the file last gave it, perhaps with a source id in front.
    pub tool_name: Option<String>,
    /// Why the file on disk cannot be read, while `content` is what it held before.
    pub half_written: Option<Problem>,
    /// What the tool claimed when it was first served, for a review that does not record that.
    pub first_claims: Option<ToolClaims>,
    /// What the gate made of it. None until it is judged against the server's present tools.
    pub verdict: Option<Result<Arc<ServedWrapper>>>,
}

pub enum FileContent {
    Review(Box<Review>),
    Damaged(Problem),
    Removed,
    /// Some other JSON file in the folder.
    NoReview,
}

impl ReviewFiles {
    /// A path that is not there is an error: with `--pass-through`, a typing mistake would
    /// otherwise offer every tool without its review.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut named = Vec::new();
        for path in paths {
            let found = fs::metadata(path).and_then(|_| std::path::absolute(path));
            named.push(found.map_err(|error| {
                problem!("cannot be read: {error}")
                    .at(path.display())
                    .next("Check the path, or create the folder.")
            })?);
            if path.is_dir() {
                json_files(path)?;
            }
        }
        let mut files = Self {
            named,
            files: BTreeMap::new(),
            once_reviewed: BTreeSet::new(),
        };
        files.refresh();
        Ok(files)
    }

    pub fn each(&mut self) -> impl Iterator<Item = (&PathBuf, &mut ReviewFile)> {
        self.files.iter_mut()
    }

    /// The tools that have had a review since the start. They are never passed through, or a
    /// `git checkout` that removes a review would offer its tool without the pins.
    pub fn once_reviewed(&self) -> impl Iterator<Item = &str> {
        self.once_reviewed.iter().map(String::as_str)
    }

    /// Reads what has changed, and says whether anything has. Looking at sizes and times works on
    /// every file system, also on mounted ones that send no events.
    pub fn refresh(&mut self) -> bool {
        let present = self.present();
        let mut has_changed = self.note_removed(&present);
        for path in present {
            let stamp = FileStamp::of(&path);
            let is_named = self.named.contains(&path);
            let file = self
                .files
                .entry(path.clone())
                .or_insert_with(ReviewFile::unread);
            if file.stamp != stamp {
                file.stamp = stamp;
                if file.is_a_review() || is_named || is_review(&path) {
                    file.read(&path);
                    self.once_reviewed.extend(file.tool_name.clone());
                    has_changed = true;
                }
            }
        }
        has_changed
    }

    fn present(&self) -> BTreeSet<PathBuf> {
        let mut present = BTreeSet::new();
        for path in &self.named {
            if path.is_file() {
                present.insert(path.clone());
            } else if let Ok(files) = json_files(path) {
                present.extend(files);
            } else {
                // A folder that cannot be read for the moment has not lost its reviews.
                let known = self.files.keys().filter(|file| file.parent() == Some(path));
                present.extend(known.cloned());
            }
        }
        present
    }

    /// A removed review is remembered, since some editors remove a file before they write it anew.
    fn note_removed(&mut self, present: &BTreeSet<PathBuf>) -> bool {
        let mut has_changed = false;
        self.files.retain(|path, file| match file.content {
            _ if present.contains(path) => true,
            FileContent::NoReview => false,
            FileContent::Removed => true,
            FileContent::Review(_) | FileContent::Damaged(_) => {
                file.stamp = None;
                file.set_content(FileContent::Removed);
                has_changed = true;
                file.tool_name.is_some()
            }
        });
        has_changed
    }
}

impl ReviewFile {
    fn unread() -> Self {
        Self {
            stamp: None,
            content: FileContent::NoReview,
            tool_name: None,
            half_written: None,
            first_claims: None,
            verdict: None,
        }
    }

    pub fn is_a_review(&self) -> bool {
        !matches!(self.content, FileContent::NoReview)
    }

    fn read(&mut self, path: &Path) {
        let review = match read_with(path, json::parse_stored) {
            Err(problem) if matches!(self.content, FileContent::Review(_)) => {
                self.half_written = Some(problem);
                return;
            }
            Err(problem) => Err(problem),
            Ok(value) => StoredReview::from_json(value)
                .map(|stored| stored.review)
                .map_err(|problem| problem.at(path.display())),
        };
        match review {
            Ok(review) => {
                if self.tool_name.as_ref() != Some(&review.capability) {
                    self.first_claims = None;
                }
                self.tool_name = Some(review.capability.clone());
                self.set_content(FileContent::Review(Box::new(review)));
            }
            Err(problem) => {
                let written = read_with(path, |text| Ok(tool_name_in(text)));
                self.tool_name = written.ok().flatten().or(self.tool_name.take());
                self.set_content(FileContent::Damaged(problem));
            }
        }
    }

    fn set_content(&mut self, content: FileContent) {
        self.content = content;
        self.half_written = None;
        self.verdict = None;
    }
}
