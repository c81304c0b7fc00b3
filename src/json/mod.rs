//! JSON as people save it, and as people read it.

mod read;
mod write;

pub use read::{MAX_BYTES, decode, is_lines, parse, parse_line, parse_stored, too_large, typed};
pub use write::{FILE_WIDTH, brief, compact, file_text, head, pretty, pretty_head, to_value};

use serde_json::Value;

/// Equality as wf computes it: `1`, `1.0` and `true` are all the same.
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
        _ => left == right || compare_numbers(left, right).is_some_and(std::cmp::Ordering::is_eq),
    }
}

/// Orders numbers and booleans. Integers are compared exactly, beyond what a float holds.
pub fn compare_numbers(left: &Value, right: &Value) -> Option<std::cmp::Ordering> {
    let whole = |value: &Value| match value {
        Value::Bool(flag) => Some(i128::from(*flag)),
        other => other.as_number()?.as_i128(),
    };
    let float = |value: &Value| value.as_f64().or(value.as_bool().map(f64::from));
    match (whole(left), whole(right)) {
        (Some(left), Some(right)) => Some(left.cmp(&right)),
        _ => float(left)?.partial_cmp(&float(right)?),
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
