//! `list`, `hints`, `export` and `try`.

use serde_json::{Value, json};

use crate::support::*;

fn hints(tool: &Value) -> Value {
    let home = Home::new();
    home.run(&["hints", &home.put("t.json", tool), "--json"])
        .json()
}

fn candidates(name: &str, fields: Value) -> Vec<String> {
    let found = hints(&tool(name, fields))["wrapper_hints"]["outcome_candidates"].clone();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    found
        .as_array()
        .unwrap()
        .iter()
        .map(|found| format!("{} {}", text(&found["source"]), text(&found["confidence"])))
        .collect()
}

#[test]
fn the_examples_show_every_confidence_and_every_kind_of_decision() {
    let listed = Home::new().run(&["hints", ASSETS, "--json"]);
    assert_eq!(listed.out.lines().count(), 9);
    listed.exits(0).stdout_has(&[
        "\"high\"",
        "\"medium\"",
        "\"low\"",
        "choose_output_fields",
        "review_nested_output",
    ]);
    listed.exits(0).stdout_has(&[
        "confirm_boolean_outcomes",
        "confirm_status_outcomes",
        "choose_error_mapping",
    ]);
}

#[test]
fn control_fields_are_offered_and_data_flags_are_not() {
    let flag = json!({"type": "boolean"});
    let record: serde_json::Map<_, _> = ["id", "completed", "verified", "a", "b", "c", "d"]
        .map(|name| (name.to_owned(), flag.clone()))
        .into_iter()
        .collect();
    let fields = json!({
        "HasMore": flag, "is_admin": flag, "timedOut": flag, "archived": flag, "shared": flag,
        "note": {"type": "boolean", "description": "Whether the list was truncated."},
        "colour": {"enum": ["red", "green"]}, "jobState": {"enum": ["JOB_RUNNING", "JOB_FAILED"]},
        "data": {"properties": {"found": flag, "errors": {"type": "array"}}},
        "task": {"properties": record}, "rows": {"items": {"properties": {"success": flag}}},
    });
    let expected = [
        "HasMore medium",
        "archived low",
        "data.errors low",
        "data.found low",
        "jobState medium",
        "note low",
        "timedOut low",
    ];
    assert_eq!(
        candidates("archive_thread", fields),
        expected.map(|found| format!("output.{found}"))
    );
}

#[test]
fn next_actions_follow_the_missing_decisions() {
    let ready = hints(&example("convert_currency"))["next_actions"].clone();
    assert_eq!(
        (&ready["recommended_next_tool"], &ready["warnings"]),
        (&json!("wf.workflow.validate_draft_workspace"), &json!([]))
    );
    let said = hints(&example("search_tickets"));
    assert_eq!(
        said["next_actions"]["warnings"],
        said["wrapper_hints"]["notes"]
    );
    assert_eq!(
        said["next_actions"]["patch_examples"][1]["request"],
        json!({"workspace_id": "search_tickets", "revision": 1, "patch": []})
    );
}

#[test]
fn the_plain_patch_is_short_guarded_and_always_the_same() {
    let home = Home::new();
    let args = [
        "export",
        &home.put("t.json", &plain("send")),
        "--review",
        &home.put("r.json", &plain_review("demo.mail.send")),
    ];
    let first = home.run(&args);
    insta::assert_snapshot!(first.exits(0).out);
    assert_eq!(home.run(&args).out, first.out);
    let request = home
        .run(
            &[
                &args[..],
                &["--format", "request", "--workspace", "w", "--revision", "4"],
            ]
            .concat(),
        )
        .json();
    assert_eq!(
        request,
        json!({"workspace_id": "w", "revision": 4, "patch": first.json()})
    );
}

#[test]
fn without_a_source_id_the_patch_leaves_use_alone_and_a_draft_is_refused() {
    let home = Home::new();
    let args = [
        "export",
        &home.put("t.json", &plain("send")),
        "--review",
        &home.put("r.json", &plain_review("send")),
    ];
    assert!(
        !home
            .run(&args)
            .exits(0)
            .stdout_has(&["/steps/call/input"])
            .out
            .contains("/use")
    );
    home.run(&[&args[..], &["--format", "draft"]].concat())
        .exits(2)
        .stderr_has(&["--source-id"]);
}

#[test]
fn an_open_decision_stops_every_format() {
    let home = Home::new();
    let (source, review) = (
        home.put("t.json", &example("search_tickets")),
        home.put("r.json", &plain_review("demo.x.search_tickets")),
    );
    for format in ["patch", "request", "draft"] {
        let ran = home.run(&["export", &source, "--review", &review, "--format", format]);
        assert_eq!(
            ran.exits(1)
                .stderr_has(&["output.data.has_more", "output.data: keep"])
                .out,
            ""
        );
    }
    home.run(&["export", &source, "--review", &review, "-o", "p.json"])
        .exits(1);
    assert_eq!(home.files("."), ["r.json", "t.json"]);
}

