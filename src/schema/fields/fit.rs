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

    /// Checks the value's own type. Null passes, since it counts as absent where it is not allowed.
    pub fn check_type(self, value: &Value) -> Result<(), WrongType> {
        if value.is_null() || self.node.types.admits(value) {
            return Ok(());
        }
        Err(self.wrong_type(value))
    }

    /// The same for an item of a list. To leave out a null there would move all that follow it.
    pub fn check_item_type(self, item: &Value) -> Result<(), WrongType> {
        if self.refuses_null(item) {
            return Err(self.wrong_type(item));
        }
        self.check_type(item)
    }

    /// Takes out each member that is a null where none is allowed, and fails on any wrong type.
    pub fn fit(self, value: &mut Value) -> Result<(), WrongType> {
        self.check_type(value)?;
        match value {
            Value::Object(members) if self.member_count() > 0 => {
                members.retain(|name, member| {
                    !self
                        .member(name)
                        .is_some_and(|field| field.refuses_null(member))
                });
                for (name, member) in members {
                    if let Some(field) = self.member(name) {
                        let fitted = field.fit(member);
                        fitted.map_err(|wrong| wrong.inside(&FieldPath::of(name)))?;
                    }
                }
            }
            Value::Array(items) => {
                if let Some(field) = self.items() {
                    let fit = |item: &mut Value| {
                        field.check_item_type(item).and_then(|()| field.fit(item))
                    };
                    let fitted = items.iter_mut().try_for_each(fit);
                    fitted.map_err(|wrong| wrong.inside(&FieldPath::root().items()))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn wrong_type(self, value: &Value) -> WrongType {
        WrongType {
            at: FieldPath::root(),
            found: JsonType::of(value),
            allowed: self.node.types,
        }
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
