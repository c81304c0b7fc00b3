//! The keywords of JSON Schema, from draft 4 to 2020-12, and what each one is.

use super::JsonType;

#[derive(Clone, Copy)]
pub struct Keyword {
    pub role: Role,
    pub form: Form,
    /// The only kind of value that it says anything about. `Integer` stands for any number.
    pub checks: Option<JsonType>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It holds subschemas.
    Applicator(Applies),
    /// It tests a value without subschemas.
    Assertion,
    Reference,
    /// It names a schema or its dialect.
    Identifier,
    /// It tells a reader about the value.
    Description,
    /// It holds a value that could be sent or received.
    Example,
    /// It limits the value, but no validator here checks that.
    Unchecked,
}

/// What a keyword's subschemas are applied to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Applies {
    /// The value itself.
    InPlace,
    /// The member with the subschema's own name.
    Named,
    /// Any member of an object.
    Members,
    /// Any key of an object.
    Keys,
    /// Any item of a list.
    Items,
    /// Nothing, until a reference points there.
    Never,
}

/// What a keyword's own value must look like.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Schema,
    SchemaOrList,
    Object,
    List,
    NonEmptyList,
    Names,
    TypeNames,
    Count,
    Number,
    NumberOrFlag,
    PositiveNumber,
    Text,
    Flag,
    Any,
}

impl Keyword {
    pub fn of(name: &str) -> Option<Self> {
        use Applies::{InPlace, Items, Keys, Members, Named, Never};
        use JsonType::{Array, Integer, Object, String};
        use Role::{Applicator, Assertion, Description, Example, Identifier, Reference, Unchecked};

        let (role, form, checks) = match name {
            "allOf" | "anyOf" | "oneOf" => (Applicator(InPlace), Form::NonEmptyList, None),
            "not" | "if" | "then" | "else" => (Applicator(InPlace), Form::Schema, None),
            "$defs" | "definitions" => (Applicator(Never), Form::Object, None),
            "type" => (Assertion, Form::TypeNames, None),
            "enum" => (Assertion, Form::NonEmptyList, None),
            "const" => (Assertion, Form::Any, None),

            "properties" => (Applicator(Named), Form::Object, Some(Object)),
            "patternProperties" => (Applicator(Members), Form::Object, Some(Object)),
            "additionalProperties" | "unevaluatedProperties" => {
                (Applicator(Members), Form::Schema, Some(Object))
            }
            "propertyNames" => (Applicator(Keys), Form::Schema, Some(Object)),
            "dependentSchemas" | "dependencies" => {
                (Applicator(InPlace), Form::Object, Some(Object))
            }
            "required" => (Assertion, Form::Names, Some(Object)),
            "dependentRequired" => (Assertion, Form::Object, Some(Object)),
            "minProperties" | "maxProperties" => (Assertion, Form::Count, Some(Object)),

            "items" => (Applicator(Items), Form::SchemaOrList, Some(Array)),
            "prefixItems" => (Applicator(Items), Form::NonEmptyList, Some(Array)),
            "additionalItems" | "unevaluatedItems" | "contains" => {
                (Applicator(Items), Form::Schema, Some(Array))
            }
            "minItems" | "maxItems" | "minContains" | "maxContains" => {
                (Assertion, Form::Count, Some(Array))
            }
            "uniqueItems" => (Assertion, Form::Flag, Some(Array)),

            "minimum" | "maximum" => (Assertion, Form::Number, Some(Integer)),
            "exclusiveMinimum" | "exclusiveMaximum" => {
                (Assertion, Form::NumberOrFlag, Some(Integer))
            }
            "multipleOf" => (Assertion, Form::PositiveNumber, Some(Integer)),
            "minLength" | "maxLength" => (Assertion, Form::Count, Some(String)),
            "pattern" => (Assertion, Form::Text, Some(String)),

            "$ref" | "$dynamicRef" | "$recursiveRef" => (Reference, Form::Text, None),
            "$id" | "id" | "$anchor" | "$dynamicAnchor" | "$recursiveAnchor" | "$schema"
            | "$vocabulary" => (Identifier, Form::Any, None),
            "title" | "description" | "$comment" => (Description, Form::Text, None),
            "deprecated" => (Description, Form::Flag, None),
            // `example` is OpenAPI's.
            "default" | "example" => (Example, Form::Any, None),
            "examples" => (Example, Form::List, None),
            "format" => (Unchecked, Form::Text, None),
            "readOnly" | "writeOnly" => (Unchecked, Form::Flag, None),
            _ => return None,
        };
        Some(Self { role, form, checks })
    }
}

impl Role {
    pub fn of(keyword: &str) -> Option<Self> {
        Some(Keyword::of(keyword)?.role)
    }
}
