//! Columns that spaces align under a header, as `kubectl`, `docker ps` and `df` print them.
//!
//! A cell can hold spaces, and can be empty, so a row cannot be split by itself. The columns are
//! cut where every line is blank.

mod layout;
mod measure;

use std::ops::Range;

use serde_json::Value;

use self::layout::Layout;
use self::measure::{Measure, shares_an_edge};
use super::maker::{Header, MAX_COLUMNS, RecordMaker, can_be_a_name};
use super::remarks::MAX_TITLE_LINES;
use super::text::{Line, is_plain_rule};
use super::{Excerpt, RecordReader, remarks};
use crate::parse::{Definition, Options, OtherLines, ParseError, Reader};

pub const DEFINITION: Definition = Definition {
    name: "aligned columns",
    gives_list: true,
    is_loose: false,
    options: &[],
    reader: Reader::Records(RecordReader {
        check: |_| Ok(()),
        read,
        guess,
    }),
};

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

fn read(text: &str, options: &Options, others: &mut OtherLines) -> Result<Value, ParseError> {
    let no_header = || ParseError::no_data("no line is a header with columns that spaces align");
    let lines = others.unlisted(text);
    let position = header_position(lines.iter().map(|line| line.text));
    let (title, table) = lines.split_at(position.ok_or_else(no_header)?);
    let table_length = table.iter().take_while(|line| !line.is_blank()).count();
    let (table, after) = table.split_at(table_length);
    if let Some(line) = after.iter().find(|line| has_wide_gap(line.text)) {
        others.refuse_unless_dropped(
            line.error("more columns follow the table, after a blank line"),
        )?;
    }
    others.add_rest(title.iter().chain(after).copied());

    let mut lines = table
        .iter()
        .copied()
        .skip_while(|line| is_plain_rule(line.text));
    let header_line = lines.next().ok_or_else(no_header)?;
    let rows = rows_under(header_line, lines.collect())?;
    if rows.is_empty() {
        others.add_bare_header(header_line);
    }
    records_of(header_line, &rows, options)
}

/// The rows without the rules around them, if this line can be their header.
fn rows_under<'a>(header_line: Line, mut rows: Vec<Line<'a>>) -> Result<Vec<Line<'a>>, ParseError> {
    let rule = rows
        .first()
        .copied()
        .filter(|line| is_plain_rule(line.text));
    rows.drain(..usize::from(rule.is_some()));
    rows.pop_if(|line| is_plain_rule(line.text));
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
    Ok(rows)
}

fn records_of(header_line: Line, rows: &[Line], options: &Options) -> Result<Value, ParseError> {
    let layout = Layout::find(header_line, rows)?;
    let header = Header::new(header_line.number, &layout.cut(header_line.text))?;
    if let Some(row) = rows
        .first()
        .filter(|row| layout.names_the_index(header_line, row))
    {
        return Err(row.error("this line may name the first column. If it does, skip it"));
    }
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

fn guess(samples: &[Excerpt]) -> Vec<Options> {
    if !samples.iter().any(has_clear_header) {
        return Vec::new();
    }
    remarks::without_and_with_notes(Options::default(), samples)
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
