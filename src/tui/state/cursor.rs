//! A place in a list, and the part of the list that is in view.

use std::ops::Range;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cursor {
    pub at: usize,
    top: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    By(isize),
    To(usize),
}

impl Move {
    /// A place beyond the end of any list, with room left to add to it.
    pub const FAR: usize = usize::MAX / 2;
    pub const FIRST: Self = Self::To(0);
    pub const LAST: Self = Self::To(Self::FAR);
    pub const UP: Self = Self::By(-1);
    pub const DOWN: Self = Self::By(1);
    /// Moves only if the list has changed so that the cursor's row cannot be selected.
    pub const STAY: Self = Self::By(0);

    /// Where this leads from `at`, in a list of `len`.
    pub fn from(self, at: usize, len: usize) -> usize {
        match self {
            Self::By(step) => at.saturating_add_signed(step),
            Self::To(place) => place,
        }
        .min(len.saturating_sub(1))
    }
}

impl Cursor {
    pub fn over(&mut self, len: usize) -> ListCursor<'_> {
        ListCursor { cursor: self, len }
    }

    /// Moves, passing over the rows that cannot be selected.
    pub fn go(&mut self, how: Move, len: usize, selectable: impl Fn(usize) -> bool) {
        let wanted = how.from(self.at, len);
        let below = || (wanted..len).find(|row| selectable(*row));
        let above = || (0..len.min(wanted + 1)).rfind(|row| selectable(*row));
        let found = if matches!(how, Move::By(..0)) {
            above().or_else(below)
        } else {
            below().or_else(above)
        };
        self.at = found.unwrap_or(0);
    }

    /// The rows that are in view.
    pub fn window(&self, len: usize, height: usize) -> Range<usize> {
        let margin = usize::from(height > 2);
        let top = self
            .top
            .min(self.at.saturating_sub(margin))
            .max((self.at + margin + 1).saturating_sub(height))
            .min(len.saturating_sub(height));
        top..len.min(top + height)
    }
}

/// A cursor together with the length of its list.
pub struct ListCursor<'a> {
    cursor: &'a mut Cursor,
    len: usize,
}

impl ListCursor<'_> {
    pub fn go(self, how: Move) {
        self.cursor.go(how, self.len, |_| true);
    }

    /// Scrolls as little as keeps the cursor, and a row on each side of it, in view.
    pub fn reveal(self, height: usize) {
        self.cursor.at = self.cursor.at.min(self.len.saturating_sub(1));
        self.cursor.top = self.cursor.window(self.len, height).start;
    }

    /// The row that is drawn on this line of a view of this height.
    pub fn row_on_line(self, line: usize, height: usize) -> Option<usize> {
        self.cursor.window(self.len, height).nth(line)
    }
}
