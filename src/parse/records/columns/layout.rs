//! Where the columns of a table are cut.

use std::ops::Range;

use super::has_wide_gap;
use super::measure::Measure;
use crate::parse::ParseError;
use crate::parse::records::text::Line;

/// What the rows have at one place under the header.
#[derive(Clone, Copy, Default)]
struct PlaceUse {
    /// The number of the first line with text here.
    first_filled: Option<usize>,
    /// How many rows have a word that starts with a digit and ends just before here.
    numbers_ending: usize,
}

impl PlaceUse {
    fn is_filled(&self) -> bool {
        self.first_filled.is_some()
    }
}

/// The space between two words of the header.
struct Gap<'a> {
    start: usize,
    places: &'a [PlaceUse],
    has_cells_after: bool,
    is_after_numbers: bool,
}

impl<'a> Gap<'a> {
    fn between(words: &[Range<usize>], uses: &'a [PlaceUse], rows: usize) -> Self {
        let (left, right) = (&words[0], &words[1]);
        Self {
            start: left.end,
            places: &uses[left.end..right.start],
            has_cells_after: uses[right.clone()].iter().any(PlaceUse::is_filled),
            is_after_numbers: uses[left.end].numbers_ending == rows,
        }
    }

    fn is_blank(&self) -> bool {
        !self.places.iter().any(PlaceUse::is_filled)
    }

    /// Whether it is one space, and numbers that are aligned to its left show that it parts columns.
    fn is_narrow_cut(&self) -> bool {
        self.places.len() == 1 && self.has_cells_after && self.is_after_numbers
    }
}

pub struct Layout {
    measure: Measure,
    /// The place where each column but the first starts.
    cuts: Vec<usize>,
}

impl Layout {
    pub fn find(header: Line, rows: &[Line]) -> Result<Self, ParseError> {
        let measure = Measure::of_table(header.text, rows);
        let names: Vec<_> = measure.words(header.text).collect();
        let uses = place_uses(measure, names.last().map_or(0, |last| last.end), rows);
        let gaps = Vec::from_iter(
            names
                .windows(2)
                .map(|pair| Gap::between(pair, &uses, rows.len())),
        );
        // One space parts the words of a name. But some programs part their columns so too.
        let is_tight = !has_wide_gap(header.text);
        let has_narrow_gaps = is_tight || gaps.iter().any(Gap::is_narrow_cut);
        let mut cuts = Vec::from_iter(
            names
                .first()
                .and_then(|name| cut_before(&uses[..name.start])),
        );
        for gap in &gaps {
            let is_cut = gap.places.len() > 1
                || gap.is_narrow_cut()
                || has_narrow_gaps && gap.is_blank() && (is_tight || gap.has_cells_after);
            if is_cut {
                cuts.push(gap.start + cut_in(gap.places, header)?);
            }
        }
        Ok(Self { measure, cuts })
    }

    pub fn cut<'a>(&self, line: &'a str) -> Vec<&'a str> {
        let mut cells = Vec::with_capacity(self.cuts.len() + 1);
        let mut start = 0;
        for placed in self.measure.place(line) {
            while self
                .cuts
                .get(cells.len())
                .is_some_and(|cut| placed.places.start >= *cut)
            {
                cells.push(&line[start..placed.offset]);
                start = placed.offset;
            }
        }
        cells.push(&line[start..]);
        cells.resize(self.cuts.len() + 1, "");
        cells
    }

    /// A data frame prints the name of its index on a line of its own, under the header.
    pub fn names_the_index(&self, header: Line, row: &Line) -> bool {
        let is_blank = |cell: &&str| cell.trim().is_empty();
        self.cut(header.text).iter().take(1).all(is_blank)
            && self.cut(row.text).iter().skip(1).all(is_blank)
    }

    /// A footer such as `3 pods` fits under the first name, and must not become a row. A real row
    /// with one cell has been padded up to the second column.
    pub fn check_is_row(&self, row: &Line, cells: &[&str]) -> Result<(), ParseError> {
        let filled = cells.iter().filter(|cell| !cell.trim().is_empty()).count();
        let is_padded = row.text.ends_with("  ") || has_wide_gap(row.text);
        let is_all_single_words =
            filled == cells.len() && row.text.split_whitespace().count() == filled;
        if is_padded || is_all_single_words {
            return Ok(());
        }
        Err(row.error("the line is not aligned in columns"))
    }
}

fn place_uses(measure: Measure, width: usize, rows: &[Line]) -> Vec<PlaceUse> {
    let mut uses = vec![PlaceUse::default(); width + 1];
    for row in rows {
        let mut word_start = None;
        for placed in measure
            .place(row.text)
            .take_while(|placed| placed.places.start <= width)
        {
            if !placed.character.is_whitespace() {
                word_start.get_or_insert(placed.character);
                for place in uses
                    .iter_mut()
                    .take(placed.places.end)
                    .skip(placed.places.start)
                {
                    place.first_filled.get_or_insert(row.number);
                }
            } else if word_start
                .take()
                .is_some_and(|first| first.is_ascii_digit())
            {
                uses[placed.places.start].numbers_ending += 1;
            }
        }
    }
    uses
}

/// Where a first column without a name ends, such as a data frame's index. `margin` is what stands
/// to the left of the first name.
fn cut_before(margin: &[PlaceUse]) -> Option<usize> {
    let start = margin.iter().position(PlaceUse::is_filled)?;
    let is_wide_gap = |pair: &[PlaceUse]| !pair.iter().any(PlaceUse::is_filled);
    Some(start + margin[start..].windows(2).position(is_wide_gap)?)
}

/// Where to cut the gap between two names: at the end of the widest stretch that is blank in every
/// row. A narrower one may be a space inside the cells, as in `12 kB`.
fn cut_in(gap: &[PlaceUse], header: Line) -> Result<usize, ParseError> {
    let mut stretch = 0;
    let stretches = (1..).zip(gap).map(|(end, place)| {
        stretch = if place.is_filled() { 0 } else { stretch + 1 };
        (stretch, end)
    });
    match stretches.max() {
        Some((1.., end)) => Ok(end),
        _ => {
            let line = gap.iter().filter_map(|place| place.first_filled).max();
            let cause = "a cell runs from one column into the next";
            Err(ParseError::at_line(line.unwrap_or(header.number), cause))
        }
    }
}
