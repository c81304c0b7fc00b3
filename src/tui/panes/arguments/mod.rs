//! The Arguments pane, and calling the tool.

pub mod keys;
pub mod quick_call;

use super::PaneDefinition;
use super::inputs::view;
use crate::tui::keys::Action::*;
use crate::tui::keys::Scope;
use crate::tui::state::{App, CatalogEntry, Work};
use crate::tui::view::footer::OfferedActions;

pub const DEFINITION: PaneDefinition = PaneDefinition {
    scope: Scope::Arguments,
    on_action: keys::on_arguments,
    draw: view::draw,
    detail: view::detail,
    offered,
};

fn offered(app: &App, _: &Work, _: &CatalogEntry) -> OfferedActions {
    OfferedActions::of(&[Back, SetArgument])
        .then_if(app.catalog.server.is_some(), Call)
        .then(&[RawArguments, ClearArgument])
}
