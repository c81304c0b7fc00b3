//! The phrases of a text that the tool is likely to use again, whatever it is asked.

use std::collections::HashSet;
use std::ops::Range;

use serde_json::Value;

use crate::matching::Test;
use crate::samples::Sample;

/// A tool says how a call went near the start, and a long text is mostly data.
const LINES_READ: usize = 60;
const TOKENS_READ: usize = 60;
/// More words than this are likely to take in some that vary.
const MOST_WORDS: usize = 5;
/// The longest marker, such as `[SKIPPED]`, that a text is taken to open with.
const LONGEST_MARKER: usize = 12;

const CLAUSE_ENDS: [char; 9] = ['.', ',', ':', ';', '!', '?', '。', '，', '：'];
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// A phrase does not end in one of these, and none is taken for an echo of the arguments.
const LINKING_WORDS: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "but", "by", "for", "from", "in", "is", "of", "on", "or",
    "the", "to", "was", "with",
];
/// Words that say that there was nothing to find or to do.
const NOTICE_WORDS: &[&str] = &[
    "no",
    "not",
    "nothing",
    "none",
    "empty",
    "already",
    "unchanged",
];
/// A last word that follows one of these is the name of something, as in `On branch main`.
const NAMING_WORDS: &[&str] = &[
    "branch",
    "called",
    "collection",
    "file",
    "folder",
    "for",
    "named",
    "project",
    "table",
    "tag",
    "user",
];

/// The words of a call's arguments, which a result often repeats.
#[derive(Default)]
pub struct EchoedWords(HashSet<String>);

impl EchoedWords {
    pub fn of(sample: &Sample) -> Self {
        let mut echoed = Self::default();
        for argument in sample.arguments.iter().flat_map(|all| all.values()) {
            echoed.add(argument);
        }
        echoed
    }

    fn add(&mut self, argument: &Value) {
        match argument {
            Value::String(text) => {
                let words = text.split(|c: char| !c.is_alphanumeric());
                self.0.extend(words.map(str::to_lowercase));
            }
            Value::Array(items) => items.iter().for_each(|item| self.add(item)),
            Value::Object(members) => members.values().for_each(|member| self.add(member)),
            _ => {}
        }
    }

    pub fn has(&self, word: &str) -> bool {
        !is_among(word, LINKING_WORDS)
            && !is_among(word, NOTICE_WORDS)
            && self.0.contains(&word.to_lowercase())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Phrase<'t> {
    pub text: &'t str,
    pub opens_the_text: bool,
}

impl<'t> Phrase<'t> {
    pub fn test(self) -> Test {
        if self.opens_the_text {
            Test::StartsWith(self.text.to_owned())
        } else {
            Test::Contains(self.text.to_owned())
        }
    }

    pub fn words(self) -> impl Iterator<Item = &'t str> {
        self.text.split(' ')
    }

    /// Whether it says that there was nothing to find or to do.
    pub fn is_notice(self) -> bool {
        self.words().any(|word| is_among(word, NOTICE_WORDS))
    }

    /// Whether the other text has it too but for the last word, which then is a value filled in.
    pub fn is_template_of(self, other: &str) -> bool {
        let frame = self.text.rsplit_once(' ').map(|(frame, _)| frame);
        frame.is_some_and(|frame| other.contains(frame))
    }
}

/// Runs of plain words, in the text's order. Numbers, paths, echoes and whatever stands in quotes
/// or brackets are left out.
pub fn phrases_in<'t>(text: &'t str, echoed: &EchoedWords) -> Vec<Phrase<'t>> {
    let mut phrases = Vec::from_iter(opening_marker(text));
    for (number, line) in text.lines().take(LINES_READ).enumerate() {
        for run in runs_of_words(line, echoed) {
            if let Some(span) = general_part(line, &run) {
                phrases.push(Phrase {
                    opens_the_text: number == 0 && span.start == 0,
                    text: &line[span],
                });
            }
        }
    }
    phrases
}

/// An emoji or a label in brackets at the very start.
fn opening_marker(text: &str) -> Option<Phrase<'_>> {
    let (marker, _) = text.split_once(' ')?;
    let is_marker = marker.starts_with(|c: char| !c.is_alphanumeric())
        && marker.chars().count() <= LONGEST_MARKER
        && !marker.contains(|c: char| c.is_numeric() || c.is_whitespace() || QUOTES.contains(&c));
    is_marker.then_some(Phrase {
        text: marker,
        opens_the_text: true,
    })
}

/// Where each word of a run is in its line.
type WordRun = Vec<Range<usize>>;

fn runs_of_words(line: &str, echoed: &EchoedWords) -> Vec<WordRun> {
    let mut runs = Vec::new();
    let mut run = WordRun::new();
    let mut awaited_closer = None;
    let mut start = 0;
    for token in line.split([' ', '\t']).take(TOKENS_READ) {
        let word = token.trim_end_matches(CLAUSE_ENDS);
        let is_plain = awaited_closer.is_none() && is_word(word) && !echoed.has(word);
        if is_plain {
            run.push(start..start + word.len());
        }
        if !is_plain || word != token {
            runs.push(std::mem::take(&mut run));
        }
        awaited_closer = match awaited_closer {
            Some(closer) => (!token.contains(closer)).then_some(closer),
            None => left_open_by(token),
        };
        start += token.len() + 1;
    }
    runs.push(run);
    runs
}

fn is_word(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && word.chars().all(|c| c.is_alphabetic() || c == '\'')
}

/// The closing quote or bracket that is still to come after this token.
fn left_open_by(token: &str) -> Option<char> {
    let mut characters = token.chars();
    let closer = match characters.next()? {
        '(' => ')',
        '[' => ']',
        '{' => '}',
        '<' => '>',
        quote if QUOTES.contains(&quote) => quote,
        _ => return None,
    };
    (!characters.as_str().contains(closer)).then_some(closer)
}

/// The start of a run, without a name or a linking word at its end.
fn general_part(line: &str, run: &[Range<usize>]) -> Option<Range<usize>> {
    let word = |span: &Range<usize>| &line[span.clone()];
    let mut kept = &run[..run.len().min(MOST_WORDS)];
    if let [.., before, last] = kept
        && is_among(word(before), NAMING_WORDS)
        && !tells_an_event(word(last))
    {
        kept = &kept[..kept.len() - 1];
    }
    while let [rest @ .., last] = kept
        && is_among(word(last), LINKING_WORDS)
    {
        kept = rest;
    }
    Some(kept.first()?.start..kept.last()?.end)
}

/// `file saved` and `table empty` name nothing.
fn tells_an_event(word: &str) -> bool {
    word.ends_with("ed") || is_among(word, NOTICE_WORDS)
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn phrases(text: &str, argument: &str) -> Vec<String> {
        let mut echoed = EchoedWords::default();
        echoed.add(&json!(argument));
        let found = phrases_in(text, &echoed);
        assert!(found.iter().all(|found| found.test().holds_for_text(text)));
        found.iter().map(|found| found.text.to_owned()).collect()
    }

    #[test]
    fn what_varies_from_call_to_call_is_left_out() {
        assert_eq!(
            phrases("No results for Blue teapots.", "blue teapots"),
            ["No results"]
        );
        assert_eq!(
            phrases("On branch main\n\tfired: 3 pots (see the log)", ""),
            ["On branch", "fired", "pots"]
        );
        assert_eq!(
            phrases("✅ Shelf 'top left' doesn't exist at /a/b", ""),
            ["✅", "Shelf", "doesn't exist"]
        );
        assert_eq!(phrases(r#"[{"name": "a blue pot"}]"#, ""), [""; 0]);
    }
}
