//! The rows of an HTML table, with the text that a browser would show in each cell. End tags
//! of cells and rows may be left out, as HTML allows.

use std::collections::BTreeMap;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use serde_json::Value;

use super::SECOND_TABLE;
use crate::parse::records::maker::{Header, MAX_COLUMNS, RecordMaker};
use crate::parse::records::text::Line;
use crate::parse::{Options, OtherLines, ParseError};

/// A browser shows nothing of what these hold.
const NEVER_SHOWN: [&[u8]; 4] = [b"script", b"style", b"template", b"title"];
/// These are always closed, so it is known where a hidden one ends.
const CAN_BE_HIDDEN: [&[u8]; 2] = [b"span", b"div"];
/// Each of these has lines of its own.
const BLOCKS: [&[u8]; 10] = [
    b"p", b"div", b"li", b"pre", b"h1", b"h2", b"h3", b"h4", b"h5", b"h6",
];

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

/// Reads the first table in the lines. The text that is shown outside its cells is the rest.
pub fn read(
    lines: &[Line],
    options: &Options,
    others: &mut OtherLines,
) -> Result<Value, ParseError> {
    let html = Vec::from_iter(lines.iter().map(|line| line.text)).join("\n");
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let mut table = TableReader::new(options);
    let (mut position, mut counted_to) = (0, 0);
    let mut line_at = |offset: usize| {
        let passed = html.as_bytes().get(counted_to..offset).unwrap_or_default();
        position += passed.iter().filter(|byte| **byte == b'\n').count();
        counted_to += passed.len();
        lines.get(position).map_or(1, |line| line.number)
    };
    for token in Tokenizer::new_with_emitter(html.as_str(), emitter).flatten() {
        match token {
            Token::StartTag(tag) => {
                table.line = line_at(tag.span.start);
                table.open(&tag, others)?;
            }
            Token::EndTag(tag) => table.close(&tag.name)?,
            Token::String(text) => {
                table.add_text(&String::from_utf8_lossy(&text), line_at(text.span.start));
            }
            _ => {}
        }
    }
    table.finish(others)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    BeforeTable,
    BetweenCells,
    InCell,
    AfterTable,
}

/// An element that is not shown, and how many of its name are open from there on.
struct Hidden {
    name: Vec<u8>,
    depth: usize,
}

struct TableReader<'a> {
    maker: RecordMaker<'a>,
    /// The line of the latest start tag.
    line: usize,
    place: Place,
    is_in_head: bool,
    is_preformatted: bool,
    hidden: Option<Hidden>,
    header: Option<(Header, Row)>,
    row: Row,
    records: Vec<Value>,
    /// The text outside the cells, by its line.
    outside: BTreeMap<usize, String>,
}

#[derive(Default)]
struct Row {
    line: usize,
    cells: Vec<String>,
    has_data_cell: bool,
}

fn is_hidden(tag: &StartTag<usize>) -> bool {
    let has_no_display = tag
        .attributes
        .get(b"style".as_slice())
        .is_some_and(|style| {
            let style = String::from_utf8_lossy(style).replace(' ', "");
            style.contains("display:none")
        });
    let is_marked = has_no_display || tag.attributes.contains_key(b"hidden".as_slice());
    let name = tag.name.as_slice();
    NEVER_SHOWN.contains(&name) || is_marked && CAN_BE_HIDDEN.contains(&name)
}

impl<'a> TableReader<'a> {
    fn new(options: &'a Options) -> Self {
        Self {
            maker: RecordMaker::new(options),
            line: 1,
            place: Place::BeforeTable,
            is_in_head: false,
            is_preformatted: false,
            hidden: None,
            header: None,
            row: Row::default(),
            records: Vec::new(),
            outside: BTreeMap::new(),
        }
    }

    fn error(&self, cause: &str) -> ParseError {
        ParseError::at_line(self.line, cause)
    }

