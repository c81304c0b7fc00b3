//! If a result that is valid now would fail the saved wrapper, the review has drifted.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::capability::ToolResult;
use crate::plan::Given;
use crate::review::testing::{analysis, object, review};
use crate::review::{Review, Reviewed};
use crate::schema::validate;
use crate::wf::simulate;
use crate::wrapper::{export, judge};

fn choices(list: Value) -> impl Strategy<Value = Value> + Clone {
    select(list.as_array().unwrap().clone())
}

fn leaf() -> impl Strategy<Value = Value> + Clone {
    choices(json!([
        {}, {"type": "integer"}, {"type": "number"}, {"type": ["integer", "null"]},
        {"type": "integer", "maximum": 5}, {"type": "integer", "exclusiveMaximum": 5},
        {"type": "integer", "minimum": 1}, {"type": "integer", "minimum": 0, "maximum": 100},
        {"type": "integer", "multipleOf": 2}, {"type": "integer", "multipleOf": 4},
        {"type": "string"}, {"type": "string", "maxLength": 1}, {"type": "string", "minLength": 2},
        {"type": "string", "pattern": "^a"}, {"type": "string", "pattern": "b"},
        {"enum": ["a", "ab"]}, {"enum": ["a", 5]}, {"const": 4}, {"not": {"const": 0}},
        {"$ref": "#/$defs/shared"},
    ]))
}

/// A schema with holes, written `"?"`, for leaves.
fn frame() -> impl Strategy<Value = Value> + Clone {
    let tagged = |tag| json!({"type": "object", "properties": {"k": {"const": tag}, "a": "?"}, "required": ["k"]});
    choices(json!([
        "?", {"anyOf": ["?", "?"]}, {"oneOf": ["?", "?"]}, {"allOf": ["?", "?"]},
        {"oneOf": [tagged(4), tagged(5)]}, {"if": "?", "then": "?"}, {"not": "?"},
        {"type": "array", "items": "?"}, {"type": "array", "items": "?", "maxItems": 1},
        {"type": "array", "items": "?", "uniqueItems": true}, {"type": "array", "contains": "?"},
        {"type": "array", "prefixItems": ["?"], "items": "?"},
        {"type": "object", "properties": {"a": "?"}},
        {"type": "object", "properties": {"a": "?"}, "required": ["a"]},
        {"type": "object", "properties": {"a": "?"}, "additionalProperties": false},
        {"type": "object", "properties": {"a": "?", "b": "?"}, "additionalProperties": false},
        {"type": "object", "additionalProperties": "?"},
        {"type": "object", "patternProperties": {"^a": "?"}, "additionalProperties": "?"},
    ]))
}

fn filled(frame: &Value, leaves: &mut impl Iterator<Item = Value>) -> Value {
    match frame {
        Value::Array(items) => items.iter().map(|item| filled(item, leaves)).collect(),
        Value::Object(members) => members
            .iter()
            .map(|(key, member)| (key.clone(), filled(member, leaves)))
            .collect(),
        hole if hole == "?" => leaves.next().unwrap(),
        other => other.clone(),
    }
}

/// The last leaf is the shared definition.
fn document(frame: &Value, leaves: &[Value; 3]) -> Value {
    let mut schema = object(json!({"x": filled(frame, &mut leaves.iter().cloned())}));
    let is_circular = leaves[2].get("$ref").is_some();
    schema["$defs"] = json!({"shared": if is_circular { &Value::Bool(true) } else { &leaves[2] }});
    schema
}

fn values() -> Vec<Value> {
    let scalars = json!([null, -1, 0, 2, 4, 5, 500, 0.5, "", "a", "ab", "b", "zz"]);
    let shapes = |x: &Value| {
        [
            x.clone(),
            json!([x]),
            json!([x, x]),
            json!([4, x]),
            json!({"a": x}),
            json!({"b": x}),
            json!({"k": 4, "a": x}),
        ]
    };
    scalars
        .as_array()
        .unwrap()
        .iter()
        .flat_map(shapes)
        .collect()
}

