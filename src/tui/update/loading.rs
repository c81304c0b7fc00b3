//! What arrives in the list: a new catalog, fetched schemas, and the start screen.

use std::sync::Arc;

use crate::capability::{Address, Tool, nearest_to_typed};
use crate::hints::ToolAnalysis;
use crate::problem::{Problem, Result, problem};
use crate::review::WrapperKind;
use crate::source::{InspectCapabilities, Loaded, Local, Server, configured_servers};
use crate::store::{Paired, Pairings};
use crate::text::some_of;
use crate::tui::keys::Action;
use crate::tui::state::{
    App, CatalogEntry, CatalogList, EntryIndex, History, Listing, Move, StartItems, Tone,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AfterFetch {
    OpenReview,
    StayInList,
}

impl App {
    /// Fails if the file cannot be read, or the capability that the screen would open at once.
    pub fn load_file(&mut self, local: &Local) -> Result<()> {
        let label = local.label();
        let loaded = local
            .load()?
            .with_source_id(self.options.source_id.as_deref());
        self.check_openable(&loaded.tools)
            .map_err(|problem| problem.at(&label))?;
        self.library.check_given(&loaded.tools)?;
        self.load(loaded, label, None);
        Ok(())
    }

    fn check_openable(&self, tools: &[Tool]) -> Result<()> {
        let names = Vec::from_iter(tools.iter().map(|tool| tool.capability.name.as_str()));
        let opened = match (&self.opening.tool, tools) {
            (Some(typed), _) => &tools[nearest_to_typed(typed, &names)?[0]],
            (None, [only]) => only,
            (None, _) => return Ok(()),
        };
        ToolAnalysis::new(opened.capability.clone(), &self.options.control_names).map(drop)
    }

    /// Lists these tools in place of the others.
    pub fn load(&mut self, loaded: Loaded, label: String, server: Option<Arc<Server>>) {
        let served = server
            .as_ref()
            .map_or(&[][..], |server| &server.served_reviews);
        self.library.start_catalog(served);
        let pairings = self.find_reviews(loaded);
        self.list(pairings, label, server);
    }

    /// The unfinished and the saved reviews of these tools.
    fn find_reviews(&mut self, loaded: Loaded) -> Pairings {
        let loaded = loaded.with_source_id(self.options.source_id.as_deref());
        let mut pairings = self.library.pair(&loaded.tools);
        pairings.problems.splice(..0, loaded.problems);
        pairings
    }

    pub fn list(&mut self, found: Pairings, label: String, server: Option<Arc<Server>>) {
        let kind = self.options.default_kind(server.as_deref());
        let mut catalog = CatalogList::new(label, server, listings_of(found.paired, kind));
        catalog.reviews_of_gone_tools = found.reviews_of_gone_tools;
        let chosen = found.chosen.and_then(|position| catalog.at(position));
        self.replace_catalog(catalog, found.problems, chosen);
    }

    pub fn fetch_all(&mut self) {
        // The list is empty if the server could not be reached, so it is tried again.
        if self.catalog.is_empty() {
            return self.reach_the_source();
        }
        let listings = self.catalog.listings().map(|(_, listing)| listing);
        let unfetched = listings.filter(|listing| listing.entry().is_none());
        let names = unfetched.map(|listing| listing.name().to_owned()).collect();
        self.fetch(names, AfterFetch::StayInList);
    }

    pub fn fetch(&mut self, names: Vec<String>, after: AfterFetch) {
        let Some(server) = self.catalog.server.clone().filter(|_| !names.is_empty()) else {
            return self.say(Tone::Plain, "Every schema is here already.");
        };
        let label = format!("Fetching {}", some_of(&names, 1));
        self.ask(
            label,
            server,
            InspectCapabilities { names },
            move |app, loaded| app.fill_in(loaded, after),
        );
    }

    /// Puts fetched schemas into the rows that had only a summary.
    fn fill_in(&mut self, loaded: Loaded, after: AfterFetch) {
        let found = self.find_reviews(loaded);
        let listings = listings_of(found.paired, self.default_kind());
        let indexes = self.catalog.fill_in(listings);
        self.note_problems(found.problems);
        if let Some(index) = indexes.get(found.chosen.unwrap_or(0))
            && after == AfterFetch::OpenReview
            && self.dialog.is_none()
        {
            self.open_entry(*index);
        }
    }

    pub fn go_to_start(&mut self) {
        if !self.options.has_start || self.catalog.start().is_some() || !self.may_leave_catalog() {
            return;
        }
        let examples = Local::Examples.load().unwrap_or_default();
        self.load(examples, Local::Examples.label(), None);
        let (servers, mut problems) = configured_servers(self.options.config.as_deref());
        let mut recent = self.library.recent(&mut problems);
        // An unfinished example shows its state in its own row.
        recent.retain(|recent| recent.tool.origin.address != Address::Examples);
        self.note_problems(problems);
        self.catalog.set_start(StartItems { recent, servers });
        if self.work.is_none() {
            self.catalog.go(Move::FIRST);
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

fn listings_of(paired: Vec<Paired>, kind: WrapperKind) -> Vec<Listing> {
    let listing = |paired| Listing::Loaded(Box::new(CatalogEntry::new(paired, kind)));
    paired.into_iter().map(listing).collect()
}
