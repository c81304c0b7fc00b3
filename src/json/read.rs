//! Bytes to values: comments and trailing commas pass; duplicate keys and deep nesting do not.

use std::borrow::Cow;
use std::fmt;

use jsonc_parser::ParseOptions;
use jsonc_parser::errors::ParseErrorKind;
use serde::de::{
    self, Deserialize, DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, SeqAccess,
    Visitor,
};
use serde_json::{Map, Value};

use crate::problem::{Problem, Result, problem};

pub const MAX_BYTES: usize = 64 << 20;
const MAX_DEPTH: usize = 128;

const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn too_large() -> Problem {
    problem!("larger than the limit of {} MiB", MAX_BYTES >> 20)
}

pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let line = text
            .lines()
            .position(|line| line.contains(char::REPLACEMENT_CHARACTER))
            .unwrap_or(0)
            + 1;
        return Err(problem!("not UTF-8 text")
            .at(format_args!("line {line}"))
            .next("Save it as UTF-8."));
    }
    Ok(text)
}

pub fn parse(text: &str) -> Result<Value> {
    parse_line(text, 1)
}

/// Parses text that starts at this line of its file.
pub fn parse_line(text: &str, line: usize) -> Result<Value> {
    parse_within::<MAX_DEPTH>(text, line)
}

/// Parses a file of ours, which holds schemas and samples a few levels further in than they came.
pub fn parse_stored(text: &str) -> Result<Value> {
    parse_within::<{ MAX_DEPTH + 8 }>(text, 1)
}

fn parse_within<const DEPTH: usize>(text: &str, first_line: usize) -> Result<Value> {
    if text.trim().is_empty() {
        return Err(problem!("empty").next("Check that whatever wrote it succeeded."));
    }
    let parsed = jsonc_parser::parse_to_serde_value::<Strict<DEPTH>>(text, &OPTIONS);
    parsed.map(|strict| strict.0).map_err(|error| {
        let place = format!(
            "line {}, column {}",
            error.line_display() + first_line - 1,
            error.column_display()
        );
        match error.kind() {
            ParseErrorKind::Custom(cause) => Problem::new(cause),
            ParseErrorKind::MultipleRootJsonValues => problem!("more text follows the JSON value")
                .next("Remove it, or put several values in a list."),
            kind => problem!("not valid JSON ({})", kind.to_string().to_lowercase())
                .next("Correct it and try again."),
        }
        .at(place)
    })
}

/// Whether this is JSON Lines: at least two lines, of which half or more are whole objects.
pub fn is_lines(text: &str) -> bool {
    let (mut all, mut whole) = (0, 0);
    let lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("//"));
    for line in lines.take(64) {
        if all == 0 && (line == "{" || line.ends_with('[')) {
            return false;
        }
        all += 1;
        whole += usize::from(line.starts_with('{') && line.ends_with('}'));
    }
    all > 1 && whole * 2 >= all
}

/// Reads a value as `T`, naming the JSON path of whatever does not fit.
pub fn typed<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let path = error.path().to_string();
        Problem::new(error.inner()).at(if path == "." { "" } else { &path })
    })
}

struct Strict<const DEPTH: usize>(Value);

impl<'de, const DEPTH: usize> Deserialize<'de> for Strict<DEPTH> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Level {
            room: DEPTH,
            members: &mut Vec::new(),
        }
        .deserialize(source)
        .map(Self)
    }
}

struct Level<'a> {
    room: usize,
    /// Members of the objects still open. Each map is then allocated once, at its final size.
    members: &'a mut Vec<(String, Value)>,
}

impl Level<'_> {
    fn inner_room<E: de::Error>(&self) -> Result<usize, E> {
        let too_deep = || {
            E::custom(format_args!(
                "nested deeper than the limit of {MAX_DEPTH} levels"
            ))
        };
        self.room.checked_sub(1).ok_or_else(too_deep)
    }
}

impl<'de> DeserializeSeed<'de> for Level<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<Value, D::Error> {
        source.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident: $kind:ty),*) => {$(
        fn $method<E>(self, value: $kind) -> Result<Value, E> {
            Ok(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for Level<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str, visit_string: String);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let room = self.inner_room()?;
        let mut items = Vec::new();
        while let Some(item) = source.next_element_seed(Level {
            room,
            members: self.members,
        })? {
            items.push(item);
        }
        items.shrink_to_fit();
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let room = self.inner_room()?;
        let start = self.members.len();
        while let Some(key) = source.next_key::<String>()? {
            let value = source.next_value_seed(Level {
                room,
                members: self.members,
            })?;
            self.members.push((key, value));
        }
        let mut object = Map::with_capacity(self.members.len() - start);
        for (key, value) in self.members.drain(start..) {
            match object.entry(key) {
                serde_json::map::Entry::Vacant(slot) => _ = slot.insert(value),
                serde_json::map::Entry::Occupied(slot) => {
                    let key = slot.key();
                    return Err(de::Error::custom(format_args!(
                        "duplicate key {key:?} in this object. Keep one of them."
                    )));
                }
            }
        }
        Ok(Value::Object(object))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn reads_comments_trailing_commas_and_wide_integers() {
        let value =
            parse("// note\r\n{\"a\": [18446744073709551615, -9223372036854775808,], /* x */}")
                .unwrap();
        assert_eq!(value, json!({"a": [u64::MAX, i64::MIN]}));
    }

    #[test]
    fn names_the_place_and_the_cause() {
        let said = |text: &str| parse(text).unwrap_err().to_string();
        assert!(
            said("[\n {\"a\": 1, \"a\": 2}]").starts_with("line 2, column 2: duplicate key \"a\"")
        );
        assert!(said("{\"a\": 1\n \"b\": 2}").contains("not valid JSON"));
        assert!(said("{a: 1}").contains("line 1, column 2"));
        assert!(said(" \n").starts_with("empty"));
    }

    #[test]
    fn nesting_stops_just_past_the_limit() {
        let nested = |depth| parse(&format!("{}{}", "[".repeat(depth), "]".repeat(depth)));
        assert!(nested(128).is_ok());
        assert!(
            nested(129)
                .unwrap_err()
                .to_string()
                .contains("limit of 128")
        );
    }

    #[test]
    fn tells_lines_from_one_document() {
        assert!(is_lines("{\"a\":1}\n\noops\n{\"a\":2}\n"));
        assert!(!is_lines("{\"a\":1}\n"));
        assert!(!is_lines("[\n{\"a\":1}\n]"));
        assert!(!is_lines("{\"tools\": [\n{\"a\":1}\n]}"));
    }
}
