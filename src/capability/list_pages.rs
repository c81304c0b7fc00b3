//! Follows a server's cursors, and notices when they never end.

use std::collections::HashSet;

use serde_json::Value;

use crate::capability::{MAX_CAPABILITIES, too_many};
use crate::json::{MAX_BYTES, brief, take, text_at, too_large};
use crate::problem::{Problem, Result, problem};

const MAX_PAGES: usize = 5_000;
/// A small value takes dozens of times the memory of its text.
const MAX_VALUES: usize = 2_000_000;
const REPORT_IT: &str = "Report this to the server's authors.";

/// The entries of a listing, gathered page by page.
#[derive(Default)]
pub struct ListPages {
    pub entries: Vec<Value>,
    /// Why the listing was ended before the server said that it was over.
    pub cut_short: Option<Problem>,
    /// How many of the entries came first.
    pub on_the_first_page: usize,
    cursors: HashSet<String>,
    bulk: Bulk,
}

#[derive(Default)]
struct Bulk {
    /// Of strings and keys.
    bytes: usize,
    values: usize,
}

impl Bulk {
    fn add(&mut self, value: &Value) {
        self.values += 1;
        match value {
            Value::String(text) => self.bytes += text.len(),
            Value::Array(items) => items.iter().for_each(|item| self.add(item)),
            Value::Object(members) => {
                self.bytes += members.keys().map(String::len).sum::<usize>();
                members.values().for_each(|member| self.add(member));
            }
            _ => {}
        }
    }
}

impl ListPages {
    /// Takes a page's entries, and gives the cursor of the next page. An empty cursor is a cursor.
    pub fn add(
        &mut self,
        mut page: Value,
        list_key: &str,
        cursor_key: &str,
    ) -> Result<Option<String>> {
        self.bulk.add(&page);
        let Value::Array(mut entries) = take(&mut page, list_key) else {
            return Err(
                problem!("sent {} in place of a list of {list_key}", brief(&page))
                    .next("Check that this is the right kind of server."),
            );
        };
        if self.cursors.is_empty() {
            self.on_the_first_page = entries.len();
        }
        let next = self.next_cursor(take(&mut page, cursor_key));
        if self.cut_short.is_some() {
            // A server that ignores the cursor sends a page again.
            let name_of = |entry: &Value| text_at(entry, "name").map(str::to_owned);
            let known: HashSet<_> = self.entries.iter().map(name_of).collect();
            entries.retain(|entry| !known.contains(&name_of(entry)));
        }
        self.entries.extend(entries);
        self.check_limits(next.is_some())?;
        Ok(next)
    }

    fn next_cursor(&mut self, sent: Value) -> Option<String> {
        let why = match sent {
            Value::Null => return None,
            Value::String(cursor) if self.cursors.insert(cursor.clone()) => return Some(cursor),
            Value::String(_) => "the same cursor twice".to_owned(),
            other => format!("the cursor {}, which is not a string", brief(&other)),
        };
        self.cut_short =
            Some(problem!("sent {why}, so its list may be incomplete").next(REPORT_IT));
        None
    }

    fn check_limits(&self, has_more: bool) -> Result<()> {
        let past = if self.entries.len() > MAX_CAPABILITIES {
            return Err(too_many());
        } else if self.bulk.bytes > MAX_BYTES {
            too_large()
        } else if has_more && self.bulk.values > MAX_VALUES {
            problem!("it goes on past the limit of 2,000,000 JSON values")
        } else if self.cursors.len() > MAX_PAGES {
            problem!("it goes on past the limit of 5,000 pages")
        } else {
            return Ok(());
        };
        Err(past.at("its list").next(REPORT_IT))
    }
}
