use serde_json::{Value, json};

use super::{Change, Drift, DriftKind};
use crate::capability::read_one;
use crate::edit::Editor;
use crate::hints::ToolAnalysis;
use crate::judge::{Judge, Runtime};
use crate::problem::Problem;
use crate::review::testing::{analysis_of, object, path, review, tool};
use crate::review::{Input, Review, Reviewed};

/// A runtime that refuses nothing.
struct AlwaysOk;

impl Runtime for AlwaysOk {
    fn refusal(&self, _: &Review, _: &ToolAnalysis) -> Option<Problem> {
        None
    }
}

fn original() -> Value {
    let mut item = object(json!({"id": {"type": "integer"}}));
    item["additionalProperties"] = false.into();
    tool(object(json!({
        "code": {"type": "integer", "enum": [10, 20]},
        "items": {"type": "array", "items": item},
        "debug": {"type": "object"},
    })))
}

fn reviewed() -> Review {
    let mut review = review(json!({
        "rules": [{"source": "output.code", "cases": [{"equals": 10, "outcome": "ten"}]}],
        "outputs": [{"source": "output.code"}, {"source": "output.items"}],
        "dropped": ["output.debug"],
        "inputs": {"limit": {"pin": 40}, "query": {"rename": "q"}},
    }));
    review.reviewed = Some(Reviewed::of(&analysis_of(original()).capability));
    review
}

/// The tool after a JSON Merge Patch to one of its schemas.
fn changed(schema: &str, change: Value) -> ToolAnalysis {
    let mut tool = original();
    json_patch::merge(&mut tool[schema], &change);
    analysis_of(tool)
}

fn with_output(name: &str, change: Value) -> ToolAnalysis {
    changed("outputSchema", json!({"properties": {name: change}}))
}

fn with_input(name: &str, change: Value) -> ToolAnalysis {
    changed("inputSchema", json!({"properties": {name: change}}))
}

fn drift_of(review: &Review, now: &ToolAnalysis) -> Vec<Drift> {
    match Judge::new(review, now).standing(&AlwaysOk) {
        Ok(_) => Vec::new(),
        Err(blocked) => blocked.as_drift().unwrap(),
    }
}

#[test]
fn each_change_is_found_once_at_its_place() {
    use DriftKind::*;
    let in_item = |fields: Value| with_output("items", json!({"items": {"properties": fields}}));
    let mut new_input = original();
    new_input["inputSchema"]["properties"]["zone"] = json!({});
    new_input["inputSchema"]["required"] = json!(["query", "zone"]);
    let cases = [
        (with_output("code", Value::Null), FieldGone, "output.code"),
        (
            in_item(json!({"id": {"type": "string"}})),
            FieldRetyped,
            "output.items[].id",
        ),
        (
            in_item(json!({"tag": {}})),
            FieldAdded,
            "output.items[].tag",
        ),
        (
            with_output("items", json!({"type": ["array", "null"]})),
            FieldOptional,
            "output.items",
        ),
        (
            changed("outputSchema", json!({"required": ["items"]})),
            FieldOptional,
            "output.code",
        ),
        (
            with_output("code", json!({"enum": [10, 20, 1]})),
            NewEnumValue,
            "output.code",
        ),
        (
            with_output("has_more", json!({"type": "boolean"})),
            OpenDecision,
            "output.has_more",
        ),
        (analysis_of(new_input), InputRequired, "input.zone"),
        (
            with_input("limit", json!({"maximum": 10})),
            PinUnfit,
            "input.limit",
        ),
        (with_input("limit", Value::Null), FieldGone, "input.limit"),
        (
            with_input("query", json!({"type": "integer"})),
            FieldRetyped,
            "input.query",
        ),
        (with_input("q", json!({})), NameTaken, "input.query"),
    ];
    for (now, kind, place) in cases {
        let found = drift_of(&reviewed(), &now);
        let found: Vec<_> = found
            .iter()
            .map(|drift| (drift.kind(), drift.place.to_string()))
            .collect();
        assert_eq!(found, [(kind, place.to_owned())]);
    }
}

#[test]
fn other_outcomes_and_a_vanished_capability_are_drift() {
    let now = analysis_of(original());
    let mut review = reviewed();
    assert_eq!(
        Drift::of_gone_capability(&review).kind(),
        DriftKind::CapabilityGone
    );

    review.reviewed.as_mut().unwrap().outcomes = vec!["done".into()];
    let changes: Vec<Change> = drift_of(&review, &now)
        .into_iter()
        .map(|drift| drift.change)
        .collect();
    let outcomes = Change::Outcomes {
        before: vec!["done".into()],
        after: vec!["ok".into(), "error".into()],
    };
    assert_eq!(changes, [outcomes]);
}

#[test]
fn what_narrows_an_output_or_widens_an_input_is_no_drift() {
    let harmless = [
        with_output("code", json!({"enum": [20, 10], "description": "A code."})),
        with_output("code", json!({"enum": [10]})),
        with_output("debug", Value::Null),
        with_output("note", json!({"type": "string"})),
        with_input("query", json!({"type": ["string", "integer"]})),
        with_input("verbose", json!({"type": "boolean"})),
    ];
    for now in harmless {
        assert_eq!(drift_of(&reviewed(), &now), []);
    }
}

