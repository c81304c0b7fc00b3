//! Keys on the row about fetching all pages.

use crate::capability::Paging;
use crate::edit::Decision;
use crate::tui::dialogs::{MenuItem, Prompt, typed};
use crate::tui::keys::Action;
use crate::tui::state::{App, Tone};

const WAYS_OFFERED: usize = 12;

impl App {
    pub fn on_pages(&mut self, action: Action) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        match (action, entry.paging_in_view()) {
            (Action::Confirm, Some(paging)) => self.fetch_pages(paging),
            (Action::Edit, _) => self.choose_paging(),
            (Action::Reject | Action::Reopen, _) => {
                if let Some(work) = &mut self.work {
                    work.decisions.wants_one_page = action == Action::Reject;
                }
                self.change_entry("fetch one page".to_owned(), |entry| {
                    // Callers must now learn in another way that there is more.
                    if let Some(flag) = entry.review.pages.take().and_then(|paging| paging.more) {
                        entry.review.rejected.remove(&flag);
                    }
                    entry
                        .made
                        .retain(|made| !matches!(made, Decision::Pages(_)));
                });
                self.say(
                    Tone::Plain,
                    "Each call fetches one page, as the tool itself does.",
                );
                self.go_to_first_open();
            }
            _ => self.say_not_for_this_row(),
        }
    }

    pub fn fetch_pages(&mut self, paging: Paging) {
        self.decide(&Decision::Pages(paging));
        self.advance();
        if self.message.is_none() && self.catalog.server.is_some() {
            let call = self.keymap.first(Action::QuickCall);
            self.say(
                Tone::Plain,
                format_args!("{call} calls the tool again, to get a sample with all its pages."),
            );
        }
    }

    fn choose_paging(&mut self) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let now = entry.paging_in_view();
        let way = |paging: Paging| {
            let label = format!("Join {}: {}", paging.items, paging.step_in_words());
            let max = now.as_ref().and_then(|now| now.max);
            MenuItem::new(label, move |app| app.fetch_pages(Paging { max, ..paging }))
        };
        let most_pages = |now: Paging| {
            let label = format!("Fetch at most {} pages…", now.most_pages());
            MenuItem::new(label, |app| app.ask_for_most_pages(now))
        };
        let mut items = Vec::from_iter(now.clone().map(most_pages));
        items.extend(
            entry
                .analysis
                .paging_hints()
                .into_iter()
                .take(WAYS_OFFERED)
                .map(way),
        );
        self.menu("Fetch all pages", items);
    }

    fn ask_for_most_pages(&mut self, paging: Paging) {
        let current = paging.most_pages().to_string();
        let prompt = Prompt::new(
            "The most pages for one call",
            |_, text| typed::optional(text, typed::number_above_zero),
            move |app, max| app.fetch_pages(Paging { max, ..paging }),
        );
        self.prompt(
            prompt
                .with_hint("After these, the answer tells the caller how to go on.")
                .suggesting(current),
        );
    }
}
