//! Field paths, spelled as TOML dotted keys.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

use crate::problem::{Result, problem};

/// A route through nested objects and lists. In files it is written with its start in front.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, JsonSchema)]
#[schemars(
    with = "String",
    description = "A place in a result, such as `output.items`, `text`, `parsed.id` or `item.name`."
)]
pub struct FieldPath {
    start: Start,
    segments: Vec<Segment>,
}

/// The part of a result at which a path starts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Start {
    /// The structured result. Paths that are about no result, such as an input's, start here too.
    #[default]
    Output,
    /// The text blocks, joined with newlines.
    Text,
    /// What the review's `parse` makes of its source.
    Parsed,
    /// One item of a list, inside `each`.
    Item,
}

impl Start {
    const ALL: [Self; 4] = [Self::Output, Self::Text, Self::Parsed, Self::Item];

    pub fn name(self) -> &'static str {
        match self {
            Self::Output => "output",
            Self::Text => "text",
            Self::Parsed => "parsed",
            Self::Item => "item",
        }
    }

    /// The path to all that is there.
    pub fn whole(self) -> FieldPath {
        FieldPath {
            start: self,
            segments: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Segment {
    Member(String),
    /// Every item of a list, written `[]`. No path picks out one of them.
    Items,
}

/// A path, parted at the innermost list that it leads into.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InList {
    pub list: FieldPath,
    /// It starts at the item.
    pub rest: FieldPath,
}

/// Whether a name needs no quotes.
pub fn is_bare(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_bare_char)
}

fn is_bare_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// Whether the name can be written in a path at all.
pub fn is_spellable(name: &str) -> bool {
    !name.trim().is_empty() && !name.chars().any(|c| c.is_ascii_control())
}

impl Segment {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Member(name) => Some(name),
            Self::Items => None,
        }
    }
}

impl FieldPath {
    pub fn root() -> Self {
        Self::default()
    }

    pub fn of(name: &str) -> Self {
        Self::root().child(name)
    }

    /// Parses `a.b`, which has no root.
    pub fn parse(text: &str) -> Result<Self> {
        let segments =
            parse_segments(text).map_err(|why| problem!("{text:?} is not a field path: {why}"))?;
        Ok(Self::root().with(&segments))
    }

    /// Parses a path with its start: `output.a`, `text`, `parsed[].b`.
    pub fn parse_source(text: &str) -> Result<Self> {
        let whole = Self::parse(text)?;
        let is_named = |start: &Start| whole.first() == Some(start.name());
        match Start::ALL.into_iter().find(is_named) {
            Some(start) => Ok(whole.tail(1).starting_at(start)),
            None => Err(problem!("{text:?} does not start at the result")
                .next(format_args!("Write output.{text}"))),
        }
    }

    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The names of the members on the way.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.segments.iter().filter_map(Segment::name)
    }

    pub fn depth(&self) -> usize {
        self.segments.len()
    }

    pub fn start(&self) -> Start {
        self.start
    }

    /// Whether it is the whole structured result.
    pub fn is_root(&self) -> bool {
        self.is_whole(Start::Output)
    }

    pub fn is_whole(&self, start: Start) -> bool {
        self.start == start && self.segments.is_empty()
    }

    /// The field's name, if it is a member of the structured result itself.
    pub fn top_level_name(&self) -> Option<&str> {
        let is_top_level = self.start == Start::Output && self.depth() == 1;
        self.first().filter(|_| is_top_level)
    }

    /// The same route from another start.
    pub fn starting_at(self, start: Start) -> Self {
        Self { start, ..self }
    }

    /// Whether it leads into a list, and so to any number of values.
    pub fn is_in_list(&self) -> bool {
        self.segments.contains(&Segment::Items)
    }

    pub fn in_list(&self) -> Option<InList> {
        let is_items = |segment: &Segment| *segment == Segment::Items;
        let depth = self.segments.iter().rposition(is_items)?;
        Some(InList {
            list: self.head(depth),
            rest: self.tail(depth + 1).starting_at(Start::Item),
        })
    }

    pub fn name_at(&self, position: usize) -> Option<&str> {
        self.segments.get(position)?.name()
    }

    pub fn first(&self) -> Option<&str> {
        self.name_at(0)
    }

    pub fn last(&self) -> Option<&str> {
        self.segments.last()?.name()
    }

    /// The names with `separator` between them, and none of them quoted.
    pub fn joined(&self, separator: &str) -> String {
        self.names().collect::<Vec<_>>().join(separator)
    }

    pub fn child(&self, name: &str) -> Self {
        self.with(&[Segment::Member(name.to_owned())])
    }

    pub fn items(&self) -> Self {
        self.with(&[Segment::Items])
    }

    pub fn join(&self, rest: &Self) -> Self {
        self.with(&rest.segments)
    }

    fn with(&self, more: &[Segment]) -> Self {
        Self {
            start: self.start,
            segments: [&self.segments, more].concat(),
        }
    }

    /// The first `depth` segments.
    pub fn head(&self, depth: usize) -> Self {
        Self {
            start: self.start,
            segments: self.segments.iter().take(depth).cloned().collect(),
        }
    }

    /// What is left after the first `depth` segments, without the start.
    pub fn tail(&self, depth: usize) -> Self {
        Self {
            start: Start::default(),
            segments: self.segments.iter().skip(depth).cloned().collect(),
        }
    }

    /// The root is its own parent.
    pub fn parent(&self) -> Self {
        self.head(self.depth().saturating_sub(1))
    }

    /// This path and each one that holds it, from the inside out. The root comes last.
    pub fn ancestry(&self) -> impl DoubleEndedIterator<Item = Self> {
        (0..=self.depth()).rev().map(|depth| self.head(depth))
    }

    /// The paths that hold this one, from the root inwards.
    pub fn holders(&self) -> impl DoubleEndedIterator<Item = Self> {
        (0..self.depth()).map(|depth| self.head(depth))
    }

    /// Whether `other` is this field or lies inside it.
    pub fn covers(&self, other: &Self) -> bool {
        self.start == other.start && other.segments.starts_with(&self.segments)
    }

    /// Whether either covers the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.covers(other) || other.covers(self)
    }

    /// The one value at this path. A path into a list has none.
    pub fn find<'a>(&self, value: &'a Value) -> Option<&'a Value> {
        let mut segments = self.segments.iter();
        segments.try_fold(value, |holder, segment| holder.get(segment.name()?))
    }

    /// Every value at this path, with one for each item of a list on the way.
    pub fn find_all<'a>(&self, value: &'a Value) -> Vec<&'a Value> {
        let inner = |values: Vec<&'a Value>, segment: &Segment| match segment {
            Segment::Member(name) => values
                .into_iter()
                .filter_map(|value| value.get(name))
                .collect(),
            Segment::Items => values
                .into_iter()
                .filter_map(Value::as_array)
                .flatten()
                .collect(),
        };
        self.segments.iter().fold(vec![value], inner)
    }

    /// `root.a.b`, or just `root`.
    pub fn under(&self, root: &str) -> String {
        let mut text = root.to_owned();
        for segment in &self.segments {
            if !text.is_empty() && *segment != Segment::Items {
                text.push('.');
            }
            text += &segment.to_string();
        }
        text
    }

    /// `output.a.b`.
    pub fn source(&self) -> String {
        self.under(self.start.name())
    }
}

