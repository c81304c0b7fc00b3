//! Validates where many branches lead to the same definitions.
//!
//! The validator judges a definition anew on each way to it, and unions of unions have
//! exponentially many. Here each definition is compiled alone, and judges each value once.

use std::collections::HashMap;
use std::ptr;
use std::sync::{Arc, Mutex, PoisonError};

use jsonschema::{Draft, Keyword, ValidationError, Validator};
use serde_json::{Map, Value};

use super::prune::{DEFINITION_PREFIX, DEFINITIONS};
use super::{Misfit, options};
use crate::json::take;
use crate::schema::keywords::Applicator;

/// Takes the place of `$ref`.
const KEYWORD: &str = "wrapwrightRef";

struct Definition {
    validator: Validator,
    /// By the value's address.
    verdicts: Mutex<HashMap<usize, bool>>,
}

struct Reference(Arc<Definition>);

impl<'i> Keyword<'i> for Reference {
    fn validate(&self, value: &'i Value) -> Result<(), ValidationError<'i>> {
        match self.is_valid(value) {
            true => Ok(()),
            false => Err(ValidationError::custom(
                "it does not fit the definition that it refers to",
            )),
        }
    }

    fn is_valid(&self, value: &'i Value) -> bool {
        let Definition {
            validator,
            verdicts,
        } = &*self.0;
        let verdicts = || verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        let address = ptr::from_ref(value).addr();
        let known = verdicts().get(&address).copied();
        let verdict = known.unwrap_or_else(|| validator.is_valid(value));
        verdicts().insert(address, verdict);
        verdict
    }
}

type Compiled = Arc<Mutex<HashMap<String, Arc<Definition>>>>;

/// `pruned` has each definition after those that it refers to.
pub fn validate(mut pruned: Value, draft: Draft, value: &Value) -> Result<(), Misfit> {
    let compiled = Compiled::default();
    let definitions = match take(&mut pruned, DEFINITIONS) {
        Value::Object(definitions) => definitions,
        _ => Map::new(),
    };
    for (name, schema) in definitions {
        let definition = Definition {
            validator: compile(schema, draft, &compiled)?,
            verdicts: Mutex::default(),
        };
        let mut all = compiled.lock().unwrap_or_else(PoisonError::into_inner);
        all.insert(format!("{DEFINITION_PREFIX}{name}"), Arc::new(definition));
    }
    if let Value::Object(keywords) = &mut pruned {
        keywords.shift_remove(DEFINITIONS);
    }
    let validator = compile(pruned, draft, &compiled)?;
    validator
        .validate(value)
        .map_err(|error| Misfit::from(&error))
}

fn compile(mut schema: Value, draft: Draft, compiled: &Compiled) -> Result<Validator, Misfit> {
    rename_references(&mut schema, draft)?;
    let compiled = compiled.clone();
    options(draft)
        .with_keyword(KEYWORD, move |_, pointer, _| {
            let all = compiled.lock().unwrap_or_else(PoisonError::into_inner);
            match pointer.as_str().and_then(|pointer| all.get(pointer)) {
                Some(definition) => Ok(Box::new(Reference(definition.clone()))),
                None => Err(ValidationError::custom("a reference cannot be followed")),
            }
        })
        .build(&schema)
        .map_err(Misfit::unusable_schema)
}

fn rename_references(schema: &mut Value, draft: Draft) -> Result<(), Misfit> {
    let Value::Object(keywords) = schema else {
        return Ok(());
    };
    let is_own = |pointer: &Value| {
        pointer
            .as_str()
            .is_some_and(|pointer| pointer.starts_with(DEFINITION_PREFIX))
    };
    if let Some(pointer) = keywords
        .get("$ref")
        .filter(|pointer| is_own(pointer))
        .cloned()
    {
        keywords.shift_remove("$ref");
        if matches!(draft, Draft::Draft4 | Draft::Draft6 | Draft::Draft7) {
            // These drafts ignore whatever stands beside a reference.
            keywords.clear();
        }
        keywords.insert(KEYWORD.to_owned(), pointer);
    }
    for (keyword, content) in keywords {
        // A verdict does not say which members were evaluated, and a key has no lasting address.
        let has_keys_behind_a_reference =
            keyword == "propertyNames" && content.to_string().contains(DEFINITION_PREFIX);
        if keyword.starts_with("unevaluated") || has_keys_behind_a_reference {
            return Err(Misfit::past_the_limit());
        }
        if let Some(applicator) = Applicator::of(keyword) {
            applicator
                .subschemas(content)
                .try_for_each(|inner| rename_references(inner, draft))?;
        }
    }
    Ok(())
}
