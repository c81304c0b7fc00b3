//! Every change to a review goes through here, so that each can be undone and none is lost.

use crate::tui::actions::sharing::count_shareable;
use crate::tui::panes::Pane;
use crate::tui::panes::settings::failures::say_still_failures;
use crate::tui::panes::settings::runs_on::say_switched;
use crate::tui::state::{
    App, CatalogEntry, EntryIndex, HistoryDirection, Move, Snapshot, Tone, UndoStep,
};

impl App {
    /// Changes several entries as one step.
    pub fn change_many(
        &mut self,
        label: String,
        indexes: &[EntryIndex],
        mut change: impl FnMut(EntryIndex, &mut CatalogEntry),
    ) {
        let Some(acted_on) = self.open_index().or(indexes.first().copied()) else {
            return;
        };
        let mut step = UndoStep {
            label,
            acted_on,
            row: self
                .work
                .as_ref()
                .map_or(0, |work| work.decisions.cursor.at),
            snapshots: Vec::new(),
        };
        let rule_in_editor = match self.work.as_ref().map(|work| &work.pane) {
            Some(Pane::Rule(path)) if indexes == [acted_on] => Some(path.clone()),
            _ => None,
        };
        let mut renamed_failures = Vec::new();
        let mut switched = None;
        for &index in indexes {
            self.catalog.change(index, |entry| {
                let before = Snapshot::of(index, entry);
                change(index, entry);
                switched = entry.switch_if_needed().or(switched.take());
                renamed_failures = entry.update_failures(&before.review, rule_in_editor.as_ref());
                step.snapshots.extend(before.if_changed(entry));
            });
        }
        if !step.snapshots.is_empty() {
            let changed = step.changed_entries();
            self.history.record(step);
            changed.into_iter().for_each(|index| self.keep(index));
        }
        self.refresh();
        say_still_failures(self, &renamed_failures);
        if let Some(reason) = switched {
            say_switched(self, &reason.because());
        }
    }

    pub fn undo_or_redo(&mut self, direction: HistoryDirection) {
        let (verb, done) = match direction {
            HistoryDirection::Undo => ("undo", "Undone"),
            HistoryDirection::Redo => ("redo", "Redone"),
        };
        let Some(mut step) = self.history.take(direction) else {
            return self.say(Tone::Plain, format_args!("Nothing to {verb}."));
        };
        for snapshot in &mut step.snapshots {
            self.catalog
                .change(snapshot.index, |entry| snapshot.swap_with(entry));
        }
        self.return_to(&step);
        self.say(Tone::Plain, format_args!("{done}: {}", step.label));
        let changed = step.changed_entries();
        self.history.keep_for_reversal(direction, step);
        changed.into_iter().for_each(|index| self.keep(index));
    }

    /// Shows where a step was taken, unless the person is in the list.
    fn return_to(&mut self, step: &UndoStep) {
        match self.open_index() {
            Some(index) if index == step.acted_on => self.refresh(),
            Some(_) => self.open_entry(step.acted_on),
            None => self.catalog.relist(),
        }
        if let Some(work) = &mut self.work {
            work.decisions.go(Move::To(step.row));
        }
    }

    /// Works out again what the open review shows.
    pub fn refresh(&mut self) {
        if let Some((work, entry)) = self.open_mut() {
            work.refresh(entry);
        }
        count_shareable(self);
    }
}
