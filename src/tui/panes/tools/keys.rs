//! Keys in the list, and opening and leaving reviews.

use std::sync::Arc;

use crate::capability::Tool;
use crate::problem::problem;
use crate::source::{Configured, Local, Server};
use crate::store::Recent;
use crate::tui::dialogs::{MenuItem, Prompt, typed};
use crate::tui::keys::Action;
use crate::tui::state::{
    App, CatalogEntry, EntryIndex, Filter, ListRow, Progress, TextLine, Tone, Treatment, Work,
};
use crate::tui::update::loading::AfterFetch;

impl App {
    pub fn on_list(&mut self, action: Action) {
        match action {
            Action::Open => self.open_selected(),
            Action::Search => self.prompt(Prompt::search(
                self.catalog.query(),
                |app, query| app.catalog.search(query),
                Self::open_selected,
            )),
            Action::Filter => self.choose_filter(),
            Action::OpenWorkspace => self.ask_for_workspace_to_open(),
            Action::MarkToWrap => self.toggle_mark(Treatment::Wrap),
            Action::MarkToPassOn => self.toggle_mark(Treatment::PassOn),
            Action::MarkToHide => self.toggle_mark(Treatment::Hide),
            Action::MarkAll => self.choose_mark_for_all(),
            Action::Fetch => self.fetch_all(),
            _ => {}
        }
    }

    fn choose_filter(&mut self) {
        let item = |filter: Filter| {
            MenuItem::new(filter.name(), move |app| app.catalog.set_filter(filter))
        };
        self.menu("Show", Filter::all().into_iter().map(item).collect());
    }

    fn ask_for_workspace_to_open(&mut self) {
        let Some(server) = self.catalog.server.clone().filter(|server| server.is_wf()) else {
            return self.say(
                Tone::Warning,
                "Workspaces are on a wf server: start with --wf URL.",
            );
        };
        let prompt = Prompt::new(
            "Open a workspace",
            |_, text| typed::id(text),
            |app, id| app.open_workspace(server, id),
        );
        self.prompt(prompt.with_hint("Its id on this wf server."));
    }

    pub fn open_selected(&mut self) {
        match (self.catalog.selected(), self.catalog.start()) {
            (Some(ListRow::Capability(index)), _) => self.open_entry(index),
            (Some(ListRow::Recent(n)), Some(start)) => self.resume(start.recent[n].clone()),
            (Some(ListRow::MoreRecent(_)), _) => self.catalog.list_all_recent(),
            (Some(ListRow::Server(n)), Some(start)) => self.open_server(start.servers[n].clone()),
            _ => {}
        }
    }

    fn resume(&mut self, recent: Recent) {
        let (last_seen, now) = (&recent.tool, as_it_is_now(&recent.tool));
        let label = last_seen.origin.label.clone();
        let stale = now.is_none().then(|| {
            problem!(
                "{} is opened as it was last seen",
                last_seen.capability.name
            )
            .at(&label)
            .next("Open its source to see changes.")
        });
        let mut found = self
            .library
            .resume(&recent, now.unwrap_or_else(|| last_seen.clone()));
        found.problems.extend(stale);
        self.list(found, label, None);
    }

    fn open_server(&mut self, configured: Configured) {
        let token_folder = self.options.token_folder.clone();
        match configured.resolve().and_then(Server::behind_serve) {
            Ok(server) => self.connect(Arc::new(server.with_tokens_in(token_folder))),
            Err(problem) => self.complain(problem),
        }
    }

    /// Opens a review. If its schemas are not here yet, it opens when they arrive.
    pub fn open_entry(&mut self, index: EntryIndex) {
        self.catalog.select(index);
        self.catch_up_on_calls(index);
        self.start_from_last_arguments(index);
        let Some(entry) = self.catalog.entry(index) else {
            let name = self.catalog[index].name().to_owned();
            return self.fetch(vec![name], AfterFetch::OpenReview);
        };
        if self.message.is_none() {
            self.message = self.opening_note(entry);
        }
        let mut work = Work::new(index, entry);
        // A view that the person has turned to stays.
        if let Some(previous) = self
            .work
            .as_ref()
            .filter(|previous| previous.view.tab() != previous.first_tab())
        {
            work.view.show(previous.view.tab());
        }
        self.work = Some(work);
        self.count_shareable();
        self.mention_unclaimed();
        self.take_opening_results(index);
    }

    /// Says where a review's decisions came from, unless they may have been made since the program started.
    fn opening_note(&self, entry: &CatalogEntry) -> Option<TextLine> {
        let afresh = self.keymap.first(Action::Afresh);
        Some(match entry.progress {
            Progress::Drifted => TextLine::warning(
                "The tool has changed since this review. Only the decisions that this affects are open.",
            ),
            Progress::Saved => {
                TextLine::plain(format!("Opened the saved review. {afresh} starts afresh."))
            }
            _ if entry.review != entry.fresh_review() && !self.history.can_undo() => {
                TextLine::plain(format!(
                    "Resumed where this review was left. {afresh} starts afresh."
                ))
            }
            _ => return None,
        })
    }

    /// Leaves the review for the list, if there is a list to go to.
    pub fn close(&mut self) {
        if self.catalog.len() == 1 && self.catalog.start().is_none() {
            return self.go_to_start();
        }
        if let Some(work) = self.work.take() {
            self.catalog.relist();
            self.catalog.select(work.index);
        }
    }

    pub fn next_capability(&mut self) {
        let next = match self.open_index() {
            Some(index) => self.catalog.undecided_after(index),
            None => self.catalog.undecided_from_cursor(),
        };
        match next {
            Some(next) => self.open_entry(next),
            None => self.say(Tone::Good, self.all_decided()),
        }
    }

    pub fn all_decided(&self) -> String {
        match self.catalog.count(Progress::Ready) {
            0 => "Everything is saved.".to_owned(),
            ready => format!(
                "Nothing else is open. {} saves the {ready} that {} ready.",
                self.keymap.first(Action::SaveAll),
                if ready == 1 { "is" } else { "are" }
            ),
        }
    }
}

/// The tool from its file. A server is not started just to resume a review.
fn as_it_is_now(last_seen: &Tool) -> Option<Tool> {
    let loaded = Local::Path(last_seen.origin.file()?.to_owned())
        .load()
        .ok()?;
    let loaded = loaded.with_source_id(last_seen.capability.source_id.as_deref());
    let mut tools = loaded.tools.into_iter();
    tools.find(|tool| tool.capability.name == last_seen.capability.name)
}
