//! What undo and redo can bring back.

use super::results::NamedOutcome;
use super::{CatalogEntry, EntryIndex};
use crate::edit::Decision;
use crate::review::Review;

#[derive(Default)]
pub struct History {
    undo: Vec<UndoStep>,
    redo: Vec<UndoStep>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HistoryDirection {
    Undo,
    Redo,
}

/// One undoable action, which may have changed several entries.
pub struct UndoStep {
    pub label: String,
    /// The entry on which the person acted.
    pub acted_on: EntryIndex,
    /// The row of the Decisions pane that they were on.
    pub row: usize,
    pub snapshots: Vec<Snapshot>,
}

/// The decisions of one entry, and nothing that is derived from them.
pub struct Snapshot {
    pub index: EntryIndex,
    pub review: Review,
    made: Vec<Decision>,
    named: Vec<NamedOutcome>,
}

impl Snapshot {
    pub fn of(index: EntryIndex, entry: &CatalogEntry) -> Self {
        Self {
            index,
            review: entry.review.clone(),
            made: entry.made.clone(),
            named: entry.named.clone(),
        }
    }

    pub fn differs_from(&self, entry: &CatalogEntry) -> bool {
        self.review != entry.review || self.named != entry.named
    }

    /// Swapping leaves the entry's decisions in the snapshot, so that one step serves both undo and redo.
    pub fn swap_with(&mut self, entry: &mut CatalogEntry) {
        std::mem::swap(&mut entry.review, &mut self.review);
        std::mem::swap(&mut entry.made, &mut self.made);
        std::mem::swap(&mut entry.named, &mut self.named);
    }
}

impl History {
    /// Notes a new action, after which nothing can be redone.
    pub fn record(&mut self, step: UndoStep) {
        self.undo.push(step);
        self.redo.clear();
    }

    /// For an entry whose review has been replaced by another file's.
    pub fn forget(&mut self, index: EntryIndex) {
        for steps in [&mut self.undo, &mut self.redo] {
            steps.retain(|step| {
                step.snapshots
                    .iter()
                    .all(|snapshot| snapshot.index != index)
            });
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    /// Takes out the next step to undo or redo.
    pub fn take(&mut self, direction: HistoryDirection) -> Option<UndoStep> {
        match direction {
            HistoryDirection::Undo => self.undo.pop(),
            HistoryDirection::Redo => self.redo.pop(),
        }
    }

    /// Keeps a step that has been carried out in `direction`, so that it can be reversed.
    pub fn keep_for_reversal(&mut self, direction: HistoryDirection, step: UndoStep) {
        match direction {
            HistoryDirection::Undo => self.redo.push(step),
            HistoryDirection::Redo => self.undo.push(step),
        }
    }

    /// Every review of this entry that undo or redo could bring back.
    pub fn reviews_of(&mut self, index: EntryIndex) -> impl Iterator<Item = &mut Review> {
        let steps = self.undo.iter_mut().chain(&mut self.redo);
        steps
            .flat_map(|step| &mut step.snapshots)
            .filter(move |snapshot| snapshot.index == index)
            .map(|snapshot| &mut snapshot.review)
    }
}
