//! Which keywords every validator takes, and how older ones are said in JSON Schema 2020-12.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use crate::schema::Types;
use crate::schema::vocabulary::{Form, Keyword, Role};

/// Syntax that JavaScript, Python and Rust do not all read, or do not read alike. Only the newest
/// JavaScript has flags inside a group.
const ODD_SYNTAX: [&str; 9] = [
    r"\p", r"\P", r"\u{", "(?<", "[^]", "(?i", "(?m", "(?s", "(?-",
];

/// Whether the keyword only describes a value.
pub fn is_annotation(keyword: &str) -> bool {
    matches!(Role::of(keyword), Some(Role::Description | Role::Example))
}

/// False for a keyword with a value that it cannot have, and for one that belongs to the old document.
pub fn is_sound(keyword: &str, value: &Value) -> bool {
    Keyword::of(keyword).is_none_or(|keyword| {
        !matches!(keyword.role, Role::Reference | Role::Identifier) && has_form(value, keyword.form)
    })
}

fn has_form(value: &Value, form: Form) -> bool {
    let is_schema = value.is_object() || value.is_boolean();
    let has_items = value.as_array().is_some_and(|list| !list.is_empty());
    match form {
        Form::Schema => is_schema,
        Form::SchemaOrList => is_schema || has_items,
        Form::Object => value.is_object(),
        Form::List => value.is_array(),
        Form::NonEmptyList => has_items,
        Form::Names => are_distinct(value, Value::is_string),
        Form::TypeNames => {
            let is_known = |name: &Value| name.is_string() && Types::named(name) != Types::ANY;
            is_known(value) || has_items && are_distinct(value, is_known)
        }
        Form::Count => value.is_u64(),
        Form::Number => value.is_number(),
        Form::NumberOrFlag => value.is_number() || value.is_boolean(),
        Form::PositiveNumber => value.as_f64().is_some_and(|step| step > 0.0),
        Form::Text => value.is_string(),
        Form::Flag => value.is_boolean(),
        Form::Any => true,
    }
}

fn are_distinct(list: &Value, is_sound: impl Fn(&Value) -> bool) -> bool {
    let mut seen = HashSet::new();
    list.as_array()
        .is_some_and(|items| items.iter().all(|item| is_sound(item) && seen.insert(item)))
}

/// Clients in JavaScript compile a pattern with the flag `u`, which refuses even `\:`.
pub fn is_portable_pattern(pattern: &str) -> bool {
    !ODD_SYNTAX.iter().any(|odd| pattern.contains(odd))
        && regex_syntax::ast::parse::Parser::new()
            .parse(pattern)
            .is_ok()
        && regress::Regex::with_flags(pattern, "u").is_ok()
}

/// Translates the keywords of one subschema, all of which are sound.
pub fn modernise(keywords: &mut Map<String, Value>) {
    if keywords.shift_remove("nullable") == Some(true.into()) {
        allow_null(keywords);
    }
    modernise_tuple(keywords);
    modernise_bound(keywords, "minimum", "exclusiveMinimum");
    modernise_bound(keywords, "maximum", "exclusiveMaximum");
    if let Some(Value::Object(dependencies)) = keywords.shift_remove("dependencies") {
        for (name, dependency) in dependencies {
            let keyword = if dependency.is_array() {
                "dependentRequired"
            } else {
                "dependentSchemas"
            };
            keywords.entry(keyword).or_insert_with(|| json!({}))[name] = dependency;
        }
    }
}

fn allow_null(keywords: &mut Map<String, Value>) {
    if let Some(name @ Value::String(_)) = keywords.get_mut("type") {
        *name = json!([name.take()]);
    }
    let ways_to_say_null = [
        ("type", json!("null")),
        ("enum", Value::Null),
        ("anyOf", json!({"type": "null"})),
    ];
    for (keyword, null) in ways_to_say_null {
        if let Some(Value::Array(allowed)) = keywords.get_mut(keyword)
            && !allowed.contains(&null)
        {
            allowed.push(null);
        }
    }
}

/// Draft 7 lists a tuple's items under `items`, and describes the rest under `additionalItems`.
fn modernise_tuple(keywords: &mut Map<String, Value>) {
    let rest = keywords.shift_remove("additionalItems");
    if keywords.get("items").is_some_and(Value::is_array)
        && let Some(first) = keywords.shift_remove("items")
    {
        keywords.insert("prefixItems".to_owned(), first);
        keywords.extend(rest.map(|rest| ("items".to_owned(), rest)));
    }
}

/// Draft 4 makes a bound exclusive with a flag beside it.
fn modernise_bound(keywords: &mut Map<String, Value>, bound: &str, exclusive: &str) {
    let Some(is_exclusive) = keywords.get(exclusive).and_then(Value::as_bool) else {
        return;
    };
    keywords.shift_remove(exclusive);
    if is_exclusive && let Some(number) = keywords.shift_remove(bound) {
        keywords.insert(exclusive.to_owned(), number);
    }
}
