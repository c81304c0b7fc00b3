//! Works out what a schema allows, through references, `allOf` and unions.
//!
//! Each subschema is read once, however many references lead to it, so the cost follows the size
//! of the document and not of the tree that it describes.

mod combine;
mod subschema;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use json_patch::jsonptr::Token;
use serde_json::{Map, Value};
pub use subschema::{Combination, Subschema, SubschemaId};
use subschema::{Combinator, SubschemaSource, SubschemaTable};

use super::keywords::listed_values;
use super::reference::follow;
use super::types::{JsonType, Types};

/// How far a chain of references and combinations is followed before it counts as unknown.
const MAX_CHAIN: usize = 128;
/// How many members may be visited in merging objects. A member is visited once for each union or
/// `allOf` around it, so this is well above the limit on fields.
const MAX_MERGE_WORK: usize = 2_000_000;

/// What a subschema allows, as far as a tree of fields shows it.
#[derive(Clone)]
pub struct Constraints<'a> {
    pub types: Types,
    /// Every value allowed, if the schema lists them.
    pub values: Option<Arc<[Value]>>,
    pub description: Option<&'a str>,
    /// Shared by all the subschemas that lead to the same object, which is how cycles are noticed.
    pub object: Option<Rc<ObjectConstraints<'a>>>,
    /// Only the declared members are allowed.
    pub closed: bool,
    pub items: Option<SubschemaId>,
    pub lost_reference: Option<&'a str>,
}

#[derive(Default)]
pub struct ObjectConstraints<'a> {
    pub members: BTreeMap<&'a str, SubschemaId>,
    pub required: BTreeSet<&'a str>,
}

impl Constraints<'_> {
    pub fn anything() -> Self {
        Self::of_types(Types::ANY)
    }

    fn of_types(types: Types) -> Self {
        Self {
            types,
            values: None,
            description: None,
            object: None,
            closed: false,
            items: None,
            lost_reference: None,
        }
    }

    /// Narrows the types to those of the values, and the values to those of the types.
    fn limit_to(&mut self, values: &[Value]) {
        let mut listed_types = Types::NONE;
        for value in values {
            listed_types = listed_types | JsonType::of(value).into();
        }
        self.types = self.types & listed_types;
        let admitted = values.iter().filter(|value| self.types.admits(value));
        self.values = Some(admitted.cloned().collect());
    }
}

/// What the keywords of one subschema say, before they are weighed against each other.
struct KeywordsRead<'a> {
    own: Constraints<'a>,
    object: ObjectConstraints<'a>,
    listed: Option<&'a [Value]>,
    /// What `$ref`, `allOf` and the unions ask of the same value.
    in_place: Vec<Constraints<'a>>,
    /// OpenAPI's way to allow null.
    is_nullable: bool,
    has_pattern_properties: bool,
}

pub struct SchemaReader<'a> {
    root: &'a Value,
    subschemas: SubschemaTable<'a>,
    /// The constraints of the subschemas read so far, at the index of their ids.
    known: Vec<Option<Constraints<'a>>>,
    /// How many references and combinations are being followed at this moment.
    chain: usize,
    merge_work: usize,
}

impl<'a> SchemaReader<'a> {
    pub fn new(root: &'a Value) -> Self {
        Self {
            root,
            subschemas: SubschemaTable::new(root),
            known: Vec::new(),
            chain: 0,
            merge_work: 0,
        }
    }

    /// Whether merging has been given up, so that the constraints are incomplete.
    pub fn is_exhausted(&self) -> bool {
        self.merge_work > MAX_MERGE_WORK
    }

    pub fn into_subschemas(self) -> Vec<Subschema> {
        self.subschemas.finish()
    }

