//! Strangers' text, made fit for a terminal, a message or a shell.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::hash::Hasher;

use heck::ToSnakeCase;
use unicode_general_category::{GeneralCategory as Category, get_general_category};

/// Names are compared by this many characters, because the cost grows with the square of it.
const MAX_COMPARED: usize = 200;
/// A fingerprint is the low 48 bits of the hash, which make twelve hexadecimal digits.
const FINGERPRINT_MASK: u64 = 0xffff_ffff_ffff;

/// Whether a terminal would act on this character, or show nothing for it.
pub fn is_hidden(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_control();
    }
    let is_invisible_category = matches!(
        get_general_category(c),
        Category::Control
            | Category::Format
            | Category::LineSeparator
            | Category::ParagraphSeparator
    );
    is_invisible_category || is_blank_letter_or_mark(c)
}

/// Fillers and variation selectors show nothing, though Unicode counts them as letters and marks.
/// U+FE0F is not among them, because ordinary emoji are spelled with it.
fn is_blank_letter_or_mark(c: char) -> bool {
    matches!(c,
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
        | '\u{3164}' | '\u{ffa0}' | '\u{fe00}'..='\u{fe0e}' | '\u{e0000}'..='\u{e0fff}')
}

/// The text on one line, with each hidden character spelled out as `<U+202E>`.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_hidden) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        match c {
            '\n' => shown.push_str("\\n"),
            '\t' => shown.push_str("\\t"),
            c if is_hidden(c) => _ = write!(shown, "<U+{:04X}>", u32::from(c)),
            c => shown.push(c),
        }
    }
    shown.into()
}

/// Prose with its line breaks and indentation folded into single spaces.
pub fn one_line(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most `most` characters, and an ellipsis if there were more.
pub fn clip(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// `a, b, c and 4 more`.
pub fn some_of<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items
        .by_ref()
        .take(most)
        .map(|item| item.to_string())
        .collect();
    match items.count() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// The name itself, or else the first of `name 2`, `name 3` and so on that is not taken.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut free = name.to_owned();
    let mut number = 1;
    while is_taken(&free) {
        number += 1;
        free = format!("{name} {number}");
    }
    free
}

/// `1 rule`, `2 rules`, `2 capabilities`.
pub fn count(n: usize, noun: &str) -> String {
    if n == 1 {
        return format!("1 {noun}");
    }
    match noun.strip_suffix("ty") {
        Some(stem) => format!("{n} {stem}ties"),
        None => format!("{n} {noun}s"),
    }
}

/// `640 B`, `1.2 kB`, `3.4 MB`.
pub fn byte_size(bytes: usize) -> String {
    match bytes {
        ..1_000 => format!("{bytes} B"),
        1_000..999_950 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

/// The name that someone most likely meant to type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NearestName<'a> {
    pub name: &'a str,
    /// How many characters were added, dropped, changed or swapped. Letter case does not count.
    pub slips: usize,
}

/// The first of the names that are fewest typing slips away.
pub fn nearest_name<'a>(
    wanted: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<NearestName<'a>> {
    let comparable = |name: &str| clip(name, MAX_COMPARED).to_lowercase();
    let wanted = comparable(wanted);
    let measure = |name| NearestName {
        name,
        slips: strsim::osa_distance(&wanted, &comparable(name)),
    };
    names.into_iter().map(measure).min_by_key(|near| near.slips)
}

/// `hasMore` as `has_more`. Most names are in snake case already, and those are not copied.
pub fn snake_case(name: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let is_plain_word = |word: &str| !word.is_empty() && word.bytes().all(is_plain);
    if name.split('_').all(is_plain_word) {
        name.into()
    } else {
        name.to_snake_case().into()
    }
}

/// A command line that a POSIX shell splits into exactly these words.
pub fn shell_line<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> String {
    let quote = |word: T| {
        let word = visible(word.as_ref());
        // Quoting fails only on NUL, which `visible` has spelled out.
        shlex::try_quote(&word).unwrap_or_default().into_owned()
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// ASCII letters, digits and single underscores, for ids that other programs read.
pub fn slug(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        format!("x{}", fingerprint(text))
    } else {
        words.join("_")
    }
}

/// A short digest. Stored file names contain it, so it must never change.
pub fn fingerprint(text: &str) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(text.as_bytes());
    format!("{:012x}", hasher.finish() & FINGERPRINT_MASK)
}

/// How alike two names are, from 0 to 1, whatever their case.
pub fn name_likeness(one: &str, other: &str) -> f64 {
    strsim::jaro_winkler(&snake_case(one), &snake_case(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_spelled_out() {
        assert_eq!(
            visible("a\x1b[2Jb\u{202e}\u{200b}\u{e0041}\u{9b}\n"),
            "a<U+001B>[2Jb<U+202E><U+200B><U+E0041><U+009B>\\n"
        );
        assert_eq!(visible("naïve 日本語 ⚠️"), "naïve 日本語 ⚠️");
    }

    #[test]
    fn a_shell_reads_back_the_same_words() {
        let words = ["wf", "a b", "$(reboot)", "it's", "`x`;", ""];
        assert_eq!(shlex::split(&shell_line(words)).unwrap(), words);
    }

    #[test]
    fn the_shortcut_to_snake_case_changes_no_name() {
        for name in [
            "", "_", "a", "a_1b", "_a", "a_", "a__b", "aB", "A", "a-b", "é_a",
        ] {
            assert_eq!(snake_case(name), name.to_snake_case(), "{name}");
        }
    }

    #[test]
    fn fingerprints_are_fixed() {
        // The low 48 bits of the published FNV-1a test vector for "a".
        assert_eq!(fingerprint("a"), "dc4c8601ec8c");
    }
}
