//! What becomes of each line of a parsed text, and how a person changes that.

use crate::capability::{Parse, Parsed, ToolResult};
use crate::parse::{Excerpt, LineRole, Template, templates_for};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineUse {
    Data,
    Note,
    Skipped,
    /// The text does not parse because of this line, or a pattern misses it.
    Unread,
}

/// One line of the text that is parsed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UsedLine {
    /// As templates see it. Where data shares the line, this is only the part beside the data.
    text: String,
    /// None in a text that does not parse, for a line of which nothing is known.
    pub used_as: Option<LineUse>,
}

impl LineUse {
    pub const ALL: [Self; 4] = [Self::Data, Self::Note, Self::Skipped, Self::Unread];

    fn of(role: LineRole) -> Self {
        match role {
            LineRole::Skipped => Self::Skipped,
            LineRole::Noted | LineRole::Rest | LineRole::BareHeader => Self::Note,
            LineRole::Missed => Self::Unread,
        }
    }

    pub fn sign(self) -> &'static str {
        match self {
            Self::Data => "+",
            Self::Note => "!",
            Self::Skipped => "×",
            Self::Unread => "?",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Data => "data",
            Self::Note => "note",
            Self::Skipped => "skipped",
            Self::Unread => "not read",
        }
    }
}

/// Finds the use of the lines of one text, from its start to its end.
pub struct LineUses<'a> {
    text: &'a str,
    parse: &'a Parse,
    parsed: Parsed,
    /// The number of the line that starts at `line_start`.
    number: usize,
    line_start: usize,
}

impl<'a> LineUses<'a> {
    /// None unless the lines that the parse reads are those of a string in the result.
    pub fn of(result: &'a ToolResult, parse: &'a Parse) -> Option<Self> {
        let has_lines = parse.format.allows_other_lines() && parse.jq.is_none();
        Some(Self {
            text: result.string_at(&parse.source).filter(|_| has_lines)?,
            parse,
            parsed: result.parsed_text(parse),
            number: 1,
            line_start: 0,
        })
    }

    /// The line that has this byte, unless it is blank. Offsets must not go back.
    pub fn line_at(&mut self, offset: usize) -> Option<UsedLine> {
        let mut lines = self.text[self.line_start..].split_inclusive('\n');
        let mut line = lines.next()?;
        while self.line_start + line.len() <= offset {
            self.line_start += line.len();
            self.number += 1;
            line = lines.next()?;
        }
        let text = Excerpt::of(line).head().trim().to_owned();
        let used_as = match &self.parsed {
            _ if text.is_empty() => return None,
            Ok(parsed) => {
                let others = &parsed.other_lines;
                match others.binary_search_by_key(&self.number, |other| other.number) {
                    Ok(found) => {
                        let used_as = Some(LineUse::of(others[found].role));
                        let text = others[found].text.clone();
                        return Some(UsedLine { text, used_as });
                    }
                    Err(_) => Some(LineUse::Data),
                }
            }
            Err(error) if error.line == Some(self.number) => Some(LineUse::Unread),
            Err(_) => self.parse.options.role_of(&text).map(LineUse::of),
        };
        Some(UsedLine { text, used_as })
    }
}

impl UsedLine {
    /// The parse in which this line has the next use, and a sentence that says what has changed.
    /// Data becomes a note, a note is skipped, and a skipped line is read again.
    pub fn with_next_use(&self, parse: &Parse) -> Option<(Parse, String)> {
        let mut parse = parse.clone();
        let options = &mut parse.options;
        let take_from = |listed: &mut Vec<Template>| {
            let fitting = listed.extract_if(.., |template| template.fits(&self.text));
            Vec::from_iter(fitting).into_iter().next()
        };
        let (noted, skipped) = (take_from(&mut options.notes), take_from(&mut options.skip));
        let words = match (noted, skipped) {
            (None, Some(template)) => format!("Lines like {template} are no longer skipped."),
            (None, None) if self.used_as != Some(LineUse::Note) => {
                let template = template_for(&self.text)?;
                options.notes.push(template.clone());
                format!("Lines like {template} reach the caller as notes.")
            }
            (noted, _) => {
                let template = noted.or_else(|| template_for(&self.text))?;
                options.skip.push(template.clone());
                format!("Lines like {template} are skipped, and no caller sees them.")
            }
        };
        Some((parse, words))
    }
}

/// For this line and others like it. A line that is too long for that gets a template of its own.
fn template_for(line: &str) -> Option<Template> {
    let general = templates_for(&[line]).and_then(|mut templates| templates.pop());
    general.or_else(|| Template::new(&Template::escape(line)).ok())
}
