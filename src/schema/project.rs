//! Builds a new object schema out of another schema's fields, with the definitions they need.

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::fields::{Field, Fields};
use super::keywords::{Applies, applicator, follow};
use super::path::is_bare;
use super::reader::{Term, TermId};
use crate::text::slug;

/// Unions of intersections of unions deeper than this are written as "anything".
const MAX_COMBINED: usize = 6;

pub struct Projection<'a> {
    root: &'a Value,
    fields: &'a Fields,
    properties: Map<String, Value>,
    required: Vec<String>,
    /// By pointer into `root`: the keyword and the name that a definition gets, and its source.
    definitions: IndexMap<String, (&'static str, String, &'a Value)>,
}

impl<'a> Projection<'a> {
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
        let schema = field
            .and_then(|field| field.node.term)
            .map_or_else(|| json!({}), |term| self.term(term, 0));
        self.add(name, schema, required);
    }

    pub fn add(&mut self, name: &str, schema: Value, required: bool) {
        self.properties.insert(name.to_owned(), schema);
        if required {
            self.required.push(name.to_owned());
        }
    }

    pub fn finish(mut self) -> Value {
        let mut schema = Map::new();
        if let Some(dialect) = self.root.get("$schema") {
            schema.insert("$schema".into(), dialect.clone());
        }
        schema.insert("type".into(), "object".into());
        schema.insert(
            "properties".into(),
            std::mem::take(&mut self.properties).into(),
        );
        if !self.required.is_empty() {
            schema.insert("required".into(), std::mem::take(&mut self.required).into());
        }
        // Copying one definition can call for more.
        let mut done = 0;
        while let Some((_, (home, name, source))) = self.definitions.get_index(done) {
            let (home, name, source) = (*home, name.clone(), *source);
            schema.entry(home).or_insert_with(|| json!({}))[name] = self.copy(source);
            done += 1;
        }
        schema.into()
    }

    fn term(&mut self, term: TermId, depth: usize) -> Value {
        let (keyword, parts) = match &self.fields.terms[term] {
            Term::At(pointer) => {
                return self
                    .root
                    .pointer(pointer)
                    .map_or_else(|| json!({}), |schema| self.copy(schema));
            }
            _ if depth > MAX_COMBINED => return json!({}),
            Term::All(parts) => ("allOf", parts),
            Term::Any(parts) => ("anyOf", parts),
        };
        let distinct: indexmap::IndexSet<Value> = parts
            .iter()
            .map(|&part| self.term(part, depth + 1))
            .collect();
        let mut distinct: Vec<Value> = distinct.into_iter().collect();
        if distinct.len() == 1 {
            distinct.remove(0)
        } else {
            Value::Object(Map::from_iter([(keyword.to_owned(), distinct.into())]))
        }
    }

    /// A copy whose references point into the new document. A lost reference is left out.
    fn copy(&mut self, schema: &Value) -> Value {
        let Value::Object(keywords) = schema else {
            return schema.clone();
        };
        let mut copy = Map::with_capacity(keywords.len());
        for (keyword, value) in keywords {
            let value = match (keyword.as_str(), applicator(keyword)) {
                ("$id" | "$schema" | "$anchor", _) => None,
                ("$ref", _) => value
                    .as_str()
                    .and_then(|reference| self.define(reference))
                    .map(Value::from),
                (_, Some(holder)) if holder.applies == Applies::Never => None,
                (_, Some(holder)) => Some(holder.map(value, |inner| self.copy(inner))),
                (_, None) => Some(value.clone()),
            };
            copy.extend(value.map(|value| (keyword.clone(), value)));
        }
        copy.into()
    }

    fn define(&mut self, reference: &str) -> Option<String> {
        let (pointer, source) = follow(self.root, reference)?;
        if !self.definitions.contains_key(&pointer) {
            let own = ["$defs", "definitions"].into_iter().find_map(|home| {
                let name = pointer
                    .strip_prefix('/')?
                    .strip_prefix(home)?
                    .strip_prefix('/')?;
                is_bare(name).then(|| (home, name.to_owned()))
            });
            // The dot keeps a made-up name apart from those that are kept.
            let made_up = || {
                (
                    "$defs",
                    format!(
                        "{}.{}",
                        slug(
                            pointer
                                .rsplit('/')
                                .next()
                                .filter(|last| !last.is_empty())
                                .unwrap_or("root")
                        ),
                        self.definitions.len()
                    ),
                )
            };
            let (home, name) = own.unwrap_or_else(made_up);
            self.definitions
                .insert(pointer.clone(), (home, name, source));
        }
        self.definitions
            .get(&pointer)
            .map(|(home, name, _)| format!("#/{home}/{name}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Extent;

    #[test]
    fn takes_only_the_definitions_needed_and_moves_other_targets() {
        let schema = json!({
            "properties": {
                "a": {"$ref": "#/$defs/A", "description": "kept"},
                "b": {"type": "string", "default": {"$ref": "data"}},
            },
            "$defs": {"A": {"items": {"$ref": "#/properties/b"}, "not": {"$ref": "#/gone"}}, "Unused": {}},
        });
        let fields = Fields::read(&schema, Extent::Everything).unwrap();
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
