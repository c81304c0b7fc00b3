//! JSON among other text: a fenced block of it, or else an object or a list.
//!
//! Taking the wrong brackets is worse than taking none, since the wrapper would return them as the
//! tool's data. So the search passes over a citation, a checkbox and an index, and it stops at data
//! that is broken, because whatever comes after that is not what the tool meant to return.

use std::ops::Range;

use serde_json::Value;

use super::records::{Line, check_line_count};
use super::{DataReader, Definition, OtherLines, ParseError, Reader, is_collection, json, yaml};
use crate::json::outline::with_whole_characters;
use crate::matching::is_error_sentence;

pub const DEFINITION: Definition = Definition {
    name: "JSON in prose",
    gives_list: false,
    is_loose: true,
    options: &["skip", "notes", "rest"],
    reader: Reader::Data(DataReader {
        read: |text, others| read(&with_whole_characters(text), others),
        is_deliberate,
    }),
};

const FENCE: &str = "```";
/// Prose of up to this many bytes introduces the JSON beside it. More may well be a document, in
/// which the JSON is an example.
const MAX_INTRODUCTION_BYTES: usize = 500;
/// How much text on each side of some brackets is looked at. A limit keeps the search linear.
const CONTEXT_BYTES: usize = 200;

struct FoundJson {
    span: Range<usize>,
    is_fenced: bool,
}

fn read(text: &str, others: &mut OtherLines) -> Result<Value, ParseError> {
    check_line_count(text)?;
    let text = &others.blank_out_listed(text);
    let span = find(text)?.span;
    let data = json::read_part(text, span.clone())?;
    for rest in [0..span.start, span.end..text.len()] {
        let lines_before = text[..rest.start].matches('\n').count();
        if let Some(line) = line_of_data(&text[rest.clone()]) {
            let cause = "the text has a second object or list";
            others.refuse_unless_dropped(ParseError::at_line(lines_before + line, cause))?;
        }
        let line = |(number, text)| Line {
            number,
            text: split_at_fence(text).map_or(text, |(before, _)| before),
        };
        let lines = (lines_before + 1..).zip(text[rest].lines());
        others.add_rest(lines.map(line).filter(|line| line.text.trim() != "."));
    }
    Ok(data)
}

/// The line on which the text has data, whole or broken.
fn line_of_data(text: &str) -> Option<usize> {
    match first_bare(text) {
        Ok(span) => Some(text[..span.start].matches('\n').count() + 1),
        Err(error) => error.line.filter(|_| error.is_broken_data()),
    }
}

fn find(text: &str) -> Result<FoundJson, ParseError> {
    // The scripts of a gateway's error page have JSON in them, and none of it is the tool's.
    if json::is_web_page(text) {
        return Err(ParseError::no_data("the text is a web page"));
    }
    Ok(match first_fenced(text) {
        Some(span) => FoundJson {
            span,
            is_fenced: true,
        },
        None => FoundJson {
            span: first_bare(text)?,
            is_fenced: false,
        },
    })
}

struct OpenFence<'a> {
    body_start: usize,
    language: &'a str,
}

impl OpenFence<'_> {
    /// The body, if it is meant as JSON. It may still be broken.
    fn json_body(&self, text: &str, end: usize) -> Option<Range<usize>> {
        let body = text[self.body_start..end].trim();
        let is_json = match self.language {
            "" if body.is_empty() => false,
            "" => json::opens_data(body) || json::end_of_value(body, 0).ok() == Some(body.len()),
            language => language.eq_ignore_ascii_case("json"),
        };
        is_json.then_some(self.body_start..end)
    }
}

fn first_fenced(text: &str) -> Option<Range<usize>> {
    let mut open: Option<OpenFence> = None;
    let mut line_end = 0;
    for line in text.split_inclusive('\n') {
        let line_start = line_end;
        line_end += line.len();
        let Some((before, language)) = split_at_fence(line) else {
            continue;
        };
        let Some(fence) = open.take() else {
            open = Some(OpenFence {
                body_start: line_end,
                language,
            });
            continue;
        };
        if let Some(body) = fence.json_body(text, line_start + before.len()) {
            return Some(body);
        }
    }
    open?.json_body(text, text.len())
}

/// What stands before and after the backticks, if the line opens or closes a block. Servers also
/// open one at the end of a sentence. No line of JSON looks like that: a string ends with a quote.
fn split_at_fence(line: &str) -> Option<(&str, &str)> {
    let (before, language) = line.rsplit_once(FENCE)?;
    let (before, language) = (before.trim_end_matches('`'), language.trim());
    let is_inline_code = before.contains(FENCE);
    let is_word = language.chars().all(char::is_alphanumeric);
    (is_word && !is_inline_code).then_some((before, language))
}