fn saved_on(schema: &Value) -> Review {
    let decisions = json!({"outputs": [{"source": "output.x"}]});
    let mut saved = review(decisions);
    saved.reviewed = Some(Reviewed::of(&analysis(schema.clone()).capability));
    saved
}

/// A schema, and the same with one leaf or the frame changed.
fn old_and_new() -> impl Strategy<Value = (Value, Value)> {
    let parts = (
        frame(),
        frame(),
        [leaf(), leaf(), leaf()],
        leaf(),
        any::<Index>(),
    );
    parts.prop_map(
        |(old_frame, other_frame, old_leaves, other_leaf, changed)| {
            let (mut new_frame, mut new_leaves) = (old_frame.clone(), old_leaves.clone());
            match new_leaves.get_mut(changed.index(4)) {
                Some(leaf) => *leaf = other_leaf,
                None => new_frame = other_frame,
            }
            (
                document(&old_frame, &old_leaves),
                document(&new_frame, &new_leaves),
            )
        },
    )
}

#[test]
fn a_wrapper_that_has_not_drifted_takes_every_valid_result() {
    let config = ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(13),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let runs_on_a_changed_field = Cell::new(0);
    let checked = TestRunner::new(config).run(&old_and_new(), |(old, new)| {
        let saved = saved_on(&old);
        let wrapper = export(&saved, &analysis(old.clone())).unwrap();
        let now = analysis(new.clone());
        if judge(&saved, &now).is_err() {
            return Ok(());
        }
        let results = values().into_iter().map(|x| json!({"x": x}));
        for result in results.filter(|result| validate(&new, result).is_ok()) {
            let sent = ToolResult::try_from(json!({"structuredContent": result})).unwrap();
            let given = Given::Input(json!({"query": "q"}));
            let ended = simulate(&wrapper.lowered().draft, &now, &given, &sent).result;
            prop_assert!(
                ended.is_ok(),
                "{old} became {new}, and {result} fails: {ended:?}"
            );
            let has_changed = old["properties"] != new["properties"];
            runs_on_a_changed_field.update(|runs| runs + u32::from(has_changed));
        }
        Ok(())
    });
    checked.unwrap();
    // Calling every change drift would pass too, and prove nothing.
    assert!(runs_on_a_changed_field.get() > 500);
}

#[test]
fn what_is_narrower_or_only_reworded_is_no_drift() {
    let tagged = |tag: &str, more: Value| json!({"type": "object", "properties": {"k": {"const": tag}, "a": more}, "required": ["k"]});

    let pairs = [
        (
            json!({"type": "number", "maximum": 9}),
            json!({"type": "integer", "exclusiveMaximum": 9}),
        ),
        (
            json!({"type": "string", "pattern": "^a", "format": "uri"}),
            json!({"type": "string", "pattern": "^a", "maxLength": 3}),
        ),
        (
            json!({"type": "string", "maxLength": 2}),
            json!({"enum": ["a", "ab"]}),
        ),
        (
            json!({"anyOf": [{"type": "string"}, {"type": "null"}]}),
            json!({"type": "string"}),
        ),
        (
            json!({"not": {"const": 0, "title": "Zero"}}),
            json!({"not": {"const": 0, "title": "Nought"}}),
        ),
        (
            json!({"oneOf": [tagged("p", json!({})), tagged("q", json!({}))]}),
            json!({"oneOf": [tagged("q", json!({"type": "string"})), tagged("p", json!({}))]}),
        ),
    ];
    for (old, new) in pairs {
        let [old, new] = [old, new].map(|field| object(json!({"x": field})));
        let blocked = judge(&saved_on(&old), &analysis(new.clone())).err();
        assert_eq!(blocked, None, "{old} became {new}");
    }
}
