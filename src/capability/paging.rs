//! How a tool hands out a long list in pages.

use std::num::NonZeroUsize;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::schema::FieldPath;

const USUAL_MOST_PAGES: usize = 20;

/// Fetches page after page, and joins their lists.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Paging {
    /// The list in each page.
    pub items: FieldPath,
    /// The tool's input that says which page to give.
    pub input: String,
    /// How that input changes from one page to the next.
    pub by: PageStep,
    /// Where a page has the cursor of the next one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<FieldPath>,
    /// A flag that is false in the last page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more: Option<FieldPath>,
    /// The most pages for one call. By default, 20.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<NonZeroUsize>,
}

/// How the input moves from one page to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PageStep {
    Cursor,
    /// A number that counts the pages.
    Page,
    /// A number that counts the items.
    Offset,
}

impl Paging {
    pub fn most_pages(&self) -> usize {
        self.max.map_or(USUAL_MOST_PAGES, NonZeroUsize::get)
    }

    /// Every field of a page that it reads.
    pub fn paths(&self) -> impl Iterator<Item = &FieldPath> {
        [&self.items]
            .into_iter()
            .chain(&self.cursor)
            .chain(&self.more)
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut FieldPath> {
        [&mut self.items]
            .into_iter()
            .chain(&mut self.cursor)
            .chain(&mut self.more)
    }

    /// Such as `after is set to parsed.end`.
    pub fn step_in_words(&self) -> String {
        match (self.by, &self.cursor) {
            (PageStep::Cursor, Some(cursor)) => format!("{} is set to {cursor}", self.input),
            (PageStep::Offset, _) => format!("{} moves on by the items seen", self.input),
            _ => format!("{} goes up by 1", self.input),
        }
    }
}
