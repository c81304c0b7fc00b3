//! Reads the data that a tool returns as text.
//!
//! Each format has one file, with a [`Definition`] that says all about it. To add a format, write
//! that file and name it in [`Format`].

mod error;
mod json;
mod json_in_prose;
mod json_lines;
mod limits;
mod options;
mod other_lines;
mod python;
mod records;
mod template;
#[cfg(test)]
mod tests;
mod yaml;

use std::sync::Arc;

pub use error::{ParseError, ParseErrorKind};
pub use json::opens_data;
pub use options::{FieldType, Options, Rest};
use other_lines::OtherLines;
pub use other_lines::{LineRole, OtherLine};
use records::RecordReader;
pub use records::csv::delimiter_from;
pub use records::lines::{FittedLine, LineFit, fit_lines};
pub use records::{
    Excerpt, MAX_TITLE_LINES, is_layout, is_remark, must_be_told, templates_for, with_guessed_types,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use template::Template;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// One JSON value.
    Json,
    /// A list of JSON values, each of which starts on a line of its own.
    JsonLines,
    /// A fenced block of JSON, or else an object or a list, among other text.
    JsonInProse,
    /// A Python literal, which is never evaluated.
    Python,
    /// One YAML document that is a mapping or a list.
    Yaml,
    /// One table with drawn columns: Markdown, ASCII, box characters, psql's or HTML.
    Table,
    /// Columns that spaces align under a header.
    Columns,
    /// A header and rows, with a delimiter between the cells.
    Csv,
    /// `Key: value` lines, as one object.
    Fields,
    /// Groups of `Key: value` lines, as a list.
    FieldGroups,
    /// One item for each line.
    Lines,
    /// One item for each match of a regular expression.
    Pattern,
}

/// What a format makes of a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParsedText {
    pub data: Arc<Value>,
    /// Every line that says something and is no data.
    pub other_lines: Arc<[OtherLine]>,
}

/// All that is known about one format.
struct Definition {
    name: &'static str,
    /// Whether every text in this format is a list.
    gives_list: bool,
    /// Whether ordinary prose can fit the format by chance.
    is_loose: bool,
    /// The options that it takes, besides those that all formats of records do.
    options: &'static [&'static str],
    reader: Reader,
}

enum Reader {
    /// The text has a syntax that gives its structure and its types.
    Data(DataReader),
    /// The text is laid out for people, and options say how to read it.
    Records(RecordReader),
}

struct DataReader {
    read: fn(&str, &mut OtherLines) -> Result<Value, ParseError>,
    /// Whether a text, which was read as this value, was written as data on purpose.
    is_deliberate: fn(&str, &Value) -> bool,
}

impl Format {
    /// The formats with a syntax of their own. A text that fits several is taken to be in the first.
    pub const DATA: [Self; 5] = [
        Self::Json,
        Self::JsonLines,
        Self::Python,
        Self::Yaml,
        Self::JsonInProse,
    ];

    /// The formats of records that samples can suggest, the strictest first.
    pub const RECORDS: [Self; 6] = [
        Self::Table,
        Self::Csv,
        Self::Columns,
        Self::FieldGroups,
        Self::Fields,
        Self::Lines,
    ];

    /// The formats that a menu can offer as they are. That is all but `pattern`.
    pub fn usable_without_options() -> impl Iterator<Item = Self> {
        Self::DATA.into_iter().chain(Self::RECORDS)
    }

    fn definition(self) -> &'static Definition {
        match self {
            Self::Json => &json::DEFINITION,
            Self::JsonLines => &json_lines::DEFINITION,
            Self::JsonInProse => &json_in_prose::DEFINITION,
            Self::Python => &python::DEFINITION,
            Self::Yaml => &yaml::DEFINITION,
            Self::Table => &records::table::DEFINITION,
            Self::Columns => &records::columns::DEFINITION,
            Self::Csv => &records::csv::DEFINITION,
            Self::Fields => &records::fields::DEFINITION,
            Self::FieldGroups => &records::field_groups::DEFINITION,
            Self::Lines => &records::lines::DEFINITION,
            Self::Pattern => &records::pattern::DEFINITION,
        }
    }

    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// As in "It expects a table".
    pub fn as_noun(self) -> &'static str {
        match self {
            Self::Table => "a table",
            Self::Python => "a Python literal",
            Self::Fields | Self::FieldGroups => "`Key: value` lines",
            _ => self.name(),
        }
    }

    /// Whether every text in this format is a list. Blank text is then an empty one.
    pub fn gives_list(self) -> bool {
        self.definition().gives_list
    }

    /// Whether ordinary prose can fit this format by chance, as `Note: saved` fits YAML.
    pub fn is_loose(self) -> bool {
        self.definition().is_loose
    }

    pub fn holds_records(self) -> bool {
        self.record_reader().is_some()
    }

    fn record_reader(self) -> Option<&'static RecordReader> {
        match &self.definition().reader {
            Reader::Records(reader) => Some(reader),
            Reader::Data(_) => None,
        }
    }

    /// Whether lines that are no data can stand around the data.
    pub fn allows_other_lines(self) -> bool {
        self.holds_records() || self == Self::JsonInProse
    }

    /// Only the data, for a format that needs no options.
    pub fn read(self, text: &str) -> Result<Value, ParseError> {
        let parsed = self.read_with(text, &Options::default())?;
        Ok(Arc::unwrap_or_clone(parsed.data))
    }

    pub fn read_with(self, text: &str, options: &Options) -> Result<ParsedText, ParseError> {
        limits::check_length(text)?;
        let text = without_byte_order_mark(text);
        let mut others = OtherLines::new(options);
        let data = match &self.definition().reader {
            _ if text.trim().is_empty() => None,
            Reader::Data(reader) => Some((reader.read)(text, &mut others)?),
            Reader::Records(reader) => reader.read_text(text, options, &mut others)?,
        };
        let data = data.or_else(|| self.gives_list().then(|| Value::Array(Vec::new())));
        Ok(ParsedText {
            data: Arc::new(data.ok_or_else(|| ParseError::no_data("the text is empty"))?),
            other_lines: others.into_sorted().into(),
        })
    }

    /// Whether `text`, which this format read as `value`, was written as data on purpose. One text
    /// cannot show that for records; see [`Self::guess_options`].
    pub fn is_deliberate(self, text: &str, value: &Value) -> bool {
        match &self.definition().reader {
            Reader::Data(reader) => (reader.is_deliberate)(without_byte_order_mark(text), value),
            Reader::Records(_) => false,
        }
    }

    /// The options that may read these samples of one tool as records, the best first. There are
    /// none unless the samples look as if they were written in this format on purpose.
    pub fn guess_options(self, samples: &[Excerpt]) -> Vec<Options> {
        let reader = self.record_reader();
        reader.map_or_else(Vec::new, |reader| (reader.guess)(samples))
    }
}

/// A tool that returns a file may return its byte-order mark too.
fn without_byte_order_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

pub fn is_collection(value: &Value) -> bool {
    value.is_object() || value.is_array()
}
