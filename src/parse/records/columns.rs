//! Columns that spaces align under a header, as `kubectl`, `docker ps` and `df` print them.
//!
//! A cell can hold spaces, and can be empty, so a row cannot be split by itself. The columns are
//! cut where every line is blank.

use std::ops::Range;

use serde_json::Value;
use unicode_width::UnicodeWidthChar;

use super::maker::{Header, MAX_COLUMNS, RecordMaker, can_be_a_name};
use super::text::{Line, data_lines, is_plain_rule};
use super::{Excerpt, RecordReader, remarks};
use crate::parse::{Definition, Options, ParseError, Reader};

pub const DEFINITION: Definition = Definition {
    name: "aligned columns",
    gives_list: true,
    is_loose: false,
    reader: Reader::Records(RecordReader {
        option: None,
        check: |_| Ok(()),
        read,
        guess,
    }),
};

const TAB_WIDTH: usize = 8;
/// More lines than this before a header make a document.
const MAX_TITLE_LINES: usize = 3;
/// A header that is longer than this is no table for people to read.
const MAX_HEADER_BYTES: usize = 4 * MAX_COLUMNS;

fn has_wide_gap(line: &str) -> bool {
    let line = line.trim();
    line.contains("  ") || line.contains('\t') || line.contains("\u{a0}\u{a0}")
}

fn has_digit(line: &str) -> bool {
    line.contains(|c: char| c.is_ascii_digit())
}

fn is_in_capitals(line: &str) -> bool {
    !line.contains(char::is_lowercase) && line.contains(char::is_uppercase)
}

/// The first line with a wide gap. Where the names are as wide as their columns, single spaces
/// part them, and that line is a row. The table then starts with the lines that are aligned with it.
fn header_position<'a>(lines: impl Iterator<Item = &'a str>) -> Option<usize> {
    let mut above = Vec::new();
    for line in lines {
        if !has_wide_gap(line) {
            above.push(line);
            continue;
        }
        if is_in_capitals(line) {
            return Some(above.len());
        }
        let cells = Vec::from_iter(Measure::OnScreen.words(line));
        let title_end = above.iter().rposition(|upper| !is_aligned(upper, &cells));
        return Some(title_end.map_or(0, |last| last + 1));
    }
    None
}

/// Whether most of its words start or end where a cell does. The first word always would.
fn is_aligned(line: &str, cells: &[Range<usize>]) -> bool {
    let words = Vec::from_iter(Measure::OnScreen.words(line).skip(1));
    let aligned = words.iter().filter(|word| shares_an_edge(word, cells));
    aligned.count() * 2 > words.len()
}

/// `others` are the words of one line, in their order.
fn shares_an_edge(word: &Range<usize>, others: &[Range<usize>]) -> bool {
    let starts = others.binary_search_by_key(&word.start, |other| other.start);
    let ends = others.binary_search_by_key(&word.end, |other| other.end);
    starts.is_ok() || ends.is_ok()
}

fn read(text: &str, options: &Options) -> Result<Value, ParseError> {
    let no_header = || ParseError::no_data("no line is a header with columns that spaces align");
    let position = header_position(data_lines(text, options).map(|line| line.text));
    let mut lines = data_lines(text, options).skip(position.ok_or_else(no_header)?);
    let header_line = lines.next().ok_or_else(no_header)?;
    let mut rows: Vec<Line> = lines.collect();
    let rule = rows
        .first()
        .copied()
        .filter(|line| is_plain_rule(line.text));
    rows.drain(..usize::from(rule.is_some()));
    while rows
        .pop_if(|line| line.is_blank() || is_plain_rule(line.text))
        .is_some()
    {}
    if !can_be_header(header_line.text, rule.is_some() || !rows.is_empty()) {
        let has_rows = rows.iter().any(|row| has_wide_gap(row.text));
        return Err(header_line
            .error("this line is no header")
            .only_broken_if(has_rows));
    }
    if rule.is_none() && could_be_a_title(header_line.text, &rows) {
        let cause = "this line may be the header, or a title. If it is a title, skip it";
        return Err(header_line.error(cause));
    }

    let layout = Layout::find(header_line, &rows)?;
    let header = Header::new(header_line.number, &layout.cut(header_line.text))?;
    let mut maker = RecordMaker::new(options);
    let record_of = |row: &Line| {
        let cells = layout.cut(row.text);
        layout.check_is_row(row, &cells)?;
        maker.row(row.number, &header, &cells)
    };
    rows.iter().map(record_of).collect()
}

/// With nothing under it, only capitals tell a header from a sentence with two spaces in it.
fn can_be_header(line: &str, has_lines_under_it: bool) -> bool {
    let gap = if has_wide_gap(line) { "  " } else { " " };
    line.len() <= MAX_HEADER_BYTES
        && line
            .split('\t')
            .flat_map(|part| part.split(gap))
            .all(can_be_a_name)
        && (has_lines_under_it || !line.contains(char::is_lowercase))
}

/// A short title can be aligned with the header by chance.
fn could_be_a_title(line: &str, rows: &[Line]) -> bool {
    let is_above_words = rows.first().is_some_and(|row| !has_digit(row.text));
    !has_wide_gap(line) && !is_in_capitals(line) && is_above_words
}

/// How a program measured its cells when it padded them. Some count a wide character as two places,
/// and others as one.
#[derive(Clone, Copy)]
enum Measure {
    OnScreen,
    InCharacters,
}

