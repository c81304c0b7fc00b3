//! The open review, as the keys of its panes and the answers to its dialogs get it.

use std::fmt::Display;

use super::dialogs::{Menu, MenuItem, Prompt};
use super::keys::Action;
use super::panes::Pane;
use super::state::{CatalogEntry, EntryIndex, Move, Text, Tone, Work};
use crate::edit::Decision;
use crate::hints::ToolAnalysis;
use crate::review::Review;
use crate::schema::FieldPath;
use crate::tui::state::App;

/// Only `App::close` and a new catalog end a review, and neither can be reached from a pane or an action.
const STAYS_OPEN: &str = "a review stays open while it handles a key";

pub struct OpenReview<'a> {
    /// For what is not about this review alone.
    pub app: &'a mut App,
    /// Only [`App::review`] makes one.
    _is_open: (),
}

impl App {
    pub fn review(&mut self) -> Option<OpenReview<'_>> {
        self.open()?;
        Some(OpenReview {
            app: self,
            _is_open: (),
        })
    }

    /// Does nothing in the list.
    pub fn in_review(&mut self, act: impl FnOnce(&mut OpenReview)) {
        if let Some(mut open) = self.review() {
            act(&mut open);
        }
    }
}

impl OpenReview<'_> {
    pub fn parts(&self) -> (&Work, &CatalogEntry) {
        self.app.open().expect(STAYS_OPEN)
    }

    /// For moving about. Decisions are changed through [`Self::change`], so that they can be undone.
    pub fn parts_mut(&mut self) -> (&mut Work, &CatalogEntry) {
        self.app.open_mut().expect(STAYS_OPEN)
    }

    pub fn work(&self) -> &Work {
        self.parts().0
    }

    pub fn work_mut(&mut self) -> &mut Work {
        self.parts_mut().0
    }

    pub fn entry(&self) -> &CatalogEntry {
        self.parts().1
    }

    pub fn index(&self) -> EntryIndex {
        self.work().index
    }

    /// The key to name in a message.
    pub fn key(&self, action: Action) -> String {
        self.app.keymap.first(action)
    }

    pub fn say(&mut self, tone: Tone, text: impl Display) {
        self.app.say(tone, text);
    }

    pub fn complain(&mut self, problem: impl Display) {
        self.app.complain(problem);
    }

    pub fn prompt(&mut self, prompt: Prompt) {
        prompt.open(self.app);
    }

    pub fn menu(&mut self, title: impl Into<String>, items: Vec<MenuItem>) {
        Menu::new(title, items).open(self.app);
    }

    pub fn question(
        &mut self,
        title: &str,
        text: Text,
        on_yes: impl FnOnce(&mut OpenReview) + 'static,
    ) {
        self.app.question(title, text, |app| app.in_review(on_yes));
    }

    /// Moves in whatever has the focus.
    pub fn go(&mut self, how: Move) {
        self.app.go(how);
    }

    pub fn show(&mut self, pane: Pane) {
        let (work, entry) = self.parts_mut();
        work.show(pane, entry);
    }

    /// Goes on to the next open decision.
    pub fn advance(&mut self) {
        self.work_mut().decisions.go_to_next_open();
    }

    pub fn go_to_first_open(&mut self) {
        self.work_mut().decisions.go_to_first_open();
    }

    /// Changes the entry, as one step that can be undone.
    pub fn change(&mut self, label: impl Into<String>, mut change: impl FnMut(&mut CatalogEntry)) {
        let index = self.index();
        self.app
            .change_many(label.into(), &[index], |_, entry| change(entry));
    }

    /// As [`Self::change`], for the review alone.
    pub fn edit(&mut self, label: impl Into<String>, change: impl Fn(&mut Review, &ToolAnalysis)) {
        self.change(label, |entry| change(&mut entry.review, &entry.analysis));
    }

    pub fn decide(&mut self, decision: &Decision) {
        let mut note = None;
        self.change(decision.describe(), |entry| {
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
