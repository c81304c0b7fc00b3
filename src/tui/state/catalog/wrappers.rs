//! The entries that wrap one tool, or the tools of one server.

use super::{CatalogList, EntryIndex, Listing};
use crate::tui::state::CatalogEntry;

impl CatalogList {
    /// The entries from the server or file that this one is from, itself among them.
    pub fn of_same_origin(
        &self,
        index: EntryIndex,
    ) -> impl Iterator<Item = (EntryIndex, &CatalogEntry)> {
        let origin = self.entry(index).map(|entry| &entry.tracking.tool.origin);
        self.entries()
            .filter(move |(_, other)| Some(&other.tracking.tool.origin) == origin)
    }

    /// The entries that wrap this one's tool, itself among them.
    fn of_same_tool(&self, index: EntryIndex) -> impl Iterator<Item = EntryIndex> {
        self.of_same_origin(index)
            .map(|(other, _)| other)
            .filter(move |other| self[*other].name() == self[index].name())
    }

    pub fn has_other_wrappers(&self, index: EntryIndex) -> bool {
        self.of_same_tool(index).any(|other| other != index)
    }

    /// Adds a wrapper of the tool that `beside` wraps. It is listed after that tool's others.
    pub fn add_beside(&mut self, beside: EntryIndex, entry: CatalogEntry) -> EntryIndex {
        let index = EntryIndex(self.len());
        let places = self
            .of_same_tool(beside)
            .map(|other| self.place_in_list(other));
        self.shown_after
            .insert(index, places.max().unwrap_or(beside));
        self.listings.push(Listing::Loaded(Box::new(entry)));
        self.recount();
        self.relist();
        index
    }

    /// Entries with one place are listed in the order in which they came.
    pub(super) fn place_in_list(&self, index: EntryIndex) -> EntryIndex {
        self.shown_after.get(&index).copied().unwrap_or(index)
    }
}
