//! Python's strings and bytes, as `repr` writes them. What only source code has, such as a raw
//! string or an octal escape, does not parse.

/// How a string begins.
#[derive(Clone, Copy)]
struct StringOpening {
    is_bytes: bool,
    quote: char,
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
    let quoted = rest.strip_prefix(['b', 'u']).unwrap_or(rest);
    let quote = quoted.chars().next().filter(|c| ['\'', '"'].contains(c))?;
    let is_bytes = rest.starts_with('b');
    *rest = &quoted[1..];
    Some(StringOpening { is_bytes, quote })
}

fn read_body(rest: &mut &str, opening: StringOpening, text: &mut String) -> Option<()> {
    loop {
        match read_char(rest)? {
            c if c == opening.quote => return Some(()),
            '\\' => text.push(read_escape(rest, opening)?),
            c if c == '\n' || opening.is_bytes && !c.is_ascii() => return None,
            c => text.push(c),
        }
    }
}

fn read_char(rest: &mut &str) -> Option<char> {
    let c = rest.chars().next()?;
    *rest = &rest[c.len_utf8()..];
    Some(c)
}

/// Reads what follows a backslash.
fn read_escape(rest: &mut &str, opening: StringOpening) -> Option<char> {
    match read_char(rest)? {
        c @ ('\\' | '\'' | '"') => Some(c),
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        'x' => read_code(rest, 2),
        'u' if !opening.is_bytes => read_code(rest, 4),
        'U' if !opening.is_bytes => read_code(rest, 8),
        _ => None,
    }
}

/// A surrogate, which a Python string can hold and a Rust string cannot, becomes U+FFFD.
fn read_code(rest: &mut &str, length: usize) -> Option<char> {
    let (digits, after) = rest.split_at_checked(length)?;
    *rest = after;
    let mut code = 0;
    for digit in digits.chars() {
        code = code * 16 + digit.to_digit(16)?;
    }
    if code > u32::from(char::MAX) {
        return None;
    }
    Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
}
