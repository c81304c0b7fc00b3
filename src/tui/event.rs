//! What goes into `update`, and what it asks to have done.

use std::path::PathBuf;
use std::sync::Arc;

use super::state::EntryIndex;
use crate::capability::Reply;
use crate::hints::Subject;
use crate::problem::{Problem, Result};
use crate::review::Review;
use crate::source::{Configured, JobId, Loaded, Notice, Origin, Request, Server};
use crate::store::{Bundle, Held, Recent, Slot};

pub enum Event {
    Terminal(crossterm::event::Event),
    /// Turns the spinner. It comes only while a request is under way.
    Tick,
    Remote(Notice),
    StartItemsFound(StartItems),
    ReviewsFound(FoundReviews, Arrival),
    /// What is now on the shelf for an entry.
    Kept(EntryIndex, Result<Box<Held>>),
    /// Saving would replace these other files, so nothing was written.
    WouldReplace(Vec<PathBuf>, Vec<Saving>),
    Saved(Vec<SaveAttempt>),
    SampleRead(String, Result<Reply>),
    /// The text as the editor left it.
    Edited(Result<String>),
    Failed(Problem),
}

pub enum Effect {
    /// Look for recent reviews and configured servers.
    FindStartItems,
    /// Find the unfinished and saved reviews of these capabilities.
    FindReviews(Loaded, Arrival),
    Resume(Box<Recent>),
    Keep(Box<Keeping>),
    /// Take a saved review off the shelf.
    Clear(Slot, Box<Held>),
    Save(Vec<Saving>, Overwrite),
    ReadSample(PathBuf),
    Edit(String),
    Copy(String),
    Ask(JobId, Arc<Server>, Request),
    Cancel,
    Quit,
}

/// What the start screen lists besides the examples.
#[derive(Default)]
pub struct StartItems {
    pub recent: Vec<Recent>,
    pub servers: Vec<Configured>,
    pub problems: Vec<Problem>,
}

/// Where newly loaded capabilities go.
pub enum Arrival {
    /// In place of the catalog.
    Catalog {
        label: String,
        server: Option<Arc<Server>>,
    },
    /// Into rows that had only a summary.
    Schemas(AfterFetch),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AfterFetch {
    OpenReview,
    StayInList,
}

/// Whether files or edits that are someone else's may be replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Overwrite {
    AskFirst,
    /// The person has seen what would be replaced, and said yes.
    Agreed,
}

#[derive(Default)]
pub struct FoundReviews {
    pub items: Vec<StartingReview>,
    pub problems: Vec<Problem>,
}

/// A capability, with the review that it starts from.
pub struct StartingReview {
    pub subject: Subject,
    pub origin: Arc<Origin>,
    pub stem: String,
    pub review: Review,
    pub held: Held,
    /// The review beside its saved patch.
    pub saved: Option<Review>,
}

/// A review to write to the shelf.
pub struct Keeping {
    pub index: EntryIndex,
    pub origin: Arc<Origin>,
    pub subject: Subject,
    pub held: Held,
    pub review: Review,
}

/// The files of one review, ready to write.
#[derive(Debug, Clone)]
pub struct Saving {
    pub index: EntryIndex,
    pub bundle: Bundle,
    pub review: Review,
}

pub struct SaveAttempt {
    pub saving: Saving,
    pub result: Result<()>,
}
