//! Draws the state. Views only read.

mod bars;
mod detail;
mod dialog;
mod list;
mod paint;
mod panes;
mod tabs;

pub use dialog::page_area;
pub use paint::{inside, last_top};
use ratatui::Frame;
use ratatui::layout::Rect;
pub use tabs::tab_at;

use super::state::{App, Pane, Text, Tone};

const SMALLEST: (u16, u16) = (30, 10);
/// Below this width, the detail goes under the list, and the views need the zoom key.
const NARROW: u16 = 64;

/// Where everything is. A part that is not shown has an empty area.
#[derive(Default)]
pub struct Areas {
    header: Rect,
    pub list: Rect,
    pub samples: Rect,
    detail: Rect,
    pub view: Rect,
    status: Rect,
    footer: Rect,
    status_text: Text,
    detail_text: (String, Text),
}

fn split_off_bottom(area: &mut Rect, rows: u16) -> Rect {
    let rows = rows.min(area.height);
    area.height -= rows;
    Rect {
        y: area.bottom(),
        height: rows,
        ..*area
    }
}

impl Areas {
    pub fn of(app: &App) -> Self {
        let mut areas = Self::default();
        if app.size.width < SMALLEST.0 || app.size.height < SMALLEST.1 {
            return areas;
        }
        let mut body = Rect {
            y: 1,
            height: app.size.height - 1,
            ..app.size
        };
        areas.header = Rect {
            height: 1,
            ..app.size
        };
        areas.footer = split_off_bottom(&mut body, 1);
        areas.status_text = bars::status(app);
        let status_rows = paint::height(&areas.status_text, body.width - 2, body.height / 4).max(1);
        areas.status = split_off_bottom(&mut body, status_rows);
        if app.work.as_ref().is_some_and(|work| work.is_zoomed) {
            return Self {
                view: body,
                ..areas
            };
        }

        areas.detail_text = app.open().map_or_else(
            || list::preview(app),
            |(work, entry)| detail::of(app, work, entry),
        );
        let share = if app.work.is_some() { 48 } else { 62 };
        let left = if body.width < NARROW {
            body.width
        } else {
            (u32::from(body.width) * share / 100).min(share + 20) as u16
        };
        areas.list = Rect {
            width: left,
            ..body
        };
        let mut right = Rect {
            x: left,
            width: body.width - left,
            ..body
        };
        let Some(work) = &app.work else {
            return Self {
                detail: right,
                ..areas
            };
        };

        let is_trying = work.pane == Pane::Samples;
        let sample_rows = (work.samples.len().min(100) as u16 + 2).min(if is_trying {
            body.height / 2 + 2
        } else {
            body.height / 3
        });
        if is_trying || body.width >= NARROW && body.height >= 14 {
            areas.samples = split_off_bottom(&mut areas.list, sample_rows);
        }
        if body.width < NARROW {
            areas.detail = split_off_bottom(&mut areas.list, body.height / 3 + 1);
            return areas;
        }
        // Steady in height for most rows, so that the view below does not jump.
        let steady = if is_trying {
            0
        } else {
            (body.height * 2 / 5).min(12)
        };
        let detail_rows = (paint::height(
            &areas.detail_text.1,
            right.width - 2,
            body.height * 3 / 5 - 2,
        ) + 2)
            .max(steady);
        areas.view = split_off_bottom(&mut right, body.height - detail_rows);
        Self {
            detail: right,
            ..areas
        }
    }
}

pub fn draw(app: &App, frame: &mut Frame) {
    let (areas, whole) = (Areas::of(app), frame.area());
    let buffer = frame.buffer_mut();
    if areas.header.is_empty() {
        paint::paragraph(
            buffer,
            whole,
            &[(
                Tone::Plain,
                format!("Make the window at least {}x{}.", SMALLEST.0, SMALLEST.1),
            )],
        );
        return;
    }
    match app.open() {
        Some((work, entry)) => {
            bars::review_header(buffer, areas.header, app, work, entry);
            panes::draw(buffer, &areas, work, entry);
            tabs::draw(buffer, areas.view, app, work);
        }
        None => list::draw(buffer, &areas, app),
    }
    let (title, text) = &areas.detail_text;
    let inner = paint::frame(
        buffer,
        areas.detail,
        &[paint::span(Tone::Strong, title)],
        false,
    );
    if paint::paragraph(buffer, inner, text) {
        paint::footnote(buffer, areas.detail, "…");
    }
    paint::paragraph(
        buffer,
        Rect {
            x: 1,
            width: areas.status.width - 2,
            ..areas.status
        },
        &areas.status_text,
    );
    bars::footer(buffer, areas.footer, app);
    if let Some(place) = app
        .dialog
        .as_ref()
        .and_then(|dialog| dialog::draw(buffer, &areas, app, dialog))
    {
        frame.set_cursor_position(place);
    }
}
