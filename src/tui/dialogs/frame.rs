//! The box that a dialog is drawn in.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{self, Max};
use ratatui::layout::{Margin, Rect};
use ratatui::widgets::{Clear, Widget};

use crate::tui::state::TextLine;
use crate::tui::view::paint::{self, BORDERS, Focus};

const WIDTH: Constraint = Max(100);
/// A dialog keeps clear of the header, the footer and the sides of the screen.
const CLEARANCE: Margin = Margin::new(1, 1);
pub const MOST_NOTE_ROWS: u16 = 4;

/// The columns that a dialog takes, at its greatest height.
fn widest_box(screen: Rect) -> Rect {
    screen.inner(CLEARANCE).centered_horizontally(WIDTH)
}

/// A box in the middle of the screen with this many rows inside, or as many as there is room for.
pub fn centred(screen: Rect, rows: u16) -> Rect {
    widest_box(screen).centered_vertically(Max(rows.saturating_add(BORDERS)))
}

pub fn dialog_width(screen: Rect) -> u16 {
    paint::inside(widest_box(screen)).width
}

/// How many rows the text takes inside a dialog.
pub fn rows_for(screen: Rect, text: &[TextLine]) -> u16 {
    paint::height(text, dialog_width(screen), screen.height)
}

/// Draws an empty box, and gives its inside.
pub fn open_box(buffer: &mut Buffer, area: Rect, title: &str) -> Rect {
    // A column more is cleared on each side, so that no half of a wide character is left at the edge.
    Clear.render(
        area.outer(Margin::new(1, 0)).intersection(buffer.area),
        buffer,
    );
    paint::titled_frame(buffer, area, title, Focus::Here)
}
