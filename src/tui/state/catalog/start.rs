//! The rows of the start screen.

use super::{CatalogList, ListRow};
use crate::source::Configured;
use crate::store::Recent;
use crate::tui::state::wrapper_label;

/// More unfinished reviews than this would push the examples and the servers out of view.
const RECENT_AT_FIRST: usize = 6;

/// What the start screen lists besides the examples.
pub struct StartItems {
    pub recent: Vec<Recent>,
    pub servers: Vec<Configured>,
}

impl CatalogList {
    /// What else is listed, if this is the start screen.
    pub fn start(&self) -> Option<&StartItems> {
        self.start.as_ref()
    }

    pub fn set_start(&mut self, start: StartItems) {
        self.start = Some(start);
        self.relist();
    }

    pub fn list_all_recent(&mut self) {
        self.lists_all_recent = true;
        self.relist();
    }

    pub(super) fn start_rows(&self, start: &StartItems, examples: Vec<ListRow>) -> Vec<ListRow> {
        let servers = self.matching(start.servers.iter().map(|server| server.name.as_str()));
        let mut rows = Vec::new();
        let mut section = |heading, members: Vec<ListRow>| {
            if !members.is_empty() {
                rows.push(ListRow::Heading(heading));
                rows.extend(members);
            }
        };
        section("Unfinished", self.recent_rows(start));
        section("Examples", examples);
        section("Your MCP servers", servers.map(ListRow::Server).collect());
        rows
    }

    fn recent_rows(&self, start: &StartItems) -> Vec<ListRow> {
        let labels = start
            .recent
            .iter()
            .map(|recent| wrapper_label(&recent.tool.capability.name, recent.review()));
        let mut rows: Vec<ListRow> = self.matching(labels).map(ListRow::Recent).collect();
        let more = rows.len().saturating_sub(RECENT_AT_FIRST);
        if more > 1 && !self.lists_all_recent && self.query.is_empty() {
            rows.truncate(RECENT_AT_FIRST);
            rows.push(ListRow::MoreRecent(more));
        }
        rows
    }
}
