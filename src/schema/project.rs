//! Builds a new object schema out of another schema's fields, with the definitions they need.
//!
//! The result is written into saved patches, so its key order and definition names must not change.

use indexmap::{IndexMap, IndexSet};
use json_patch::jsonptr::{Pointer, PointerBuf};
use serde_json::{Map, Value, json};

use super::fields::{Field, Fields};
use super::keywords::{Applicator, DEFINITION_KEYWORDS};
use super::path::is_bare;
use super::reader::{Combination, Subschema, SubschemaId};
use super::reference::{Referent, follow};
use super::vocabulary::Applies;
use crate::text::slug;

/// Unions of intersections of unions deeper than this are written as "anything".
const MAX_COMBINED: usize = 6;

pub struct Projection<'a> {
    root: &'a Value,
    fields: &'a Fields,
    properties: Map<String, Value>,
    required: Vec<String>,
    /// What the copied references lead to, by its place in `root`.
    definitions: IndexMap<PointerBuf, CopiedDefinition<'a>>,
}

/// A subschema of the old document, and where it goes in the new one.
#[derive(Clone)]
struct CopiedDefinition<'a> {
    source: &'a Value,
    /// `$defs` or `definitions`.
    keyword: &'static str,
    name: String,
}

impl<'a> Projection<'a> {
    /// `fields` must have been read from `root`.
    pub fn new(root: &'a Value, fields: &'a Fields) -> Self {
        Self {
            root,
            fields,
            properties: Map::new(),
            required: Vec::new(),
            definitions: IndexMap::new(),
        }
    }

    /// Adds a property with the field's own schema. One that is not declared can be anything.
    pub fn keep(&mut self, name: &str, field: Option<Field>, required: bool) {
        let schema = match field.and_then(|field| field.node.subschema) {
            Some(id) => self.write_subschema(id, 0),
            None => anything(),
        };
        self.add(name, schema, required);
    }

    /// Sets a keyword such as `description` on a property that was added.
    pub fn annotate(&mut self, name: &str, keyword: &str, value: Option<Value>) {
        if let Some((schema, value)) = self.properties.get_mut(name).zip(value) {
            if !schema.is_object() {
                *schema = serde_json::json!({"allOf": [schema.take()]});
            }
            schema[keyword] = value;
        }
    }

    pub fn add(&mut self, name: &str, schema: Value, required: bool) {
        self.properties.insert(name.to_owned(), schema);
        if required {
            self.required.push(name.to_owned());
        }
    }

    pub fn finish(mut self) -> Value {
        let mut schema = json!({});
        if let Some(dialect) = self.root.get("$schema") {
            schema["$schema"] = dialect.clone();
        }
        schema["type"] = "object".into();
        schema["properties"] = std::mem::take(&mut self.properties).into();
        if !self.required.is_empty() {
            schema["required"] = std::mem::take(&mut self.required).into();
        }
        // Copying one definition can call for more, so the list grows while it is walked.
        let mut copied = 0;
        while let Some((_, definition)) = self.definitions.get_index(copied) {
            let CopiedDefinition {
                source,
                keyword,
                name,
            } = definition.clone();
            schema[keyword][name] = self.copy(source);
            copied += 1;
        }
        schema
    }

    fn write_subschema(&mut self, id: SubschemaId, depth: usize) -> Value {
        match self.fields.subschema(id) {
            Some(Subschema::Written(pointer)) => match pointer.resolve(self.root) {
                Ok(schema) => self.copy(schema),
                Err(_) => anything(),
            },
            Some(Subschema::Combined(combination)) if depth <= MAX_COMBINED => {
                self.write_combination(combination, depth)
            }
            _ => anything(),
        }
    }

