//! The list of capabilities, and the start screen, which is that list with more in it.

use std::sync::Arc;

use super::{Cursor, Entry, Move, State, fuzzy};
use crate::hints::Confidence;
use crate::problem::Problem;
use crate::source::{Server, Summary};
use crate::tui::event::Start;

pub enum Listing {
    /// A row of wf's catalog whose schemas have not been fetched.
    Summary(Summary),
    Loaded(Box<Entry>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ListRow {
    Heading(&'static str),
    Capability(usize),
    Recent(usize),
    Server(usize),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    All,
    NeedsAPerson,
    State(State),
    Confidence(Confidence),
}

#[derive(Default)]
pub struct Catalog {
    pub label: String,
    pub server: Option<Arc<Server>>,
    pub listings: Vec<Listing>,
    pub start: Option<Start>,
    pub problems: Vec<Problem>,
    pub query: String,
    pub filter: Filter,
    pub rows: Vec<ListRow>,
    pub cursor: Cursor,
    /// How many entries are in each of [`State::ALL`].
    tally: [usize; 5],
}

impl Filter {
    pub fn all() -> Vec<Self> {
        let confidences =
            [Confidence::High, Confidence::Medium, Confidence::Low].map(Self::Confidence);
        [Self::All, Self::NeedsAPerson]
            .into_iter()
            .chain(State::ALL.map(Self::State))
            .chain(confidences)
            .collect()
    }

    pub fn name(self) -> String {
        match self {
            Self::All => "all".to_owned(),
            Self::NeedsAPerson => "needs a person".to_owned(),
            Self::State(state) => state.name().to_owned(),
            Self::Confidence(confidence) => format!("{} confidence", confidence.name()),
        }
    }

    fn admits(self, listing: &Listing) -> bool {
        match self {
            Self::All => true,
            Self::NeedsAPerson => listing.state().needs_a_person(),
            Self::State(state) => listing.state() == state,
            Self::Confidence(confidence) => listing
                .entry()
                .is_some_and(|entry| entry.subject.confidence() == confidence),
        }
    }
}

impl Listing {
    pub fn entry(&self) -> Option<&Entry> {
        match self {
            Self::Loaded(entry) => Some(entry),
            Self::Summary(_) => None,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Loaded(entry) => &entry.subject.capability.name,
            Self::Summary(summary) => &summary.name,
        }
    }

    pub fn state(&self) -> State {
        self.entry().map_or(State::New, |entry| entry.state)
    }
}

impl Catalog {
    pub fn new(label: String, server: Option<Arc<Server>>, listings: Vec<Listing>) -> Self {
        let mut catalog = Self {
            label,
            server,
            listings,
            ..Self::default()
        };
        catalog.recount();
        catalog.list();
        catalog
    }

    pub fn entry(&self, index: usize) -> Option<&Entry> {
        self.listings.get(index)?.entry()
    }

    pub fn entries(&self) -> impl Iterator<Item = (usize, &Entry)> {
        self.listings
            .iter()
            .enumerate()
            .filter_map(|(index, listing)| Some((index, listing.entry()?)))
    }

    /// Changes an entry, and then whatever follows from it.
    pub fn change<T>(&mut self, index: usize, change: impl FnOnce(&mut Entry) -> T) -> Option<T> {
        let entry = self.entry_mut(index)?;
        let (before, result) = (entry.state, change(entry));
        entry.refresh();
        let after = entry.state;
        self.tally[before as usize] -= 1;
        self.tally[after as usize] += 1;
        Some(result)
    }

    /// For changes from which nothing follows.
    pub fn entry_mut(&mut self, index: usize) -> Option<&mut Entry> {
        match self.listings.get_mut(index)? {
            Listing::Loaded(entry) => Some(entry),
            Listing::Summary(_) => None,
        }
    }

    pub fn recount(&mut self) {
        self.tally = State::ALL.map(|state| {
            self.listings
                .iter()
                .filter(|listing| listing.state() == state)
                .count()
        });
    }

    pub fn count(&self, state: State) -> usize {
        self.tally[state as usize]
    }

    pub fn is_wf(&self) -> bool {
        self.server.as_ref().is_some_and(|server| server.is_wf())
    }

    pub fn selected(&self) -> Option<ListRow> {
        self.rows.get(self.cursor.at).copied()
    }

    pub fn go(&mut self, how: Move) {
        self.cursor.go(how, self.rows.len(), |row| {
            !matches!(self.rows[row], ListRow::Heading(_))
        });
    }

    pub fn select(&mut self, index: usize) {
        self.go(self
            .rows
            .iter()
            .position(|row| *row == ListRow::Capability(index))
            .map_or(Move::By(0), Move::To));
    }

    /// Works out the rows again, for the search and the filter.
    pub fn list(&mut self) {
        let matching = |names: Vec<&str>| {
            if self.query.trim().is_empty() {
                (0..names.len()).collect()
            } else {
                fuzzy(&self.query, &names)
            }
        };
        let capabilities = matching(self.listings.iter().map(Listing::name).collect()).into_iter();
        let capabilities = capabilities
            .filter(|index| self.filter.admits(&self.listings[*index]))
            .map(ListRow::Capability)
            .collect();
        self.rows = match &self.start {
            None => capabilities,
            Some(start) => {
                let recent = matching(
                    start
                        .recent
                        .iter()
                        .map(|recent| recent.capability.name.as_str())
                        .collect(),
                );
                let servers = matching(
                    start
                        .servers
                        .iter()
                        .map(|server| server.name.as_str())
                        .collect(),
                );
                let sections: [(_, Vec<_>); 3] = [
                    (
                        "Unfinished",
                        recent.into_iter().map(ListRow::Recent).collect(),
                    ),
                    ("Examples", capabilities),
                    (
                        "Your MCP servers",
                        servers.into_iter().map(ListRow::Server).collect(),
                    ),
                ];
                let shown = sections.into_iter().filter(|(_, rows)| !rows.is_empty());
                shown
                    .flat_map(|(heading, rows)| [ListRow::Heading(heading)].into_iter().chain(rows))
                    .collect()
            }
        };
        self.go(Move::By(0));
    }

    /// The next capability after `index` that needs a person, wrapping round.
    pub fn next_needing_a_person(&self, index: usize) -> Option<usize> {
        let len = self.listings.len();
        (1..=len)
            .map(|step| (index + step) % len)
            .find(|next| self.listings[*next].state().needs_a_person())
    }
}
