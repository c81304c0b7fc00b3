//! A template reads like the line that it fits: `[{kind}] {name}` fits `[FILE] notes.txt`.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::problem::{Problem, Result, problem};

const UNKEPT: &str = "_";
const BRACE_ADVICE: &str = "Write a field as {name}, and a brace as {{.";

/// A line with `{name}` for each part that varies. `{_}` is a part that is not kept, and `{{` is a
/// brace. A space fits any run of blanks, and a tab fits a tab or at least two spaces.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Template {
    written: String,
    opening: FixedText,
    fields: Vec<TemplateField>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct TemplateField {
    name: String,
    /// Only the last field can have nothing after it.
    followed_by: FixedText,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct FixedText(Vec<Piece>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Piece {
    Character(char),
    Blanks,
    WideGap,
}

impl Template {
    pub fn new(written: &str) -> Result<Self> {
        let mut template = Self {
            written: written.to_owned(),
            opening: FixedText::default(),
            fields: Vec::new(),
        };
        let mut rest = written.trim();
        if rest.is_empty() || rest.contains('\n') {
            return Err(problem!("a template must be one line that is not blank")
                .next("Write a line of the text, with {name} for each part that varies."));
        }
        while !rest.is_empty() {
            let read = written.trim_end().len() - rest.len();
            rest = template.take_part(rest).map_err(|problem| {
                let column = written[..read].chars().count() + 1;
                problem.at(format_args!("column {column}"))
            })?;
        }
        Ok(template)
    }

    /// Text as it must be written in a template to stand for itself.
    pub fn escape(text: &str) -> String {
        text.replace('{', "{{").replace('}', "}}")
    }

    /// Takes one field or one character off the front, and gives the rest.
    fn take_part<'t>(&mut self, text: &'t str) -> Result<&'t str> {
        let mut characters = text.chars();
        match characters.next() {
            Some('{') if !text.starts_with("{{") => {
                let field = characters.as_str().split_once('}');
                let (name, rest) =
                    field.ok_or_else(|| problem!("this brace is not closed").next(BRACE_ADVICE))?;
                self.add_field(name)?;
                return Ok(rest);
            }
            Some(character) => {
                if text.starts_with("{{") || text.starts_with("}}") {
                    characters.next();
                }
                match self.fields.last_mut() {
                    Some(field) => field.followed_by.push(character),
                    None => self.opening.push(character),
                }
            }
            None => {}
        }
        Ok(characters.as_str())
    }

    fn add_field(&mut self, name: &str) -> Result<()> {
        let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | ' ');
        if name.trim().is_empty() || !name.chars().all(is_in_name) {
            return Err(
                problem!("a field's name must be letters, digits, _ or -").next(BRACE_ADVICE)
            );
        }
        if self.names().any(|known| known == name) {
            return Err(problem!("the field {name} comes twice").next("Rename one, or write {_}."));
        }
        let previous = self.fields.last();
        if previous.is_some_and(|field| field.followed_by.0.is_empty()) {
            return Err(problem!("two fields have nothing between them")
                .next("Make them one field, or write the text that separates them."));
        }
        self.fields.push(TemplateField {
            name: name.to_owned(),
            followed_by: FixedText::default(),
        });
        Ok(())
    }

    /// The names of the fields that are kept.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names = self.fields.iter().map(|field| field.name.as_str());
        names.filter(|name| *name != UNKEPT)
    }

    /// Whether an item that it makes lacks a part of the line. Without any name, the item is the line.
    pub fn drops_a_part(&self) -> bool {
        (1..self.fields.len()).contains(&self.names().count())
    }

    pub fn fits(&self, line: &str) -> bool {
        self.fit(line).is_some()
    }

    /// The name and the text of each kept field, if the line fits.
    ///
    /// Each field takes the shortest text. That leaves the most for the fields after it, so no
    /// choice is ever taken back, and the time is linear in the length of the line.
    pub fn fit<'l>(&self, line: &'l str) -> Option<Vec<(&str, &'l str)>> {
        let mut rest = self.opening.strip_from_start(line.trim())?;
        let Some((last, others)) = self.fields.split_last() else {
            return rest.is_empty().then(Vec::new);
        };
        let mut values = Vec::with_capacity(self.fields.len());
        for field in others {
            let (value, after) = field.followed_by.split_at_first(rest)?;
            values.push((field.name.as_str(), value.trim()));
            rest = after;
        }
        values.push((&last.name, last.followed_by.strip_from_end(rest)?.trim()));
        values.retain(|(name, _)| *name != UNKEPT);
        Some(values)
    }
}

impl FixedText {
    fn push(&mut self, character: char) {
        let piece = match character {
            '\t' => Piece::WideGap,
            _ if character.is_whitespace() => Piece::Blanks,
            _ => Piece::Character(character),
        };
        match (self.0.last_mut(), piece) {
            (Some(Piece::Blanks | Piece::WideGap), Piece::Blanks) => {}
            (Some(last @ (Piece::Blanks | Piece::WideGap)), Piece::WideGap) => *last = piece,
            _ => self.0.push(piece),
        }
    }

    fn strip_from_start<'l>(&self, text: &'l str) -> Option<&'l str> {
        self.0.iter().try_fold(text, |text, piece| match piece {
            Piece::Character(character) => text.strip_prefix(*character),
            gap => {
                let rest = text.trim_start();
                gap.fits(&text[..text.len() - rest.len()]).then_some(rest)
            }
        })
    }

    fn strip_from_end<'l>(&self, text: &'l str) -> Option<&'l str> {
        let mut pieces = self.0.iter().rev();
        pieces.try_fold(text, |text, piece| match piece {
            Piece::Character(character) => text.strip_suffix(*character),
            gap => {
                let rest = text.trim_end();
                gap.fits(&text[rest.len()..]).then_some(rest)
            }
        })
    }

    /// What stands before and after the first place where this fits.
    fn split_at_first<'l>(&self, text: &'l str) -> Option<(&'l str, &'l str)> {
        let mut was_blank = false;
        for (start, character) in text.char_indices() {
            // A run of blanks is tried once, at its start.
            let is_inside_run = was_blank && character.is_whitespace();
            if !is_inside_run && let Some(after) = self.strip_from_start(&text[start..]) {
                return Some((&text[..start], after));
            }
            was_blank = character.is_whitespace();
        }
        None
    }
}

impl Piece {
    fn fits(self, blanks: &str) -> bool {
        match self {
            Self::WideGap => blanks == "\t" || blanks.chars().nth(1).is_some(),
            _ => !blanks.is_empty(),
        }
    }
}

impl Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

impl TryFrom<String> for Template {
    type Error = Problem;

    fn try_from(written: String) -> Result<Self> {
        Self::new(&written)
    }
}

impl From<Template> for String {
    fn from(template: Template) -> Self {
        template.written
    }
}