    fn open(&mut self, tag: &StartTag<usize>, others: &OtherLines) -> Result<(), ParseError> {
        let name = tag.name.as_slice();
        if let Some(hidden) = &mut self.hidden {
            hidden.depth += usize::from(hidden.name == name);
            return Ok(());
        }
        self.is_preformatted |= name == b"pre";
        match (name, self.place) {
            (b"table", Place::BeforeTable) => self.place = Place::BetweenCells,
            (b"table", Place::AfterTable) => {
                others.refuse_unless_dropped(self.error(SECOND_TABLE))?
            }
            (b"table", _) => return Err(self.error("a table is inside a table")),
            _ if is_hidden(tag) => {
                let name = name.to_owned();
                self.hidden = Some(Hidden { name, depth: 1 });
            }
            (b"br", _) => self.add_line_break(),
            _ if BLOCKS.contains(&name) => self.end_line(),
            (_, Place::BeforeTable | Place::AfterTable) => {}
            (b"thead", _) => self.is_in_head = true,
            (b"tbody" | b"tfoot", _) => self.is_in_head = false,
            (b"tr", _) => self.end_row()?,
            (b"td" | b"th", _) => self.open_cell(tag)?,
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
        self.place = Place::InCell;
        Ok(())
    }

    fn close(&mut self, name: &[u8]) -> Result<(), ParseError> {
        if let Some(hidden) = &mut self.hidden {
            hidden.depth -= usize::from(hidden.name == name);
            self.hidden.take_if(|hidden| hidden.depth == 0);
            return Ok(());
        }
        self.is_preformatted &= name != b"pre";
        match (name, self.place) {
            _ if BLOCKS.contains(&name) => self.end_line(),
            (_, Place::BeforeTable | Place::AfterTable) => {}
            (b"td" | b"th" | b"tr", _) => self.place = Place::BetweenCells,
            (b"thead", _) => self.is_in_head = false,
            (b"table", _) => {
                self.end_row()?;
                self.place = Place::AfterTable;
            }
            _ => {}
        }
        Ok(())
    }

    /// Where text goes that stands on this line.
    fn open_text(&mut self, line: usize) -> &mut String {
        match self.row.cells.last_mut() {
            Some(cell) if self.place == Place::InCell => cell,
            _ => self.outside.entry(line).or_default(),
        }
    }

    /// In a cell, any run of spaces and line ends is one space. Outside, the text need not be HTML.
    fn add_text(&mut self, text: &str, line: usize) {
        if self.hidden.is_some() {
            return;
        }
        if self.place != Place::InCell || self.is_preformatted {
            return self.open_text(line).push_str(text);
        }
        let cell = self.open_text(line);
        for character in text.chars() {
            if !character.is_ascii_whitespace() {
                cell.push(character);
            } else if !cell.ends_with([' ', '\n']) {
                cell.push(' ');
            }
        }
    }

    fn add_line_break(&mut self) {
        let text = self.open_text(self.line);
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }

    fn end_line(&mut self) {
        if !self.open_text(self.line).ends_with('\n') {
            self.add_line_break();
        }
    }

    fn end_row(&mut self) -> Result<(), ParseError> {
        let row = std::mem::take(&mut self.row);
        self.place = Place::BetweenCells;
        let error = |cause| Err(ParseError::at_line(row.line, cause));
        match &self.header {
            _ if row.cells.is_empty() => {}
            Some(_) if !row.has_data_cell && row.cells.len() > 1 => {
                return error("a second header stands among the rows");
            }
            Some((header, _)) => self
                .records
                .push(self.maker.row(row.line, header, &row.cells)?),
            None if row.has_data_cell => return error("the table has no header of th cells"),
            None => self.header = Some((Header::new(row.line, &row.cells)?, row)),
        }
        Ok(())
    }

    fn finish(self, others: &mut OtherLines) -> Result<Value, ParseError> {
        if self.place != Place::AfterTable {
            let error = self.error("the table is not closed");
            return Err(error.only_broken_if(self.header.is_some()));
        }
        let Some((_, header)) = &self.header else {
            return Err(self.error("the table has no cells").only_broken_if(false));
        };
        if self.records.is_empty() {
            let (number, text) = (header.line, &header.cells.join(" | "));
            others.add_bare_header(Line { number, text });
        }
        for (first, text) in &self.outside {
            let lines = (*first..).zip(text.lines());
            others.add_rest(lines.map(|(number, text)| Line { number, text }));
        }
        Ok(Value::Array(self.records))
    }
}
