//! What a server has written to its standard error.

use std::collections::VecDeque;

/// A server can write without end, so older lines than these are dropped.
const LINES_KEPT: usize = 2000;

#[derive(Default)]
pub struct RecentLog {
    lines: VecDeque<String>,
}

impl RecentLog {
    pub fn push(&mut self, line: String) {
        if self.lines.len() == LINES_KEPT {
            self.lines.pop_front();
        }
        self.lines.push_back(line);
    }

    pub fn lines(&self) -> impl Iterator<Item = &String> {
        self.lines.iter()
    }
}
