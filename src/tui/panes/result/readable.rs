//! Text and data, laid out for a person: no quotes, braces or escapes where they can be done without.
//!
//! A result can be megabytes long, so only as many lines are made as are wanted.

use serde_json::Value;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::table;
use crate::json::compact;
use crate::schema::FieldPath;
use crate::text::{clip, count};

const INDENT: usize = 2;
/// A string or a list that is longer than this is not tried on the line of its name.
const LONGEST_INLINE: usize = 200;

pub struct ReadableLine {
    pub text: String,
    pub origin: LineOrigin,
}

/// What a line shows.
#[derive(Clone)]
pub enum LineOrigin {
    /// A part of a text, from this byte on.
    Text(usize),
    Field(FieldPlace),
    /// An image, a sound or a file.
    Block,
    /// A remark of our own.
    Note,
}

/// One value in a result.
#[derive(Clone, Default)]
pub struct FieldPlace {
    pub path: FieldPath,
    /// Each list on the way, with the position of the item in it.
    pub items: Vec<(FieldPath, usize)>,
}

/// How a list of records is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Records {
    AsTable,
    /// With a line for each field, which can then be marked.
    FieldByField,
}

pub struct Readable {
    pub lines: Vec<ReadableLine>,
    width: usize,
    wanted: usize,
    records: Records,
}

impl FieldPlace {
    pub fn at(path: FieldPath) -> Self {
        Self {
            path,
            items: Vec::new(),
        }
    }

    fn member(&self, name: &str) -> Self {
        Self {
            path: self.path.child(name),
            items: self.items.clone(),
        }
    }

    fn item(&self, position: usize) -> Self {
        let mut items = self.items.clone();
        items.push((self.path.clone(), position));
        Self {
            path: self.path.items(),
            items,
        }
    }
}

impl Readable {
    pub fn new(width: usize, wanted: usize, records: Records) -> Self {
        Self {
            lines: Vec::new(),
            width,
            wanted,
            records,
        }
    }

    pub fn is_full(&self) -> bool {
        self.lines.len() >= self.wanted
    }

    pub fn line(&mut self, text: String, origin: LineOrigin) {
        self.lines.push(ReadableLine { text, origin });
    }

    pub fn text(&mut self, text: &str) {
        self.wrapped(text, 0, LineOrigin::Text);
    }

    /// Data, under a name if it has one.
    pub fn value(&mut self, name: Option<&str>, value: &Value, place: &FieldPlace) {
        self.entry("", name, value, place);
    }

    /// `lead` stands before its first line: the indent, and a dash if it starts an item.
    fn entry(&mut self, lead: &str, name: Option<&str>, value: &Value, place: &FieldPlace) {
        let head = match name {
            Some(name) => format!("{lead}{}: ", clip(name, LONGEST_INLINE)),
            None => lead.to_owned(),
        };
        // Deep data would otherwise be indented off the screen.
        let inner = (lead.len() + name.map_or(0, |_| INDENT)).min(self.width / 2);
        if let Some(inline) =
            inline(value).filter(|inline| head.width() + inline.width() <= self.width)
        {
            return self.push(head + &inline, place);
        }
        match value {
            Value::Object(members) => {
                let mut lead = self.open(name, head, inner, place);
                for (name, member) in members {
                    if self.is_full() {
                        return;
                    }
                    self.entry(&lead, Some(name), member, &place.member(name));
                    lead = " ".repeat(inner);
                }
            }
            Value::Array(items) => {
                self.push(head + &count(items.len(), "item"), place);
                self.items(items, lead.len().min(inner), place);
            }
            scalar => {
                if !head.is_empty() {
                    self.push(head, place);
                }
                let origin = |_| LineOrigin::Field(place.clone());
                match scalar.as_str() {
                    Some(text) => self.wrapped(text, inner, origin),
                    None => self.wrapped(&compact(scalar), inner, origin),
                }
            }
        }
    }

    /// Writes an object's name if it has one, and gives the lead of its first member.
    fn open(
        &mut self,
        name: Option<&str>,
        head: String,
        inner: usize,
        place: &FieldPlace,
    ) -> String {
        if name.is_none() {
            return head;
        }
        self.push(head, place);
        " ".repeat(inner)
    }

