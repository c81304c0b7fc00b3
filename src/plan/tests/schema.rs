//! Whatever a tool sends, the answer fits the schema that clients were given.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Map, Value, json};

use crate::capability::{ResultBody, ToolResult};
use crate::plan::{Given, Plan};
use crate::review::testing::{analysis, served_review};

/// So few that a generated path often meets a declared field, and a value that is there.
const NAMES: [&str; 3] = ["a", "b", "c"];

fn members(inner: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    prop::collection::btree_map(select(&NAMES[..]), inner, 0..4).prop_map(|members| json!(members))
}

fn one_of(choices: Value) -> impl Strategy<Value = Value> {
    select(choices.as_array().unwrap().clone())
}

fn object_schema(inner: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    (members(inner), any::<bool>()).prop_map(|(properties, is_strict)| {
        let required = if is_strict { &NAMES[..] } else { &[] };
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": !is_strict})
    })
}

fn output_schema() -> impl Strategy<Value = Value> {
    let leaves = one_of(json!([
        true,
        {"type": "string", "minLength": 3},
        {"type": "string", "nullable": true},
        {"type": "integer", "default": "none"},
        {"type": ["number", "null"], "default": 2},
        {"enum": ["ok", 1]},
        {"$ref": "#"},
        {"$ref": "#/$defs/lost"},
    ]));
    object_schema(leaves.prop_recursive(3, 16, 3, |inner| {
        prop_oneof![
            object_schema(inner.clone()),
            inner
                .clone()
                .prop_map(|items| json!({"type": "array", "items": items})),
            (select(&["anyOf", "allOf"]), inner.clone(), inner)
                .prop_map(|(keyword, left, right)| json!({keyword: [left, right]})),
        ]
    }))
}

/// It is made without a look at the schema, since real tools break theirs.
fn any_value() -> impl Strategy<Value = Value> {
    let leaves = one_of(json!([null, true, 1, 2.0, 2.5, "", "ok"]));
    leaves.prop_recursive(4, 24, 3, |inner| {
        prop_oneof![
            members(inner.clone()),
            prop::collection::vec(inner, 0..4).prop_map(Value::from),
        ]
    })
}

fn path_from(start: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec(select(&NAMES[..]), 0..3)
        .prop_map(move |names| [vec![start], names].concat().join("."))
}

fn outputs(start: &'static str, depth: usize) -> BoxedStrategy<Value> {
    let each = match depth {
        0 => Just(None).boxed(),
        _ => prop::option::weighted(0.3, outputs("item", depth - 1)).boxed(),
    };
    let output = (path_from(start), each, prop::option::of(1..3usize));
    prop::collection::btree_map(select(&NAMES[..]), output, 1..4)
        .prop_map(|outputs| {
            let entry = |(name, (source, each, limit))| json!({"source": source, "as": name, "each": each, "limit": limit});
            outputs.into_iter().map(entry).collect()
        })
        .boxed()
}

fn decisions() -> impl Strategy<Value = Value> {
    let outcome = || prop::option::of(select(&["found", "failure", "error"]));
    let rule = (path_from("output"), outcome(), outcome(), outcome()).prop_map(
        |(source, is_ok, if_absent, otherwise)| json!({"source": source, "cases": [{"equals": "ok", "outcome": is_ok}], "if_absent": if_absent, "otherwise": otherwise}),
    );
    let on_error = one_of(json!([{"outcome": "down"}, {"fail": "No."}, {"fail_with": "output.a"}]));
    let kept = prop_oneof![4 => outputs("output", 2), 1 => outputs("parsed", 2)];
    let error_cases = one_of(json!([[], [{"contains": "a", "outcome": "refused"}]]));
    let parts = (
        prop::collection::vec(rule, 0..3),
        kept,
        error_cases,
        on_error,
    );
    parts.prop_map(|(rules, outputs, error_cases, on_error)| {
        json!({
            "parse": {"source": "text", "as": "json"}, "rules": rules, "outputs": outputs,
            "error_cases": error_cases, "on_error": on_error,
        })
    })
}

fn result() -> impl Strategy<Value = ToolResult> {
    let structured = prop_oneof![4 => members(any_value()), 1 => any_value()];
    let parts = (
        any_value(),
        prop::option::weighted(0.9, structured),
        prop::bool::weighted(0.2),
    );
    parts.prop_map(|(in_text, structured, is_error)| {
        ToolResult::from(ResultBody::Mcp {
            content: vec![json!({"type": "text", "text": in_text.to_string()})],
            structured,
            is_error,
        })
    })
}

proptest! {
    #![proptest_config(crate::review::testing::seeded(500))]

    #[test]
    fn every_answer_fits_the_served_schema(
        schema in output_schema(),
        decisions in decisions(),
        results in prop::collection::vec(result(), 8),
    ) {
        let plan = Plan::new(&served_review(decisions), &analysis(schema));
        // The crate itself judges, as a client would, and not this project's pruning validator.
        let client = jsonschema::validator_for(&plan.served_tool().output_schema).unwrap();
        let mut answers = Vec::from_iter(results.iter().map(|result| plan.evaluate(result).answer));
        answers.push(*plan.admit(&Given::Input(Map::new().into())).unwrap_err());
        for answer in answers {
            let sent = answer.into_json();
            prop_assert!(client.is_valid(&sent), "{sent}");
        }
    }
}
