//! Moving about: cursors, panes, tabs and scrolling.

use crate::tui::keys::Action;
use crate::tui::panes::result::view::GUTTER;
use crate::tui::panes::tabs::text::Tab;
use crate::tui::state::{App, Move};
use crate::tui::view::Areas;
use crate::tui::view::paint::{inside, last_top};

/// A page is the screen less this many rows, which are bars, borders and some overlap.
const ROWS_OUTSIDE_A_PAGE: isize = 8;

impl App {
    pub fn movement(&self, action: Action) -> Option<Move> {
        let page = (self.size.height as isize - ROWS_OUTSIDE_A_PAGE).max(1);
        Some(match action {
            Action::Down => Move::DOWN,
            Action::Up => Move::UP,
            Action::PageDown => Move::By(page),
            Action::PageUp => Move::By(-page),
            Action::First => Move::FIRST,
            Action::Last => Move::LAST,
            _ => return None,
        })
    }

    /// Moves in whatever has the focus.
    pub fn go(&mut self, how: Move) {
        if self
            .dialog
            .as_mut()
            .is_some_and(|dialog| dialog.go(how, self.size))
        {
            return;
        }
        match self.open_mut() {
            Some((work, entry)) => work.go(how, entry),
            None => self.catalog.go(how),
        }
    }

    /// Brings scroll positions and the view's text up to date. Called once before each frame.
    pub fn settle(&mut self) {
        let (areas, yes_key) = (Areas::of(self), self.keymap.first(Action::Confirm));
        let Some((work, entry)) = self.open_mut() else {
            return self
                .catalog
                .list_cursor()
                .reveal(inside(areas.list).height.into());
        };
        let focused = inside(areas.of_pane(&work.pane));
        work.focused_list(entry).reveal(focused.height.into());

        let view = inside(areas.view);
        let result = inside(areas.result);
        work.prepare_result(
            entry,
            result.width.saturating_sub(GUTTER).max(1).into(),
            result.height.into(),
        );
        work.prepare_view(entry, &yes_key, view.width.into(), view.height.into());
        let last_top = match work.view.tab() {
            Tab::Flow => work.view.flow().len().saturating_sub(view.height.into()),
            _ => last_top(work.view.text(), view),
        };
        work.view.limit_scroll(last_top);
    }

    /// Backs out of one thing, the innermost first.
    pub fn back(&mut self) {
        if self.jobs.is_busy() {
            self.cancel_job();
        } else if let Some((work, entry)) = self.open_mut() {
            if !work.back(entry) {
                self.close();
            }
        } else if self.catalog.is_narrowed() {
            self.catalog.show_all();
        } else {
            self.go_to_start();
        }
    }
}
