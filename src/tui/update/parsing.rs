//! Keys on the row that asks how the text is parsed.

use crate::capability::Parse;
use crate::edit::Decision;
use crate::schema::{FieldPath, JsonType, Start};
use crate::tui::keys::Action;
use crate::tui::state::{App, CatalogEntry, Pane, Tone};

impl App {
    pub(super) fn on_parse(&mut self, action: Action) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        match action {
            Action::Confirm if entry.review.parse.is_some() => self.advance(),
            Action::Confirm => match entry.parse_in_view() {
                Some(parse) => self.set_parse(parse),
                None => self.choose_parse(),
            },
            Action::Edit => self.choose_parse(),
            Action::Reject => {
                self.change_entry("do not parse".to_owned(), |entry| {
                    entry.reopen_parse();
                    entry.editor().decline_parse();
                });
                self.advance();
            }
            Action::Reopen => {
                self.change_entry("reopen parsing".to_owned(), CatalogEntry::reopen_parse)
            }
            _ => self.say(
                Tone::Plain,
                "That key is for rules and outputs, and this row is about parsing.",
            ),
        }
    }

    pub(super) fn set_parse(&mut self, parse: Parse) {
        self.decide(&Decision::Parse(parse));
        let Some((work, entry)) = self.open_mut() else {
            return;
        };
        work.decisions.go_to_first_open();
        if work.pane == Pane::Outputs {
            work.tree.expand(&entry.subject, &Start::Parsed.whole());
        }
    }

    /// From the output tree, where any string can be picked.
    pub(super) fn parse_field(&mut self, path: FieldPath) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let subject = &entry.subject;
        let is_text = subject
            .field(&path)
            .is_some_and(|field| field.types().has(JsonType::String));
        if path.start() == Start::Parsed || subject.is_raw_content(&path) {
            self.choose_parse();
        } else if is_text && !path.is_in_list() && !path.is_root() {
            self.choose_parse_of(vec![path]);
        } else {
            self.say(
                Tone::Plain,
                "Only the text, or a string that is in no list, can be parsed.",
            );
        }
    }
}
