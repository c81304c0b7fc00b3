//! Several wrappers for one tool, which their names tell apart.

use crate::plan::served_name;
use crate::problem::{Problem, Result, problem};
use crate::tui::dialogs::Prompt;
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::state::{App, CatalogEntry, EntryIndex, ListRow, Tone};

pub fn ask_for_another_wrapper(app: &mut App) {
    let selected = match app.catalog.selected() {
        Some(ListRow::Capability(index)) => Some(index),
        _ => None,
    };
    let index = app.open_index().or(selected);
    let Some((index, entry)) = index.and_then(|index| Some((index, app.catalog.entry(index)?)))
    else {
        return app.say(Tone::Plain, "Open a tool first.");
    };
    let title = format!("Another wrapper for {}", entry.analysis.capability.name);
    let prompt = Prompt::anywhere(
        title,
        move |app, text| name_for_another(app, index, text),
        move |app, name| start_another(app, index, name),
    );
    app.prompt(prompt.with_hint("Its name, which its files get too."));
}

fn name_for_another(app: &App, index: EntryIndex, text: &str) -> Result<String> {
    let name = text.trim();
    // It may become the name of a served tool, and MCP clients take only these.
    if name.is_empty() || served_name(name) != name {
        return Err(problem!("expected 1 to 64 of A-Z, a-z, 0-9, _ and -"));
    }
    check_name_is_free(app, name, index, None)?;
    Ok(name.to_owned())
}

/// Whether the open review can be given this name, or have none.
pub fn check_new_name(open: &OpenReview, name: Option<&str>) -> Result<()> {
    let (work, entry) = open.parts();
    let name = name.unwrap_or(&entry.analysis.capability.name);
    if name == entry.wrapper_name() {
        return Ok(());
    }
    check_name_is_free(open.app, name, work.index, Some(work.index))
}

/// One `serve` offers all wrappers of a server, so no two of them may be served under one name.
fn check_name_is_free(
    app: &App,
    name: &str,
    beside: EntryIndex,
    renamed: Option<EntryIndex>,
) -> Result<()> {
    let served = served_name(name);
    let mut neighbours = app.catalog.of_same_origin(beside);
    let clash = neighbours.find(|(index, other)| {
        Some(*index) != renamed && served_name(other.wrapper_name()) == served
    });
    clash.map_or(Ok(()), |(_, other)| Err(name_is_taken(other)))
}

fn start_another(app: &mut App, beside: EntryIndex, name: String) {
    let Some(first) = app.catalog.entry(beside) else {
        return;
    };
    let paired = app
        .library
        .start_another(&first.tracking, first.declared.clone(), name);
    let mut entry = CatalogEntry::new(paired, app.default_kind());
    entry.learn_from(first);
    let file = entry.tracking.home.file("review");
    let built = first
        .review
        .templates()
        .next()
        .map(|(input, _)| input.clone());
    let index = app.catalog.add_beside(beside, entry);
    app.keep(index);
    match built {
        Some(input) => {
            let call = app.keymap.first(Action::QuickCall);
            app.say(Tone::Warning, format_args!("Callers can give any {input} until you build it. Start with an example: {call} calls the tool."));
        }
        None => app.say(
            Tone::Good,
            format_args!(
                "Started another wrapper. It will be saved as {}.",
                file.display()
            ),
        ),
    }
    app.open_entry(index);
}

fn name_is_taken(other: &CatalogEntry) -> Problem {
    let tool = &other.analysis.capability.name;
    problem!(
        "a wrapper of {tool} is named {} already",
        other.wrapper_name()
    )
    .next("Choose another name.")
}