    fn write_combination(&mut self, combination: &Combination, depth: usize) -> Value {
        let mut distinct = IndexSet::new();
        for &part in &combination.parts {
            distinct.insert(self.write_subschema(part, depth + 1));
        }
        let mut parts = Vec::from_iter(distinct);
        if parts.len() == 1 {
            return parts.remove(0);
        }
        Value::from_iter([(combination.combinator.keyword(), parts)])
    }

    /// A copy whose references point into the new document.
    fn copy(&mut self, schema: &'a Value) -> Value {
        let Value::Object(keywords) = schema else {
            return schema.clone();
        };
        let mut copy = Map::with_capacity(keywords.len());
        for (keyword, value) in keywords {
            if let Some(copied) = self.copy_keyword(keyword, value) {
                copy.insert(keyword.clone(), copied);
            }
        }
        copy.into()
    }

    /// Gives `None` for what is left out: lost references, and all that belongs to the old document.
    fn copy_keyword(&mut self, keyword: &str, value: &'a Value) -> Option<Value> {
        match keyword {
            "$id" | "$schema" | "$anchor" => None,
            "$ref" => self.redirect(value.as_str()?).map(Value::from),
            _ => match Applicator::of(keyword) {
                Some(applicator) if applicator.applies == Applies::Never => None,
                Some(applicator) => Some(applicator.map(value, |inner| self.copy(inner))),
                None => Some(value.clone()),
            },
        }
    }

    /// The reference as the new document spells it. Its target is noted for [`Self::finish`] to copy.
    fn redirect(&mut self, reference: &'a str) -> Option<String> {
        let referent = follow(self.root, reference)?;
        let number = self.definitions.len();
        let definition = self
            .definitions
            .entry(referent.pointer())
            .or_insert_with_key(|pointer| {
                CopiedDefinition::under_own_name(pointer, referent.schema)
                    .unwrap_or_else(|| CopiedDefinition::under_new_name(&referent, number))
            });
        let pointer = PointerBuf::from_tokens([definition.keyword, definition.name.as_str()]);
        Some(format!("#{pointer}"))
    }
}

impl<'a> CopiedDefinition<'a> {
    /// A top-level definition stays where it is, if its name needs no escaping in a reference.
    fn under_own_name(pointer: &Pointer, source: &'a Value) -> Option<Self> {
        if pointer.count() != 2 {
            return None;
        }
        let holder = pointer.first()?;
        let keyword = DEFINITION_KEYWORDS
            .into_iter()
            .find(|keyword| *keyword == holder.encoded())?;
        let name = pointer.last()?.decoded().into_owned();
        is_bare(&name).then_some(Self {
            source,
            keyword,
            name,
        })
    }

    /// The dot keeps a made-up name apart from the names that are kept, which have none.
    fn under_new_name(referent: &Referent<'a>, number: usize) -> Self {
        let stem = slug(referent.last_step().unwrap_or("root"));
        Self {
            source: referent.schema,
            keyword: "$defs",
            name: format!("{stem}.{number}"),
        }
    }
}

/// The schema that every value fits.
fn anything() -> Value {
    json!({})
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_only_the_definitions_needed_and_moves_other_targets() {
        let schema = json!({
            "properties": {
                "a": {"$ref": "#/$defs/A", "description": "kept"},
                "b": {"type": "string", "default": {"$ref": "data"}},
            },
            "$defs": {"A": {"items": {"$ref": "#/properties/b"}, "not": {"$ref": "#/gone"}}, "Unused": {}},
        });
        let fields = Fields::read(&schema).unwrap();
        let mut projection = Projection::new(&schema, &fields);
        projection.keep("x", fields.root().member("a"), true);
        let expected = json!({
            "type": "object",
            "properties": {"x": {"$ref": "#/$defs/A", "description": "kept"}},
            "required": ["x"],
            "$defs": {"A": {"items": {"$ref": "#/$defs/b.1"}, "not": {}}, "b.1": {"type": "string", "default": {"$ref": "data"}}},
        });
        assert_eq!(projection.finish(), expected);
    }
}
