//! The Fields pane: the tree of the result's fields, in which outputs are picked.

pub mod computing;
pub mod detail;
pub mod expressions;
pub mod kept;
pub mod keys;
pub mod lines;
pub mod tree;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::PaneDefinition;
use super::fields::tree::holder_of_children;
use crate::schema::{Field, JsonType, Types};
use crate::tui::keys::Action::*;
use crate::tui::keys::Scope;
use crate::tui::state::{App, CatalogEntry, Tone, Work};
use crate::tui::view::footer::OfferedActions;
use crate::tui::view::paint::{self, Focus, span};
use crate::wrapper::can_be_served;

pub const DEFINITION: PaneDefinition = PaneDefinition {
    scope: Scope::Fields,
    on_action: keys::on_fields,
    draw,
    detail: detail::field,
    offered,
};

fn draw(buffer: &mut Buffer, area: Rect, work: &Work, entry: &CatalogEntry) {
    let tree = &work.tree;
    let title = if tree.is_searching() {
        format!("Fields · /{}", tree.query())
    } else {
        "Fields · [x] returned · ? optional".to_owned()
    };
    let inner = paint::titled_frame(buffer, area, &title, Focus::Here);
    let rows = tree.rows();
    if rows.is_empty() {
        paint::line(buffer, inner, &[span(Tone::Quiet, " No field matches.")]);
    }
    let line = |row| lines::line(&rows[row], work, entry, inner.width);
    paint::list(buffer, area, tree.cursor, rows.len(), Focus::Here, line);
}

fn offered(_: &App, work: &Work, entry: &CatalogEntry) -> OfferedActions {
    let analysis = &entry.analysis;
    let Some(path) = work.tree.selected() else {
        return OfferedActions::of(&[Back, FindField]);
    };
    let types = analysis.field(path).map_or(Types::ANY, Field::types);
    let holder = holder_of_children(analysis, path);
    let is_servable = can_be_served(analysis);
    OfferedActions::of(&[Keep, Drop])
        .then_if(holder.is_some() && !work.tree.is_expanded(path), Expand)
        .then(&[Back])
        .then_if(
            is_servable && (types.is(JsonType::Array) || path.is_in_list()),
            Compute,
        )
        .then_if(!path.is_in_list(), AddRule)
        .then(&[Rename, FindField])
}
