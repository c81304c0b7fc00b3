//! The output tree. Objects open on demand, so a recursive schema goes as deep as someone looks.

use std::collections::{HashSet, VecDeque};

use super::{Cursor, fuzzy};
use crate::schema::{FieldPath, Fields};

/// How many fields a search looks through.
const MAX_SEARCHED: usize = 100_000;
/// Top-level objects start open if they have no more fields than this between them.
const FITS_OPEN: usize = 40;

#[derive(Default)]
pub struct Tree {
    expanded: HashSet<FieldPath>,
    pub query: String,
    pub rows: Vec<FieldPath>,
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

    pub fn set_expanded(&mut self, fields: &Fields, path: &FieldPath, open: bool) {
        _ = if open {
            self.expanded.insert(path.clone())
        } else {
            self.expanded.remove(path)
        };
        self.reveal(fields, path);
    }

    /// Leaves any search, and puts the cursor on this field.
    pub fn reveal(&mut self, fields: &Fields, path: &FieldPath) {
        self.query.clear();
        self.expanded
            .extend((0..path.depth()).map(|depth| path.head(depth)));
        self.list(fields);
        self.cursor.at = self.rows.iter().position(|row| row == path).unwrap_or(0);
    }

    pub fn list(&mut self, fields: &Fields) {
        self.rows = if self.is_searching() {
            self.search(fields)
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

    /// Shallow fields first, and never into a schema that is already on the path.
    fn search(&self, fields: &Fields) -> Vec<FieldPath> {
        let mut paths = Vec::new();
        let mut queue = VecDeque::from([(
            FieldPath::root(),
            fields.root(),
            vec![fields.root().identity()],
        )]);
        while let Some((path, field, ancestors)) =
            queue.pop_front().filter(|_| paths.len() < MAX_SEARCHED)
        {
            for (name, member) in field.members() {
                if member.member_count() > 0
                    && !ancestors.contains(&member.identity())
                    && ancestors.len() < 12
                {
                    queue.push_back((
                        path.child(name),
                        member,
                        [&ancestors[..], &[member.identity()]].concat(),
                    ));
                }
                paths.push(path.child(name));
            }
        }
        let names: Vec<String> = paths.iter().map(FieldPath::to_string).collect();
        fuzzy(&self.query, &names)
            .into_iter()
            .map(|index| paths[index].clone())
            .collect()
    }
}
