//! Files as the first release wrote or read them. They must open for ever: add others, never edit these.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// The folder that stands in the fixtures for the one that held the tools.
const PROJECT: &str = "/project/";

/// Two tools, each with a saved review and with unfinished work that goes on from it.
fn changed_project() -> Home {
    let home = Home::new();
    let tools = home.dir().canonicalize().unwrap().join("tools").join("");
    for (from, to) in [
        ("tools", "tools"),
        ("saved", "out"),
        ("unfinished", UNFINISHED),
    ] {
        home.copy_stored(&format!("{FORMAT_1}/changed/{from}"), to, PROJECT, &tools);
    }
    home
}

#[test]
fn files_of_format_1_open_whole() {
    let home = Home::new();
    let fixture = |name| format!("{FORMAT_1}/{name}");
    let (source, review) = (fixture("tool.json"), fixture("everything.review.json"));
    let exported = home.run(&["export", &source, "--review", &review]);
    assert_eq!(
        exported.exits(0).out,
        std::fs::read_to_string(fixture("everything.patch.json"))
            .unwrap()
            .replace("\r\n", "\n")
    );

    for file in std::fs::read_dir(fixture("unfinished"))
        .unwrap()
        .map(Result::unwrap)
    {
        home.write(
            &format!("{UNFINISHED}/{}", file.file_name().display()),
            std::fs::read(file.path()).unwrap(),
        );
    }
    shows(
        &mut home.open(&["--config", &home.put("none.json", &json!({}))]),
        "enter",
        &["✗ No route on success"],
    );
}

#[test]
fn a_saved_review_counts_as_saved_and_is_not_rewritten() {
    let home = changed_project();
    fs::remove_dir_all(home.path(UNFINISHED)).unwrap();
    let mut screen = home.open_wide(&[&home.path("tools/search_tickets.json")]);
    shows(&mut screen, "", &["3 of 3 decided · saved"]);
    shows(&mut screen, "S", &["Nothing new to save"]);
    assert_eq!(home.get("out/search_tickets.review.json")["version"], 1);
}

#[test]
fn changes_that_were_reopened_stay_open_and_can_be_settled() {
    let home = changed_project();
    let mut screen = home.open_wide(&[&home.path("tools/deploy_status.json")]);
    shows(
        &mut screen,
        "s",
        &[
            "Δ status has a new value",
            "Δ is_production has another type",
            "1 of 3 decided",
            "Locked",
        ],
    );
    shows(&mut screen, "y y s", &["Saved"]);
    let saved = home.get("out/deploy_status.review.json");
    assert_eq!(saved["name"], "release");
    assert_eq!(
        saved["rules"][0]["cases"][4],
        json!({"equals": "cancelled", "outcome": "cancelled"})
    );
    assert_eq!(saved["reopened"], Value::Null);
    assert_eq!(home.files(UNFINISHED).len(), 1);
    home.run(&["check", "tools", "out"]).exits(0);
}

#[test]
fn unfinished_work_knows_that_its_saved_review_has_changed_since() {
    let home = changed_project();
    home.replace_in(
        "out/search_tickets.review.json",
        "\"failure\"",
        "\"broken\"",
    );
    let mut screen = home.open_wide(&[&home.path("tools/search_tickets.json")]);
    shows(
        &mut screen,
        "",
        &["has changed, and you have unsaved decisions"],
    );
    shows(&mut screen, "j enter s", &["Saved"]);
    let saved = home.get("out/search_tickets.review.json");
    assert_eq!(saved["rejected"], json!(["output.data.has_more"]));
}

#[test]
fn unfinished_work_on_a_server_is_asked_about_unless_the_tool_is_the_same_to_the_letter() {
    for (description, is_asked) in [("", false), ("Of another server.", true)] {
        let home = Home::new();
        let entry = json!({"command": mock_mcp(), "args": ["usual"]});
        let config = home.put(".mcp.json", &json!({"mcpServers": {"one": entry}}));
        let listed = home
            .run(&["list", "--json", "--server", "one", "--tool", "echo"])
            .json();
        let reviewed = json!({
            "outcomes": listed["outcomes"],
            "input_schema": listed["input_schema"], "output_schema": listed["output_schema"],
        });
        let record = json!({
            "format": 1, "origin": {"key": "0123456789ab", "label": "one"},
            "capability": {"name": "echo", "description": description, "kind": "mcp_tool", "source_id": null},
            "review": {"version": 1, "capability": "echo", "rejected": ["output.success"], "reviewed": reviewed},
        });
        home.put(&format!("{UNFINISHED}/echo-0123456789ab.json"), &record);
        let open = || home.open_wide(&["--server", "one", "--config", &config, "--tool", "echo"]);
        if is_asked {
            shows(open().press("n"), "", &["0 of 1 decided"]);
            let mut screen = open();
            shows(&mut screen, "", &["Is it a review of this tool?"]);
            screen.press("y");
        }
        shows(&mut open(), "s", &["✗ No route on success", "Saved"]);
        assert_eq!(home.files(UNFINISHED), [""; 0]);
    }
}

#[test]
fn settings_hold_even_where_they_use_a_key_that_a_later_action_has_by_default() {
    let home = Home::new();
    home.write(
        "config/settings.json",
        fs::read(format!("{FORMAT_1}/settings.json")).unwrap(),
    );
    let mut screen = home.review(&tool("hold", json!({"on_hold": {"type": "boolean"}})));
    shows(&mut screen, "space", &["1 of 1 decided"]);
    shows(&mut screen, "T", &["Started afresh", "0 of 1 decided"]);
    shows(&mut screen, "space ctrl-s", &["Saved"]);
    shows(&mut screen, "A", &["http://127.0.0.1:9100/rpc"]);
}

#[test]
fn the_outcomes_of_a_flag_keep_the_order_that_the_first_release_gave_them() {
    let first_outcome = |flag: &str, version: u8| {
        let home = Home::new();
        let source = home.put("t.json", &tool("t", json!({flag: {"type": "boolean"}})));
        let rule = json!({"source": format!("output.{flag}"), "cases": [{"equals": false, "outcome": "whole"}]});
        let review = home.put(
            "r.json",
            &json!({"version": version, "capability": "s.t", "rules": [rule]}),
        );
        let draft = home.run(&["export", &source, "--review", &review, "--format", "draft"]);
        draft.exits(0).json()["outcomes"][0].take()
    };
    assert_eq!(first_outcome("truncated", 1), "whole");
    assert_eq!(first_outcome("capped", 1), "ok");
    assert_eq!(first_outcome("capped", 2), "whole");
}

#[test]
fn a_review_of_any_format_must_decide_success() {
    let home = Home::new();
    let source = home.put("t.json", &plain("t"));
    for version in 1..=4 {
        let review = home.put("r.json", &json!({"version": version, "capability": "t"}));
        home.run(&["export", &source, "--review", &review])
            .exits(1)
            .stderr_has(&["output.success"]);
    }
}
