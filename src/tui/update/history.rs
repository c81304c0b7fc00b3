//! Every change to a review goes through here, so that each can be undone and none is lost.

use crate::edit::Decision;
use crate::hints::ToolAnalysis;
use crate::review::Review;
use crate::schema::FieldPath;
use crate::tui::keys::Action;
use crate::tui::panes::Pane;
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
        self.say_still_failures(&renamed_failures);
        if let Some(reason) = switched {
            self.say_switched(&reason.because());
        }
    }

    /// Changes the open entry.
    pub fn change_entry(&mut self, label: String, mut change: impl FnMut(&mut CatalogEntry)) {
        if let Some(index) = self.open_index() {
            self.change_many(label, &[index], |_, entry| change(entry));
        }
    }

    /// Changes the open review.
    pub fn edit(&mut self, label: impl Into<String>, change: impl Fn(&mut Review, &ToolAnalysis)) {
        self.change_entry(label.into(), |entry| {
            change(&mut entry.review, &entry.analysis)
        });
    }

    pub fn decide(&mut self, decision: &Decision) {
        let mut note = None;
        self.change_entry(decision.describe(), |entry| {
            let edited = edited_last_rule(entry).filter(|path| path != decision.path());
            let before = entry.review.usual_outcome(&entry.analysis).to_owned();
            entry.decide(decision);
            entry.remember(decision.clone());
            // A new rule after an edited one can take over an outcome that the person typed.
            let after = entry.review.usual_outcome(&entry.analysis);
            if let Some(path) = edited
                && after != before
            {
                note = Some(usual_outcome_note(&path, &before, after));
            }
        });
        if let Some(note) = note {
            self.say(Tone::Warning, note);
        }
    }

    pub fn start_afresh(&mut self) {
        let index = self.open_index();
        let is_one_of_several = index.is_some_and(|index| self.catalog.has_other_wrappers(index));
        self.change_entry("start afresh".to_owned(), |entry| {
            // Its name is what tells it from the tool's other wrappers.
            let name = entry.review.name.take().filter(|_| is_one_of_several);
            entry.review = Review {
                name,
                ..entry.fresh_review()
            };
            entry.made.clear();
        });
        self.show(Pane::Decisions);
        self.go_to_first_open();
        self.say(
            Tone::Plain,
            format_args!(
                "Started afresh. {} brings the decisions back.",
                self.keymap.first(Action::Undo)
            ),
        );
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
        self.count_shareable();
    }
}

/// The field of the last rule, if the person has edited that rule since the program started.
fn edited_last_rule(entry: &CatalogEntry) -> Option<FieldPath> {
    let last = &entry.review.rules.last()?.source;
    let is_its_edit =
        |made: &Decision| matches!(made, Decision::Route(rule) if rule.source == *last);
    entry.made.iter().any(is_its_edit).then(|| last.clone())
}

fn usual_outcome_note(edited: &FieldPath, before: &str, after: &str) -> String {
    let cause = format!("The rule on {edited} now lets good results through to the next rule");
    format!("{cause}, so they end in {after} and not in {before}.")
}
