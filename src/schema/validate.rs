//! Checks a value against a schema as wf does: offline, with formats as mere notes.
//!
//! The schema is first cut down to the parts that the value touches. That keeps a check on a
//! huge schema quick, and makes a lost reference fail only the values that reach it, as in wf.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::{self, Display};

use jsonschema::{Draft, ValidationError, Validator};
use serde_json::{Map, Value, json};

use super::keywords::{Applies, applicator, follow};
use crate::json::{brief, text_at};
use crate::text::clip;

/// How many subschemas may apply to one value, and how deep the walk may go.
const MAX_WEIGHT: usize = 100_000;
const MAX_DEPTH: usize = 400;
const MAX_COMPILED: usize = 256;

const ASSERTIONS: [&str; 20] = [
    "type",
    "enum",
    "const",
    "required",
    "dependentRequired",
    "pattern",
    "multipleOf",
    "uniqueItems",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "minProperties",
    "maxProperties",
    "minContains",
    "maxContains",
];

thread_local! {
    /// Compiled validators, by the text of the cut-down schema.
    static COMPILED: RefCell<HashMap<String, Result<Validator, String>>> = RefCell::default();
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Misfit {
    /// A JSON pointer into the value.
    pub at: String,
    pub cause: String,
}

impl Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.at.is_empty() {
            f.write_str(&self.cause)
        } else {
            write!(f, "at {}, {}", self.at, self.cause)
        }
    }
}

pub fn validate(schema: &Value, value: &Value) -> Result<(), Misfit> {
    validate_part(schema, schema, value)
}

/// Checks against one subschema of `root`.
pub fn validate_part(root: &Value, schema: &Value, value: &Value) -> Result<(), Misfit> {
    let unusable = |why: &str| Misfit {
        at: String::new(),
        cause: format!("the schema cannot be used: {why}"),
    };
    let mut cutter = Cutter {
        root,
        definitions: Map::new(),
        known: HashMap::new(),
        cuts: 0,
        overrun: false,
    };
    let (mut cut, _) = cutter.cut(schema, &[value], 0);
    if cutter.overrun {
        return Err(unusable(
            "its references multiply past the limit of 100,000",
        ));
    }
    match &mut cut {
        Value::Bool(true) => return Ok(()),
        Value::Object(keywords) if !cutter.definitions.is_empty() => {
            _ = keywords.insert("definitions".into(), cutter.definitions.into())
        }
        _ => {}
    }
    let draft = dialect(root);
    COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() >= MAX_COMPILED {
            compiled.clear();
        }
        let key = format!(
            "{draft:?}{}",
            serde_json::to_string(&cut).unwrap_or_default()
        );
        let validator = compiled.entry(key).or_insert_with(|| {
            let options = jsonschema::options()
                .with_draft(draft)
                .should_validate_formats(false)
                .offline();
            options.build(&cut).map_err(|error| error.to_string())
        });
        validator
            .as_ref()
            .map_err(|why| unusable(why))?
            .validate(value)
            .map_err(|error| Misfit::from(&error))
    })
}

/// Checks that a schema is itself valid in its dialect.
pub fn validate_schema(schema: &Value) -> Result<(), Misfit> {
    use jsonschema::{draft4, draft6, draft7, draft201909, draft202012};
    let checked = match dialect(schema) {
        Draft::Draft4 => draft4::meta::validate(schema),
        Draft::Draft6 => draft6::meta::validate(schema),
        Draft::Draft7 => draft7::meta::validate(schema),
        Draft::Draft201909 => draft201909::meta::validate(schema),
        _ => draft202012::meta::validate(schema),
    };
    // wf does not check formats, such as whether a reference is a well-formed URI.
    checked.or_else(|error| {
        if error.kind().keyword() == "format" {
            Ok(())
        } else {
            Err(Misfit::from(&error))
        }
    })
}

impl From<&ValidationError<'_>> for Misfit {
    fn from(error: &ValidationError) -> Self {
        Self {
            at: error.instance_path().to_string(),
            cause: clip(&error.masked_with(brief(error.instance())).to_string(), 300).into_owned(),
        }
    }
}

fn dialect(schema: &Value) -> Draft {
    let named = text_at(schema, "$schema").unwrap_or_default();
    [
        ("draft-04", Draft::Draft4),
        ("draft-06", Draft::Draft6),
        ("draft-07", Draft::Draft7),
        ("2019-09", Draft::Draft201909),
    ]
    .into_iter()
    .find_map(|(mark, draft)| named.contains(mark).then_some(draft))
    .unwrap_or(Draft::Draft202012)
}

/// A reference's target and the values that it is applied to, by address.
type Meeting = (*const Value, Vec<*const Value>);

struct Cutter<'a> {
    root: &'a Value,
    definitions: Map<String, Value>,
    /// The name and weight of each definition made. None while it is being cut.
    known: HashMap<Meeting, Option<(String, usize)>>,
    cuts: usize,
    overrun: bool,
}

