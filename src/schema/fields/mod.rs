//! The fields of a schema, as a graph that is walked like a tree.
//!
//! References let many paths lead to one subschema, or even back to it, so the tree can be huge or
//! endless. Each subschema is therefore one [`Node`], and a [`Field`] adds what depends on the path.

mod build;
mod fit;
mod outline;
mod promise;
mod seen;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use fit::WrongType;
pub use outline::Outline;
pub use seen::{Observed, Seen};
use serde_json::Value;

use super::path::{FieldPath, Segment};
use super::reader::{Subschema, SubschemaId};
use super::types::{JsonType, Types};

const MAX_FIELDS: usize = 100_000;

#[derive(Debug, Clone)]
pub struct Fields {
    root: NodeId,
    nodes: Vec<Node>,
    objects: Vec<MemberMap>,
    subschemas: Vec<Subschema>,
    /// References that lead nowhere or to another document.
    pub lost_references: BTreeSet<String>,
    /// Names that no field path can spell. They are left out of the tree.
    pub unspellable: BTreeSet<String>,
}

#[derive(Debug, Clone, Copy)]
struct NodeId(usize);

/// Names one set of members. Several nodes can have the same one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ObjectId(usize);

type MemberMap = BTreeMap<String, Member>;

/// What one subschema allows, by whichever path it is reached.
#[derive(Debug, Clone)]
pub struct Node {
    pub types: Types,
    values: Option<Arc<[Value]>>,
    pub description: Option<Arc<str>>,
    /// Only the declared members are allowed.
    pub closed: bool,
    has_lost_reference: bool,
    object: Option<ObjectId>,
    /// The object that this one was copied from to take seen members.
    copy_of: Option<ObjectId>,
    /// None unless the items of a list are declared.
    items: Option<NodeId>,
    /// None for a field that only a sample showed.
    pub(super) subschema: Option<SubschemaId>,
}

#[derive(Debug, Clone, Copy)]
struct Member {
    node: NodeId,
    required: bool,
}

/// A node, as reached by one path.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    fields: &'a Fields,
    pub node: &'a Node,
    /// Whether its parent must have it.
    pub required: bool,
    /// Whether every valid document has it.
    pub always: bool,
    is_root: bool,
}

impl Fields {
    pub fn root(&self) -> Field<'_> {
        Field {
            fields: self,
            node: self.node(self.root),
            required: true,
            always: true,
            is_root: true,
        }
    }

    pub fn get(&self, path: &FieldPath) -> Option<Field<'_>> {
        path.segments().iter().try_fold(self.root(), Field::inner)
    }

    /// As much of `path` as leads to a known field.
    pub fn known_part(&self, path: &FieldPath) -> FieldPath {
        let mut field = self.root();
        for (depth, segment) in path.segments().iter().enumerate() {
            match field.inner(segment) {
                Some(inner) => field = inner,
                None => return path.head(depth),
            }
        }
        path.clone()
    }

    pub(super) fn subschema(&self, id: SubschemaId) -> Option<&Subschema> {
        self.subschemas.get(id.index())
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }

    fn object(&self, id: ObjectId) -> &MemberMap {
        &self.objects[id.0]
    }

    fn add_node(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() - 1)
    }

    fn add_object(&mut self, members: MemberMap) -> ObjectId {
        self.objects.push(members);
        ObjectId(self.objects.len() - 1)
    }
}

impl Node {
    /// Every value that the field can take, where the schema lists them. Null may be left out.
    pub fn values(&self) -> Option<&[Value]> {
        static BOOLEANS: [Value; 2] = [Value::Bool(true), Value::Bool(false)];
        match &self.values {
            Some(listed) => Some(listed),
            None if self.types.is(JsonType::Boolean) => Some(&BOOLEANS),
            None => None,
        }
    }

    fn is_open(&self) -> bool {
        self.types.has(JsonType::Object) && !self.closed
    }
}

impl<'a> Field<'a> {
    fn reach(self, member: Member) -> Self {
        // A result is always an object, whether or not its schema says so.
        let is_object = self.is_root || self.node.types == JsonType::Object.into();
        let always = self.always && is_object && member.required;
        Self {
            node: self.fields.node(member.node),
            required: member.required,
            always,
            is_root: false,
            ..self
        }
    }

