//! `list`, `hints`, and the help.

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

#[test]
fn the_printed_schema_takes_saved_reviews_and_refuses_a_slip() {
    let home = Home::new();
    let schema = jsonschema::validator_for(&home.run(&["schema"]).exits(0).json()).unwrap();
    let mut checked = 0;
    for file in std::fs::read_dir(format!("{FORMAT_3}/out")).unwrap() {
        let path = file.unwrap().path();
        if path.to_str().unwrap().ends_with(".review.json") {
            schema
                .validate(&serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap())
                .unwrap();
            checked += 1;
        }
    }
    assert!(checked > 0);
    let mut review = plain_review("send");
    review["version"] = 3.into();
    review["$schema"] = "review.schema.json".into();
    assert!(schema.is_valid(&review));
    let source = home.put("source.json", &plain("send"));
    shows(
        &mut home.open_wide(&[&source, "--review", &home.put("r.json", &review)]),
        "s",
        &["Saved"],
    );
    assert_eq!(
        home.get("out/send.review.json")["$schema"],
        "review.schema.json"
    );
    review["rules"][0]["otherwize"] = "x".into();
    assert!(!schema.is_valid(&review));
}

#[test]
fn every_key_of_the_printed_schema_has_a_description() {
    fn undescribed(schema: &serde_json::Value) -> Vec<String> {
        let keys = schema["properties"].as_object().into_iter().flatten();
        let own = keys.filter(|(_, key)| !key["description"].is_string());
        let members = schema
            .as_object()
            .into_iter()
            .flat_map(|members| members.values());
        let inner = members.chain(schema.as_array().into_iter().flatten());
        own.map(|(name, _)| name.clone())
            .chain(inner.flat_map(undescribed))
            .collect()
    }
    assert_eq!(undescribed(&Home::new().run(&["schema"]).json()), [""; 0]);
}

#[test]
fn the_help_on_signing_in_names_no_option_about_tools() {
    for command in ["login", "logout"] {
        let help = Home::new().run(&[command, "--help"]).out;
        has(&help, &["--mcp", "--server"]);
        lacks(&help, &["--tool", "--source-id", "[SOURCE]", "COMMAND"]);
    }
}
