//! A run's input and state, and how bindings and conditions read and write them.

use std::cmp::Ordering;

use serde_json::{Map, Value};

use crate::json::{compare_numbers, equal, kind_of};
use crate::schema::{FieldPath, validate_part};
use crate::wf::draft::{Binding, Condition, Draft, Operand, Pair, Write};
use crate::wf::paths::{GraphPath, Root};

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

    fn find(&self, at: &GraphPath) -> Option<&Value> {
        at.path.find(if at.root == Root::Input {
            self.input
        } else {
            &self.state
        })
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
            let value = write
                .source
                .0
                .find(output)
                .ok_or_else(|| format!("the output has no {}", write.source))?;
            put(&mut self.state, &write.target.path, value.clone())?;
        }
        for name in writes
            .iter()
            .filter_map(|write| write.target.path.names().first())
        {
            let schema = &self.schema["properties"][name];
            if schema
                .as_object()
                .is_some_and(|keywords| !keywords.is_empty())
            {
                validate_part(self.schema, schema, &self.state[name]).map_err(|misfit| {
                    format!("state.{name} does not fit the state schema: {misfit}")
                })?;
            }
        }
        Ok(())
    }

    pub fn fields_named_in(&self, schema: &Value) -> Value {
        let names = schema["properties"]
            .as_object()
            .into_iter()
            .flat_map(Map::keys);
        Value::Object(
            names
                .filter_map(|name| Some((name.clone(), self.state.get(name)?.clone())))
                .collect(),
        )
    }

    pub fn holds(&self, condition: &Condition) -> Result<bool, String> {
        let pair = |Pair { left, right }: &'_ Pair| {
            Ok::<_, String>((self.value(left)?.clone(), self.value(right)?.clone()))
        };
        let ordered = |operands, test: fn(Ordering) -> bool| {
            pair(operands).and_then(|(left, right)| order(&left, &right).map(test))
        };
        // Like wf, `and` and `or` evaluate every argument.
        let each = |args: &[Condition]| {
            args.iter()
                .map(|arg| self.holds(arg))
                .collect::<Result<Vec<_>, _>>()
        };
        match condition {
            Condition::Eq(operands) => pair(operands).map(|(left, right)| equal(&left, &right)),
            Condition::Ne(operands) => pair(operands).map(|(left, right)| !equal(&left, &right)),
            Condition::Gt(operands) => ordered(operands, Ordering::is_gt),
            Condition::Ge(operands) => ordered(operands, Ordering::is_ge),
            Condition::Lt(operands) => ordered(operands, Ordering::is_lt),
            Condition::Le(operands) => ordered(operands, Ordering::is_le),
            Condition::Exists { path } => Ok(self.find(path).is_some()),
            Condition::Not { arg } => self.holds(arg).map(|held| !held),
            Condition::And { args } => each(args).map(|held| !held.contains(&false)),
            Condition::Or { args } => each(args).map(|held| held.contains(&true)),
        }
    }
}

fn defaults(schema: &Value) -> Map<String, Value> {
    let mut state = Map::new();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        state.extend(
            field
                .get("default")
                .filter(|value| !value.is_null())
                .map(|value| (name.clone(), value.clone())),
        );
        let inner = defaults(field);
        if !inner.is_empty()
            && let Value::Object(members) = state.entry(name).or_insert_with(|| Map::new().into())
        {
            members.extend(inner);
        }
    }
    state
}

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
