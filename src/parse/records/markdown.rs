//! The marks that Markdown puts on a line and around a value.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Captures;

use crate::matching::Pattern;

const BULLETS: &str = "-*+•·▪◦‣→";
const DEEPEST_HEADING: usize = 6;

/// Code, bold text, an escaped mark, a line break or an entity. `**/*.rs` and `x**2 + y**2` are not bold text.
static INLINE_MARK: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::built_in(concat!(
        r"`([^`]+)`|\*\*`([^`]+)`\*\*|\\([*_`\[\]])|",
        r"(?-u:\B)\*\*([^\s*/](?:[^*]*[^\s*/])?)\*\*(?-u:\B)|",
        r"<br ?/?>|&(?:amp|lt|gt|quot|#39|#124|nbsp);",
    ))
});

/// The text of a value that is known to be Markdown.
pub fn without_marks(text: &str) -> Cow<'_, str> {
    let plain_text = |found: &Captures| {
        let inside = found.iter().skip(1).flatten().next();
        let plain = inside.map_or_else(|| meaning_of(&found[0]), |inside| inside.as_str());
        plain.to_owned()
    };
    INLINE_MARK.regex().replace_all(text, plain_text)
}

fn meaning_of(mark: &str) -> &'static str {
    match mark {
        "&amp;" => "&",
        "&lt;" => "<",
        "&gt;" => ">",
        "&quot;" => "\"",
        "&#39;" => "'",
        "&#124;" => "|",
        "&nbsp;" => " ",
        _line_break => "\n",
    }
}

/// For a value that may not be Markdown at all: only marks around the whole of it are taken off.
pub fn unwrapped(text: &str) -> &str {
    ["**", "`"].iter().fold(text.trim(), |text, mark| {
        let inside = text
            .strip_prefix(mark)
            .and_then(|rest| rest.strip_suffix(mark));
        let is_one_span =
            |inside: &&str| !inside.is_empty() && !inside.contains(mark) && !is_glob(mark, inside);
        inside.filter(is_one_span).unwrap_or(text)
    })
}

fn is_glob(mark: &str, inside: &str) -> bool {
    mark == "**" && inside.starts_with('/') && inside.ends_with('/')
}

/// The level and the text of a heading such as `## Teapot`.
pub fn heading(line: &str) -> Option<(usize, &str)> {
    let text = line.trim_start_matches('#');
    let level = line.len() - text.len();
    ((1..=DEEPEST_HEADING).contains(&level) && text.starts_with(' ')).then(|| (level, text.trim()))
}

/// Backticks, with at most the name of a language after them.
pub fn is_fence(line: &str) -> bool {
    let language = line.trim().trim_start_matches('`').trim_start();
    line.trim_start().starts_with("```") && !language.contains(['`', ' '])
}

/// What opens an item of a list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ListMarker {
    Bullet(char),
    /// A number, and this character after it.
    Number(char),
}

/// The marker, and the text after it.
pub fn list_item(line: &str) -> Option<(ListMarker, &str)> {
    let line = line.trim_start();
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let mut characters = after_digits.chars();
    let mark = characters.next()?;
    let marker = if after_digits.len() < line.len() {
        ".):".contains(mark).then_some(ListMarker::Number(mark))?
    } else {
        BULLETS.contains(mark).then_some(ListMarker::Bullet(mark))?
    };
    Some((marker, characters.as_str().strip_prefix(' ')?.trim_start()))
}
