//! Opening and leaving reviews.

use super::loading::AfterFetch;
use crate::tui::actions::claim::mention_unclaimed;
use crate::tui::actions::sharing::count_shareable;
use crate::tui::keys::Action;
use crate::tui::panes::arguments::keys::start_from_last_arguments;
use crate::tui::state::{App, CatalogEntry, EntryIndex, Progress, TextLine, Tone, Work};

impl App {
    /// Opens a review. If its schemas are not here yet, it opens when they arrive.
    pub fn open_entry(&mut self, index: EntryIndex) {
        self.catalog.select(index);
        self.catch_up_on_calls(index);
        start_from_last_arguments(self, index);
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
        count_shareable(self);
        self.in_review(mention_unclaimed);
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
    pub(super) fn close(&mut self) {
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
