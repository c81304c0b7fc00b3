//! Keys on the row that asks how the text is parsed.

use crate::capability::Parse;
use crate::edit::Decision;
use crate::schema::{FieldPath, JsonType, Start};
use crate::tui::keys::Action;
use crate::tui::panes::Pane;
use crate::tui::state::{App, CatalogEntry, Tone, Zoom};

impl App {
    pub fn on_parse(&mut self, action: Action) {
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

    pub fn set_parse(&mut self, parse: Parse) {
        self.decide(&Decision::Parse(parse));
        let Some((work, entry)) = self.open_mut() else {
            return;
        };
        work.decisions.go_to_first_open();
        if work.pane == Pane::Fields {
            work.tree.expand(&entry.analysis, &Start::Parsed.whole());
        }
    }

    /// The first press picks a line of the result, so that no line changes unseen.
    pub fn change_line(&mut self) {
        let [key, parse_key] =
            [Action::ChangeLine, Action::ParseText].map(|action| self.keymap.first(action));
        let Some((work, entry)) = self.open_mut() else {
            return;
        };
        let Some(parse) = &entry.review.parse else {
            return self.say(
                Tone::Plain,
                format_args!("Nothing is parsed yet. {parse_key} picks a format."),
            );
        };
        if work.result.picked().is_none() {
            if !work.result.pick_a_line() {
                return self.say(
                    Tone::Plain,
                    "This result is read as a whole, and not line by line.",
                );
            }
            work.zoom = Some(Zoom::Result);
            return self.say(
                Tone::Plain,
                format_args!(
                    "Move to a line. {key} makes it a note, then skips it, then reads it again."
                ),
            );
        }
        let changed = work
            .result
            .picked_line()
            .and_then(|line| line.with_next_use(parse));
        let Some((parse, words)) = changed else {
            return self.say(Tone::Plain, "This line has no text to change.");
        };
        self.decide(&Decision::Parse(parse));
        self.say(Tone::Plain, words);
    }

    /// From the output tree, where any string can be picked.
    pub fn parse_field(&mut self, path: FieldPath) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let analysis = &entry.analysis;
        let is_text = analysis
            .field(&path)
            .is_some_and(|field| field.types().has(JsonType::String));
        if path.start() == Start::Parsed || analysis.is_raw_content(&path) {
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