    fn object(self) -> Option<&'a MemberMap> {
        self.node.object.map(|object| self.fields.object(object))
    }

    pub fn member(self, name: &str) -> Option<Self> {
        self.object()?.get(name).map(|&member| self.reach(member))
    }

    fn inner(self, segment: &Segment) -> Option<Self> {
        match segment {
            Segment::Member(name) => self.member(name),
            Segment::Items => self.items(),
        }
    }

    /// Sorted by name.
    pub fn members(self) -> impl DoubleEndedIterator<Item = (&'a str, Self)> {
        self.object()
            .into_iter()
            .flatten()
            .map(move |(name, &member)| (name.as_str(), self.reach(member)))
    }

    pub fn member_count(self) -> usize {
        self.object().map_or(0, BTreeMap::len)
    }

    pub fn items(self) -> Option<Self> {
        Some(self.reach(Member {
            node: self.node.items?,
            required: true,
        }))
    }

    /// Equal for two fields whose members come from the same schema.
    pub fn object_id(self) -> Option<ObjectId> {
        self.node.copy_of.or(self.node.object)
    }

    /// Whether it can be an object with members that are not declared.
    pub fn is_open(self) -> bool {
        self.node.is_open()
    }

    /// Whether only a sample showed it.
    pub fn is_seen(self) -> bool {
        self.node.subschema.is_none()
    }

    /// The types that the schema means: `properties` without a `type` means an object.
    pub fn types(self) -> Types {
        match self.node.types {
            Types::ANY if self.member_count() > 0 => JsonType::Object.into(),
            Types::ANY if self.node.items.is_some() => JsonType::Array.into(),
            types => types,
        }
    }

    pub fn is_nested(self) -> bool {
        let types = self.types();
        types != Types::ANY && (types.has(JsonType::Object) || types.has(JsonType::Array))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::schema::Start;

    fn summary(fields: &Fields, path: &str) -> String {
        fields
            .get(&FieldPath::parse(path).unwrap())
            .unwrap()
            .summary()
    }

    #[test]
    fn a_union_requires_what_every_branch_requires() {
        let fields = Fields::read(
            &json!({"oneOf": [
                {"properties": {"kind": {"const": "a"}, "id": {"type": "integer"}}, "required": ["kind", "id"]},
                {"properties": {"kind": {"const": "b"}, "id": {"type": "string"}}, "required": ["kind"]},
            ]})
        )
        .unwrap();
        assert_eq!(summary(&fields, "kind"), r#"string ("a", "b")"#);
        assert_eq!(summary(&fields, "id"), "integer or string, may be absent");
    }

    #[test]
    fn references_all_of_and_every_kind_of_null_are_read() {
        let fields = Fields::read(
            &json!({
                "allOf": [{"$ref": "#/definitions/a%20b"}, {"required": ["x", "y", "z", "lost", "same", "box"]}],
                "definitions": {"a b": {"properties": {
                    "x": {"anyOf": [{"type": "boolean"}, {"type": "null"}]},
                    "y": {"type": ["boolean", "null"]},
                    "z": {"type": "boolean", "nullable": true},
                    "lost": {"$ref": "https://example.com/x.json"},
                    "same": {"$ref": "#/definitions/a%20b/properties/y"},
                    "box": {"type": ["object", "null"], "properties": {"n": {"type": "number"}}, "required": ["n"]},
                }}},
            })
        )
        .unwrap();
        for name in ["x", "y", "z", "same"] {
            assert_eq!(summary(&fields, name), "boolean or null");
        }
        assert_eq!(summary(&fields, "lost"), "unknown");
        assert_eq!(summary(&fields, "box.n"), "number, may be absent");
    }

    #[test]
    fn seen_fields_join_one_path_only() {
        let shared = json!({"$ref": "#/$defs/open"});
        let schema = json!({"properties": {"a": shared, "b": shared, "shut": {"additionalProperties": false}}, "$defs": {"open": {"properties": {"id": {}}}}});
        let fields = Fields::read(&schema).unwrap();
        let mut observed = Observed::default();
        fields.observe(
            Start::Output,
            &[&json!({"a": {"id": 1, "page": {"more": true}}, "shut": {"x": 1}})],
            &mut observed,
        );
        let fields = fields.with_seen(Start::Output, &observed.seen);
        assert_eq!(summary(&fields, "a.page.more"), "boolean, seen in a sample");
        assert!(fields.get(&FieldPath::parse("b.page").unwrap()).is_none());
        assert!(fields.get(&FieldPath::parse("shut.x").unwrap()).is_none());
    }
}
