//! Files as this format's first release wrote them. They must open for ever: add others, never edit these.

use serde_json::json;

use crate::support::*;

#[test]
fn saved_files_of_format_3_pass_their_samples_and_are_told_what_to_upgrade() {
    let home = stored_project(FORMAT_3, &["out"]);
    home.run(&["check", "tools.json", "out"])
        .exits(0)
        .stdout_has(&["get_pot.review.json", "list_pots.review.json (1 sample)"])
        .stderr_has(&[
            "list_pots.patch.json no longer matches",
            "Run check with --accept",
        ]);
}

#[test]
fn accepting_upgrades_a_review_so_that_it_notices_a_renamed_field() {
    let home = stored_project(FORMAT_3, &["out"]);
    let renamed = json!({"pots": [{"id": 1, "stage": "dry"}]}).to_string();
    let result = home.put(
        "result.json",
        &json!({"content": [{"type": "text", "text": renamed}]}),
    );
    let review = "out/list_pots.review.json";
    let outcome = || {
        let line = [
            "try",
            "tools.json",
            "--review",
            review,
            "--result",
            &result,
            "--json",
        ];
        home.run(&line).json()["outcome"].clone()
    };
    assert_eq!(outcome(), "ok");
    home.run(&["check", "tools.json", "out", "--accept"])
        .exits(0);
    assert_eq!(home.get(review)["version"], 4);
    assert_eq!(home.get(review)["seen"]["parsed.pots[].state"], "string");
    assert_eq!(outcome(), "error");
    lacks(
        &home.run(&["check", "tools.json", "out"]).exits(0).err,
        &["--accept"],
    );
}

#[test]
fn unfinished_work_of_format_3_keeps_its_marks() {
    let home = stored_project(FORMAT_3, &["out", "unfinished"]);
    shows(
        &mut home.open_wide(&[&home.path("tools.json")]),
        "",
        &[
            "2 wrapped · 1 passed on · 1 hidden",
            "1 ready · 1 of 3 saved",
        ],
    );
}

#[test]
fn files_that_knew_a_server_by_its_masked_command_still_belong_to_it() {
    let home = stored_project(FORMAT_3, &[]);
    let place = home.dir().canonicalize().unwrap();
    let entry = json!({"command": mock_mcp(), "args": ["usual"], "cwd": place});
    let config = home.put("servers.json", &json!({"mcpServers": {"one": entry}}));
    let open = || home.open_wide(&["--server", "one", "--config", &config, "--tool", "echo"]);
    home.copy_stored(&format!("{FORMAT_3}/server/out"), "out", "/project", &place);
    shows(&mut open(), "", &["✓ Route on success", "1 of 1 decided"]);
    home.copy_stored(
        &format!("{FORMAT_3}/server/unfinished"),
        UNFINISHED,
        "/project",
        &place,
    );
    shows(&mut open(), "s", &["✗ No route on success", "Saved"]);
    shows(&mut open(), "", &["✗ No route on success", "· saved"]);
}
