//! The tool's inputs, as the Inputs pane and the form of arguments list them.

use crate::tui::state::{CatalogEntry, Cursor, ListCursor, Move};

#[derive(Default)]
pub struct InputList {
    names: Vec<String>,
    pub cursor: Cursor,
}

impl InputList {
    /// The tool's required inputs come first, and otherwise the schema's order is kept. Each new
    /// input follows the one that it builds.
    pub fn relist(&mut self, entry: &CatalogEntry) {
        let mut members: Vec<_> = entry.analysis.inputs.root().members().collect();
        members.sort_by_key(|(_, field)| !field.required);
        self.names.clear();
        for (own, _) in members {
            let builds_it = |new: &&String| {
                entry.is_only_new(new)
                    && entry
                        .review
                        .built_with(new)
                        .is_some_and(|built| built == own)
            };
            self.names.push(own.to_owned());
            self.names
                .extend(entry.review.new_inputs.keys().filter(builds_it).cloned());
        }
        self.list_cursor().go(Move::STAY);
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn selected(&self) -> Option<&String> {
        self.names.get(self.cursor.at)
    }

    pub fn list_cursor(&mut self) -> ListCursor<'_> {
        self.cursor.over(self.names.len())
    }
}
