//! The schema of all that [`Field::fit`] lets through, which is all that can be promised of a value.

use serde_json::{Map, Value};

use super::{Field, ObjectId};
use crate::json::to_value;
use crate::schema::{JsonType, Types};

/// How many subschemas describe one field, and how deep they go. What lies beyond is left open.
const MOST_SUBSCHEMAS: usize = 2000;
const DEEPEST: usize = 16;
/// A longer list of values is not worth a place in a model's context.
const MOST_EXAMPLES: usize = 50;

impl Field<'_> {
    /// It has types and descriptions, and no references. Listed values become `examples`, since
    /// nothing holds a result to them.
    pub fn promised_schema(self) -> Value {
        // Going less deep everywhere is fairer to the members than cutting off the last ones.
        let as_deep_as_fits = |depth| PromiseWriter::default().write(self, depth);
        (0..=DEEPEST)
            .rev()
            .find_map(as_deep_as_fits)
            .unwrap_or_else(|| Map::new().into())
    }

    fn promised_keywords(self) -> Map<String, Value> {
        let mut types = self.node.types;
        if self.is_seen() {
            types = types | JsonType::Null.into();
        }
        let mut keywords = Map::new();
        if types != Types::ANY && types != Types::NONE {
            keywords.insert("type".to_owned(), to_value(types));
        }
        if let Some(description) = &self.node.description {
            keywords.insert("description".to_owned(), description.as_ref().into());
        }
        let listed = self.node.values.as_deref();
        if let Some(values) = listed.filter(|values| values.len() <= MOST_EXAMPLES) {
            keywords.insert("examples".to_owned(), values.into());
        }
        keywords
    }
}

#[derive(Default)]
struct PromiseWriter {
    written: usize,
    /// The objects that are being written. One that holds itself is left open the second time.
    on_the_path: Vec<ObjectId>,
}

impl PromiseWriter {
    /// None if it takes too many subschemas.
    fn write(&mut self, field: Field, depth: usize) -> Option<Value> {
        self.written += 1;
        if self.written > MOST_SUBSCHEMAS {
            return None;
        }
        let mut keywords = field.promised_keywords();
        if depth == 0 {
            return Some(keywords.into());
        }
        if let Some(items) = field.items() {
            keywords.insert("items".to_owned(), self.write(items, depth - 1)?);
        }
        let members = self.members(field, depth - 1)?;
        if !members.is_empty() {
            keywords.insert("properties".to_owned(), members.into());
        }
        Some(keywords.into())
    }

    fn members(&mut self, field: Field, depth: usize) -> Option<Map<String, Value>> {
        let mut members = Map::new();
        let Some(object) = field
            .object_id()
            .filter(|id| !self.on_the_path.contains(id))
        else {
            return Some(members);
        };
        self.on_the_path.push(object);
        for (name, member) in field.members() {
            members.insert(name.to_owned(), self.write(member, depth)?);
        }
        self.on_the_path.pop();
        Some(members)
    }
}
