//! Showing the entry that puts `serve`, with the saved wrappers, into an MCP client.

use indexmap::IndexSet;

use super::saving::copy_text;
use crate::source::{ClientEntry, McpClient, Renamed, absolute};
use crate::text::count;
use crate::tui::dialogs::MenuItem;
use crate::tui::keys::Action;
use crate::tui::state::{App, Progress, Text, TextLine};

pub fn can_make_client_entry(app: &App) -> bool {
    app.catalog.server.is_some()
        && !app.catalog.is_behind_serve()
        && !app.catalog.is_wf()
        && app.catalog.count(Progress::Saved) > 0
}

pub fn choose_client(app: &mut App) {
    let item = |client: McpClient| {
        MenuItem::anywhere(client.name(), move |app| make_client_entry(app, client))
    };
    app.menu(
        "Which MCP client do you use?",
        McpClient::ALL.map(item).into(),
    );
}

fn make_client_entry(app: &mut App, client: McpClient) {
    let saved = || {
        app.catalog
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
    let Some(server) = &app.catalog.server else {
        return;
    };
    let as_written = server.as_written();
    match as_written.and_then(|server| ClientEntry::new(client, options, server, &renamed)) {
        Ok(entry) => show_client_entry(app, client, entry),
        Err(problem) => app.complain(problem),
    }
}

fn unsaved_tools_note(app: &App) -> Option<TextLine> {
    let unsaved = app.catalog.count_offered() - app.catalog.count(Progress::Saved);
    let save = app.keymap.first(Action::SaveAll);
    (app.catalog.is_choosing() && unsaved > 0).then(|| {
        TextLine::bad(format!("Not saved yet: {}. A client gets only what is saved, and {save} saves all that are ready.", count(unsaved, "marked tool")))
    })
}

/// For a terminal that cannot copy, the command that prints it is shown on leaving.
fn show_client_entry(app: &mut App, client: McpClient, entry: ClientEntry) {
    let mut text = Text::from_iter(unsaved_tools_note(app));
    text.extend(entry.notes.iter().map(TextLine::warning));
    text.push(TextLine::blank());
    text.extend(entry.text.lines().map(TextLine::plain));
    app.farewell.client = Some(client);
    app.question(
        &format!("Copy the entry for {}?", client.name()),
        text,
        move |app| copy_text(app, "entry", &entry.text),
    );
}
