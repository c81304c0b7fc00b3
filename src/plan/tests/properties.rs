//! For generated reviews and results: the plan answers as the manual says, and loses nothing.

use std::cell::RefCell;
use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

use super::oracle::stated;
use crate::capability::ToolResult;
use crate::plan::{DecidedBy, Evaluation, Plan};
use crate::review::testing::{seeded_runner, served_review, subject};
use crate::samples::view;

/// The first row of every generated list has these.
const KEPT: &str = "kept-value";
const DROPPED: &str = "dropped-value";

#[derive(Debug)]
struct Scenario {
    has_schema: bool,
    review: Value,
    result: Value,
}

impl Scenario {
    fn evaluate(&self) -> (Plan, Evaluation) {
        let schema = json!({
            "type": "object",
            "properties": {"ok": {"type": "boolean"}, "rows": {"type": "array"}},
            "required": ["ok"],
        });
        let declared = subject(if self.has_schema { schema } else { Value::Null });
        let review = served_review(self.review.clone());
        let plan = Plan::new(&review, &view(&review, &declared, &[]));
        let evaluation = plan.evaluate(&ToolResult::try_from(self.result.clone()).unwrap());
        (plan, evaluation)
    }
}

fn choices(values: Value) -> Vec<Value> {
    values.as_array().unwrap().clone()
}

fn rows() -> impl Strategy<Value = Value> {
    let others = choices(
        json!([{"id": 2, "tags": [{"name": "a"}, {"name": "b"}]}, {"tags": []}, {"id": null}, null]),
    );
    let odd = prop::option::weighted(
        0.1,
        select(choices(json!(["a row", {"id": 3, "tags": "a"}]))),
    );
    (subsequence(others, 0..=4), odd).prop_map(|(others, odd)| {
        let first = json!({"id": KEPT, "tax_id": DROPPED});
        [first].into_iter().chain(others).chain(odd).collect()
    })
}

/// `format` is how the tool writes its rows when all is well.
fn result(format: &'static str) -> impl Strategy<Value = Value> {
    let prose = select(
        &[
            "No rows found.",
            "<html>502 Bad Gateway</html>",
            "ENOENT: no file",
            "access denied",
        ][..],
    );
    let flags = select(choices(
        json!([{"ok": true}, {"ok": true}, {"ok": true}, {"ok": false}, {}]),
    ));
    (rows(), flags, prose, 0..14).prop_map(move |(rows, mut data, prose, kind)| {
        data["rows"] = rows.clone();
        let text = match format {
            "json" => data.to_string(),
            _ => Vec::from_iter(choices(rows).iter().map(Value::to_string)).join("\n"),
        };
        let said = |text: &str| json!([{"type": "text", "text": text}]);
        match kind {
            0 => json!({"content": said(prose)}),
            1 => json!({"content": said(prose), "isError": true}),
            2 => json!({"content": said(&text[..text.find(DROPPED).unwrap() + DROPPED.len()])}),
            3 if format == "json" => json!({"content": said(r#"{"error": "Slow down"}"#)}),
            _ => json!({"content": said(&text), "structuredContent": data}),
        }
    })
}

fn review(format: &'static str, source: &'static str) -> impl Strategy<Value = Value> {
    let flag = if source == "output.rows" {
        "output.ok"
    } else {
        "parsed.ok"
    };
    let rules = choices(json!([
        {"source": "text", "cases": [{"starts_with": "No rows", "outcome": "none"}]},
        {"source": flag, "cases": [{"equals": false, "outcome": "failure"}]},
        {"source": "parsed.more", "cases": [{"equals": true, "outcome": "has_more"}], "if_absent": "done"},
        {"source": "parsed", "if_absent": "failure"},
    ]));
    let error_cases = choices(json!([
        {"starts_with": "ENOENT", "outcome": "not_found"},
        {"contains": "n", "outcome": "refused"},
    ]));
    let limit = || prop::option::of(1..3);
    let parts = (
        subsequence(rules, 0..=3).prop_shuffle(),
        subsequence(error_cases, 0..=2),
        limit(),
        limit(),
    );
    parts.prop_map(move |(rules, error_cases, limit, inner_limit)| {
        let tags = json!({"source": "item.tags", "as": "tags", "limit": inner_limit, "each": [{"source": "item.name", "as": "name"}]});
        let each = json!([{"source": "item.id", "as": "id"}, tags]);
        json!({
            "parse": {"source": "text", "as": format},
            "rules": rules,
            "error_cases": error_cases,
            "outputs": [{"source": source, "as": "rows", "limit": limit, "each": each}],
        })
    })
}

fn scenario() -> impl Strategy<Value = Scenario> {
    let kinds = [
        ("json", "parsed.rows"),
        ("json_lines", "parsed"),
        ("json", "output.rows"),
    ];
    select(kinds.to_vec()).prop_flat_map(|(format, source)| {
        (review(format, source), result(format)).prop_map(move |(review, result)| Scenario {
            has_schema: source == "output.rows",
            review,
            result,
        })
    })
}

/// Also checks that the cases reach every outcome, so that no property holds because all fail.
fn for_all(property: impl Fn(&Scenario, &Plan, &Evaluation)) {
    const CASES: u32 = 1500;
    let reached = RefCell::new(BTreeMap::<String, u32>::new());
    let check = |scenario: Scenario| {
        let (plan, evaluation) = scenario.evaluate();
        property(&scenario, &plan, &evaluation);
        *reached
            .borrow_mut()
            .entry(evaluation.answer.outcome)
            .or_default() += 1;
        Ok(())
    };
    seeded_runner(CASES).run(&scenario(), check).unwrap();
    let reached = reached.into_inner();
    let outcomes = [
        "done",
        "error",
        "failure",
        "none",
        "not_found",
        "ok",
        "refused",
    ];
    assert!(reached.keys().eq(outcomes), "{reached:?}");
    assert!(reached["ok"] + reached["done"] > CASES / 2, "{reached:?}");
}

#[test]
fn the_plan_answers_as_the_manual_says() {
    for_all(|scenario, _, Evaluation { answer, .. }| {
        let answered =
            json!({"outcome": answer.outcome, "output": answer.output, "omitted": answer.omitted});
        assert_eq!(
            answered,
            stated(&scenario.review, scenario.has_schema, &scenario.result)
        );
    });
}

#[test]
fn no_success_has_lost_its_data_unless_a_rule_on_the_text_chose_that() {
    for_all(|_, plan, Evaluation { answer, trace }| {
        let is_chosen = matches!(trace.decided_by, DecidedBy::Arm { rule, .. } if plan.rules[rule].source.source() == "text");
        let has_its_data = answer
            .output
            .get("rows")
            .is_some_and(|rows| rows[0]["id"] == KEPT);
        assert!(answer.is_error || is_chosen || has_its_data, "{answer:?}");
    });
}

#[test]
fn no_answer_has_a_dropped_field() {
    for_all(|_, _, Evaluation { answer, .. }| {
        assert!(
            !answer.clone().into_json().to_string().contains(DROPPED),
            "{answer:?}"
        );
    });
}