/// A character, with its offset in bytes and the places that it takes in its line.
struct Placed {
    character: char,
    offset: usize,
    places: Range<usize>,
}

impl Measure {
    fn place(self, line: &str) -> impl Iterator<Item = Placed> {
        let mut end = 0;
        line.char_indices().map(move |(offset, character)| {
            let start = end;
            end += match (character, self) {
                ('\t', _) => TAB_WIDTH - start % TAB_WIDTH,
                (_, Self::OnScreen) => character.width().unwrap_or(0),
                (_, Self::InCharacters) => 1,
            };
            Placed {
                character,
                offset,
                places: start..end,
            }
        })
    }

    /// The places of each word of the line.
    fn words(self, line: &str) -> impl Iterator<Item = Range<usize>> {
        let mut characters = self.place(line);
        std::iter::from_fn(move || {
            let first = characters.find(|placed| !placed.character.is_whitespace())?;
            let others = characters
                .by_ref()
                .take_while(|placed| !placed.character.is_whitespace());
            let end = others
                .last()
                .map_or(first.places.end, |last| last.places.end);
            Some(first.places.start..end)
        })
    }

    /// The measure by which more words of the rows start or end under a word of the header.
    fn of_table(header: &str, rows: &[Line]) -> Self {
        let aligned_words = |measure: Self| {
            let names: Vec<_> = measure.words(header).collect();
            let wide_rows = rows
                .iter()
                .filter(|row| !row.text.is_ascii() || !header.is_ascii());
            wide_rows
                .flat_map(|row| measure.words(row.text))
                .filter(|word| shares_an_edge(word, &names))
                .count()
        };
        if aligned_words(Self::InCharacters) > aligned_words(Self::OnScreen) {
            Self::InCharacters
        } else {
            Self::OnScreen
        }
    }
}

/// What the rows have at one place under the header.
#[derive(Clone, Copy, Default)]
struct PlaceUse {
    /// The number of the first line with text here.
    first_filled: Option<usize>,
    /// How many rows have a word that starts with a digit and ends just before here.
    numbers_ending: usize,
}

struct Layout {
    measure: Measure,
    /// The place where each column but the first starts.
    cuts: Vec<usize>,
}

impl Layout {
    fn find(header: Line, rows: &[Line]) -> Result<Self, ParseError> {
        let measure = Measure::of_table(header.text, rows);
        let names: Vec<_> = measure.words(header.text).collect();
        let uses = place_uses(measure, names.last().map_or(0, |last| last.end), rows);
        let is_tight = !has_wide_gap(header.text);
        let mut cuts = Vec::new();
        for (left, right) in names.iter().zip(names.iter().skip(1)) {
            let gap = &uses[left.end..right.start];
            // One space parts the words of a name, unless numbers are aligned to its left, or the
            // header has no wider gaps.
            let has_cells = uses[right.clone()]
                .iter()
                .any(|place| place.first_filled.is_some());
            let is_after_numbers = has_cells && uses[left.end].numbers_ending == rows.len();
            let is_only_gap = is_tight && gap.iter().all(|place| place.first_filled.is_none());
            let is_inside_name = gap.len() < 2 && !is_after_numbers && !is_only_gap;
            if !is_inside_name {
                cuts.push(left.end + cut_in(gap, header)?);
            }
        }
        Ok(Self { measure, cuts })
    }

    fn cut<'a>(&self, line: &'a str) -> Vec<&'a str> {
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

    /// A footer such as `3 pods` fits under the first name, and must not become a row. A real row
    /// with one cell has been padded up to the second column.
    fn check_is_row(&self, row: &Line, cells: &[&str]) -> Result<(), ParseError> {
        if row.is_blank() {
            return Err(row.error("more text follows the table, after this blank line"));
        }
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

/// Where to cut the gap between two names: at the end of the widest stretch that is blank in every
/// row. A narrower one may be a space inside the cells, as in `12 kB`.
fn cut_in(gap: &[PlaceUse], header: Line) -> Result<usize, ParseError> {
    let mut stretch = 0;
    let stretches = (1..).zip(gap).map(|(end, place)| {
        stretch = if place.first_filled.is_some() {
            0
        } else {
            stretch + 1
        };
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

fn guess(samples: &[Excerpt]) -> Vec<Options> {
    if !samples.iter().any(has_clear_header) {
        return Vec::new();
    }
    remarks::without_and_with_skip(Options::default(), samples)
}

/// A first row must not be taken for the header. So the header must be in capitals, or be
/// underlined, or have only words where every row has digits.
fn has_clear_header(sample: &Excerpt) -> bool {
    let lines = sample.filled_lines();
    let Some(position) = header_position(lines.iter().take(MAX_TITLE_LINES + 1).copied()) else {
        return false;
    };
    let header = lines[position].trim();
    let mut under = lines[position + 1..]
        .iter()
        .filter(|line| has_wide_gap(line) || is_plain_rule(line));
    let Some(next) = under.next() else {
        return false;
    };
    let is_above_numbers = has_digit(next) && under.all(|row| has_digit(row));
    let is_words = header.starts_with(char::is_alphabetic) && !header.contains(['|', '│']);
    is_words
        && (is_plain_rule(next)
            || (!has_digit(header) && (is_in_capitals(header) || is_above_numbers)))
}
