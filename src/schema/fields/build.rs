//! Builds the graph of fields from a schema, breadth first.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use fnv::{FnvBuildHasher, FnvHashMap};
use indexmap::IndexSet;
use serde_json::Value;

use super::{Fields, MAX_FIELDS, Member, MemberMap, Node, NodeId, ObjectId};
use crate::problem::{Result, problem};
use crate::schema::is_spellable;
use crate::schema::reader::{Constraints, ObjectConstraints, SchemaReader, SubschemaId};

/// The items of a list take a node without being a field.
const MAX_NODES: usize = 2 * MAX_FIELDS;

impl Fields {
    pub fn read(schema: &Value) -> Result<Self> {
        FieldsBuilder::new(schema).build()
    }
}

struct FieldsBuilder<'a> {
    reader: SchemaReader<'a>,
    fields: Fields,
    /// The subschemas that get a node. A subschema's position here is the id of its node, so a
    /// member can point to a node that is yet to be built.
    queue: IndexSet<SubschemaId, FnvBuildHasher>,
    /// The objects built so far. The reader keeps each one alive, so no address is used twice.
    objects: FnvHashMap<*const ObjectConstraints<'a>, ObjectId>,
    /// One copy of each description, however many references lead to it.
    descriptions: FnvHashMap<*const str, Arc<str>>,
    field_count: usize,
}

impl<'a> FieldsBuilder<'a> {
    fn new(schema: &'a Value) -> Self {
        Self {
            reader: SchemaReader::new(schema),
            fields: Fields {
                root: NodeId(0),
                nodes: Vec::new(),
                objects: Vec::new(),
                subschemas: Vec::new(),
                lost_references: BTreeSet::new(),
                unspellable: BTreeSet::new(),
            },
            queue: IndexSet::from_iter([SubschemaId::ROOT]),
            objects: FnvHashMap::default(),
            descriptions: FnvHashMap::default(),
            field_count: 0,
        }
    }

    fn build(mut self) -> Result<Fields> {
        while let Some(&subschema) = self.queue.get_index(self.fields.nodes.len()) {
            let constraints = self.reader.constraints(subschema);
            let object = constraints
                .object
                .as_ref()
                .map(|object| self.object(object));
            self.check_size()?;
            let node = self.node(subschema, constraints, object);
            self.fields.add_node(node);
        }
        self.fields.subschemas = self.reader.into_subschemas();
        Ok(self.fields)
    }

    fn check_size(&self) -> Result<()> {
        if self.field_count > MAX_FIELDS
            || self.queue.len() > MAX_NODES
            || self.reader.is_exhausted()
        {
            return Err(
                problem!("has more fields than the limit of 100,000").next("Trim the schema.")
            );
        }
        Ok(())
    }

    fn enqueue(&mut self, subschema: SubschemaId) -> NodeId {
        let (position, _) = self.queue.insert_full(subschema);
        NodeId(position)
    }

    fn object(&mut self, object: &Rc<ObjectConstraints<'a>>) -> ObjectId {
        if let Some(&built) = self.objects.get(&Rc::as_ptr(object)) {
            return built;
        }
        let mut members = MemberMap::new();
        for (&name, &subschema) in &object.members {
            if !is_spellable(name) {
                self.fields.unspellable.insert(name.to_owned());
                continue;
            }
            let member = Member {
                node: self.enqueue(subschema),
                required: object.required.contains(name),
            };
            members.insert(name.to_owned(), member);
        }
        self.field_count += members.len();
        let id = self.fields.add_object(members);
        self.objects.insert(Rc::as_ptr(object), id);
        id
    }

    fn node(
        &mut self,
        subschema: SubschemaId,
        constraints: Constraints<'a>,
        object: Option<ObjectId>,
    ) -> Node {
        if let Some(reference) = constraints.lost_reference {
            self.fields.lost_references.insert(reference.to_owned());
        }

        Node {
            types: constraints.types,
            description: self.description(&constraints),
            values: constraints.values,
            closed: constraints.closed,
            has_lost_reference: constraints.lost_reference.is_some(),
            object,
            copy_of: None,
            items: constraints.items.map(|items| self.enqueue(items)),
            subschema: Some(subschema),
        }
    }

    fn description(&mut self, constraints: &Constraints<'a>) -> Option<Arc<str>> {
        let text = constraints.description?;

        let shared = self.descriptions.entry(text).or_insert_with(|| text.into());
        Some(shared.clone())
    }
}
