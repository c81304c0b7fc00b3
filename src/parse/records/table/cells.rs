//! Cuts the lines of a drawn table at its bars.

use std::borrow::Cow;

use unicode_width::UnicodeWidthChar;

use crate::parse::ParseError;
use crate::parse::records::maker::MAX_COLUMNS;
use crate::parse::records::markdown;
use crate::parse::records::text::Line;

const BOX_BARS: [char; 5] = ['│', '┃', '║', '┆', '┊'];

fn is_any_bar(character: char) -> bool {
    character == '|' || BOX_BARS.contains(&character)
}

pub fn has_bar(line: &str) -> bool {
    line.contains(is_any_bar)
}

/// Whether one of its cells is a number.
pub fn has_number(line: &str) -> bool {
    let mut cells = line.split(is_any_bar);
    cells.any(|cell| cell.trim().parse::<serde_json::Number>().is_ok())
}

/// How the lines of one table are cut, as its header shows.
pub struct Cutter {
    /// In a table of box characters, `|` is ordinary text.
    has_box_bars: bool,
    is_markdown: bool,
    has_left_edge: bool,
    has_right_edge: bool,
    is_padded: bool,
    /// Where the header's bars are on the screen.
    bar_places: Vec<usize>,
}

struct Bar {
    offset: usize,
    length: usize,
    place: usize,
}

impl Cutter {
    pub fn new(header: &str, is_markdown: bool) -> Self {
        let mut cutter = Self {
            has_box_bars: header.contains(BOX_BARS),
            is_markdown,
            has_left_edge: false,
            has_right_edge: false,
            is_padded: header.trim_start_matches(is_any_bar).starts_with(' '),
            bar_places: Vec::new(),
        };
        let bars = cutter.bars(header);
        cutter.has_left_edge = bars.first().is_some_and(|bar| bar.starts(header));
        cutter.has_right_edge = bars.last().is_some_and(|bar| bar.ends(header));
        cutter.bar_places = bars.iter().map(|bar| bar.place).collect();
        cutter
    }

    fn bars(&self, line: &str) -> Vec<Bar> {
        let (mut place, mut is_escaped) = (0, false);
        let bars = line.char_indices().filter_map(|(offset, character)| {
            let is_bar = match self.has_box_bars {
                true => BOX_BARS.contains(&character),
                false => character == '|' && !is_escaped,
            };
            let bar = Bar {
                offset,
                length: character.len_utf8(),
                place,
            };
            is_escaped = self.is_markdown && character == '\\';
            place += character.width().unwrap_or(0);
            is_bar.then_some(bar)
        });
        bars.take(MAX_COLUMNS + 3).collect()
    }

    /// Whether a space stands on each side of every cell, so that any other character there is a mark.
    pub fn is_padded(&self) -> bool {
        self.is_padded
    }

    /// Whether the line has a bar at each edge where the header has one.
    pub fn has_the_edges(&self, line: &str) -> bool {
        let line = line.trim();
        (!self.has_left_edge || line.starts_with(is_any_bar))
            && (!self.has_right_edge || line.ends_with(is_any_bar))
    }

    /// The cells with the spaces around them. Markdown lets each row have or lack the bars at its
    /// edges. In any other table, a row that lacks one was cut off.
    pub fn padded_cells<'a>(&self, line: &Line<'a>) -> Result<Vec<&'a str>, ParseError> {
        if !self.is_markdown && !self.has_the_edges(line.text) {
            return Err(line.error("the row lacks the bar at its start or its end"));
        }
        let line = line.text;
        let bars = self.without_bars_in_cells(line);
        let has_more_bars = self.is_markdown && bars.len() > self.bar_places.len();
        let has_left_edge = (self.has_left_edge || has_more_bars)
            && bars.first().is_some_and(|bar| bar.starts(line));
        let has_right_edge =
            (self.has_right_edge || has_more_bars) && bars.last().is_some_and(|bar| bar.ends(line));
        let starts = [0]
            .into_iter()
            .chain(bars.iter().map(|bar| bar.offset + bar.length));
        let ends = bars.iter().map(|bar| bar.offset).chain([line.len()]);
        let parts = starts.zip(ends).map(|(start, end)| &line[start..end]);
        let parts = parts.take(bars.len() + usize::from(!has_right_edge));
        Ok(parts.skip(usize::from(has_left_edge)).collect())
    }

    /// Programs that pad their cells do not escape a bar in one. It is the bar that stands under
    /// none of the header's.
    fn without_bars_in_cells(&self, line: &str) -> Vec<Bar> {
        let mut bars = self.bars(line);
        let is_aligned = |bar: &Bar| self.bar_places.binary_search(&bar.place).is_ok();
        if bars.iter().filter(|bar| is_aligned(bar)).count() == self.bar_places.len() {
            let is_edge = |bar: &Bar| self.is_markdown && (bar.starts(line) || bar.ends(line));
            bars.retain(|bar| is_aligned(bar) || is_edge(bar));
        }
        bars
    }

    pub fn text_of<'a>(&self, cell: &'a str) -> Cow<'a, str> {
        let cell = cell.trim();
        if !self.is_markdown {
            cell.into()
        } else if cell.contains(r"\|") {
            markdown::without_marks(&cell.replace(r"\|", "|"))
                .into_owned()
                .into()
        } else {
            markdown::without_marks(cell)
        }
    }
}

impl Bar {
    fn starts(&self, line: &str) -> bool {
        line[..self.offset].trim().is_empty()
    }

    fn ends(&self, line: &str) -> bool {
        line[self.offset + self.length..].trim().is_empty()
    }
}
