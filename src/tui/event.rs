//! What goes into `update`, and what it asks to have done.

use std::path::PathBuf;
use std::sync::Arc;

use super::requests::{JobId, Notice, Request};
use super::state::EntryIndex;
use crate::capability::RecordedCall;
use crate::hints::Subject;
use crate::problem::{Problem, Result};
use crate::review::Review;
use crate::samples::Sample;
use crate::source::{ClientEntry, Configured, Loaded, McpClient, Server};
use crate::store::{Bundle, Paired, Pairings, Recent, Tracking, Unclaimed, WorkToKeep};

pub enum Event {
    Terminal(crossterm::event::Event),
    /// Turns the spinner. It comes only while a request is under way.
    Tick,
    Remote(Notice),
    StartItemsFound(StartItems),
    ServerResolved(Arc<Server>),
    ReviewsFound(Pairings, Arrival),
    Claimed(EntryIndex, Result<Box<Paired>>),
    /// One more wrapper for this entry's tool.
    Started(EntryIndex, Box<Paired>),
    /// What is now in the store for an entry.
    Kept(EntryIndex, Result<Box<Tracking>>),
    /// Someone else has added decisions to this entry, so nothing was written.
    ChangedBeforeSaving(EntryIndex, Box<Tracking>),
    /// Saving would replace these other files, so nothing was written.
    WouldReplace(Vec<PathBuf>, Vec<Saving>),
    /// The files with other content that saving all would replace.
    ReplacedFound(Vec<PathBuf>, SaveAll),
    Saved(Vec<SaveAttempt>),
    SampleRead(String, Result<Vec<RecordedCall>>),
    /// The text as the editor left it.
    Edited(Result<String>),
    ClientEntryMade(McpClient, ClientEntry),
    Failed(Problem),
}

pub enum Effect {
    /// Look for recent reviews and configured servers.
    FindStartItems,
    /// Find the unfinished and saved reviews of these capabilities.
    FindReviews(Loaded, Arrival),
    /// Read the files and variables that a configuration's entry refers to.
    ResolveServer(Box<Configured>),
    Resume(Box<Recent>),
    Keep(Box<Keeping>),
    Claim(Box<Claiming>),
    StartAnother(Box<Starting>),
    /// Look what saving all would replace, so that one question covers everything.
    FindReplaced(SaveAll),
    Save(Vec<Saving>, Overwrite),
    ReadSample(PathBuf),
    /// With the options of `serve`. It reads the environment, and any configuration that names the server.
    MakeClientEntry(McpClient, Vec<String>, Arc<Server>),
    Edit(String),
    Copy(String),
    /// Open this address in a browser.
    Browse(String),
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

/// A review to write to the store.
#[derive(Debug, Clone)]
pub struct Keeping {
    pub index: EntryIndex,
    pub tracking: Tracking,
    pub subject: Subject,
    pub review: Review,
    pub samples: Vec<Sample>,
}

impl Keeping {
    pub fn work(&self) -> WorkToKeep<'_> {
        WorkToKeep {
            review: &self.review,
            samples: &self.samples,
            subject: &self.subject,
        }
    }
}

/// A review that the person has said is this entry's.
pub struct Claiming {
    pub index: EntryIndex,
    pub unclaimed: Unclaimed,
    pub tracking: Tracking,
    pub subject: Subject,
}

/// One more wrapper for a tool, which needs a place for its files.
pub struct Starting {
    /// An entry that wraps the tool already.
    pub beside: EntryIndex,
    pub tracking: Tracking,
    pub subject: Subject,
    pub name: String,
}

/// The files of one review, ready to write.
#[derive(Debug, Clone)]
pub struct Saving {
    /// The work as it is on screen.
    pub work: Keeping,
    /// The same once it is saved: each named sample has its answer.
    pub after: Keeping,
    pub bundle: Bundle,
    /// The review as it is saved.
    pub review: Review,
}

/// The reviews that are not saved as they stand.
pub struct SaveAll {
    pub ready: Vec<Saving>,
    /// A line for each of the others: its name, and what is in its way.
    pub locked: Vec<String>,
}

pub struct SaveAttempt {
    pub saving: Saving,
    /// Where the work stands once its files are written.
    pub result: Result<Tracking>,
}
