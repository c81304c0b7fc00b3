//! A header and rows, with a delimiter between the cells. Quotes work as in RFC 4180.

use csv_core::{ReadFieldResult, ReaderBuilder};
use serde_json::Value;

use super::maker::{Header, MAX_COLUMNS, RecordMaker, can_be_a_name};
use super::remarks::MAX_TITLE_LINES;
use super::text::{Line, is_plain_rule, numbered_lines};
use super::{Excerpt, RecordReader, remarks};
use crate::parse::{Definition, Options, OtherLines, ParseError, Reader, opens_data};
use crate::problem::{Result, problem};

pub const DEFINITION: Definition = Definition {
    name: "CSV",
    gives_list: true,
    is_loose: false,
    options: &["delimiter"],
    reader: Reader::Records(RecordReader {
        check: |_| Ok(()),
        read,
        guess,
    }),
};

const COMMA: char = ',';
const USUAL_DELIMITERS: [char; 4] = [COMMA, '\t', ';', '|'];
const WORDS_IN_A_PHRASE: usize = 3;

/// The delimiter that a person wrote.
pub fn delimiter_from(written: &str) -> Result<char> {
    match written.as_bytes() {
        [mark] if !b"\"\n\r".contains(mark) => Ok(char::from(*mark)),
        _ => Err(
            problem!("must be one ASCII character, and no quote or line end")
                .at("delimiter")
                .next(r#"Write one such as "," or "\t", or use "lines" with a template."#),
        ),
    }
}

fn read(text: &str, options: &Options, others: &mut OtherLines) -> Result<Value, ParseError> {
    let delimiter = options.delimiter.unwrap_or(COMMA);
    let header_line = find_header(text, options, delimiter)?;
    others.add_rest(numbered_lines(text).take(header_line.number - 1));
    let mut rows = RowReader::new(text, delimiter, header_line.number);
    rows.read_row()?;
    let header = Header::new(header_line.number, &rows.cells)?;
    check_is_header(header_line, &rows, delimiter)?;

    let mut maker = RecordMaker::new(options);
    let mut records = Vec::new();
    while let Some(line) = rows.next_line() {
        if others.take_if_listed(line) {
            rows.skip_line();
        } else if !is_gap(line, delimiter) {
            rows.read_row()?;
            records.push(maker.row(line.number, &header, &rows.cells)?);
        } else if !goes_on_after_gap(&mut rows, &header, options, others)? {
            others.add_rest(rows.lines_left());
            break;
        }
    }
    if records.is_empty() {
        others.add_bare_header(header_line);
    }
    Ok(Value::Array(records))
}

/// A blank line. One of tabs alone is a row of empty cells.
fn is_gap(line: Line, delimiter: char) -> bool {
    line.is_blank() && !line.text.contains(delimiter)
}

/// Passes over blank lines, and tells whether more rows of this table follow them.
fn goes_on_after_gap(
    rows: &mut RowReader,
    header: &Header,
    options: &Options,
    others: &OtherLines,
) -> Result<bool, ParseError> {
    let delimiter = rows.delimiter;
    let gap = rows.line_number;
    while rows.next_line().is_some_and(|line| is_gap(line, delimiter)) {
        rows.skip_line();
    }
    let mut unlisted = rows
        .lines_left()
        .filter(|line| !is_gap(*line, delimiter) && options.role_of(line.text).is_none());
    let Some(next) = unlisted.next() else {
        return Ok(false);
    };
    if header.width() == 1 {
        let cause = "a blank line in a single column may be a row, or may not";
        return Err(ParseError::at_line(gap, cause));
    }
    let has_cells = |line: &Line| line.text.contains(delimiter);
    let more_data = if has_cells(&next) {
        let is_right_under = |row: Line| row.number == next.number + 1 && has_cells(&row);
        let may_be_a_header = next.text.split(delimiter).all(is_plain_name)
            && unlisted.next().is_some_and(is_right_under);
        if !may_be_a_header {
            return Ok(true);
        }
        Some(next)
    } else {
        unlisted.find(has_cells)
    };
    if let Some(line) = more_data {
        others.refuse_unless_dropped(line.error("a second table may start here"))?;
    }
    Ok(false)
}

/// Refuses a line that is laid out as a sentence or a title. `rows` has just read it.
fn check_is_header(line: Line, rows: &RowReader, delimiter: char) -> Result<(), ParseError> {
    // "Sorry, try again" and "503,Busy" have a comma too. Only a row right under it makes such a line a header.
    let has_spaces = is_spaced(line.text, delimiter) && !line.text.contains('"');
    let is_phrase = |cell: &String| {
        !can_be_a_name(cell) || cell.split_whitespace().count() >= WORDS_IN_A_PHRASE
    };
    let is_sentence = has_spaces && rows.cells.iter().any(is_phrase);
    let is_named = |cell: &String| cell.trim().is_empty() || is_plain_name(cell);
    let needs_a_row = has_spaces || rows.cells.len() == 1 || !rows.cells.iter().all(is_named);
    let has_row_under_it = rows
        .next_line()
        .is_some_and(|next| !next.is_blank() && !is_plain_rule(next.text));
    let is_other_syntax = opens_data(line.text) || line.text.starts_with('<');
    if is_sentence || is_other_syntax || (needs_a_row && !has_row_under_it) {
        let error = line.error("this line is no header");
        return Err(error.only_broken_if(false));
    }

    if is_padded_title(line.text, rows.rest, delimiter) {
        let cause = "only the first column has a name, so this may be a title. If it is, skip it";
        return Err(line.error(cause));
    }
    Ok(())
}

/// In prose, a space follows each comma.
fn is_spaced(line: &str, delimiter: char) -> bool {
    line.contains(&format!("{delimiter} "))
}

/// A spreadsheet fills up its title's line with delimiters. A query's header looks the same if its
/// later columns are computed, but then numbers follow where the real header would.
fn is_padded_title(line: &str, rest: &str, delimiter: char) -> bool {
    let is_empty = |cells: &str| cells.trim().chars().all(|c| c == delimiter);
    let is_padded = line
        .split_once(delimiter)
        .is_some_and(|(_, others)| is_empty(others));
    let is_header = |next: &str| next.split(delimiter).all(is_plain_name);
    is_padded
        && rest
            .lines()
            .find(|next| !is_empty(next))
            .is_some_and(is_header)
}

/// Whether a cell could name a column, and is not a number, an address or the like.
fn is_plain_name(cell: &str) -> bool {
    let name = cell.trim().trim_matches('"');
    let starts_well = name.starts_with(|c: char| c.is_alphabetic() || "_#".contains(c));
    starts_well && can_be_a_name(name) && !name.contains(['=', '@'])
}

/// The first row of several cells. A table of one column has none, and then its name must be one
/// word, or else any two lines of prose would be a table.
fn find_header<'a>(
    text: &'a str,
    options: &Options,
    delimiter: char,
) -> Result<Line<'a>, ParseError> {
    let filled = || {
        numbered_lines(text).filter(|line| !line.is_blank() && options.role_of(line.text).is_none())
    };
    let is_one_name = |line: &Line| {
        let name = line.text.trim();
        !name.contains(char::is_whitespace)
            && !name.contains(USUAL_DELIMITERS)
            && can_be_a_name(name)
    };
    let header =
        first_row_with(delimiter, filled()).or_else(|| filled().next().filter(is_one_name));
    header
        .ok_or_else(|| ParseError::no_data(format_args!("no line has the delimiter {delimiter:?}")))
}

