//! Large JSON that passes through `serve` without being read.
//!
//! rmcp carries only `Value`s, and as those a large result would take dozens of times its length. So
//! its text travels as the one string in an object, under a key that no other program can know.

use std::sync::LazyLock;

use serde_json::{Deserializer, Value};
use uuid::Uuid;

static MARK: LazyLock<String> = LazyLock::new(|| Uuid::new_v4().to_string());

pub fn pack(json: String) -> Value {
    Value::from_iter([(MARK.as_str(), json)])
}

pub fn is_packed(value: &Value) -> bool {
    value.get(MARK.as_str()).is_some()
}

/// The value as JSON, whether or not it is packed.
pub fn into_text(mut value: Value) -> String {
    match value.get_mut(MARK.as_str()).map(Value::take) {
        Some(Value::String(text)) => text,
        _ => value.to_string(),
    }
}

/// A message in compact JSON, with its packed value spelled out. None if it has none.
pub fn spelled_out(message: &[u8]) -> Option<Vec<u8>> {
    let key = memchr::memmem::find(message, MARK.as_bytes())?;
    let (before, rest) = message.split_at(key.checked_sub(r#"{""#.len())?);
    let mut values = Deserializer::from_slice(rest).into_iter::<Value>();
    let text = into_text(values.next()?.ok()?);
    Some([before, text.as_bytes(), &rest[values.byte_offset()..]].concat())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_packed_value_is_written_as_the_json_that_it_holds() {
        let inner = json!({"rows": ["a \"b\"\n", 1]});
        let message = json!({"id": 1, "data": pack(inner.to_string()), "more": true});
        let written = spelled_out(message.to_string().as_bytes()).unwrap();
        assert_eq!(
            written,
            json!({"id": 1, "data": inner, "more": true})
                .to_string()
                .as_bytes()
        );
        assert_eq!(spelled_out(inner.to_string().as_bytes()), None);
    }
}
