//! The rows of an HTML table. End tags of cells and rows may be left out, as HTML allows.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use serde_json::Value;

use crate::parse::records::maker::{Header, MAX_COLUMNS, RecordMaker};
use crate::parse::records::text::Line;
use crate::parse::{Options, ParseError};

fn has_tag(line: &str, name: &str) -> bool {
    line.split('<').skip(1).any(|tag| {
        let split = tag.split_at_checked(name.len());
        split.is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(name) && (rest.is_empty() || rest.starts_with(['>', ' ']))
        })
    })
}

pub fn opens_table(line: &str) -> bool {
    has_tag(line, "table")
}

/// How many of the lines belong to the first table.
pub fn lines_in_table(lines: &[Line]) -> usize {
    let table = lines.iter().skip_while(|line| !opens_table(line.text));
    let before_end = table.clone().position(|line| has_tag(line.text, "/table"));
    before_end.map_or_else(|| table.count(), |lines| lines + 1)
}

/// The table opens on the first of the lines.
pub fn read(lines: &[Line], options: &Options) -> Result<Value, ParseError> {
    let html = lines
        .iter()
        .map(|line| line.text)
        .collect::<Vec<_>>()
        .join("\n");
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let mut table = TableReader::new(options, lines[0].number);
    let (mut position, mut counted_to) = (0, 0);
    for token in Tokenizer::new_with_emitter(html.as_str(), emitter).flatten() {
        match token {
            Token::StartTag(tag) => {
                let passed = html
                    .as_bytes()
                    .get(counted_to..tag.span.start)
                    .unwrap_or_default();
                position += passed.iter().filter(|byte| **byte == b'\n').count();
                counted_to += passed.len();
                table.line = lines.get(position).map_or(table.line, |line| line.number);
                table.open(&tag)?;
            }
            Token::EndTag(tag) if table.is_open && tag.name.as_slice() == b"table" => {
                return table.finish();
            }
            Token::EndTag(tag) => table.close(&tag.name),
            Token::String(text) => table.add_text(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    let error = table.error("the table is not closed");
    Err(error.only_broken_if(table.header.is_some()))
}

struct TableReader<'a> {
    maker: RecordMaker<'a>,
    /// The line of the latest start tag.
    line: usize,
    is_open: bool,
    is_in_head: bool,
    is_in_cell: bool,
    header: Option<Header>,
    row: Row,
    records: Vec<Value>,
}

#[derive(Default)]
struct Row {
    line: usize,
    cells: Vec<String>,
    has_data_cell: bool,
}

impl<'a> TableReader<'a> {
    fn new(options: &'a Options, line: usize) -> Self {
        Self {
            maker: RecordMaker::new(options),
            line,
            is_open: false,
            is_in_head: false,
            is_in_cell: false,
            header: None,
            row: Row::default(),
            records: Vec::new(),
        }
    }

    fn error(&self, cause: &str) -> ParseError {
        ParseError::at_line(self.line, cause)
    }

    fn open(&mut self, tag: &StartTag<usize>) -> Result<(), ParseError> {
        match tag.name.as_slice() {
            b"table" if self.is_open => return Err(self.error("a table is inside a table")),
            b"table" => self.is_open = true,
            _ if !self.is_open => {}
            b"thead" => self.is_in_head = true,
            b"tbody" | b"tfoot" => self.is_in_head = false,
            b"tr" => self.end_row()?,
            b"td" | b"th" => self.open_cell(tag)?,
            b"br" | b"p" | b"div" | b"li" => self.add_line_break(),
            _ => {}
        }
        Ok(())
    }

    fn open_cell(&mut self, tag: &StartTag<usize>) -> Result<(), ParseError> {
        let spans = |name: &[u8]| {
            tag.attributes
                .get(name)
                .is_some_and(|span| span.as_slice() != b"1")
        };
        if spans(b"colspan") || spans(b"rowspan") {
            return Err(self.error("a cell spans several rows or columns"));
        }
        if self.row.cells.is_empty() {
            self.row.line = self.line;
        }
        if self.row.cells.len() <= MAX_COLUMNS {
            self.row.cells.push(String::new());
        }
        self.row.has_data_cell |= tag.name.as_slice() == b"td" && !self.is_in_head;
        self.is_in_cell = true;
        Ok(())
    }

    fn close(&mut self, name: &[u8]) {
        match name {
            b"td" | b"th" | b"tr" => self.is_in_cell = false,
            b"thead" => self.is_in_head = false,
            _ => {}
        }
    }

    fn open_cell_text(&mut self) -> Option<&mut String> {
        self.row.cells.last_mut().filter(|_| self.is_in_cell)
    }

    /// In HTML, any run of spaces and line ends is one space.
    fn add_text(&mut self, text: &str) {
        let Some(cell) = self.open_cell_text() else {
            return;
        };
        for character in text.chars() {
            if !character.is_ascii_whitespace() {
                cell.push(character);
            } else if !cell.ends_with([' ', '\n']) {
                cell.push(' ');
            }
        }
    }

    fn add_line_break(&mut self) {
        if let Some(cell) = self.open_cell_text() {
            cell.truncate(cell.trim_end_matches(' ').len());
            cell.push('\n');
        }
    }

    fn end_row(&mut self) -> Result<(), ParseError> {
        let row = std::mem::take(&mut self.row);
        self.is_in_cell = false;
        match &self.header {
            _ if row.cells.is_empty() => {}
            Some(_) if !row.has_data_cell && row.cells.len() > 1 => {
                return Err(ParseError::at_line(
                    row.line,
                    "a second header stands among the rows",
                ));
            }
            Some(header) => self
                .records
                .push(self.maker.row(row.line, header, &row.cells)?),
            None if row.has_data_cell => {
                return Err(ParseError::at_line(
                    row.line,
                    "the table has no header of th cells",
                ));
            }
            None => self.header = Some(Header::new(row.line, &row.cells)?),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Value, ParseError> {
        self.end_row()?;
        match self.header {
            Some(_) => Ok(Value::Array(self.records)),
            None => Err(self.error("the table has no cells").only_broken_if(false)),
        }
    }
}
