//! Masks what a schema only tells its reader. What the schema accepts stays the same.

use serde_json::Value;

use super::keywords::Applicator;
use super::vocabulary::Role;

/// `mask` changes a value in place, and says whether it did. A default or an example that it changes
/// is left out, so that nobody sends the mask as a real value.
pub fn mask_annotations(schema: &mut Value, mask: &impl Fn(&mut Value) -> bool) {
    if let Value::Object(keywords) = schema {
        keywords.retain(|keyword, value| mask_keyword(keyword, value, mask));
    }
}

/// False if the keyword must be left out.
fn mask_keyword(keyword: &str, value: &mut Value, mask: &impl Fn(&mut Value) -> bool) -> bool {
    match (Role::of(keyword), value) {
        (Some(Role::Example), Value::Array(examples)) if keyword == "examples" => {
            examples.retain_mut(|example| !mask(example));
        }
        (Some(Role::Example), example) => return !mask(example),
        (Some(Role::Description), text) => _ = mask(text),
        (Some(_), value) => {
            if let Some(applicator) = Applicator::of(keyword) {
                let subschemas = applicator.subschemas(value);
                subschemas.for_each(|subschema| mask_annotations(subschema, mask));
            }
        }
        (None, value) => mask_unknown(value, mask),
    }
    true
}

/// An unknown keyword is an annotation too, but a reference may lead to a schema inside it.
fn mask_unknown(value: &mut Value, mask: &impl Fn(&mut Value) -> bool) {
    match value {
        Value::Object(_) => mask_annotations(value, mask),
        Value::Array(items) => items.iter_mut().for_each(|item| mask_unknown(item, mask)),
        scalar => _ = mask(scalar),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn masked(mut schema: Value) -> Value {
        mask_annotations(&mut schema, &|value| {
            let has_secret = value.to_string().contains("secret");
            if has_secret {
                *value = "mask".into();
            }
            has_secret
        });
        schema
    }

    #[test]
    fn a_description_is_masked_and_a_default_or_an_example_is_left_out() {
        let around = |inner: Value| json!({"properties": {"default": {"items": [inner]}}});
        let given = json!({
            "title": "secret", "x-sent": ["secret"], "default": {"a": "secret"},
            "example": "secret", "examples": ["fine", "secret"],
        });
        let expected = json!({"title": "mask", "x-sent": ["mask"], "examples": ["fine"]});
        assert_eq!(masked(around(given)), around(expected));
    }

    #[test]
    fn what_a_schema_accepts_stays_as_it_came() {
        let schema = json!({
            "properties": {"secret": {"enum": ["secret"], "pattern": "secret", "default": "fine"}},
            "required": ["secret"],
            "$ref": "#/components/secret",
            "components": {"secret": {"const": "secret"}},
        });
        assert_eq!(masked(schema.clone()), schema);
    }
}
