//! When a result is a success.

use serde_json::{Value, json};

use super::{answer, outcome, parsing, served};
use crate::capability::ToolResult;
use crate::plan::Plan;
use crate::review::testing::object;
use crate::wrapper::flow_of;

const OPEN: &str = r#"map(select(.state == "open")) | length"#;

#[track_caller]
fn ends(plan: &Plan, cases: &[(Value, &str)]) {
    for (data, outcome) in cases {
        assert_eq!(answer(plan, data).outcome, *outcome, "{data}");
    }
}

#[test]
fn a_kept_field_came_or_nothing_is_new() {
    let seen = json!({"parsed.data.rows": "array", "parsed.data.total": "number"});
    let plan = parsing(
        "json",
        json!({"outputs": [{"source": "parsed.data.rows"}], "seen": seen}),
    );
    ends(
        &plan,
        &[
            (json!({"data": {"rows": [1], "new": 1}}), "ok"),
            (json!({"data": {"total": 0}}), "ok"),
            (json!({}), "ok"),
            (json!({"data": {"total": 1, "items": [1]}}), "error"),
            (json!({"data": null, "errors": ["late"]}), "error"),
            (json!({"data": "late"}), "error"),
            (json!({"fehler": "kaputt"}), "error"),
            (json!("Slow down"), "error"),
            (json!(429), "error"),
        ],
    );
}

#[test]
fn an_object_that_is_kept_whole_needs_a_seen_field_only_where_seen_lists_any() {
    let keeping = |seen| {
        parsing(
            "json",
            json!({"outputs": [{"source": "parsed"}], "seen": seen}),
        )
    };
    let body = json!({"message": "Bad credentials"});
    let listing = keeping(json!({"parsed.id": "number"}));
    ends(
        &listing,
        &[
            (body.clone(), "error"),
            (json!({"id": null, "new": 1}), "ok"),
            (json!({"id": "7"}), "error"),
        ],
    );
    ends(
        &keeping(json!({"parsed": "object"})),
        &[(body, "ok"), (json!([1]), "error")],
    );
}

#[test]
fn the_items_of_a_computed_list_need_a_kept_field_too() {
    let outputs =
        json!([{"source": "parsed", "jq": "map(.user)", "each": [{"source": "item.login"}]}]);
    ends(
        &parsing("json", json!({"outputs": outputs})),
        &[
            (json!([{"user": {"login": "a"}}, {"user": {"id": 1}}]), "ok"),
            (json!([{"user": {"name": "a"}}]), "error"),
        ],
    );
}

#[test]
fn a_required_field_may_be_absent_only_with_its_optional_object() {
    let mut schema = object(json!({"ok": {"type": "boolean"}}));
    schema["properties"]["page"] = object(json!({"more": {"type": "boolean"}}));
    let rules = json!([
        {"source": "output.ok", "cases": [{"equals": false, "outcome": "failure"}]},
        {"source": "output.page.more", "cases": [{"equals": true, "outcome": "has_more"}], "if_absent": "done"},
    ]);
    let plan = served(schema, json!({"rules": rules, "outputs": []}));
    for (result, expected) in [
        (json!({"ok": true}), "done"),
        (json!({"ok": true, "page": {"more": true}}), "has_more"),
        (json!({"ok": true, "page": {}}), "error"),
        (json!({"ok": true, "page": 7}), "error"),
        (json!({"ok": "false"}), "error"),
        (json!({"ok": null}), "error"),
        (json!({}), "error"),
    ] {
        assert_eq!(outcome(&plan, result.clone()), expected, "{result}");
    }
}

