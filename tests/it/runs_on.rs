//! Where a review runs, and the settings that matter on `serve`.

use serde_json::json;

use crate::support::{setting, *};

const LIMIT: &str = "wf limit to know of";

#[test]
fn a_wf_warning_offers_the_key_that_ends_it() {
    let home = Home::new();
    let mut screen = home.review(&plain("send"));
    shows(
        &mut screen,
        "j",
        &[LIMIT, "W switches to serve", "W wf/serve"],
    );
    lacks(&screen.press("W").screen(), &[LIMIT, "run fails"]);
    shows(&mut screen, "u", &[LIMIT, "run fails"]);
    home.run(&["hints", "source.json"])
        .stdout_has(&["wf limit", r#""runs_on": "serve" has no such limit"#]);
}

#[test]
fn the_settings_say_where_a_new_review_runs_and_move_no_old_one() {
    let home = Home::new();
    let tools = json!([plain("old"), plain("new")]);
    shows(&mut home.review(&tools), "enter y s", &["Saved"]);
    home.put("config/settings.json", &json!({"runs_on": "serve"}));
    let mut screen = home.review(&tools);
    shows(&mut screen, "", &["new ○ 1", "1 of 2 saved"]);
    shows(&mut screen, "enter", &["Runs on     wf"]);
    shows(&mut screen, "esc j enter ,", &["Runs on      serve"]);
    shows(&mut screen, "esc y W R ,", &["Runs on      serve"]);
    screen.press("esc");
    shows(&mut screen, "y s", &["Saved"]);
    assert_eq!(home.get("out/new.review.json")["runs_on"], "serve");

    home.put(
        ".config/wrapwright/settings.json",
        &json!({"runs_on": "cloud"}),
    );
    home.run(&["list", "source.json"])
        .exits(2)
        .stderr_has(&["runs_on", "`wf` or `serve`"]);
}

#[test]
fn retries_on_serve_are_warned_of_unless_the_tool_claims_that_they_do_no_harm() {
    let warning = "! A retry may do it twice";
    for (claims, is_warned) in [
        (json!({"readOnlyHint": false}), true),
        (json!({"readOnlyHint": true}), false),
        (json!({"idempotentHint": true}), false),
    ] {
        let home = Home::new();
        let mut tool = plain("send");
        tool["annotations"] = claims;
        let mut screen = home.review(&tool);
        lacks(
            &setting(&mut screen, "Retries").press("2 enter").screen(),
            &[warning],
        );
        assert_eq!(screen.press("W").screen().contains(warning), is_warned);
    }
}

#[test]
fn failures_follow_a_new_name_and_are_ticked_in_a_menu() {
    let home = Home::new();
    let mut screen = home.review(&plain("send"));
    shows(
        &mut screen,
        "W e j e refused enter",
        &["refused is an error to a caller"],
    );
    shows(&mut screen, "y", &["Failures    refused, error"]);
    shows(
        setting(&mut screen, "Failures"),
        "",
        &["[ ] success", "[x] refused", "[x] error (always)"],
    );
    shows(
        &mut screen,
        "end space",
        &["always a failure", "▸[x] error"],
    );
    shows(&mut screen, "home j space", &["▸[ ] refused"]);
    shows(
        &mut screen,
        "k enter esc s",
        &["Failures    success, error", "Saved"],
    );
    assert_eq!(
        home.get("out/send.review.json")["failures"],
        json!(["failure", "failed", "success"])
    );
}

#[test]
fn the_description_is_the_tools_as_reviewed_until_the_person_writes_one() {
    let home = Home::new();
    let described = |words| {
        let mut tool = plain("send");
        tool["description"] = json!(words);
        tool
    };
    shows(
        setting(
            home.review(&described("Sends it.")).press("W y s"),
            "Retries",
        ),
        "1 enter",
        &["ready to save"],
    );

    // The work is resumed from the data folder, and the server has changed its words meanwhile.
    let mut screen = home.review(&described("Do something else."));
    shows(setting(&mut screen, "Description"), "", &["Sends it."]);
    shows(&mut screen, "Posts. enter s", &["Saved"]);
    let saved = home.get("out/send.review.json");
    assert_eq!(saved["description"], "Posts.");
    assert_eq!(saved["tool_description"], "Sends it.");
}

#[test]
fn a_served_description_that_names_a_withdrawn_input_is_warned_of() {
    let warning = "The description still names limit";
    let mut tool = plain("send");
    tool["description"] = json!("Sends a query. Give 'limit' for fewer.");
    let review = |runs_on| json!({"version": 2, "capability": "send", "runs_on": runs_on, "inputs": {"limit": "hide"}});
    for (runs_on, is_warned) in [("serve", true), ("wf", false)] {
        let home = Home::new();
        let (tool, review) = (
            home.put("t.json", &tool),
            home.put("r.json", &review(runs_on)),
        );
        let screen = home.open_wide(&[&tool, "--review", &review]).screen();
        assert_eq!(screen.contains(warning), is_warned, "{screen}");
    }
}