/// Each attempt starts past all that the one before it read, which keeps the search linear.
fn first_bare(text: &str) -> Result<Range<usize>, ParseError> {
    let mut start = 0;
    while let Some(skipped) = text[start..].find(['[', '{']) {
        start += skipped;
        start = match json::end_of_value(text, start) {
            Ok(end) => match Brackets::at(text, start..end).role() {
                Role::Data => return Ok(start..end),
                Role::Prose => end,
                Role::PieceOfOtherData => {
                    let cause = "this JSON is only a piece of some other data";
                    return Err(ParseError::at_byte(text, start, cause));
                }
            },
            Err(error) if error.is_eof() || json::opens_data(&text[start..]) => {
                return Err(json::explain(text, start, &error));
            }
            Err(error) => {
                let read = json::error_offset(&text[start..], &error).max(1);
                text.ceil_char_boundary(start + read)
            }
        };
    }
    Err(ParseError::no_data("the text holds no JSON object or list"))
}

/// What some valid JSON is, judged by the text around it.
enum Role {
    Data,
    /// A citation, a checkbox, an index or a link.
    Prose,
    PieceOfOtherData,
}

/// Valid JSON, with the text nearest to it.
struct Brackets<'a> {
    json: &'a str,
    /// The rest of its first line, and of its last.
    before: &'a str,
    after: &'a str,
    line_above: &'a str,
    line_below: &'a str,
}

impl<'a> Brackets<'a> {
    fn at(text: &'a str, span: Range<usize>) -> Self {
        let from = text.floor_char_boundary(span.start.saturating_sub(CONTEXT_BYTES));
        let to = text.floor_char_boundary(span.end + CONTEXT_BYTES);
        let mut upwards = text[from..span.start].rsplit('\n');
        let mut downwards = text[span.end..to].split('\n');
        Self {
            json: &text[span],
            before: upwards.next().unwrap_or_default(),
            after: downwards.next().unwrap_or_default(),
            line_above: upwards.next().unwrap_or_default(),
            line_below: downwards.next().unwrap_or_default(),
        }
    }

    fn role(&self) -> Role {
        let has_text = self.json.contains('"');
        if self.is_index_or_link() || !(has_text || self.is_set_apart()) {
            Role::Prose
        } else if self.is_piece() {
            Role::PieceOfOtherData
        } else {
            Role::Data
        }
    }

    /// `rows[0]`, `row["id"]` or `["Title"](address)`.
    fn is_index_or_link(&self) -> bool {
        let ends_a_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | ']' | ')');
        let is_index = self.before.ends_with(ends_a_name) && !self.json.contains(['{', ',']);
        self.json.starts_with('[') && (is_index || self.after.starts_with('('))
    }

    /// `[]` and `[1, 2]` are data only on a line of their own, or between a colon and the line's
    /// end. Even there, `[ ]` is a checkbox, and `Source: [1]` is a citation.
    fn is_set_apart(&self) -> bool {
        let before = self.before.trim();
        let is_one_number = self.json.trim_matches(['[', ']']).parse::<u16>().is_ok();
        let is_announced = before.ends_with(':') && !is_one_number;
        let ends_line = matches!(self.after.trim(), "" | ".");
        self.json != "[ ]" && ends_line && (before.is_empty() || is_announced)
    }

    /// Whether it is a member of an object or a list, an argument of a call, a cell of a table or a
    /// value in YAML.
    fn is_piece(&self) -> bool {
        let (before, after) = (self.before.trim(), self.after.trim());
        let is_member = after.starts_with([']', '}'])
            || after.starts_with(',') && after[1..].trim_start().starts_with(['{', '[', '"'])
            || after == "," && json::opens_data(self.line_below.trim_start())
            || before.ends_with("\":") && after.starts_with(',');
        let is_argument = before.ends_with('=') && after.starts_with([',', ')']);
        let is_cell = before.ends_with('|') && after.starts_with('|');
        let is_yaml_value = before.ends_with(':')
            && yaml::starts_with_key(before)
            && (yaml::starts_with_key(self.line_above) || yaml::starts_with_key(self.line_below));
        is_member || is_argument || is_cell || is_yaml_value
    }
}

fn is_deliberate(text: &str, value: &Value) -> bool {
    // A failure often quotes the body of a response, and that is not the tool's data.
    is_collection(value)
        && !is_error_sentence(text)
        && find(text).is_ok_and(|found| is_the_main_content(&found, text))
}

fn is_the_main_content(found: &FoundJson, text: &str) -> bool {
    let before = text[..found.span.start].trim_end_matches(' ');
    let after = text[found.span.end..].trim_start_matches([' ', '\r']);
    let prose_length = before.len() + after.len();
    let outweighs_prose = found.span.len() >= prose_length;
    if prose_length > MAX_INTRODUCTION_BYTES && !outweighs_prose {
        return false;
    }
    let starts_line = before.is_empty() || before.ends_with('\n');
    let ends_line = after.is_empty() || after.starts_with('\n');
    if found.is_fenced || (starts_line && ends_line) {
        return true;
    }
    // In a report of several lines, a small value is only one of the entries.
    let is_announced = before.ends_with(':') && ends_line;
    let has_names = text[found.span.clone()].contains("\":");
    let is_one_sentence = !before.contains('\n') && after.trim().lines().count() <= 1;
    let is_report = !is_one_sentence || (ends_line && !after.trim().is_empty());
    (is_announced || has_names) && (outweighs_prose || !is_report)
}
