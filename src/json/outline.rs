//! Finds the parts of JSON text without reading them, so that one unsound part costs only itself.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// An escaped backslash, a whole surrogate pair, or, in the group, half of one.
static SURROGATES: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let (high, low) = (
        r"\\u[dD][89abAB][[:xdigit:]]{2}",
        r"\\u[dD][c-fC-F][[:xdigit:]]{2}",
    );
    Regex::new(&format!(r"\\\\|{high}{low}|({high}|{low})")).ok()
});

/// JavaScript writes half a character when it cuts a text short. That becomes U+FFFD.
pub fn with_whole_characters(text: &str) -> Cow<'_, str> {
    let Some(surrogates) = SURROGATES.as_ref() else {
        return text.into();
    };
    surrogates.replace_all(text, |found: &Captures| match found.get(1) {
        Some(_) => r"\ufffd".to_owned(),
        None => found[0].to_owned(),
    })
}

/// The text of an object's member. The last one may be cut off.
pub fn member<'a>(object: &'a str, name: &str) -> Option<&'a str> {
    let key = format!("\"{name}\"");
    let mut parts = CommaSeparated(object.trim_start().strip_prefix('{')?);
    parts.find_map(|part| {
        Some(
            part.strip_prefix(&key)?
                .trim_start()
                .strip_prefix(':')?
                .trim(),
        )
    })
}

/// The text of each item of a list.
pub fn items(list: &str) -> Option<impl Iterator<Item = &str>> {
    Some(CommaSeparated(list.trim_start().strip_prefix('[')?))
}

/// What is left of the inside of an object or a list.
struct CommaSeparated<'a>(&'a str);

impl<'a> Iterator for CommaSeparated<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let (part, rest) = self.0.split_at(end_of_part(self.0));
        self.0 = rest.strip_prefix(',').unwrap_or_default();
        Some(part.trim()).filter(|part| !part.is_empty())
    }
}

/// The place of the first comma or closing bracket that is outside all strings and brackets.
fn end_of_part(text: &str) -> usize {
    let mut depth = 0_usize;
    let mut is_in_string = false;
    let mut bytes = text.bytes().enumerate();
    while let Some((place, byte)) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' if is_in_string => _ = bytes.next(),
            _ if is_in_string => {}
            b'{' | b'[' => depth += 1,
            b',' | b'}' | b']' if depth == 0 => return place,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use serde_json::json;

    use super::*;

    #[test]
    fn parts_are_found_around_what_is_not_json() {
        let text =
            r#" {"a": "\"id\": 1,}", "list" : [{"max": Infinity}, "]", [NaN]], "id": 7, "cut": [1"#;
        assert_eq!(member(text, "id"), Some("7"));
        assert_eq!(member(text, "max"), None);
        let found = Vec::from_iter(items(member(text, "list").unwrap()).unwrap());
        assert_eq!(found, [r#"{"max": Infinity}"#, r#""]""#, "[NaN]"]);
    }

    #[test]
    fn only_half_characters_change() {
        assert_eq!(
            with_whole_characters(r"\ud83d\ude00 \\ud83d \ud83d\uD83D\uDE00 \ude00"),
            r"\ud83d\ude00 \\ud83d \ufffd\uD83D\uDE00 \ufffd"
        );
    }

    proptest! {
        #![proptest_config(crate::review::testing::seeded(256))]

        #[test]
        fn any_string_is_stepped_over_and_no_text_is_a_fault(noise in r#"[\[\]{},:"\\ aé]{0,20}"#) {
            let item = json!({&noise: [&noise]}).to_string();
            let list = format!("[{item},{item}]");
            prop_assert!(items(&list).unwrap().eq([&item, &item]));
            let broken = format!("[{noise}");
            prop_assert!(items(&broken).unwrap().all(|part| noise.contains(part)));
        }
    }
}
