//! What goes into `update`, and what it asks to have done.

use std::path::PathBuf;
use std::sync::Arc;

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
    Started(Start),
    Stocked(Stock, Arrival),
    /// What is now on the shelf for an entry.
    Kept(usize, Result<Box<Held>>),
    /// Saving would replace these other files, so nothing was written.
    WouldReplace(Vec<PathBuf>, Vec<Saving>),
    Saved(Vec<(Saving, Result<()>)>),
    SampleRead(String, Result<Reply>),
    /// The text as the editor left it.
    Edited(Result<String>),
    Failed(Problem),
}

pub enum Effect {
    /// Look for recent reviews and configured servers.
    Start,
    /// Find the unfinished and saved reviews of these capabilities.
    Stock(Loaded, Arrival),
    Resume(Box<Recent>),
    Keep(Box<Keeping>),
    /// Take a saved review off the shelf.
    Clear(Slot, Box<Held>),
    Save {
        savings: Vec<Saving>,
        replace: bool,
    },
    ReadSample(PathBuf),
    Edit(String),
    Copy(String),
    Ask(JobId, Arc<Server>, Request),
    Cancel,
    Quit,
}

/// What the start screen lists besides the examples.
#[derive(Default)]
pub struct Start {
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
    /// Into rows that had only a summary. With `open`, straight on to the review.
    Schemas { open: bool },
}

#[derive(Default)]
pub struct Stock {
    pub items: Vec<Stocked>,
    pub problems: Vec<Problem>,
}

/// A capability, with the review that it starts from.
pub struct Stocked {
    pub subject: Subject,
    pub origin: Arc<Origin>,
    pub stem: String,
    pub review: Review,
    pub held: Held,
    /// The review beside its saved patch.
    pub saved: Option<Review>,
}

pub struct Keeping {
    pub index: usize,
    pub origin: Arc<Origin>,
    pub subject: Subject,
    pub held: Held,
    pub review: Review,
}

#[derive(Debug, Clone)]
pub struct Saving {
    pub index: usize,
    pub bundle: Bundle,
    pub review: Review,
}
