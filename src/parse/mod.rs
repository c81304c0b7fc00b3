//! The data that a tool's text spells out. Every format is read in linear time, and text that is
//! too large or too deep counts as not parsing.

mod prose;
mod python;
#[cfg(test)]
mod tests;
mod yaml;

pub use prose::{EmbeddedJson, find_json};

use serde::{Deserialize, Serialize};
use serde_json::{Deserializer, Value};

/// A value takes many times the memory of its text.
const MAX_TEXT_BYTES: usize = 16 << 20;
/// The depth of nesting at which text stops parsing. serde_json has the same limit built in.
const TOO_DEEP: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Json,
    /// A list of JSON values, each of which starts on a line of its own.
    JsonLines,
    /// A fenced block, or else the first object or list.
    JsonInProse,
    /// A literal, which is never evaluated.
    Python,
    /// One document that is a mapping or a list.
    Yaml,
}

/// Why a text does not parse.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseError {
    /// Such as `line 3, column 7: a comma is missing`. It quotes nothing of the text.
    pub reason: String,
    /// Whether the text starts as data and then breaks. If not, it is prose.
    pub is_broken_data: bool,
}

impl Format {
    pub const ALL: [Self; 5] = [
        Self::Json,
        Self::JsonLines,
        Self::JsonInProse,
        Self::Python,
        Self::Yaml,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "JSON",
            Self::JsonLines => "JSON Lines",
            Self::JsonInProse => "JSON in prose",
            Self::Python => "Python literal",
            Self::Yaml => "YAML",
        }
    }

    pub fn read(self, text: &str) -> Result<Value, ParseError> {
        self.parse(text).ok_or_else(|| ParseError {
            reason: format!("it is not {}", self.name()),
            is_broken_data: text.trim_start().starts_with(['[', '{']),
        })
    }

    pub fn parse(self, text: &str) -> Option<Value> {
        if text.len() > MAX_TEXT_BYTES {
            return None;
        }
        // A tool that passes a file on may pass its byte-order mark too.
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        match self {
            Self::Json => serde_json::from_str(text).ok(),
            Self::JsonLines => json_lines(text),
            Self::JsonInProse => find_json(text).map(|found| found.value),
            Self::Python => python::parse(text),
            Self::Yaml => yaml::parse(text),
        }
    }
}

/// An item may span lines, because a server that sends a block for each often indents them.
fn json_lines(text: &str) -> Option<Value> {
    let mut stream = Deserializer::from_str(text).into_iter::<Value>();
    let mut items = Vec::new();
    while let Some(item) = stream.next() {
        items.push(item.ok()?);
        let after = text.get(stream.byte_offset()..)?;
        let after = after.trim_start_matches([' ', '\t', '\r']);
        if !after.is_empty() && !after.starts_with('\n') {
            return None;
        }
    }
    Some(Value::Array(items))
}
