//! Adds the fields that samples show to those that a schema declares.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::{Fields, MAX_FIELDS, Member, Node};
use crate::schema::{FieldPath, JsonType, Types, is_spellable};

/// Fields that a schema leaves open and a sample showed.
pub type Seen = BTreeMap<FieldPath, JsonType>;

impl Fields {
    /// Adds to `seen` the members of `value` that the schema allows without declaring them.
    pub fn observe(&self, value: &Value, seen: &mut Seen) {
        let mut pending = vec![(FieldPath::root(), Some(self.root()), value)];
        while let Some((path, field, value)) = pending.pop() {
            for (name, inner) in value
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(name, _)| is_spellable(name))
            {
                let member = field
                    .and_then(|field| field.member(name))
                    .filter(|member| !member.is_seen());
                if member.is_none() {
                    if field.is_some_and(|field| !field.is_open()) || seen.len() >= MAX_FIELDS {
                        continue;
                    }
                    let kind = seen.entry(path.child(name)).or_insert(JsonType::Null);
                    if !inner.is_null() {
                        *kind = JsonType::of(inner);
                    }
                }
                pending.push((path.child(name), member, inner));
            }
        }
    }

    /// These fields and the seen ones, which are all optional.
    pub fn with_seen(&self, seen: &Seen) -> Self {
        let mut fields = self.clone();
        // Nodes are shared between paths, so each one on the way is copied before it changes.
        let mut own: HashMap<FieldPath, usize> = HashMap::new();
        fields.root = fields.copy_node(fields.root);
        for (path, kind) in seen {
            let mut parent = fields.root;
            for (depth, name) in (1..).zip(path.names()) {
                if let Some(&node) = own.get(&path.head(depth)) {
                    parent = node;
                    continue;
                }
                let Some(object) = fields.nodes[parent].object else {
                    break;
                };
                let member = match fields.objects[object].get(name).copied() {
                    Some(member) => Member {
                        node: fields.copy_node(member.node),
                        ..member
                    },
                    None if !fields.nodes[parent].is_open() => break,
                    None => Member {
                        node: fields.seen_node(if depth == path.depth() {
                            *kind
                        } else {
                            JsonType::Object
                        }),
                        required: false,
                    },
                };
                fields.objects[object].insert(name.clone(), member);
                own.insert(path.head(depth), member.node);
                parent = member.node;
            }
        }
        fields
    }

    /// A copy with members of its own.
    fn copy_node(&mut self, index: usize) -> usize {
        let node = self.nodes[index].clone();
        self.objects.push(
            node.object
                .map(|object| self.objects[object].clone())
                .unwrap_or_default(),
        );
        self.nodes.push(Node {
            object: Some(self.objects.len() - 1),
            copy_of: node.object,
            ..node
        });
        self.nodes.len() - 1
    }

    fn seen_node(&mut self, kind: JsonType) -> usize {
        let types = match kind {
            JsonType::Null => Types::ANY,
            JsonType::Integer => JsonType::Number.into(),
            kind => kind.into(),
        };
        self.objects.push(BTreeMap::new());
        let object = Some(self.objects.len() - 1);
        self.nodes.push(Node {
            types,
            values: None,
            description: None,
            closed: false,
            lost: false,
            object,
            copy_of: None,
            items: None,
            term: None,
        });
        self.nodes.len() - 1
    }
}
