//! A run's input and state, and how bindings and conditions read and write them.

use std::cmp::Ordering;

use serde_json::{Map, Value};

use crate::json::{compare_numbers, equal, kind_of};
use crate::schema::{FieldPath, validate_part};
use crate::wf::draft::{Binding, Condition, Draft, Operand, Operands, Write};
use crate::wf::paths::{GraphPath, Store};

pub struct Memory<'a> {
    schema: &'a Value,
    input: &'a Value,
    state: Value,
}

impl<'a> Memory<'a> {
    /// The state starts as its schema's defaults, overlaid with the input.
    pub fn new(draft: &'a Draft, input: &'a Value) -> Self {
        let mut state = defaults(&draft.state_schema);
        state.extend(input.as_object().cloned().unwrap_or_default());
        Self {
            schema: &draft.state_schema,
            input,
            state: state.into(),
        }
    }

    fn find(&self, place: &GraphPath) -> Option<&Value> {
        match place.store {
            Store::Input => place.path.find(self.input),
            Store::State => place.path.find(&self.state),
        }
    }

    fn value<'v>(&'v self, operand: &'v Operand) -> Result<&'v Value, String> {
        match operand {
            Operand::Value(value) => Ok(value),
            Operand::Path(path) => self.find(path).ok_or_else(|| format!("{path} is absent")),
        }
    }

    /// The payload that the bindings build.
    pub fn gather(&self, bindings: &[Binding]) -> Result<Value, String> {
        let mut payload = Value::Object(Map::new());
        for binding in bindings {
            put(
                &mut payload,
                &binding.target.0,
                self.value(&binding.from)?.clone(),
            )?;
        }
        Ok(payload)
    }

    pub fn store(&mut self, writes: &[Write], output: &Value) -> Result<(), String> {
        for write in writes {
            let Some(value) = write.source.0.find(output) else {
                return Err(format!("the output has no {}", write.source));
            };
            put(&mut self.state, &write.target.path, value.clone())?;
        }
        let mut written = writes.iter().filter_map(|write| write.target.path.first());
        written.try_for_each(|name| self.check_field(name))
    }

    fn check_field(&self, name: &str) -> Result<(), String> {
        let schema = &self.schema["properties"][name];
        if schema.as_object().is_none_or(Map::is_empty) {
            return Ok(());
        }
        validate_part(self.schema, schema, &self.state[name])
            .map_err(|misfit| format!("state.{name} does not fit the state schema: {misfit}"))
    }

    /// The state fields that the schema names, where the state has them.
    pub fn fields_named_in(&self, schema: &Value) -> Value {
        let mut fields = Map::new();
        for name in schema["properties"]
            .as_object()
            .into_iter()
            .flat_map(Map::keys)
        {
            if let Some(value) = self.state.get(name) {
                fields.insert(name.clone(), value.clone());
            }
        }
        fields.into()
    }

    pub fn holds(&self, condition: &Condition) -> Result<bool, String> {
        Ok(match condition {
            Condition::Eq(operands) => self.are_equal(operands)?,
            Condition::Ne(operands) => !self.are_equal(operands)?,
            Condition::Gt(operands) => self.compare(operands)?.is_gt(),
            Condition::Ge(operands) => self.compare(operands)?.is_ge(),
            Condition::Lt(operands) => self.compare(operands)?.is_lt(),
            Condition::Le(operands) => self.compare(operands)?.is_le(),
            Condition::Exists { path } => self.find(path).is_some(),
            Condition::Not { arg } => !self.holds(arg)?,
            Condition::And { args } => !self.evaluate_all(args)?.contains(&false),
            Condition::Or { args } => self.evaluate_all(args)?.contains(&true),
        })
    }

    /// wf's `and` and `or` do not stop early, so any argument can fail the run.
    fn evaluate_all(&self, args: &[Condition]) -> Result<Vec<bool>, String> {
        args.iter().map(|arg| self.holds(arg)).collect()
    }

    fn are_equal(&self, operands: &Operands) -> Result<bool, String> {
        Ok(equal(
            self.value(&operands.left)?,
            self.value(&operands.right)?,
        ))
    }

    fn compare(&self, operands: &Operands) -> Result<Ordering, String> {
        order(self.value(&operands.left)?, self.value(&operands.right)?)
    }
}

/// The defaults of a schema's fields, at any depth. A null default counts as none.
fn defaults(schema: &Value) -> Map<String, Value> {
    let mut state = Map::new();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        if !field["default"].is_null() {
            state.insert(name.clone(), field["default"].clone());
        }
        let inner = defaults(field);
        if inner.is_empty() {
            continue;
        }
        if let Value::Object(members) = state.entry(name).or_insert_with(|| Map::new().into()) {
            members.extend(inner);
        }
    }
    state
}

/// Writes the value, and makes the objects on the way to it.
fn put(document: &mut Value, path: &FieldPath, value: Value) -> Result<(), String> {
    if path.is_root() && !value.is_object() {
        return Err(format!("`.` needs an object, not {}", kind_of(&value)));
    }
    let mut slot = document;
    for name in path.names() {
        let members = slot
            .as_object_mut()
            .ok_or_else(|| format!("cannot write {path}: what should hold it is not an object"))?;
        slot = members.entry(name).or_insert_with(|| Map::new().into());
    }
    *slot = value;
    Ok(())
}

/// Orders values as Python does, which refuses most pairs of different types.
fn order(left: &Value, right: &Value) -> Result<Ordering, String> {
    match (left, right) {
        (Value::String(left), Value::String(right)) => Ok(left.cmp(right)),
        (Value::Array(left), Value::Array(right)) => {
            match left.iter().zip(right).find(|(a, b)| !equal(a, b)) {
                Some((a, b)) => order(a, b),
                None => Ok(left.len().cmp(&right.len())),
            }
        }
        _ => compare_numbers(left, right)
            .ok_or_else(|| format!("cannot order {} and {}", kind_of(left), kind_of(right))),
    }
}