fn accepted(now: &ToolAnalysis) -> Review {
    let mut review = reviewed();
    review = Judge::new(&review, now).rebased();
    let first = review.reopened[0].clone();
    Editor::new(&mut review, now).accept(&first);
    assert_eq!(review.reopened, []);
    review
}

#[test]
fn accepting_new_values_gives_a_case_to_each_and_to_no_old_one() {
    // The digits of the new values are among those of the old.
    let review = accepted(&with_output("code", json!({"enum": [10, 20, 1, 2]})));
    let values: Vec<&Value> = review.rules[0]
        .cases
        .iter()
        .map(|case| case.test.equal_to().unwrap())
        .collect();
    assert_eq!(json!(values), json!([10, 1, 2]));
}

#[test]
fn accepting_takes_back_only_a_decision_that_cannot_stand() {
    assert_eq!(
        accepted(&with_output("code", Value::Null)).rule_on(&path("code")),
        None
    );
    assert_eq!(
        accepted(&with_input("q", json!({}))).exposed("query"),
        Some("query")
    );
    assert_eq!(
        accepted(&with_input("limit", json!({"maximum": 10}))).exposed("limit"),
        Some("limit")
    );
    assert_eq!(
        accepted(&with_input("query", json!({"type": "integer"}))).exposed("query"),
        Some("q")
    );
}

#[test]
fn drift_that_is_still_open_is_stored_and_read_back() {
    let now = with_output(
        "items",
        json!({"items": {"properties": {"id": {"type": ["string", "null"]}}}}),
    );
    let review = Judge::new(&reviewed(), &now).rebased();
    assert_eq!(review.reopened.len(), 2);
    assert_eq!(crate::review::testing::read(review.to_json()), review);
}

#[test]
fn a_field_that_turns_optional_is_still_compared() {
    let change =
        json!({"required": ["items", "debug"], "properties": {"code": {"enum": [10, 20, 1]}}});
    let found = drift_of(&reviewed(), &changed("outputSchema", change));
    let kinds: Vec<_> = found.iter().map(Drift::kind).collect();
    assert_eq!(kinds, [DriftKind::FieldOptional, DriftKind::NewEnumValue]);
}

#[test]
fn an_input_that_was_passed_on_is_missed_if_the_tool_now_refuses_it() {
    let mut review = reviewed();
    review.inputs.clear();
    assert_eq!(drift_of(&review, &with_input("limit", Value::Null)), []);
    let closed = json!({"properties": {"limit": null}, "additionalProperties": false});
    let found = drift_of(&review, &changed("inputSchema", closed));
    let kinds: Vec<_> = found.iter().map(Drift::kind).collect();
    assert_eq!(kinds, [DriftKind::FieldGone]);
}

#[test]
fn a_pinned_or_hidden_input_follows_its_new_name() {
    let renamed = json!({"properties": {"limit": null, "most": {"type": "number"}}, "required": ["query", "most"]});
    let now = changed("inputSchema", renamed);
    assert_eq!(
        drift_of(&reviewed(), &now)[0].headline(),
        "input limit renamed to most?"
    );
    assert_eq!(accepted(&now).inputs["most"], Input::Pin(40.into()));

    let mut hiding = reviewed();
    hiding.inputs.insert("limit".into(), Input::Hide);
    let now = changed(
        "inputSchema",
        json!({"properties": {"limit": null, "most": {"type": "integer"}}}),
    );
    let mut review = Judge::new(&hiding, &now).rebased();
    let rename = review.reopened[0].clone();
    Editor::new(&mut review, &now).accept(&rename);
    assert_eq!(review.exposed("most"), None);
}

#[test]
fn an_input_that_loses_a_listed_value_is_drift_at_any_depth() {
    let listing =
        |values: Value| with_input("tags", json!({"type": "array", "items": {"enum": values}}));
    let mut review = reviewed();
    review.reviewed = Some(Reviewed::of(&listing(json!(["a", "b"])).capability));
    assert_eq!(drift_of(&review, &listing(json!(["c", "b", "a"]))), []);
    assert_eq!(
        drift_of(&review, &listing(json!(["A", "b"])))[0].kind(),
        DriftKind::FieldRetyped
    );
}

#[test]
fn a_review_answers_the_hints_that_it_lists_whoever_runs_it() {
    let flags = |names: &[&str]| {
        let fields = names.iter().map(|name| (*name, json!({"type": "boolean"})));
        read_one(tool(object(fields.collect()))).unwrap()
    };
    let plain = |names| ToolAnalysis::new(flags(names), &[].into()).unwrap();
    let personal = |names| ToolAnalysis::new(flags(names), &["blue".to_owned()].into()).unwrap();
    let open = |review: &Review, now: &ToolAnalysis| drift_of(review, now).len();

    let mut made_plainly = Review::new(&plain(&["blue"]));
    assert_eq!(open(&made_plainly, &personal(&["blue"])), 0);
    assert_eq!(open(&made_plainly, &personal(&["blue", "success"])), 1);
    assert_eq!(
        open(&Review::new(&personal(&["blue"])), &plain(&["blue"])),
        1
    );
    made_plainly.hints = None;
    assert_eq!(open(&made_plainly, &personal(&["blue"])), 0);

    // As if the hints of its day had not known `success`.
    let mut older = Review::new(&plain(&["success"]));
    older.hints = Some([].into());
    assert_eq!(open(&older, &plain(&["success"])), 0);
    assert_eq!(open(&older, &plain(&["success", "blue"])), 0);
}
