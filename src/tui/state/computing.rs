//! What the menu of computed values can lead to.

use crate::capability::Parse;
use crate::edit::ListStep;
use crate::parse::FieldType;
use crate::review::Output;
use crate::schema::FieldPath;

#[derive(Debug, Clone)]
pub enum ComputeChoice {
    /// Lists the fields of this list's items, to go on with one of them.
    PickField(FieldPath, FieldUse),
    /// Goes on with this field of the list's items.
    UseField {
        list: FieldPath,
        field: FieldPath,
        purpose: FieldUse,
    },
    Step(FieldPath, ListStep),
    Type(JqTarget),
    Rename(Output),
    Remove(Output),
    /// Has the records of a text read this field as a type, or as a string again.
    ReadAs(String, Option<FieldType>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FieldUse {
    Filter,
    Pluck,
    Sort,
}

/// What a typed expression is for. An output's source is given from the top of the result.
#[derive(Debug, Clone)]
pub enum JqTarget {
    /// It shapes the field's own output.
    Field(Output),
    /// It gives one more output, beside the field.
    NewOutput(FieldPath),
    /// It replaces the expression of a computed output.
    Computed(Output),
    Rule(FieldPath),
    Parse(Box<Parse>),
}

impl JqTarget {
    pub fn source(&self) -> &FieldPath {
        match self {
            Self::Field(output) | Self::Computed(output) => &output.source,
            Self::NewOutput(source) | Self::Rule(source) => source,
            Self::Parse(parse) => &parse.source,
        }
    }
}
