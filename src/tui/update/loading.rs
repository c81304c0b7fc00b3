//! What arrives in the list: a new catalog, fetched schemas, and the start screen.

use crate::problem::Problem;
use crate::source::{Local, Request};
use crate::text::some_of;
use crate::tui::event::{AfterFetch, Arrival, Effect, FoundReviews, StartItems};
use crate::tui::keys::Action;
use crate::tui::state::{App, CatalogEntry, CatalogList, History, JobPurpose, Listing, Move, Tone};

impl App {
    pub(super) fn fetch_all(&mut self) {
        // The list is empty if the server could not be reached, so it is tried again.
        if self.catalog.is_empty()
            && let Some(server) = self.catalog.server.clone()
        {
            return self.connect(server);
        }
        let mut unfetched = Vec::new();
        for (_, listing) in self.catalog.listings() {
            if listing.entry().is_none() {
                unfetched.push(listing.name().to_owned());
            }
        }
        self.fetch(unfetched, AfterFetch::StayInList);
    }

    pub(super) fn fetch(&mut self, names: Vec<String>, after: AfterFetch) {
        match self.catalog.server.clone() {
            Some(server) if !names.is_empty() => {
                let label = format!("Fetching {}", some_of(&names, 1));
                self.ask(
                    label,
                    server,
                    Request::Inspect(names),
                    JobPurpose::Schemas(after),
                );
            }
            _ => self.say(Tone::Plain, "Every schema is here already."),
        }
    }

    pub fn go_to_start(&mut self) {
        if self.options.has_start && self.catalog.start().is_none() && self.may_leave_catalog() {
            let arrival = Arrival::Catalog {
                label: Local::Examples.label(),
                server: None,
            };
            self.effects.extend([
                Effect::FindReviews(Local::Examples.load().unwrap_or_default(), arrival),
                Effect::FindStartItems,
            ]);
        }
    }

    fn may_leave_catalog(&mut self) -> bool {
        let is_safe = self.catalog.unkept().next().is_none();
        if !is_safe {
            self.complain(
                "Some decisions here could not be written to the data folder. Save them first.",
            );
        }
        is_safe
    }

    pub(super) fn show_start_items(&mut self, mut start: StartItems) {
        // An unfinished example shows its state in its own row.
        start.recent.retain(|recent| {
            self.catalog
                .entries()
                .all(|(_, entry)| entry.origin.key != recent.origin.key)
        });
        self.note_problems(std::mem::take(&mut start.problems));
        self.catalog.set_start(start);
        if self.work.is_none() {
            self.catalog.go(Move::FIRST);
        }
    }

    pub(super) fn take_in(&mut self, found: FoundReviews, arrival: Arrival) {
        let entries = found.items.into_iter().map(CatalogEntry::new);
        let listings = entries.map(|entry| Listing::Loaded(Box::new(entry)));
        match arrival {
            Arrival::Catalog { label, server } => {
                let catalog = CatalogList::new(label, server, listings.collect());
                self.replace_catalog(catalog, found.problems);
            }
            Arrival::Schemas(after) => {
                let last = self.catalog.fill_in(listings);
                self.note_problems(found.problems);
                if let Some(index) = last
                    && after == AfterFetch::OpenReview
                    && self.dialog.is_none()
                {
                    self.open_entry(index);
                }
            }
        }
    }

    pub(super) fn replace_catalog(&mut self, catalog: CatalogList, problems: Vec<Problem>) {
        if !self.may_leave_catalog() {
            return;
        }
        self.catalog = catalog;
        self.failure = None;
        // These hold indexes into the old catalog.
        self.work = None;
        self.dialog = None;
        self.history = History::default();
        self.note_problems(problems);

        if let Some(tool) = self.options.tool.take() {
            match self.catalog.named(&tool) {
                Ok(index) => self.open_entry(index),
                Err(problem) => self.complain(problem),
            }
        } else if let Some(only) = self.catalog.only() {
            self.open_entry(only);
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