    pub fn constraints(&mut self, id: SubschemaId) -> Constraints<'a> {
        if let Some(Some(known)) = self.known.get(id.index()) {
            return known.clone();
        }
        if self.chain > MAX_CHAIN {
            return Constraints::anything();
        }
        // A schema that leads straight back to itself finds this there, and so the reading ends.
        self.remember(id, Constraints::anything());
        self.chain += 1;
        let constraints = match self.subschemas.source(id) {
            SubschemaSource::Written { schema, .. } => self.read_written(id, schema),
            SubschemaSource::Combined(combination) => self.read_combined(combination.clone()),
        };
        self.chain -= 1;
        self.remember(id, constraints.clone());
        constraints
    }

    fn remember(&mut self, id: SubschemaId, constraints: Constraints<'a>) {
        if self.known.len() <= id.index() {
            self.known.resize(id.index() + 1, None);
        }
        self.known[id.index()] = Some(constraints);
    }

    fn read_combined(&mut self, combination: Combination) -> Constraints<'a> {
        let ids = combination.parts.into_iter();
        let parts: Vec<_> = ids.map(|id| self.constraints(id)).collect();
        match combination.combinator {
            Combinator::AllOf => self.intersect(&parts),
            Combinator::AnyOf => self.unite(&parts),
        }
    }

    fn read_written(&mut self, id: SubschemaId, schema: &'a Value) -> Constraints<'a> {
        if schema == false {
            return Constraints::of_types(Types::NONE);
        }
        let mut read = self.read_keywords(id, schema);
        let mut constraints = read.own;
        if let Some(values) = read.listed {
            constraints.limit_to(values);
        }
        // Patterns let in members that are not declared, and only an object has members at all.
        if read.has_pattern_properties || !constraints.types.has(JsonType::Object) {
            constraints.closed = false;
        }
        if !read.object.members.is_empty() || !read.object.required.is_empty() {
            constraints.object = Some(Rc::new(read.object));
        }
        if !read.in_place.is_empty() {
            // The schema's own keywords go first, so that its description is the one shown.
            read.in_place.insert(0, constraints);
            constraints = self.intersect(&read.in_place);
        }
        if read.is_nullable {
            constraints.types = constraints.types | JsonType::Null.into();
        }
        constraints
    }

    /// Makes one pass, because most schemas have two or three keywords and looking each of these
    /// up would cost more.
    fn read_keywords(&mut self, id: SubschemaId, schema: &'a Value) -> KeywordsRead<'a> {
        let mut read = KeywordsRead {
            own: Constraints::anything(),
            object: ObjectConstraints::default(),
            listed: None,
            in_place: Vec::new(),
            is_nullable: false,
            has_pattern_properties: false,
        };
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            match (keyword.as_str(), value) {
                ("type", _) => read.own.types = Types::named(value),
                ("nullable", Value::Bool(true)) => read.is_nullable = true,
                ("const" | "enum", _) => read.listed = listed_values(schema),
                ("description", Value::String(text)) if !text.is_empty() => {
                    read.own.description = Some(text);
                }
                ("required", Value::Array(names)) => {
                    read.object.required = names.iter().filter_map(Value::as_str).collect();
                }
                ("properties", Value::Object(members)) => {
                    read.object.members = self.add_members(id, members);
                }
                ("additionalProperties" | "unevaluatedProperties", Value::Bool(false)) => {
                    read.own.closed = true;
                }
                ("patternProperties", _) => read.has_pattern_properties = true,
                ("items", Value::Object(_)) => {
                    read.own.items = Some(self.subschemas.add_child(id, ["items"], value));
                }
                ("$ref", Value::String(reference)) => match self.read_reference(reference) {
                    Some(referent) => read.in_place.push(referent),
                    None => read.own.lost_reference = Some(reference),
                },
                ("allOf", Value::Array(branches)) => {
                    read.in_place
                        .extend(self.read_branches(id, keyword, branches));
                }
                ("anyOf" | "oneOf", Value::Array(branches)) if !branches.is_empty() => {
                    let branches = self.read_branches(id, keyword, branches);
                    read.in_place.push(self.unite(&branches));
                }
                _ => {}
            }
        }
        read
    }

    /// Members get their ids here, and are read only when someone asks about them.
    fn add_members(
        &mut self,
        parent: SubschemaId,
        members: &'a Map<String, Value>,
    ) -> BTreeMap<&'a str, SubschemaId> {
        let with_id = |(name, schema): (&'a String, &'a Value)| {
            let name = name.as_str();
            (
                name,
                self.subschemas
                    .add_child(parent, ["properties", name], schema),
            )
        };
        members.iter().map(with_id).collect()
    }

    fn read_reference(&mut self, reference: &'a str) -> Option<Constraints<'a>> {
        let referent = follow(self.root, reference)?;
        let id = self
            .subschemas
            .add_written(referent.schema, |_| referent.pointer());
        Some(self.constraints(id))
    }

    fn read_branches(
        &mut self,
        parent: SubschemaId,
        keyword: &str,
        branches: &'a [Value],
    ) -> Vec<Constraints<'a>> {
        let mut read = Vec::with_capacity(branches.len());
        for (index, branch) in branches.iter().enumerate() {
            let steps = [Token::new(keyword), Token::from(index)];
            let id = self.subschemas.add_child(parent, steps, branch);
            read.push(self.constraints(id));
        }
        read
    }
}
