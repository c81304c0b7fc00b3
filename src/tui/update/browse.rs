//! The list: what arrives in it, and opening and leaving reviews.

use std::collections::HashMap;
use std::sync::Arc;

use crate::capability::pick;
use crate::problem::Problem;
use crate::source::{Local, Request, Server};
use crate::tui::event::{Arrival, Effect, Start, Stock};
use crate::tui::keys::Action;
use crate::tui::state::{
    App, Ask, Catalog, Choice, Cursor, Dialog, Entry, Filter, ListRow, Listing, Move, Pane,
    Purpose, State, Tone, Work,
};

impl App {
    pub(super) fn on_list(&mut self, action: Action) {
        match action {
            Action::Open => self.open_selected(),
            Action::Search => self.prompt(Ask::Search, "Search", "", self.catalog.query.clone()),
            Action::Filter => {
                let choices = Filter::all()
                    .into_iter()
                    .map(|filter| (filter.name(), Choice::Filter(filter)))
                    .collect();
                self.dialog = Some(Dialog::Menu {
                    title: "Show",
                    choices,
                    cursor: Cursor::default(),
                });
            }
            Action::OpenWorkspace if self.catalog.is_wf() => self.prompt(
                Ask::OpenWorkspace,
                "Open a workspace",
                "Its id on this wf server.",
                "",
            ),
            Action::OpenWorkspace => self.say(
                Tone::Warning,
                "Workspaces are on a wf server: start with --wf URL.",
            ),
            Action::Fetch => match self.catalog.server.clone() {
                Some(server) if self.catalog.listings.is_empty() => self.connect(server),
                _ => self.fetch((0..self.catalog.listings.len()).collect(), false),
            },
            _ => {}
        }
    }

    pub(super) fn open_selected(&mut self) {
        match (self.catalog.selected(), &self.catalog.start) {
            (Some(ListRow::Capability(index)), _) => self.open_entry(index),
            (Some(ListRow::Recent(n)), Some(start)) => self
                .effects
                .push(Effect::Resume(Box::new(start.recent[n].clone()))),
            (Some(ListRow::Server(n)), Some(start)) => match start.servers[n].resolve() {
                Ok(server) => self.connect(Arc::new(server)),
                Err(problem) => self.complain(problem),
            },
            _ => {}
        }
    }

    pub fn connect(&mut self, server: Arc<Server>) {
        self.ask(
            format!("Listing {}", server.label),
            server.clone(),
            Request::List,
            Purpose::List(server),
        );
    }

    fn fetch(&mut self, indexes: Vec<usize>, open: bool) {
        let unfetched = indexes
            .into_iter()
            .map(|index| &self.catalog.listings[index])
            .filter(|listing| listing.entry().is_none());
        let names: Vec<String> = unfetched.map(|listing| listing.name().to_owned()).collect();
        match self.catalog.server.clone().filter(|_| !names.is_empty()) {
            Some(server) => self.ask(
                format!("Fetching {}", crate::text::some_of(&names, 1)),
                server,
                Request::Inspect(names),
                Purpose::Schemas { open },
            ),
            None => self.say(Tone::Plain, "Every schema is here already."),
        }
    }

    pub(super) fn open_entry(&mut self, index: usize) {
        self.catalog.select(index);
        let Some(entry) = self.catalog.entry(index) else {
            return self.fetch(vec![index], true);
        };
        let afresh = self.keymap.first(Action::Afresh);
        let note = match entry.state {
            State::Drifted => Some((
                Tone::Warning,
                "The capability has changed since this review. Only what that affects is open."
                    .to_owned(),
            )),
            State::Saved => Some((
                Tone::Plain,
                format!("Opened the saved review. {afresh} starts afresh."),
            )),
            _ if entry.review != entry.fresh_review() && self.undo.is_empty() => Some((
                Tone::Plain,
                format!("Resumed where this review was left. {afresh} starts afresh."),
            )),
            _ => None,
        };
        let tab = self.work.as_ref().map(|work| work.tab);
        self.work = Some(Work::new(index, entry));
        self.show_tab(|own| tab.unwrap_or(own));
        self.count_shareable();
        self.message = self.message.take().or(note);
        if let Some(reply) = self.options.sample.take() {
            self.add_sample_to(index, "result", reply);
            self.show(Pane::Decisions);
            self.advance();
        }
    }

