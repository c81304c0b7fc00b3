//! Everything that is on screen, and what undo can bring back.

mod catalog;
mod cursor;
mod dialog;
mod entry;
mod rows;
mod tabs;
mod tree;
mod work;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

pub use catalog::{Catalog, Filter, ListRow, Listing};
pub use cursor::{Cursor, Move};
pub use dialog::{Ask, Choice, Dialog, Offer, Prompt, Sending, Then};
pub use entry::{Entry, State};
use indexmap::IndexMap;
use ratatui::layout::Rect;
pub use rows::{Row, Setting, WarningKind};
pub use tabs::Tab;
pub use work::{Pane, Work};

use super::event::Effect;
use super::keys::{Keymap, Scope};
use crate::capability::Reply;
use crate::hints::ControlNames;
use crate::problem::Problem;
use crate::review::{Decision, Review};
use crate::source::{JobId, Server};

/// How a piece of text is set. The words always say as much as the colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Quiet,
    Strong,
    Good,
    Warning,
    Bad,
}

pub type Text = Vec<(Tone, String)>;

pub struct App {
    pub keymap: Keymap,
    pub options: Options,
    pub size: Rect,
    pub catalog: Catalog,
    /// The review that is open, if the list is not.
    pub work: Option<Work>,
    pub dialog: Option<Dialog>,
    /// Stays until the next key.
    pub message: Option<(Tone, String)>,
    pub undo: Vec<Step>,
    pub redo: Vec<Step>,
    pub job: Option<Job>,
    pub jobs_started: JobId,
    pub log: VecDeque<String>,
    /// A sample's text that did not parse, for the editor to open again.
    pub unparsed: Option<String>,
    /// To print on exit, by the file or workspace that it is about.
    pub summary: IndexMap<String, Vec<String>>,
    /// Why the source named on the command line did not load.
    pub failure: Option<Problem>,
    pub effects: Vec<Effect>,
}

pub struct Options {
    pub out_dir: PathBuf,
    /// The capability to go straight to.
    pub tool: Option<String>,
    /// Whether the person named one capability, so that saving it does not move on to the next.
    pub stays: bool,
    /// For the first review that is opened.
    pub sample: Option<Reply>,
    /// Whether the person came without a source, and so has a start screen to go back to.
    pub has_start: bool,
    pub control_names: ControlNames,
    pub wf_url: String,
    /// Where a review is applied when its source is not wf.
    pub wf: Option<Arc<Server>>,
    /// The last source id that was typed.
    pub source_id: String,
}

/// One undoable action: the decisions of each entry that it changed, and nothing derived from them.
pub struct Step {
    pub label: String,
    /// The entry on which the person acted, and the row that they were on.
    pub focus: (usize, usize),
    pub reviews: Vec<(usize, Review, Vec<Decision>)>,
}

/// A request to a server that is under way.
pub struct Job {
    pub id: JobId,
    pub label: String,
    pub purpose: Purpose,
    pub ticks: usize,
}

pub enum Purpose {
    List(Arc<Server>),
    Schemas { open: bool },
    Workspace(Arc<Server>),
    Call(usize),
    Apply(Sending),
}

impl App {
    pub fn new(keymap: Keymap, options: Options, size: Rect) -> Self {
        Self {
            keymap,
            options,
            size,
            catalog: Catalog::default(),
            work: None,
            dialog: None,
            message: None,
            undo: Vec::new(),
            redo: Vec::new(),
            job: None,
            jobs_started: 0,
            log: VecDeque::new(),
            unparsed: None,
            summary: IndexMap::new(),
            failure: None,
            effects: Vec::new(),
        }
    }

    /// The open review and its entry.
    pub fn open(&self) -> Option<(&Work, &Entry)> {
        let work = self.work.as_ref()?;
        Some((work, self.catalog.entry(work.index)?))
    }

    /// Whose keys apply, dialogs aside.
    pub fn scope(&self) -> Scope {
        match self.work.as_ref().map(|work| &work.pane) {
            None => Scope::List,
            Some(Pane::Decisions) => Scope::Decisions,
            Some(Pane::Outputs) => Scope::Outputs,
            Some(Pane::Inputs) => Scope::Inputs,
            Some(Pane::Rule(_)) => Scope::Rule,
            Some(Pane::Samples) => Scope::Samples,
            Some(Pane::Form) => Scope::Form,
        }
    }
}

/// As [`App::open`], for changing the review's view while the rest of the app stays free to use.
pub fn open_mut<'a>(
    work: &'a mut Option<Work>,
    catalog: &'a Catalog,
) -> Option<(&'a mut Work, &'a Entry)> {
    let work = work.as_mut()?;
    let entry = catalog.entry(work.index)?;
    Some((work, entry))
}

/// The indexes of the names that match, best first.
fn fuzzy<S: AsRef<str>>(query: &str, names: &[S]) -> Vec<usize> {
    let mut matcher = frizbee::Matcher::from_query(query, &frizbee::Config::default());
    let mut found = matcher.match_list(names);
    found.sort_by_key(|hit| {
        (
            std::cmp::Reverse(hit.score),
            names[hit.index as usize].as_ref().len(),
            hit.index,
        )
    });
    found.into_iter().map(|hit| hit.index as usize).collect()
}
