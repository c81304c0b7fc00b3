//! The JSON types that a field can take.

use std::fmt::{self, Display};
use std::ops::{BitAnd, BitOr};

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JsonType {
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
    Null,
}

impl JsonType {
    const ALL: [(Self, &str); 7] = [
        (Self::Boolean, "boolean"),
        (Self::Number, "number"),
        (Self::Integer, "integer"),
        (Self::String, "string"),
        (Self::Array, "array"),
        (Self::Object, "object"),
        (Self::Null, "null"),
    ];

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(_) => Self::Boolean,
            Value::Number(number) if number.as_f64().is_some_and(|n| n.fract() != 0.0) => {
                Self::Number
            }
            Value::Number(_) => Self::Integer,
            Value::String(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
        }
    }
}

/// A set of types. A set with `number` also has `integer`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Types(u8);

impl Types {
    pub const NONE: Self = Self(0);
    pub const ANY: Self = Self(0x7f);

    /// What a schema's `type` keyword allows; anything, if there is none.
    pub fn declared(schema: &Value) -> Self {
        schema.get("type").map_or(Self::ANY, Self::named)
    }

    /// The types in the value of a `type` keyword.
    pub fn named(names: &Value) -> Self {
        match names {
            Value::Array(names) => names.iter().map(Self::named).fold(Self::NONE, BitOr::bitor),
            name => JsonType::ALL
                .iter()
                .find(|(_, known)| name == known)
                .map_or(Self::ANY, |(kind, _)| (*kind).into()),
        }
    }

    pub fn has(self, kind: JsonType) -> bool {
        self.0 & (1 << kind as u8) != 0
    }

    pub fn admits(self, value: &Value) -> bool {
        self.has(JsonType::of(value))
    }

    pub fn includes(self, other: Self) -> bool {
        self & other == other
    }

    pub fn without_null(self) -> Self {
        Self(self.0 & !Self::from(JsonType::Null).0)
    }

    /// Whether a value that is not null must be of this type.
    pub fn is(self, kind: JsonType) -> bool {
        self.without_null() == kind.into()
    }
}

impl From<JsonType> for Types {
    fn from(kind: JsonType) -> Self {
        let integer = if kind == JsonType::Number {
            1 << JsonType::Integer as u8
        } else {
            0
        };
        Self(1 << kind as u8 | integer)
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Types {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Display for Types {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let implied = |kind| kind == JsonType::Integer && self.has(JsonType::Number);
        let names = JsonType::ALL
            .iter()
            .filter(|(kind, _)| self.has(*kind) && !implied(*kind));
        match *self {
            Self::ANY => f.write_str("any"),
            Self::NONE => f.write_str("nothing"),
            _ => f.write_str(
                &names
                    .map(|(_, name)| *name)
                    .collect::<Vec<_>>()
                    .join(" or "),
            ),
        }
    }
}
