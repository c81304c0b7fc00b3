//! The lines of a text, without what a terminal or an operating system added to them.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::LazyLock;

use super::markdown::is_fence;
use crate::matching::Pattern;
use crate::parse::limits::ValueCount;
use crate::parse::{ParseError, without_byte_order_mark};

/// Colours, movements of the cursor, and the marks around a link.
static TERMINAL_CODE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::built_in(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b\(B")
});

#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn error(&self, cause: impl Display) -> ParseError {
        ParseError::at_line(self.number, cause)
    }
}

/// The text without colour codes or a byte-order mark, and with `\n` at the end of each line.
pub fn plain(text: &str) -> Cow<'_, str> {
    let text = TERMINAL_CODE
        .regex()
        .replace_all(without_byte_order_mark(text), "");
    if !text.contains('\r') {
        return text;
    }
    text.replace("\r\n", "\n").replace('\r', "\n").into()
}

/// Readers keep a list of the lines, so their number is limited too. Half of them may be blank.
pub fn check_line_count(text: &str) -> Result<(), ParseError> {
    let line_ends = text.bytes().filter(|byte| matches!(byte, b'\n' | b'\r'));
    ValueCount::default().add(line_ends.count() / 2)
}

pub fn numbered_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = (1..).zip(text.lines());
    lines.map(|(number, text)| Line { number, text })
}

pub fn indent_of(line: &str) -> usize {
    line.chars().take_while(|c| c.is_whitespace()).count()
}

/// Whether the line only draws a rule, such as `-----` or `=== ====`.
pub fn is_plain_rule(line: &str) -> bool {
    const SHORTEST: usize = 3;
    let line = line.trim();
    let mut marks = line.chars();
    marks.all(|c| "-=_─━═ ".contains(c)) && line.chars().count() >= SHORTEST
}

/// Whether the line says nothing: it is blank, a rule or the fence of a block.
pub fn is_layout(line: &str) -> bool {
    line.trim().is_empty() || is_plain_rule(line) || is_fence(line)
}
