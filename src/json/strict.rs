//! Builds a value from either parser's output, and refuses duplicate keys and deep nesting.

use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::map::Entry;
use serde_json::{Map, Value};

pub const MAX_DEPTH: usize = 128;

/// A value that is nested at most `DEPTH` levels deep. The limit is part of the type because
/// jsonc-parser takes a type to deserialize, and no seed that could carry it.
pub struct StrictValue<const DEPTH: usize> {
    pub value: Value,
    pub has_negative_zero: bool,
}

impl<'de, const DEPTH: usize> Deserialize<'de> for StrictValue<DEPTH> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let mut builder = ValueBuilder {
            levels_left: DEPTH,
            open_members: Vec::new(),
            has_negative_zero: false,
        };
        let value = source.deserialize_any(&mut builder)?;
        Ok(Self {
            value,
            has_negative_zero: builder.has_negative_zero,
        })
    }
}

struct ValueBuilder {
    levels_left: usize,
    /// The members of the objects that are still open, innermost last. They wait here so that each
    /// map is allocated once, at its final size.
    open_members: Vec<(String, Value)>,
    has_negative_zero: bool,
}

impl ValueBuilder {
    fn enter<E: de::Error>(&mut self) -> Result<(), E> {
        if self.levels_left == 0 {
            return Err(E::custom(format_args!(
                "nested deeper than the limit of {MAX_DEPTH} levels"
            )));
        }
        self.levels_left -= 1;
        Ok(())
    }

    fn leave(&mut self) {
        self.levels_left += 1;
    }

    /// Makes an object of the open members from `first` on.
    fn close_object<E: de::Error>(&mut self, first: usize) -> Result<Value, E> {
        let mut object = Map::with_capacity(self.open_members.len() - first);
        for (key, value) in self.open_members.drain(first..) {
            match object.entry(key) {
                Entry::Vacant(vacant) => _ = vacant.insert(value),
                Entry::Occupied(taken) => {
                    let key = taken.key();
                    return Err(E::custom(format_args!(
                        "duplicate key {key:?} in this object. Keep one of them."
                    )));
                }
            }
        }
        Ok(Value::Object(object))
    }
}

impl<'de> DeserializeSeed<'de> for &mut ValueBuilder {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<Value, D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut ValueBuilder {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        self.has_negative_zero |= number == 0.0 && number.is_sign_negative();
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_string<E>(self, text: String) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        self.enter()?;
        let mut items = Vec::new();
        while let Some(item) = source.next_element_seed(&mut *self)? {
            items.push(item);
        }
        self.leave();
        items.shrink_to_fit();
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        self.enter()?;
        let first = self.open_members.len();
        while let Some(key) = source.next_key::<String>()? {
            let value = source.next_value_seed(&mut *self)?;
            self.open_members.push((key, value));
        }
        self.leave();
        self.close_object(first)
    }
}
