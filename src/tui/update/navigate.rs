//! Moving about: cursors, panes, scrolling and the mouse.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

use crate::review::{Item, Question};
use crate::tui::event::Effect;
use crate::tui::keys::Action;
use crate::tui::state::{
    App, Cursor, Dialog, Filter, Move, Pane, Purpose, Row, Tab, Tone, open_mut,
};
use crate::tui::view::{Areas, inside, tab_at};

const WHEEL_LINES: isize = 3;

impl App {
    pub(super) fn movement(&self, action: Action) -> Option<Move> {
        let page = (self.size.height as isize - 8).max(1);
        Some(match action {
            Action::Down => Move::By(1),
            Action::Up => Move::By(-1),
            Action::PageDown => Move::By(page),
            Action::PageUp => Move::By(-page),
            Action::First => Move::To(0),
            Action::Last => Move::To(usize::MAX / 2),
            _ => return None,
        })
    }

    /// Moves in whatever has the focus.
    pub(super) fn go(&mut self, how: Move) {
        let last_top = self.last_page_top();
        match (&mut self.dialog, &mut self.work) {
            (Some(Dialog::Page { scroll, .. }), _) => *scroll = how.from(*scroll, last_top + 1),
            (
                Some(Dialog::Menu {
                    choices, cursor, ..
                }),
                _,
            ) => cursor.go(how, choices.len(), |_| true),
            (Some(Dialog::Share { offers, cursor }), _) => cursor.go(how, offers.len(), |_| true),
            (_, None) => self.catalog.go(how),
            (_, Some(work)) if work.is_zoomed => {
                work.scroll = how.from(work.scroll, usize::MAX / 2)
            }
            (_, Some(work)) if work.pane == Pane::Decisions => work.go_to_row(how),
            (_, Some(work)) => {
                if let Some((cursor, len)) = self
                    .catalog
                    .entry(work.index)
                    .map(|entry| work.focus(entry))
                {
                    cursor.go(how, len, |_| true);
                }
            }
        }
    }

    pub(super) fn view_height(&self) -> usize {
        inside(Areas::of(self).view).height.into()
    }

    pub(super) fn scroll_view(&mut self, by: isize) {
        if let Some(work) = &mut self.work {
            work.scroll = work.scroll.saturating_add_signed(by);
        }
    }

    /// Brings scroll positions and the view's text up to date. Called once before each frame.
    pub fn settle(&mut self) {
        let areas = Areas::of(self);
        let height = |area| usize::from(inside(area).height);
        let Some((work, entry)) = open_mut(&mut self.work, &self.catalog) else {
            return self
                .catalog
                .cursor
                .reveal(self.catalog.rows.len(), height(areas.list));
        };
        let area = if work.pane == Pane::Samples {
            areas.samples
        } else {
            areas.list
        };
        let (cursor, len) = work.focus(entry);
        cursor.reveal(len, height(area));

        let (width, wanted) = (
            usize::from(inside(areas.view).width),
            work.scroll.saturating_add(height(areas.view) + 1),
        );
        let sample = if work.tab == Tab::Try {
            work.sample_cursor.at
        } else {
            0
        };
        if !work
            .text
            .1
            .is_some_and(|(tab, for_sample, for_width, lines)| {
                (tab, for_sample, for_width) == (work.tab, sample, width) && lines >= wanted
            })
        {
            work.text = (
                work.tab.text(work, entry, width, wanted),
                Some((work.tab, sample, width, wanted)),
            );
        }
        let last_top = match work.tab {
            Tab::Flow => work.flow.len().saturating_sub(height(areas.view)),
            _ => crate::tui::view::last_top(&work.text.0, inside(areas.view)),
        };
        work.scroll = work.scroll.min(last_top);
    }

    /// Opens a pane, or goes back to the decisions if it is open.
    pub(super) fn toggle(&mut self, pane: Pane) {
        let is_open = self.work.as_ref().is_some_and(|work| work.pane == pane);
        self.show(if is_open { Pane::Decisions } else { pane });
    }

