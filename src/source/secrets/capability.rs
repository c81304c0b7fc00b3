//! Takes secrets out of the capabilities that a server describes.
//!
//! Schemas are copied into exports, where a mask would become a wrong default or a constraint that
//! no real value meets. So only prose is masked, and whatever else holds a secret is removed. A
//! schema may then accept more than it did, but never less.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::Secrets;
use crate::capability::{Capability, Found};
use crate::problem::{Result, problem};

const PROSE: &[&str] = &["description", "title", "$comment"];
/// Keywords that constrain nothing, so that a schema means the same without them.
const ILLUSTRATIONS: &[&str] = &["default", "example", "examples"];
/// Keywords whose values are names, and not data.
const NAMING: &[&str] = &[
    "type",
    "format",
    "$ref",
    "$anchor",
    "$schema",
    "dependentRequired",
];
/// Keywords that map names to schemas.
const SCHEMA_MAPS: &[&str] = &[
    "properties",
    "patternProperties",
    "dependentSchemas",
    "dependencies",
    "$defs",
    "definitions",
];
/// Keywords that hold a schema, or a list of them.
const SCHEMA_HOLDERS: &[&str] = &[
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "items",
    "prefixItems",
    "contains",
    "additionalItems",
    "unevaluatedItems",
    "additionalProperties",
    "unevaluatedProperties",
    "propertyNames",
    "contentSchema",
];

impl Secrets {
    /// Clears every capability and problem. A capability that cannot be cleared becomes a problem.
    pub(in crate::source) fn clear_all(&self, found: Found) -> Found {
        let mut cleared = Found::default();
        for problem in found.problems {
            cleared.problems.push(problem.map(|text| self.hide(text)));
        }
        for capability in found.capabilities {
            match self.clear(capability) {
                Ok(capability) => cleared.capabilities.push(capability),
                Err(problem) => cleared.problems.push(problem),
            }
        }
        cleared
    }

    /// A workspace's draft stays as it is, because a patch has to match what wf holds.
    pub(in crate::source) fn clear(&self, mut capability: Capability) -> Result<Capability> {
        let is_named_by_secret = self.occur_in_name(&capability.full_name(None))
            || capability
                .outcomes
                .iter()
                .any(|name| self.occur_in_name(name));
        if is_named_by_secret {
            // Under a masked name it could be neither called nor routed.
            return Err(problem!("has a secret in its name or its outcomes")
                .at(self.hide(&capability.name))
                .next("Change that secret, or the name."));
        }
        capability.description = self.hide(&capability.description);
        if let Some(annotations) = &mut capability.annotations {
            self.hide_in(annotations);
        }
        self.clear_schema(&mut capability.input_schema);
        self.clear_schema(&mut capability.output_schema);
        Ok(capability)
    }

    fn clear_schema(&self, schema: &mut Arc<Value>) {
        if !self.occur_anywhere(schema) {
            return;
        }
        let schema = Arc::make_mut(schema);
        let mut clearing = SchemaClearing {
            secrets: self,
            references: Strictness::Same,
        };
        if clearing.schema(schema) == Strictness::Looser {
            // Any reference may lead to the part that was loosened, which is known only by now.
            clearing.references = Strictness::Looser;
            clearing.schema(schema);
        }
    }

    fn occur_anywhere(&self, value: &Value) -> bool {
        any_text(value, &|text| self.occur_in(text))
    }

    fn occur_in_names(&self, value: &Value) -> bool {
        any_text(value, &|name| self.occur_in_name(name))
    }
}

/// Whether any string, number or key in the value passes the test.
fn any_text(value: &Value, test: &impl Fn(&str) -> bool) -> bool {
    match value {
        Value::String(text) => test(text),
        Value::Number(number) => test(&number.to_string()),
        Value::Array(items) => items.iter().any(|item| any_text(item, test)),
        Value::Object(members) => members
            .iter()
            .any(|(key, member)| test(key) || any_text(member, test)),
        Value::Null | Value::Bool(_) => false,
    }
}

/// How a cleared schema compares with the server's own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strictness {
    Same,
    Looser,
}

/// What clearing did with one keyword.
enum KeywordFate {
    Kept(Strictness),
    /// It is kept, without some of the names in it.
    LostNames,
    Removed(Strictness),
}

struct SchemaClearing<'a> {
    secrets: &'a Secrets,
    /// What to assume of the schemas that references lead to.
    references: Strictness,
}

