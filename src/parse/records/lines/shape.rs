//! Writes templates for lines that are known to be items, from the marks that they have in common.
//!
//! A line has a head of tags such as `[FILE]`, a body, and a tail of notes such as `(size: 3)`. One
//! template must fit every body, because a dash in one title proves nothing. Tags and labelled notes
//! are clear by themselves, so each mix of them gets a template of its own.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexSet;

use crate::parse::Template;
use crate::parse::records::markdown::ListMarker;
use crate::text::snake_case;

/// A person must be able to read them all.
const MOST_TEMPLATES: usize = 6;
const MOST_TAGS: usize = 3;
const MOST_FIELDS: usize = 16;
const MAX_LABEL_WORDS: usize = 3;
/// In a template, a tab fits a wide gap.
const WIDE_GAP: &str = "\t";
const BAR: &str = " | ";
const COLON: &str = ": ";
const COMMA: &str = ", ";
const SEPARATORS: [&str; 10] = [
    WIDE_GAP, BAR, " - ", " – ", " — ", " -> ", " → ", " = ", COLON, COMMA,
];
const BRACKETS: [(char, char); 3] = [('(', ')'), ('[', ']'), ('<', '>')];

/// A piece of a template.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Part {
    Fixed(String),
    /// The words before a value, as `size: `.
    Label(String),
    Field(String),
}

fn fixed(text: impl ToString) -> Part {
    Part::Fixed(text.to_string())
}

fn field(name: &str) -> Part {
    Part::Field(name.to_owned())
}

pub struct Shape {
    /// The parts of each template.
    variants: IndexSet<Vec<Part>>,
    has_sentence: bool,
}

impl Shape {
    pub fn of(lines: &[&str], marker: Option<ListMarker>) -> Self {
        let lines: Vec<String> = lines.iter().map(|line| with_gaps_as_tabs(line)).collect();
        let cut_with =
            |tags| Vec::from_iter(lines.iter().map(|line| CutLine::of(line, marker, tags)));
        // A second tag that only some lines have is the start of a name, as in `[FILE] [old] notes`.
        let fewest_tags = cut_with(MOST_TAGS).iter().map(|line| line.tags).min();
        let mut cut = cut_with(fewest_tags.unwrap_or(0).max(1));
        // A last column that some lines leave empty, as the size of a folder.
        // In a line of source code, a wide gap is only an indent.
        let is_code = cut.iter().all(|line| is_search_hit(line.body));
        if !is_code && !cut.iter().all(|line| line.body.contains(WIDE_GAP)) {
            cut.iter_mut().for_each(CutLine::move_last_column_to_tail);
        }
        let bodies: Vec<&str> = cut.iter().map(|line| line.body).collect();
        let body = body_parts(&bodies);
        let variants = cut
            .iter()
            .map(|line| [&line.head[..], &body, &line.tail].concat());
        Self {
            variants: variants.collect(),
            has_sentence: bodies.iter().any(|body| opens_like_a_sentence(body)),
        }
    }

    pub fn has_label_on_every_line(&self) -> bool {
        let has_label = |parts: &Vec<Part>| parts.iter().any(|part| matches!(part, Part::Label(_)));
        self.variants.iter().all(has_label)
    }

    /// Whether gaps or bars part its fields, with no label that a header could not have.
    pub fn has_columns(&self) -> bool {
        let is_gap =
            |part: &Part| matches!(part, Part::Fixed(text) if text == WIDE_GAP || text == BAR);
        self.variants.iter().flatten().any(is_gap) && !self.has_label_on_every_line()
    }

    /// Whether prose is unlikely to fit. `{name}: {text}` would fit every error message.
    pub fn is_distinct(&self) -> bool {
        let is_mark = |part: &Part| matches!(part, Part::Fixed(text) if text != COLON);
        let all_have_marks = self.variants.iter().all(|parts| parts.iter().any(is_mark));
        all_have_marks && (!self.has_sentence || self.has_label_on_every_line())
    }

    /// The first template that fits is used, so those with more parts come first.
    pub fn templates(&self) -> Option<Vec<Template>> {
        let mut variants: Vec<&Vec<Part>> = self.variants.iter().collect();
        variants.sort_by_key(|parts| Reverse(parts.len()));
        if variants.len() > MOST_TEMPLATES {
            return None;
        }
        variants
            .into_iter()
            .map(|parts| template_of(parts))
            .collect()
    }
}

fn template_of(parts: &[Part]) -> Option<Template> {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    let mut written = String::new();
    for part in parts {
        match part {
            Part::Fixed(text) | Part::Label(text) => written += &Template::escape(text),
            Part::Field(name) => {
                written += &match uses.entry(name).and_modify(|uses| *uses += 1).or_insert(1) {
                    1 => format!("{{{name}}}"),
                    nth => format!("{{{name}_{nth}}}"),
                };
            }
        }
    }
    Template::new(&written).ok()
}

