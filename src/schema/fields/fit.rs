//! Holds a value to the types of a field. Nothing else that a schema asks for is checked here.

use serde_json::Value;

use super::Field;
use crate::schema::{FieldPath, JsonType, Types};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WrongType {
    /// The place inside the value that was checked.
    pub at: FieldPath,
    pub found: JsonType,
    pub allowed: Types,
}

impl Field<'_> {
    /// Whether a value here is left out for being a null where none is allowed.
    pub fn refuses_null(self, value: &Value) -> bool {
        value.is_null() && !self.is_seen() && !self.node.types.has(JsonType::Null)
    }

    /// Takes out of the value each null where none is allowed, and fails on any other wrong type.
    pub fn fit(self, value: &mut Value) -> Result<(), WrongType> {
        if !value.is_null() && !self.node.types.admits(value) {
            return Err(WrongType {
                at: FieldPath::root(),
                found: JsonType::of(value),
                allowed: self.node.types,
            });
        }
        // What lies inside a field that only samples showed is open.
        if self.is_seen() {
            return Ok(());
        }
        let declared = |field: Option<Self>| field.filter(|field| !field.is_seen());
        match value {
            Value::Object(members) => {
                members.retain(|name, member| {
                    !declared(self.member(name)).is_some_and(|field| field.refuses_null(member))
                });
                for (name, member) in members {
                    if let Some(field) = declared(self.member(name)) {
                        let fitted = field.fit(member);
                        fitted.map_err(|wrong| wrong.inside(&FieldPath::of(name)))?;
                    }
                }
            }
            Value::Array(items) => {
                if let Some(field) = declared(self.items()) {
                    items.retain(|item| !field.refuses_null(item));
                    let fitted = items.iter_mut().try_for_each(|item| field.fit(item));
                    fitted.map_err(|wrong| wrong.inside(&FieldPath::root().items()))?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl WrongType {
    /// The same fault, for a value that lies at `holder`.
    pub fn inside(self, holder: &FieldPath) -> Self {
        Self {
            at: holder.join(&self.at),
            ..self
        }
    }
}