/// The first line of the first row that has the delimiter outside a quoted cell.
fn first_row_with<'a>(delimiter: char, lines: impl Iterator<Item = Line<'a>>) -> Option<Line<'a>> {
    let mut open_row: Option<Line> = None;
    for line in lines {
        let row = open_row.unwrap_or(line);
        let mut is_quoted = open_row.is_some();
        for character in line.text.chars() {
            is_quoted ^= character == '"' && row.text.starts_with('"');
            if character == delimiter && !is_quoted {
                return Some(row);
            }
        }
        open_row = is_quoted.then_some(row);
    }
    None
}

/// Reads one row at a time, so that the lines between rows can be skipped and counted.
struct RowReader<'a> {
    parser: csv_core::Reader,
    delimiter: char,
    rest: &'a str,
    line_number: usize,
    /// The cells of the latest row.
    cells: Vec<String>,
    buffer: Vec<u8>,
}

impl<'a> RowReader<'a> {
    fn new(text: &'a str, delimiter: char, first_line: usize) -> Self {
        let byte = u8::try_from(delimiter).unwrap_or(b',');
        let mut reader = Self {
            parser: ReaderBuilder::new().delimiter(byte).build(),
            delimiter,
            rest: text,
            line_number: 1,
            cells: Vec::new(),
            // No cell is longer than the text.
            buffer: vec![0; text.len() + 1],
        };
        (1..first_line).for_each(|_| reader.skip_line());
        reader
    }

