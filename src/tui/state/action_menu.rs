//! The menu of all that can be done here, which is searched by typing.

use tui_input::Input;

use super::{Cursor, fuzzy};
use crate::tui::keys::Action;

pub struct ActionMenu {
    pub query: Input,
    all: Vec<MenuAction>,
    /// The positions in `all` of those that the query finds, best first.
    found: Vec<usize>,
    pub cursor: Cursor,
}

pub struct MenuAction {
    pub action: Action,
    /// The keys that do the same from here.
    pub keys: String,
}

impl ActionMenu {
    pub fn new(all: Vec<MenuAction>) -> Self {
        Self {
            query: Input::default(),
            found: (0..all.len()).collect(),
            all,
            cursor: Cursor::default(),
        }
    }

    /// Finds the actions that have every word of the query, or failing that, its letters in order.
    pub fn search(&mut self) {
        let words = |item: &MenuAction| {
            let binding = item.action.binding();
            format!("{} {}", binding.label, binding.help).to_lowercase()
        };
        let texts: Vec<String> = self.all.iter().map(words).collect();
        let query = self.query.value().to_lowercase();
        let has_all = |position: &usize| {
            query
                .split_whitespace()
                .all(|word| texts[*position].contains(word))
        };
        self.found = (0..texts.len()).filter(has_all).collect();
        self.found
            .sort_by_key(|position| !texts[*position].starts_with(query.trim()));
        if self.found.is_empty() {
            self.found = fuzzy(&query, &texts);
        }
        self.cursor = Cursor::default();
    }

    pub fn total(&self) -> usize {
        self.all.len()
    }

    pub fn found(&self) -> usize {
        self.found.len()
    }

    pub fn row(&self, row: usize) -> Option<&MenuAction> {
        self.all.get(*self.found.get(row)?)
    }
}
