//! Keys on the row that asks how the text is parsed.

use crate::parse::Format;
use crate::review::Parse;
use crate::schema::{FieldPath, JsonType, Start};
use crate::text::count;
use crate::tui::keys::Action;
use crate::tui::state::{App, CatalogEntry, Choice, MenuItem, Tone};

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
                self.edit("do not parse", |review, subject| {
                    review.decline_parse(subject)
                });
                self.advance();
            }
            Action::Reopen => self.edit("reopen parsing", |review, subject| {
                review.set_parse(subject, None)
            }),
            _ => self.say(
                Tone::Plain,
                "That key is for rules and outputs, and this row is about parsing.",
            ),
        }
    }

    pub(super) fn set_parse(&mut self, parse: Parse) {
        let label = format!("parse {} as {}", parse.source, parse.format.name());
        self.edit(label, |review, subject| {
            review.set_parse(subject, Some(parse.clone()))
        });
        self.go_to_first_open();
    }

    /// Offers each format for each source, with how many real samples it reads.
    pub(super) fn choose_parse(&mut self) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let replies = entry.real_replies();
        let mut choices = Vec::new();
        for source in text_sources(entry) {
            for format in Format::ALL {
                let parse = Parse {
                    source: source.clone(),
                    format,
                };
                let read = replies.iter().filter(|reply| parse.of(reply).is_some());
                choices.push((read.count(), parse));
            }
        }
        choices.sort_by_key(|(read, _)| std::cmp::Reverse(*read));
        let item = |(read, parse): (usize, Parse)| {
            let mut label = format!("{} as {}", parse.source, parse.format.name());
            if !replies.is_empty() {
                label += &format!(": reads {read} of {}", count(replies.len(), "sample"));
            }
            MenuItem::new(label, Choice::Parse(parse))
        };
        let items = choices.into_iter().map(item).collect();
        self.menu("Parse", items);
    }
}

/// The text, and the top-level strings of the structured result.
fn text_sources(entry: &CatalogEntry) -> Vec<FieldPath> {
    let members = entry.subject.outputs.root().members();
    let strings = members
        .filter(|(_, field)| field.types().is(JsonType::String) && field.node.values().is_none());
    let mut sources = vec![Start::Text.whole()];
    sources.extend(strings.map(|(name, _)| FieldPath::of(name)));
    sources
}