    fn lines_left(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let lines = (self.line_number..).zip(self.rest.lines());
        lines.map(|(number, text)| Line { number, text })
    }

    fn next_line(&self) -> Option<Line<'a>> {
        self.lines_left().next()
    }

    fn skip_line(&mut self) {
        self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
        self.line_number += 1;
    }

    fn read_row(&mut self) -> Result<(), ParseError> {
        self.cells.clear();
        while self.cells.len() <= MAX_COLUMNS {
            if self.read_cell()? {
                break;
            }
        }
        Ok(())
    }

    /// Tells whether the cell was the last of its row.
    fn read_cell(&mut self) -> Result<bool, ParseError> {
        let (result, read, written) = self
            .parser
            .read_field(self.rest.as_bytes(), &mut self.buffer);
        let (raw, rest) = self.rest.split_at(self.rest.floor_char_boundary(read));
        let (raw_cell, is_last) = match result {
            ReadFieldResult::Field { record_end } if !raw.is_empty() => {
                (&raw[..raw.len() - 1], record_end)
            }
            _ => (raw, true),
        };
        let cell = String::from_utf8_lossy(&self.buffer[..written]).into_owned();
        // The parser forgives any quote, so one that is never closed would swallow the rows after it.
        if raw_cell.starts_with('"') && raw_cell != format!("\"{}\"", cell.replace('"', "\"\"")) {
            let cause = "a quote is not closed at the end of its cell";
            return Err(ParseError::at_line(self.line_number, cause));
        }
        self.cells.push(cell);
        self.line_number += raw.bytes().filter(|byte| *byte == b'\n').count();
        self.rest = rest;
        Ok(is_last)
    }
}

fn guess(samples: &[Excerpt]) -> Vec<Options> {
    let is_used = |delimiter: &char| samples.iter().any(|sample| has_table(sample, *delimiter));
    let options_for = |delimiter: char| {
        let options = Options {
            delimiter: Some(delimiter).filter(|mark| *mark != COMMA),
            ..Options::default()
        };
        remarks::without_and_with_notes(options, samples)
    };
    let delimiters = USUAL_DELIMITERS.into_iter().filter(is_used);
    delimiters.flat_map(options_for).collect()
}

/// Whether a clear header stands near the top, with a row under it. A first line with numbers or
/// sentences in it may be a row, which must not be taken for the header.
fn has_table(sample: &Excerpt, delimiter: char) -> bool {
    let lines = sample.filled_lines();
    let is_header = |line: &&str| line.contains(delimiter) && !remarks::is_remark(line);
    let Some(position) = lines.iter().take(MAX_TITLE_LINES + 1).position(is_header) else {
        return false;
    };
    let (header, rows) = (lines[position], &lines[position + 1..]);
    let is_name = |(column, cell): (usize, &str)| {
        // A data frame's index has no name.
        let is_unnamed = cell.trim().trim_matches('"').is_empty();
        (column == 0 && is_unnamed && delimiter == COMMA) || is_plain_name(cell)
    };
    // A spaced line may be prose, so then the rows must show numbers under the names.
    let has_number = |row: &&str| {
        row.split(delimiter)
            .any(|cell| cell.trim().parse::<f64>().is_ok())
    };
    // Indented lines are the rows of something above them.
    !header.starts_with(' ')
        && header.split(delimiter).enumerate().all(is_name)
        && rows.first().is_some_and(|row| row.contains(delimiter))
        && (!is_spaced(header, delimiter) || rows.iter().any(has_number))
}
