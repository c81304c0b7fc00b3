//! JSON as people save it, and as people read it.

mod integers;
pub mod outline;
pub mod packed;
mod pretty;
mod read;
mod size;
mod strict;
mod write;

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

pub use integers::{check_integers, long_integer_offset};
pub use pretty::{FILE_WIDTH, file_text, pretty, pretty_head};
pub use read::{
    MAX_BYTES, check_stored_depth, data_lines, decode, is_lines, parse, parse_line, parse_rounding,
    parse_stored, parse_stored_line, too_large, typed,
};
use serde_json::Value;
pub use size::{MAX_VALUES, check_values, size_in_memory, values_in};
pub use write::{brief, compact, json_size, to_value};

/// Equality by Python's rules: `1`, `1.0` and `true` are all the same.
pub fn equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len()
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| equal(a, b)))
        }
        _ => left == right || compare_numbers(left, right).is_some_and(Ordering::is_eq),
    }
}

/// A value as the key of a map, in which those that are [`equal`] are the same.
#[derive(Debug, Clone, Copy)]
pub struct ValueKey<'a>(pub &'a Value);

impl PartialEq for ValueKey<'_> {
    fn eq(&self, other: &Self) -> bool {
        equal(self.0, other.0)
    }
}

impl Eq for ValueKey<'_> {}

impl Hash for ValueKey<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.0 {
            Value::String(text) => text.hash(state),
            Value::Array(items) => items.iter().for_each(|item| ValueKey(item).hash(state)),
            // Members can come in any order, so only the first by name is looked at.
            Value::Object(members) => {
                let first = members.iter().min_by_key(|(name, _)| *name);
                first.map(|(_, member)| ValueKey(member)).hash(state);
            }
            // Adding zero turns -0.0 into 0.0.
            scalar => as_float(scalar).map(|n| (n + 0.0).to_bits()).hash(state),
        }
    }
}

/// Orders numbers and booleans. Integers are compared exactly, beyond what a float holds.
pub fn compare_numbers(left: &Value, right: &Value) -> Option<Ordering> {
    if let (Some(left), Some(right)) = (as_integer(left), as_integer(right)) {
        return Some(left.cmp(&right));
    }
    as_float(left)?.partial_cmp(&as_float(right)?)
}

fn as_integer(value: &Value) -> Option<i128> {
    match value {
        Value::Bool(flag) => Some(i128::from(*flag)),
        other => other.as_number()?.as_i128(),
    }
}

fn as_float(value: &Value) -> Option<f64> {
    match value {
        Value::Bool(flag) => Some(f64::from(*flag)),
        other => other.as_f64(),
    }
}

/// `a list`, `a string`: what a value is, for messages.
pub fn kind_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "an object",
    }
}

/// The string under `key`, if there is one.
pub fn text_at<'a>(value: &'a Value, key: &str) -> Option<&'a str> {
    value.get(key)?.as_str()
}

/// Moves the member out, leaving null. Gives null if there is no such member.
pub fn take(value: &mut Value, key: &str) -> Value {
    value.get_mut(key).map(Value::take).unwrap_or_default()
}