fn parse_segments(text: &str) -> Result<Vec<Segment>, &'static str> {
    let mut segments = Vec::new();
    let mut rest = text;
    loop {
        let (name, after) =
            split_name(rest.trim_start_matches(' ')).ok_or("a name is missing or badly quoted")?;
        if !is_spellable(&name) {
            return Err("a name cannot be blank or hold a control character");
        }
        segments.push(Segment::Member(name));
        rest = after.trim_start_matches(' ');
        while let Some(after) = rest.strip_prefix("[]") {
            segments.push(Segment::Items);
            rest = after;
        }
        match rest.strip_prefix('.') {
            Some(after) => rest = after,
            None if rest.is_empty() => return Ok(segments),
            None if rest.starts_with('[') => return Err("a path cannot pick one item of a list"),
            None => {
                return Err(
                    "a name with other characters than A-Z, 0-9, _ and - needs double quotes",
                );
            }
        }
    }
}

/// The name at the start of the text, and what follows it.
fn split_name(text: &str) -> Option<(String, &str)> {
    if let Some(literal) = text.strip_prefix('\'') {
        let (name, rest) = literal.split_once('\'')?;
        return Some((name.to_owned(), rest));
    }
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        let name = strings.next()?.ok()?;
        return Some((name, text.get(strings.byte_offset()..)?));
    }
    let end = text.find(|c| !is_bare_char(c)).unwrap_or(text.len());
    let (name, rest) = text.split_at(end);
    (!name.is_empty()).then(|| (name.to_owned(), rest))
}

impl Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Member(name) if is_bare(name) => f.write_str(name),
            Self::Member(name) => write!(f, "{}", Value::from(name.as_str())),
            Self::Items => f.write_str("[]"),
        }
    }
}

/// `a.b` for a field of the structured result, and otherwise with its start.
impl Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.start {
            Start::Output if self.is_root() => f.write_str("the whole result"),
            Start::Output => f.write_str(&self.under("")),
            Start::Text | Start::Parsed | Start::Item => f.write_str(&self.source()),
        }
    }
}

impl Serialize for FieldPath {
    fn serialize<S: Serializer>(&self, sink: S) -> Result<S::Ok, S::Error> {
        sink.serialize_str(&self.source())
    }
}

impl<'de> Deserialize<'de> for FieldPath {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Self::parse_source(&String::deserialize(source)?).map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_names_are_quoted_and_read_back() {
        let path = FieldPath::of("@odata.next")
            .child("a-1")
            .items()
            .child("say \"é\\\"");
        assert_eq!(path.source(), r#"output."@odata.next".a-1[]."say \"é\\\"""#);
        assert_eq!(FieldPath::parse_source(&path.source()).unwrap(), path);
        assert_eq!(
            FieldPath::parse("a . 'b.c'").unwrap(),
            FieldPath::of("a").child("b.c")
        );
    }

    #[test]
    fn what_cannot_be_spelled_is_refused() {
        let texts = [
            "", "a.", ".a", "a..b", "a[0]", "a b", "\"\"", "\" \"", "\"\\n\"", "\"a", "'a", "é",
            "\"a\\",
        ];
        for text in texts {
            assert!(FieldPath::parse(text).is_err(), "{text}");
        }
    }
}
