//! Values to indented text, in which whatever is short stays on one line.

use serde_json::Value;

use super::write::compact;

/// Saved files are laid out for this many columns. Changing it changes every saved patch.
pub const FILE_WIDTH: usize = 100;
const INDENT: usize = 2;
/// What stands between two members on one line.
const SEPARATOR: &str = ", ";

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
    let mut printer = PrettyPrinter {
        text: String::new(),
        line_start: 0,
        width,
        lines_left: lines,
    };
    printer.value(value, 0);
    printer.text
}

/// A list or an object that is not empty, so that it can be broken over lines.
struct Container<'a> {
    open: char,
    close: char,
    members: Box<dyn Iterator<Item = ContainerMember<'a>> + 'a>,
}

struct ContainerMember<'a> {
    /// None in a list.
    key: Option<&'a str>,
    value: &'a Value,
}

impl<'a> Container<'a> {
    fn of(value: &'a Value) -> Option<Self> {
        match value {
            Value::Array(items) if !items.is_empty() => Some(Self {
                open: '[',
                close: ']',
                members: Box::new(
                    items
                        .iter()
                        .map(|value| ContainerMember { key: None, value }),
                ),
            }),
            Value::Object(members) if !members.is_empty() => Some(Self {
                open: '{',
                close: '}',
                members: Box::new(members.iter().map(|(key, value)| ContainerMember {
                    key: Some(key),
                    value,
                })),
            }),
            _ => None,
        }
    }
}

struct PrettyPrinter {
    text: String,
    /// Where in `text` the current line begins.
    line_start: usize,
    width: usize,
    lines_left: usize,
}

impl PrettyPrinter {
    fn value(&mut self, value: &Value, indent: usize) {
        let Some(container) = Container::of(value) else {
            self.text.push_str(&compact(value));
            return;
        };
        let start = self.text.len();
        if !self.try_inline(value) {
            self.text.truncate(start);
            self.over_lines(container, indent);
        }
    }

    fn over_lines(&mut self, container: Container, indent: usize) {
        self.text.push(container.open);
        for (index, member) in container.members.enumerate() {
            if self.lines_left == 0 {
                return;
            }
            if index > 0 {
                self.text.push(',');
            }
            self.new_line(indent + INDENT);
            self.key(member.key);
            self.value(member.value, indent + INDENT);
        }
        self.new_line(indent);
        self.text.push(container.close);
    }

    /// Writes the value on the current line, and gives up as soon as that is too long.
    fn try_inline(&mut self, value: &Value) -> bool {
        let Some(container) = Container::of(value) else {
            self.text.push_str(&compact(value));
            return self.fits();
        };
        self.text.push(container.open);
        for (index, member) in container.members.enumerate() {
            if index > 0 {
                self.text.push_str(SEPARATOR);
            }
            self.key(member.key);
            if !self.fits() || !self.try_inline(member.value) {
                return false;
            }
        }
        self.text.push(container.close);
        self.fits()
    }

    /// The last column is left free for a comma.
    fn fits(&self) -> bool {
        self.text.len() - self.line_start < self.width
    }

    fn key(&mut self, key: Option<&str>) {
        if let Some(key) = key {
            self.text.push_str(&compact(&key));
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
