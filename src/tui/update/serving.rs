//! Keys on the rows about pages, about images and files, and about the description.

use std::num::NonZeroUsize;

use super::answers::{OnAccept, on_accept, optional};
use crate::capability::{CONTENT, Paging};
use crate::edit::{Decision, field_to_keep};
use crate::jq::Expression;
use crate::judge::Question;
use crate::problem::{Result, problem};
use crate::review::{Blocks, Output};
use crate::schema::FieldPath;
use crate::tui::keys::Action;
use crate::tui::state::{App, Ask, Choice, MenuItem, Setting, Tone};

const FILE_TEXT: &str = r#"map(.resource.text // empty) | join("\n")"#;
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

    pub(super) fn on_blocks(&mut self, action: Action) {
        let blocks = match action {
            Action::Confirm => Some(Blocks::Keep),
            Action::Reject => Some(Blocks::Drop),
            Action::Reopen => None,
            Action::Edit => return self.return_file_text(),
            _ => return self.say_not_for_this_row(),
        };
        self.edit("decide on images and files", |review, _| {
            review.blocks = blocks
        });
        self.advance();
    }

    /// The file then need not follow the answer too, unless a sample also has other blocks.
    fn return_file_text(&mut self) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let Some(jq) = Expression::new(FILE_TEXT)
            .ok()
            .filter(|_| entry.can_return_file_text())
        else {
            return self.say(
                Tone::Plain,
                "No sample has a file whose text could be returned as a field.",
            );
        };
        let results = entry.real_results();
        let has_only_texts = results
            .iter()
            .flat_map(|result| result.media())
            .all(|block| block["resource"]["text"].is_string());
        let decision = Decision::Keep(Output::computed(FieldPath::of(CONTENT), "file_text", jq));
        self.change_entry("return the file's text".to_owned(), |entry| {
            // To keep the file is not to drop the text beside it.
            let text = FieldPath::of(CONTENT);
            if entry.blocked.open.contains(&Question::Keep(text.clone())) {
                let field = field_to_keep(&entry.review, &entry.subject, &text);
                entry.decide(&Decision::keep(&entry.subject, field));
            }
            entry.decide(&decision);
            entry.review.blocks = has_only_texts
                .then_some(Blocks::Drop)
                .or(entry.review.blocks);
        });
        self.advance();
    }

    pub(super) fn on_outcomes_sentence(&mut self, action: Action) {
        match action {
            Action::Confirm | Action::Reject | Action::Reopen => {
                self.edit(
                    "change whether the description names the outcomes",
                    |review, _| review.describe_outcomes = action == Action::Confirm,
                );
                self.advance();
            }
            Action::Edit => self.edit_setting(Setting::Description),
            _ => self.say_not_for_this_row(),
        }
    }

    fn say_not_for_this_row(&mut self) {
        self.say(Tone::Plain, "That key is for rules and outputs.");
    }
}

pub(super) fn most_pages_answer(text: &str, paging: Paging) -> Result<OnAccept> {
    let max = optional(text, |text| {
        text.parse::<NonZeroUsize>()
            .map_err(|_| problem!("expected a whole number above 0"))
    })?;
    on_accept(move |app| app.fetch_pages(Paging { max, ..paging }))
}
