//! The Inputs pane, in which the tool's inputs are pinned, hidden and renamed.

pub mod building;
pub mod keys;
pub mod list;
mod marking;
pub mod view;

use super::PaneDefinition;
use crate::tui::keys::Action::*;
use crate::tui::keys::Scope;
use crate::tui::state::{App, CatalogEntry, Work};
use crate::tui::view::footer::OfferedActions;

pub const DEFINITION: PaneDefinition = PaneDefinition {
    scope: Scope::Inputs,
    on_action: keys::on_inputs,
    draw: view::draw,
    detail: view::detail,
    offered,
};

fn offered(app: &App, work: &Work, entry: &CatalogEntry) -> OfferedActions {
    let selected = work.inputs.selected();
    if selected.is_some_and(|name| entry.is_only_new(name)) {
        return OfferedActions::of(&[SetDefault, DescribeInput, Build, Back]);
    }
    let shaping = work
        .inputs
        .selected()
        .and_then(|name| entry.review.inputs.get(name));
    let has_value = shaping.is_some_and(|shaping| shaping.own_value().is_some());
    OfferedActions::default()
        .then_if(has_value && app.catalog.len() > 1, GiveToAll)
        .then_if(shaping.is_some(), PassOn)
        .then(&[Pin, Build, SetDefault, Back, Hide, RenameInput])
}
