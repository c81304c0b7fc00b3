//! How large a text may be. Parsed data takes many times the memory of its text, and running out
//! of memory would end `serve` for every client.

use super::ParseError;

const MAX_MEBIBYTES: usize = 16;
pub const MAX_TEXT_BYTES: usize = MAX_MEBIBYTES << 20;
pub const MAX_VALUES: usize = 1_000_000;
/// The depth of nesting at which text stops parsing. serde_json has the same limit built in.
pub const TOO_DEEP: usize = 128;

pub const NESTED_TOO_DEEP: &str = "the data is nested 128 levels deep, which is past the limit";
pub const LONG_INTEGER: &str = "an integer is past 64 bits, and would be rounded";

pub fn check_length(text: &str) -> Result<(), ParseError> {
    if text.len() <= MAX_TEXT_BYTES {
        return Ok(());
    }
    Err(ParseError::broken(format_args!(
        "the text is longer than the limit of {MAX_MEBIBYTES} MiB"
    )))
}

/// Counts the values that a reader makes of one text.
#[derive(Default)]
pub struct ValueCount(usize);

impl ValueCount {
    /// Fails once the count is past the limit.
    pub fn add(&mut self, values: usize) -> Result<(), ParseError> {
        self.0 += values;
        if self.0 <= MAX_VALUES {
            return Ok(());
        }
        Err(ParseError::broken(
            "the text has more values than the limit of about 1,000,000",
        ))
    }
}
