//! Keeping unfinished work in the store, and not quitting while some of it could not be kept.

use crate::problem::Result;
use crate::store::Kept;
use crate::text::count;
use crate::tui::dialogs::Dialog;
use crate::tui::event::Effect;
use crate::tui::state::{App, EntryIndex, TextLine};

const QUIT_QUESTION: &str = "Quit and lose decisions?";

impl App {
    pub fn keep(&mut self, index: EntryIndex) {
        self.effects.push(Effect::Keep(index));
    }

    pub fn kept(&mut self, index: EntryIndex, kept: Result<Box<Kept>>) {
        let Some(entry) = self.catalog.entry_mut(index) else {
            return;
        };
        let was_unkept = std::mem::replace(&mut entry.is_unkept, kept.is_err());
        match kept.map(|kept| *kept) {
            Ok(Kept::Stored(tracking)) => entry.tracking = tracking,
            Ok(Kept::Refused(tracking)) => self.refused(index, tracking),
            Err(problem) => {
                let advice =
                    "Your decisions are still on screen: make room there, or save before you quit.";
                return self.complain(problem.next(advice));
            }
        }
        if was_unkept {
            self.retry_unkept();
        }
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

    pub fn is_asking_to_quit(&self) -> bool {
        matches!(&self.dialog, Some(Dialog::Page(page)) if page.title() == QUIT_QUESTION)
    }

    pub fn quit(&mut self) {
        let unkept: Vec<EntryIndex> = self.catalog.unkept().collect();
        let Some(&first) = unkept.first() else {
            return self.effects.push(Effect::Quit);
        };
        let warning = TextLine::bad(format!(
            "{} could not be written to the data folder, and would be lost. Make room there, or save.",
            count(unkept.len(), "review")
        ));
        self.question(QUIT_QUESTION, vec![warning], |app| {
            app.effects.push(Effect::Quit)
        });
        // If the store works by now, this ends in quitting without an answer.
        self.keep(first);
    }
}
