//! The Decisions pane: its rows, and the cursor among them.

use super::rows::{DecisionRow, rows};
use super::warnings::WfLimits;
use crate::tui::panes::samples::list::SampleList;
use crate::tui::state::{CatalogEntry, Cursor, ListCursor, Move};

pub struct DecisionList {
    rows: Vec<DecisionRow>,
    pub cursor: Cursor,
    questions: usize,
    /// Finding them takes as long as the schema is, so it is done once.
    wf_limits: WfLimits,
    /// The person has said no to fetching all pages. A review does not record that.
    pub wants_one_page: bool,
}

impl DecisionList {
    pub fn new(entry: &CatalogEntry) -> Self {
        Self {
            rows: Vec::new(),
            cursor: Cursor::default(),
            questions: 0,
            wf_limits: WfLimits::of(entry),
            wants_one_page: false,
        }
    }

    pub fn refresh(&mut self, entry: &CatalogEntry, samples: &SampleList) {
        let selected = self.selected().cloned();
        self.rows = rows(entry, samples, &self.wf_limits, self.wants_one_page);
        self.questions = self.rows.iter().filter(|row| row.takes_an_answer()).count();
        // Rows come, go and move around the cursor, which stays with its own.
        self.select(|row| {
            selected
                .as_ref()
                .is_some_and(|selected| row.is_same(selected))
        });
    }

    pub fn rows(&self) -> &[DecisionRow] {
        &self.rows
    }

    /// How many rows take an answer, whether or not they have one.
    pub fn questions(&self) -> usize {
        self.questions
    }

    pub fn selected(&self) -> Option<&DecisionRow> {
        self.rows.get(self.cursor.at)
    }

    pub fn list_cursor(&mut self) -> ListCursor<'_> {
        self.cursor.over(self.rows.len())
    }

    pub fn go(&mut self, how: Move) {
        self.list_cursor().go(how);
    }

    /// Goes to the first row that is wanted, if there is one.
    pub fn select(&mut self, is_wanted: impl Fn(&DecisionRow) -> bool) {
        let found = self.rows.iter().position(is_wanted);
        self.go(found.map_or(Move::STAY, Move::To));
    }

    pub fn go_to_first_open(&mut self) {
        self.select(DecisionRow::is_open);
    }

    /// Goes to the first open row at or after the cursor, wrapping round.
    pub fn go_to_next_open(&mut self) {
        let mut onwards = (self.cursor.at..self.rows.len()).chain(0..self.cursor.at);
        if let Some(open) = onwards.find(|row| self.rows[*row].is_open()) {
            self.cursor.at = open;
        }
    }
}
