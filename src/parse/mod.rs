//! Reads the data that a tool returns as text.
//!
//! Each format has one file, with a [`Definition`] that says all about it. To add a format, write
//! that file and name it in [`Format`].

mod error;
mod json;
mod json_in_prose;
mod json_lines;
mod limits;
mod python;
#[cfg(test)]
mod tests;
mod yaml;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use error::ParseError;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// One JSON value.
    Json,
    /// A list of JSON values, each of which starts on a line of its own.
    JsonLines,
    /// A fenced block of JSON, or else the first object or list among other text.
    JsonInProse,
    /// A Python literal, which is never evaluated.
    Python,
    /// One YAML document that is a mapping or a list.
    Yaml,
}

/// All that is known about one format.
struct Definition {
    name: &'static str,
    /// Whether every text in this format is a list.
    gives_list: bool,
    /// Whether ordinary prose can fit the format by chance.
    is_loose: bool,
    read: fn(&str) -> Result<Value, ParseError>,
    /// Whether a text, which was read as this value, was written as data on purpose.
    is_deliberate: fn(&str, &Value) -> bool,
}

impl Format {
    /// A text that fits several formats is taken to be in the first of them.
    pub const ALL: [Self; 5] = [
        Self::Json,
        Self::JsonLines,
        Self::Python,
        Self::Yaml,
        Self::JsonInProse,
    ];

    fn definition(self) -> &'static Definition {
        match self {
            Self::Json => &json::DEFINITION,
            Self::JsonLines => &json_lines::DEFINITION,
            Self::JsonInProse => &json_in_prose::DEFINITION,
            Self::Python => &python::DEFINITION,
            Self::Yaml => &yaml::DEFINITION,
        }
    }

    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// Whether every text in this format is a list. Blank text is then an empty one.
    pub fn gives_list(self) -> bool {
        self.definition().gives_list
    }

    /// Whether ordinary prose can fit this format by chance, as `Note: saved` fits YAML.
    pub fn is_loose(self) -> bool {
        self.definition().is_loose
    }

    pub fn read(self, text: &str) -> Result<Value, ParseError> {
        limits::check_length(text)?;
        let text = without_byte_order_mark(text);
        if !text.trim().is_empty() {
            (self.definition().read)(text).map_err(|error| error.noting_data_in(text))
        } else if self.gives_list() {
            Ok(Value::Array(Vec::new()))
        } else {
            Err(ParseError::no_data("the text is empty"))
        }
    }

    /// Whether `text`, which this format read as `value`, was written as data on purpose.
    pub fn is_deliberate(self, text: &str, value: &Value) -> bool {
        (self.definition().is_deliberate)(without_byte_order_mark(text), value)
    }
}

/// A tool that returns a file may return its byte-order mark too.
fn without_byte_order_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

pub fn is_collection(value: &Value) -> bool {
    value.is_object() || value.is_array()
}