    fn items(&mut self, items: &[Value], indent: usize, place: &FieldPlace) {
        let (margin, room) = (
            " ".repeat(indent),
            self.wanted.saturating_sub(self.lines.len()),
        );
        if self.records == Records::AsTable
            && let Some(rows) = table::rows(items, self.width - indent, room)
        {
            return rows
                .into_iter()
                .for_each(|row| self.push(margin.clone() + &row, place));
        }
        let lead = margin + "- ";
        for (position, item) in items.iter().enumerate() {
            if self.is_full() {
                return;
            }
            self.entry(&lead, None, item, &place.item(position));
        }
    }

    fn push(&mut self, text: String, place: &FieldPlace) {
        let origin = LineOrigin::Field(place.clone());
        self.lines.push(ReadableLine { text, origin });
    }

    /// `origin` is given the byte at which a line starts.
    fn wrapped(&mut self, text: &str, indent: usize, origin: impl Fn(usize) -> LineOrigin) {
        let mut start = 0;
        while start < text.len() && !self.is_full() {
            let line = first_line(&text[start..], self.width.saturating_sub(indent));
            // A tab becomes one space, so that a byte of the text is still at its place in the line.
            let shown = line.trim_end_matches(['\r', '\n']).replace('\t', " ");
            self.lines.push(ReadableLine {
                text: " ".repeat(indent) + &shown,
                origin: origin(start),
            });
            start += line.len();
        }
    }
}

/// The start of the text, up to a line break or to the last space within the width. It is never empty.
fn first_line(text: &str, width: usize) -> &str {
    let (mut used, mut after_space) = (0, None);
    for (at, c) in text.char_indices() {
        if c == '\n' {
            return &text[..=at];
        }
        used += c.width().unwrap_or(1).max(1) * usize::from(c != '\r');
        if used > width && at > 0 {
            return &text[..after_space.unwrap_or(at)];
        }
        if c == ' ' {
            after_space = Some(at + 1);
        }
    }
    text
}

/// The value on one line, if it is short and has no fields.
fn inline(value: &Value) -> Option<String> {
    match value {
        Value::Object(members) => members.is_empty().then(|| "{}".to_owned()),
        Value::Array(items) if items.len() > LONGEST_INLINE / 2 => None,
        Value::Array(items) => {
            let plain = |item: &Value| inline(item).filter(|_| !item.is_array());
            let items: Option<Vec<String>> = items.iter().map(plain).collect();
            Some(format!("[{}]", items?.join(", ")))
        }
        Value::String(text) if text.len() > LONGEST_INLINE || text.contains('\n') => None,
        // Without quotes, a string such as "1" or "" could not be told from another value.
        Value::String(text)
            if !text.is_empty() && text.trim() == text && text.parse::<Value>().is_err() =>
        {
            Some(text.clone())
        }
        other => Some(compact(other)),
    }
}

/// At most `wanted` lines that show the data, with lists of records as tables.
pub fn data_lines(
    name: Option<&str>,
    value: &Value,
    width: usize,
    wanted: usize,
) -> impl Iterator<Item = String> + use<> {
    let mut readable = Readable::new(width, wanted, Records::AsTable);
    readable.value(name, value, &FieldPlace::default());
    readable.lines.into_iter().map(|line| line.text)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn lines(value: &Value, records: Records) -> Vec<String> {
        let mut readable = Readable::new(24, 20, records);
        readable.value(None, value, &FieldPlace::default());
        readable
            .lines
            .into_iter()
            .map(|line| line.text.trim_end().to_owned())
            .collect()
    }

    #[test]
    fn data_is_shown_without_braces_and_escapes() {
        let value =
            json!({"id": "7", "note": "one\ntwo", "rows": [{"a": 1, "b": ["x"]}, {"a": 2}]});
        let start = ["id: \"7\"", "note:", "  one", "  two", "rows: 2 items"];
        assert_eq!(
            lines(&value, Records::FieldByField),
            [&start[..], &["- a: 1", "  b: [x]", "- a: 2"]].concat()
        );
        assert_eq!(
            lines(&value, Records::AsTable),
            [&start[..], &["a  b", "1  [\"x\"]", "2"]].concat()
        );
    }

    #[test]
    fn only_the_wanted_lines_are_made() {
        assert_eq!(
            lines(&json!("é ".repeat(100_000)), Records::AsTable).len(),
            20
        );
        assert_eq!(
            lines(&json!(vec![json!({"a": 1}); 1000]), Records::FieldByField).len(),
            20
        );
    }
}
