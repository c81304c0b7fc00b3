//! Finds the integers in JSON text that a `Value` cannot hold.
//!
//! serde_json reads an integer past 64 bits as a float, which changes its last digits. Afterwards
//! it looks like any other float, so it must be found in the text.

use std::fmt::Write;

use crate::problem::{Result, problem};

/// The shortest such integer has 19 digits, so it fills at least one whole chunk of this size.
const CHUNK: usize = 10;
/// No parser here reads text that is nested this deep.
const DEEPEST: usize = 1024;

/// One step of the way from the root to a value.
enum Step<'a> {
    Key(&'a [u8]),
    Position(usize),
}

/// Fails if the text has an integer past 64 bits, and names its place, such as `rows[2].id`.
/// Digits in a string or a comment are text, and a number with a fraction or an exponent is a float.
pub fn check_integers(text: impl AsRef<[u8]>) -> Result<()> {
    check_integers_outside(text.as_ref(), &[])
}

/// As [`check_integers`], but it passes over the members with these names, at any depth.
pub(super) fn check_integers_outside(text: &[u8], skipped: &[&str]) -> Result<()> {
    let Some((_, path)) = find_long_integer(text, skipped) else {
        return Ok(());
    };
    Err(
        problem!("is an integer past 64 bits, which would be rounded")
            .at(place(&path))
            .next("Write it as a string."),
    )
}

/// The byte at which the first integer past 64 bits starts, for a message that must not quote keys.
pub fn long_integer_offset(text: &str) -> Option<usize> {
    find_long_integer(text.as_bytes(), &[]).map(|(offset, _)| offset)
}

fn find_long_integer<'a>(text: &'a [u8], skipped: &[&str]) -> Option<(usize, Vec<Step<'a>>)> {
    if !has_a_chunk_of_digits(text) {
        return None;
    }
    let mut path = Vec::new();
    let mut previous: &[u8] = &[];
    let mut rest = text;
    while !rest.is_empty() && path.len() <= DEEPEST {
        let (token, after) = rest.split_at(token_length(rest));
        rest = after;
        match (token, path.last_mut()) {
            (b"{", _) => path.push(Step::Key(&[])),
            (b"[", _) => path.push(Step::Position(0)),
            (b"}" | b"]", _) => _ = path.pop(),
            (b",", Some(Step::Position(position))) => *position += 1,
            (b":", Some(Step::Key(key))) => *key = previous,
            ([b'"', string @ .., b'"'], _) => previous = string,
            _ => {}
        }
        if is_long_integer(token) && !leads_through(&path, skipped) {
            return Some((text.len() - rest.len() - token.len(), path));
        }
    }
    None
}

/// Every result passes through here, and most chunks are ruled out by their two ends.
fn has_a_chunk_of_digits(text: &[u8]) -> bool {
    let (chunks, _rest) = text.as_chunks::<CHUNK>();
    chunks.iter().any(|chunk| {
        matches!(chunk, [b'0'..=b'9', .., b'0'..=b'9']) && chunk.iter().all(u8::is_ascii_digit)
    })
}

/// The length of the string, comment or number at the start. Anything else is taken byte by byte.
fn token_length(text: &[u8]) -> usize {
    let is_in_number = |byte: &u8| byte.is_ascii_digit() || b"+-.eE".contains(byte);
    let length = match text {
        [b'"', ..] => string_length(text),
        [b'/', b'/', ..] => text.iter().position(|byte| *byte == b'\n'),
        [b'/', b'*', comment @ ..] => {
            let end = comment.windows(2).position(|pair| pair == b"*/");
            end.map(|end| end + "/**/".len())
        }
        [b'-' | b'0'..=b'9', ..] => text.iter().position(|byte| !is_in_number(byte)),
        _ => Some(1),
    };
    length.unwrap_or(text.len())
}

fn string_length(text: &[u8]) -> Option<usize> {
    let mut length = 1;
    loop {
        match text.get(length)? {
            b'"' => return Some(length + 1),
            b'\\' => length += 2,
            _ => length += 1,
        }
    }
}

fn is_long_integer(token: &[u8]) -> bool {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let fits = |number: &str| number.parse::<u64>().is_ok() || number.parse::<i64>().is_ok();
    digits.len() > CHUNK
        && digits.iter().all(u8::is_ascii_digit)
        && !str::from_utf8(token).is_ok_and(fits)
}

fn leads_through(path: &[Step], names: &[&str]) -> bool {
    let is_named = |key: &[u8]| names.iter().any(|name| name.as_bytes() == key);
    path.iter()
        .any(|step| matches!(step, Step::Key(key) if is_named(key)))
}

fn place(path: &[Step]) -> String {
    let mut place = String::new();
    for step in path {
        _ = match step {
            Step::Key(key) if place.is_empty() => write!(place, "{}", String::from_utf8_lossy(key)),
            Step::Key(key) => write!(place, ".{}", String::from_utf8_lossy(key)),
            Step::Position(position) => write!(place, "[{position}]"),
        };
    }
    place
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_integer_past_either_end_is_found_wherever_it_starts() {
        for padding in 0..CHUNK {
            let check = |number: &str| check_integers(" ".repeat(padding) + number);
            assert!(check("18446744073709551615").is_ok());
            assert!(check("18446744073709551616").is_err());
            assert!(check("-9223372036854775808").is_ok());
            assert!(check("-9223372036854775809").is_err());
        }
    }

    #[test]
    fn strings_comments_and_floats_pass() {
        let text = r#"{"N": "\" N", /* N */ "b": [N.0, 0.N, Ne1, 1e-N]} // N"#;
        assert_eq!(
            check_integers(text.replace('N', "25000000000000000001")),
            Ok(())
        );
    }

    #[test]
    fn the_place_is_named() {
        let text = r#"{"a": [[], {}], "rows": [1, "\\", {"x": "y", "id": 25000000000000000001}]}"#;
        assert_eq!(
            check_integers(text).unwrap_err().cause_in_place(),
            "rows[2].id: is an integer past 64 bits, which would be rounded"
        );
        assert_eq!(check_integers_outside(text.as_bytes(), &["rows"]), Ok(()));
    }
}
