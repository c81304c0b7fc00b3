//! Adds the fields that samples show to those that a schema declares.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::{Field, Fields, ListItems, MAX_FIELDS, Member, MemberMap, Node, NodeId};
use crate::schema::{FieldPath, JsonType, Types, is_spellable};

/// Fields that a schema leaves open and a sample showed.
pub type Seen = BTreeMap<FieldPath, JsonType>;

/// A part of a sample whose members are yet to be looked at.
struct SamplePart<'a> {
    path: FieldPath,
    value: &'a Value,
    /// What the schema declares at this path.
    declared: Option<Field<'a>>,
}

impl Fields {
    /// Adds to `seen` the members of `value` that the schema allows without declaring them.
    pub fn observe(&self, value: &Value, seen: &mut Seen) {
        let mut pending = vec![SamplePart {
            path: FieldPath::root(),
            value,
            declared: Some(self.root()),
        }];
        while let Some(parent) = pending.pop() {
            let Value::Object(members) = parent.value else {
                continue;
            };
            let is_open = parent.declared.is_none_or(Field::is_open);
            for (name, value) in members.iter().filter(|(name, _)| is_spellable(name)) {
                let path = parent.path.child(name);
                let member = parent.declared.and_then(|field| field.member(name));
                let declared = member.filter(|member| !member.is_seen());
                if declared.is_none() {
                    if !is_open || seen.len() >= MAX_FIELDS {
                        continue;
                    }
                    note_type(seen, &path, value);
                }
                pending.push(SamplePart {
                    path,
                    value,
                    declared,
                });
            }
        }
    }

    /// These fields and the seen ones, which are all optional.
    pub fn with_seen(&self, seen: &Seen) -> Self {
        let mut fields = self.clone();
        fields.root = fields.copy_node(fields.root);
        let mut unshared = HashMap::new();
        for (path, kind) in seen {
            fields.add_seen(path, *kind, &mut unshared);
        }
        fields
    }

    /// A node can be shared between paths, so each one on the way is copied before it changes.
    /// `unshared` has the nodes that belong to one path alone, and need no further copy.
    fn add_seen(
        &mut self,
        path: &FieldPath,
        kind: JsonType,
        unshared: &mut HashMap<FieldPath, NodeId>,
    ) {
        let mut parent = self.root;
        for (depth, name) in (1..).zip(path.names()) {
            let so_far = path.head(depth);
            if let Some(&node) = unshared.get(&so_far) {
                parent = node;
                continue;
            }
            let kind = if depth == path.depth() {
                kind
            } else {
                JsonType::Object
            };
            let Some(node) = self.unshare_member(parent, name, kind) else {
                return;
            };
            unshared.insert(so_far, node);
            parent = node;
        }
    }

    /// Gives the member a node of its own: a copy if it is declared, or else a new one of this
    /// type. Gives `None` if the parent allows no such member.
    fn unshare_member(&mut self, parent: NodeId, name: &str, kind: JsonType) -> Option<NodeId> {
        let object = self.node(parent).object?;
        let member = match self.object(object).get(name).copied() {
            Some(declared) => Member {
                node: self.copy_node(declared.node),
                ..declared
            },
            None if self.node(parent).is_open() => Member {
                node: self.add_seen_node(kind),
                required: false,
            },
            None => return None,
        };
        self.objects[object.0].insert(name.to_owned(), member);
        Some(member.node)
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

    fn add_seen_node(&mut self, kind: JsonType) -> NodeId {
        // One sample proves little: a null may stand for anything, and a whole number for any number.
        let types = match kind {
            JsonType::Null => Types::ANY,
            JsonType::Integer => JsonType::Number.into(),
            kind => kind.into(),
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
            items: ListItems::Undeclared,
            subschema: None,
        })
    }
}

/// A null says nothing of a field's type, so it does not replace what another sample showed.
fn note_type(seen: &mut Seen, path: &FieldPath, value: &Value) {
    let kind = seen.entry(path.clone()).or_insert(JsonType::Null);
    if !value.is_null() {
        *kind = JsonType::of(value);
    }
}
