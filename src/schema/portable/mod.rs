//! Rewrites a tool's input schema into a form that every MCP client takes.
//!
//! Real clients drop a tool, or a server's whole list, over a root that is no plain object, a
//! `$schema`, a `$ref`, or one keyword that their validator cannot compile.

mod inline;
mod keywords;
mod refused;

pub use refused::{refused_by_clients, refused_input_name};

use serde_json::{Map, Value, json};

use super::keywords::Applicator;
use super::{Fields, JsonType, Projection, Types};

/// What a root must not have. Only `properties` and `required` can stand in for them there.
const COMBINATORS: [&str; 3] = ["allOf", "anyOf", "oneOf"];
const CONDITIONS: [&str; 6] = ["not", "if", "then", "else", "enum", "const"];

/// The schema as its author means it, in JSON Schema 2020-12 and without `$schema`.
///
/// References are written out, unless they are recursive or that would be too long. OpenAPI's
/// `nullable` allows null. A lost reference and a keyword with an unsound value ask for nothing.
pub fn self_contained(schema: &Value) -> Value {
    inline::rewrite(schema)
}

/// A self-contained schema with a plain object at its root. It allows all that the original
/// allows and perhaps more, so arguments must still be checked against [`self_contained`].
pub fn for_clients(schema: &Value) -> Value {
    let mut rewritten = self_contained(schema);
    let is_combined = |keyword: &&str| rewritten.get(keyword).is_some();
    if COMBINATORS.iter().chain(&["$ref"]).any(is_combined) {
        rewritten = self_contained(&with_merged_root(schema));
    }
    mend_for_clients(&mut rewritten);
    let mut root = Map::from_iter([
        ("type".to_owned(), "object".into()),
        ("properties".to_owned(), json!({})),
    ]);
    if let Value::Object(mut keywords) = rewritten {
        keywords.retain(|keyword, _| keyword != "type" && !CONDITIONS.contains(&keyword.as_str()));
        root.extend(keywords);
    }
    root.into()
}

/// One object with the members of every branch, of which those are required that all require.
fn with_merged_root(schema: &Value) -> Value {
    let Ok(fields) = Fields::read(schema) else {
        return json!({});
    };
    let mut merged = Projection::new(schema, &fields);
    for (name, field) in fields.root().members() {
        merged.keep(name, Some(field), field.required);
    }
    merged.finish()
}

fn mend_for_clients(schema: &mut Value) {
    let Value::Object(keywords) = schema else {
        return;
    };
    // Gemini and OpenAI refuse a list that says nothing of its items.
    let types = keywords.get("type").map(Types::named);
    if types.is_some_and(|types| types != Types::ANY && types.has(JsonType::Array)) {
        keywords.entry("items").or_insert_with(|| json!({}));
    }
    let is_odd = |pattern: &str| !keywords::is_portable_pattern(pattern);
    let pattern = keywords.get("pattern").and_then(Value::as_str);
    if pattern.is_some_and(is_odd) {
        keywords.shift_remove("pattern");
    }
    let by_pattern = keywords.get("patternProperties").and_then(Value::as_object);
    if by_pattern.is_some_and(|named| named.keys().any(|pattern| is_odd(pattern))) {
        // Without the patterns, the members that they allow would count as additional.
        keywords.shift_remove("patternProperties");
        keywords.shift_remove("additionalProperties");
    }
    for (keyword, value) in keywords {
        if let Some(applicator) = Applicator::of(keyword) {
            applicator.subschemas(value).for_each(mend_for_clients);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{validate, validate_schema};

    #[test]
    fn references_are_written_out_and_old_keywords_are_translated() {
        let schema = json!({
            "$schema": "http://json-schema.org/draft-04/schema#",
            "properties": {
                "pair": {"$ref": "#/definitions/pair", "description": "Two numbers."},
                "note": {"type": "string", "enum": ["a"], "nullable": true, "required": true},
                "lost": {"$ref": "other.json", "description": "Kept."},
                "any": true,
            },
            "definitions": {"pair": {
                "description": "A pair.",
                "items": [{"minimum": 0, "exclusiveMinimum": true}],
                "additionalItems": false,
            }},
        });
        let expected = json!({"type": "object", "properties": {
            "pair": {"description": "Two numbers.", "prefixItems": [{"exclusiveMinimum": 0}], "items": false},
            "note": {"type": ["string", "null"], "enum": ["a", null]},
            "lost": {"description": "Kept."},
            "any": {},
        }});
        assert_eq!(for_clients(&schema), expected);
        assert_eq!(validate_schema(&expected), Ok(()));
    }

    #[test]
    fn a_union_at_the_root_is_merged_for_clients_and_still_checked() {
        let schema = json!({"oneOf": [
            {"properties": {"kind": {"const": "a"}, "id": {"type": "integer"}}, "required": ["kind", "id"]},
            {"properties": {"kind": {"const": "b"}}, "required": ["kind"]},
        ]});
        let served = for_clients(&schema);
        assert_eq!(served["required"], json!(["kind"]));
        assert_eq!(served["properties"]["id"], json!({"type": "integer"}));
        assert_eq!(served.get("oneOf"), None);
        let lacks_id = json!({"kind": "a"});
        assert!(validate(&served, &lacks_id).is_ok());
        assert!(validate(&self_contained(&schema), &lacks_id).is_err());
    }

    #[test]
    fn a_recursive_schema_keeps_a_reference_that_resolves() {
        let schema =
            json!({"properties": {"n": {"type": "integer"}, "kids": {"items": {"$ref": "#"}}}});
        let served = for_clients(&schema);
        assert!(validate(&served, &json!({"kids": [{"kids": [{"n": 1}]}]})).is_ok());
        assert!(validate(&served, &json!({"kids": [{"kids": [{"n": "x"}]}]})).is_err());
    }

    #[test]
    fn references_that_double_at_each_level_stay_references() {
        let level = |n: usize| {
            let next = json!({"$ref": format!("#/$defs/l{}", n + 1)});
            (
                format!("l{n}"),
                json!({"properties": {"a": next, "b": next}}),
            )
        };
        let levels: Map<String, Value> = (0..40).map(level).collect();
        let served = for_clients(&json!({"$ref": "#/$defs/l0", "$defs": levels}));
        assert!(served.to_string().len() < 10_000);
        assert_eq!(served.get("$ref"), None);
        assert_eq!(served["properties"]["a"], json!({"$ref": "#/$defs/l1"}));
    }

    #[test]
    fn a_pattern_that_python_cannot_compile_is_not_listed_and_still_checked() {
        let schema =
            json!({"properties": {"word": {"pattern": "^\\p{L}+$"}, "id": {"pattern": "^\\d+$"}}});
        let expected = json!({"word": {}, "id": {"pattern": "^\\d+$"}});
        assert_eq!(for_clients(&schema)["properties"], expected);
        assert!(validate(&self_contained(&schema), &json!({"word": "1"})).is_err());
    }
}
