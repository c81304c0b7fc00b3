//! Keeping unfinished work in the store, and not quitting while some of it could not be kept.

use crate::store::Kept;
use crate::text::count;
use crate::tui::dialogs::Dialog;
use crate::tui::state::{App, EntryIndex, TextLine};

const QUIT_QUESTION: &str = "Quit and lose decisions?";

impl App {
    pub fn keep(&mut self, index: EntryIndex) {
        let Some(entry) = self.catalog.entry_mut(index) else {
            return;
        };
        let kept = self
            .library
            .store
            .keep(entry.tracking.clone(), entry.work());
        let was_unkept = std::mem::replace(&mut entry.is_unkept, kept.is_err());
        match kept {
            Ok(Kept::Stored(tracking)) => entry.tracking = tracking,
            Ok(Kept::Refused(tracking)) => self.refused(index, tracking),
            Err(problem) => {
                let advice =
                    "Your decisions are still on screen: make room there, or save before you quit.";
                return self.alert = Some(TextLine::bad(problem.next(advice).to_string()));
            }
        }
        if was_unkept {
            self.retry_unkept();
        }
    }

    /// If the store takes one of those that it has missed, it gets the next.
    fn retry_unkept(&mut self) {
        let next = self.catalog.unkept().next();
        next.into_iter().for_each(|index| self.keep(index));
    }

    pub fn is_asking_to_quit(&self) -> bool {
        matches!(&self.dialog, Some(Dialog::Page(page)) if page.title() == QUIT_QUESTION)
    }

    pub fn quit(&mut self) {
        self.retry_unkept();
        let unkept = self.catalog.unkept().count();
        if unkept == 0 {
            return self.has_quit = true;
        }
        let warning = TextLine::bad(format!(
            "{} could not be written to the data folder, and would be lost. Make room there, or save.",
            count(unkept, "review")
        ));
        self.question(QUIT_QUESTION, vec![warning], |app| app.has_quit = true);
    }
}
