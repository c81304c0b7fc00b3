//! Showing the entry that puts `serve`, with the saved wrappers, into an MCP client.

use indexmap::IndexSet;

use crate::source::{ClientEntry, McpClient, Renamed, absolute};
use crate::text::count;
use crate::tui::dialogs::MenuItem;
use crate::tui::keys::Action;
use crate::tui::state::{App, Progress, Text, TextLine, Tone};

impl App {
    pub fn can_make_client_entry(&self) -> bool {
        self.catalog
            .server
            .as_ref()
            .is_some_and(|server| server.served_reviews.is_empty())
            && !self.catalog.is_wf()
            && self.catalog.count(Progress::Saved) > 0
    }

    pub fn choose_client(&mut self) {
        if !self.can_make_client_entry() {
            return self.say(
                Tone::Plain,
                "This is for a saved wrapper of an MCP server that is not yet behind serve.",
            );
        }
        let item = |client: McpClient| {
            MenuItem::new(client.name(), move |app| app.make_client_entry(client))
        };
        self.menu(
            "Which MCP client do you use?",
            McpClient::ALL.map(item).into(),
        );
    }

    pub fn make_client_entry(&mut self, client: McpClient) {
        let saved = || {
            self.catalog
                .entries()
                .map(|(_, entry)| entry)
                .filter(|entry| entry.saved.is_some())
        };
        let folders: IndexSet<String> = saved()
            .map(|entry| absolute(entry.tracking.home.canonical_folder()))
            .collect();
        let options = Vec::from_iter(
            folders
                .into_iter()
                .flat_map(|folder| ["--review".to_owned(), folder]),
        );
        let renamed: Vec<Renamed> = saved()
            .filter_map(|entry| Renamed::by(&entry.saved.as_ref()?.review))
            .collect();
        let Some(server) = &self.catalog.server else {
            return;
        };
        let as_written = server.as_written();
        match as_written.and_then(|server| ClientEntry::new(client, options, server, &renamed)) {
            Ok(entry) => self.show_client_entry(client, entry),
            Err(problem) => self.complain(problem),
        }
    }

    fn unsaved_tools_note(&self) -> Option<TextLine> {
        let unsaved = self.catalog.count_offered() - self.catalog.count(Progress::Saved);
        let save = self.keymap.first(Action::SaveAll);
        (self.catalog.is_choosing() && unsaved > 0).then(|| {
            TextLine::bad(format!("Not saved yet: {}. A client gets only what is saved, and {save} saves all that are ready.", count(unsaved, "marked tool")))
        })
    }

    /// For a terminal that cannot copy, the command that prints it is shown on leaving.
    pub fn show_client_entry(&mut self, client: McpClient, entry: ClientEntry) {
        let mut text = Text::from_iter(self.unsaved_tools_note());
        text.extend(entry.notes.iter().map(TextLine::warning));
        text.push(TextLine::blank());
        text.extend(entry.text.lines().map(TextLine::plain));
        self.farewell.client = Some(client);
        self.question(
            &format!("Copy the entry for {}?", client.name()),
            text,
            move |app| app.copy_text("entry", &entry.text),
        );
    }
}
