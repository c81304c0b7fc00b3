//! The list of capabilities, and the start screen, which is that list with more in it.

mod filter;
mod start;
mod tally;
mod wrappers;

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Index;
use std::sync::Arc;

use self::tally::{Tally, TallyGroup};
use super::{CatalogEntry, Cursor, ListCursor, Move, Progress, fuzzy};
use crate::capability::{UsageByTool, matches_several, nearest_to_typed};
use crate::problem::{Problem, Result};
use crate::source::Server;
use crate::wf::Summary;

pub use filter::Filter;
pub use start::StartItems;

/// A capability's place in the catalog. Unlike its row, this does not change with a search or a filter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryIndex(usize);

pub enum Listing {
    /// A row of wf's catalog whose schemas have not been fetched.
    Summary(Summary),
    Loaded(Box<CatalogEntry>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ListRow {
    Heading(&'static str),
    Capability(EntryIndex),
    Recent(usize),
    /// Stands for this many unfinished reviews that are not listed.
    MoreRecent(usize),
    Server(usize),
}

#[derive(Default)]
pub struct CatalogList {
    pub label: String,
    pub server: Option<Arc<Server>>,
    listings: Vec<Listing>,
    /// A wrapper that was started since the program started is last among the listings, and is shown after this one.
    shown_after: HashMap<EntryIndex, EntryIndex>,
    /// By the calls that were recorded. The tools that a wrapper would help most are listed first.
    pub usage: UsageByTool,
    ranks: HashMap<EntryIndex, usize>,
    start: Option<StartItems>,
    lists_all_recent: bool,
    pub problems: Vec<Problem>,
    /// They have no row, and count as drifted, as they do for `check`.
    pub reviews_of_gone_tools: usize,
    query: String,
    filter: Filter,
    rows: Vec<ListRow>,
    pub cursor: Cursor,
    tally: Tally,
    /// The list is of a running server, and came with reviews that were saved for `serve`, which offers no other tool.
    was_served: bool,
}

impl Listing {
    pub fn entry(&self) -> Option<&CatalogEntry> {
        match self {
            Self::Loaded(entry) => Some(entry),
            Self::Summary(_) => None,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Loaded(entry) => &entry.analysis.capability.name,
            Self::Summary(summary) => &summary.name,
        }
    }

    /// Its name, and that of its wrapper.
    pub fn label(&self) -> Cow<'_, str> {
        self.entry().map_or(self.name().into(), CatalogEntry::label)
    }

    pub fn progress(&self) -> Progress {
        self.entry().map_or(Progress::New, |entry| entry.progress)
    }
}

impl CatalogList {
    pub fn new(label: String, server: Option<Arc<Server>>, listings: Vec<Listing>) -> Self {
        let is_served =
            |entry: &CatalogEntry| entry.saved.is_some() && !entry.default_kind().is_on_wf();
        let was_served =
            server.is_some() && listings.iter().filter_map(Listing::entry).any(is_served);
        let mut catalog = Self {
            label,
            server,
            listings,
            was_served,
            ..Self::default()
        };
        catalog.recount();
        catalog.relist();
        catalog
    }

    /// Whether a client's entry already serves reviews in front of this server.
    pub fn is_behind_serve(&self) -> bool {
        self.server
            .as_ref()
            .is_some_and(|server| !server.served_reviews.is_empty())
    }

    /// Whether that entry offers the tools that have no review.
    pub fn is_passed_through(&self) -> bool {
        self.server
            .as_ref()
            .is_some_and(|server| server.is_passed_through)
    }

    pub fn entry(&self, index: EntryIndex) -> Option<&CatalogEntry> {
        self.listings.get(index.0)?.entry()
    }

    pub fn len(&self) -> usize {
        self.listings.len()
    }

    pub fn is_empty(&self) -> bool {
        self.listings.is_empty()
    }

    pub fn listings(&self) -> impl Iterator<Item = (EntryIndex, &Listing)> {
        (0..).map(EntryIndex).zip(&self.listings)
    }

    /// The listings whose schemas are here.
    pub fn entries(&self) -> impl Iterator<Item = (EntryIndex, &CatalogEntry)> {
        self.listings()
            .filter_map(|(index, listing)| Some((index, listing.entry()?)))
    }

    /// The entries whose decisions could not be written to the store.
    pub fn unkept(&self) -> impl Iterator<Item = EntryIndex> {
        self.entries()
            .filter(|(_, entry)| entry.is_unkept)
            .map(|(index, _)| index)
    }

    /// The capability, if there is exactly one.
    pub fn only(&self) -> Option<EntryIndex> {
        (self.len() == 1).then_some(EntryIndex(0))
    }

    /// The first of the listings that a typed name means. A tool can have several wrappers, and twins.
    pub fn named(&self, typed: &str) -> Result<EntryIndex> {
        let names: Vec<&str> = self.listings.iter().map(Listing::name).collect();
        let found = nearest_to_typed(typed, &names)?;
        if found
            .iter()
            .any(|position| names[*position] != names[found[0]])
        {
            return Err(matches_several(
                typed,
                found.iter().map(|position| names[*position]),
            ));
        }
        Ok(EntryIndex(found[0]))
    }

    /// The listing at this position of those that the catalog was made from.
    pub fn at(&self, position: usize) -> Option<EntryIndex> {
        (position < self.len()).then_some(EntryIndex(position))
    }

    /// Once an entry has taken a review over, no entry is offered that file.
    pub fn withdraw_offers_like(&mut self, index: EntryIndex) {
        let taken = self
            .entry(index)
            .and_then(|entry| Some(entry.unclaimed.as_ref()?.file.clone()));
        for listing in &mut self.listings {
            if let Listing::Loaded(entry) = listing {
                entry
                    .unclaimed
                    .take_if(|unclaimed| Some(&unclaimed.file) == taken.as_ref());
            }
        }
    }

    /// Puts fetched entries in place of their summaries, and gives their indexes in the order
    /// fetched. A capability's further wrappers go at the end, so that no index changes.
    pub fn fill_in(&mut self, fetched: Vec<Listing>) -> Vec<EntryIndex> {
        let unfetched = self
            .listings()
            .filter(|(_, listing)| listing.entry().is_none());
        let mut places: HashMap<String, EntryIndex> = unfetched
            .map(|(index, listing)| (listing.name().to_owned(), index))
            .collect();
        let mut indexes = Vec::new();
        for listing in fetched {
            if let Some(index) = places.remove(listing.name()) {
                self.listings[index.0] = listing;
                indexes.push(index);
            } else {
                indexes.push(EntryIndex(self.len()));
                self.listings.push(listing);
            }
        }
        self.recount();
        self.relist();
        indexes
    }

    /// Changes an entry, and then whatever follows from it.
    pub fn change<T>(
        &mut self,
        index: EntryIndex,
        change: impl FnOnce(&mut CatalogEntry) -> T,
    ) -> Option<T> {
        let before = TallyGroup::of(self.listings.get(index.0)?);
        let entry = self.entry_mut(index)?;
        let result = change(entry);
        entry.refresh();
        let after = TallyGroup::of(&self[index]);
        self.tally.shift(before, after);
        Some(result)
    }

    /// Gives an entry for bookkeeping. Its review and samples must be changed through `change`,
    /// which keeps its progress and the tally right.
    pub fn entry_mut(&mut self, index: EntryIndex) -> Option<&mut CatalogEntry> {
        match self.listings.get_mut(index.0)? {
            Listing::Loaded(entry) => Some(entry),
            Listing::Summary(_) => None,
        }
    }

    fn recount(&mut self) {
        self.tally = Tally::of(&self.listings);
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

    pub fn select(&mut self, index: EntryIndex) {
        self.go(self
            .rows
            .iter()
            .position(|row| *row == ListRow::Capability(index))
            .map_or(Move::STAY, Move::To));
    }

    pub fn rows(&self) -> &[ListRow] {
        &self.rows
    }

    pub fn list_cursor(&mut self) -> ListCursor<'_> {
        self.cursor.over(self.rows.len())
    }

    pub fn query(&self) -> &str {
        &self.query
    }

    pub fn search(&mut self, query: &str) {
        if self.query != query {
            query.clone_into(&mut self.query);
            self.relist();
            self.go(Move::FIRST);
        }
    }

    pub fn filter(&self) -> Filter {
        self.filter
    }

    pub fn set_filter(&mut self, filter: Filter) {
        self.filter = filter;
        self.relist();
    }

    /// Whether a search or a filter may be hiding rows.
    pub fn is_narrowed(&self) -> bool {
        !self.query.is_empty() || self.filter != Filter::All
    }

    pub fn show_all(&mut self) {
        self.query.clear();
        self.set_filter(Filter::All);
    }

    /// Works out the rows again. `change` does not, because that would make a decision cost more in a long list.
    pub fn relist(&mut self) {
        let labels = self.listings.iter().map(Listing::label);
        let mut found: Vec<EntryIndex> = self.matching(labels).map(EntryIndex).collect();
        if self.query.trim().is_empty() {
            found.sort_by_key(|index| self.order_of(*index));
        }
        let capabilities = found
            .into_iter()
            .filter(|index| self.filter.admits(&self[*index], self))
            .map(ListRow::Capability)
            .collect();
        self.rows = match &self.start {
            None => capabilities,
            Some(start) => self.start_rows(start, capabilities),
        };
        self.go(Move::STAY);
    }

    /// Tells whether any of the tools was used.
    pub fn rank_by(&mut self, usage: UsageByTool) -> bool {
        let of_entries = self
            .entries()
            .map(|(index, entry)| (index, usage.of(&entry.analysis.capability)));
        let mut used = Vec::from_iter(of_entries.filter(|(_, own)| own.calls > 0));
        used.sort_by_cached_key(|(_, own)| usage.rank_of(*own));
        self.ranks = used.into_iter().map(|(index, _)| index).zip(0..).collect();
        self.usage = usage;
        self.relist();
        !self.ranks.is_empty()
    }

    fn order_of(&self, index: EntryIndex) -> (usize, EntryIndex, EntryIndex) {
        let place = self.place_in_list(index);
        (
            self.ranks.get(&place).copied().unwrap_or(usize::MAX),
            place,
            index,
        )
    }

    /// The places of the names that the search finds, best first.
    fn matching<S: AsRef<str>>(
        &self,
        names: impl Iterator<Item = S>,
    ) -> impl Iterator<Item = usize> {
        let names: Vec<S> = names.collect();
        let found = if self.query.trim().is_empty() {
            (0..names.len()).collect()
        } else {
            fuzzy(&self.query, &names)
        };
        found.into_iter()
    }

    /// The next capability after `index` that has open decisions, wrapping round.
    pub fn undecided_after(&self, index: EntryIndex) -> Option<EntryIndex> {
        self.first_undecided(|other| self.order_of(other) <= self.order_of(index))
    }

    /// As `undecided_after`, but the selected capability is the first to be considered.
    pub fn undecided_from_cursor(&self) -> Option<EntryIndex> {
        match self.selected() {
            Some(ListRow::Capability(index)) => {
                self.first_undecided(|other| self.order_of(other) < self.order_of(index))
            }
            _ => self.first_undecided(|_| false),
        }
    }

    /// In the order of the list, with those that were passed already at the end.
    fn first_undecided(&self, is_passed: impl Fn(EntryIndex) -> bool) -> Option<EntryIndex> {
        let needing = self
            .listings()
            .filter(|(_, listing)| self.is_undecided(listing));
        needing
            .map(|(index, _)| index)
            .min_by_key(|index| (is_passed(*index), self.order_of(*index)))
    }
}

impl Index<EntryIndex> for CatalogList {
    type Output = Listing;

    fn index(&self, index: EntryIndex) -> &Listing {
        &self.listings[index.0]
    }
}
