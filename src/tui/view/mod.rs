//! Draws the state. Views only read.

mod bars;
pub mod detail;
pub mod footer;
mod layout;
pub mod paint;

use super::panes::{result, samples, tabs, tools};
pub use footer::KeyHint;
use layout::SMALLEST;
pub use layout::{Areas, Share};
use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::Margin;

use super::state::{App, TextLine};

pub fn draw(app: &mut App, frame: &mut Frame) {
    app.size = frame.area();
    app.settle();
    let app = &*app;
    let areas = Areas::of(app);
    let buffer = frame.buffer_mut();
    if areas.header.is_empty() {
        return ask_for_room(buffer);
    }
    match app.open() {
        Some((work, entry)) => {
            bars::review_header(buffer, areas.header, app, work, entry);
            (work.pane.definition().draw)(buffer, areas.list, work, entry);
            samples::draw(buffer, areas.samples, work);
            result::view::draw(buffer, areas.result, app, work, entry);
            tabs::view::draw(buffer, areas.view, app, work);
        }
        None => {
            bars::list_header(buffer, areas.header, &app.catalog);
            tools::view::draw(buffer, areas.list, &app.catalog);
        }
    }
    detail::draw(buffer, areas.detail, &areas.detail_text);
    paint::paragraph(
        buffer,
        areas.status.inner(Margin::new(1, 0)),
        &areas.status_text,
    );
    footer::draw(buffer, areas.footer, app);
    if let Some(dialog) = &app.dialog
        && let Some(place) = dialog.draw(buffer, &areas, app)
    {
        frame.set_cursor_position(place);
    }
}

fn ask_for_room(buffer: &mut Buffer) {
    let request = format!(
        "Make the window at least {}x{}.",
        SMALLEST.width, SMALLEST.height
    );
    paint::paragraph(buffer, buffer.area, &[TextLine::plain(request)]);
}
