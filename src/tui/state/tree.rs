//! The output tree. Objects open on demand, so a recursive schema goes as deep as someone looks.

use std::collections::{HashSet, VecDeque};

use super::{Cursor, ListCursor, fuzzy};
use crate::schema::{FieldPath, Fields};

/// How many fields a search looks through.
const MAX_SEARCHED: usize = 100_000;
/// How many objects deep a search goes.
const MAX_SEARCH_DEPTH: usize = 12;
/// Top-level objects start open if they have no more fields than this between them.
const FITS_OPEN: usize = 40;

#[derive(Default)]
pub struct Tree {
    expanded: HashSet<FieldPath>,
    query: String,
    rows: Vec<FieldPath>,
    pub cursor: Cursor,
}

impl Tree {
    pub fn new(fields: &Fields) -> Self {
        let is_small = fields
            .root()
            .members()
            .map(|(_, field)| field.member_count())
            .sum::<usize>()
            <= FITS_OPEN;
        let objects = fields
            .root()
            .members()
            .filter(|(_, field)| is_small && field.member_count() > 0)
            .map(|(name, _)| FieldPath::of(name));
        Self {
            expanded: objects.chain([FieldPath::root()]).collect(),
            ..Self::default()
        }
    }

    pub fn selected(&self) -> Option<&FieldPath> {
        self.rows.get(self.cursor.at)
    }

    pub fn is_expanded(&self, path: &FieldPath) -> bool {
        self.expanded.contains(path)
    }

    pub fn is_searching(&self) -> bool {
        !self.query.trim().is_empty()
    }

    pub fn query(&self) -> &str {
        &self.query
    }

    pub fn rows(&self) -> &[FieldPath] {
        &self.rows
    }

    pub fn list_cursor(&mut self) -> ListCursor<'_> {
        self.cursor.over(self.rows.len())
    }

    pub fn search(&mut self, fields: &Fields, query: &str) {
        if self.query != query {
            query.clone_into(&mut self.query);
            self.relist(fields);
            self.cursor.at = 0;
        }
    }

    /// Leaves the search, with the cursor still on the field that was found.
    pub fn end_search(&mut self, fields: &Fields) {
        let found = self.selected().cloned().unwrap_or_default();
        self.reveal(fields, &found);
    }

    pub fn expand(&mut self, fields: &Fields, path: &FieldPath) {
        self.expanded.insert(path.clone());
        self.reveal(fields, path);
    }

    /// Closes an open object. From any other field, it goes to the parent.
    pub fn collapse(&mut self, fields: &Fields, path: &FieldPath) {
        let has_members = fields
            .get(path)
            .is_some_and(|field| field.member_count() > 0);
        if has_members && self.expanded.remove(path) {
            self.reveal(fields, path);
        } else {
            self.reveal(fields, &path.parent());
        }
    }

    /// Leaves any search, and puts the cursor on this field.
    fn reveal(&mut self, fields: &Fields, path: &FieldPath) {
        self.query.clear();
        self.expanded.extend(path.holders());
        self.relist(fields);
        self.cursor.at = self.rows.iter().position(|row| row == path).unwrap_or(0);
    }

    pub fn relist(&mut self, fields: &Fields) {
        self.rows = if self.is_searching() {
            self.matches(fields)
        } else {
            self.unfolded(fields)
        };
    }

    fn unfolded(&self, fields: &Fields) -> Vec<FieldPath> {
        let (mut rows, mut pending) = (Vec::new(), vec![(FieldPath::root(), fields.root())]);
        while let Some((path, field)) = pending.pop() {
            if field.member_count() > 0 && self.is_expanded(&path) {
                pending.extend(
                    field
                        .members()
                        .rev()
                        .map(|(name, member)| (path.child(name), member)),
                );
            }
            rows.push(path);
        }
        rows
    }

    fn matches(&self, fields: &Fields) -> Vec<FieldPath> {
        let paths = searchable_paths(fields);
        let names: Vec<String> = paths.iter().map(FieldPath::to_string).collect();
        fuzzy(&self.query, &names)
            .into_iter()
            .map(|index| paths[index].clone())
            .collect()
    }
}

/// Lists shallow fields first, and never goes into a schema that is already on the path.
fn searchable_paths(fields: &Fields) -> Vec<FieldPath> {
    let mut paths = Vec::new();
    let root = fields.root();
    let mut queue = VecDeque::from([(FieldPath::root(), root, vec![root.object_id()])]);
    while paths.len() < MAX_SEARCHED
        && let Some((path, field, on_path)) = queue.pop_front()
    {
        for (name, member) in field.members() {
            if member.member_count() > 0
                && !on_path.contains(&member.object_id())
                && on_path.len() < MAX_SEARCH_DEPTH
            {
                let mut on_path = on_path.clone();
                on_path.push(member.object_id());
                queue.push_back((path.child(name), member, on_path));
            }
            paths.push(path.child(name));
        }
    }
    paths
}
