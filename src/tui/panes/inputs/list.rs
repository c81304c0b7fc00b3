//! The tool's inputs, as the Inputs pane and the form of arguments list them.

use crate::schema::Fields;
use crate::tui::state::{Cursor, ListCursor};

pub struct InputList {
    names: Vec<String>,
    pub cursor: Cursor,
}

impl InputList {
    /// The required inputs come first, and otherwise the schema's order is kept.
    pub fn new(inputs: &Fields) -> Self {
        let mut members: Vec<_> = inputs.root().members().collect();
        members.sort_by_key(|(_, field)| !field.required);
        Self {
            names: members
                .into_iter()
                .map(|(name, _)| name.to_owned())
                .collect(),
            cursor: Cursor::default(),
        }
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