impl SchemaClearing<'_> {
    /// Clears a schema, or a list of them.
    fn schema(&self, schema: &mut Value) -> Strictness {
        match schema {
            Value::Object(keywords) => self.keywords(keywords),
            Value::Array(schemas) if !schemas.iter().any(Value::is_string) => {
                let cleared = schemas.iter_mut().map(|schema| self.schema(schema));
                cleared.max().unwrap_or(Strictness::Same)
            }
            // The names that `dependencies` may list, or something that is no schema at all.
            other if self.secrets.occur_in_names(other) => {
                *other = Value::Bool(true);
                Strictness::Looser
            }
            _ => Strictness::Same,
        }
    }

    fn keywords(&self, keywords: &mut Map<String, Value>) -> Strictness {
        let mut loosened = Vec::new();
        let mut lost_properties = false;
        keywords.retain(|keyword, value| {
            let fate = self.keyword(keyword, value);
            match fate {
                KeywordFate::Kept(Strictness::Same) | KeywordFate::Removed(Strictness::Same) => {}
                KeywordFate::Kept(_) | KeywordFate::Removed(_) => loosened.push(keyword.clone()),
                KeywordFate::LostNames => {
                    lost_properties |= keyword == "properties" || keyword == "patternProperties";
                    loosened.push(keyword.clone());
                }
            }
            !matches!(fate, KeywordFate::Removed(_))
        });
        if lost_properties {
            // It would apply to the properties that are not listed any more.
            keywords.shift_remove("additionalProperties");
        }
        for keyword in &loosened {
            remove_what_would_tighten(keywords, keyword);
        }
        if loosened.is_empty() {
            Strictness::Same
        } else {
            Strictness::Looser
        }
    }

    fn keyword(&self, keyword: &str, value: &mut Value) -> KeywordFate {
        let secrets = self.secrets;
        match value {
            Value::String(text) if PROSE.contains(&keyword) => {
                *text = secrets.hide(text);
                KeywordFate::Kept(Strictness::Same)
            }
            Value::Array(examples) if keyword == "examples" && !examples.is_empty() => {
                examples.retain(|example| !secrets.occur_anywhere(example));
                if examples.is_empty() {
                    KeywordFate::Removed(Strictness::Same)
                } else {
                    KeywordFate::Kept(Strictness::Same)
                }
            }
            Value::Array(names) if keyword == "required" => {
                let listed = names.len();
                names.retain(|name| !secrets.occur_in_names(name));
                if names.len() < listed {
                    KeywordFate::LostNames
                } else {
                    KeywordFate::Kept(Strictness::Same)
                }
            }
            Value::Object(schemas) if SCHEMA_MAPS.contains(&keyword) => self.schema_map(schemas),
            _ if SCHEMA_HOLDERS.contains(&keyword) => KeywordFate::Kept(self.schema(value)),
            _ => self.indivisible(keyword, value),
        }
    }

    fn schema_map(&self, schemas: &mut Map<String, Value>) -> KeywordFate {
        let listed = schemas.len();
        schemas.retain(|name, _| !self.secrets.occur_in_name(name));
        let cleared = schemas.values_mut().map(|schema| self.schema(schema));
        let strictness = cleared.max().unwrap_or(Strictness::Same);
        if schemas.len() < listed {
            KeywordFate::LostNames
        } else {
            KeywordFate::Kept(strictness)
        }
    }

    /// A keyword that stays or goes as a whole. An `enum` without one of its values would refuse it.
    fn indivisible(&self, keyword: &str, value: &Value) -> KeywordFate {
        let holds_secret = if NAMING.contains(&keyword) {
            self.secrets.occur_in_names(value)
        } else {
            self.secrets.occur_in_name(keyword) || self.secrets.occur_anywhere(value)
        };
        if holds_secret && (ILLUSTRATIONS.contains(&keyword) || keyword.starts_with("x-")) {
            KeywordFate::Removed(Strictness::Same)
        } else if holds_secret {
            KeywordFate::Removed(Strictness::Looser)
        } else if keyword == "$ref" || keyword == "$dynamicRef" {
            KeywordFate::Kept(self.references)
        } else {
            KeywordFate::Kept(Strictness::Same)
        }
    }
}

