//! The JSON types that a field can take.

use std::fmt::{self, Display};
use std::ops::{BitAnd, BitOr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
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
    /// In the order in which a set of types is written.
    const ALL: [Self; 7] = [
        Self::Boolean,
        Self::Number,
        Self::Integer,
        Self::String,
        Self::Array,
        Self::Object,
        Self::Null,
    ];

    /// As the `type` keyword spells it.
    fn keyword(self) -> &'static str {
        match self {
            Self::Boolean => "boolean",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::String => "string",
            Self::Array => "array",
            Self::Object => "object",
            Self::Null => "null",
        }
    }

    /// Its place in a set of [`Types`].
    fn bit(self) -> u8 {
        1 << self as u8
    }

    /// As JSON Schema counts it, so `1.0` is an integer.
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "TypeNames", into = "TypeNames")]
pub struct Types(u8);

/// A set of types as the `type` keyword writes it.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "the name of a JSON type, or a list of such names"
)]
enum TypeNames {
    One(JsonType),
    Several(Vec<JsonType>),
}

impl From<TypeNames> for Types {
    fn from(names: TypeNames) -> Self {
        match names {
            TypeNames::One(kind) => kind.into(),
            TypeNames::Several(kinds) => kinds
                .into_iter()
                .map(Self::from)
                .fold(Self::NONE, BitOr::bitor),
        }
    }
}

impl From<Types> for TypeNames {
    fn from(types: Types) -> Self {
        let kinds: Vec<JsonType> = types.listed().collect();
        match kinds[..] {
            [only] => Self::One(only),
            _ => Self::Several(kinds),
        }
    }
}

impl Types {
    pub const NONE: Self = Self(0);
    pub const ANY: Self = Self((1 << JsonType::ALL.len()) - 1);

    /// What a schema's `type` keyword allows; anything, if there is none.
    pub fn declared(schema: &Value) -> Self {
        schema.get("type").map_or(Self::ANY, Self::named)
    }

    /// The types in the value of a `type` keyword. A name that is not known rules nothing out.
    pub fn named(names: &Value) -> Self {
        match names {
            Value::Array(names) => names.iter().map(Self::named).fold(Self::NONE, BitOr::bitor),
            name => JsonType::ALL
                .into_iter()
                .find(|kind| name == kind.keyword())
                .map_or(Self::ANY, Self::from),
        }
    }

    pub fn has(self, kind: JsonType) -> bool {
        self.0 & kind.bit() != 0
    }

    /// Each type of the set, without `integer` where `number` implies it.
    fn listed(self) -> impl Iterator<Item = JsonType> {
        let is_implied = move |kind| kind == JsonType::Integer && self.has(JsonType::Number);
        JsonType::ALL
            .into_iter()
            .filter(move |kind| self.has(*kind) && !is_implied(*kind))
    }

    pub fn admits(self, value: &Value) -> bool {
        self.has(JsonType::of(value))
    }

    pub fn includes(self, other: Self) -> bool {
        self & other == other
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without_null(self) -> Self {
        Self(self.0 & !JsonType::Null.bit())
    }

    /// Whether a value that is not null must be of this type.
    pub fn is(self, kind: JsonType) -> bool {
        self.without_null() == kind.into()
    }
}

impl From<JsonType> for Types {
    fn from(kind: JsonType) -> Self {
        match kind {
            JsonType::Number => Self(kind.bit() | JsonType::Integer.bit()),
            _ => Self(kind.bit()),
        }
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
        match *self {
            Self::ANY => return f.write_str("any"),
            Self::NONE => return f.write_str("nothing"),
            _ => {}
        }
        let names: Vec<&str> = self.listed().map(JsonType::keyword).collect();
        f.write_str(&names.join(" or "))
    }
}
