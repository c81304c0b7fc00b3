//! What `psql` adds to a drawn table: marks on cells that go on in the next line, and a count of rows.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

use super::cells::Cutter;
use crate::parse::ParseError;
use crate::parse::records::text::Line;
use crate::text::count;

/// In the right margin of a cell, these stand for a line break in its value.
const LINE_BREAKS: [char; 2] = ['+', '↵'];
/// These end a piece of a value that was too wide, and start the next piece.
const WRAPS: [char; 2] = ['.', '…'];

/// The number in the `(3 rows)` under a table.
pub fn stated_rows(line: &str) -> Option<usize> {
    let (number, noun) = line.trim().strip_prefix('(')?.split_once(' ')?;
    ["row)", "rows)"]
        .contains(&noun)
        .then(|| number.parse().ok())?
}

/// The lines after the count of rows, which is part of the table if it is right.
pub fn after_footer<'l, 'a>(
    after: &'l [Line<'a>],
    rows: usize,
) -> Result<&'l [Line<'a>], ParseError> {
    match after.first().and_then(|line| stated_rows(line.text)) {
        None => Ok(after),
        Some(stated) if stated == rows => Ok(&after[1..]),
        Some(stated) => Err(after[0].error(format_args!(
            "the text counts {}, but has {rows}",
            count(stated, "row")
        ))),
    }
}

/// One line's piece of a cell.
struct Piece<'a> {
    text: &'a str,
    /// The mark in its right margin, if the cell goes on.
    mark: Option<char>,
}

/// The cells of the row that starts at `first`, which takes as many `further` lines as it needs.
pub fn cells_of_row<'a>(
    first: Line<'a>,
    mut further: impl Iterator<Item = Line<'a>>,
    rule: Line,
    cutter: &Cutter,
) -> Result<Vec<Cow<'a, str>>, ParseError> {
    let mut above = pieces_of(first, rule, cutter)?;
    let mut cells = Vec::from_iter(above.iter().map(|piece| Cow::Borrowed(piece.text)));
    while above.iter().any(|piece| piece.mark.is_some()) {
        let unfinished = || first.error("a cell is marked to go on in the next line, and does not");
        let pieces = pieces_of(further.next().ok_or_else(unfinished)?, rule, cutter)?;
        if pieces.len() != cells.len() {
            return Err(unfinished());
        }
        for ((cell, above), piece) in cells.iter_mut().zip(&above).zip(&pieces) {
            *cell = joined(std::mem::take(cell), above.mark, piece.text).ok_or_else(unfinished)?;
        }
        above = pieces;
    }
    Ok(cells)
}

/// None if the piece does not go on from a cell with this mark.
fn joined<'a>(cell: Cow<'a, str>, mark: Option<char>, piece: &str) -> Option<Cow<'a, str>> {
    let Some(mark) = mark else {
        return piece.trim().is_empty().then_some(cell);
    };
    let mut text = cell.into_owned();
    if WRAPS.contains(&mark) {
        text += piece.strip_prefix(mark)?;
    } else {
        text.truncate(text.trim_end_matches(' ').len());
        text.extend(["\n", piece.strip_prefix(' ').unwrap_or(piece)]);
    }
    Some(text.into())
}

fn pieces_of<'a>(
    line: Line<'a>,
    rule: Line,
    cutter: &Cutter,
) -> Result<Vec<Piece<'a>>, ParseError> {
    let cells = cutter.padded_cells(&line)?;
    let last = cells.len().saturating_sub(1);
    // Without a bar after it, the last cell reaches its margin only where the rule ends.
    let fills_the_line = line.text.width() == rule.text.width();
    let piece = |(column, cell): (usize, &'a str)| {
        let has_margin = cutter.is_padded() && (column < last || fills_the_line);
        let is_mark = |c: &char| has_margin && (LINE_BREAKS.contains(c) || WRAPS.contains(c));
        let mark = cell.chars().next_back().filter(is_mark);
        let text = &cell[..cell.len() - mark.map_or(0, char::len_utf8)];
        Piece { text, mark }
    };
    Ok(cells.into_iter().enumerate().map(piece).collect())
}
