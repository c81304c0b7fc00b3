//! Builds a value from the YAML parser's events, within limits on depth and on aliases.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};
use serde_json::{Map, Number, Value};

use super::TOO_DEEP;

/// Anchors and aliases may copy this much, and as much again as the text is long, counted as in
/// [`Footprint::weight`]. A few lines of aliases to aliases could otherwise fill the memory.
const COPY_ALLOWANCE: usize = 100_000;
/// The id that the parser gives to a node without an anchor.
const NO_ANCHOR: usize = 0;

pub fn parse(text: &str) -> Option<Value> {
    // The parser takes a NUL for the end of the text, and would pass over the rest.
    if text.contains('\0') {
        return None;
    }
    let mut reader = YamlReader {
        parser: Parser::new_from_str(text),
        anchors: HashMap::new(),
        copy_budget: COPY_ALLOWANCE + text.len(),
    };
    reader.only_document()
}

struct YamlReader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, YamlNode>,
    copy_budget: usize,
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
    /// The levels of mappings and lists.
    height: usize,
}

impl Footprint {
    const EMPTY_COLLECTION: Self = Self {
        weight: 1,
        height: 1,
    };

    fn add_child(&mut self, child: Self) {
        self.weight += child.weight;
        self.height = self.height.max(child.height + 1);
    }
}

impl<'a> YamlReader<'a> {
    fn next_event(&mut self) -> Option<Event<'a>> {
        let (event, _span) = self.parser.next_event()?.ok()?;
        Some(event)
    }

    fn only_document(&mut self) -> Option<Value> {
        let mut root = None;
        loop {
            match self.next_event()? {
                Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
                Event::StreamEnd => return root,
                start @ (Event::SequenceStart(..) | Event::MappingStart(..)) if root.is_none() => {
                    root = Some(self.node(start, 0)?.value);
                }
                _ => return None,
            }
        }
    }

    /// Reads the node that begins with `start`, inside `depth` mappings and lists.
    fn node(&mut self, start: Event, depth: usize) -> Option<YamlNode> {
        let has_room = |height: usize| depth + height < TOO_DEEP;
        let (node, anchor) = match start {
            Event::Scalar(text, style, anchor, tag) => {
                (scalar(&text, style, tag.as_deref()), anchor)
            }
            Event::SequenceStart(anchor, _) if has_room(1) => (self.list(depth + 1)?, anchor),
            Event::MappingStart(anchor, _) if has_room(1) => (self.mapping(depth + 1)?, anchor),
            Event::Alias(anchor) => {
                let node = self.anchors.get(&anchor)?;
                self.copy_budget = self.copy_budget.checked_sub(node.footprint.weight)?;
                return has_room(node.footprint.height).then(|| node.clone());
            }
            _ => return None,
        };
        if anchor != NO_ANCHOR {
            self.copy_budget = self.copy_budget.checked_sub(node.footprint.weight)?;
            self.anchors.insert(anchor, node.clone());
        }
        Some(node)
    }

    fn list(&mut self, depth: usize) -> Option<YamlNode> {
        let mut items = Vec::new();
        let mut footprint = Footprint::EMPTY_COLLECTION;
        loop {
            let start = self.next_event()?;
            if start == Event::SequenceEnd {
                let value = Value::Array(items);
                return Some(YamlNode { value, footprint });
            }
            let item = self.node(start, depth)?;
            footprint.add_child(item.footprint);
            items.push(item.value);
        }
    }

    fn mapping(&mut self, depth: usize) -> Option<YamlNode> {
        let mut members = Map::new();
        let mut footprint = Footprint::EMPTY_COLLECTION;
        loop {
            let start = self.next_event()?;
            if start == Event::MappingEnd {
                let value = Value::Object(members);
                return Some(YamlNode { value, footprint });
            }
            let key = self.key(start, depth)?;
            let start = self.next_event()?;
            let member = self.node(start, depth)?;
            footprint.weight += 1 + key.len();
            footprint.add_child(member.footprint);
            // YAML forbids a repeated key. Such text is a report, and all but one entry would be lost.
            if members.insert(key, member.value).is_some() {
                return None;
            }
        }
    }

    /// A key stays as it was written, so that the version `1.10` does not become `1.1`.
    fn key(&mut self, start: Event, depth: usize) -> Option<String> {
        if let Event::Scalar(text, _, NO_ANCHOR, _) = start {
            return Some(text.into_owned());
        }
        match self.node(start, depth)?.value {
            Value::String(text) => Some(text),
            Value::Array(_) | Value::Object(_) => None,
            other => Some(other.to_string()),
        }
    }
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> YamlNode {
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
        _ => number(text).map_or_else(|| Value::from(text), Value::Number),
    };
    let footprint = Footprint {
        weight: 1 + text.len(),
        height: 0,
    };
    YamlNode { value, footprint }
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
