//! What a review means, case by case, with no engine involved.

mod changes;
mod evidence;
mod messages;
mod notes;
mod oracle;
mod pages;
mod properties;
mod schema;

use serde_json::{Value, json};

use super::{Answer, Plan};
use crate::capability::ToolResult;
use crate::review::Arm;
use crate::review::testing::{analysis, review, served_review};
use crate::samples::view;

fn plan(output_fields: Value, decisions: Value) -> Plan {
    let analysis = analysis(json!({"type": "object", "properties": output_fields}));
    Plan::new(&review(decisions), &analysis)
}

/// A served wrapper of a tool with this output schema, which may be null.
fn served(schema: Value, mut decisions: Value) -> Plan {
    decisions["version"] = decisions.get("version").cloned().unwrap_or(4.into());
    let review = served_review(decisions);
    Plan::new(&review, &view(&review, &analysis(schema), &[]))
}

/// One that parses the text of a tool without a schema.
fn parsing(format: &str, mut decisions: Value) -> Plan {
    decisions["parse"]["source"] = "text".into();
    decisions["parse"]["as"] = format.into();
    served(Value::Null, decisions)
}

fn answer(plan: &Plan, text: impl ToString) -> Answer {
    plan.evaluate(&ToolResult::success_text(&text.to_string()))
        .answer
}

fn result(result: Value) -> ToolResult {
    ToolResult::try_from(result).unwrap()
}

fn outcome(plan: &Plan, structured: Value) -> String {
    plan.evaluate(&result(json!({"structuredContent": structured})))
        .answer
        .outcome
}

#[test]
fn rules_run_in_order_until_one_names_an_outcome() {
    let plan = plan(
        json!({"ok": {"type": "boolean"}, "more": {"type": "boolean"}}),
        json!({"default_outcome": "done", "rules": [
            {"source": "output.ok", "cases": [{"equals": true}], "otherwise": "failure", "if_absent": "unsure"},
            {"source": "output.more", "cases": [{"equals": true, "outcome": "has_more"}]},
        ]}),
    );
    assert_eq!(
        outcome(&plan, json!({"ok": false, "more": true})),
        "failure"
    );
    assert_eq!(outcome(&plan, json!({"more": true})), "unsure");
    assert_eq!(
        outcome(&plan, json!({"ok": true, "more": true})),
        "has_more"
    );
    let last = plan.evaluate(&result(json!({"structuredContent": {"ok": true}})));
    assert_eq!(last.answer.outcome, "done");
    assert_eq!(last.trace.arms, [Some(Arm::Case(0)), Some(Arm::Absent)]);
}

#[test]
fn an_absent_field_is_filled_in_only_with_what_fits_it() {
    let fields = json!({
        "count": {"type": "integer", "default": 3},
        "cursor": {"type": "string"},
        "note": {"type": "string", "nullable": true},
        "odd": {"type": "integer", "default": "none"},
    });
    let evaluation = plan(fields, json!({})).evaluate(&result(json!({"structuredContent": {}})));
    assert_eq!(
        Value::from(evaluation.answer.output),
        json!({"count": 3, "note": null})
    );
}

#[test]
fn an_error_skips_the_rules_and_can_fail_with_a_field() {
    let rules = json!([{"source": "output.why", "otherwise": "never"}]);
    let plan = plan(
        json!({"why": {"type": "string"}}),
        json!({"rules": rules, "on_error": {"fail_with": "output.why"}}),
    );
    let message = |structured| {
        plan.evaluate(&result(
            json!({"structuredContent": structured, "isError": true}),
        ))
        .answer
        .message
    };
    assert_eq!(message(json!({"why": "locked"})), Some("locked".into()));
    assert_eq!(message(json!({})), Some(super::FALLBACK_MESSAGE.into()));
}

#[test]
fn a_caller_reaches_only_the_inputs_that_are_passed_on() {
    let inputs = json!({"query": {"rename": "q"}, "limit": {"pin": 5}});
    let plan = plan(json!({}), json!({"inputs": inputs}));
    let input = json!({"q": "x", "query": "y", "limit": 9, "other": 1});
    let arguments = plan
        .inputs
        .call_for(input.as_object().unwrap())
        .unwrap()
        .arguments;
    assert_eq!(Value::from(arguments), json!({"query": "x", "limit": 5}));
}

#[test]
fn a_list_is_filtered_then_cut_and_then_trimmed() {
    let rows = json!([1, 2, 3, 4].map(|id| json!({"id": id, "open": id > 1})));
    let answer = |mut output: Value| {
        output["source"] = "output.rows".into();
        output["jq"] = "map(select(.open))".into();
        let tool = analysis(json!({"type": "object", "properties": {"rows": {"type": "array"}}}));
        let plan = Plan::new(&served_review(json!({"outputs": [output]})), &tool);
        let sent = result(json!({"structuredContent": {"rows": rows}}));
        plan.evaluate(&sent).answer.into_json()
    };
    assert_eq!(answer(json!({}))["output"]["rows"][0], rows[1]);
    assert_eq!(
        answer(json!({"limit": 2, "each": [{"source": "item.id"}]})),
        json!({"outcome": "ok", "output": {"rows": [{"id": 2}, {"id": 3}]}, "omitted": {"rows": 1}})
    );
}
