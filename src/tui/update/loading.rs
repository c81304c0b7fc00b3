//! What arrives in the list: a new catalog, fetched schemas, and the start screen.

use crate::capability::Address;
use crate::problem::{Problem, Result, problem};
use crate::source::{InspectCapabilities, Local};
use crate::store::Pairings;
use crate::text::some_of;
use crate::tui::event::{AfterFetch, Arrival, Effect, StartItems};
use crate::tui::keys::Action;
use crate::tui::requests::Request;
use crate::tui::state::{App, CatalogEntry, CatalogList, EntryIndex, History, Listing, Move, Tone};

impl App {
    pub fn fetch_all(&mut self) {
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

    pub fn fetch(&mut self, names: Vec<String>, after: AfterFetch) {
        match self.catalog.server.clone() {
            Some(server) if !names.is_empty() => {
                let label = format!("Fetching {}", some_of(&names, 1));
                self.ask(
                    label,
                    server,
                    Request::Fetch(InspectCapabilities { names }, after),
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

    pub fn show_start_items(&mut self, mut start: StartItems) {
        // An unfinished example shows its state in its own row.
        start
            .recent
            .retain(|recent| recent.tool.origin.address != Address::Examples);
        self.note_problems(std::mem::take(&mut start.problems));
        self.catalog.set_start(start);
        if self.work.is_none() {
            self.catalog.go(Move::FIRST);
        }
    }

    pub fn take_in(&mut self, pairings: Pairings, arrival: Arrival) {
        let Pairings {
            paired,
            chosen,
            reviews_of_gone_tools,
            problems,
        } = pairings;
        let kind = match &arrival {
            Arrival::Catalog { server, .. } => self.options.default_kind(server.as_deref()),
            Arrival::Schemas(_) => self.default_kind(),
        };
        let listings = paired
            .into_iter()
            .map(|paired| Listing::Loaded(Box::new(CatalogEntry::new(paired, kind))));
        match arrival {
            Arrival::Catalog { label, server } => {
                let mut catalog = CatalogList::new(label, server, listings.collect());
                catalog.reviews_of_gone_tools = reviews_of_gone_tools;
                let chosen = chosen.and_then(|position| catalog.at(position));
                self.replace_catalog(catalog, problems, chosen);
            }
            Arrival::Schemas(after) => {
                let indexes = self.catalog.fill_in(listings);
                self.note_problems(problems);
                if let Some(index) = indexes.get(chosen.unwrap_or(0))
                    && after == AfterFetch::OpenReview
                    && self.dialog.is_none()
                {
                    self.open_entry(*index);
                }
            }
        }
    }

    /// `chosen` is the review that the person named or resumed.
    pub fn replace_catalog(
        &mut self,
        catalog: CatalogList,
        problems: Vec<Problem>,
        chosen: Option<EntryIndex>,
    ) {
        if !self.may_leave_catalog() {
            return;
        }
        self.catalog = catalog;
        self.failure = None;
        // These hold indexes into the old catalog.
        self.work = None;
        self.dialog = None;
        self.history = History::default();
        self.start_calls_afresh();
        self.note_problems(problems);
        match self.first_to_open(chosen) {
            Ok(Some(index)) => self.open_entry(index),
            Ok(None) => {}
            Err(problem) => self.complain(problem),
        }
    }

    fn first_to_open(&mut self, chosen: Option<EntryIndex>) -> Result<Option<EntryIndex>> {
        let typed = self
            .opening
            .tool
            .take()
            .map(|tool| self.catalog.named(&tool))
            .transpose()?;
        let reviewed_name = self.opening.reviewed_name.take();
        let is_as_typed = |chosen: &EntryIndex| {
            typed.is_none_or(|typed| self.catalog[typed].name() == self.catalog[*chosen].name())
        };
        if let Some(index) = chosen.filter(is_as_typed).or(typed) {
            return Ok(Some(index));
        }
        match reviewed_name {
            // wf's catalog has only names so far, and fetching this one pairs it with the review.
            Some(name) if self.catalog.is_wf() => self.catalog.named(&name).map(Some),
            Some(name) => Err(problem!("the review of {name} was not opened")
                .next("If its tool has another name now, add --tool with that name.")),
            None => Ok(self.catalog.only()),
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
