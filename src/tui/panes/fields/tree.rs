//! The output tree. Objects and lists open on demand, so a recursive schema goes as deep as someone looks.

use std::collections::{HashSet, VecDeque};

use crate::hints::ToolAnalysis;
use crate::schema::{Field, FieldPath, Start};
use crate::tui::state::{Cursor, ListCursor, fuzzy};

/// How many fields a search looks through.
const MAX_SEARCHED: usize = 100_000;
/// How many objects deep a search goes.
const MAX_SEARCH_DEPTH: usize = 12;
/// Top-level objects start open if they have no more fields than this between them.
const FITS_OPEN: usize = 40;
/// How many lists in lists are looked through for fields. A schema can nest them without end.
const MAX_LIST_NESTING: usize = 4;
const ROOTS: [Start; 3] = [Start::Output, Start::Text, Start::Parsed];

#[derive(Default)]
pub struct Tree {
    expanded: HashSet<FieldPath>,
    query: String,
    rows: Vec<FieldPath>,
    pub cursor: Cursor,
}

impl Tree {
    pub fn new(analysis: &ToolAnalysis) -> Self {
        let fields = &analysis.outputs;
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
            expanded: objects.chain(ROOTS.map(Start::whole)).collect(),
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

    pub fn search(&mut self, analysis: &ToolAnalysis, query: &str) {
        if self.query != query {
            query.clone_into(&mut self.query);
            self.relist(analysis);
            self.cursor.at = 0;
        }
    }

    /// Leaves the search, with the cursor still on the field that was found.
    pub fn end_search(&mut self, analysis: &ToolAnalysis) {
        let found = self.selected().cloned().unwrap_or_default();
        self.reveal(analysis, &found);
    }

    pub fn expand(&mut self, analysis: &ToolAnalysis, path: &FieldPath) {
        self.expanded.insert(path.clone());
        self.reveal(analysis, path);
    }

    /// Closes an open object or list. From any other field, it goes to the parent.
    pub fn collapse(&mut self, analysis: &ToolAnalysis, path: &FieldPath) {
        if holder_of_children(analysis, path).is_some() && self.expanded.remove(path) {
            self.reveal(analysis, path);
        } else {
            self.reveal(analysis, &row_above(path));
        }
    }

    /// Leaves any search, and puts the cursor on this field.
    fn reveal(&mut self, analysis: &ToolAnalysis, path: &FieldPath) {
        self.query.clear();
        self.expanded.extend(path.holders());
        self.relist(analysis);
        self.cursor.at = self.rows.iter().position(|row| row == path).unwrap_or(0);
    }

    pub fn relist(&mut self, analysis: &ToolAnalysis) {
        self.rows = if self.is_searching() {
            self.matches(analysis)
        } else {
            self.unfolded(analysis)
        };
    }

    fn unfolded(&self, analysis: &ToolAnalysis) -> Vec<FieldPath> {
        let mut rows = Vec::new();
        let mut pending: Vec<FieldAtPath> = roots(analysis).rev().collect();
        while let Some(branch) = pending.pop() {
            if self.is_expanded(&branch.path) {
                pending.extend(branch.children().into_iter().rev());
            }
            rows.push(branch.path);
        }
        rows
    }

    fn matches(&self, analysis: &ToolAnalysis) -> Vec<FieldPath> {
        let paths: Vec<FieldPath> = roots(analysis).flat_map(searchable_paths).collect();
        let names: Vec<String> = paths.iter().map(FieldPath::to_string).collect();
        fuzzy(&self.query, &names)
            .into_iter()
            .map(|index| paths[index].clone())
            .collect()
    }
}

/// A field, and the path that leads to it.
#[derive(Clone)]
struct FieldAtPath<'a> {
    path: FieldPath,
    field: Field<'a>,
}

impl<'a> FieldAtPath<'a> {
    /// The object whose fields are listed under this one: itself, or the items of its list.
    fn holder_of_children(&self) -> Option<Self> {
        let mut holder = self.clone();
        for _ in 0..=MAX_LIST_NESTING {
            if holder.field.member_count() > 0 {
                return Some(holder);
            }
            holder = Self {
                field: holder.field.items()?,
                path: holder.path.items(),
            };
        }
        None
    }

    fn children(&self) -> Vec<Self> {
        let Some(holder) = self.holder_of_children() else {
            return Vec::new();
        };
        let child = |(name, field)| Self {
            path: holder.path.child(name),
            field,
        };
        holder.field.members().map(child).collect()
    }
}

/// The object whose fields are listed under the one at `path`: itself, or the items of its list.
pub fn holder_of_children(analysis: &ToolAnalysis, path: &FieldPath) -> Option<FieldPath> {
    let branch = FieldAtPath {
        field: analysis.field(path)?,
        path: path.clone(),
    };
    Some(branch.holder_of_children()?.path)
}

fn roots(analysis: &ToolAnalysis) -> impl DoubleEndedIterator<Item = FieldAtPath<'_>> {
    let root = |start: Start| {
        Some(FieldAtPath {
            field: analysis.fields(start)?.root(),
            path: start.whole(),
        })
    };
    ROOTS.into_iter().filter_map(root)
}

/// The items of a list have no row of their own, so their fields stand right under the list.
fn row_above(path: &FieldPath) -> FieldPath {
    let is_a_row = |holder: &FieldPath| holder.depth() == 0 || holder.last().is_some();
    let above = path.holders().rev().find(is_a_row);
    above.unwrap_or_else(|| path.clone())
}

/// Lists shallow fields first, and never goes into a schema that is already on the path.
fn searchable_paths(root: FieldAtPath) -> Vec<FieldPath> {
    let mut paths = Vec::from_iter((!root.path.is_root()).then(|| root.path.clone()));
    let mut queue = VecDeque::from([(root, Vec::new())]);
    while paths.len() < MAX_SEARCHED
        && let Some((branch, mut on_path)) = queue.pop_front()
    {
        let Some(holder) = branch.holder_of_children() else {
            continue;
        };
        if on_path.contains(&holder.field.object_id()) || on_path.len() >= MAX_SEARCH_DEPTH {
            continue;
        }
        on_path.push(holder.field.object_id());
        for child in holder.children() {
            paths.push(child.path.clone());
            if child.field.is_nested() {
                queue.push_back((child, on_path.clone()));
            }
        }
    }
    paths
}
