//! Where subschemas live inside a schema.

use jsonschema::Draft;
use serde_json::Value;

use super::vocabulary::{Applies, Form, Keyword, Role};
use crate::json::text_at;

/// The keywords that hold definitions: the current one, then that of draft 7 and earlier.
pub const DEFINITION_KEYWORDS: [&str; 2] = ["$defs", "definitions"];

/// How a keyword's value holds its subschemas.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    OneOrList,
    ByName,
}

/// A keyword that holds subschemas.
#[derive(Clone, Copy)]
pub struct Applicator {
    pub applies: Applies,
    holds: Holds,
}

impl Applicator {
    pub fn of(keyword: &str) -> Option<Self> {
        let keyword = Keyword::of(keyword)?;
        let Role::Applicator(applies) = keyword.role else {
            return None;
        };
        let holds = match keyword.form {
            Form::Object => Holds::ByName,
            _ => Holds::OneOrList,
        };
        Some(Self { applies, holds })
    }

    /// The keyword's value, with `rewrite` applied to each subschema in it.
    pub fn map<'a>(self, value: &'a Value, mut rewrite: impl FnMut(&'a Value) -> Value) -> Value {
        match value {
            Value::Object(named) if self.holds == Holds::ByName => named
                .iter()
                .map(|(name, schema)| (name.clone(), rewrite(schema)))
                .collect(),
            Value::Array(list) => list.iter().map(rewrite).collect(),
            one => rewrite(one),
        }
    }

    /// The subschemas in the keyword's value.
    pub fn subschemas(self, value: &mut Value) -> impl Iterator<Item = &mut Value> {
        let subschemas: Vec<&mut Value> = match (self.holds, value) {
            (Holds::ByName, Value::Object(named)) => named.values_mut().collect(),
            (_, Value::Array(list)) => list.iter_mut().collect(),
            (_, one) => vec![one],
        };
        subschemas.into_iter()
    }
}

/// Matches loosely, because authors vary the scheme and the trailing `#` of a dialect's address.
pub fn dialect(schema: &Value) -> Draft {
    match text_at(schema, "$schema").unwrap_or_default() {
        address if address.contains("draft-04") => Draft::Draft4,
        address if address.contains("draft-06") => Draft::Draft6,
        address if address.contains("draft-07") => Draft::Draft7,
        address if address.contains("2019-09") => Draft::Draft201909,
        _ => Draft::Draft202012,
    }
}

/// The schema and all that is written inside it, definitions included.
pub fn subschemas_of(schema: &Value) -> Vec<&Value> {
    let mut all = vec![schema];
    let mut visited = 0;
    while let Some(&next) = all.get(visited) {
        visited += 1;
        for (keyword, content) in next.as_object().into_iter().flatten() {
            match (
                Applicator::of(keyword).map(|applicator| applicator.holds),
                content,
            ) {
                (None, _) => {}
                (Some(Holds::ByName), Value::Object(named)) => all.extend(named.values()),
                (_, Value::Array(list)) => all.extend(list),
                (_, one) => all.push(one),
            }
        }
    }
    all
}

/// The list under a keyword such as `allOf`. It is empty if the keyword is absent or holds no list.
pub fn list_at<'a>(schema: &'a Value, keyword: &str) -> &'a [Value] {
    match schema.get(keyword) {
        Some(Value::Array(list)) => list,
        _ => &[],
    }
}

/// The names listed under `required`.
pub fn required(schema: &Value) -> impl Iterator<Item = &str> {
    list_at(schema, "required").iter().filter_map(Value::as_str)
}

/// The values that `const` or `enum` limits a schema to.
pub fn listed_values(schema: &Value) -> Option<&[Value]> {
    match schema.get("const") {
        Some(only) => Some(std::slice::from_ref(only)),
        None => schema.get("enum")?.as_array().map(Vec::as_slice),
    }
}
