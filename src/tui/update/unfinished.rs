//! Keeping unfinished work in the store, and not quitting while some of it could not be kept.

use crate::edit::Merge;
use crate::problem::Result;
use crate::store::Tracking;
use crate::text::count;
use crate::tui::event::Effect;
use crate::tui::state::{App, Dialog, EntryIndex, FollowUp, TextLine, Tone};

impl App {
    pub(super) fn keep(&mut self, index: EntryIndex) {
        if let Some(entry) = self.catalog.entry(index) {
            self.effects
                .push(Effect::Keep(Box::new(entry.keeping(index))));
        }
    }

    pub(super) fn kept(&mut self, index: EntryIndex, tracking: Result<Box<Tracking>>) {
        let Some(entry) = self.catalog.entry_mut(index) else {
            return;
        };
        let was_unkept = std::mem::replace(&mut entry.is_unkept, tracking.is_err());
        match tracking {
            Ok(tracking) => entry.tracking = *tracking,
            Err(problem) => {
                let advice =
                    "Your decisions are still on screen: make room there, or save before you quit.";
                return self.complain(problem.next(advice));
            }
        }
        let has_other_samples = entry.tracking.samples != entry.samples;
        let has_other_decisions = entry.tracking.review != entry.review;
        if has_other_samples {
            self.catalog.change(index, |entry| {
                entry.samples.clone_from(&entry.tracking.samples)
            });
            self.refresh();
        }
        if has_other_decisions {
            self.adopt_joined_review(index);
        }
        if was_unkept {
            self.retry_unkept();
        }
    }

    pub(super) fn changed_before_saving(&mut self, index: EntryIndex, joined: Box<Tracking>) {
        let damage = joined.saved_samples.damage.clone();
        self.kept(index, Ok(joined));
        if let Some(damage) = damage {
            return self.complain(format_args!(
                "Nothing is saved. {damage} Save again to save all but the samples."
            ));
        }
        let name = self.catalog[index].label().to_string();
        self.say(
            Tone::Warning,
            format_args!("Nothing is saved: {name} has changed elsewhere too. Those decisions have been joined with yours. Save again."),
        );
    }

    /// The store has joined another process's decisions with ours.
    fn adopt_joined_review(&mut self, index: EntryIndex) {
        let Some(entry) = self.catalog.entry(index) else {
            return;
        };
        let joined = entry.tracking.review.clone();
        // Undo must take back only our own decisions, so the others go into the history too.
        for snapshot in self.history.reviews_of(index) {
            *snapshot = Merge {
                base: &entry.review,
                earlier: &joined,
                later: snapshot,
                subject: &entry.subject,
            }
            .joined();
        }
        self.catalog.change(index, |entry| entry.review = joined);
        self.refresh();
        self.say(
            Tone::Warning,
            "Another wrapwright or an editor has changed this review too. Those decisions have been joined with yours.",
        );
    }

    /// The store works again, so what it missed is written, one entry after another.
    fn retry_unkept(&mut self) {
        let next = self.catalog.unkept().next();
        match next {
            Some(index) => self.keep(index),
            None if self.is_asking_to_quit() => self.effects.push(Effect::Quit),
            None => {}
        }
    }

    pub(super) fn is_asking_to_quit(&self) -> bool {
        self.dialog.as_ref().is_some_and(Dialog::asks_to_quit)
    }

    pub(super) fn quit(&mut self) {
        let unkept: Vec<EntryIndex> = self.catalog.unkept().collect();
        let Some(&first) = unkept.first() else {
            return self.effects.push(Effect::Quit);
        };
        let warning = TextLine::bad(format!(
            "{} could not be written to the data folder, and would be lost. Make room there, or save.",
            count(unkept.len(), "review")
        ));
        self.question("Quit and lose decisions?", vec![warning], FollowUp::Quit);
        // If the store works by now, this ends in quitting without an answer.
        self.keep(first);
    }
}