#[test]
fn half_a_character_in_a_string_does_not_fail_the_text() {
    for format in ["json", "json_lines", "json_in_prose"] {
        let plan = parsing(
            format,
            json!({"outputs": [{"source": "parsed", "as": "data"}]}),
        );
        let data = &answer(&plan, r#"{"cut": "tea \ud83d"}"#).output["data"];
        assert!(data.to_string().contains("tea \u{fffd}"), "{format}");
    }
}

#[test]
fn only_a_case_with_an_outcome_excuses_a_missing_structured_result() {
    let cases = json!([{"starts_with": "Rate"}, {"starts_with": "No rows", "outcome": "none"}]);
    let rules =
        json!([{"source": "text", "cases": cases}, {"source": "output.n", "otherwise": "some"}]);
    let plan = served(
        object(json!({"n": {"type": "integer"}})),
        json!({"rules": rules}),
    );
    assert_eq!(answer(&plan, "Rate limit exceeded").outcome, "error");
    assert_eq!(answer(&plan, "No rows").outcome, "none");
}

#[test]
fn a_case_on_a_default_is_no_evidence() {
    let fields = json!({"ok": {"type": "boolean", "default": true}, "id": {"type": "integer"}});
    let rules = json!([{"source": "output.ok", "cases": [{"equals": true, "outcome": "made"}]}]);
    let decisions = json!({"rules": rules, "outputs": [{"source": "output.id"}]});
    let plan = served(json!({"type": "object", "properties": fields}), decisions);
    assert_eq!(outcome(&plan, json!({"ok": true, "error": "none"})), "made");
    assert_eq!(outcome(&plan, json!({"error": "quota"})), "error");
}

#[test]
fn a_case_on_a_count_of_a_renamed_field_is_no_evidence() {
    let rules =
        json!([{"source": "parsed", "jq": OPEN, "cases": [{"equals": 0, "outcome": "quiet"}]}]);
    let mut decisions =
        json!({"rules": rules, "outputs": [], "seen": {"parsed[].state": "string"}});
    ends(
        &parsing("json", decisions.clone()),
        &[
            (json!([]), "quiet"),
            (json!([{"state": "closed"}, {}]), "quiet"),
            (json!([{"status": "open"}]), "error"),
            (json!([{"state": {"name": "open"}}]), "error"),
        ],
    );
    decisions["optional"] = json!(["parsed[].state"]);
    ends(
        &parsing("json", decisions),
        &[(json!([{"status": "open"}]), "quiet")],
    );
}

#[test]
fn only_a_case_on_the_text_excuses_a_text_that_does_not_parse() {
    let rules = json!([
        {"source": "parsed.more", "if_absent": "done"},
        {"source": "text", "cases": [{"starts_with": "No rows", "outcome": "none"}], "otherwise": "done"},
    ]);
    let plan = parsing(
        "json",
        json!({"rules": rules, "outputs": [{"source": "parsed"}]}),
    );
    for (text, outcome) in [
        ("[1]", "done"),
        ("No rows.", "none"),
        ("Saved.", "error"),
        ("[1", "error"),
    ] {
        assert_eq!(answer(&plan, text).outcome, outcome, "{text}");
    }
}

#[test]
fn a_null_that_the_schema_forbids_is_a_wrong_type_in_a_list() {
    let schema = object(json!({"rows": {"type": "array", "items": {"type": "number"}}}));
    let plan = served(schema, json!({"outputs": [{"source": "output.rows"}]}));
    assert_eq!(outcome(&plan, json!({"rows": [1, null, 3]})), "error");
}

#[test]
fn data_that_came_in_another_form_is_no_empty_list() {
    let rows_of = |source: &str, schema: Value| {
        let outputs = json!([{"source": "parsed", "as": "rows"}]);
        served(
            schema,
            json!({"parse": {"source": source, "as": "csv"}, "outputs": outputs}),
        )
    };
    let in_text = rows_of("text", Value::Null);
    let in_field = rows_of(
        "output.result",
        object(json!({"result": {"type": "string"}})),
    );
    let file = json!({"type": "resource", "resource": {"uri": "a:b", "text": "id\n1"}});
    for (plan, result, outcome) in [
        (&in_text, json!({"content": []}), "ok"),
        (&in_text, json!({"structuredContent": {"result": []}}), "ok"),
        (
            &in_text,
            json!({"structuredContent": {"result": [1]}}),
            "error",
        ),
        (&in_text, json!({"content": [file]}), "error"),
        (
            &in_field,
            json!({"structuredContent": {"result": ""}}),
            "ok",
        ),
        (
            &in_field,
            json!({"structuredContent": {"result": [1]}}),
            "error",
        ),
        (
            &in_field,
            json!({"structuredContent": {"result": null}}),
            "error",
        ),
        (
            &in_field,
            json!({"structuredContent": {"rows": "id\n1"}}),
            "error",
        ),
    ] {
        let evaluation = plan.evaluate(&ToolResult::try_from(result.clone()).unwrap());
        assert_eq!(evaluation.answer.outcome, outcome, "{result}");
    }
}

#[test]
fn an_older_review_catches_the_error_sentences_that_its_reader_refused() {
    let long = format!("Lookup\nValueError: {}", "very ".repeat(300));
    for (format, text) in [
        ("fields", "Invalid shelf: 9"),
        ("field_groups", &long),
        ("csv", "Error\nlate"),
    ] {
        let outcome_in = |version: u8, rules: Value| {
            let decisions = json!({"version": version, "rules": rules, "outputs": [{"source": "parsed"}], "rejected": ["text"]});
            answer(&parsing(format, decisions), text).outcome
        };
        assert_eq!(outcome_in(4, json!([])), "ok");
        assert_eq!(outcome_in(3, json!([])), "error");
        assert_eq!(
            outcome_in(3, json!([{"source": "parsed", "if_absent": "failure"}])),
            "failure"
        );
    }
}

#[test]
fn an_older_review_forgets_the_fields_that_it_only_turned_down() {
    let seen = json!({"parsed.rows": "array", "parsed.error": "string"});
    let decisions = json!({"version": 3, "outputs": [{"source": "parsed.rows"}], "rejected": ["parsed.error"], "seen": seen});
    ends(
        &parsing("json", decisions),
        &[(json!({"error": "quota"}), "error")],
    );
}

#[test]
fn the_flow_says_what_is_expected_and_marks_a_result_that_is_not() {
    let outputs = json!([{"source": "parsed", "as": "open", "jq": OPEN}, {"source": "parsed", "each": [{"source": "item.id"}, {"source": "item.title"}]}]);
    let plan = parsing(
        "json",
        json!({"outputs": outputs, "seen": {"parsed[].state": "string"}}),
    );
    let trace = plan.evaluate(&ToolResult::success_text("Slow down")).trace;
    let lines = flow_of(&plan);
    let expected = lines
        .iter()
        .filter_map(|line| line.text.strip_prefix("expect "));
    assert_eq!(
        Vec::from_iter(expected),
        [
            "JSON in text",
            "parsed[].state",
            "any of parsed[].id, parsed[].title"
        ]
    );
    let taken = lines
        .iter()
        .filter(|line| line.outcome.as_deref() == Some("error") && line.is_on(Some(&trace)));
    assert_eq!(
        Vec::from_iter(taken.map(|line| &line.text)),
        ["not as expected"]
    );
}

#[test]
fn the_served_schema_has_the_fields_that_samples_or_options_name() {
    let items_of = |plan: Plan| {
        let schema = plan.served_tool().output_schema;
        schema["properties"]["output"]["properties"]["parsed"]["items"].clone()
    };
    let outputs = json!([{"source": "parsed"}]);
    let seen = parsing(
        "json",
        json!({"outputs": outputs, "seen": {"parsed[].id": "number"}}),
    );
    let options = json!({"templates": ["#{id}"], "types": {"id": "number"}});
    let named = parsing("lines", json!({"outputs": outputs, "parse": options}));
    for plan in [seen, named] {
        assert_eq!(
            items_of(plan)["properties"],
            json!({"id": {"type": ["number", "null"]}})
        );
    }
    assert_eq!(
        items_of(parsing("csv", json!({"outputs": outputs}))),
        Value::Null
    );
}
