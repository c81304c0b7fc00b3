//! Where two outputs differ, in words that a person can read.

use std::fmt::{self, Display};

use indexmap::IndexSet;
use serde_json::Value;

use crate::json::{brief, kind_of};
use crate::schema::FieldPath;
use crate::text::count;

/// A change to one field of each item would otherwise be listed once for every item.
const MOST_DIFFERENCES: usize = 6;
const OUTPUT: &str = "output";
const ABSENT: &str = "absent";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Difference {
    /// Such as `output.books[0].title`.
    pub place: String,
    pub before: String,
    pub after: String,
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} was {}, and is now {}",
            self.place, self.before, self.after
        )
    }
}

/// The first few places whose values differ.
pub fn value_differences(before: &Value, after: &Value) -> Vec<Difference> {
    differences_at(OUTPUT, Some(before), Some(after))
}

pub(super) fn differences_at(
    place: &str,
    before: Option<&Value>,
    after: Option<&Value>,
) -> Vec<Difference> {
    let mut found = Vec::new();
    compare_values(place, before, after, &mut found);
    found
}

fn compare_values(
    place: &str,
    before: Option<&Value>,
    after: Option<&Value>,
    found: &mut Vec<Difference>,
) {
    if found.len() >= MOST_DIFFERENCES || before == after {
        return;
    }
    let (before, after) = match (before, after) {
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            for name in old.keys().chain(new.keys()).collect::<IndexSet<_>>() {
                compare_values(
                    &FieldPath::of(name).under(place),
                    old.get(name),
                    new.get(name),
                    found,
                );
            }
            return;
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) if old.len() == new.len() => {
            for (position, (old, new)) in old.iter().zip(new).enumerate() {
                compare_values(&format!("{place}[{position}]"), Some(old), Some(new), found);
            }
            return;
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) => {
            (count(old.len(), "item"), count(new.len(), "item"))
        }
        // 1 and 1.0 are one number, written in two ways.
        (Some(Value::Number(old)), Some(Value::Number(new)))
            if old.is_f64() != new.is_f64() && old.as_f64() == new.as_f64() =>
        {
            return;
        }
        _ => (
            before.map_or(ABSENT.to_owned(), brief),
            after.map_or(ABSENT.to_owned(), brief),
        ),
    };
    let place = place.to_owned();
    found.push(Difference {
        place,
        before,
        after,
    });
}

/// The fields that have gone or have another type. A list's items are taken together, so a field
/// that only some of them had may be missing, and an empty list says nothing of its items.
pub(super) fn shape_differences(before: &Value, after: &Value) -> Vec<Difference> {
    let mut found = Vec::new();
    compare_shapes(OUTPUT, &[before], &[after], &mut found);
    found.truncate(MOST_DIFFERENCES);
    found
}

fn compare_shapes(place: &str, before: &[&Value], after: &[&Value], found: &mut Vec<Difference>) {
    let is_in_list = place.contains("[]");
    let (old_kinds, new_kinds) = (kinds(before), kinds(after));
    let difference = |place: &str, before: &str, after: &str| Difference {
        place: place.to_owned(),
        before: before.to_owned(),
        after: after.to_owned(),
    };
    let Some(old_kind) = old_kinds.first() else {
        return;
    };
    let Some(new_kind) = new_kinds.first() else {
        // A jq expression gives null for a field that has gone.
        let was_always_set = before.iter().all(|value| !value.is_null());
        if is_in_list && was_always_set && !after.is_empty() {
            found.push(difference(place, old_kind, "null in every item"));
        }
        return;
    };
    if old_kinds.is_disjoint(&new_kinds) {
        return found.push(difference(place, old_kind, new_kind));
    }
    compare_shapes(&format!("{place}[]"), &items(before), &items(after), found);
    let objects = Vec::from_iter(before.iter().filter_map(|value| value.as_object()));
    for name in objects
        .iter()
        .flat_map(|object| object.keys())
        .collect::<IndexSet<_>>()
    {
        let (place, mut old, new) = (
            FieldPath::of(name).under(place),
            members(before, name),
            members(after, name),
        );
        if old.len() == objects.len()
            && new.is_empty()
            && after.iter().any(|value| value.is_object())
        {
            found.push(difference(&place, kind_of(old[0]), ABSENT));
        }
        // An item without the field shows that it need not be set.
        old.resize(objects.len(), &Value::Null);
        compare_shapes(&place, &old, &new, found);
    }
}

/// Null can stand for any type, so it does not count.
fn kinds(values: &[&Value]) -> IndexSet<&'static str> {
    let known = values.iter().filter(|value| !value.is_null());
    known.map(|value| kind_of(value)).collect()
}

fn items<'v>(values: &[&'v Value]) -> Vec<&'v Value> {
    values
        .iter()
        .filter_map(|value| value.as_array())
        .flatten()
        .collect()
}

fn members<'v>(values: &[&'v Value], name: &str) -> Vec<&'v Value> {
    values.iter().filter_map(|value| value.get(name)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn said(differences: Vec<Difference>) -> Vec<String> {
        differences.iter().map(Difference::to_string).collect()
    }

    #[test]
    fn a_changed_value_is_named_by_its_place() {
        let before = json!({"rows": [{"id": 1, "name": "a"}], "tags": [1], "n": 2});
        let after = json!({"n": 2.0, "rows": [{"id": 1}], "tags": [], "new": null});
        assert_eq!(
            said(value_differences(&before, &after)),
            [
                r#"output.rows[0].name was "a", and is now absent"#,
                "output.tags was 1 item, and is now 0 items",
                "output.new was absent, and is now null",
            ]
        );
    }

    #[test]
    fn other_values_have_the_same_shape_and_other_fields_or_types_do_not() {
        let before = json!({"rows": [{"id": 1, "note": "a"}, {"id": 2}]});
        let differences = |after| said(shape_differences(&before, &after));
        for same in [
            json!({"rows": []}),
            json!({"rows": [{"id": 1, "note": null}]}),
            json!({"rows": [{"id": 0.5, "more": 1}, {"id": null}]}),
        ] {
            assert_eq!(differences(same), [""; 0]);
        }
        assert_eq!(
            differences(json!({"rows": [{"key": 1}]})),
            ["output.rows[].id was a number, and is now absent"]
        );
        assert_eq!(
            differences(json!({"rows": [{"id": "1"}]})),
            ["output.rows[].id was a number, and is now a string"]
        );
        assert_eq!(
            differences(json!({"rows": [{"id": null}, {"id": null}]})),
            ["output.rows[].id was a number, and is now null in every item"]
        );
        assert_eq!(
            differences(json!({})),
            ["output.rows was a list, and is now absent"]
        );
    }
}
