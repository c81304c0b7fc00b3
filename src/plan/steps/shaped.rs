//! A value on its way through the steps of an output.

use std::borrow::Cow;

use serde_json::Value;

pub enum Shaped<'v> {
    Value(Cow<'v, Value>),
    /// The items of a list that a filter has kept. To copy them whole would cost more than the
    /// filter, and a later step may keep only a few of them, or of their fields.
    Items(Vec<&'v Value>),
}

impl<'v> Shaped<'v> {
    pub fn owned(value: impl Into<Value>) -> Self {
        Self::Value(Cow::Owned(value.into()))
    }

    pub fn into_value(self) -> Cow<'v, Value> {
        match self {
            Self::Value(value) => value,
            Self::Items(items) => Cow::Owned(items.into_iter().cloned().collect()),
        }
    }
}
