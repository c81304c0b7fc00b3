//! Follows a server's cursors, and notices when they never end.

use std::collections::HashSet;

use serde_json::Value;

use crate::capability::{MAX_CAPABILITIES, too_many};
use crate::json::{brief, take};
use crate::problem::{Result, problem};

const MAX_PAGES: usize = 5_000;

#[derive(Default)]
pub struct Pages {
    pub entries: Vec<Value>,
    cursors: HashSet<String>,
}

impl Pages {
    /// Takes a page's entries, and gives the cursor of the next page. An empty cursor is a cursor.
    pub fn add(
        &mut self,
        mut page: Value,
        list_key: &str,
        cursor_key: &str,
    ) -> Result<Option<String>> {
        let Value::Array(entries) = take(&mut page, list_key) else {
            return Err(
                problem!("sent {} in place of a list of {list_key}", brief(&page))
                    .next("Check that this is the right kind of server."),
            );
        };
        self.entries.extend(entries);
        let endless = |why: &str| {
            problem!("its pages never end: {why}").next("Report this to the server's authors.")
        };
        match take(&mut page, cursor_key) {
            _ if self.entries.len() > MAX_CAPABILITIES => Err(too_many()),
            Value::Null => Ok(None),
            _ if self.cursors.len() >= MAX_PAGES => {
                Err(endless("there are more than the limit of 5,000"))
            }
            Value::String(cursor) if self.cursors.insert(cursor.clone()) => Ok(Some(cursor)),
            Value::String(_) => Err(endless("it sent the same cursor twice")),
            other => Err(problem!(
                "sent the cursor {}, which is not a string",
                brief(&other)
            )),
        }
    }
}
