//! Checks a value against a schema, offline. Formats are notes, and are not checked.
//!
//! The schema is first pruned to the parts that the value touches. That keeps a check on a huge
//! schema quick, and makes a lost reference fail only the values that reach it.

mod prune;

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;
use std::fmt::Display;

use json_patch::jsonptr::PointerBuf;
use jsonschema::{Draft, ValidationError, Validator};
use serde_json::Value;

use super::keywords::dialect;
use crate::json::brief;
use crate::text::clip;

/// How many compiled validators are kept before all are dropped.
const MAX_COMPILED: usize = 256;
/// The most characters of a validator's message that are kept. It can quote a long list of values.
const MAX_CAUSE: usize = 300;

/// With more subschemas than this to apply, counting each way to one, a misfit is not explained.
/// The validator remembers its verdicts on definitions, but collects the reasons anew on every way.
const MOST_WORK_TO_EXPLAIN: usize = 20_000;

thread_local! {
    /// Validators, or why they could not be compiled, by dialect and text of the pruned schema.
    /// The same sample is checked after every edit, and compiling costs far more than checking.
    static COMPILED: RefCell<HashMap<String, Result<Validator, Misfit>>> = RefCell::default();
}

/// Where and why a value does not fit a schema.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Misfit {
    /// The place in the value.
    pub at: PointerBuf,
    pub cause: String,
    /// Nothing is known to be wrong with the value: the schema could not be applied.
    pub is_the_schemas_fault: bool,
}

impl Misfit {
    fn unexplained() -> Self {
        Self {
            at: PointerBuf::root(),
            cause: "it does not fit, and the schema has too many branches to tell where".to_owned(),
            is_the_schemas_fault: false,
        }
    }

    fn past_the_limit() -> Self {
        Self::unusable_schema("its references multiply past the limit of 100,000")
    }

    fn unusable_schema(why: impl Display) -> Self {
        Self {
            at: PointerBuf::root(),
            cause: format!("the schema cannot be used: {why}"),
            is_the_schemas_fault: true,
        }
    }
}

impl From<&ValidationError<'_>> for Misfit {
    fn from(error: &ValidationError) -> Self {
        // The message quotes the value, which can be huge, so a short form stands in for it.
        let mut message = error.masked_with(brief(error.instance())).to_string();
        let is_the_schemas_fault = message.contains(prune::LOST_REFERENCE);
        if is_the_schemas_fault {
            message = format!("the schema has {}", prune::LOST_REFERENCE);
        }
        Self {
            at: PointerBuf::parse(error.instance_path().as_str()).unwrap_or_default(),
            cause: clip(&message, MAX_CAUSE).into_owned(),
            is_the_schemas_fault,
        }
    }
}

impl Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.at.is_root() {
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
    let prune::Pruned {
        schema: pruned,
        work,
        ..
    } = prune::prune(root, schema, value)?;
    if pruned == true {
        return Ok(());
    }
    let draft = dialect(root);

    let can_be_explained = work <= MOST_WORK_TO_EXPLAIN || pruned.get(prune::DEFINITIONS).is_none();
    let key = format!(
        "{draft:?}{}",
        serde_json::to_string(&pruned).unwrap_or_default()
    );
    COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() >= MAX_COMPILED {
            compiled.clear();
        }
        match compiled
            .entry(key)
            .or_insert_with(|| compile(&pruned, draft))
        {
            Ok(validator) if !can_be_explained => validator
                .is_valid(value)
                .then_some(())
                .ok_or_else(Misfit::unexplained),
            Ok(validator) => validator
                .validate(value)
                .map_err(|error| Misfit::from(&error)),
            Err(unusable) => Err(unusable.clone()),
        }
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
    match checked {
        // Formats are notes here too, so a reference need not be a well-formed URI.
        Err(error) if error.kind().keyword() != "format" => Err(Misfit::from(&error)),
        _ => Ok(()),
    }
}

fn compile(schema: &Value, draft: Draft) -> Result<Validator, Misfit> {
    jsonschema::options()
        .with_draft(draft)
        .should_validate_formats(false)
        .offline()
        .build(schema)
        .map_err(Misfit::unusable_schema)
}

#[cfg(test)]
mod tests {
    use serde_json::{Map, json};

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
    fn a_union_that_holds_itself_is_judged_in_linear_time() {
        let branch = |op| json!({"properties": {"left": {"$ref": "#/$defs/sum"}, "op": {"const": op}}, "type": "object"});
        let sum = json!({"oneOf": [branch("add"), branch("mul"), {"type": "integer"}]});
        let schema = json!({"$ref": "#/$defs/sum", "$defs": {"sum": sum}});
        let around = |leaf| (0..60).fold(leaf, |left, _| json!({"left": left, "op": "mul"}));
        assert_eq!(validate(&schema, &around(json!(1))), Ok(()));
        assert!(
            !validate(&schema, &around(json!("x")))
                .unwrap_err()
                .is_the_schemas_fault
        );
    }

    #[test]
    fn the_metaschemas_are_known() {
        let schema = json!({"$ref": "http://json-schema.org/draft-07/schema#"});
        assert_eq!(validate(&schema, &json!({"type": "string"})), Ok(()));
        assert!(validate(&schema, &json!({"type": 1})).is_err());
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
