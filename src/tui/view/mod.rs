//! Draws the state. Views only read.

mod bars;
mod decisions;
mod detail;
mod evidence;
mod footer;
mod layout;
mod list;
mod output_detail;
mod outputs;
pub mod paint;
mod panes;
mod result;
mod serving;
mod setting_detail;
mod tabs;

pub use decisions::setting_value;
pub use footer::KeyHint;
use layout::SMALLEST;
pub use layout::{Areas, Share};
use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::Margin;
pub use result::GUTTER;
pub use setting_detail::about as about_setting;
pub use tabs::tab_at;

use super::state::{App, TextLine};

pub fn draw(app: &App, frame: &mut Frame) {
    let areas = Areas::of(app);
    let buffer = frame.buffer_mut();
    if areas.header.is_empty() {
        return ask_for_room(buffer);
    }
    match app.open() {
        Some((work, entry)) => {
            bars::review_header(buffer, areas.header, app, work, entry);
            panes::draw(buffer, &areas, work, entry);
            result::draw(buffer, areas.result, app, work, entry);
            tabs::draw(buffer, areas.view, app, work);
        }
        None => {
            bars::list_header(buffer, areas.header, &app.catalog);
            list::draw(buffer, areas.list, &app.catalog);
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
