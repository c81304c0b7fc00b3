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

    /// Scrolls as little as keeps the cursor, and a row on each side of it, in view.
    pub fn reveal(&mut self, len: usize, height: usize) {
        self.at = self.at.min(len.saturating_sub(1));
        self.top = self.window(len, height).start;
    }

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
