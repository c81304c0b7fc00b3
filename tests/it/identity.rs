//! A review belongs to one tool of one server or file.

use serde_json::{Value, json};

use crate::support::*;

const UNTOUCHED: &str = "0 of 1 decided";
const CONFIRMED: &str = "✓ Route on success";
const REJECTED: &str = "✗ No route on success";
const QUESTION: &str = "Is it a review of this tool?";

/// A folder with the same tool in two files.
fn twins(home: &Home) -> String {
    home.put("all/a.json", &plain("send"));
    home.put("all/b.json", &plain("send"));
    home.path("all")
}

/// The screen on the tool `echo` of a configured server.
fn open_server(home: &Home, entry: &Value) -> wrapwright::Headless {
    let config = home.put("servers.json", &json!({"mcpServers": {"one": entry}}));
    home.open_wide(&["--server", "one", "--config", &config, "--tool", "echo"])
}

#[test]
fn twins_in_a_folder_keep_their_own_unfinished_work() {
    let home = Home::new();
    let folder = twins(&home);
    home.open_wide(&[&folder]).press("j enter n");
    shows(&mut home.open_wide(&[&folder]), "enter", &[UNTOUCHED]);
    shows(&mut home.open_wide(&[&folder]), "j enter", &[REJECTED]);
    shows(
        &mut home.open_wide(&[&home.path("all/a.json")]),
        "",
        &[UNTOUCHED],
    );
    shows(
        &mut home.open_wide(&[&home.path("all/b.json")]),
        "",
        &[REJECTED],
    );
}

#[test]
fn twins_keep_their_own_saved_reviews_when_their_order_changes() {
    let home = Home::new();
    let folder = twins(&home);
    home.open_wide(&[&folder]).press("enter y s N n s");
    home.put("all/0.json", &plain("send"));
    shows(
        &mut home.open_wide(&[&folder]),
        "j enter",
        &[CONFIRMED, "saved"],
    );
    shows(
        &mut home.open_wide(&[&folder]),
        "j j enter",
        &[REJECTED, "saved"],
    );
    shows(
        &mut home.open_wide(&[&folder]),
        "enter y s",
        &["Saved", "send~3.patch.json"],
    );
}

#[test]
fn the_commands_pair_twins_as_the_screen_does() {
    let home = Home::new();
    let folder = twins(&home);
    home.open_wide(&[&folder]).press("enter y s N n s");
    for stem in ["send", "send~2"] {
        let review = format!("out/{stem}.review.json");
        let exported = home.run(&["export", "all", "--tool", "send", "--review", &review]);
        assert_eq!(
            exported.exits(0).out,
            home.text(&format!("out/{stem}.patch.json"))
        );
    }
    home.put(
        "all/b.json",
        &tool("send", json!({"success": {"type": "boolean"}})),
    );
    home.run(&["check", "all", "out"]).exits(1).stdout_has(&[
        "ok       out/send.review.json",
        "drifted  out/send~2.review.json",
    ]);
}

#[test]
fn a_twin_does_not_stand_in_for_one_that_has_gone() {
    for what_is_left in [Some(plain("other")), None] {
        let home = Home::new();
        let folder = twins(&home);
        home.open_wide(&[&folder]).press("enter y s");
        match what_is_left {
            Some(other) => _ = home.put("all/a.json", &other),
            None => home.remove("all/a.json"),
        }
        home.run(&["check", "all", "out", "--json"])
            .exits(1)
            .stdout_has(&["capability_gone"]);
        shows(
            &mut home.open_wide(&[&folder, "--tool", "send"]),
            "",
            &[UNTOUCHED],
        );
        home.run(&[
            "try",
            "all",
            "--review",
            "out/send.review.json",
            "--result",
            &home.put("result.json", &json!({"content": []})),
        ])
        .exits(2)
        .stderr_has(&["send is gone from ../all/a.json", "b.json"]);
        // Naming the one file says that its tool is meant.
        home.run(&["check", "all/b.json", "out"]).exits(0);
    }
}

#[test]
fn a_name_that_one_file_lists_twice_is_two_tools() {
    let (home, source) = (Home::new(), json!([plain("send"), paged("send")]));
    home.review(&source).press("j enter n");
    shows(&mut home.review(&source), "enter", &[UNTOUCHED]);
    shows(
        &mut home.review(&source),
        "j enter n s",
        &["send~2.patch.json"],
    );
    shows(&mut home.review(&source), "enter", &[UNTOUCHED]);
}

#[test]
fn names_that_differ_in_case_are_kept_and_saved_apart() {
    let (home, source) = (Home::new(), json!([plain("Send"), plain("send")]));
    home.review(&source).press("enter y esc j enter n");
    shows(&mut home.review(&source), "S y", &["Saved 2 wrappers"]);
    assert_eq!(home.get("out/Send.review.json")["capability"], "Send");
    assert_eq!(home.get("out/send~2.review.json")["capability"], "send");
    shows(&mut home.review(&plain("send")), "", &[REJECTED, "saved"]);
    shows(&mut home.review(&plain("Send")), "", &[CONFIRMED, "saved"]);
}

#[test]
fn a_folder_tells_servers_apart_and_no_variable_does() {
    let home = Home::new();
    home.write("a/file", "");
    home.write("b/file", "");
    let entry = |folder, region, key| {
        json!({
            "command": mock_mcp(), "args": ["usual"], "cwd": home.path(folder),
            "env": {"REGION": region, "API_KEY": key},
        })
    };
    // First as unfinished work, and then as a saved review.
    for keys in ["n", "s"] {
        open_server(&home, &entry("a", "north", "first-key")).press(keys);
        shows(
            &mut open_server(&home, &entry("b", "north", "first-key")),
            "",
            &[UNTOUCHED],
        );
        shows(
            &mut open_server(&home, &entry("a", "south", "second-key")),
            "",
            &[REJECTED],
        );
    }
    lacks(&home.text("out/echo.review.json"), &["first-key", "north"]);
}

