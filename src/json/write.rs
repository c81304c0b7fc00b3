//! Values to text on one line. Hidden characters are written as escapes, so it is safe to print.

use std::fmt::Write;
use std::io::Cursor;

use serde::Serialize;
use serde_json::Value;

use crate::text::{clip, is_hidden};

/// How many characters of a value a label or a message quotes.
const BRIEF_LENGTH: usize = 60;

pub fn to_value(value: impl Serialize) -> Value {
    // Fails only for maps whose keys are not strings, and the crate has none.
    serde_json::to_value(value).unwrap_or_default()
}

/// On one line, without spaces.
pub fn compact(value: &impl Serialize) -> String {
    escape_hidden(serde_json::to_string(value).unwrap_or_default())
}

/// A short form for a label or a message.
pub fn brief(value: &Value) -> String {
    // Writing stops when this is full, so a huge value costs no more than a small one.
    let mut start = Cursor::new([0; (BRIEF_LENGTH + 1) * char::MAX_LEN_UTF8]);
    _ = serde_json::to_writer(&mut start, value);
    let written = &start.get_ref()[..start.position() as usize];
    let json = escape_hidden(String::from_utf8_lossy(written).into_owned());
    clip(&json, BRIEF_LENGTH).into_owned()
}

/// In compact JSON a hidden character can only be inside a string, where an escape means the same.
fn escape_hidden(json: String) -> String {
    if !json.chars().any(is_hidden) {
        return json;
    }
    let mut escaped = String::with_capacity(json.len() + 8);
    for c in json.chars() {
        if is_hidden(c) {
            for unit in c.encode_utf16(&mut [0; 2]) {
                _ = write!(escaped, "\\u{unit:04x}");
            }
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// How many bytes it takes as compact JSON.
pub fn json_size(value: &impl Serialize) -> usize {
    let mut counter = ByteCounter(0);
    _ = serde_json::to_writer(&mut counter, value);
    counter.0
}

struct ByteCounter(usize);

impl std::io::Write for ByteCounter {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
