//! Everything that is on screen, and what undo can bring back.

mod catalog;
mod cursor;
mod entry;
mod farewell;
mod history;
mod inputs;
mod jobs;
mod log;
mod progress;
mod results;
mod text;
mod treatment;
mod versions;
mod work;

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use farewell::Farewell;
use log::RecentLog;
use nucleo_matcher::pattern::{CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Matcher, Utf32Str};
use ratatui::layout::Rect;
use serde_json::{Map, Value};

use super::dialogs::Dialog;
use super::keys::{Keymap, Scope};
use super::{Host, Launch, Message, Opening, Options};
use crate::capability::RecordedCall;
use crate::problem::{Problem, Result};
use crate::review::WrapperKind;
use crate::source::{Server, Source};
use crate::store::Library;

pub use catalog::{CatalogList, EntryIndex, Filter, ListRow, Listing, StartItems};
pub use cursor::{Cursor, ListCursor, Move};
pub use entry::{CatalogEntry, KnownWorkspace, wrapper_label};
pub use history::{History, HistoryDirection, Snapshot, UndoStep};
pub use jobs::{Job, JobId, Jobs, Notice};
pub use progress::Progress;
pub use results::ChangedAnswer;
pub use text::{Text, TextLine, Tone};
pub use treatment::Treatment;
pub use work::{Work, Zoom};

pub struct App {
    pub keymap: Keymap,
    pub library: Library,
    pub(in crate::tui) host: &'static dyn Host,
    pub options: Options,
    pub opening: Opening,
    pub last_answers: LastAnswers,
    pub size: Rect,
    pub catalog: CatalogList,
    /// The recorded and the live calls of the list's tools.
    pub calls: Vec<RecordedCall>,
    /// The review that is open, if the list is not.
    pub work: Option<Work>,
    pub dialog: Option<Dialog>,
    /// Stays until the next key.
    pub message: Option<TextLine>,
    /// Why a change was not kept. It stands in place of the message, which may say that all went well.
    pub alert: Option<TextLine>,
    /// The message offers to keep the samples as tests.
    pub is_offering_tests: bool,
    pub history: History,
    pub jobs: Jobs,
    pub log: RecentLog,
    pub farewell: Farewell,
    /// Why the source named on the command line did not load.
    pub failure: Option<Problem>,
    /// A look at the files has changed what the screen shows.
    pub has_news: bool,
    /// An editor has had the terminal, so all of the screen must be drawn again.
    pub was_lent: bool,
    pub has_quit: bool,
}

/// What the person last typed, so that it need not be asked again.
#[derive(Default)]
pub struct LastAnswers {
    /// Where a review is applied when its source is not wf.
    pub wf: Option<Arc<Server>>,
    /// Its address as it was typed, which is offered again after a failure.
    pub wf_url: Option<String>,
    pub source_id: Option<String>,
    /// Those of the last call, without the pinned ones.
    pub arguments: Map<String, Value>,
}

impl App {
    /// Reads a local source now, so that bad input is reported before the screen opens.
    pub(in crate::tui) fn new(
        launch: Launch,
        host: &'static dyn Host,
        messages: SyncSender<Message>,
    ) -> Result<Self> {
        let mut app = Self {
            keymap: launch.keymap,
            library: launch.library,
            host,
            jobs: Jobs::new(launch.options.timeout, messages),
            options: launch.options,
            opening: launch.opening,
            last_answers: LastAnswers::default(),
            size: Rect::default(),
            catalog: CatalogList::default(),
            calls: Vec::new(),
            work: None,
            dialog: None,
            message: None,
            alert: None,
            is_offering_tests: false,
            history: History::default(),
            log: RecentLog::default(),
            farewell: Farewell::default(),
            failure: None,
            has_news: false,
            was_lent: false,
            has_quit: false,
        };
        match launch.source {
            None => app.go_to_start(),
            Some(Source::Local(local)) => app.load_file(&local)?,
            Some(Source::Live(server)) => {
                app.catalog = CatalogList::new(server.label.clone(), Some(server), Vec::new());
            }
        }
        Ok(app)
    }

    /// The open review and its entry.
    pub fn open(&self) -> Option<(&Work, &CatalogEntry)> {
        let work = self.work.as_ref()?;
        Some((work, self.catalog.entry(work.index)?))
    }

    /// As [`App::open`], for moving about in the review. Its decisions cannot be changed this way.
    pub fn open_mut(&mut self) -> Option<(&mut Work, &CatalogEntry)> {
        let work = self.work.as_mut()?;
        let entry = self.catalog.entry(work.index)?;
        Some((work, entry))
    }

    /// Where a new review of the list's tools runs.
    pub fn default_kind(&self) -> WrapperKind {
        self.options.default_kind(self.catalog.server.as_deref())
    }

    pub fn open_index(&self) -> Option<EntryIndex> {
        self.work.as_ref().map(|work| work.index)
    }

    /// Whose keys apply, dialogs aside.
    pub fn scope(&self) -> Scope {
        self.work
            .as_ref()
            .map_or(Scope::List, |work| work.pane.definition().scope)
    }
}

/// The indexes of the names that match, best first.
pub fn fuzzy<S: AsRef<str>>(query: &str, names: &[S]) -> Vec<usize> {
    let pattern = Pattern::parse(query, CaseMatching::Smart, Normalization::Smart);
    let mut matcher = Matcher::default();
    let mut characters = Vec::new();
    let mut scores = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let name = Utf32Str::new(name.as_ref(), &mut characters);
        scores.extend(
            pattern
                .score(name, &mut matcher)
                .map(|score| (index, score)),
        );
    }
    scores.sort_by_key(|&(index, score)| (Reverse(score), names[index].as_ref().len()));
    scores.into_iter().map(|(index, _)| index).collect()
}
