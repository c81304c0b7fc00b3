//! How much memory JSON takes once it is read. Dense text takes dozens of times its length.

use serde_json::Value;

use crate::problem::{Result, problem};

/// The most values in one document. They take up to 300 MiB.
pub const MAX_VALUES: usize = 2_000_000;
const BEFORE_A_VALUE: [u8; 3] = *b",[{";

/// Fails if the text has more than `most` values. A failed allocation would end the whole program.
pub fn check_values(text: &[u8], most: usize) -> Result<()> {
    // Each count is slower than the one before, and closer to the truth.
    let count = |mark: &u8| memchr::memchr_iter(*mark, text).count();
    let marks = || BEFORE_A_VALUE.iter().map(count).sum::<usize>();
    if text.len() <= most || marks() <= most || values_in(text) <= most {
        return Ok(());
    }
    Err(problem!("has more values than the limit of {most}").next("Split it into smaller parts."))
}

pub fn values_in(text: &[u8]) -> usize {
    let (mut values, mut is_in_string) = (0, false);
    let mut bytes = text.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => _ = bytes.next(),
            _ => values += usize::from(!is_in_string && BEFORE_A_VALUE.contains(byte)),
        }
    }
    values
}

/// Roughly how many bytes the value takes.
pub fn size_in_memory(value: &Value) -> usize {
    let member =
        |(key, value): (&String, _)| size_of::<String>() + key.len() + size_in_memory(value);
    let inside = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(size_in_memory).sum(),
        Value::Object(members) => members.iter().map(member).sum(),
        Value::Null | Value::Bool(_) | Value::Number(_) => 0,
    };
    size_of::<Value>() + inside
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_in_a_string_are_no_values() {
        assert!(check_values(br#"["a,b\",c,d,e", 2]"#, 2).is_ok());
        assert!(check_values(br#"["a\\", 2, 3]"#, 2).is_err());
    }
}
