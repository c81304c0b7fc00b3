//! Where subschemas live inside a schema, and what a reference points to.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use serde_json::Value;

/// What a keyword's subschemas are applied to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Applies {
    /// The value itself.
    InPlace,
    /// The member with the subschema's own name.
    Named,
    /// Any member of an object.
    Members,
    /// Any key of an object.
    Keys,
    /// Any item of a list.
    Items,
    /// Nothing, until a reference points there.
    Never,
}

/// A keyword that holds subschemas.
#[derive(Clone, Copy)]
pub struct Applicator {
    pub applies: Applies,
    /// The keyword's value is a map of schemas, not one schema or a list of them.
    pub is_map: bool,
}

pub fn applicator(keyword: &str) -> Option<Applicator> {
    let (applies, is_map) = match keyword {
        "allOf" | "anyOf" | "oneOf" | "not" | "if" | "then" | "else" => (Applies::InPlace, false),
        "dependentSchemas" | "dependencies" => (Applies::InPlace, true),
        "properties" => (Applies::Named, true),
        "patternProperties" => (Applies::Members, true),
        "additionalProperties" | "unevaluatedProperties" => (Applies::Members, false),
        "propertyNames" => (Applies::Keys, false),
        "items" | "prefixItems" | "additionalItems" | "unevaluatedItems" | "contains" => {
            (Applies::Items, false)
        }
        "$defs" | "definitions" => (Applies::Never, true),
        _ => return None,
    };
    Some(Applicator { applies, is_map })
}

impl Applicator {
    /// The keyword's value, with `rewrite` applied to each subschema in it.
    pub fn map(self, value: &Value, mut rewrite: impl FnMut(&Value) -> Value) -> Value {
        match value {
            Value::Object(map) if self.is_map => {
                Value::Object(map.iter().map(|(k, v)| (k.clone(), rewrite(v))).collect())
            }
            Value::Array(list) => list.iter().map(rewrite).collect(),
            one => rewrite(one),
        }
    }
}

/// The subschemas listed under `allOf`, `anyOf` or `oneOf`.
pub fn branches<'a>(schema: &'a Value, keyword: &str) -> &'a [Value] {
    schema
        .get(keyword)
        .and_then(Value::as_array)
        .map_or(&[], Vec::as_slice)
}

/// The names listed under `required`.
pub fn required(schema: &Value) -> impl Iterator<Item = &str> {
    branches(schema, "required")
        .iter()
        .filter_map(Value::as_str)
}

/// The values that `const` or `enum` limits a schema to.
pub fn listed_values(schema: &Value) -> Option<&[Value]> {
    schema
        .get("const")
        .map(std::slice::from_ref)
        .or_else(|| schema.get("enum")?.as_array().map(Vec::as_slice))
}

pub fn pointer_step(name: &str) -> Cow<'_, str> {
    if name.contains(['~', '/']) {
        name.replace('~', "~0").replace('/', "~1").into()
    } else {
        name.into()
    }
}

/// The JSON pointer and the schema that a local reference names. Remote ones are never followed.
pub fn follow<'a>(root: &'a Value, reference: &str) -> Option<(String, &'a Value)> {
    let (base, fragment) = reference.split_once('#').unwrap_or((reference, ""));
    let own_id = root
        .get("$id")
        .and_then(Value::as_str)
        .map(|id| id.trim_end_matches('#'));
    if !base.is_empty() && Some(base) != own_id {
        return None;
    }
    let fragment = percent_decode_str(fragment).decode_utf8().ok()?;
    let pointer = if fragment.is_empty() || fragment.starts_with('/') {
        fragment.into_owned()
    } else {
        anchored(root, &fragment)?
    };
    let target = root
        .pointer(&pointer)
        .filter(|target| target.is_object() || target.is_boolean())?;
    Some((pointer, target))
}

/// The definition that carries this anchor.
fn anchored(root: &Value, anchor: &str) -> Option<String> {
    let id = format!("#{anchor}");
    ["$defs", "definitions"].into_iter().find_map(|home| {
        let mut definitions = root.get(home)?.as_object()?.iter();
        let (name, _) =
            definitions.find(|(_, schema)| schema["$anchor"] == anchor || schema["$id"] == id)?;
        Some(format!("/{home}/{}", pointer_step(name)))
    })
}
