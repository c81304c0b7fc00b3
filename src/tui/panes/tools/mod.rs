//! The list of tools, and the start screen.

pub mod choosing;
pub mod keys;
pub mod view;

use super::tools::choosing::can_choose_tools;
use crate::tui::actions::client_entry::can_make_client_entry;
use crate::tui::keys::Action::{self, *};
use crate::tui::state::{App, Progress};
use crate::tui::view::footer::OfferedActions;

pub fn offered(app: &App) -> OfferedActions {
    let catalog = &app.catalog;
    if catalog.is_empty() {
        return OfferedActions::of(&[Fetch, Log, Quit]);
    }
    let has_left_start = app.options.has_start && catalog.start().is_none();
    let marks: &[Action] = if can_choose_tools(app) {
        &[MarkToWrap, MarkToPassOn]
    } else {
        &[]
    };
    OfferedActions::of(&[Open, Search])
        .then(marks)
        .then_if(catalog.is_narrowed(), Back)
        .then_if(catalog.count(Progress::Ready) > 0, SaveAll)
        .then_if(can_make_client_entry(app), Action::ClientEntry)
        .then_if(has_left_start && !catalog.is_narrowed(), Back)
        .then(&[Quit, Filter])
}
