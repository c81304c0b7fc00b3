//! How many tools are wrapped, passed on or hidden, and how far their reviews have got.

use std::collections::{HashMap, HashSet};

use super::{CatalogList, Listing};
use crate::tui::state::{CatalogEntry, Progress, Treatment};

/// Kept up to date at each change, so that a decision does not cost more in a long list.
#[derive(Default)]
pub(super) struct Tally(HashMap<TallyGroup, usize>);

/// Tools that are alike in all that is counted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TallyGroup {
    progress: Progress,
    treatment: Treatment,
    is_marked: bool,
}

/// The bytes of the server's list of tools, and of the list that `serve` would give.
pub struct ListSizes {
    pub before: usize,
    pub after: usize,
}

impl TallyGroup {
    pub fn of(listing: &Listing) -> Self {
        Self {
            progress: listing.progress(),
            treatment: listing
                .entry()
                .map_or(Treatment::Hide, CatalogEntry::treatment),
            is_marked: listing.entry().is_some_and(CatalogEntry::is_marked),
        }
    }
}

impl Tally {
    pub fn of(listings: &[Listing]) -> Self {
        let mut tally = Self::default();
        for listing in listings {
            *tally.0.entry(TallyGroup::of(listing)).or_default() += 1;
        }
        tally
    }

    pub fn shift(&mut self, from: TallyGroup, to: TallyGroup) {
        self.0
            .entry(from)
            .and_modify(|number| *number = number.saturating_sub(1));
        *self.0.entry(to).or_default() += 1;
    }

    fn count(&self, is_counted: impl Fn(&TallyGroup) -> bool) -> usize {
        self.0
            .iter()
            .filter(|(group, _)| is_counted(group))
            .map(|(_, number)| number)
            .sum()
    }
}

impl CatalogList {
    /// Until the person chooses among the tools, each is there to be wrapped.
    pub fn is_choosing(&self) -> bool {
        let hides_the_rest = self.was_served && !self.is_passed_through();
        self.start.is_none() && (hides_the_rest || self.tally.count(|group| group.is_marked) > 0)
    }

    pub fn treatment(&self, listing: &Listing) -> Treatment {
        self.in_effect(TallyGroup::of(listing).treatment)
    }

    fn in_effect(&self, treatment: Treatment) -> Treatment {
        match treatment {
            Treatment::Hide if !self.is_choosing() => Treatment::Wrap,
            other => other,
        }
    }

    pub fn is_hidden(&self, listing: &Listing) -> bool {
        self.treatment(listing) == Treatment::Hide
    }

    /// Whether it is left to review.
    pub fn is_undecided(&self, listing: &Listing) -> bool {
        listing.progress().is_undecided() && !self.is_hidden(listing)
    }

    /// Of the tools that are not hidden.
    pub fn count(&self, progress: Progress) -> usize {
        self.tally.count(|group| {
            group.progress == progress && self.in_effect(group.treatment) != Treatment::Hide
        })
    }

    pub fn count_treated(&self, treatment: Treatment) -> usize {
        self.tally
            .count(|group| self.in_effect(group.treatment) == treatment)
    }

    pub fn count_offered(&self) -> usize {
        self.len() - self.count_treated(Treatment::Hide)
    }

    pub fn sizes(&self) -> ListSizes {
        let mut sizes = ListSizes {
            before: 0,
            after: 0,
        };
        let mut tools = HashSet::new();
        for (index, entry) in self.entries() {
            if tools.insert(self[index].name()) {
                sizes.before += entry.own_size();
            }
            if entry.treatment() != Treatment::Hide {
                sizes.after += entry.served_size();
            }
        }
        sizes
    }
}
