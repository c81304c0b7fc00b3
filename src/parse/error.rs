//! Why a text does not parse.

use std::fmt::Display;

use super::json;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseError {
    /// Such as `line 3, column 7: a comma is missing`. It quotes nothing of the text, because it
    /// goes to callers, who must not see a field that the wrapper drops.
    pub reason: String,
    /// Whether the text starts as data, or holds data, that could not be read. If not, the text is
    /// prose such as "Too many requests", and can be shown to a caller.
    pub is_broken_data: bool,
}

impl ParseError {
    /// The text has nothing in the format, so there is no place to name.
    pub(super) fn no_data(cause: impl Display) -> Self {
        Self {
            reason: cause.to_string(),
            is_broken_data: false,
        }
    }

    /// Data that cannot be read as a whole.
    pub(super) fn broken(cause: impl Display) -> Self {
        Self {
            reason: cause.to_string(),
            is_broken_data: true,
        }
    }

    pub(super) fn at_line(line: usize, cause: impl Display) -> Self {
        Self::broken(format_args!("line {line}: {cause}"))
    }

    /// Data that breaks at this byte of the text.
    pub(super) fn at_byte(text: &str, offset: usize, cause: impl Display) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line = before.matches('\n').count() + 1;
        let in_line = before.rsplit('\n').next().unwrap_or_default();
        let column = in_line.chars().count() + 1;
        Self::broken(format_args!("line {line}, column {column}: {cause}"))
    }

    /// For a reader that fails on prose in the same way as on broken data.
    pub(super) fn only_broken_if(self, is_data: bool) -> Self {
        Self {
            is_broken_data: self.is_broken_data && is_data,
            ..self
        }
    }

    /// Whatever format was expected, a text with a broken object or list in it is not mere prose.
    pub(super) fn noting_data_in(mut self, text: &str) -> Self {
        self.is_broken_data = self.is_broken_data || json::holds_broken_data(text);
        self
    }
}
