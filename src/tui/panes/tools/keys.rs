//! Keys in the list.

use std::sync::Arc;

use super::choosing::{choose_mark_for_all, toggle_mark};
use crate::capability::Tool;
use crate::problem::problem;
use crate::source::{Configured, Local, Server};
use crate::store::Recent;
use crate::tui::dialogs::{MenuItem, Prompt, typed};
use crate::tui::keys::Action;
use crate::tui::state::{App, Filter, ListRow, Treatment};

pub fn on_list(app: &mut App, action: Action) {
    match action {
        Action::Open => open_selected(app),
        Action::Search => app.prompt(Prompt::search(
            app.catalog.query(),
            |app, query| app.catalog.search(query),
            open_selected,
        )),
        Action::Filter => choose_filter(app),
        Action::OpenWorkspace => ask_for_workspace_to_open(app),
        Action::MarkToWrap => toggle_mark(app, Treatment::Wrap),
        Action::MarkToPassOn => toggle_mark(app, Treatment::PassOn),
        Action::MarkToHide => toggle_mark(app, Treatment::Hide),
        Action::MarkAll => choose_mark_for_all(app),
        Action::Fetch => app.fetch_all(),
        _ => {}
    }
}

fn choose_filter(app: &mut App) {
    let item = |filter: Filter| {
        MenuItem::anywhere(filter.name(), move |app| app.catalog.set_filter(filter))
    };
    app.menu("Show", Filter::all().into_iter().map(item).collect());
}

fn ask_for_workspace_to_open(app: &mut App) {
    let Some(server) = app.catalog.server.clone() else {
        return;
    };
    let prompt = Prompt::anywhere(
        "Open a workspace",
        |_, text| typed::id(text),
        |app, id| app.open_workspace(server, id),
    );
    app.prompt(prompt.with_hint("Its id on this wf server."));
}

pub fn open_selected(app: &mut App) {
    match (app.catalog.selected(), app.catalog.start()) {
        (Some(ListRow::Capability(index)), _) => app.open_entry(index),
        (Some(ListRow::Recent(n)), Some(start)) => resume(app, start.recent[n].clone()),
        (Some(ListRow::MoreRecent(_)), _) => app.catalog.list_all_recent(),
        (Some(ListRow::Server(n)), Some(start)) => open_server(app, start.servers[n].clone()),
        _ => {}
    }
}

fn resume(app: &mut App, recent: Recent) {
    let (last_seen, now) = (&recent.tool, as_it_is_now(&recent.tool));
    let label = last_seen.origin.label.clone();
    let stale = now.is_none().then(|| {
        problem!(
            "{} is opened as it was last seen",
            last_seen.capability.name
        )
        .at(&label)
        .next("Open its source to see changes.")
    });
    let mut found = app
        .library
        .resume(&recent, now.unwrap_or_else(|| last_seen.clone()));
    found.problems.extend(stale);
    app.list(found, label, None);
}

fn open_server(app: &mut App, configured: Configured) {
    let token_folder = app.options.token_folder.clone();
    match configured.resolve().and_then(Server::behind_serve) {
        Ok(server) => app.connect(Arc::new(server.with_tokens_in(token_folder))),
        Err(problem) => app.complain(problem),
    }
}

/// The tool from its file. A server is not started just to resume a review.
fn as_it_is_now(last_seen: &Tool) -> Option<Tool> {
    let loaded = Local::Path(last_seen.origin.file()?.to_owned())
        .load()
        .ok()?;
    let loaded = loaded.with_source_id(last_seen.capability.source_id.as_deref());
    let mut tools = loaded.tools.into_iter();
    tools.find(|tool| tool.capability.name == last_seen.capability.name)
}
