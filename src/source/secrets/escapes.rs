//! Undoes the escapes of JSON, Python, shells, URLs and HTML, one layer at a time.

/// The named entities that escaping functions write.
const ENTITIES: [(&str, char); 5] = [
    ("amp", '&'),
    ("lt", '<'),
    ("gt", '>'),
    ("quot", '"'),
    ("apos", '\''),
];
const LONGEST_ENTITY: usize = "#x0010FFFF;".len();

/// What one escape stands for.
enum Meaning {
    Byte(u8),
    Character(char),
}

/// An escape, or a byte that is none.
struct Piece {
    length: usize,
    meaning: Meaning,
}

/// None if the text has no escapes.
pub fn unescape(text: &[u8]) -> Option<Vec<u8>> {
    if !text.iter().any(|byte| b"\\%&".contains(byte)) {
        return None;
    }
    let mut plain = Vec::with_capacity(text.len());
    for piece in pieces(text) {
        match piece.meaning {
            Meaning::Byte(byte) => plain.push(byte),
            Meaning::Character(c) => plain.extend(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    (plain.len() < text.len()).then_some(plain)
}

/// Turns offsets in the unescaped text into offsets in `text`. They must come in rising order.
pub fn escaped_offsets(text: &[u8]) -> impl FnMut(usize) -> usize {
    let mut pieces = pieces(text);
    let (mut plain, mut escaped) = (0, 0);
    move |offset| {
        while plain < offset
            && let Some(piece) = pieces.next()
        {
            escaped += piece.length;
            plain += match piece.meaning {
                Meaning::Byte(_) => 1,
                Meaning::Character(c) => c.len_utf8(),
            };
        }
        escaped
    }
}

fn pieces(mut text: &[u8]) -> impl Iterator<Item = Piece> {
    std::iter::from_fn(move || {
        let (first, rest) = text.split_first()?;
        let escape = match first {
            b'\\' => after_backslash(rest),
            b'%' => hex_byte(rest).map(|byte| (2, byte)),
            b'&' => entity(rest),
            _ => None,
        };
        let (more, meaning) = escape.unwrap_or((0, Meaning::Byte(*first)));
        text = &rest[more..];
        let length = 1 + more;
        Some(Piece { length, meaning })
    })
}

/// How many bytes belong to the escape, and what it stands for.
fn after_backslash(text: &[u8]) -> Option<(usize, Meaning)> {
    let (kind, rest) = text.split_first()?;
    let byte = match kind {
        b'x' => return Some((3, hex_byte(rest)?)),
        b'u' => return utf16_escape(rest),
        b'U' => return Some((9, character(hex(rest, 8)?)?)),
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'b' => 0x08,
        b'f' => 0x0c,
        _ if kind.is_ascii_punctuation() || *kind == b' ' => *kind,
        _ => return None,
    };
    Some((1, Meaning::Byte(byte)))
}

/// `text` follows a `\u`. A character past U+FFFF takes two such escapes.
fn utf16_escape(text: &[u8]) -> Option<(usize, Meaning)> {
    let unit = |text| u16::try_from(hex(text, 4)?).ok();
    let first = unit(text)?;
    let second = text[4..].strip_prefix(br"\u").and_then(unit);
    let mut characters = char::decode_utf16([first].into_iter().chain(second));
    let c = characters.next()?.ok()?;
    Some((c.len_utf16() * r"\u0000".len() - 1, Meaning::Character(c)))
}

fn entity(text: &[u8]) -> Option<(usize, Meaning)> {
    let mut start = text.iter().take(LONGEST_ENTITY);
    let name = str::from_utf8(&text[..start.position(|byte| *byte == b';')?]).ok()?;
    let code = match name.strip_prefix('#') {
        Some(number) => match number.strip_prefix(['x', 'X']) {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => number.parse().ok()?,
        },
        None => ENTITIES.iter().find(|(known, _)| *known == name)?.1.into(),
    };
    Some((name.len() + 1, character(code)?))
}

fn character(code: u32) -> Option<Meaning> {
    char::from_u32(code).map(Meaning::Character)
}

fn hex_byte(text: &[u8]) -> Option<Meaning> {
    u8::try_from(hex(text, 2)?).ok().map(Meaning::Byte)
}

fn hex(text: &[u8], digits: usize) -> Option<u32> {
    let add = |number: u32, digit: &u8| Some(number * 16 + char::from(*digit).to_digit(16)?);
    text.get(..digits)?.iter().try_fold(0, add)
}
