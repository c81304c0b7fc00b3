//! Keys on the row about fetching all pages.

use std::num::NonZeroUsize;

use super::answers::{OnAccept, on_accept, optional};
use crate::capability::Paging;
use crate::edit::Decision;
use crate::problem::{Result, problem};
use crate::tui::keys::Action;
use crate::tui::state::{App, Ask, Choice, MenuItem, Tone};

const WAYS_OFFERED: usize = 12;

impl App {
    pub(super) fn on_pages(&mut self, action: Action) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        match (action, entry.paging_in_view()) {
            (Action::Confirm, Some(paging)) => self.fetch_pages(paging),
            (Action::Edit, _) => self.choose_paging(),
            (Action::Reject | Action::Reopen, _) => {
                self.change_entry("fetch one page".to_owned(), |entry| {
                    entry.review.pages = None;
                    entry
                        .made
                        .retain(|made| !matches!(made, Decision::Pages(_)));
                });
                self.say(
                    Tone::Plain,
                    "Each call fetches one page, as the tool itself does.",
                );
                self.advance();
            }
            _ => self.say_not_for_this_row(),
        }
    }

    pub(super) fn fetch_pages(&mut self, paging: Paging) {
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
            MenuItem::new(
                label,
                Choice::Pages(Paging {
                    max: now.as_ref().and_then(|now| now.max),
                    ..paging
                }),
            )
        };
        let mut items = Vec::from_iter(now.as_ref().map(|now| {
            MenuItem::new(
                format!("Fetch at most {} pages…", now.most_pages()),
                Choice::MostPages,
            )
        }));
        items.extend(
            entry
                .subject
                .paging_hints()
                .into_iter()
                .take(WAYS_OFFERED)
                .map(way),
        );
        self.menu("Fetch all pages", items);
    }

    pub(super) fn ask_for_most_pages(&mut self) {
        if let Some(paging) = self.open().and_then(|(_, entry)| entry.paging_in_view()) {
            let (hint, current) = (
                "After these, the answer tells the caller how to go on.",
                paging.most_pages().to_string(),
            );
            self.prompt(
                Ask::MostPages(paging),
                "The most pages for one call",
                hint,
                current,
            );
        }
    }
}

pub(super) fn most_pages_answer(text: &str, paging: Paging) -> Result<OnAccept> {
    let max = optional(text, |text| {
        text.parse::<NonZeroUsize>()
            .map_err(|_| problem!("expected a whole number above 0"))
    })?;
    on_accept(move |app| app.fetch_pages(Paging { max, ..paging }))
}
