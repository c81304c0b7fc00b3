//! The places that the characters and words of a line take.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use crate::parse::records::text::Line;

const TAB_WIDTH: usize = 8;

/// How a program measured its cells when it padded them. Some count a wide character as two places,
/// and others as one.
#[derive(Clone, Copy)]
pub enum Measure {
    OnScreen,
    InCharacters,
}

/// A character, with its offset in bytes and the places that it takes in its line.
pub struct Placed {
    pub character: char,
    pub offset: usize,
    pub places: Range<usize>,
}

impl Measure {
    pub fn place(self, line: &str) -> impl Iterator<Item = Placed> {
        let mut end = 0;
        line.char_indices().map(move |(offset, character)| {
            let start = end;
            end += match (character, self) {
                ('\t', _) => TAB_WIDTH - start % TAB_WIDTH,
                (_, Self::OnScreen) => character.width().unwrap_or(0),
                (_, Self::InCharacters) => 1,
            };
            Placed {
                character,
                offset,
                places: start..end,
            }
        })
    }

    /// The places of each word of the line.
    pub fn words(self, line: &str) -> impl Iterator<Item = Range<usize>> {
        let mut characters = self.place(line);
        std::iter::from_fn(move || {
            let first = characters.find(|placed| !placed.character.is_whitespace())?;
            let others = characters
                .by_ref()
                .take_while(|placed| !placed.character.is_whitespace());
            let end = others
                .last()
                .map_or(first.places.end, |last| last.places.end);
            Some(first.places.start..end)
        })
    }

    /// The measure by which more words of the rows start or end under a word of the header.
    pub fn of_table(header: &str, rows: &[Line]) -> Self {
        let aligned_words = |measure: Self| {
            let names: Vec<_> = measure.words(header).collect();
            let wide_rows = rows
                .iter()
                .filter(|row| !row.text.is_ascii() || !header.is_ascii());
            wide_rows
                .flat_map(|row| measure.words(row.text))
                .filter(|word| shares_an_edge(word, &names))
                .count()
        };
        if aligned_words(Self::InCharacters) > aligned_words(Self::OnScreen) {
            Self::InCharacters
        } else {
            Self::OnScreen
        }
    }
}

/// `others` are the words of one line, in their order.
pub fn shares_an_edge(word: &Range<usize>, others: &[Range<usize>]) -> bool {
    let starts = others.binary_search_by_key(&word.start, |other| other.start);
    let ends = others.binary_search_by_key(&word.end, |other| other.end);
    starts.is_ok() || ends.is_ok()
}