impl Cutter<'_> {
    /// The part of `schema` that bears on `values`, and how many subschemas that applies in place.
    fn cut(&mut self, schema: &Value, values: &[&Value], depth: usize) -> (Value, usize) {
        let Value::Object(keywords) = schema else {
            return (schema.clone(), 1);
        };
        self.cuts += 1;
        self.overrun |= depth > MAX_DEPTH || self.cuts > 10 * MAX_WEIGHT;
        if values.is_empty() || self.overrun {
            return (json!({}), 1);
        }
        let (mut cut, mut weight) = (Map::new(), 1);
        for (keyword, value) in keywords {
            let kept = match applicator(keyword) {
                None if keyword == "$ref" => {
                    let (reference, more) =
                        self.reference(value.as_str().unwrap_or_default(), values, depth);
                    weight += more;
                    reference.into()
                }
                None if ASSERTIONS.contains(&keyword.as_str()) => value.clone(),
                None => continue,
                Some(holder) => match holder.applies {
                    Applies::Never => continue,
                    Applies::Named => self.properties(value, values, depth),
                    Applies::InPlace => holder.map(value, |inner| {
                        let (inner, more) = self.cut(inner, values, depth + 1);
                        weight += more;
                        inner
                    }),
                    applies => {
                        let inner_values = inside(values, applies);
                        holder.map(value, |inner| self.cut(inner, &inner_values, depth + 1).0)
                    }
                },
            };
            cut.insert(keyword.clone(), kept);
        }
        self.overrun |= weight > MAX_WEIGHT;
        (cut.into(), weight)
    }

    fn properties(&mut self, declared: &Value, values: &[&Value], depth: usize) -> Value {
        let mut present: indexmap::IndexMap<&str, (&Value, Vec<&Value>)> =
            indexmap::IndexMap::new();
        for (name, member) in values
            .iter()
            .filter_map(|value| value.as_object())
            .flatten()
        {
            if let Some(schema) = declared.get(name) {
                present
                    .entry(name)
                    .or_insert((schema, Vec::new()))
                    .1
                    .push(member);
            }
        }
        let cut = present.into_iter().map(|(name, (schema, members))| {
            (name.to_owned(), self.cut(schema, &members, depth + 1).0)
        });
        Value::Object(cut.collect())
    }

    fn reference(&mut self, reference: &str, values: &[&Value], depth: usize) -> (String, usize) {
        let target = follow(self.root, reference).map(|(_, target)| target);
        let addresses = || {
            values
                .iter()
                .map(|value| std::ptr::from_ref(*value))
                .collect()
        };
        let found = target.and_then(|target| {
            let key = (std::ptr::from_ref(target), addresses());
            if let Some(known) = self.known.get(&key) {
                return known.clone();
            }
            let name = format!("d{}", self.known.len());
            self.known.insert(key.clone(), None);
            let (cut, weight) = self.cut(target, values, depth + 1);
            self.definitions.insert(name.clone(), cut);
            self.known.insert(key, Some((name.clone(), weight)));
            Some((name, weight))
        });
        // A reference that leads nowhere, or straight back to itself, accepts nothing.
        let (name, weight) = found.unwrap_or_else(|| {
            self.definitions.insert(
                "lost".into(),
                json!({"not": {"description": "a reference that cannot be followed"}}),
            );
            ("lost".into(), 1)
        });
        (format!("#/definitions/{name}"), weight)
    }
}

/// The values one level further in.
fn inside<'v>(values: &[&'v Value], applies: Applies) -> Vec<&'v Value> {
    static A_KEY: Value = Value::String(String::new());
    match applies {
        Applies::Keys => vec![&A_KEY],
        Applies::Items => values
            .iter()
            .filter_map(|value| value.as_array())
            .flatten()
            .collect(),
        _ => values
            .iter()
            .filter_map(|value| value.as_object())
            .flat_map(Map::values)
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_recursion_and_names_the_place() {
        let schema = json!({"properties": {"n": {"type": "integer"}, "kids": {"items": {"$ref": "#"}}}, "additionalProperties": false});
        assert_eq!(
            validate(&schema, &json!({"kids": [{"n": 1}, {"kids": []}]})),
            Ok(())
        );
        assert_eq!(
            validate(
                &schema,
                &json!({"kids": [{"n": 1}, {"kids": [{"n": "x"}]}]})
            )
            .unwrap_err()
            .at,
            "/kids/1/kids/0/n"
        );
        assert!(validate(&schema, &json!({"other": 1})).is_err());
    }

    #[test]
    fn a_lost_reference_fails_only_what_reaches_it() {
        let schema = json!({"properties": {"a": {"$ref": "https://example.com/a"}, "b": {"$ref": "#/properties/b"}}});
        assert!(validate(&schema, &json!({})).is_ok());
        assert!(validate(&schema, &json!({"a": 1})).is_err());
        assert!(validate(&schema, &json!({"b": 1})).is_err());
    }

    #[test]
    fn formats_and_nullable_are_ignored() {
        let schema = json!({"$schema": "http://json-schema.org/draft-07/schema#", "type": "string", "format": "email", "nullable": true});
        assert!(validate(&schema, &json!("no address")).is_ok());
        assert!(validate(&schema, &Value::Null).is_err());
    }

    #[test]
    fn references_that_double_in_place_are_refused() {
        let level = |n: usize| {
            (
                format!("l{n}"),
                json!({"allOf": vec![json!({"$ref": format!("#/$defs/l{}", n + 1)}); 2]}),
            )
        };
        let schema =
            json!({"$ref": "#/$defs/l0", "$defs": (0..40).map(level).collect::<Map<_, _>>()});
        assert!(
            validate(&schema, &json!({}))
                .unwrap_err()
                .cause
                .contains("limit")
        );
    }
}
