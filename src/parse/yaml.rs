//! One document of YAML 1.2 that is a mapping or a list.

use std::collections::HashMap;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput, Tag};
use serde_json::{Map, Number, Value};

use super::limits::{LONG_INTEGER, NESTED_TOO_DEEP, TOO_DEEP, ValueCount};
use super::{DataReader, Definition, ParseError, Reader};
use crate::matching::is_error_sentence;

pub const DEFINITION: Definition = Definition {
    name: "YAML",
    gives_list: false,
    is_loose: true,
    options: &[],
    reader: Reader::Data(DataReader {
        read: |text, _| read(text),
        is_deliberate,
    }),
};

/// Anchors and aliases may copy this much, and as much again as the text is long, counted as in
/// [`Footprint::weight`]. A few lines of aliases to aliases could otherwise fill the memory.
const COPY_ALLOWANCE: usize = 100_000;
/// The id that the parser gives to a node without an anchor.
const NO_ANCHOR: usize = 0;

fn read(text: &str) -> Result<Value, ParseError> {
    // The parser takes a NUL for the end of the text, and would pass over the rest.
    if let Some(offset) = text.find('\0') {
        let cause = "the text has a NUL character";
        return Err(ParseError::at_byte(text, offset, cause));
    }
    // The parser holds all the tokens of a list in brackets before it gives the first of them. A
    // value has at most two of these marks.
    let marks = text.bytes().filter(|byte| b",:[{".contains(byte));
    ValueCount::default().add(marks.count() / 2)?;

    let mut reader = YamlReader {
        parser: Parser::new_from_str(text),
        place: Marker::default(),
        anchors: HashMap::new(),
        copy_budget: COPY_ALLOWANCE + text.len(),
        count: ValueCount::default(),
    };
    let read = reader.only_document();
    read.map_err(|error| error.only_broken_if(has_several_entries(text)))
}

/// One line such as `error: too many: wait` is a sentence, even though it starts with a key.
fn has_several_entries(text: &str) -> bool {
    let is_entry = |line: &&str| line.trim_start().starts_with("- ") || starts_with_key(line);
    text.lines().filter(is_entry).nth(1).is_some()
}

/// Whether the line starts with a key as programs write them, such as `pod_name:`.
pub fn starts_with_key(line: &str) -> bool {
    let entry = line.trim_start_matches([' ', '-']).split_once(':');
    entry.is_some_and(|(key, value)| {
        is_identifier(key) && (value.is_empty() || value.starts_with(char::is_whitespace))
    })
}

fn is_identifier(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_lowercase() || matches!(c, '_' | '$'))
        && !key.contains(|c: char| c.is_whitespace() || "[{,".contains(c))
}

/// `Note: saved` and a list of bullets are YAML too, and so is much broken JSON. What a program
/// dumps has no brackets around it, and has several keys like `pod_name`.
fn is_deliberate(text: &str, value: &Value) -> bool {
    let first_value = value
        .as_object()
        .and_then(|members| members.values().next());
    let is_an_error = first_value.is_some_and(Value::is_string) && is_error_sentence(text);
    !text.trim_start().starts_with(['[', '{'])
        && !is_an_error
        && holds_record(value)
        && !has_rows_under_a_key(text)
}

/// YAML runs the lines under a bare key together as one string. No program dumps a string so.
fn has_rows_under_a_key(text: &str) -> bool {
    let is_an_entry = |line: &str| {
        line.contains(": ")
            || line.ends_with(':')
            || line.trim_start().starts_with(['-', '#', '[', '{'])
    };
    let mut pairs = text
        .lines()
        .map(str::trim_end)
        .zip(text.lines().map(str::trim_end).skip(1));
    pairs.any(|(line, next)| {
        starts_with_key(line) && line.ends_with(':') && next.starts_with(' ') && !is_an_entry(next)
    })
}

fn holds_record(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_record),
        Value::Object(members) => {
            members.keys().all(|key| is_identifier(key))
                && (members.len() > 1 || members.values().any(holds_record))
        }
        _ => false,
    }
}

struct YamlReader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    /// Where the latest event starts.
    place: Marker,
    anchors: HashMap<usize, YamlNode>,
    copy_budget: usize,
    count: ValueCount,
}

#[derive(Clone)]
struct YamlNode {
    value: Value,
    footprint: Footprint,
}

/// What a copy of a node costs.
#[derive(Clone, Copy)]
struct Footprint {
    /// One for each value and key, and one for each byte of their text.
    weight: usize,
    values: usize,
    /// The levels of mappings and lists.
    height: usize,
}

impl Footprint {
    const EMPTY_COLLECTION: Self = Self {
        weight: 1,
        values: 1,
        height: 1,
    };

    fn add_child(&mut self, child: Self) {
        self.weight += child.weight;
        self.values += child.values;
        self.height = self.height.max(child.height + 1);
    }
}

impl<'a> YamlReader<'a> {
    fn error(&self, cause: &str) -> ParseError {
        let (line, column) = (self.place.line(), self.place.col() + 1);
        ParseError::broken(format_args!("line {line}, column {column}: {cause}"))
    }

