//! Capabilities that change under their reviews.

use serde_json::{Value, json};

use crate::support::*;

fn original() -> Value {
    let item = json!({"type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"], "additionalProperties": false});
    let fields = json!({
        "status": {"enum": ["ok", "failed"]}, "title": {"type": "string"}, "done": {"type": "boolean"},
        "items": {"type": "array", "items": item}, "debug": {"type": "object"},
    });
    tool("job", fields)
}

/// A home with a saved review of `original`: status routed, title and items kept, limit pinned, and one sample.
fn reviewed() -> Home {
    let home = Home::new();
    let sample = json!({"structuredContent": {"status": "failed", "title": "t", "done": true, "items": [], "debug": {}}});
    let review = json!({
        "version": 1, "capability": "job", "rejected": ["output.done"], "dropped": ["output.debug"],
        "rules": [{"source": "output.status", "cases": [{"equals": "failed", "outcome": "failed"}]}],
        "outputs": [{"source": "output.title"}, {"source": "output.items"}], "inputs": {"limit": {"pin": 40}},
        "samples": [{"name": "bad", "expect": {"outcome": "failed"}, "result": sample}],
    });
    shows(
        &mut home.open(&[
            &home.put("source.json", &original()),
            "--review",
            &home.put("start.json", &review),
        ]),
        "s",
        &["Saved"],
    );
    home
}

fn changed(operations: Value) -> Value {
    let mut tool = original();
    json_patch::patch(
        &mut tool,
        &serde_json::from_value::<json_patch::Patch>(operations).unwrap(),
    )
    .unwrap();
    tool
}

fn set(path: &str, value: Value) -> Value {
    changed(json!([{"op": "add", "path": path, "value": value}]))
}

fn without(field: &str) -> Value {
    let mut fields = original()["outputSchema"]["properties"].clone();
    fields.as_object_mut().unwrap().remove(field);
    tool("job", fields)
}

#[test]
fn each_kind_of_drift_fails_the_check_by_name_and_stops_the_export() {
    let home = reviewed();
    let item = "/outputSchema/properties/items/items/properties";
    let cases = [
        (set("/name", json!("task")), "capability_gone", "job"),
        (without("status"), "field_gone", "output.status"),
        (without("title"), "field_gone", "output.title"),
        (
            set(
                "/outputSchema/properties/status",
                json!({"type": "integer"}),
            ),
            "field_retyped",
            "output.status",
        ),
        (
            set(&format!("{item}/id/type"), json!("string")),
            "field_retyped",
            "output.items[].id",
        ),
        (
            set(&format!("{item}/tag"), json!({})),
            "field_added",
            "output.items[].tag",
        ),
        (
            set("/outputSchema/required", json!(["title", "items"])),
            "field_optional",
            "output.status",
        ),
        (
            set(
                "/outputSchema/properties/title/type",
                json!(["string", "null"]),
            ),
            "field_optional",
            "output.title",
        ),
        (
            set("/outputSchema/properties/status/enum/-", json!("queued")),
            "new_enum_value",
            "output.status",
        ),
        (
            changed(
                json!([{"op": "add", "path": "/inputSchema/properties/zone", "value": {}}, {"op": "add", "path": "/inputSchema/required/-", "value": "zone"}]),
            ),
            "input_required",
            "input.zone",
        ),
        (
            set("/inputSchema/properties/limit/maximum", json!(10)),
            "pin_unfit",
            "input.limit",
        ),
        (
            set(
                "/outputSchema/properties/has_more",
                json!({"type": ["boolean", "null"]}),
            ),
            "open_decision",
            "output.has_more",
        ),
        (
            set("/outputSchema/properties/title/minLength", json!(2)),
            "sample_changed",
            "sample bad",
        ),
    ];
    for (tool, kind, field) in cases {
        home.put("source.json", &tool);
        let first = home
            .run(&["check", "source.json", "out", "--json"])
            .exits(1)
            .json()["drift"][0]
            .clone();
        assert_eq!(
            (&first["kind"], &first["field"]),
            (&json!(kind), &json!(field))
        );
        home.run(&["check", "source.json", "out/job.review.json"])
            .exits(1)
            .stdout_has(&[field]);
        // Saved samples are tests of a wrapper, and only `check` reads them.
        if kind == "sample_changed" {
            continue;
        }
        assert_eq!(
            home.run(&["export", "source.json", "--review", "out/job.review.json"])
                .exits(1)
                .stderr_has(&[field])
                .out,
            ""
        );
    }
}

