//! Adds the fields that samples show to those that a schema declares.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::BitOr;

use serde_json::Value;

use super::{Field, Fields, MAX_FIELDS, Member, MemberMap, Node, NodeId};
use crate::schema::path::Segment;
use crate::schema::{FieldPath, JsonType, Start, Types, is_spellable};

/// Fields that a schema leaves open and a sample showed. Null stands for a type that is unknown.
pub type Seen = BTreeMap<FieldPath, Types>;

/// An object with more names than this is a map, whose names are data.
const MOST_NAMES: usize = 200;

/// What some results show of the fields that no schema declares.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Observed {
    pub seen: Seen,
    /// The fields that a result or an item lacked.
    pub optional: BTreeSet<FieldPath>,
    /// Every place that had a value, whether it is declared or not.
    pub reached: BTreeSet<FieldPath>,
    /// The objects whose names are data: the results share none of them.
    pub varying: BTreeSet<FieldPath>,
}

/// A value, and the position of the result that it is in.
type InResult<'v> = (usize, &'v Value);

impl Fields {
    /// A tree with nothing declared, to which seen fields can be added.
    pub fn undeclared(types: Types) -> Self {
        let mut fields = Self {
            root: NodeId(0),
            nodes: Vec::new(),
            objects: Vec::new(),
            subschemas: Vec::new(),
            lost_references: BTreeSet::new(),
            unspellable: BTreeSet::new(),
        };
        fields.root = fields.add_seen_node(types);
        fields
    }

    /// Adds what these results have that the schema allows without declaring it.
    pub fn observe(&self, start: Start, results: &[&Value], observed: &mut Observed) {
        let values = Vec::from_iter(results.iter().copied().enumerate());
        observed.add(&start.whole(), &values, Some(self.root()));
    }

    /// The fields of the parsed text, of which nothing is declared.
    pub fn parsed(seen: &Seen) -> Self {
        let root = Start::Parsed.whole();
        let held = seen.keys().filter(|path| root.covers(path));
        let of_holder = held
            .filter_map(|path| path.segments().first())
            .map(holder_of);
        let types = seen.get(&root).copied().or(of_holder.reduce(BitOr::bitor));
        Self::undeclared(types.unwrap_or(Types::ANY)).with_seen(Start::Parsed, seen)
    }

    /// These fields and those seen at `start`, which are all optional.
    pub fn with_seen(&self, start: Start, seen: &Seen) -> Self {
        let mut fields = self.clone();
        fields.root = fields.copy_node(fields.root);
        let mut unshared = HashMap::new();
        for (path, types) in seen.iter().filter(|(path, _)| path.start() == start) {
            fields.add_seen(path, *types, &mut unshared);
        }
        fields
    }

    /// A node can be shared between paths, so each one on the way is copied before it changes.
    /// `unshared` has the nodes that belong to one path alone, and need no further copy.
    fn add_seen(
        &mut self,
        path: &FieldPath,
        types: Types,
        unshared: &mut HashMap<FieldPath, NodeId>,
    ) {
        let mut parent = self.root;
        for (depth, segment) in (1..).zip(path.segments()) {
            let so_far = path.head(depth);
            if let Some(&node) = unshared.get(&so_far) {
                parent = node;
                continue;
            }
            let types = path.segments().get(depth).map_or(types, holder_of);
            let node = match segment {
                Segment::Member(name) => self.unshare_member(parent, name, types),
                Segment::Items => self.unshare_items(parent, types),
            };
            let Some(node) = node else {
                return;
            };
            unshared.insert(so_far, node);
            parent = node;
        }
    }

    /// Gives the member a node of its own: a copy if it is declared, or else a new one of these
    /// types. Gives `None` if the parent allows no such member.
    fn unshare_member(&mut self, parent: NodeId, name: &str, types: Types) -> Option<NodeId> {
        let object = self.node(parent).object?;
        let member = match self.object(object).get(name).copied() {
            Some(declared) => Member {
                node: self.copy_node(declared.node),
                ..declared
            },
            None if self.node(parent).is_open() => Member {
                node: self.add_seen_node(types),
                required: false,
            },
            None => return None,
        };
        self.objects[object.0].insert(name.to_owned(), member);
        Some(member.node)
    }

