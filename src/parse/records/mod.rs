//! Formats that hold records: tables, `Key: value` lines and the like.
//!
//! No row is lost or made up. Where a reader cannot be sure what a line is, the whole text does not
//! parse, and the error names that line.

pub mod columns;
pub mod csv;
mod excerpt;
pub mod field_groups;
mod field_lines;
pub mod fields;
pub mod lines;
mod maker;
mod markdown;
pub mod pattern;
mod remarks;
pub mod table;
#[cfg(test)]
mod tests;
mod text;
mod types;

pub use excerpt::Excerpt;
pub use remarks::{MAX_TITLE_LINES, is_remark, must_be_told, templates_for};
use serde_json::Value;
pub use text::{Line, check_line_count, is_layout, numbered_lines};
pub use types::with_guessed_types;

use super::{Options, OtherLines, ParseError};
use crate::problem::Result;

/// How one format of records is read and recognised.
pub struct RecordReader {
    /// Refuses options that cannot work.
    pub check: fn(&Options) -> Result<()>,
    /// Reads a text without colour codes, in which `\n` ends each line.
    pub read: fn(&str, &Options, &mut OtherLines) -> Result<Value, ParseError>,
    /// The options that may read these samples of one tool, the best first. There are none unless
    /// the samples look as if they were written in this format on purpose.
    pub guess: fn(&[Excerpt]) -> Vec<Options>,
}

impl RecordReader {
    /// None if the text has nothing but blank lines, and those that `skip` or `notes` lists.
    pub fn read_text(
        &self,
        text: &str,
        options: &Options,
        others: &mut OtherLines,
    ) -> Result<Option<Value>, ParseError> {
        check_line_count(text)?;
        let text = text::plain(text);
        let is_no_data = |line: Line| line.is_blank() || options.role_of(line.text).is_some();
        if numbered_lines(&text).all(is_no_data) {
            others.add_rest(numbered_lines(&text));
            return Ok(None);
        }
        (self.read)(&text, options, others).map(Some)
    }
}
