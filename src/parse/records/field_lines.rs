//! `Key: value` lines, which `fields` and `field_groups` both read.

use serde_json::Value;

use super::maker::RecordMaker;
use super::markdown;
use super::text::{Line, indent_of, is_layout, is_plain_rule};
use crate::parse::{Options, OtherLines, ParseError};
use crate::problem::{Result, problem};

pub const HEADING: &str = "heading";
/// The level of a bold line or a list item that heads a group. It is below Markdown's six.
const ITEM_LEVEL: usize = 7;
const MAX_KEY_BYTES: usize = 60;
const MAX_KEY_WORDS: usize = 4;

/// A line that has the form `Key: value`, perhaps as in `- **Key:** value`.
#[derive(Clone, Copy)]
pub struct KeyedLine<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub is_bold: bool,
    /// Whether it reads as a field even if no review lists its key. `https://…` does not.
    pub is_plausible: bool,
    indent: usize,
    key_column: usize,
    colon_column: usize,
}

impl<'a> KeyedLine<'a> {
    pub fn of(line: &'a str) -> Option<Self> {
        let item = markdown::list_item(line).map_or(line.trim_start(), |(_, text)| text);
        let is_picture = |c: char| !c.is_ascii() && !c.is_alphanumeric();
        let (label, value) = item
            .trim_start_matches(is_picture)
            .trim_start()
            .split_once(':')?;
        let (key, value) = match label.strip_prefix("**") {
            Some(key) if key.ends_with("**") => (markdown::unwrapped(label), value),
            Some(key) => (key, value.strip_prefix("**")?),
            None => (markdown::unwrapped(label), value),
        };
        let has_gap = value.is_empty() || value.starts_with(char::is_whitespace);
        let key_column = line[..line.len() - item.len()].chars().count();
        Some(Self {
            key: key.trim(),
            value: value.trim(),
            is_bold: label.starts_with("**"),
            is_plausible: has_gap && can_be_a_key(key.trim()),
            indent: indent_of(line),
            key_column,
            colon_column: key_column + label.chars().count(),
        })
    }

    pub fn plausible(line: &'a str) -> Option<Self> {
        Self::of(line).filter(|keyed| keyed.is_plausible)
    }

    /// Keys that are aligned at their colons have different indents, and yet none is inside another.
    pub fn is_inside(&self, above: &Self) -> bool {
        self.indent > above.key_column && self.colon_column != above.colon_column
    }
}

fn can_be_a_key(text: &str) -> bool {
    text.len() <= MAX_KEY_BYTES
        && text.starts_with(|c: char| c.is_alphabetic() || matches!(c, '_' | '@' | '$'))
        && text.split_whitespace().count() <= MAX_KEY_WORDS
        && !text.contains([',', '"', '=', '|', '{', '['])
        && !text.contains(" - ")
        && text.matches('(').count() == text.matches(')').count()
}

/// A field or a heading, with the lines that continue it.
pub struct Entry<'l, 'a> {
    pub line: Line<'a>,
    pub key: &'a str,
    /// Set if this is a heading.
    pub level: Option<usize>,
    first_value: &'a str,
    is_markdown: bool,
    further: &'l [Line<'a>],
}

