//! The subschemas that a value must fit all at once.

use std::collections::HashSet;

use serde_json::Value;

use crate::json::text_at;
use crate::schema::keywords::{list_at, listed_values};
use crate::schema::reference::follow;
use crate::schema::{JsonType, Types, validate_part};

#[derive(Clone, Default)]
pub struct Parts<'a> {
    /// With those that their `$ref` and `allOf` lead to.
    schemas: Vec<&'a Value>,
    /// The branches of each `anyOf` and `oneOf` among them of which none has been chosen yet.
    unions: Vec<&'a [Value]>,
}

impl<'a> Parts<'a> {
    pub fn of(schemas: impl IntoIterator<Item = &'a Value>, root: &'a Value) -> Self {
        let mut parts = Self::default();
        parts.add(schemas.into_iter().collect(), root);
        parts
    }

    fn add(&mut self, mut waiting: Vec<&'a Value>, root: &'a Value) {
        let mut known: HashSet<*const Value> = self.identity().into_iter().collect();
        while let Some(schema) = waiting.pop() {
            if !known.insert(schema) {
                continue;
            }
            self.schemas.push(schema);
            let unions = ["anyOf", "oneOf"].map(|keyword| list_at(schema, keyword));
            self.unions
                .extend(unions.into_iter().filter(|branches| !branches.is_empty()));
            waiting.extend(list_at(schema, "allOf"));
            let target = text_at(schema, "$ref").and_then(|to| follow(root, to));
            waiting.extend(target.map(|target| target.schema));
        }
    }

    pub fn identity(&self) -> Vec<*const Value> {
        self.iter().map(std::ptr::from_ref).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &'a Value> {
        self.schemas.iter().copied()
    }

    /// What each has under this keyword.
    pub fn under(&self, keyword: &str) -> impl Iterator<Item = &'a Value> {
        self.iter().filter_map(move |schema| schema.get(keyword))
    }

    pub fn allow_nothing(&self) -> bool {
        self.iter().any(|schema| *schema == false)
    }

    pub fn can_be(&self, kind: JsonType) -> bool {
        self.under("type")
            .all(|names| Types::named(names).has(kind))
    }

    /// All the values that can fit, and perhaps more.
    pub fn listed(&self) -> Option<&'a [Value]> {
        self.iter().find_map(listed_values)
    }

    pub fn admit(&self, value: &Value, root: &Value) -> bool {
        self.iter()
            .all(|schema| validate_part(root, schema, value).is_ok())
    }

    /// These parts once for each branch of one of their unions. None if they have no union.
    pub fn branches(&self, root: &'a Value) -> Option<Vec<Self>> {
        let mut rest = self.clone();
        let union = rest.unions.pop()?;
        let with = |branch| {
            let mut parts = rest.clone();
            parts.add(vec![branch], root);
            parts
        };
        Some(union.iter().map(with).collect())
    }
}
