//! Makes records of the text that a reader has cut up, with the review's types and nulls.

use indexmap::IndexSet;
use serde_json::{Map, Value};

use super::types;
use crate::parse::limits::ValueCount;
use crate::parse::{Options, ParseError};
use crate::text::count;

/// A reader stops cutting a line after this many cells, so that one line cannot fill the memory.
pub const MAX_COLUMNS: usize = 10_000;
/// Each record has its own copy of every name, so a long name counts as several values.
const NAME_BYTES_FOR_A_VALUE: usize = 64;
const MAX_WORDS_IN_A_NAME: usize = 6;

/// The names of a table's columns.
pub struct Header(IndexSet<String>);

impl Header {
    /// A column without a name is called `column_3`, and a second `id` is called `id_3`, where 3
    /// is its position.
    pub fn new(line: usize, cells: &[impl AsRef<str>]) -> Result<Self, ParseError> {
        if cells.len() > MAX_COLUMNS {
            let cause = format_args!("there are more columns than the limit of {MAX_COLUMNS}");
            return Err(ParseError::at_line(line, cause));
        }
        let mut names = IndexSet::new();
        for (position, cell) in (1..).zip(cells) {
            let mut name = match cell.as_ref().trim() {
                "" => format!("column_{position}"),
                name => name.to_owned(),
            };
            while names.contains(&name) {
                name = format!("{name}_{position}");
            }
            names.insert(name);
        }
        Ok(Self(names))
    }

    pub fn width(&self) -> usize {
        self.0.len()
    }
}

/// Whether a cell could name a column, as opposed to being part of a sentence.
pub fn can_be_a_name(cell: &str) -> bool {
    let cell = cell.trim();
    let word_count = cell
        .split_whitespace()
        .take(MAX_WORDS_IN_A_NAME + 1)
        .count();
    let ends_sentence = word_count > 2 && cell.ends_with(['.', '!']);
    word_count <= MAX_WORDS_IN_A_NAME
        && !ends_sentence
        && !cell.ends_with(':')
        && !cell.contains(": ")
        && !cell.starts_with(['{', '<'])
}

pub struct RecordMaker<'a> {
    options: &'a Options,
    count: ValueCount,
}

impl<'a> RecordMaker<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            count: ValueCount::default(),
        }
    }

    /// A row of a table, which starts on this line.
    pub fn row(
        &mut self,
        line: usize,
        header: &Header,
        cells: &[impl AsRef<str>],
    ) -> Result<Value, ParseError> {
        if cells.len() != header.width() {
            let (has, wanted) = (count(cells.len(), "cell"), header.width());
            let cause = format_args!("the row has {has}, and the header has {wanted}");
            return Err(ParseError::at_line(line, cause));
        }
        let cells = cells.iter().map(AsRef::as_ref);
        let is_dots = |cell: &str| ["...", "..", "…", "·", "⋮"].contains(&cell.trim());
        if header.width() > 1 && cells.clone().all(is_dots) {
            let cause = "a row of dots stands for rows that the tool left out";
            return Err(ParseError::at_line(line, cause));
        }
        // One column can well have its own name among its values.
        if header.width() > 1 && cells.clone().map(str::trim).eq(&header.0) {
            return Err(ParseError::at_line(line, "the header comes a second time"));
        }
        self.record(line, header.0.iter().map(String::as_str).zip(cells))
    }

    /// An object with these names and texts, which are all on one line.
    pub fn record<'f>(
        &mut self,
        line: usize,
        fields: impl Iterator<Item = (&'f str, &'f str)>,
    ) -> Result<Value, ParseError> {
        let mut record = self.empty_record(fields.size_hint().0)?;
        for (name, text) in fields {
            record.insert(name.to_owned(), self.value(line, name, text)?);
        }
        Ok(Value::Object(record))
    }

    pub fn empty_record(&mut self, fields: usize) -> Result<Map<String, Value>, ParseError> {
        self.count.add(1)?;
        Ok(Map::with_capacity(fields))
    }

    /// The value of the field with this name.
    pub fn value(&mut self, line: usize, name: &str, text: &str) -> Result<Value, ParseError> {
        self.count.add(1 + name.len() / NAME_BYTES_FOR_A_VALUE)?;
        let text = text.trim();
        if self.options.nulls.iter().any(|null| null == text) {
            return Ok(Value::Null);
        }
        match self.options.types.get(name) {
            None => Ok(text.into()),
            Some(_) if text.is_empty() => Ok(Value::Null),
            // The name can be shown, because the review has it in `types`.
            Some(wanted) => types::read_as(*wanted, text)
                .map_err(|fault| ParseError::at_line(line, format_args!("{name} {fault}"))),
        }
    }
}
