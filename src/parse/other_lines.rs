//! The lines of a text that are no data. A reader accounts for each one here, so that none is lost
//! without a word.

use super::records::{Line, is_layout, numbered_lines};
use super::{Options, ParseError, Rest};

/// What became of a line that is no data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineRole {
    /// It fits `skip`, or is in a rest that the review drops.
    Skipped,
    /// It fits `notes`.
    Noted,
    /// It stands around the data, and the review says nothing of it.
    Rest,
    /// A pattern did not match it. It may be a record with a dropped field, so it is never quoted.
    Missed,
    /// A header with no row under it, which may as well be a sentence.
    BareHeader,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OtherLine {
    /// From 1.
    pub number: usize,
    /// The whole line, or the part of it beside the data.
    pub text: String,
    pub role: LineRole,
}

/// Collects the lines that are no data while one text is read.
pub struct OtherLines<'o> {
    options: &'o Options,
    lines: Vec<OtherLine>,
}

impl<'o> OtherLines<'o> {
    pub fn new(options: &'o Options) -> Self {
        Self {
            options,
            lines: Vec::new(),
        }
    }

    /// Takes the line if `skip` or `notes` has a template for it.
    pub fn take_if_listed(&mut self, line: Line) -> bool {
        let role = self.options.role_of(line.text);
        role.inspect(|role| self.push(line, *role)).is_some()
    }

    /// The lines that `skip` and `notes` leave, blank ones too.
    pub fn unlisted<'t>(&mut self, text: &'t str) -> Vec<Line<'t>> {
        let lines = numbered_lines(text);
        lines.filter(|line| !self.take_if_listed(*line)).collect()
    }

    /// The text with those lines blank, so that the others keep their numbers.
    pub fn blank_out_listed(&mut self, text: &str) -> String {
        let mut unlisted = String::with_capacity(text.len());
        for (number, text) in (1..).zip(text.split_inclusive('\n')) {
            let is_listed = self.take_if_listed(Line { number, text });
            unlisted += if is_listed { "\n" } else { text };
        }
        unlisted
    }

    /// Takes the lines, or parts of lines, that stand around the data.
    pub fn add_rest<'t>(&mut self, lines: impl IntoIterator<Item = Line<'t>>) {
        for line in lines {
            self.add_unread(line, LineRole::Rest);
        }
    }

    pub fn add_missed(&mut self, line: Line) {
        self.add_unread(line, LineRole::Missed);
    }

    pub fn add_bare_header(&mut self, line: Line) {
        self.push(line, LineRole::BareHeader);
    }

    /// For a rest in which the reader finds more data. To return only the first table or object
    /// would pass a part for the whole, unless the review drops the rest.
    pub fn refuse_unless_dropped(&self, more_data: ParseError) -> Result<(), ParseError> {
        match self.options.rest {
            Rest::Note => Err(more_data),
            Rest::Drop => Ok(()),
        }
    }

    /// In the order of the text.
    pub fn into_sorted(mut self) -> Vec<OtherLine> {
        self.lines.sort_by_key(|line| line.number);
        self.lines
    }

    fn add_unread(&mut self, line: Line, role: LineRole) {
        if is_layout(line.text) || self.take_if_listed(line) {
            return;
        }
        match self.options.rest {
            Rest::Note => self.push(line, role),
            Rest::Drop => self.push(line, LineRole::Skipped),
        }
    }

    fn push(&mut self, line: Line, role: LineRole) {
        self.lines.push(OtherLine {
            number: line.number,
            text: line.text.trim().to_owned(),
            role,
        });
    }
}