fn with_gaps_as_tabs(line: &str) -> String {
    let cells = line
        .split('\t')
        .flat_map(|part| part.split("  "))
        .map(str::trim);
    cells
        .filter(|cell| !cell.is_empty())
        .collect::<Vec<_>>()
        .join(WIDE_GAP)
}

fn opens_like_a_sentence(body: &str) -> bool {
    const MAX_WORDS_IN_A_NAME: usize = 5;
    let separators = SEPARATORS.iter().chain(&[":", " ("]);
    let end = separators.filter_map(|mark| body.find(mark)).min();
    body[..end.unwrap_or(body.len())].split(' ').count() > MAX_WORDS_IN_A_NAME
}

struct CutLine<'a> {
    head: Vec<Part>,
    /// How many tags the head has.
    tags: usize,
    body: &'a str,
    tail: Vec<Part>,
}

impl<'a> CutLine<'a> {
    fn of(line: &'a str, marker: Option<ListMarker>, most_tags: usize) -> Self {
        let after_marker = || {
            line.split_once(char::is_whitespace)
                .map_or("", |(_, rest)| rest)
        };
        let (mut head, mut body) = match marker {
            Some(ListMarker::Bullet(mark)) => (vec![fixed(format!("{mark} "))], after_marker()),
            Some(ListMarker::Number(mark)) => (
                vec![field("number"), fixed(format!("{mark} "))],
                after_marker(),
            ),
            None => (Vec::new(), line),
        };
        let mut tags = 0;
        while let Some((tag, rest)) = split_tag(body).filter(|_| tags < most_tags) {
            tags += 1;
            head.extend([fixed('['), field(name_for(&[tag], "kind")), fixed("] ")]);
            body = rest;
        }
        let mut tail = Vec::new();
        while let Some(note) = Note::at_end_of(body).filter(|note| label_of(note.inside).is_some())
        {
            tail.splice(..0, note.around(body_parts(&[note.inside])));
            body = note.before;
        }
        Self {
            head,
            tags,
            body,
            tail,
        }
    }

    fn move_last_column_to_tail(&mut self) {
        if let Some((body, last)) = self.body.rsplit_once(WIDE_GAP) {
            self.tail
                .splice(..0, [fixed(WIDE_GAP), field(name_for(&[last], "detail"))]);
            self.body = body;
        }
    }
}

/// The text inside a tag such as `[FILE]`, and the text after it.
pub fn split_tag(text: &str) -> Option<(&str, &str)> {
    let (tag, rest) = text.strip_prefix('[')?.split_once(']')?;
    let is_tag = !tag.contains(['[', '"', '\'', ',']) && rest.starts_with(char::is_whitespace);
    is_tag.then(|| (tag, rest.trim_start()))
}

/// Brackets at the end of some text.
struct Note<'a> {
    before: &'a str,
    brackets: (char, char),
    inside: &'a str,
}

impl<'a> Note<'a> {
    fn at_end_of(text: &'a str) -> Option<Self> {
        let (open, close) = BRACKETS
            .into_iter()
            .find(|(_, close)| text.ends_with(*close))?;
        let mut depth = 0;
        let (start, _) = text.char_indices().rev().find(|(_, character)| {
            depth += i32::from(*character == close) - i32::from(*character == open);
            depth == 0
        })?;
        Some(Self {
            before: text[..start].strip_suffix(char::is_whitespace)?,
            brackets: (open, close),
            inside: &text[start + 1..text.len() - 1],
        })
    }

    fn around(&self, inside: Vec<Part>) -> Vec<Part> {
        let (open, close) = self.brackets;
        [vec![fixed(format!(" {open}"))], inside, vec![fixed(close)]].concat()
    }
}

/// The `size: ` or `size=` that a text starts with.
fn label_of(text: &str) -> Option<&str> {
    let end = text.find([':', '='])?;
    let words = text[..end].trim_matches('*');
    let is_label = words.starts_with(char::is_alphabetic)
        && words
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, ' ' | '_'))
        && !words.ends_with(' ')
        && words.split(' ').count() <= MAX_LABEL_WORDS;
    let ending = [COLON, ":** ", "="]
        .into_iter()
        .find(|ending| text[end..].starts_with(ending))?;
    is_label.then(|| &text[..end + ending.len()])
}

fn common_label<'a>(texts: &[&'a str]) -> Option<&'a str> {
    label_of(texts.first()?).filter(|label| texts.iter().all(|text| text.starts_with(label)))
}

