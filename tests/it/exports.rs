//! `export`.

use serde_json::{Value, json};

use crate::support::*;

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
        ("version", json!(5), "a newer wrapwright"),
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
