//! The fields of a schema, as a graph that is walked like a tree.

mod seen;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

pub use seen::Seen;
use serde_json::Value;

use super::path::{FieldPath, is_spellable};
use super::reader::{Facts, Reader, Term, TermId};
use super::types::{JsonType, Types};
use crate::json::brief;
use crate::problem::{Result, problem};
use crate::text::some_of;

const MAX_FIELDS: usize = 100_000;
/// Merging visits a field once for each union or `allOf` around it.
pub(super) const MAX_WORK: usize = 20 * MAX_FIELDS;

/// How much of a schema to read. Listing a catalog needs far less than reviewing it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Everything,
    /// Nested objects, but not what lists hold, and only the descriptions of flags.
    Objects,
    /// Only the names at the top level.
    Names,
}

#[derive(Debug, Clone)]
pub struct Fields {
    root: usize,
    nodes: Vec<Node>,
    objects: Vec<BTreeMap<String, Member>>,
    pub(super) terms: Vec<Term>,
    /// References that lead nowhere or to another document.
    pub lost_references: BTreeSet<String>,
    /// Names that no wf path can spell. They are left out of the tree.
    pub unspellable: BTreeSet<String>,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub types: Types,
    values: Option<Arc<[Value]>>,
    pub description: Option<Arc<str>>,
    /// Only the declared members are allowed.
    pub closed: bool,
    lost: bool,
    object: Option<usize>,
    /// The object that this one was copied from to take seen members.
    copy_of: Option<usize>,
    items: Option<usize>,
    /// None for a field that only a sample showed.
    pub(super) term: Option<TermId>,
}

#[derive(Debug, Clone, Copy)]
struct Member {
    node: usize,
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
    pub fn read(schema: &Value, extent: Extent) -> Result<Self> {
        let mut reader = Reader::new(schema);
        let mut fields = Self {
            root: 0,
            nodes: Vec::new(),
            objects: Vec::new(),
            terms: Vec::new(),
            lost_references: BTreeSet::new(),
            unspellable: BTreeSet::new(),
        };
        // A node's index is its term's position here.
        let mut queue = indexmap::IndexSet::from([0]);
        let mut objects = HashMap::new();
        let mut descriptions: HashMap<*const str, Arc<str>> = HashMap::new();
        let mut expanded = 0;
        while let Some(&term) = queue.get_index(fields.nodes.len()) {
            let facts = if extent == Extent::Names && term != 0 {
                Facts::of(Types::ANY)
            } else {
                reader.facts(term, 0)
            };
            let object = facts.object.as_ref().map(|object| {
                *objects.entry(Rc::as_ptr(object)).or_insert_with(|| {
                    let mut members = BTreeMap::new();
                    for (&name, &term) in &object.members {
                        if is_spellable(name) {
                            let member = Member {
                                node: queue.insert_full(term).0,
                                required: object.required.contains(name),
                            };
                            members.insert(name.to_owned(), member);
                        } else {
                            fields.unspellable.insert(name.to_owned());
                        }
                    }
                    expanded += members.len();
                    fields.objects.push(members);
                    fields.objects.len() - 1
                })
            });
            if expanded > MAX_FIELDS || queue.len() > 2 * MAX_FIELDS || reader.work > MAX_WORK {
                return Err(
                    problem!("has more fields than the limit of 100,000").next("Trim the schema.")
                );
            }
            fields.lost_references.extend(facts.lost.map(str::to_owned));
            fields.nodes.push(Node {
                types: facts.types,
                values: facts.values,
                description: facts
                    .description
                    .filter(|_| extent == Extent::Everything || facts.types.is(JsonType::Boolean))
                    .map(|text| {
                        descriptions
                            .entry(text)
                            .or_insert_with(|| text.into())
                            .clone()
                    }),
                closed: facts.closed,
                lost: facts.lost.is_some(),
                object,
                copy_of: None,
                items: facts.items.map(|term| {
                    if extent == Extent::Everything {
                        queue.insert_full(term).0
                    } else {
                        0
                    }
                }),
                term: Some(term),
            });
        }
        fields.terms = reader.terms;
        Ok(fields)
    }

    pub fn root(&self) -> Field<'_> {
        Field {
            fields: self,
            node: &self.nodes[self.root],
            required: true,
            always: true,
            is_root: true,
        }
    }

    pub fn get(&self, path: &FieldPath) -> Option<Field<'_>> {
        path.names()
            .iter()
            .try_fold(self.root(), |field, name| field.member(name))
    }

    /// The deepest known field on the way to `path`, and its depth.
    pub fn deepest(&self, path: &FieldPath) -> (Field<'_>, usize) {
        let mut found = (self.root(), 0);
        for name in path.names() {
            match found.0.member(name) {
                Some(member) => found = (member, found.1 + 1),
                None => break,
            }
        }
        found
    }
}

impl Node {
    /// Every value that the field can take, where the schema lists them. Null may be left out.
    pub fn values(&self) -> Option<&[Value]> {
        static BOOLEANS: [Value; 2] = [Value::Bool(true), Value::Bool(false)];
        self.values
            .as_deref()
            .or(self.types.is(JsonType::Boolean).then_some(&BOOLEANS[..]))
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
            node: &self.fields.nodes[member.node],
            required: member.required,
            always,
            is_root: false,
            ..self
        }
    }

    fn object(self) -> Option<&'a BTreeMap<String, Member>> {
        self.node.object.map(|object| &self.fields.objects[object])
    }

    pub fn member(self, name: &str) -> Option<Self> {
        self.object()?.get(name).map(|&member| self.reach(member))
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
        self.node.items.map(|node| {
            self.reach(Member {
                node,
                required: true,
            })
        })
    }

    /// Equal for two fields whose members come from the same schema.
    pub fn identity(self) -> Option<usize> {
        self.node.copy_of.or(self.node.object)
    }

    /// Whether it can be an object with members that are not declared.
    pub fn is_open(self) -> bool {
        self.node.is_open()
    }

    /// Whether only a sample showed it.
    pub fn is_seen(self) -> bool {
        self.node.term.is_none()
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

    /// `boolean`, `array of string`, `string or null`.
    pub fn type_name(self) -> String {
        match self.items().map(Self::types) {
            _ if self.node.lost && self.types() == Types::ANY => "unknown".to_owned(),
            Some(item) if self.types() == JsonType::Array.into() && item != Types::ANY => {
                format!("array of {item}")
            }
            _ => self.types().to_string(),
        }
    }

    /// The type, the listed values, and whether it may be absent.
    pub fn summary(self) -> String {
        let mut summary = self.type_name();
        if let Some(values) = self
            .node
            .values
            .as_ref()
            .filter(|_| !self.types().is(JsonType::Boolean))
        {
            summary += &format!(" ({})", some_of(values.iter().map(brief), 8));
        }
        if self.is_seen() {
            summary += ", seen in a sample";
        }
        if !self.always {
            summary += ", may be absent";
        }
        summary
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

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
            ]}),
            Extent::Everything,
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
            }),
            Extent::Everything,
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
        let fields = Fields::read(&schema, Extent::Everything).unwrap();
        let mut seen = Seen::new();
        fields.observe(
            &json!({"a": {"id": 1, "page": {"more": true}}, "shut": {"x": 1}}),
            &mut seen,
        );
        let fields = fields.with_seen(&seen);
        assert_eq!(
            summary(&fields, "a.page.more"),
            "boolean, seen in a sample, may be absent"
        );
        assert!(fields.get(&FieldPath::parse("b.page").unwrap()).is_none());
        assert!(fields.get(&FieldPath::parse("shut.x").unwrap()).is_none());
    }
}
