//! Regular expressions as jq has them. jaq's own know no letters beyond ASCII, and leave out a group
//! that took no part in a match.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::LazyLock;

use fancy_regex::{Captures, Match, Regex, RegexBuilder};
use jaq_json::{Error, Val};
use serde_json::{Value, json};

use super::values::{text_of, to_jaq};

/// A pattern is often used once for each item of a list, and compiling costs far more than matching.
const MOST_COMPILED: usize = 32;

const CLASSES_OF_LETTERS: [(&str, &str); 5] = [
    ("[:alpha:]", r"\p{Alphabetic}"),
    ("[:alnum:]", r"\p{Alphabetic}\d"),
    ("[:upper:]", r"\p{Uppercase}"),
    ("[:lower:]", r"\p{Lowercase}"),
    ("[:word:]", r"\w"),
];

/// An escape, a class of characters, or, in the group, a `$` that is in neither.
static END_MARK: LazyLock<Option<regex::Regex>> =
    LazyLock::new(|| regex::Regex::new(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|(\$)").ok());

thread_local! {
    /// By their text and their flags.
    static COMPILED: RefCell<HashMap<(String, String), Rc<Regex>>> = RefCell::default();
}

/// The text as a list, in which each match is an object as `match` gives it, between two strings.
pub fn pieces(text: &Val, pattern: &Val, flags: &Val) -> Result<Val, Error> {
    let string = |value| {
        text_of(value)
            .ok_or_else(|| Error::str("a pattern, its flags and its text must be strings"))
    };
    let flags = if *flags == Val::Null {
        String::new()
    } else {
        string(flags)?
    };
    let (text, regex) = (string(text)?, compiled(string(pattern)?, &flags)?);
    let mut pieces = Vec::new();
    // In bytes, where the last match ended and where the next is looked for. Then the first in characters.
    let (mut end, mut from, mut characters) = (0, 0, 0);
    while from <= text.len()
        && let Some(found) = regex
            .captures_from_pos(text.as_str(), from)
            .map_err(Error::str)?
        && let Some(whole) = found.get(0)
    {
        let before = text.get(end..whole.start()).unwrap_or_default();
        characters += before.chars().count();
        pieces.extend([
            Val::from(before.to_owned()),
            to_jaq(&as_object(&found, &regex, &text, characters)),
        ]);
        characters += whole.as_str().chars().count();
        end = whole.end();
        from = match text[end..].chars().next() {
            _ if !flags.contains('g') => usize::MAX,
            next if whole.as_str().is_empty() => end + next.map_or(1, char::len_utf8),
            _ => end,
        };
    }
    pieces.push(text[end..].to_owned().into());
    Ok(pieces.into_iter().collect())
}

/// `offset` is where the match starts, in characters.
fn as_object(found: &Captures<str>, regex: &Regex, text: &str, offset: usize) -> Value {
    let start = found.get(0).map_or(0, |whole| whole.start());
    // A group inside a look-behind starts before the match.
    let between = |from, to| {
        text.get(from..to)
            .map_or(0, |part: &str| part.chars().count())
    };
    let described = |part: Match| {
        let offset = offset + between(start, part.start()) - between(part.start(), start);
        json!({"offset": offset, "length": part.as_str().chars().count(), "string": part.as_str()})
    };
    let group = |(part, name): (Option<Match>, Option<&str>)| {
        let mut group = part.map_or_else(
            || json!({"offset": -1, "length": 0, "string": null}),
            described,
        );
        group["name"] = name.into();
        group
    };
    let mut object = found.get(0).map_or(json!({}), described);
    object["captures"] = found
        .iter()
        .zip(regex.capture_names())
        .skip(1)
        .map(group)
        .collect();
    object
}

fn compiled(pattern: String, flags: &str) -> Result<Rc<Regex>, Error> {
    if let Some(unknown) = flags.chars().find(|flag| !"gimnpsx".contains(*flag)) {
        return Err(Error::str(format_args!(
            "{unknown} is no flag of a pattern here"
        )));
    }
    COMPILED.with_borrow_mut(|known| {
        let key = (pattern, flags.to_owned());
        if let Some(regex) = known.get(&key) {
            return Ok(regex.clone());
        }
        let regex = RegexBuilder::new(&as_jq_reads_it(&key.0))
            .oniguruma_mode(true)
            .find_not_empty(flags.contains('n'))
            .case_insensitive(flags.contains('i'))
            .ignore_whitespace(flags.contains('x'))
            .dot_matches_new_line(flags.contains(['m', 'p']))
            .build()
            .map_err(Error::str)?;
        if known.len() >= MOST_COMPILED {
            known.clear();
        }
        Ok(known.entry(key).or_insert(Rc::new(regex)).clone())
    })
}

/// In jq, `$` also matches before a line break that ends the text, as most tools' texts have one.
/// And a class such as `[:alpha:]` has the letters of every script.
fn as_jq_reads_it(pattern: &str) -> String {
    let respelled = |found: &regex::Captures| match found.get(1) {
        Some(_) => r"(?:$|(?=\n\z))".to_owned(),
        None => CLASSES_OF_LETTERS
            .iter()
            .fold(found[0].to_owned(), |class, (name, letters)| {
                class.replace(name, letters)
            }),
    };
    let marks = END_MARK.as_ref();
    marks
        .map_or(pattern.into(), |marks| {
            marks.replace_all(pattern, respelled)
        })
        .into_owned()
}
