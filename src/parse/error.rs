//! Why a text does not parse.

use std::fmt::Display;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseError {
    /// Such as `line 3, column 7: a comma is missing`. It quotes nothing of the text, because it
    /// goes to callers, who must not see a field that the wrapper drops.
    pub reason: String,
    pub kind: ParseErrorKind,
    /// The line that the reason names, from 1.
    pub line: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ParseErrorKind {
    /// The text has nothing in the format, as "Too many requests" has not.
    NoData,
    /// The text starts as data, or holds data, that could not be read.
    BrokenData,
    /// The expression that should give the text has a fault.
    Jq,
}

impl ParseError {
    pub fn is_broken_data(&self) -> bool {
        self.kind == ParseErrorKind::BrokenData
    }

    /// The text has nothing in the format, so there is no place to name.
    pub fn no_data(cause: impl Display) -> Self {
        Self {
            reason: cause.to_string(),
            kind: ParseErrorKind::NoData,
            line: None,
        }
    }

    /// `fault` completes "The expression …".
    pub fn of_jq(fault: impl Display) -> Self {
        Self {
            reason: format!("the jq expression of parse {fault}"),
            kind: ParseErrorKind::Jq,
            line: None,
        }
    }

    /// Data that cannot be read as a whole.
    pub fn broken(cause: impl Display) -> Self {
        Self {
            reason: cause.to_string(),
            kind: ParseErrorKind::BrokenData,
            line: None,
        }
    }

    pub(super) fn at_line(line: usize, cause: impl Display) -> Self {
        Self {
            line: Some(line),
            ..Self::broken(format_args!("line {line}: {cause}"))
        }
    }

    /// Data that breaks at this byte of the text.
    pub(super) fn at_byte(text: &str, offset: usize, cause: impl Display) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line = before.matches('\n').count() + 1;
        let in_line = before.rsplit('\n').next().unwrap_or_default();
        let column = in_line.chars().count() + 1;
        Self {
            line: Some(line),
            ..Self::broken(format_args!("line {line}, column {column}: {cause}"))
        }
    }

    /// For a reader that fails on prose in the same way as on broken data.
    pub(super) fn only_broken_if(self, is_data: bool) -> Self {
        if is_data {
            self
        } else {
            Self {
                kind: ParseErrorKind::NoData,
                ..self
            }
        }
    }
}