    fn next_event(&mut self) -> Result<Event<'a>, ParseError> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                self.place = span.start;
                Ok(event)
            }
            // The parser's own message can quote the text.
            Some(Err(error)) => {
                self.place = *error.marker();
                Err(self.error("the indentation, a quote or a bracket is not valid YAML"))
            }
            None => Ok(Event::StreamEnd),
        }
    }

    fn only_document(&mut self) -> Result<Value, ParseError> {
        let no_collection = || ParseError::no_data("the text is not a YAML mapping or list");
        let mut root = None;
        loop {
            match self.next_event()? {
                Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
                Event::StreamEnd => return root.ok_or_else(no_collection),
                _ if root.is_some() => return Err(self.error("a second document starts")),
                start @ (Event::SequenceStart(..) | Event::MappingStart(..)) => {
                    root = Some(self.node(start, 0)?.value);
                }
                _ => return Err(no_collection()),
            }
        }
    }

    /// Reads the node that begins with `start`, inside `depth` mappings and lists.
    fn node(&mut self, start: Event, depth: usize) -> Result<YamlNode, ParseError> {
        self.count.add(1)?;
        let (node, anchor) = match start {
            Event::Scalar(text, style, anchor, tag) => {
                let node = scalar(&text, style, tag.as_deref());
                (node.ok_or_else(|| self.error(LONG_INTEGER))?, anchor)
            }
            Event::Alias(anchor) => return self.alias(anchor, depth),
            _ if depth + 1 >= TOO_DEEP => return Err(self.error(NESTED_TOO_DEEP)),
            Event::SequenceStart(anchor, _) => (self.list(depth + 1)?, anchor),
            Event::MappingStart(anchor, _) => (self.mapping(depth + 1)?, anchor),
            _ => return Err(self.error("a value was expected")),
        };
        if anchor != NO_ANCHOR {
            self.pay_for_copy(node.footprint)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, depth: usize) -> Result<YamlNode, ParseError> {
        let Some(footprint) = self.anchors.get(&anchor).map(|node| node.footprint) else {
            return Err(self.error("an alias is inside the value that it names"));
        };
        if depth + footprint.height >= TOO_DEEP {
            return Err(self.error(NESTED_TOO_DEEP));
        }
        self.pay_for_copy(footprint)?;
        Ok(self.anchors[&anchor].clone())
    }

    fn pay_for_copy(&mut self, footprint: Footprint) -> Result<(), ParseError> {
        let left = self.copy_budget.checked_sub(footprint.weight);
        self.copy_budget =
            left.ok_or_else(|| self.error("aliases copy much more than the text is long"))?;
        self.count.add(footprint.values)
    }

    fn list(&mut self, depth: usize) -> Result<YamlNode, ParseError> {
        let mut items = Vec::new();
        let mut footprint = Footprint::EMPTY_COLLECTION;
        loop {
            let start = self.next_event()?;
            if start == Event::SequenceEnd {
                let value = Value::Array(items);
                return Ok(YamlNode { value, footprint });
            }
            let item = self.node(start, depth)?;
            footprint.add_child(item.footprint);
            items.push(item.value);
        }
    }

    fn mapping(&mut self, depth: usize) -> Result<YamlNode, ParseError> {
        let mut members = Map::new();
        let mut footprint = Footprint::EMPTY_COLLECTION;
        loop {
            let start = self.next_event()?;
            if start == Event::MappingEnd {
                let value = Value::Object(members);
                return Ok(YamlNode { value, footprint });
            }
            let key = self.key(start, depth)?;
            // YAML forbids a repeated key. Such text is a report, and all but one entry would be lost.
            if members.contains_key(&key) {
                return Err(self.error("a key comes a second time"));
            }
            let start = self.next_event()?;
            let member = self.node(start, depth)?;
            footprint.weight += 1 + key.len();
            footprint.add_child(member.footprint);
            members.insert(key, member.value);
        }
    }

    /// A key stays as it was written, so that the version `1.10` does not become `1.1`.
    fn key(&mut self, start: Event, depth: usize) -> Result<String, ParseError> {
        if let Event::Scalar(text, _, NO_ANCHOR, _) = start {
            return Ok(text.into_owned());
        }
        match self.node(start, depth)?.value {
            Value::String(text) => Ok(text),
            Value::Array(_) | Value::Object(_) => Err(self.error("a key is a mapping or a list")),
            other => Ok(other.to_string()),
        }
    }
}

/// None for an integer past 64 bits.
fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Option<YamlNode> {
    let is_string = match tag {
        Some(tag) if tag.is_yaml_core_schema() => {
            !["null", "bool", "int", "float"].contains(&tag.suffix.as_str())
        }
        _ => style != ScalarStyle::Plain,
    };
    let value = match text {
        _ if is_string => Value::from(text),
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ if is_long_integer(text) => return None,
        _ => number(text).map_or_else(|| Value::from(text), Value::Number),
    };
    let footprint = Footprint {
        weight: 1 + text.len(),
        values: 1,
        height: 0,
    };
    Some(YamlNode { value, footprint })
}

fn is_long_integer(text: &str) -> bool {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    digits.bytes().all(|byte| byte.is_ascii_digit())
        && number(text).is_none_or(|number| number.is_f64())
        && digits.starts_with(|first| first != '0')
}

/// The numbers of YAML 1.2 that JSON can hold.
fn number(text: &str) -> Option<Number> {
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return u64::from_str_radix(digits, radix).ok().map(Number::from);
        }
    }
    // Writers disagree on whether `0123` is octal, decimal or a postcode. A string loses nothing.
    if let [b'0', b'0'..=b'9', ..] = text.trim_start_matches(['-', '+']).as_bytes() {
        return None;
    }
    let exact = text.parse().ok().and_then(Number::from_i128);
    exact.or_else(|| Number::from_f64(text.parse().ok()?))
}
