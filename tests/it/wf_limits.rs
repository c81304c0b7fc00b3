//! `hints`, `try` and `export` say the same of a tool that wf has trouble with.

use serde_json::{Value, json};

use crate::support::*;

/// Asserts that all three have the words, and gives the dry run on this value of `field`.
#[track_caller]
fn all_say(name: &str, field: Value, value: Value, words: &str) -> Value {
    let home = Home::new();
    home.put("tool.json", &tool(name, json!({"field": field})));
    home.put(
        "result.json",
        &json!({"structuredContent": {"field": value}}),
    );
    let mut review =
        json!({"version": 2, "capability": name, "outputs": [{"source": "output.field"}]});
    home.put("review.json", &review);
    let on_the_review =
        |command: &[&str]| home.run(&[command, &["tool.json", "--review", "review.json"]].concat());

    home.run(&["hints", "tool.json", "--json"])
        .stdout_has(&[words]);
    on_the_review(&["export"]).exits(0).stderr_has(&[words]);
    let run = on_the_review(&["try", "--json", "--result", "result.json"])
        .stderr_has(&[words])
        .json();
    review["runs_on"] = "serve".into();
    home.put("review.json", &review);
    assert_eq!(
        on_the_review(&["try", "--result", "result.json"])
            .exits(0)
            .err,
        ""
    );
    run
}

#[test]
fn what_wf_fails_is_blamed_on_wf() {
    let null_name =
        json!({"type": "object", "properties": {"name": {"type": "string", "nullable": true}}});
    for (field, value, words) in [
        (
            json!({"type": "string", "required": true}),
            json!("x"),
            "not valid JSON Schema",
        ),
        (
            json!({"type": "string", "nullable": true}),
            json!(null),
            "has null for field",
        ),
        (
            json!({"type": "array", "items": null_name}),
            json!([{"name": null}]),
            "has null for name",
        ),
        (
            json!({"$ref": "#/$defs/gone"}),
            json!(1),
            "refers to #/$defs/gone",
        ),
    ] {
        assert_eq!(
            all_say("t", field, value, words)["cause"],
            "wf_limit",
            "{words}"
        );
    }
}

#[test]
fn a_dot_a_pattern_and_a_later_page_are_warned_of() {
    all_say("a.t", json!({}), json!(1), "a dot in its name");
    all_say(
        "t",
        json!({"pattern": "\\p{L}"}),
        json!("x"),
        "Python cannot compile",
    );
    let hints = |name| {
        Home::new()
            .run(&["hints", "--tool", name, "--", &mock_mcp(), "usual"])
            .out
    };
    has(&hints("second"), &["only the first page"]);
    lacks(&hints("echo"), &["only the first page"]);
}