    /// Leaves the review for the list, if there is a list to go to.
    pub(super) fn close(&mut self) {
        if self.catalog.listings.len() == 1 && self.catalog.start.is_none() {
            return self.go_to_start();
        }
        if let Some(work) = self.work.take() {
            self.catalog.list();
            self.catalog.select(work.index);
        }
    }

    pub(super) fn next_capability(&mut self) {
        let here = match (&self.work, self.catalog.selected()) {
            (Some(work), _) => work.index,
            (None, Some(ListRow::Capability(index))) => index + self.catalog.listings.len() - 1,
            _ => self.catalog.listings.len().saturating_sub(1),
        };
        match self.catalog.next_needing_a_person(here) {
            Some(next) => self.open_entry(next),
            None => self.say(Tone::Good, self.all_decided()),
        }
    }

    pub(super) fn all_decided(&self) -> String {
        match self.catalog.count(State::Ready) {
            0 => "Everything is saved.".to_owned(),
            ready => format!(
                "Nothing else needs a person. {} saves the {ready} that {} ready.",
                self.keymap.first(Action::SaveAll),
                if ready == 1 { "is" } else { "are" }
            ),
        }
    }

    pub fn go_to_start(&mut self) {
        if self.options.has_start && self.catalog.start.is_none() && self.may_leave_catalog() {
            let arrival = Arrival::Catalog {
                label: Local::Examples.label(),
                server: None,
            };
            self.effects.extend([
                Effect::Stock(Local::Examples.load().unwrap_or_default(), arrival),
                Effect::Start,
            ]);
        }
    }

    fn may_leave_catalog(&mut self) -> bool {
        let is_safe = self.catalog.entries().all(|(_, entry)| !entry.is_unkept);
        if !is_safe {
            self.complain(
                "Some decisions here could not be written to the data folder. Save them first.",
            );
        }
        is_safe
    }

    pub(super) fn started(&mut self, mut start: Start) {
        // An unfinished example shows its state in its own row.
        start.recent.retain(|recent| {
            self.catalog
                .entries()
                .all(|(_, entry)| entry.origin.key != recent.origin.key)
        });
        self.note_problems(std::mem::take(&mut start.problems));
        self.catalog.start = Some(start);
        self.catalog.list();
        if self.work.is_none() {
            self.catalog.go(Move::To(0));
        }
    }

    pub(super) fn stocked(&mut self, stock: Stock, arrival: Arrival) {
        let entries = stock
            .items
            .into_iter()
            .map(|item| Listing::Loaded(Box::new(Entry::new(item))));
        match arrival {
            Arrival::Catalog { label, server } => self.replace_catalog(
                Catalog::new(label, server, entries.collect()),
                stock.problems,
            ),
            Arrival::Schemas { open } => {
                let mut fetched: HashMap<String, Listing> = entries
                    .map(|listing| (listing.name().to_owned(), listing))
                    .collect();
                let mut last = None;
                for (index, listing) in self
                    .catalog
                    .listings
                    .iter_mut()
                    .enumerate()
                    .filter(|(_, listing)| listing.entry().is_none())
                {
                    if let Some(loaded) = fetched.remove(listing.name()) {
                        (*listing, last) = (loaded, Some(index));
                    }
                }
                self.catalog.recount();
                self.note_problems(stock.problems);
                last.filter(|_| open && self.dialog.is_none())
                    .into_iter()
                    .for_each(|index| self.open_entry(index));
            }
        }
    }

    pub(super) fn replace_catalog(&mut self, catalog: Catalog, problems: Vec<Problem>) {
        if !self.may_leave_catalog() {
            return;
        }
        (self.catalog, self.work, self.dialog, self.failure) = (catalog, None, None, None);
        self.undo.clear();
        self.redo.clear();
        self.note_problems(problems);
        match self
            .options
            .tool
            .take()
            .map(|tool| pick(&tool, self.catalog.listings.iter().map(Listing::name)))
        {
            Some(Ok(index)) => self.open_entry(index),
            Some(Err(problem)) => self.complain(problem),
            None if self.catalog.listings.len() == 1 => self.open_entry(0),
            None => {}
        }
    }

    fn note_problems(&mut self, mut problems: Vec<Problem>) {
        problems.retain(|problem| !self.catalog.problems.contains(problem));
        match &problems[..] {
            [] => {}
            [only] => self.say(Tone::Warning, only),
            [first, rest @ ..] => self.say(
                Tone::Warning,
                format_args!(
                    "{first} ({} shows {} more.)",
                    self.keymap.first(Action::Log),
                    rest.len()
                ),
            ),
        }
        self.catalog.problems.extend(problems);
    }
}
