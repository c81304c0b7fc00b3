//! A review that may be the open tool's. Only the person can say that it is.

use crate::store::WhyUnclaimed;
use crate::tui::keys::Action;
use crate::tui::state::{App, CatalogEntry, Progress, TextLine, Tone};

impl App {
    /// Asks if the file does not say whose it is. One that names another source is only mentioned.
    pub fn mention_unclaimed(&mut self) {
        let Some((_, entry)) = self
            .open()
            .filter(|(_, entry)| entry.fresh_review() == entry.review)
        else {
            return;
        };
        let Some(unclaimed) = &entry.unclaimed else {
            return;
        };
        let file = unclaimed.file.display();
        let take = self.keymap.first(Action::TakeOver);
        match &unclaimed.why {
            WhyUnclaimed::SavedFrom(label) => {
                let note = format!(
                    "{file} reviews a tool of this name from {label}. If it is this one, {take} takes it over."
                );
                self.say(Tone::Warning, note);
            }
            WhyUnclaimed::ToolGone(name) => {
                let note = format!(
                    "{name} is gone, and was like this tool. If it was renamed, {take} takes over {file}."
                );
                self.say(Tone::Warning, note);
            }
            WhyUnclaimed::OwnerInDoubt => {
                let tool = &entry.tracking.tool;
                let text = vec![
                    TextLine::warning(format!(
                        "{file} does not say which server or file its {} is from.",
                        tool.capability.name
                    )),
                    TextLine::plain(format!("This one is from {}.", tool.origin.label)),
                    TextLine::quiet(format!(
                        "A no leaves the file as it is, and {take} can still take it."
                    )),
                ];
                self.question("Is it a review of this tool?", text, Self::take_over);
            }
        }
    }

    pub fn take_over(&mut self) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let Some(unclaimed) = entry.unclaimed.clone() else {
            return self.say(
                Tone::Plain,
                "There is no other review of this tool to take over.",
            );
        };
        if entry.review != entry.fresh_review() || entry.progress == Progress::Saved {
            let afresh = self.keymap.first(Action::Afresh);
            return self.say(
                Tone::Warning,
                format_args!("That would replace your decisions here. {afresh} clears them first."),
            );
        }
        let (index, tracking, analysis) =
            (work.index, entry.tracking.clone(), entry.analysis.clone());
        let paired = match self.library.claim(unclaimed, &tracking, &analysis) {
            Ok(paired) => paired,
            Err(problem) => return self.complain(problem),
        };
        self.catalog.withdraw_offers_like(index);
        let claimed = CatalogEntry::new(paired, self.default_kind());
        self.catalog
            .change(index, |entry| entry.start_from(claimed));
        self.history.forget(index);
        // The store is what records whose it is, until it is saved.
        self.keep(index);
        self.say(
            Tone::Good,
            "Took the review over. Saving records that it is this tool's.",
        );
        self.open_entry(index);
    }
}
