//! Python's strings and bytes. An f-string is code, and `\N{…}` needs Unicode's table of names,
//! so neither parses. `repr` writes neither.

/// The longer come first, so that three quotes are not read as an empty string and one more.
const QUOTES: [&str; 4] = ["'''", "\"\"\"", "'", "\""];
const MAX_PREFIX_LETTERS: usize = 2;
const MAX_OCTAL_DIGITS: usize = 3;

/// How a string begins.
#[derive(Clone, Copy)]
struct StringOpening {
    is_bytes: bool,
    is_raw: bool,
    quote: &'static str,
}

pub fn starts(mut text: &str) -> bool {
    read_opening(&mut text).is_some()
}

/// Takes a string off the front of `rest`. Strings side by side are one, as `pprint` relies on.
pub fn read(rest: &mut &str) -> Option<String> {
    let first = read_opening(rest)?;
    let mut text = String::new();
    let mut next = Some(first);
    while let Some(opening) = next {
        if opening.is_bytes != first.is_bytes {
            return None;
        }
        read_body(rest, opening, &mut text)?;
        *rest = rest.trim_ascii_start();
        next = read_opening(rest);
    }
    Some(if first.is_bytes { decoded(text) } else { text })
}

/// Bytes are read as one character each, and stay so unless they are valid UTF-8.
fn decoded(latin1: String) -> String {
    let bytes = latin1.chars().filter_map(|c| u8::try_from(c).ok());
    String::from_utf8(bytes.collect()).unwrap_or(latin1)
}

/// Leaves `rest` as it is if no string begins there.
fn read_opening(rest: &mut &str) -> Option<StringOpening> {
    let letters = rest.bytes().take_while(u8::is_ascii_alphabetic);
    let (prefix, after) = rest.split_at(letters.take(MAX_PREFIX_LETTERS).count());
    let quote = QUOTES.into_iter().find(|quote| after.starts_with(quote))?;
    let prefix = prefix.to_ascii_lowercase();
    if !["", "u", "b", "r", "br", "rb"].contains(&prefix.as_str()) {
        return None;
    }
    *rest = &after[quote.len()..];
    Some(StringOpening {
        is_bytes: prefix.contains('b'),
        is_raw: prefix.contains('r'),
        quote,
    })
}

fn read_body(rest: &mut &str, opening: StringOpening, text: &mut String) -> Option<()> {
    let may_span_lines = opening.quote.len() > 1;
    loop {
        if let Some(after) = rest.strip_prefix(opening.quote) {
            *rest = after;
            return Some(());
        }
        match read_char(rest, opening)? {
            '\n' if !may_span_lines => return None,
            '\\' if opening.is_raw => text.extend(['\\', read_char(rest, opening)?]),
            '\\' => read_escape(rest, opening, text)?,
            c => text.push(c),
        }
    }
}

/// Python reads every kind of line ending as a newline.
fn read_char(rest: &mut &str, opening: StringOpening) -> Option<char> {
    let c = rest.chars().next()?;
    *rest = &rest[c.len_utf8()..];
    match c {
        '\r' => {
            *rest = rest.strip_prefix('\n').unwrap_or(rest);
            Some('\n')
        }
        '\0' => None,
        _ if opening.is_bytes && !c.is_ascii() => None,
        _ => Some(c),
    }
}

/// Reads what follows a backslash.
fn read_escape(rest: &mut &str, opening: StringOpening, text: &mut String) -> Option<()> {
    let is_octal = |byte: &u8| matches!(byte, b'0'..=b'7');
    let octal_digits = rest.bytes().take(MAX_OCTAL_DIGITS).take_while(is_octal);
    let octal_length = octal_digits.count();
    if octal_length > 0 {
        let c = read_code(rest, octal_length, 8)?;
        if opening.is_bytes && u8::try_from(c).is_err() {
            return None;
        }
        text.push(c);
        return Some(());
    }
    match read_char(rest, opening)? {
        '\n' => {}
        c @ ('\\' | '\'' | '"') => text.push(c),
        'a' => text.push('\x07'),
        'b' => text.push('\x08'),
        'f' => text.push('\x0c'),
        'n' => text.push('\n'),
        'r' => text.push('\r'),
        't' => text.push('\t'),
        'v' => text.push('\x0b'),
        'x' => text.push(read_code(rest, 2, 16)?),
        'u' if !opening.is_bytes => text.push(read_code(rest, 4, 16)?),
        'U' if !opening.is_bytes => text.push(read_code(rest, 8, 16)?),
        'N' if !opening.is_bytes => return None,
        unknown => text.extend(['\\', unknown]),
    }
    Some(())
}

/// A surrogate, which a Python string can hold and a Rust string cannot, becomes U+FFFD.
fn read_code(rest: &mut &str, length: usize, radix: u32) -> Option<char> {
    let (digits, after) = rest.split_at_checked(length)?;
    *rest = after;
    let mut code = 0;
    for digit in digits.chars() {
        code = code * radix + digit.to_digit(radix)?;
    }
    if code > u32::from(char::MAX) {
        return None;
    }
    Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
}
