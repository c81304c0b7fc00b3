//! Makes one result of several pages, for the outputs to read.

use indexmap::IndexSet;
use serde_json::Value;

use super::{Plan, Reading};
use crate::capability::Paging;
use crate::schema::{FieldPath, Start};

impl Plan {
    /// The last page that has items, with the lists and the texts of all `pages` in place of its own.
    /// The fields that lead to the next page are those of `last`, the last one that was fetched.
    pub(super) fn joined<'r>(
        &'r self,
        paging: &Paging,
        pages: &[Reading<'r>],
        last: &Reading<'r>,
    ) -> Reading<'r> {
        let has_items = |page: &&Reading| !page.items_at(&paging.items).is_empty();
        let base = pages.iter().rfind(has_items).or(pages.first());
        let mut joined = self.reading(base.unwrap_or(last).result());
        joined.set_other_lines(
            pages
                .iter()
                .flat_map(Reading::other_lines)
                .cloned()
                .collect(),
        );
        for output in &self.outputs {
            join_lists(&mut joined, &output.source, pages, &paging.items);
        }
        if pages.iter().filter(has_items).nth(1).is_some() {
            let items = pages.iter().flat_map(|page| page.items_at(&paging.items));
            joined.set(&paging.items, Some(items.cloned().collect()));
        }
        for path in paging.paths().skip(1) {
            joined.set(path, last.sent(path).cloned());
        }
        let of_parse = self.parse.iter().map(|parse| parse.source.clone());
        for source in of_parse.chain([Start::Text.whole()]) {
            let is_kept = self
                .outputs
                .iter()
                .any(|output| output.source.covers(&source));
            let texts =
                Vec::from_iter(pages.iter().filter_map(|page| page.sent(&source)?.as_str()));
            if is_kept && texts.len() > 1 {
                joined.set(&source, Some(texts.join("\n").into()));
            }
        }
        joined
    }
}

/// Joins each list at or inside `path`, apart from `items`. One that is the same on every page,
/// such as the names of the columns, is kept once.
fn join_lists(joined: &mut Reading, path: &FieldPath, pages: &[Reading], items: &FieldPath) {
    if path == items {
        return;
    }
    let mut lists = Vec::from_iter(pages.iter().map(|page| page.items_at(path)));
    lists.retain(|list| !list.is_empty());
    if lists.iter().all(|list| *list == lists[0]) {
        lists.truncate(1);
    }
    if !lists.is_empty() {
        return joined.set(path, Some(lists.concat().into()));
    }
    let objects = pages
        .iter()
        .filter_map(|page| page.sent(path).and_then(Value::as_object));
    let holders = objects
        .flatten()
        .filter(|(_, member)| member.is_array() || member.is_object());
    for name in IndexSet::<&String>::from_iter(holders.map(|(name, _)| name)) {
        join_lists(joined, &path.child(name), pages, items);
    }
}
