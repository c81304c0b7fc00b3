//! The wheel and clicks.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

use crate::tui::panes::Pane;
use crate::tui::panes::tabs::view::tab_at;
use crate::tui::panes::tools::keys::open_selected;
use crate::tui::state::{App, ListCursor, Move};
use crate::tui::view::Areas;
use crate::tui::view::paint::inside;

/// How far one notch of the wheel scrolls the view. In a list, it moves one row.
const WHEEL_LINES: isize = 3;

impl App {
    pub fn on_mouse(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::ScrollDown => self.turn_wheel(at, 1),
            MouseEventKind::ScrollUp => self.turn_wheel(at, -1),
            MouseEventKind::Down(MouseButton::Left) if self.dialog.is_none() => self.click(at),
            _ => {}
        }
    }

    /// The view and the samples scroll under the pointer, without taking the focus.
    fn turn_wheel(&mut self, at: Position, notches: isize) {
        let areas = Areas::of(self);
        let uncovered = self.work.as_mut().filter(|_| self.dialog.is_none());
        match uncovered {
            Some(work) if areas.view.contains(at) => work.view.go(Move::By(notches * WHEEL_LINES)),
            Some(work) if areas.result.contains(at) => {
                work.result.go(Move::By(notches * WHEEL_LINES))
            }
            Some(work) if areas.samples.contains(at) => {
                work.samples.list_cursor().go(Move::By(notches))
            }
            _ => self.go(Move::By(notches)),
        }
    }

    fn click(&mut self, at: Position) {
        let areas = Areas::of(self);
        (self.message, self.alert) = (None, None);
        if self.work.is_some() {
            self.click_in_review(&areas, at);
        } else {
            self.click_in_list(&areas, at);
        }
    }

    /// A click selects a row, and a second click opens it.
    fn click_in_list(&mut self, areas: &Areas, at: Position) {
        match row_at(self.catalog.list_cursor(), areas.list, at) {
            Some(row) if row == self.catalog.cursor.at => open_selected(self),
            Some(row) => self.catalog.go(Move::To(row)),
            None => {}
        }
    }

    fn click_in_review(&mut self, areas: &Areas, at: Position) {
        let Some((work, entry)) = self.open_mut() else {
            return;
        };
        if let Some(tab) = tab_at(areas.view, at, work.view.tab()) {
            return work.view.show(tab);
        }
        if areas.samples.contains(at) && work.pane != Pane::Samples {
            work.show(Pane::Samples, entry);
        } else if areas.list.contains(at) && work.pane == Pane::Samples {
            work.show(Pane::Decisions, entry);
        }
        let area = areas.of_pane(&work.pane);
        if let Some(row) = row_at(work.focused_list(entry), area, at) {
            work.go(Move::To(row), entry);
        }
    }
}

/// The row under the pointer, in a list that is drawn in the box `area`.
fn row_at(list: ListCursor, area: Rect, at: Position) -> Option<usize> {
    let inner = inside(area);
    if !inner.contains(at) {
        return None;
    }
    list.row_on_line((at.y - inner.y).into(), inner.height.into())
}
