//! Keys on the row that asks how the text is parsed, and the menu of formats.

use crate::capability::Parse;
use crate::edit::Decision;
use crate::parse::Format;
use crate::schema::{FieldPath, JsonType, Start};
use crate::text::count;
use crate::tui::keys::Action;
use crate::tui::state::{App, CatalogEntry, Choice, MenuItem, Pane, Tone};
use crate::wrapper::can_be_served;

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

    pub(super) fn choose_parse(&mut self) {
        if let Some((_, entry)) = self.open() {
            self.choose_parse_of(text_sources(entry));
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
        if !can_be_served(subject) {
            self.say(
                Tone::Plain,
                "wf cannot parse, and only an MCP tool can run on serve.",
            );
        } else if path.start() == Start::Parsed || subject.is_raw_content(&path) {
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

    /// Offers each format for each source, with how many real samples it reads.
    fn choose_parse_of(&mut self, sources: Vec<FieldPath>) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let results = entry.real_results();
        let mut choices = Vec::new();
        for source in sources {
            for format in Format::usable_without_options() {
                let parse = Parse::new(source.clone(), format);
                let read = results
                    .iter()
                    .filter(|result| result.parsed(&parse).is_ok());
                choices.push((read.count(), parse));
            }
        }
        // The hint comes first, even where a looser format happens to read an error's sentence too.
        let hint = entry.parse_in_view();
        choices
            .sort_by_key(|(read, parse)| (Some(parse) != hint.as_ref(), std::cmp::Reverse(*read)));
        let item = |(read, parse): (usize, Parse)| {
            let mut label = format!("{} as {}", parse.source, parse.format.name());
            if !results.is_empty() {
                label += &format!(": reads {read} of {}", count(results.len(), "sample"));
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