    /// The same for the items of a list.
    fn unshare_items(&mut self, list: NodeId, types: Types) -> Option<NodeId> {
        let node = match self.node(list).items {
            Some(declared) => self.copy_node(declared),
            None if self.node(list).types.has(JsonType::Array) => self.add_seen_node(types),
            None => return None,
        };
        self.nodes[list.0].items = Some(node);
        Some(node)
    }

    /// A copy with members of its own.
    fn copy_node(&mut self, id: NodeId) -> NodeId {
        let original = self.node(id).clone();
        let members = original.object.map(|object| self.object(object).clone());
        let object = self.add_object(members.unwrap_or_default());
        self.add_node(Node {
            object: Some(object),
            copy_of: original.object,
            ..original
        })
    }

    fn add_seen_node(&mut self, shown: Types) -> NodeId {
        // Samples prove little: a null may stand for anything, and a whole number for any number.
        let types = match shown.without_null() {
            Types::NONE => Types::ANY,
            _ if shown == Types::ANY => shown,
            types if types.has(JsonType::Integer) => types | JsonType::Number.into(),
            types => types,
        };
        let object = self.add_object(MemberMap::new());
        self.add_node(Node {
            types,
            values: None,
            description: None,
            closed: false,
            has_lost_reference: false,
            object: Some(object),
            copy_of: None,
            items: None,
            subschema: None,
        })
    }
}

fn holder_of(segment: &Segment) -> Types {
    match segment {
        Segment::Member(_) => JsonType::Object.into(),
        Segment::Items => JsonType::Array.into(),
    }
}

impl Observed {
    /// Looks at all the values that lie at one path together, so that a long list costs one path for
    /// each of its fields, and not one for each item.
    fn add(&mut self, path: &FieldPath, values: &[InResult], field: Option<Field>) {
        let declared = field.filter(|field| !field.is_seen());
        if values.is_empty() || self.seen.len() >= MAX_FIELDS {
            return;
        }
        self.reached.insert(path.clone());
        if declared.is_none() {
            let types = self.seen.entry(path.clone()).or_insert(Types::NONE);
            for (_, value) in values {
                *types = *types | JsonType::of(value).into();
            }
        }
        self.add_members(path, values, declared);
        if declared.is_none_or(|field| field.node.types.has(JsonType::Array)) {
            let mut items = Vec::new();
            for &(result, value) in values {
                items.extend(
                    value
                        .as_array()
                        .into_iter()
                        .flatten()
                        .map(|item| (result, item)),
                );
            }
            self.add(&path.items(), &items, declared.and_then(Field::items));
        }
    }

    fn add_members(&mut self, path: &FieldPath, values: &[InResult], declared: Option<Field>) {
        let mut members: BTreeMap<&str, Vec<InResult>> = BTreeMap::new();
        let mut results_with_members = BTreeSet::new();
        for &(result, value) in values {
            for (name, member) in value.as_object().into_iter().flatten() {
                members.entry(name).or_default().push((result, member));
                results_with_members.insert(result);
            }
        }
        let is_shared = |found: &Vec<InResult>| {
            found.chunk_by(|one, next| one.0 == next.0).count() == results_with_members.len()
        };
        if members.len() > MOST_NAMES || !members.is_empty() && !members.values().any(is_shared) {
            self.varying.insert(path.clone());
        }
        let is_open = declared.is_none_or(Field::is_open);
        for (name, found) in members {
            let member = declared.and_then(|field| field.member(name));
            if is_spellable(name) && (is_open || member.is_some()) {
                let inner = path.child(name);
                self.add(&inner, &found, member);
                if found.len() < values.len() {
                    self.optional.insert(inner);
                }
            }
        }
    }
}
