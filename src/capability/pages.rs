//! Follows a server's cursors, and notices when they never end.

use std::collections::HashSet;

use serde_json::Value;

use crate::capability::{MAX_CAPABILITIES, too_many};
use crate::json::{brief, take};
use crate::problem::{Problem, Result, problem};

const MAX_PAGES: usize = 5_000;
const REPORT_IT: &str = "Report this to the server's authors.";

/// The entries of a listing, gathered page by page.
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
        if self.entries.len() > MAX_CAPABILITIES {
            return Err(too_many());
        }
        match take(&mut page, cursor_key) {
            Value::Null => Ok(None),
            Value::String(cursor) => self.follow(cursor).map(Some),
            other => Err(
                problem!("sent the cursor {}, which is not a string", brief(&other))
                    .next(REPORT_IT),
            ),
        }
    }

    fn follow(&mut self, cursor: String) -> Result<String> {
        if self.cursors.len() >= MAX_PAGES {
            return Err(endless("there are more than the limit of 5,000"));
        }
        if !self.cursors.insert(cursor.clone()) {
            return Err(endless("it sent the same cursor twice"));
        }
        Ok(cursor)
    }
}

fn endless(why: &str) -> Problem {
    problem!("its pages never end: {why}").next(REPORT_IT)
}
