//! Recognises the lines around records, such as a title or a total, and writes `skip` for them.

use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Captures;

use super::text::is_plain_rule;
use super::{Excerpt, markdown};
use crate::matching::Pattern;
use crate::parse::{Options, Template};

/// More lines than this before a header or the first field make a document.
pub(super) const MAX_TITLE_LINES: usize = 3;
/// A longer line says something that a caller may need.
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
    is_heading(line) || SUMMARY.is_found_in(line)
}

/// These options, and then the same with `skip` for the remarks at either end of the samples.
pub fn without_and_with_skip(options: Options, samples: &[Excerpt]) -> Vec<Options> {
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
    let skip = skip_templates(&remarks).filter(|skip| !skip.is_empty());
    let skipping = skip.map(|skip| Options {
        skip,
        ..options.clone()
    });
    [options].into_iter().chain(skipping).collect()
}

/// Templates for these lines, and for the same lines with other numbers and names in them. None if
/// it is not safe to skip them.
pub fn skip_templates(lines: &[&str]) -> Option<Vec<Template>> {
    let lines: IndexSet<&str> = lines.iter().map(|line| line.trim()).collect();
    let mut written: Vec<String> = Vec::new();
    for line in lines {
        if line.len() > MAX_REMARK_BYTES || CUT_NOTICE.is_found_in(line) {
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

/// A template for this line, and for the same line with other numbers and names in it.
pub fn template_for(line: &str) -> Option<Template> {
    Template::new(&generalised(line.trim())).ok()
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