/// The parts of one template that fits all these texts.
fn body_parts(bodies: &[&str]) -> Vec<Part> {
    if bodies.iter().all(|body| is_search_hit(body)) {
        return vec![
            field("path"),
            fixed(':'),
            field("line"),
            fixed(':'),
            field("text"),
        ];
    }
    let mut parts = Vec::new();
    let mut rests = bodies.to_vec();
    for position in 0..MOST_FIELDS {
        let label = common_label(&rests);
        if let Some(label) = label {
            parts.push(Part::Label(label.to_owned()));
            rests
                .iter_mut()
                .for_each(|rest| *rest = &rest[label.len()..]);
        }
        let split =
            first_common_split(&rests, label.is_some()).filter(|_| position + 1 < MOST_FIELDS);
        let cells = split.as_ref().map_or(&rests, |split| &split.cells);
        match label {
            Some(label) => parts.push(field(&snake_case(label.trim_matches([':', '=', '*', ' '])))),
            None => parts.extend(cell_parts(cells, &parts)),
        }
        let Some(split) = split else {
            break;
        };
        parts.push(fixed(split.separator));
        rests = split.rests;
    }
    parts
}

/// `src/main.rs:12:text`, as `grep` prints it.
pub fn is_search_hit(text: &str) -> bool {
    let parts: Vec<&str> = text.splitn(3, ':').collect();
    matches!(parts[..], [path, line, _]
        if path.contains(['.', '/']) && !path.contains(' ') && line.parse::<u32>().is_ok())
}

struct Split<'a> {
    separator: &'static str,
    cells: Vec<&'a str>,
    rests: Vec<&'a str>,
}

/// Cuts all the texts at the earliest separator that each has outside its brackets.
fn first_common_split<'a>(texts: &[&'a str], is_labelled_value: bool) -> Option<Split<'a>> {
    let split_by = |separator: &'static str| {
        let pairs: Option<Vec<_>> = texts
            .iter()
            .map(|text| split_outside_brackets(text, separator))
            .collect();
        let (cells, rests): (Vec<_>, Vec<_>) = pairs?.into_iter().unzip();
        // Values have commas and dashes of their own, so there only the next label shows the end.
        let needs_label =
            separator == COMMA || (is_labelled_value && separator != WIDE_GAP && separator != BAR);
        let is_sure = !needs_label || common_label(&rests).is_some();
        is_sure.then_some(Split {
            separator,
            cells,
            rests,
        })
    };
    let splits = SEPARATORS.into_iter().filter_map(split_by);
    splits.min_by_key(|split| split.cells.iter().map(|cell| cell.len()).sum::<usize>())
}

/// A comma counts only where a label follows it.
fn split_outside_brackets<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    let mut depth = 0_usize;
    for (offset, character) in text.char_indices() {
        if let Some(rest) = text[offset..].strip_prefix(separator)
            && depth == 0
            && (separator != COMMA || label_of(rest).is_some())
        {
            return Some((&text[..offset], rest));
        }
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

/// A field for cells without a label, and one for the brackets that they all end with.
fn cell_parts(cells: &[&str], earlier: &[Part]) -> Vec<Part> {
    let notes: Option<Vec<Note>> = cells.iter().map(|cell| Note::at_end_of(cell)).collect();
    let notes = notes.filter(|notes| notes.iter().all(|note| note.brackets == notes[0].brackets));
    let usual_name = if earlier.contains(&field("name")) {
        "text"
    } else {
        "name"
    };
    let Some(notes @ [first, ..]) = notes.as_deref() else {
        return vec![field(name_for(cells, usual_name))];
    };
    let (befores, insides): (Vec<_>, Vec<_>) =
        notes.iter().map(|note| (note.before, note.inside)).unzip();
    let inside = match common_label(&insides) {
        Some(_) => body_parts(&insides),
        None => vec![field(name_for(&insides, "detail"))],
    };
    [
        vec![field(name_for(&befores, usual_name))],
        first.around(inside),
    ]
    .concat()
}

/// A name for a field with these values, where they show what they are.
fn name_for(values: &[&str], otherwise: &'static str) -> &'static str {
    let is_size = |value: &str| {
        let unit = value.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let units = ["b", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "bytes"];
        unit.len() < value.len() && units.contains(&unit.trim().to_lowercase().as_str())
    };
    let is_date = |value: &str| {
        matches!(
            value.as_bytes(),
            [b'1' | b'2', _, _, _, b'-', _, _, b'-', ..]
        )
    };
    let is_id =
        |value: &str| value.ends_with(|c: char| c.is_ascii_digit()) && !value.contains([' ', '.']);
    let all = |test: &dyn Fn(&str) -> bool| values.iter().all(|value| test(value));
    if all(&is_size) {
        "size"
    } else if all(&is_date) {
        "date"
    } else if all(&|value| value.starts_with("http")) {
        "url"
    } else if all(&|value| value.starts_with('/')) {
        "path"
    } else if otherwise == "name" && all(&is_id) {
        "id"
    } else {
        otherwise
    }
}
