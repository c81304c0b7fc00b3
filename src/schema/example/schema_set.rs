//! The schemas that one value must fit all at once.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use crate::json::text_at;
use crate::schema::keywords::{list_at, listed_values, required};
use crate::schema::reference::follow;
use crate::schema::{Types, validate};

/// References and `allOf` are followed until there are this many schemas.
const MAX_GATHERED: usize = 192;

/// Where several of the schemas set the same bound, the first is taken, not the tightest.
#[derive(Clone, Default)]
pub struct SchemaSet<'a> {
    schemas: Vec<&'a Value>,
    /// The unions from which a branch is yet to be chosen.
    unions: Vec<&'a [Value]>,
}

impl<'a> SchemaSet<'a> {
    /// Adds these schemas and all that they lead to through references and `allOf`.
    pub fn gather(&mut self, root: &'a Value, mut pending: Vec<&'a Value>) {
        while self.schemas.len() <= MAX_GATHERED
            && let Some(schema) = pending.pop()
        {
            if self
                .schemas
                .iter()
                .any(|known| std::ptr::eq(*known, schema))
            {
                continue;
            }
            self.schemas.push(schema);
            if let Some(reference) = text_at(schema, "$ref")
                && let Some(referent) = follow(root, reference)
            {
                pending.push(referent.schema);
            }
            pending.extend(list_at(schema, "allOf"));
            for keyword in ["anyOf", "oneOf"] {
                let branches = list_at(schema, keyword);
                if !branches.is_empty() {
                    self.unions.push(branches);
                }
            }
        }
    }

    /// Takes out the branches of a union that is still open.
    pub fn take_union(&mut self) -> Option<&'a [Value]> {
        self.unions.pop()
    }

    pub fn count(&self) -> usize {
        self.schemas.len()
    }

    /// What each schema that has this keyword gives for it.
    pub fn values_of(&self, keyword: &str) -> impl Iterator<Item = &'a Value> {
        self.schemas
            .iter()
            .filter_map(move |schema| schema.get(keyword))
    }

    pub fn has(&self, keyword: &str) -> bool {
        self.values_of(keyword).next().is_some()
    }

    pub fn number(&self, keyword: &str) -> Option<f64> {
        self.values_of(keyword).find_map(Value::as_f64)
    }

    pub fn text(&self, keyword: &str) -> Option<&'a str> {
        self.values_of(keyword).find_map(Value::as_str)
    }

    pub fn types(&self) -> Types {
        let declared = self.schemas.iter().map(|schema| Types::declared(schema));
        declared.fold(Types::ANY, |all, types| all & types)
    }

    /// The first `const` or `enum`.
    pub fn listed_values(&self) -> Option<&'a [Value]> {
        self.schemas.iter().find_map(|schema| listed_values(schema))
    }

    /// The authors' own defaults and examples. Lists and objects are left out, because an example
    /// should show the members that the schema declares.
    pub fn suggested_values(&self) -> impl Iterator<Item = &'a Value> {
        self.schemas
            .iter()
            .flat_map(|schema| {
                schema
                    .get("default")
                    .into_iter()
                    .chain(list_at(schema, "examples"))
            })
            .filter(|value| !value.is_array() && !value.is_object())
    }

    pub fn allows(&self, value: &Value) -> bool {
        self.types().admits(value) && self.schemas.iter().all(|schema| keeps_to(schema, value))
    }

    pub fn required(&self) -> BTreeSet<&'a str> {
        self.schemas
            .iter()
            .flat_map(|schema| required(schema))
            .collect()
    }

    pub fn properties(&self) -> impl Iterator<Item = &'a Map<String, Value>> {
        self.values_of("properties").filter_map(Value::as_object)
    }

    pub fn member_schemas(&self, name: &str) -> Vec<&'a Value> {
        self.properties()
            .filter_map(|properties| properties.get(name))
            .collect()
    }

    pub fn is_closed(&self) -> bool {
        self.values_of("additionalProperties")
            .any(|others| others == false)
    }

    /// The schemas for the item at this index of a list.
    pub fn item_schemas(&self, index: usize) -> Vec<&'a Value> {
        match self.tuple_items().get(index) {
            Some(own) => vec![own],
            None => self
                .values_of("items")
                .filter(|items| !items.is_array())
                .collect(),
        }
    }

    /// The schemas of the leading items. Drafts before 2020-12 list them under `items`.
    fn tuple_items(&self) -> &'a [Value] {
        self.schemas
            .iter()
            .flat_map(|schema| [list_at(schema, "prefixItems"), list_at(schema, "items")])
            .find(|list| !list.is_empty())
            .unwrap_or_default()
    }
}

/// Whether the value is within the schema's list of values and its bounds.
fn keeps_to(schema: &Value, value: &Value) -> bool {
    if listed_values(schema).is_some_and(|listed| !listed.contains(value)) {
        return false;
    }
    // Validation is slow, so it runs only where there is a bound to break. A schema with a
    // reference cannot be checked apart from its document.
    let needs_check = !value.is_null() && has_bounds(schema) && schema.get("$ref").is_none();
    !needs_check || validate(schema, value).is_ok()
}

/// Whether a schema limits a value by more than its type and a list of values.
fn has_bounds(schema: &Value) -> bool {
    let is_bound = |keyword: &String| {
        keyword.starts_with("min")
            || keyword.starts_with("max")
            || keyword == "required"
            || keyword == "pattern"
    };
    schema
        .as_object()
        .is_some_and(|keywords| keywords.keys().any(is_bound))
}