    pub(super) fn show(&mut self, pane: Pane) {
        let Some((work, entry)) = open_mut(&mut self.work, &self.catalog) else {
            return;
        };
        let is_trying = |pane: &Pane| matches!(pane, Pane::Samples | Pane::Form);
        match (is_trying(&work.pane), is_trying(&pane)) {
            (false, true) => (work.tab, work.scroll) = (Tab::Try, 0),
            (true, false) if work.tab == Tab::Try => (work.tab, work.scroll) = (Tab::Flow, 0),
            _ => {}
        }
        if pane == Pane::Outputs {
            match work.row().cloned() {
                Some(Row::Question(Item {
                    question: Question::Keep(path) | Question::Route(path),
                    ..
                })) if work.pane == Pane::Decisions => {
                    work.tree.set_expanded(&entry.subject.outputs, &path, true);
                }
                _ => work.tree.list(&entry.subject.outputs),
            }
        }
        work.came_from = std::mem::replace(&mut work.pane, pane);
        (work.inner, work.is_zoomed) = (Cursor::default(), false);
    }

    pub(super) fn back(&mut self) {
        if let Some(job) = self.job.take() {
            self.effects.push(Effect::Cancel);
            return match job.purpose {
                Purpose::Apply(_) => self.say(
                    Tone::Warning,
                    "Cancelled. wf may have taken the write already; applying again looks first.",
                ),
                Purpose::Call(_) => self.say(
                    Tone::Warning,
                    "Cancelled. The tool may have run all the same.",
                ),
                _ => self.say(Tone::Plain, "Cancelled."),
            };
        }
        let Some(work) = &mut self.work else {
            if self.catalog.query.is_empty() && self.catalog.filter == Filter::All {
                return self.go_to_start();
            }
            (self.catalog.query, self.catalog.filter) = Default::default();
            return self.catalog.list();
        };
        match (
            &work.pane,
            work.tree.selected().cloned(),
            self.catalog.entry(work.index),
        ) {
            _ if work.is_zoomed => work.is_zoomed = false,
            (Pane::Outputs, selected, Some(entry)) if work.tree.is_searching() => work
                .tree
                .reveal(&entry.subject.outputs, &selected.unwrap_or_default()),
            (Pane::Decisions, ..) => self.close(),
            (Pane::Form, ..) => self.show(Pane::Samples),
            (Pane::Rule(_), ..) if work.came_from == Pane::Outputs => self.show(Pane::Outputs),
            _ => self.show(Pane::Decisions),
        }
    }

    pub(super) fn mouse(&mut self, mouse: MouseEvent) {
        let (areas, at) = (Areas::of(self), Position::new(mouse.column, mouse.row));
        let by = match mouse.kind {
            MouseEventKind::ScrollDown => 1,
            MouseEventKind::ScrollUp => -1,
            MouseEventKind::Down(MouseButton::Left) if self.dialog.is_none() => {
                return self.click(&areas, at);
            }
            _ => return,
        };
        match &mut self.work {
            Some(_) if self.dialog.is_none() && areas.view.contains(at) => {
                self.scroll_view(by * WHEEL_LINES)
            }
            Some(work) if self.dialog.is_none() && areas.samples.contains(at) => work
                .sample_cursor
                .go(Move::By(by), work.samples.len(), |_| true),
            _ => self.go(Move::By(by)),
        }
    }

    /// A click selects a row or a view. In the list, a second click opens the row.
    fn click(&mut self, areas: &Areas, at: Position) {
        let row_in = |area: Rect, cursor: Cursor, len: usize| {
            let area = inside(area);
            area.contains(at)
                .then(|| {
                    cursor
                        .window(len, area.height.into())
                        .nth(usize::from(at.y - area.y))
                })
                .flatten()
        };
        self.message = None;
        let Some(work) = &self.work else {
            return match row_in(areas.list, self.catalog.cursor, self.catalog.rows.len()) {
                Some(row) if row == self.catalog.cursor.at => self.on_list(Action::Open),
                Some(row) => self.go(Move::To(row)),
                None => {}
            };
        };
        if let Some(tab) = tab_at(areas.view, at) {
            return self.show_tab(|_| tab);
        }
        let area = if areas.samples.contains(at) {
            areas.samples
        } else {
            areas.list
        };
        match (
            area.contains(at),
            area == areas.samples,
            work.pane == Pane::Samples,
        ) {
            (false, ..) => return,
            (_, true, false) => self.show(Pane::Samples),
            (_, false, true) => self.show(Pane::Decisions),
            _ => {}
        }
        let focus = self
            .work
            .as_mut()
            .and_then(|work| Some(work.focus(self.catalog.entry(work.index)?)));
        if let Some(row) = focus.and_then(|(cursor, len)| row_in(area, *cursor, len)) {
            self.go(Move::To(row));
        }
    }
}