/// Under some keywords, a subschema that accepts more makes the whole accept less.
fn remove_what_would_tighten(keywords: &mut Map<String, Value>, loosened: &str) {
    let dependents: &[&str] = match loosened {
        "not" => &["not"],
        "if" => &["if", "then", "else"],
        "contains" => &["maxContains"],
        _ => &[],
    };
    // These two apply to whatever the other keywords leave, which may have grown.
    for keyword in dependents
        .iter()
        .chain(&["unevaluatedProperties", "unevaluatedItems"])
    {
        keywords.shift_remove(*keyword);
    }
    // A value may fit two of the looser branches, which `oneOf` would refuse.
    if loosened == "oneOf"
        && let Some(branches) = keywords.shift_remove("oneOf")
    {
        keywords.entry("anyOf").or_insert(branches);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::tests::secrets;
    use super::*;

    const TOKEN: &str = "tok-4711";

    fn cleared_tools(secret: &str, tools: Value) -> Found {
        let mut found = Found::default();
        found.add(tools, "");
        secrets(&[secret]).clear_all(found)
    }

    fn cleared(schema: Value) -> Value {
        let found = cleared_tools(TOKEN, json!({"name": "t", "inputSchema": schema}));
        Value::clone(&found.capabilities[0].input_schema)
    }

    #[test]
    fn a_default_or_an_example_with_a_secret_at_any_depth_is_removed() {
        for holder in [
            json!(TOKEN),
            json!({"a": [{"b": "Bearer tok-4711"}]}),
            json!({TOKEN: 1}),
        ] {
            assert_eq!(
                cleared(json!({"default": holder, "examples": ["fine", holder]})),
                json!({"examples": ["fine"]})
            );
            assert_eq!(cleared(json!({"examples": [holder]})), json!({}));
        }
    }

    #[test]
    fn prose_is_masked_and_a_property_named_like_a_keyword_stays_a_schema() {
        let schema = |said: &str| {
            let property = json!({"type": "string", "title": said, "default": "fine"});
            json!({"description": said, "properties": {"default": property, "description": property, "enum": property}})
        };
        assert_eq!(cleared(schema("use tok-4711")), schema("use [hidden]"));
    }

    #[test]
    fn a_constraint_or_an_unknown_keyword_with_a_secret_is_dropped_whole() {
        let schema = json!({
            "type": "string", "const": TOKEN, "enum": ["a", TOKEN], "pattern": "^tok-4711$",
            "x-sent": {"description": TOKEN}, TOKEN: true,
        });
        assert_eq!(cleared(schema), json!({"type": "string"}));
    }

    #[test]
    fn a_cleared_schema_accepts_all_that_the_servers_own_does() {
        let secret = json!({"const": TOKEN});
        for (schema, accepted) in [
            (json!({"not": secret}), json!("a")),
            (json!({"oneOf": [secret, {"const": "a"}]}), json!("a")),
            (json!({"if": secret, "then": false}), json!("a")),
            (
                json!({"contains": secret, "maxContains": 1}),
                json!([TOKEN, "a"]),
            ),
            (
                json!({"not": {"$ref": "#/$defs/s"}, "$defs": {"s": secret}}),
                json!("a"),
            ),
            (
                json!({"$ref": "#/$defs/tok-4711", "$defs": {TOKEN: {}}}),
                json!("a"),
            ),
            (
                json!({"dependencies": {"a": [TOKEN]}}),
                json!({"a": 1, TOKEN: 1}),
            ),
            (
                json!({"properties": {TOKEN: {}}, "required": [TOKEN], "additionalProperties": false}),
                json!({TOKEN: 1}),
            ),
            (
                json!({"allOf": [{"properties": {TOKEN: {}}}], "unevaluatedProperties": false}),
                json!({TOKEN: 1}),
            ),
        ] {
            assert!(jsonschema::is_valid(&schema, &accepted), "{schema}");
            let after = cleared(schema);
            assert!(jsonschema::is_valid(&after, &accepted), "{after}");
            assert!(!after.to_string().contains(TOKEN), "{after}");
        }
    }

    #[test]
    fn no_other_part_of_a_tool_gives_a_secret_away() {
        let tools = json!([
            {"name": "a", "description": TOKEN, "annotations": {TOKEN: [TOKEN]}, "inputSchema": {}, "outputSchema": {"default": TOKEN}},
            {"name": "as-tok-4711", "inputSchema": {}},
            {"name": "node", "input_schema": {}, "outcomes": [TOKEN]},
            {"name": TOKEN},
        ]);
        let found = cleared_tools(TOKEN, tools);
        assert_eq!((found.capabilities.len(), found.problems.len()), (1, 3));
        let shown = format!("{} {:?}", found.capabilities[0].to_json(), found.problems);
        assert!(!shown.contains(TOKEN), "{shown}");
    }

    #[test]
    fn a_password_that_is_an_ordinary_word_costs_no_tool_and_no_property() {
        let schema =
            json!({"properties": {"password": {"format": "password"}}, "required": ["password"]});
        let tool = json!({"name": "reset_password", "inputSchema": schema});
        assert_eq!(
            *cleared_tools("password", tool).capabilities[0].input_schema,
            schema
        );
    }
}