#[test]
fn a_review_stays_with_its_source_id() {
    let home = Home::new();
    let source = home.put("source.json", &plain("send"));
    let open_as = |source_id| home.open_wide(&[&source, "--source-id", source_id]);
    for keys in ["n", "s"] {
        open_as("tickets.main").press(keys);
        shows(&mut open_as("mail.main"), "", &[UNTOUCHED]);
        shows(&mut home.open_wide(&[&source]), "", &[REJECTED]);
    }
    shows(&mut open_as("mail.main"), "y s", &["send~2.patch.json"]);
    // The id names one server, wherever its tools were written down.
    let copy = home.put("copy.json", &plain("send"));
    shows(
        &mut home.open_wide(&[&copy, "--source-id", "tickets.main"]),
        "",
        &[REJECTED],
    );
}

#[test]
fn a_vanished_tool_matches_no_other() {
    for (saved, left) in [
        ("files.delete", "delete"),
        ("a.b.delete", "delete"),
        ("delete", "files.delete"),
        ("delete", "Delete"),
    ] {
        let home = Home::new();
        home.review(&plain(saved)).press("y s");
        shows(&mut home.review(&plain(left)), "", &[UNTOUCHED]);
        home.run(&["check", "source.json", "out", "--json"])
            .exits(1)
            .stdout_has(&["capability_gone"]);
        let review = format!("out/{saved}.review.json");
        assert_eq!(
            home.run(&["export", "source.json", "--review", &review])
                .exits(1)
                .out,
            ""
        );
    }
}

#[test]
fn a_project_that_has_moved_keeps_its_reviews() {
    let home = Home::new();
    let open_in = |project: &str| {
        let folder = home.path(project);
        home.open_as_given(&[
            &format!("{folder}/tool.json"),
            "--out-dir",
            &format!("{folder}/out"),
        ])
    };
    home.put("old/tool.json", &plain("send"));
    open_in("old").press("n s");
    std::fs::rename(home.path("old"), home.path("new")).unwrap();
    shows(&mut open_in("new"), "", &[REJECTED, "saved"]);
}

#[test]
fn a_review_from_elsewhere_is_mentioned_and_can_be_taken_over() {
    let home = Home::new();
    twins(&home);
    home.open_wide(&[&home.path("all/a.json")]).press("n s");
    let mut screen = home.open_wide(&[&home.path("all/b.json")]);
    shows(
        &mut screen,
        "",
        &[UNTOUCHED, "from ../all/a.json", "T takes it over"],
    );
    shows(&mut screen, "T", &[REJECTED]);
    shows(&mut screen, "s", &["Saved"]);
    assert_eq!(home.files("out"), ["send.patch.json", "send.review.json"]);
    assert_eq!(
        home.get("out/send.review.json")["origin"]["path"],
        "../all/b.json"
    );
}

#[test]
fn an_older_file_that_could_be_either_twins_is_asked_about() {
    let home = Home::new();
    let folder = twins(&home);
    home.put("out/send.review.json", &plain_review("send"));
    home.run(&["check", "all", "out"]).exits(2).stderr_has(&[
        "matches several",
        "a.json",
        "b.json",
    ]);

    let mut screen = home.open_wide(&[&folder]);
    shows(&mut screen, "enter", &[QUESTION, "a.json"]);
    shows(&mut screen, "n", &[UNTOUCHED]);
    shows(&mut screen, "esc j enter", &[QUESTION, "b.json"]);
    shows(&mut screen, "y", &[CONFIRMED]);

    // The answer lasts, although nothing is saved yet.
    drop(screen);
    let mut screen = home.open_wide(&[&folder]);
    shows(&mut screen, "enter T", &[UNTOUCHED, "no other review"]);
    shows(&mut screen, "esc j enter s", &["Saved", "send.patch.json"]);
    assert_eq!(
        home.get("out/send.review.json")["origin"]["path"],
        "../all/b.json"
    );
    home.run(&["check", "all", "out"]).exits(0);
}

#[test]
fn after_a_no_an_older_file_can_still_be_taken_but_not_over_decisions() {
    let home = Home::new();
    let folder = twins(&home);
    home.put("out/send.review.json", &plain_review("send"));
    home.open_wide(&[&folder]).press("enter n n");

    let mut screen = home.open_wide(&[&folder]);
    shows(&mut screen, "enter T", &[REJECTED, "R clears them first"]);
    shows(&mut screen, "R T", &[CONFIRMED]);
    shows(&mut screen, "s", &["Saved"]);
    assert_eq!(home.files(UNFINISHED), [""; 0]);
}

#[test]
fn a_review_whose_patch_is_stale_or_missing_is_not_called_saved() {
    let (home, tool) = (Home::new(), plain("send"));
    home.review(&tool).press("y s");
    shows(&mut home.review(&tool), "S", &["Nothing new to save"]);

    home.replace_in("out/send.review.json", "\"failure\"", "\"broken\"");
    let mut screen = home.review(&tool);
    shows(&mut screen, "", &["ready to save"]);
    shows(&mut screen, "S", &["Save 1 wrapper?"]);
    shows(&mut screen, "y", &["Saved"]);
    has(&home.text("out/send.patch.json"), &["broken"]);

    drop(screen);
    home.remove("out/send.patch.json");
    shows(&mut home.review(&tool), "S y", &["Saved"]);
    has(&home.text("out/send.patch.json"), &["broken"]);
}
