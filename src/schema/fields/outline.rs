//! What a field is, in brief and apart from its schema, so that it can be stored and compared.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Field;
use crate::json::brief;
use crate::schema::{JsonType, Types};
use crate::text::some_of;

/// How many listed values an outline names in words.
const VALUES_NAMED: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// None if a reference that cannot be followed leaves it unknown.
    types: Option<Types>,
    item_types: Types,
    /// Every value, where the schema lists them and the type alone does not.
    values: Option<Vec<Value>>,
    is_seen: bool,
    may_be_absent: bool,
}

impl Field<'_> {
    pub fn outline(self) -> Outline {
        let listed = self.node.values.as_deref();
        Outline {
            values: listed
                .filter(|_| !self.types().is(JsonType::Boolean))
                .map(<[Value]>::to_vec),
            ..self.outline_of_type()
        }
    }

    /// `boolean`, `array of string`, `string or null`.
    pub fn type_name(self) -> String {
        self.outline_of_type().type_name()
    }

    /// The type, the listed values, and whether it may be absent.
    pub fn summary(self) -> String {
        self.outline().to_string()
    }

    fn outline_of_type(self) -> Outline {
        let is_unknown = self.types() == Types::ANY && self.node.has_lost_reference;
        Outline {
            types: (!is_unknown).then(|| self.types()),
            item_types: self.items().map_or(Types::ANY, Self::types),
            values: None,
            is_seen: self.is_seen(),
            may_be_absent: !self.always,
        }
    }
}

impl Outline {
    pub fn values(&self) -> Option<&[Value]> {
        self.values.as_deref()
    }

    fn type_name(&self) -> String {
        match self.types {
            None => "unknown".to_owned(),
            Some(types) if types == JsonType::Array.into() && self.item_types != Types::ANY => {
                format!("array of {}", self.item_types)
            }
            Some(types) => types.to_string(),
        }
    }
}

impl Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.type_name())?;
        if let Some(values) = &self.values {
            write!(f, " ({})", some_of(values.iter().map(brief), VALUES_NAMED))?;
        }
        // Whether a result may lack a field that no schema declares is for the review to say.
        if self.is_seen {
            f.write_str(", seen in a sample")?;
        } else if self.may_be_absent {
            f.write_str(", may be absent")?;
        }
        Ok(())
    }
}
