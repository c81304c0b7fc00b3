//! Choosing which tools of a server to wrap, which to pass on as they are, and which to hide.

use crate::text::count;
use crate::tui::dialogs::MenuItem;
use crate::tui::keys::Action;
use crate::tui::state::{App, CatalogEntry, EntryIndex, ListRow, Move, Tone, Treatment};
use crate::wrapper::can_be_served;

/// `serve` stands in front of one MCP server.
pub fn can_choose_tools(app: &App) -> bool {
    app.catalog.start().is_none() && !app.catalog.is_wf()
}

/// The same key again takes the mark away. The cursor moves on, so that one key marks tool after tool.
pub fn toggle_mark(app: &mut App, wanted: Treatment) {
    let selected = app
        .catalog
        .selected()
        .and_then(|row| tool_to_mark(app, row));
    let Some((index, entry)) = selected else {
        return app.say(
            Tone::Plain,
            "Only the tools of an MCP server can be marked.",
        );
    };
    let treatment = if entry.treatment() == wanted {
        Treatment::Hide
    } else {
        wanted
    };
    if treatment == Treatment::Hide && entry.saved.is_some() {
        let file = entry.tracking.home.file("review");
        return app.say(
            Tone::Warning,
            format_args!(
                "serve offers every saved review. To hide this tool, remove {}.",
                file.display()
            ),
        );
    }
    let loses_decisions =
        treatment == Treatment::PassOn && entry.review.key_about_results().is_some();
    let label = format!("{} {}", treatment.verb(), entry.label());
    mark(app, label, &[index], treatment);
    if loses_decisions {
        let undo = app.keymap.first(Action::Undo);
        app.say(
            Tone::Warning,
            format_args!(
                "Passed on, without your decisions about its results. {undo} brings them back."
            ),
        );
    }
    // A filter may have taken the row away, and the next one is then under the cursor.
    if app.catalog.selected() == Some(ListRow::Capability(index)) {
        app.catalog.go(Move::DOWN);
    }
}

pub fn choose_mark_for_all(app: &mut App) {
    let item = |(treatment, key, note): (Treatment, char, &str)| {
        let tools = count(shown_tools_to_mark(app, treatment).len(), "tool");
        MenuItem::anywhere(format!("{} {tools}", treatment.verb()), move |app| {
            mark_all(app, treatment)
        })
        .with_note(note)
        .with_shortcut(key)
    };
    let items = [
        (
            Treatment::Wrap,
            'w',
            "Each is then left to review. Tools without a mark are hidden.",
        ),
        (
            Treatment::PassOn,
            'p',
            "Clients get them as they are. A tool that you wrap stays wrapped.",
        ),
        (
            Treatment::Hide,
            'h',
            "Their decisions are kept. A tool with a saved review is not hidden.",
        ),
    ];
    app.menu("Mark the tools that the list shows", items.map(item).into());
}

fn mark_all(app: &mut App, treatment: Treatment) {
    let indexes = shown_tools_to_mark(app, treatment);
    let label = format!("{} {}", treatment.verb(), count(indexes.len(), "tool"));
    mark(app, label, &indexes, treatment);
}

/// For the open review.
pub fn switch_passing_on(app: &mut App) {
    let Some((work, entry)) = app.open() else {
        return;
    };
    let treatment = if entry.review.kind.is_passed_on() {
        Treatment::Wrap
    } else {
        Treatment::PassOn
    };
    let label = format!("{} {}", treatment.verb(), entry.label());
    mark(app, label, &[work.index], treatment);
    app.in_review(|open| open.go_to_first_open());
}

fn mark(app: &mut App, label: String, indexes: &[EntryIndex], treatment: Treatment) {
    let was_choosing = app.catalog.is_choosing();
    app.change_many(label, indexes, |_, entry| entry.treat(treatment));
    app.catalog.relist();
    let hides_some = app.catalog.count_treated(Treatment::Hide) > 0;
    if hides_some && app.catalog.is_passed_through() {
        app.say(
            Tone::Warning,
            "Tools without a mark are hidden only once your client's entry has no --pass-through.",
        );
    } else if hides_some && !was_choosing {
        let [next, save] = [Action::Next, Action::SaveAll].map(|action| app.keymap.first(action));
        app.say(Tone::Plain, format_args!("Tools without a mark are now hidden. {next} goes to the next open decision, and {save} saves all."));
    }
}

fn tool_to_mark(app: &App, row: ListRow) -> Option<(EntryIndex, &CatalogEntry)> {
    let ListRow::Capability(index) = row else {
        return None;
    };
    let entry = app.catalog.entry(index)?;
    (can_choose_tools(app) && can_be_served(&entry.analysis)).then_some((index, entry))
}

fn shown_tools_to_mark(app: &App, treatment: Treatment) -> Vec<EntryIndex> {
    let shown = app
        .catalog
        .rows()
        .iter()
        .filter_map(|row| tool_to_mark(app, *row));
    let can_take_it = |entry: &CatalogEntry| match treatment {
        Treatment::Wrap => entry.treatment() != Treatment::Wrap,
        Treatment::PassOn => {
            entry.treatment() == Treatment::Hide && entry.review.key_about_results().is_none()
        }
        Treatment::Hide => entry.saved.is_none() && entry.treatment() != Treatment::Hide,
    };
    shown
        .filter(|(_, entry)| can_take_it(entry))
        .map(|(index, _)| index)
        .collect()
}
