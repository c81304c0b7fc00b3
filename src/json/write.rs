//! Values to text. Hidden characters are written as escapes, so the text is safe to print.

use std::fmt::Write;

use serde::Serialize;
use serde_json::Value;

use crate::text::{clip, is_hidden};

/// Saved files are laid out for this many columns. Changing it changes every saved patch.
pub const FILE_WIDTH: usize = 100;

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
    clip(&compact(value), 60).into_owned()
}

/// The whole text of a saved file.
pub fn file_text(value: &Value) -> String {
    pretty(value, FILE_WIDTH) + "\n"
}

/// Indented, with each list or object on one line if it fits in `width`.
pub fn pretty(value: &Value, width: usize) -> String {
    pretty_head(value, width, usize::MAX)
}

/// The first `lines` lines of [`pretty`], and perhaps a few more, without the cost of the rest.
pub fn pretty_head(value: &Value, width: usize, lines: usize) -> String {
    let mut printer = Printer {
        text: String::new(),
        line_start: 0,
        width,
        lines_left: lines,
    };
    printer.value(value, 0);
    printer.text
}

/// A copy of as much of the value as fills its first `lines` lines, at any width up to [`FILE_WIDTH`].
pub fn head(value: &Value, lines: usize) -> Value {
    /// `room` is in characters, of which no line holds more than its width.
    fn copy(value: &Value, room: &mut usize) -> Value {
        let mut member = |key: usize, value: &Value| {
            *room = room.checked_sub(
                key.min(FILE_WIDTH / 2)
                    + value.as_str().map_or(0, str::len).min(FILE_WIDTH / 2)
                    + 2,
            )?;
            Some(copy(value, room))
        };
        match value {
            Value::Array(items) => items.iter().map_while(|item| member(0, item)).collect(),
            Value::Object(members) => Value::Object(
                members
                    .iter()
                    .map_while(|(key, value)| Some((key.clone(), member(key.len(), value)?)))
                    .collect(),
            ),
            scalar => scalar.clone(),
        }
    }
    copy(
        value,
        &mut lines.saturating_add(2).saturating_mul(FILE_WIDTH + 2),
    )
}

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

struct Printer {
    text: String,
    line_start: usize,
    width: usize,
    lines_left: usize,
}

type Members<'a> = Box<dyn Iterator<Item = (Option<&'a String>, &'a Value)> + 'a>;

/// The brackets and members of a list or object that is not empty.
fn opened(value: &Value) -> Option<(char, Members<'_>, char)> {
    match value {
        Value::Array(items) if !items.is_empty() => {
            Some(('[', Box::new(items.iter().map(|item| (None, item))), ']'))
        }
        Value::Object(map) if !map.is_empty() => {
            Some(('{', Box::new(map.iter().map(|(k, v)| (Some(k), v))), '}'))
        }
        _ => None,
    }
}

impl Printer {
    fn value(&mut self, value: &Value, indent: usize) {
        let mark = self.text.len();
        let Some((open, members, close)) = opened(value) else {
            return self.text.push_str(&compact(value));
        };
        if self.inline(value) {
            return;
        }
        self.text.truncate(mark);
        self.text.push(open);
        for (n, (key, member)) in members.enumerate() {
            if self.lines_left == 0 {
                return;
            }
            if n > 0 {
                self.text.push(',');
            }
            self.new_line(indent + 2);
            self.key(key);
            self.value(member, indent + 2);
        }
        self.new_line(indent);
        self.text.push(close);
    }

    /// Writes the value on the current line, and gives up as soon as that is too long.
    fn inline(&mut self, value: &Value) -> bool {
        match opened(value) {
            None => self.text.push_str(&compact(value)),
            Some((open, members, close)) => {
                self.text.push(open);
                for (n, (key, member)) in members.enumerate() {
                    if n > 0 {
                        self.text.push_str(", ");
                    }
                    self.key(key);
                    if !self.fits() || !self.inline(member) {
                        return false;
                    }
                }
                self.text.push(close);
            }
        }
        self.fits()
    }

    fn fits(&self) -> bool {
        self.text.len() - self.line_start < self.width
    }

    fn key(&mut self, key: Option<&String>) {
        if let Some(key) = key {
            self.text.push_str(&compact(key));
            self.text.push_str(": ");
        }
    }

    fn new_line(&mut self, indent: usize) {
        self.text.push('\n');
        self.line_start = self.text.len();
        self.lines_left = self.lines_left.saturating_sub(1);
        self.text.extend(std::iter::repeat_n(' ', indent));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn short_members_stay_on_one_line() {
        let value = json!({"a": {"b": [1, 2]}, "long": ["0123456789", "0123456789"], "e": {}});
        let expected = "{\n  \"a\": {\"b\": [1, 2]},\n  \"long\": [\n    \"0123456789\",\n    \"0123456789\"\n  ],\n  \"e\": {}\n}";
        assert_eq!(pretty(&value, 24), expected);
    }

    #[test]
    fn hidden_characters_are_escaped_and_read_back() {
        let value = json!({"k\u{202e}": "\u{9b}\u{e0041}é"});
        let text = pretty(&value, 80);
        assert_eq!(text, r#"{"k\u202e": "\u009b\udb40\udc41é"}"#);
        assert_eq!(crate::json::parse(&text).unwrap(), value);
    }
}
