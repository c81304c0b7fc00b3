//! Finds JSON among other text.

use std::ops::Range;

use serde_json::{Deserializer, Value};

use super::MAX_TEXT_BYTES;

const FENCE: &str = "```";

pub struct EmbeddedJson {
    pub value: Value,
    /// The bytes of the text that spell the value.
    pub span: Range<usize>,
    pub is_fenced: bool,
}

/// The first fenced block that holds JSON, or else the first object or list.
pub fn find_json(text: &str) -> Option<EmbeddedJson> {
    if text.len() > MAX_TEXT_BYTES {
        return None;
    }
    first_fenced(text).or_else(|| first_bare(text.as_bytes()))
}

struct OpenFence {
    body_start: usize,
    may_be_json: bool,
}

fn first_fenced(text: &str) -> Option<EmbeddedJson> {
    let mut open: Option<OpenFence> = None;
    let mut line_end = 0;
    for line in text.split_inclusive('\n') {
        let line_start = line_end;
        line_end += line.len();
        let Some(language) = fence_language(line) else {
            continue;
        };
        let Some(fence) = open.take() else {
            open = Some(OpenFence {
                body_start: line_end,
                may_be_json: language.is_empty() || language.eq_ignore_ascii_case("json"),
            });
            continue;
        };
        let span = fence.body_start..line_start;
        if fence.may_be_json
            && let Ok(value) = serde_json::from_str(&text[span.clone()])
        {
            return Some(EmbeddedJson {
                value,
                span,
                is_fenced: true,
            });
        }
    }
    None
}

/// What follows the backticks, if the line opens or closes a block. Servers also open one at the
/// end of a sentence. No line of JSON looks like that, since a string ends with a quote.
fn fence_language(line: &str) -> Option<&str> {
    let (before, language) = line.rsplit_once(FENCE)?;
    let language = language.trim();
    let is_inline_code = before.trim_end_matches('`').contains(FENCE);
    let is_word = language.chars().all(char::is_alphanumeric);
    (is_word && !is_inline_code).then_some(language)
}

/// Each attempt starts past all that the one before it read, which keeps the search linear.
fn first_bare(text: &[u8]) -> Option<EmbeddedJson> {
    let mut start = 0;
    loop {
        start += text.get(start..)?.iter().position(opens)?;
        let rest = &text[start..];
        let mut stream = Deserializer::from_slice(rest).into_iter::<Value>();
        match stream.next()? {
            Ok(value) => {
                return Some(EmbeddedJson {
                    value,
                    span: start..start + stream.byte_offset(),
                    is_fenced: false,
                });
            }
            Err(error) => start += length_to_skip(rest, &error)?,
        }
    }
}

/// A bracket of the prose is stepped over. Data that is damaged, cut short or too deep is skipped
/// whole, so that a piece from inside it is never taken for the answer.
fn length_to_skip(rest: &[u8], error: &serde_json::Error) -> Option<usize> {
    let lines = rest.split_inclusive(|byte| *byte == b'\n');
    let whole_lines = lines.take(error.line().saturating_sub(1));
    let read = whole_lines.map(<[u8]>::len).sum::<usize>() + error.column();
    let read = read.clamp(1, rest.len());
    let began_as_data = rest[1..read]
        .iter()
        .any(|byte| opens(byte) || matches!(byte, b'"' | b'\''));
    if began_as_data {
        Some(bracketed_length(rest)?.max(read))
    } else {
        Some(read)
    }
}

/// How far it is to the end of the bracket that the text starts with, if that is ever closed.
fn bracketed_length(text: &[u8]) -> Option<usize> {
    let mut depth = 0_usize;
    let mut in_string = false;
    let mut bytes = text.iter().enumerate();
    while let Some((position, byte)) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if in_string => _ = bytes.next(),
            _ if in_string => {}
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth <= 1 => return Some(position + 1),
            b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

fn opens(byte: &u8) -> bool {
    matches!(byte, b'[' | b'{')
}
