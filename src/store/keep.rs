//! Keeps one review's unfinished work on the shelf, joined with what others did to it meanwhile.
//!
//! Each write first takes in what another running copy has shelved, and what has changed in the
//! review file that the work goes on from. So whatever differs at the next look happened later,
//! and that is how the later of two answers is known.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use super::Home;
use super::owner::{Ownership, ToolIndex};
use super::record::{Record, RecordHeading};
use super::shelf::{Shelf, Shelved};
use crate::capability::Tool;
use crate::hints::Subject;
use crate::json;
use crate::problem::Result;
use crate::review::{Merge, Review};

/// Where one review's work is kept and saved, and how those places were when last looked at.
#[derive(Debug, Clone)]
pub struct Tracking {
    pub tool: Tool,
    pub home: Home,
    /// The review file that the person named, by its canonical path.
    pub given_file: Option<PathBuf>,
    /// The review as this copy last read or wrote it. A difference on disk is someone else's work.
    pub review: Review,
    /// The decisions in the file that the work goes on from.
    pub(super) since: Option<Review>,
    pub(super) shelf_file: Option<PathBuf>,
    /// What was last read or written, so that an unchanged file need not be parsed at each decision.
    pub(super) shelf_bytes: Option<Arc<[u8]>>,
    pub(super) base_bytes: Option<Arc<[u8]>>,
}

impl Tracking {
    pub(super) fn new(tool: &Tool, home: Home, review: Review) -> Self {
        Self {
            tool: tool.clone(),
            home,
            given_file: None,
            review,
            since: None,
            shelf_file: None,
            shelf_bytes: None,
            base_bytes: None,
        }
    }

    /// The review file that the work goes on from. It need not exist.
    pub(super) fn base_file(&self) -> PathBuf {
        self.given_file
            .clone()
            .unwrap_or_else(|| self.home.canonical_review_file())
    }

    /// Goes on from a record, in place of the review that it had.
    pub(super) fn resume(&mut self, shelved: Shelved) {
        self.review = shelved.record.review;
        self.since = shelved.record.since;
        self.shelf_file = Some(shelved.file);
        self.shelf_bytes = None;
        self.base_bytes = None;
    }

    /// Takes in what has changed in the base file since the work last looked.
    pub(super) fn catch_up_with(&mut self, base: &Review, subject: &Subject) {
        let base = base.decisions();
        if self.since.as_ref() != Some(&base) {
            let fresh = || Review::new(&subject.capability).decisions();
            let merge = Merge {
                base: &self.since.clone().unwrap_or_else(fresh),
                earlier: &self.review,
                later: &base,
                subject,
            };
            self.review = Review {
                reviewed: self.review.reviewed.clone(),
                ..merge.joined()
            };
        }
        self.since = Some(base);
    }

    fn look_at_base_file(&mut self, subject: &Subject) {
        let Ok(bytes) = fs::read(self.base_file()) else {
            return;
        };
        if self.base_bytes.as_deref() == Some(&bytes) {
            return;
        }
        // A file that is damaged, or is another tool's, has no news. Saving asks before it replaces one.
        let read = json::decode(&bytes)
            .and_then(|text| json::parse_stored(&text))
            .and_then(Review::from_json);
        if let Some(base) = read.ok().filter(|base| self.goes_on_from(base)) {
            self.catch_up_with(&base.adopted_by(&self.tool.capability), subject);
        }
        self.base_bytes = Some(bytes.into());
    }

    fn goes_on_from(&self, base: &Review) -> bool {
        let index = ToolIndex::new(std::slice::from_ref(&self.tool));
        match &self.given_file {
            Some(file) => index.tool_of(base, file).is_ok_and(|tool| tool.is_some()),
            None => index.ownership(base, self.home.canonical_folder()) == Ownership::Of(0),
        }
    }

    fn look_at_shelf(&mut self, shelf: &Shelf) {
        let on_disk = self
            .shelf_file
            .as_ref()
            .and_then(|file| fs::read(file).ok());
        if on_disk.is_some() && on_disk.as_deref() == self.shelf_bytes.as_deref() {
            return;
        }
        // Damaged files were reported when the review was opened.
        let records = shelf
            .index()
            .named(&self.tool.capability.name, &mut Vec::new());
        match records.into_iter().find(|shelved| self.is_kept_in(shelved)) {
            Some(shelved) => self.resume(shelved),
            None => self.shelf_file = None,
        }
    }

    fn is_kept_in(&self, shelved: &Shelved) -> bool {
        let heading = &shelved.record.heading;
        let is_own_file = self.shelf_file.as_ref() == Some(&shelved.file);
        // A name that has been freed can be taken by other work on the same tool.
        let is_from_before = is_own_file && self.shelf_bytes.is_none();
        is_from_before || heading.is_of(&self.tool) && heading.base_file() == Some(self.base_file())
    }

    fn record(&self) -> Record {
        Record {
            heading: RecordHeading {
                origin: (*self.tool.origin).clone(),
                capability: self.tool.capability.identity_json(),
                home: Some(self.home.clone()),
                given_file: self.given_file.clone(),
            },
            since: self.since.clone(),
            review: self.review.clone(),
        }
    }

    /// Takes in others' work, and then the change from the review last held to `review`.
    fn join(&mut self, review: &Review, subject: &Subject, shelf: &Shelf) {
        let held = self.review.clone();
        self.look_at_shelf(shelf);
        self.look_at_base_file(subject);
        if self.review.decisions() == held.decisions() {
            self.review = review.clone();
            return;
        }
        let merge = Merge {
            base: &held,
            earlier: &self.review,
            later: review,
            subject,
        };
        self.review = merge.joined();
    }
}

impl Shelf {
    /// Stores `review`, joined with others' work. The tracking that it gives has what is now stored.
    pub fn keep(
        &mut self,
        mut tracking: Tracking,
        review: &Review,
        subject: &Subject,
    ) -> Result<Tracking> {
        let lock = self.lock()?;
        tracking.join(review, subject, self);
        let record = tracking.record();
        let file = match tracking.shelf_file.take() {
            Some(file) => file,
            None => self.free_file(&tracking.tool.capability.name, &record, &lock)?,
        };
        tracking.shelf_bytes = Some(self.write(&file, &record, &lock)?.into());
        tracking.shelf_file = Some(file);
        Ok(tracking)
    }

    /// Whether others have changed this review in a way that `review` does not show.
    pub fn has_news(&self, tracking: &Tracking, review: &Review, subject: &Subject) -> bool {
        let mut joined = tracking.clone();
        joined.join(review, subject, self);
        joined.review != *review
    }

    /// After `review` was written to its home as `saved`: takes its work off the shelf, unless
    /// another copy has added to that.
    pub fn finish(&mut self, mut tracking: Tracking, review: &Review, saved: &Review) -> Tracking {
        // What stays behind is a copy of what was saved, so a failure here loses nothing.
        if let Ok(_lock) = self.lock() {
            let held = tracking.review.decisions();
            tracking.look_at_shelf(self);
            if let Some(file) = tracking
                .shelf_file
                .as_ref()
                .filter(|_| tracking.review.decisions() == held)
            {
                _ = fs::remove_file(file);
            }
        }
        Tracking {
            since: Some(saved.decisions()),
            ..Tracking::new(&tracking.tool, tracking.home, review.clone())
        }
    }
}
