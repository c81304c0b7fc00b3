//! The part of a sample from which a format is guessed. A guess is made again after each decision,
//! so it must not take longer for a large sample. The whole sample is then read to check it.

use super::text::plain;

const HEAD_BYTES: usize = 8_000;
const TAIL_BYTES: usize = 1_000;

/// The first and the last lines of a text.
pub struct Excerpt {
    head: String,
    /// Empty if the head is the whole text.
    tail: String,
}

impl Excerpt {
    pub fn of(text: &str) -> Self {
        if text.len() <= HEAD_BYTES + TAIL_BYTES {
            return Self {
                head: plain(text).into_owned(),
                tail: String::new(),
            };
        }
        let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
        let tail = &text[text.floor_char_boundary(text.len() - TAIL_BYTES)..];
        let head = head.rsplit_once('\n').map_or(head, |(whole, _)| whole);
        let tail = tail.split_once('\n').map_or("", |(_, whole)| whole);
        Self {
            head: plain(head).into_owned(),
            tail: plain(tail).into_owned(),
        }
    }

    pub fn head(&self) -> &str {
        &self.head
    }

    pub fn is_whole(&self) -> bool {
        self.tail.is_empty()
    }

    pub fn lines(&self) -> Vec<&str> {
        self.head.lines().chain(self.tail.lines()).collect()
    }

    pub fn filled_lines(&self) -> Vec<&str> {
        let mut lines = self.lines();
        lines.retain(|line| !line.trim().is_empty());
        lines
    }
}
