//! Recognises the lines around records, such as a title or a total, and writes templates for them.

use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Captures;

use super::text::is_plain_rule;
use super::{Excerpt, markdown};
use crate::matching::Pattern;
use crate::parse::{Options, Template};

/// More lines than this before a header or the first field make a document.
pub const MAX_TITLE_LINES: usize = 3;
/// A longer line makes a template that nobody can check at a glance.
const MAX_REMARK_BYTES: usize = 160;
/// A template with fewer letters of its own could fit a record, which would then be lost.
const MIN_FIXED_LETTERS: usize = 3;
/// A person must be able to read them all.
const MOST_TEMPLATES: usize = 8;
const ANY: &str = "{_}";

static SUMMARY: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::built_in(concat!(
        r"(?i)^[^a-z0-9]*(?:(?:found|showing|total|returned|retrieved|listing|count|page)[ :*].*[0-9]|",
        r"[0-9]+ (?:row|result|record|item|file|match|entr)[a-z()]*",
        r"(?: (?:in|found|returned|total).*)?[^a-z0-9]*$)",
    ))
});
/// Such a line must never be skipped, or part of a list would pass for all of it.
static CUT_NOTICE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::built_in(r"(?i-u)\d+ more\b|\bmore (?:row|result|item|line)|truncat|omitted|not shown")
});
/// No record reads so, even if it is marked like one.
static COUNT_OF_MORE: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::built_in(r"(?i-u)\b\d+ more\b"));
/// Something in quotes, a path, or a number with the noun that it counts.
static VARYING_PART: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::built_in(concat!(
        r#""[^"]*"|`[^`]*`|\B'[^']*'\B|[^\s(]*/\S*[^\s:.,)]|"#,
        r"\d(?:[\d.,:-]*\d)?(?: (?<noun>[a-z]{3,}?)(?:e?s|ies|y|e)?\b)?",
    ))
});

/// Whether the line introduces what follows, or only draws something.
pub fn is_heading(line: &str) -> bool {
    let line = line.trim();
    markdown::unwrapped(line).ends_with(':')
        || markdown::heading(line).is_some()
        || markdown::is_fence(line)
        || is_plain_rule(line)
}

/// Whether the line is a heading, or counts the records.
pub fn is_remark(line: &str) -> bool {
    is_heading(line) || is_a_count(line)
}

pub(super) fn is_a_count(line: &str) -> bool {
    SUMMARY.is_found_in(line) || counts_more(line)
}

/// Such as `... and 9 more`.
pub(super) fn counts_more(line: &str) -> bool {
    COUNT_OF_MORE.is_found_in(line)
}

/// Whether to leave the line out could hide a count, or that a list was cut.
pub fn must_be_told(line: &str) -> bool {
    line.contains(|c: char| c.is_ascii_digit()) || CUT_NOTICE.is_found_in(line)
}

/// These options, and then the same with `notes` for the remarks at either end of the samples.
pub fn without_and_with_notes(options: Options, samples: &[Excerpt]) -> Vec<Options> {
    let mut remarks = Vec::new();
    for lines in samples.iter().map(Excerpt::filled_lines) {
        remarks.extend(lines.iter().copied().take_while(|line| is_remark(line)));
        remarks.extend(
            lines
                .iter()
                .rev()
                .copied()
                .take_while(|line| is_remark(line)),
        );
    }
    let notes = templates_for(&remarks).filter(|notes| !notes.is_empty());
    let noting = notes.map(|notes| Options {
        notes,
        ..options.clone()
    });
    [options].into_iter().chain(noting).collect()
}

/// Templates for these lines, and for the same lines with other numbers and names in them. None if
/// a person could not check them.
pub fn templates_for(lines: &[&str]) -> Option<Vec<Template>> {
    let lines: IndexSet<&str> = lines.iter().map(|line| line.trim()).collect();
    let mut written: Vec<String> = Vec::new();
    for line in lines {
        if line.len() > MAX_REMARK_BYTES {
            return None;
        }
        let template = generalised(line);
        match written
            .iter_mut()
            .find_map(|known| Some((merged(known, &template)?, known)))
        {
            Some((both, known)) => *known = both,
            None => written.push(template),
        }
    }
    if written.len() > MOST_TEMPLATES {
        return None;
    }
    written
        .iter()
        .map(|text| Template::new(text).ok())
        .collect()
}

/// `Found 3 files in /tmp:` gives `Found {_} fil{_} in {_}:`, and `Total: 9 kB` gives `Total: {_}`.
fn generalised(line: &str) -> String {
    let exact = Template::escape(line);
    let general = match exact.split_once(": ") {
        Some((label, _)) => format!("{}: {ANY}", without_varying_parts(label)),
        None => without_varying_parts(&exact),
    };
    let letters = general.chars().filter(|c| c.is_alphabetic()).count();
    if letters >= MIN_FIXED_LETTERS {
        general
    } else {
        exact
    }
}

fn without_varying_parts(text: &str) -> String {
    let any = |found: &Captures| match found.name("noun") {
        Some(_) if counts_more(&found[0]) => format!("{ANY} more"),
        Some(noun) => format!("{ANY} {}{ANY}", noun.as_str()),
        None => ANY.to_owned(),
    };
    let general = VARYING_PART.regex().replace_all(text, any);
    general.replace("{_}{_}", ANY)
}

/// One template for two that start with the same words, as `Results for lamp:` and `Results for oil:`.
fn merged(left: &str, right: &str) -> Option<String> {
    if left == right {
        return Some(left.to_owned());
    }
    let pairs = left.split(' ').zip(right.split(' '));
    let shared: Vec<&str> = pairs.map_while(|(a, b)| (a == b).then_some(a)).collect();
    let is_start_of_both = [left, right]
        .iter()
        .all(|text| text.split(' ').count() > shared.len());
    let ending = if left.ends_with(':') && right.ends_with(':') {
        ":"
    } else {
        ""
    };
    (shared.len() >= 2 && is_start_of_both).then(|| format!("{} {ANY}{ending}", shared.join(" ")))
}
