//! Large JSON that passes through `serve` without being read.
//!
//! rmcp carries only `Value`s, and as those a large result would take dozens of times its length. So
//! its text travels as the one string in an object, under a key that no other program can know.

use std::sync::LazyLock;

use serde_json::Value;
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

/// A message in compact JSON, with its packed value spelled out. That is done in place, since the
/// message is large. The packed text is compact JSON too, so only quotes and backslashes are escaped in it.
pub fn spelled_out(mut message: Vec<u8>) -> Vec<u8> {
    const BEFORE_MARK: &str = r#"{""#;
    const AFTER_MARK: &str = r#"":""#;
    const AFTER_TEXT: &str = r#""}"#;
    let Some(mark) = memchr::memmem::find(&message, MARK.as_bytes()) else {
        return message;
    };
    let (mut from, mut to) = (
        mark + MARK.len() + AFTER_MARK.len(),
        mark.saturating_sub(BEFORE_MARK.len()),
    );
    while message.get(from).is_some_and(|byte| *byte != b'"') {
        from += usize::from(message[from] == b'\\');
        message[to] = message.get(from).copied().unwrap_or_default();
        (from, to) = (from + 1, to + 1);
    }
    message.drain(to..message.len().min(from + AFTER_TEXT.len()));
    message
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_packed_value_is_sent_as_it_would_be_unpacked() {
        let data = json!({"a\"": ["\\", "é\n\u{1}\"}", {}]});
        let message = |data| {
            json!({"id": 1, "data": data, "after": "\""})
                .to_string()
                .into_bytes()
        };
        assert_eq!(spelled_out(message(pack(data.to_string()))), message(data));
    }
}
