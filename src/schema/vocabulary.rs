//! The keywords of JSON Schema, from draft 4 to 2020-12, and what each one is.

#[derive(Clone, Copy)]
pub struct Keyword {
    pub role: Role,
    pub form: Form,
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
        use Role::{Applicator, Assertion, Description, Example, Identifier, Reference, Unchecked};

        let (role, form) = match name {
            "allOf" | "anyOf" | "oneOf" => (Applicator(InPlace), Form::NonEmptyList),
            "not" | "if" | "then" | "else" => (Applicator(InPlace), Form::Schema),
            "$defs" | "definitions" => (Applicator(Never), Form::Object),
            "type" => (Assertion, Form::TypeNames),
            "enum" => (Assertion, Form::NonEmptyList),
            "const" => (Assertion, Form::Any),

            "properties" => (Applicator(Named), Form::Object),
            "patternProperties" => (Applicator(Members), Form::Object),
            "additionalProperties" | "unevaluatedProperties" => (Applicator(Members), Form::Schema),
            "propertyNames" => (Applicator(Keys), Form::Schema),
            "dependentSchemas" | "dependencies" => (Applicator(InPlace), Form::Object),
            "required" => (Assertion, Form::Names),
            "dependentRequired" => (Assertion, Form::Object),
            "minProperties" | "maxProperties" => (Assertion, Form::Count),

            "items" => (Applicator(Items), Form::SchemaOrList),
            "prefixItems" => (Applicator(Items), Form::NonEmptyList),
            "additionalItems" | "unevaluatedItems" | "contains" => {
                (Applicator(Items), Form::Schema)
            }
            "minItems" | "maxItems" | "minContains" | "maxContains" => (Assertion, Form::Count),
            "uniqueItems" => (Assertion, Form::Flag),

            "minimum" | "maximum" => (Assertion, Form::Number),
            "exclusiveMinimum" | "exclusiveMaximum" => (Assertion, Form::NumberOrFlag),
            "multipleOf" => (Assertion, Form::PositiveNumber),
            "minLength" | "maxLength" => (Assertion, Form::Count),
            "pattern" => (Assertion, Form::Text),

            "$ref" | "$dynamicRef" | "$recursiveRef" => (Reference, Form::Text),
            "$id" | "id" | "$anchor" | "$dynamicAnchor" | "$recursiveAnchor" | "$schema"
            | "$vocabulary" => (Identifier, Form::Any),
            "title" | "description" | "$comment" => (Description, Form::Text),
            "deprecated" => (Description, Form::Flag),
            // `example` is OpenAPI's.
            "default" | "example" => (Example, Form::Any),
            "examples" => (Example, Form::List),
            "format" => (Unchecked, Form::Text),
            "readOnly" | "writeOnly" => (Unchecked, Form::Flag),
            _ => return None,
        };
        Some(Self { role, form })
    }
}

impl Role {
    pub fn of(keyword: &str) -> Option<Self> {
        Some(Keyword::of(keyword)?.role)
    }
}