#[test]
fn harmless_changes_are_no_drift() {
    let home = reviewed();
    let mut reordered = original();
    reordered.sort_all_objects();
    let harmless = [
        original(),
        reordered,
        set("/description", json!("Now with prose.")),
        set(
            "/outputSchema/properties/title/description",
            json!("A title."),
        ),
        set(
            "/outputSchema/properties/status/enum",
            json!(["failed", "ok"]),
        ),
        set(
            "/outputSchema/properties/extra",
            json!({"type": ["string", "null"]}),
        ),
        set(
            "/inputSchema/properties/verbose",
            json!({"type": "boolean"}),
        ),
        set("/inputSchema/required/-", json!("limit")),
        without("debug"),
        without("done"),
    ];
    for tool in harmless {
        home.put("source.json", &tool);
        home.run(&["check", "source.json", "out"])
            .exits(0)
            .stdout_has(&["ok "]);
        home.run(&["export", "source.json", "--review", "out/job.review.json"])
            .exits(0);
    }
}

#[test]
fn a_review_without_recorded_schemas_is_checked_as_far_as_it_can_be() {
    let home = Home::new();
    let source = home.put(
        "t.json",
        &tool("send", json!({"succes": {"type": "string"}})),
    );
    home.run(&["check", &source, &home.put("r.json", &plain_review("send"))])
        .exits(1)
        .stdout_has(&["output.success is gone"]);
    home.run(&["check", &source, &home.write("r.json", "{")])
        .exits(2)
        .stderr_has(&["r.json: line 1"]);
}

#[test]
fn on_screen_only_the_affected_decision_reopens_and_stays_open_until_it_is_looked_at() {
    let home = reviewed();
    let tool = set("/outputSchema/properties/status/enum/-", json!("queued"));
    let mut screen = home.review(&tool);
    shows(
        &mut screen,
        "s",
        &[
            "Δ status has a new value",
            "Before: \"ok\", \"failed\"",
            "Now: \"ok\", \"failed\", \"queued\"",
            "4 of 5 decided",
            "Locked",
        ],
    );
    screen.press("G k e 5 enter");
    drop(screen);
    let mut screen = home.review(&tool);
    shows(&mut screen, "y tab", &["──▶ queued"]);
    shows(&mut screen, "s", &["· saved"]);
    assert_eq!(
        home.get("out/job.review.json")["rules"][0]["cases"],
        json!([{"equals": "failed", "outcome": "failed"}, {"equals": "queued", "outcome": "queued"}])
    );
    home.run(&["check", "source.json", "out"]).exits(0);
}

#[test]
fn a_change_to_a_field_that_is_both_routed_and_kept_is_one_change() {
    let home = Home::new();
    let mut tool = example("deploy_status");
    home.review(&tool).press("y s");
    tool["outputSchema"]["properties"]["status"]["enum"]
        .as_array_mut()
        .unwrap()
        .push("paused".into());
    shows(&mut home.review(&tool), "y", &["ready to save"]);
    assert_eq!(
        home.run(&["check", "source.json", "out", "--json"]).json()["drift"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn a_slip_in_a_saved_review_is_a_fault_or_a_warning_and_no_drift() {
    let check_with = |place: &str, slip: Value| {
        let home = reviewed();
        let mut review = home.get("out/job.review.json");
        *review.pointer_mut(place).unwrap() = slip;
        review["samples"] = json!([]);
        home.run(&[
            "check",
            "source.json",
            &home.put("slip.review.json", &review),
        ])
    };
    check_with("/outputs/0/source", json!("output.titel"))
        .exits(2)
        .stderr_has(&["output.titel", "output.title"]);
    check_with("/rules/0/cases/0/equals", json!(false))
        .exits(0)
        .stderr_has(&["failed is never reached"]);
}
