//! `try`.

use serde_json::{Value, json};

use crate::support::*;

fn tried(tool: &Value, review: &Value, result: Value, input: Value) -> Ran {
    let home = Home::new();
    let [tool, review, result, input] = [("t", tool), ("r", review), ("s", &result), ("i", &input)]
        .map(|(name, value)| home.put(name, value));
    home.run(&[
        "try", &tool, "--review", &review, "--result", &result, "--input", &input, "--json",
    ])
}

#[test]
fn a_caller_cannot_override_a_pin() {
    let mut review = plain_review("send");
    review["inputs"] = json!({"limit": {"pin": 5}, "query": {"rename": "q"}});
    let result = json!({"structuredContent": {"success": false, "message": "m"}});
    let run = tried(
        &plain("send"),
        &review,
        result,
        json!({"q": "x", "limit": 9, "query": "y", "_arguments": {"limit": 9}}),
    )
    .json();
    let steps = [
        "take_inputs",
        "pin_inputs",
        "call",
        "route_success",
        "end_failure",
    ];
    let output = json!({"message": "m", "success": false});
    assert_eq!(
        run,
        json!({"status": "completed", "outcome": "failure", "output": output, "arguments": {"query": "x", "limit": 5}, "steps": steps})
    );
}

#[test]
fn a_failed_run_says_what_is_to_blame() {
    let cause = |tool: &Value, review: &Value, result| {
        tried(tool, review, result, json!({"query": "q"}))
            .exits(1)
            .json()["cause"]
            .clone()
    };
    let (mut tool, mut review) = (plain("send"), plain_review("send"));
    assert_eq!(
        cause(
            &tool,
            &review,
            json!({"structuredContent": {"success": 1, "message": "m"}})
        ),
        "sample"
    );
    assert_eq!(
        cause(&tool, &review, json!({"content": [], "isError": true})),
        "wf_limit"
    );
    review["on_error"] = json!({"fail_with": "output.message"});
    let error =
        json!({"structuredContent": {"success": false, "message": "no quota"}, "isError": true});
    tried(&tool, &review, error, json!({"query": "q"}))
        .exits(1)
        .stdout_has(&["\"wrapper\"", "fails the run with: no quota"]);
    tool["outputSchema"]["required"] = json!(["success"]);
    assert_eq!(
        cause(
            &tool,
            &review,
            json!({"structuredContent": {"success": true}})
        ),
        "wf_limit"
    );
}

#[test]
fn extracted_text_carries_an_errors_message_and_json_in_it_is_shown() {
    let review = json!({"version": 1, "capability": "read_page", "outputs": [{"source": "output.content", "extract": "text"}]});
    let blocks = json!([{"type": "text", "text": "{\"code\":404}"}, {"type": "image"}, {"type": "text", "text": "gone"}]);
    let ran = tried(
        &example("read_page"),
        &review,
        json!({"content": blocks, "isError": true}),
        json!({"url": "u", "text": "leak"}),
    );
    let run = ran.exits(0).stderr_has(&["wf cannot route on it"]).json();
    assert_eq!(
        (&run["outcome"], &run["output"]),
        (&json!("error"), &json!({"text": "{\"code\":404}\ngone"}))
    );
}

#[test]
fn the_whole_result_is_left_out_of_an_error_that_has_none() {
    let review =
        json!({"version": 1, "capability": "run_report", "outputs": [{"source": "output"}]});
    let output = |result| {
        tried(
            &example("run_report"),
            &review,
            result,
            json!({"report": "r"}),
        )
        .json()["output"]
            .clone()
    };
    assert_eq!(output(json!({"content": [], "isError": true})), json!({}));
    assert_eq!(
        output(json!({"structuredContent": {"why": "x"}, "isError": true})),
        json!({"result": {"why": "x"}})
    );
}

#[test]
fn a_draft_runs_as_wf_would_and_what_cannot_run_is_refused_by_name() {
    let (home, tool) = (Home::new(), plain("send"));
    let result = home.put(
        "s.json",
        &json!({"outcome": "ok", "output": {"success": true, "message": "m"}}),
    );
    let run = |step: Value| {
        let mut draft = scaffold("demo.mail.send", &tool);
        (draft["steps"]["next"], draft["routes"]["call"]["ok"]) = (step, json!("next"));
        home.run(&[
            "try",
            &home.put("t.json", &tool),
            "--draft",
            &home.put("d.json", &draft),
            "--result",
            &result,
        ])
    };
    let when =
        |test: Value, then| json!({"when": {"if": test, "then": then, "otherwise": "tool_error"}});
    let is_one = |path| json!({"op": "eq", "left": {"path": path}, "right": {"value": 1}});
    run(when(is_one("state.success"), "__end__"))
        .exits(0)
        .stdout_has(&["outcome    ok", "call → next → __end__"]);
    run(when(
        json!({"op": "or", "args": [is_one("state.success"), is_one("state.message.x")]}),
        "__end__",
    ))
    .exits(1)
    .stdout_has(&["state.message.x is absent"]);
    run(when(is_one("state.success"), "next"))
        .exits(1)
        .stdout_has(&["step limit"]);
    run(when(is_one("state.other"), "__end__"))
        .exits(2)
        .stderr_has(&["steps.next: other is not declared by state_schema"]);
    run(json!({"foreach": {}}))
        .exits(2)
        .stderr_has(&["steps.next", "`foreach`"]);
    run(json!({"use": "wf.std.concat"}))
        .exits(2)
        .stderr_has(&["cannot call wf.std.concat"]);
}