#[test]
fn a_faulty_review_is_refused_with_its_place_and_a_way_on() {
    let home = Home::new();
    let source = home.put("t.json", &plain("send"));
    let faults = [
        (
            "outputs",
            json!([{"source": "output.mesage"}]),
            "outputs: the output schema has no field output.mesage. The nearest is output.message",
        ),
        (
            "outputs",
            json!([{"source": "output.message.text"}]),
            "which is string and has no fields",
        ),
        (
            "outputs",
            json!([{"source": "output.message", "as": "x"}, {"source": "output.success", "as": "x"}]),
            "outputs[1]: message is returned as x already",
        ),
        (
            "outputs",
            json!([{"source": "message"}]),
            "outputs[0].source",
        ),
        (
            "inputs",
            json!({"limit": {"pin": 51}}),
            "inputs.limit: 51 is greater than the maximum of 50",
        ),
        (
            "inputs",
            json!({"query": "hide"}),
            "a required input cannot be hidden",
        ),
        (
            "inputs",
            json!({"query": {"rename": "limit"}}),
            "two inputs are named limit",
        ),
        ("inputs", json!({"qery": "hide"}), "The nearest is query"),
        ("rejcted", json!([]), "unknown field `rejcted`"),
        ("version", json!(3), "a newer wrapwright"),
    ];
    for (key, value, said) in faults {
        let mut review = plain_review("send");
        review[key] = value;
        assert_eq!(
            home.run(&["export", &source, "--review", &home.put("r.json", &review)])
                .exits(2)
                .stderr_has(&["r.json: ", said])
                .out,
            ""
        );
    }
}

#[test]
fn edits_in_the_sources_draft_are_named_before_they_are_replaced() {
    let (home, tool) = (Home::new(), plain("send"));
    let mut draft = scaffold("demo.mail.send", &tool);
    let hints = json!({"capability_name": "demo.mail.send", "declared_outcomes": ["ok", "error"], "input_schema": tool["inputSchema"], "output_schema": draft["output_schema"]});
    let review = home.put("r.json", &plain_review("send"));
    let workspace = |draft: &Value| {
        home.put(
            "w.json",
            &json!({"workspace_id": "w7", "revision": 3, "draft": draft, "wrapper_hints": hints}),
        )
    };
    home.run(&[
        "export",
        &workspace(&draft),
        "--review",
        &review,
        "--format",
        "request",
    ])
    .exits(0)
    .stdout_has(&["\"w7\"", "\"revision\": 3", "exists"]);

    draft["steps"]["mine"] = json!({"end": {"outcome": "ok"}});
    draft["steps"]["call"]["input"] = json!([{"target": "query", "value": "fixed"}]);
    let args = ["export", &workspace(&draft), "--review", &review];
    assert_eq!(
        home.run(&args)
            .exits(1)
            .stderr_has(&["/steps/mine", "/steps/call/input", "--replace-edits"])
            .out,
        ""
    );
    let patch: json_patch::Patch =
        serde_json::from_value(home.run(&[&args[..], &["--replace-edits"]].concat()).json())
            .unwrap();
    json_patch::patch(&mut draft, &patch).unwrap();
    assert!(draft["steps"].get("mine").is_none());
    has(
        &home.open(&[args[1]]).press("y s").screen(),
        &["Replace those edits?", "/steps/mine"],
    );
}

#[test]
fn a_saved_wrapper_is_called_as_a_subgraph_and_keeps_its_outcomes() {
    let home = Home::new();
    let review = json!({"version": 1, "capability": "workflow.approve_expense.v1", "rejected": ["output.rejected", "output.requires_approval"]});
    let draft = home
        .run(&[
            "export",
            ASSETS,
            "--review",
            &home.put("r.json", &review),
            "--format",
            "draft",
        ])
        .json();
    assert_eq!(
        draft["steps"]["call"]["subgraph"]["workflow"],
        json!({"artifact_id": "approve_expense", "version": 1})
    );
    assert_eq!(draft["outcomes"], json!(["checked", "unknown_employee"]));
}

#[test]
fn a_folder_of_reviews_exports_the_ready_and_names_the_rest() {
    let home = Home::new();
    let source = home.put("t.json", &json!([plain("a"), plain("b")]));
    home.put("reviews/a.review.json", &plain_review("a"));
    home.put(
        "reviews/b.review.json",
        &json!({"version": 1, "capability": "b"}),
    );
    home.run(&["export", &source, "--review", "reviews", "-o", "out"])
        .exits(1)
        .stderr_has(&["b.review.json: decisions are still open", "1 of 2"]);
    assert_eq!(home.files("out"), ["a.patch.json"]);
}

#[test]
fn export_never_writes_over_its_own_input() {
    let home = Home::new();
    let review = home.put("r.json", &plain_review("send"));
    home.run(&[
        "export",
        &home.put("t.json", &plain("send")),
        "--review",
        &review,
        "-o",
        "./r.json",
    ])
    .exits(2)
    .stderr_has(&["is an input"]);
    assert_eq!(home.get("r.json"), plain_review("send"));
}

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

#[test]
fn without_a_terminal_the_screen_names_the_commands() {
    Home::new()
        .run(&[ASSETS])
        .exits(2)
        .stderr_has(&["list", "hints", "export"]);
}

#[test]
fn help_completions_and_the_manual_cover_the_commands() {
    let home = Home::new();
    home.run(&["--version"])
        .exits(0)
        .stdout_has(&[env!("CARGO_PKG_VERSION")]);
    home.run(&["--help"]).exits(0).stdout_has(&["Examples:"]);
    home.run(&["completions", "bash"])
        .exits(0)
        .stdout_has(&["--replace-edits"]);
    home.run(&["man"])
        .exits(0)
        .stdout_has(&[".TH wrapwright", ".SH \"EXPORT\"", "--publish"]);
}

#[test]
fn list_agrees_with_the_hints() {
    let rows = |command| {
        Home::new()
            .run(&[command, ASSETS, "--json"])
            .out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect::<Vec<Value>>()
    };
    let (listed, hinted) = (rows("list"), rows("hints"));
    assert!(
        listed
            .iter()
            .map(|row| &row["confidence"])
            .eq(hinted.iter().map(|row| &row["wrapper_hints"]["confidence"]))
    );
    assert_eq!(
        listed
            .iter()
            .map(|row| row["open_decisions"].as_u64().unwrap())
            .collect::<Vec<_>>(),
        [2, 1, 0, 1, 1, 1, 1, 1, 3]
    );
}
