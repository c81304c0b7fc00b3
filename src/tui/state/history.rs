//! What undo and redo can bring back.

use super::{CatalogEntry, EntryIndex};
use crate::edit::Decision;
use crate::review::Review;
use crate::samples::Sample;
use crate::store::Mark;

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
    mark: Option<Mark>,
    /// Only those that the step changed, so that undoing it leaves later samples alone.
    samples: Vec<SampleChange>,
}

struct SampleChange {
    /// Which call it is, and where it is listed.
    call: Sample,
    position: usize,
    /// The sample on the other side of the step. None if it is not there.
    other: Option<Sample>,
}

impl UndoStep {
    pub fn changed_entries(&self) -> Vec<EntryIndex> {
        Vec::from_iter(self.snapshots.iter().map(|snapshot| snapshot.index))
    }
}

impl Snapshot {
    pub fn of(index: EntryIndex, entry: &CatalogEntry) -> Self {
        Self {
            index,
            review: entry.review.clone(),
            made: entry.made.clone(),
            mark: entry.tracking.mark,
            samples: entry
                .samples
                .iter()
                .enumerate()
                .map(SampleChange::of)
                .collect(),
        }
    }

    /// For when the step is done: the snapshot, if the step changed anything.
    pub fn if_changed(mut self, entry: &CatalogEntry) -> Option<Self> {
        self.samples.retain(|before| {
            entry.samples.get(before.position) != Some(&before.call)
                && !entry.samples.contains(&before.call)
        });
        (self.review != entry.review
            || self.mark != entry.tracking.mark
            || !self.samples.is_empty())
        .then_some(self)
    }

    /// Swapping leaves the entry's decisions in the snapshot, so that one step serves both undo and redo.
    pub fn swap_with(&mut self, entry: &mut CatalogEntry) {
        std::mem::swap(&mut entry.review, &mut self.review);
        std::mem::swap(&mut entry.made, &mut self.made);
        std::mem::swap(&mut entry.tracking.mark, &mut self.mark);
        for change in &mut self.samples {
            let samples = &mut entry.samples;
            let found = samples
                .iter()
                .position(|sample| sample.is_same_call(&change.call));
            let current = found.map(|position| samples.remove(position));
            if let Some(other) = std::mem::replace(&mut change.other, current) {
                samples.insert(found.unwrap_or(change.position).min(samples.len()), other);
            }
        }
    }
}

impl SampleChange {
    fn of((position, sample): (usize, &Sample)) -> Self {
        Self {
            call: sample.clone(),
            position,
            other: Some(sample.clone()),
        }
    }
}

impl History {
    /// Notes a new action, after which nothing can be redone.
    pub fn record(&mut self, step: UndoStep) {
        self.undo.push(step);
        self.redo.clear();
    }

    /// For an entry whose review has been replaced by another file's. A step that changed others
    /// too can still be undone for them.
    pub fn forget(&mut self, index: EntryIndex) {
        for steps in [&mut self.undo, &mut self.redo] {
            steps.retain_mut(|step| {
                step.snapshots.retain(|snapshot| snapshot.index != index);
                !step.snapshots.is_empty()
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
}
