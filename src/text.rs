//! Strangers' text, made fit for a terminal, a message or a shell.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::hash::Hasher;

use unicode_general_category::{GeneralCategory as Category, get_general_category};

/// Whether a terminal would act on this character, or show nothing for it.
pub fn is_hidden(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_control();
    }
    // Blank fillers and variation selectors count as letters and marks in Unicode.
    // U+FE0F stays, because ordinary emoji are spelled with it.
    let blank = matches!(c,
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
        | '\u{3164}' | '\u{ffa0}' | '\u{fe00}'..='\u{fe0e}' | '\u{e0000}'..='\u{e0fff}');
    blank
        || matches!(
            get_general_category(c),
            Category::Control
                | Category::Format
                | Category::LineSeparator
                | Category::ParagraphSeparator
        )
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

/// `1 rule`, `2 rules`, `2 capabilities`.
pub fn count(n: usize, noun: &str) -> String {
    match (n, noun.strip_suffix("ty")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{n} {stem}ties"),
        (_, None) => format!("{n} {noun}s"),
    }
}

/// The name that is fewest typing slips away, and how many slips that is.
pub fn nearest<'a>(
    wanted: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<(&'a str, usize)> {
    let fold = |name: &str| clip(name, 200).to_lowercase();
    let wanted = fold(wanted);
    names
        .into_iter()
        .map(|name| (name, strsim::osa_distance(&wanted, &fold(name))))
        .min_by_key(|(_, slips)| *slips)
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
    format!("{:012x}", hasher.finish() & 0xffff_ffff_ffff)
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
    fn fingerprints_are_fixed() {
        // The low 48 bits of the published FNV-1a test vector for "a".
        assert_eq!(fingerprint("a"), "dc4c8601ec8c");
    }
}
