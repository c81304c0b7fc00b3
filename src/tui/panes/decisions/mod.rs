//! The Decisions pane: the checklist of a review, with its warnings and settings.

pub mod blocks;
pub mod detail;
pub mod drift;
pub mod keys;
pub mod lines;
pub mod list;
pub mod pages;
pub mod rows;
pub mod serving;
pub mod surprise;
pub mod too_long;
pub mod warnings;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::decisions::rows::DecisionRow;
use super::{Pane, PaneDefinition};
use crate::tui::actions::client_entry::can_make_client_entry;
use crate::tui::keys::Action::{self, *};
use crate::tui::keys::Scope;
use crate::tui::state::{App, CatalogEntry, Progress, Work};
use crate::tui::view::footer::OfferedActions;
use crate::tui::view::paint::{self, Focus};

pub const DEFINITION: PaneDefinition = PaneDefinition {
    scope: Scope::Decisions,
    on_action: keys::on_decisions,
    draw,
    detail: detail::of_selected,
    offered,
};

pub fn draw(buffer: &mut Buffer, area: Rect, work: &Work, entry: &CatalogEntry) {
    let focus = Focus::here_if(work.pane == Pane::Decisions);
    paint::titled_frame(buffer, area, "Decisions", focus);
    let rows = work.decisions.rows();
    let line = |row| lines::line(&rows[row], work, entry);
    paint::list(buffer, area, work.decisions.cursor, rows.len(), focus, line);
}

fn offered(app: &App, work: &Work, entry: &CatalogEntry) -> OfferedActions {
    let is_done = entry.open() == 0;
    let needs_a_call = app.catalog.server.is_some() && !work.samples.has_real();
    let on_row = on_selected_row(work, entry);
    let others_are_ready = app.catalog.is_choosing() && app.catalog.count(Progress::Ready) > 0;
    OfferedActions::default()
        .then_if(
            entry.progress == Progress::Saved && others_are_ready,
            SaveAll,
        )
        .then_if(
            entry.progress == Progress::Saved && can_make_client_entry(app),
            Action::ClientEntry,
        )
        .then_if(entry.progress == Progress::Saved, Quit)
        .then_if(entry.progress == Progress::Ready, Save)
        .then_if(is_done && app.catalog.is_wf(), Publish)
        .then_if(is_done && work.shareable > 0, Share)
        .then(if is_done { &[Edit] } else { &on_row })
        .then(&[if needs_a_call { QuickCall } else { OpenSamples }])
        .then_if(
            !is_done && !entry.review.kind.is_on_wf() && entry.answers_in_text(),
            Action::OnlyFailures,
        )
        .then_if(!is_done && entry.lacks_a_format(), Action::HandOver)
        .then_if(!is_done, Save)
        .then(&[if entry.review.kind.is_passed_on() {
            OpenInputs
        } else {
            OpenOutputs
        }])
        .then_if(app.history.can_undo(), Undo)
        .then(&[NextView])
}

fn on_selected_row(work: &Work, entry: &CatalogEntry) -> Vec<Action> {
    match work.decisions.selected() {
        Some(DecisionRow::Question(_) | DecisionRow::Drift(_) | DecisionRow::Surprise(_)) => {
            vec![Confirm, Reject, Edit]
        }
        Some(DecisionRow::Settings | DecisionRow::Setting(_)) => vec![Edit],
        Some(DecisionRow::Warning(warning)) => {
            Vec::from_iter(warning.remedy(entry).map(|(action, _)| action))
        }
        None => Vec::new(),
    }
}
