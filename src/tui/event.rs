//! What goes into `update`, and what it asks to have done.

use std::path::PathBuf;
use std::sync::Arc;

use super::requests::{JobId, Notice, Request};
use super::state::EntryIndex;
use crate::capability::RecordedCall;
use crate::problem::{Problem, Result};
use crate::review::Review;
use crate::samples::Sample;
use crate::source::{ClientEntry, Configured, Loaded, McpClient, Renamed, Server};
use crate::store::{Bundle, Kept, Paired, Pairings, Recent, Tracking, Version};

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
    Kept(EntryIndex, Result<Box<Kept>>),
    /// It is time to look whether the open review's files have changed.
    LookDue,
    Looked(Box<Look>),
    /// Nothing was written, since the person must first see this.
    ChangedBeforeSaving(Box<Look>),
    /// The version that was not chosen is in this file.
    SetAside(EntryIndex, Version, Result<PathBuf>),
    /// So many samples are in this file.
    SamplesSetAside(usize, PathBuf),
    /// Saving would replace these other files, so nothing was written.
    WouldReplace(Vec<PathBuf>, Vec<Saving>),
    /// The files with other content that saving all would replace.
    ReplacedFound(Vec<PathBuf>, SaveAll),
    Saved(Vec<SaveAttempt>),
    SampleRead(String, Result<Vec<RecordedCall>>),
    /// The text as the editor left it.
    Edited(Result<String>),
    ClientEntryMade(McpClient, ClientEntry),
    /// The samples are in this folder.
    HandedOver(PathBuf),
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
    /// Write this review to the store.
    Keep(EntryIndex),
    /// Hold this review open for this window, and look at its files.
    Look(EntryIndex),
    /// No review is open any more.
    Release,
    /// Keep the version that is not this one in a file of its own.
    SetAside(EntryIndex, Version),
    /// Keep these samples of the tool as it was in a file of their own.
    SetSamplesAside(EntryIndex, Vec<Sample>),
    /// Give this entry the review that may be its own.
    Claim(EntryIndex),
    /// Find a place for the files of one more wrapper of this entry's tool, with this name.
    StartAnother(EntryIndex, String),
    /// Look what saving all would replace, so that one question covers everything.
    FindReplaced(SaveAll),
    Save(Vec<Saving>, Overwrite),
    ReadSample(PathBuf),
    /// With the options of `serve`. It reads the environment, and any configuration that names the server.
    MakeClientEntry(McpClient, Vec<String>, Vec<Renamed>, Arc<Server>),
    /// Put the tool and its samples where a coding agent can draft a wrapper.
    HandOver(EntryIndex),
    /// Each with the draft that was shown.
    TurnDownDraft(EntryIndex, Box<Result<Review>>),
    RemoveDraftFolder(EntryIndex, Box<Review>),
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

/// What a look at a review's files has found.
pub struct Look {
    pub index: EntryIndex,
    pub tracking: Tracking,
    /// The files have something that the screen does not show.
    pub has_news: bool,
    pub is_open_elsewhere: bool,
    /// What a coding agent has left for the person.
    pub draft: Option<Result<Review>>,
}

/// The files of one review, ready to write.
#[derive(Debug, Clone)]
pub struct Saving {
    pub index: EntryIndex,
    /// Each named sample expects the answer that it gets now.
    pub samples: Vec<Sample>,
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
