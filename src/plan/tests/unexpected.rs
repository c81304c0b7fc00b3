//! What a caller is told of a failure, or of a result that the wrapper cannot read.

use serde_json::{Value, json};

use crate::capability::ToolResult;
use crate::plan::{Evaluation, Plan};
use crate::review::testing::{object, served_review, subject, text_subject};
use crate::samples::view;
use crate::wrapper::flow_of;

fn plan(schema: Value, decisions: Value) -> Plan {
    let review = served_review(decisions);
    Plan::new(&review, &view(&review, &subject(schema), &[]))
}

fn parsing() -> Plan {
    let rules =
        json!([{"source": "parsed.ok", "cases": [{"equals": false, "outcome": "failure"}]}]);
    let decisions = json!({"parse": {"source": "text", "as": "json"}, "rules": rules, "outputs": [{"source": "parsed.id"}]});
    plan(Value::Null, decisions)
}

fn flagged() -> Plan {
    let page = json!({"type": "object", "properties": {"more": {"type": "boolean"}}, "required": ["more"]});
    let mut schema = object(json!({"ok": {"type": "boolean"}}));
    schema["properties"]["page"] = page;
    let rules = json!([
        {"source": "output.ok", "cases": [{"equals": false, "outcome": "failure"}]},
        {"source": "output.page.more", "cases": [{"equals": true, "outcome": "has_more"}]},
    ]);
    plan(schema, json!({"rules": rules, "outputs": []}))
}

fn structured(value: Value) -> ToolResult {
    ToolResult::try_from(json!({"structuredContent": value})).unwrap()
}

#[test]
fn a_message_has_the_prose_or_the_error_field_or_the_rule() {
    for (text, message) in [
        (
            "Slow down",
            "JSON was expected in text, but there is none. The tool said: Slow down",
        ),
        (r#"Locked: {"tax_id": 4}"#, "The tool said: Locked:"),
        (
            r#"{"ok": false, "tax_id": 4, "error": {"message": "locked"}}"#,
            "locked",
        ),
        (
            r#"{"ok": false, "tax_id": 4, "errors": [{"msg": "a"}, "b"]}"#,
            "a; b",
        ),
        (
            r#"{"ok": false, "data": {"tax_id": 4, "errorMessage": "late"}}"#,
            "late",
        ),
        (
            r#"{"ok": false, "tax_id": 4}"#,
            "by the rule on parsed.ok: false.",
        ),
    ] {
        let answer = parsing().evaluate(&ToolResult::success_text(text)).answer;
        let said = answer.message.unwrap();
        assert!(answer.is_error && said.ends_with(message), "{said}");
    }
}

#[test]
fn a_required_field_may_be_absent_only_with_its_optional_object() {
    for (result, outcome) in [
        (json!({"ok": true}), "ok"),
        (json!({"ok": true, "page": {"more": true}}), "has_more"),
        (json!({"ok": true, "page": {}}), "error"),
        (json!({"ok": true, "page": 7}), "error"),
        (json!({"ok": null}), "error"),
        (json!({}), "error"),
    ] {
        assert_eq!(
            flagged()
                .evaluate(&structured(result.clone()))
                .answer
                .outcome,
            outcome,
            "{result}"
        );
    }
}

#[test]
fn the_flow_has_a_line_for_each_way_to_be_unexpected() {
    for (plan, result, line) in [
        (
            parsing(),
            ToolResult::success_text("Slow down"),
            "does not parse",
        ),
        (
            flagged(),
            ToolResult::success_text("Slow down"),
            "only text came",
        ),
        (flagged(), structured(json!({})), "left out"),
    ] {
        let Evaluation { trace, .. } = plan.evaluate(&result);
        let mut taken = flow_of(&plan);
        taken.retain(|line| line.outcome.as_deref() == Some("error") && line.is_on(Some(&trace)));
        assert_eq!(Vec::from_iter(taken.iter().map(|line| &line.text)), [line]);
    }
}

#[test]
fn a_rule_on_the_text_does_not_return_dropped_columns_as_its_message() {
    let review = served_review(json!({
        "parse": {"source": "text", "as": "csv"},
        "rules": [{"source": "text", "cases": [{"contains": "FAILED", "outcome": "failure"}]}],
        "outputs": [{"source": "parsed", "as": "rows", "each": [{"source": "item.id"}]}],
    }));
    let message = |text| {
        Plan::new(&review, &text_subject())
            .evaluate(&ToolResult::success_text(text))
            .answer
            .message
            .unwrap()
    };
    assert_eq!(
        message("id,pay,state\n1,900,FAILED"),
        r#"The call failed by the rule on text: contains "FAILED"."#
    );
    assert_eq!(message("The query FAILED"), "The query FAILED");
}

#[test]
fn data_that_came_in_another_form_is_no_empty_list() {
    let rows_of = |source: &str, schema: Value| {
        let outputs = json!([{"source": "parsed", "as": "rows"}]);
        plan(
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
fn another_kind_of_result_without_any_kept_field_is_no_success() {
    for (text, outcome) in [
        (r#"{"ok": true}"#, "ok"),
        (r#"{"id": 1, "error": "the image is late"}"#, "ok"),
        (r#"{"error": "Slow down"}"#, "error"),
        (r#""Slow down""#, "error"),
        ("429", "error"),
    ] {
        let answer = parsing().evaluate(&ToolResult::success_text(text)).answer;
        assert_eq!(answer.outcome, outcome, "{text}");
    }
    let schema = object(json!({"users": {"type": "array"}}));
    let listing = plan(schema, json!({"outputs": [{"source": "output.users"}]}));
    let answer = listing.evaluate(&structured(json!({"data": [1]}))).answer;
    assert_eq!(
        answer.message.unwrap(),
        "The tool sent nothing of what was expected: output.users."
    );
}

#[test]
fn rows_in_another_format_than_the_reviews_are_not_quoted() {
    for text in [
        "id,pay\n1,900",
        "| id | pay |\n|-|-|\n| 1 | 900 |",
        "ID  PAY\n1   900",
    ] {
        let answer = parsing().evaluate(&ToolResult::success_text(text)).answer;
        let message = answer.message.unwrap();
        assert_eq!(message, "JSON was expected in text, but there is none.");
    }
    let prose = ToolResult::success_text("We are closed, sorry.\nCome back, but later.");
    let message = parsing().evaluate(&prose).answer.message.unwrap();
    assert!(message.ends_with("but later."), "{message}");
}

#[test]
fn a_success_for_any_other_text_does_not_cover_broken_data() {
    let rule = json!({"source": "text", "cases": [{"starts_with": "Error", "outcome": "failure"}], "otherwise": "done"});
    let outputs = json!([{"source": "parsed", "as": "rows"}]);
    let decisions =
        json!({"parse": {"source": "text", "as": "json"}, "rules": [rule], "outputs": outputs});
    let plan = plan(Value::Null, decisions);
    for (text, outcome) in [
        ("[1]", "done"),
        ("Saved.", "done"),
        (r#"[{"id": 1"#, "error"),
    ] {
        let answer = plan.evaluate(&ToolResult::success_text(text)).answer;
        assert_eq!(answer.outcome, outcome, "{text}");
    }
}