impl Entry<'_, '_> {
    /// A rule that underlines the key, or that ends the group, is no part of the value.
    fn text(&self) -> String {
        let is_text = |line: &Line| !line.is_blank() && !is_plain_rule(line.text);
        let end = self
            .further
            .iter()
            .rposition(is_text)
            .map_or(0, |last| last + 1);
        let start = match self.first_value {
            "" => self.further.iter().position(is_text).unwrap_or(0),
            _ => 0,
        };
        let further = self.further[start..end].iter().map(|line| line.text);
        let text = further.fold(self.first_value.to_owned(), |text, line| text + "\n" + line);
        match self.is_markdown && end == 0 {
            true => markdown::without_marks(&text).into_owned(),
            false => markdown::unwrapped(&text).to_owned(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.first_value.is_empty() && self.further.iter().all(Line::is_blank)
    }

    /// How many lines of a list or a table stand under it, which would become one long string.
    pub fn listed_lines(&self) -> usize {
        let is_listed = |line: &&Line| {
            self.first_value.is_empty() && !is_layout(line.text)
                || markdown::list_item(line.text).is_some()
                || line.text.contains('|')
        };
        self.further.iter().filter(is_listed).count()
    }

    pub fn is_continued(&self) -> bool {
        self.further
            .iter()
            .any(|line| !line.is_blank() && !is_plain_rule(line.text))
    }
}

pub fn record_of(entries: &[Entry], maker: &mut RecordMaker) -> Result<Value, ParseError> {
    let mut record = maker.empty_record(entries.len())?;
    for entry in entries {
        let value = maker.value(entry.line.number, entry.key, &entry.text())?;
        if record.insert(entry.key.to_owned(), value).is_some() {
            return Err(entry.line.error("a key comes a second time"));
        }
    }
    Ok(Value::Object(record))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Headings {
    StartEntries,
    AreText,
}

/// The fields, and perhaps the headings. The lines before the first of them are a title.
pub fn entries<'l, 'a>(
    lines: &'l [Line<'a>],
    keys: &[String],
    headings: Headings,
) -> Vec<Entry<'l, 'a>> {
    let lines = if keys.is_empty() {
        without_outer_title(lines)
    } else {
        lines
    };
    let mut entries: Vec<Entry> = Vec::new();
    let mut above: Option<KeyedLine> = None;
    let mut further_start = 0;
    let mut is_in_code = false;
    for (position, line) in lines.iter().enumerate() {
        is_in_code ^= !entries.is_empty() && markdown::is_fence(line.text);
        let keyed = KeyedLine::of(line.text);
        // Listed keys are trusted, so that a fence that is never closed cannot swallow records.
        let listed = keyed.filter(|keyed| is_listed(keys, keyed.key));
        is_in_code &= listed.is_none();
        let keyed = listed.or(keyed.filter(|keyed| {
            keyed.is_plausible
                && !above.is_some_and(|above| keyed.is_inside(&above))
                && allows_another_key(keys, entries.last(), keyed)
        }));
        let entry = match keyed {
            Some(keyed) => Some(field(*line, keyed)),
            None if headings == Headings::StartEntries => heading(*line, lines.get(position + 1)),
            None => None,
        };
        if let Some(entry) = entry.filter(|_| !is_in_code) {
            entries.push(entry);
            above = keyed;
            further_start = position + 1;
        } else if let Some(last) = entries.last_mut() {
            last.further = &lines[further_start..=position];
        }
    }
    entries
}

pub fn is_listed(keys: &[String], key: &str) -> bool {
    keys.iter().any(|listed| listed == key)
}

/// Whether a key that `keys` lacks starts a field here, so that it cannot ride in the value before
/// it. The last of `keys` may be free text, such as a commit's message, and `History:` is a title.
fn allows_another_key(keys: &[String], before: Option<&Entry>, line: &KeyedLine) -> bool {
    match (keys.last(), before) {
        (None, _) => true,
        (Some(last), Some(before)) => before.key != last,
        (Some(_), None) => !line.value.is_empty(),
    }
}

/// Hands over the lines that belong to none of the entries, which are in the order of the text.
pub fn add_rest<'e, 'l: 'e, 'a: 'l>(
    lines: &[Line],
    entries: impl IntoIterator<Item = &'e Entry<'l, 'a>>,
    others: &mut OtherLines,
) {
    let mut rest = lines;
    for entry in entries {
        let start = rest.partition_point(|line| line.number < entry.line.number);
        others.add_rest(rest[..start].iter().copied());
        rest = rest
            .get(start + 1 + entry.further.len()..)
            .unwrap_or_default();
    }
    others.add_rest(rest.iter().copied());
}

/// `Details:` with all else indented under it is a title, and not the only field.
fn without_outer_title<'l, 'a>(lines: &'l [Line<'a>]) -> &'l [Line<'a>] {
    let mut filled = lines
        .iter()
        .enumerate()
        .filter(|(_, line)| !line.is_blank());
    let Some((position, first)) = filled.next() else {
        return lines;
    };
    let is_title = first.text.trim_end().ends_with(':')
        && filled.all(|(_, line)| indent_of(line.text) > indent_of(first.text));
    if is_title {
        &lines[position + 1..]
    } else {
        lines
    }
}

fn field<'l, 'a>(line: Line<'a>, keyed: KeyedLine<'a>) -> Entry<'l, 'a> {
    Entry {
        line,
        key: keyed.key,
        level: None,
        first_value: keyed.value,
        is_markdown: keyed.is_bold,
        further: &[],
    }
}

/// A Markdown heading, or a bold line or a list item that has fields right under it.
fn heading<'l, 'a>(line: Line<'a>, next: Option<&Line>) -> Option<Entry<'l, 'a>> {
    let as_item = || {
        let field = KeyedLine::plausible(next?.text)?;
        let text = match markdown::list_item(line.text) {
            Some((_, text)) => (field.indent > indent_of(line.text)).then_some(text),
            None => (line.text.starts_with("**") && line.text.trim_end().ends_with("**"))
                .then_some(line.text),
        };
        Some((ITEM_LEVEL, text?))
    };
    let (level, text) = markdown::heading(line.text).or_else(as_item)?;
    Some(Entry {
        line,
        key: HEADING,
        level: Some(level),
        first_value: text,
        is_markdown: true,
        further: &[],
    })
}

/// Refuses a text without a field, or without any that the review lists.
pub fn check_has_fields(entries: &[Entry], options: &Options) -> Result<(), ParseError> {
    let keys = &options.keys;
    let mut fields = entries.iter().filter(|entry| entry.level.is_none());
    if fields.any(|field| keys.is_empty() || is_listed(keys, field.key)) {
        return Ok(());
    }
    Err(ParseError::no_data(match keys.is_empty() {
        true => "no line has the form `Key: value`",
        false => "no line starts with one of the keys",
    }))
}

/// `other_names` are the fields that a record can have besides its keys.
pub fn check_keys(options: &Options, other_names: &[&str]) -> Result<()> {
    let is_unusable =
        |key: &String| key.is_empty() || key.contains([':', '\n']) || key != key.trim();
    if let Some(position) = options.keys.iter().position(is_unusable) {
        return Err(
            problem!("a key must not be empty, hold a colon, or have spaces around it")
                .at(format_args!("keys[{position}]"))
                .next("Write only the text before the colon."),
        );
    }
    if options.keys.is_empty() {
        return Ok(());
    }
    let keys = options.keys.iter().map(String::as_str);
    options.check_types_among(&Vec::from_iter(keys.chain(other_names.iter().copied())))
}
