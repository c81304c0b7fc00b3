//! The review as a file. See `docs/review-file.md`.

use indexmap::IndexSet;
use schemars::Schema;
use schemars::transform::{RecursiveTransform, Transform};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

use super::{Review, WrapperKind};
use crate::json::{to_value, typed};
use crate::problem::{Result, problem};

/// The format that is written.
pub const FORMAT: u64 = 4;
const UNCHANGED: &str = "unchanged";

/// Reads by way of a list, so that a mistake is not told that JSON should hold "a set".
pub(super) fn list_as_set<'de, D: Deserializer<'de>>(
    source: D,
) -> Result<Option<IndexSet<String>>, D::Error> {
    Ok(Option::<Vec<String>>::deserialize(source)?.map(IndexSet::from_iter))
}

/// The keys of a review file without `version`, and the format that this names.
pub fn keys_and_format(file: Value) -> Result<(Map<String, Value>, u64)> {
    let mut keys = match file {
        Value::Object(keys) => keys,
        Value::Array(_) => {
            let problem = problem!("this is a list, perhaps a patch, and not a review");
            return Err(problem.next("Give the .review.json file."));
        }
        _ => Map::new(),
    };
    let Some(version) = keys.shift_remove("version") else {
        let problem = problem!("this is not a review: it lacks \"version\": {FORMAT}");
        return Err(problem.next("Give a .review.json file."));
    };
    match version.as_u64() {
        Some(format @ 1..=FORMAT) => Ok((keys, format)),
        Some(newer) if newer > FORMAT => Err(problem!(
            "a newer wrapwright wrote this review (format {newer})"
        )
        .next("Upgrade wrapwright to open it.")),
        _ => Err(problem!("{version} is no format of a review")
            .at("version")
            .next(format_args!(
                "Write \"version\": {FORMAT}, or give a .review.json file."
            ))),
    }
}

/// A variant of an enum is an object with one key. Editors look for its description on that key.
fn describe_the_key(schema: &mut Schema) {
    let Some(description) = schema.get("description").cloned() else {
        return;
    };
    let keys = schema.get_mut("properties").and_then(Value::as_object_mut);
    for key in keys
        .filter(|keys| keys.len() == 1)
        .into_iter()
        .flat_map(Map::values_mut)
    {
        if !key.is_object() {
            *key = json!({});
        }
        key["description"] = description.clone();
    }
}

impl Review {
    /// `keys` are those of a file of today's format, without `version`.
    pub fn from_keys(mut keys: Map<String, Value>) -> Result<Self> {
        let is_passed_on = keys.shift_remove(UNCHANGED).map(typed).transpose();
        let is_passed_on = is_passed_on.map_err(|problem| problem.at(UNCHANGED))?;
        let mut review: Self = typed(keys.into())?;
        if is_passed_on == Some(true) {
            review.kind = WrapperKind::PassedOn;
        }
        Ok(review)
    }

    /// A JSON Schema of the file.
    pub fn file_schema() -> Value {
        let mut schema = schemars::schema_for!(Self);
        RecursiveTransform(describe_the_key).transform(&mut schema);
        let mut schema = schema.to_value();
        schema["description"] = "The decisions about one wrapper.".into();
        schema["properties"]["version"] = json!({"description": "The format of this file.", "type": "integer", "minimum": 1, "maximum": FORMAT});
        schema["properties"][UNCHANGED] = json!({"description": "The tool is passed on with its own schemas and results. Such a review runs on `serve`.", "type": "boolean"});
        schema["required"] = json!(["version", "capability"]);
        schema
    }

    pub fn to_json(&self) -> Value {
        let mut file = Map::from_iter([("version".to_owned(), FORMAT.into())]);
        if let Value::Object(keys) = to_value(self) {
            file.extend(keys);
        }
        if let Some(kind) = file
            .keys()
            .position(|key| key == "runs_on")
            .filter(|_| self.kind.is_passed_on())
        {
            file.shift_insert(kind + 1, UNCHANGED.to_owned(), true.into());
        }
        file.into()
    }
}
