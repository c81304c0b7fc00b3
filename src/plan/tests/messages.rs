//! What a caller is told of a failure.

use serde_json::{Value, json};

use super::{answer, parsing};
use crate::capability::ToolResult;
use crate::plan::Plan;

/// It keeps only `id`, and fails on `ok: false` or on the word FAILED.
fn picking(format: &str, dropped: Value) -> Plan {
    let rules = json!([
        {"source": "text", "cases": [{"contains": "FAILED", "outcome": "failure"}]},
        {"source": "parsed", "jq": ".ok?", "cases": [{"equals": false, "outcome": "failure"}]},
    ]);
    let outputs = match format {
        "csv" => json!([{"source": "parsed", "each": [{"source": "item.id"}]}]),
        _ => json!([{"source": "parsed.id"}]),
    };
    parsing(
        format,
        json!({"rules": rules, "outputs": outputs, "dropped": dropped}),
    )
}

#[track_caller]
fn says(plan: &Plan, text: &str, message: &str) {
    assert_eq!(answer(plan, text).message.unwrap(), message);
}

#[test]
fn a_wrapper_that_drops_nothing_passes_all_the_words_on() {
    let plan = parsing(
        "table",
        json!({"outputs": [{"source": "parsed", "limit": 5}], "parse": {"skip": ["Key: {_}"]}}),
    );
    says(
        &plan,
        "Locked.\nKey: 7\nTry later.",
        "The wrapper expected a table in text. The tool said: Locked.\nTry later.",
    );
}

#[test]
fn one_line_of_prose_is_passed_on_whole() {
    let line = r#"FAILED on {"a": 1}: try again"#;
    says(&picking("json", json!([])), line, line);
}

#[test]
fn data_gives_its_message_field_or_the_rule() {
    for (text, message) in [
        (
            r#"{"ok": false, "tax": 4, "error": {"message": "locked"}}"#,
            "locked",
        ),
        (
            r#"{"ok": false, "tax": 4, "errors": [{"msg": "a"}, "b"]}"#,
            "a; b",
        ),
        (
            r#"{"ok": false, "data": {"tax": 4, "errorMessage": "late"}}"#,
            "late",
        ),
        (
            r#"{"ok": false, "tax": 4}"#,
            "The call failed by the rule on parsed: false.",
        ),
        (
            r#"{"ok": false, "detail": "tax 4"}"#,
            "The call failed by the rule on parsed: false.",
        ),
        (
            r#"{"ok": false, "err": {"tax": 4}}"#,
            "The call failed by the rule on parsed: false.",
        ),
    ] {
        says(
            &picking("json", json!(["parsed.detail", "parsed.err.tax"])),
            text,
            message,
        );
    }
    let by_the_rule = r#"The call failed by the rule on text: contains "FAILED"."#;
    says(
        &picking("csv", json!([])),
        "id,pay,state\n1,900,FAILED",
        by_the_rule,
    );
}

#[test]
fn an_error_in_words_is_passed_on_even_if_it_fits_a_loose_format() {
    let words = "Traceback:\n  in kiln.py\nValueError: FAILED";
    for format in ["json", "csv", "fields"] {
        let plan = picking(format, json!([]));
        says(&plan, words, words);
        assert_eq!(
            plan.evaluate(&ToolResult::error_text(words))
                .answer
                .message
                .unwrap(),
            words
        );
    }
}

#[test]
fn any_other_text_is_not_quoted() {
    let message = "The wrapper expected JSON in text, but it does not parse: line 1, column 1: a JSON value was expected.";
    says(&picking("json", json!([])), "id,pay\n1,900", message);
}
