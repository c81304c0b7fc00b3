//! An input that the wrapper has and the tool does not.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::json::typed;
use crate::problem::{Problem, Result, problem};
use crate::schema::{Fields, Fill, JsonType, make_example, validate, validate_schema};

/// By name, in the order in which callers see them.
pub type NewInputs = IndexMap<String, NewInput>;

/// A JSON Schema with one `type`. The input is required unless the schema has a `default`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Value", into = "Value")]
pub struct NewInput {
    schema: Value,
    json_type: JsonType,
}

impl NewInput {
    /// For values such as this one. It is not written down, since a sample's data may be private.
    pub fn like(value: &Value) -> Self {
        let json_type = Some(JsonType::of(value))
            .filter(|kind| *kind != JsonType::Null)
            .unwrap_or(JsonType::String);
        let mut schema = json!({"type": json_type});
        if let Some(item) = value.get(0) {
            schema["items"] = Self::like(item).schema;
        }
        Self { schema, json_type }
    }

    pub fn schema(&self) -> &Value {
        &self.schema
    }

    pub fn json_type(&self) -> JsonType {
        self.json_type
    }

    pub fn default(&self) -> Option<&Value> {
        self.schema.get("default")
    }

    pub fn check(&self, value: &Value) -> Result<()> {
        validate(&self.schema, value).map_err(Problem::new)
    }

    /// `5.0` is an integer to JSON Schema, and none to `head -n`.
    pub fn plainly_spelled(&self, value: &Value) -> Value {
        let as_integer = |number: f64| format!("{number:.0}").parse::<i64>().ok();
        let is_whole_float = value.is_f64() && JsonType::of(value) == JsonType::Integer;
        let integer = value
            .as_f64()
            .filter(|_| is_whole_float && self.json_type == JsonType::Integer)
            .and_then(as_integer);
        integer.map_or_else(|| value.clone(), Value::from)
    }

    pub fn made_up_value(&self) -> Value {
        make_example(&self.schema, Fill::Required, &[]).value
    }

    /// With None, the keyword is left out.
    pub fn with(&self, keyword: &str, value: Option<Value>) -> Result<Self> {
        let mut keywords = self.schema.as_object().cloned().unwrap_or_default();
        match value {
            Some(value) => keywords.insert(keyword.to_owned(), value),
            None => keywords.shift_remove(keyword),
        };
        Self::try_from(Value::from(keywords))
    }
}

fn has_a_reference(schema: &Value) -> bool {
    match schema {
        Value::Object(keywords) => {
            keywords.get("$ref").is_some_and(Value::is_string)
                || keywords.values().any(has_a_reference)
        }
        Value::Array(parts) => parts.iter().any(has_a_reference),
        _ => false,
    }
}

impl TryFrom<Value> for NewInput {
    type Error = Problem;

    fn try_from(schema: Value) -> Result<Self> {
        let json_type = typed(schema["type"].clone()).map_err(|_| {
            problem!("a new input needs one type")
                .next(r#"Write a schema such as {"type": "string"}."#)
        })?;
        validate_schema(&schema)
            .map_err(|misfit| Problem::new(misfit).next("Correct the schema."))?;
        // It would lead elsewhere once the schema stands in the wrapper's.
        if has_a_reference(&schema) {
            return Err(problem!("a new input cannot have a $ref").next("Write the schema out."));
        }
        let input = Self { schema, json_type };
        // A pattern is compiled only when there is a value for it.
        if let Err(misfit) = validate(&input.schema, &input.made_up_value())
            && misfit.is_the_schemas_fault
        {
            return Err(Problem::new(misfit).next("Correct the schema."));
        }
        let checked = input
            .default()
            .map_or(Ok(()), |default| input.check(default));
        checked.map_err(|problem| problem.at("default").next("Give a value that fits."))?;
        Ok(input)
    }
}

impl From<NewInput> for Value {
    fn from(input: NewInput) -> Self {
        input.schema
    }
}

/// As the members of an object. None if there are none.
pub fn fields_of(inputs: &NewInputs) -> Option<Fields> {
    let required = inputs.iter().filter(|(_, input)| input.default().is_none());
    let schema =
        json!({"properties": inputs, "required": Vec::from_iter(required.map(|(name, _)| name))});
    Fields::read(&schema).ok().filter(|_| !inputs.is_empty())
}
