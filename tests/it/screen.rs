//! The main job, key by key.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::*;

fn outcomes(review: &Value) -> Vec<String> {
    let arm = |outcome: &Value| outcome.as_str().unwrap_or("-").to_owned();
    let rule = |rule: &Value| {
        let cases: Vec<_> = rule["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| format!("{}:{}", case["equals"], arm(&case["outcome"])))
            .collect();
        format!(
            "{} {} absent:{} else:{}",
            arm(&rule["source"]),
            cases.join(" "),
            arm(&rule["if_absent"]),
            arm(&rule["otherwise"])
        )
    };
    review["rules"]
        .as_array()
        .unwrap()
        .iter()
        .map(rule)
        .collect()
}

#[test]
fn a_review_from_the_list_to_ready() {
    let home = Home::new();
    let mut screen = home.open(&[ASSETS]);
    assert_snapshot!(
        "list",
        screen
            .press("/ tickets")
            .screen()
            .split_once('\n')
            .unwrap()
            .1
    );
    assert_snapshot!("opened", screen.press("enter").screen());
    assert_snapshot!("locked", screen.press("y G s").screen());
    assert_snapshot!("ready", screen.press("y w").screen());
    assert_snapshot!("outputs", screen.press("o j").screen());
    assert_snapshot!("samples", screen.press("t j").screen());
    assert_snapshot!("help", screen.press("?").screen());
    assert_snapshot!("wide", screen.press("esc esc tab").resize(120, 32).screen());
    assert_snapshot!("narrow", screen.resize(44, 16).screen());
}

#[test]
fn one_flag_takes_two_keys_and_the_review_rebuilds_the_patch() {
    let home = Home::new();
    shows(&mut home.review(&plain("send")), "y s", &["Saved"]);
    assert_eq!(
        outcomes(&home.get("out/send.review.json")),
        ["output.success true:success false:failure absent:- else:-"]
    );
    assert_eq!(
        home.run(&["export", "source.json", "--review", "out/send.review.json"])
            .out,
        home.text("out/send.patch.json")
    );
}

#[test]
fn several_rules_fall_through_in_the_proposed_order_whatever_order_they_were_confirmed_in() {
    let flag = json!({"type": "boolean"});
    let mut tool = tool(
        "t",
        json!({"has_more": flag, "ok": {"type": ["boolean", "null"]}, "error": {"type": ["object", "null"], "properties": {"retryable": flag}}}),
    );
    tool["outputSchema"]["required"] = json!(["has_more"]);
    let expected = [
        "output.error.retryable true:retryable false:- absent:- else:-",
        "output.ok true:- false:failure absent:failure else:-",
        "output.error {}:- absent:- else:failure",
        "output.has_more true:has_more false:done absent:- else:-",
    ];
    for keys in ["y y y y n s", "j j j y n j y y y s"] {
        let home = Home::new();
        shows(&mut home.review(&tool), keys, &["Saved"]);
        assert_eq!(outcomes(&home.get("out/t.review.json")), expected, "{keys}");
    }
}

#[test]
fn rules_can_be_swapped_renamed_and_reordered() {
    let home = Home::new();
    let mut screen = home.review(&example("approve_expense"));
    shows(&mut screen, "", &["true → rejected", "false → approved"]);
    shows(&mut screen, "x", &["true → approved", "false → rejected"]);
    shows(&mut screen, "u y y K e e escalate enter y s", &["Saved"]);
    let expected = [
        "output.requires_approval true:escalate false:- absent:- else:-",
        "output.rejected true:rejected false:approved absent:- else:-",
    ];
    assert_eq!(
        outcomes(&home.get("out/workflow.approve_expense.v1.review.json")),
        expected
    );
}

#[test]
fn escape_and_looking_at_a_rule_decide_nothing() {
    let home = Home::new();
    shows(
        &mut home.review(&plain("send")),
        "e j e esc esc esc z y s",
        &["0 of 1 decided", "Locked"],
    );
    assert!(home.files("out").is_empty() && home.files("data/unfinished").is_empty());
}

#[test]
fn a_different_file_is_replaced_only_on_a_yes() {
    let home = Home::new();
    home.write("out/send.patch.json", "mine");
    let mut screen = home.review(&plain("send"));
    shows(
        &mut screen,
        "y s enter",
        &["Replace 1 file?", "send.patch.json"],
    );
    screen.press("n");
    assert_eq!(
        (home.text("out/send.patch.json"), home.files("out").len()),
        ("mine".to_owned(), 1)
    );
    shows(&mut screen, "s y s", &["Saved"]);
    assert!(home.get("out/send.patch.json").is_array());
}

#[test]
fn a_failed_write_leaves_the_review_on_screen_and_no_half_of_it_on_disk() {
    let home = Home::new();
    home.write("out/send.review.json/in-the-way", "");
    shows(
        &mut home.review(&plain("send")),
        "y s y",
        &["Not saved", "1 of 1 decided", "ready to save"],
    );
    assert_eq!(home.files("out"), ["send.review.json"]);
}

#[test]
fn where_wf_cannot_scaffold_the_source_id_is_asked_for_and_the_draft_saved() {
    let mut recursive = tool("t", json!({"root": {"$ref": "#/$defs/N"}}));
    recursive["outputSchema"]["$defs"] =
        json!({"N": {"type": "object", "properties": {"next": {"$ref": "#/$defs/N"}}}});
    for tool in [
        recursive,
        tool("t", json!({"@odata.next": {"type": "array"}})),
    ] {
        let home = Home::new();
        let mut screen = home.review(&tool);
        shows(&mut screen, "y s", &["wf cannot scaffold", "Source id"]);
        shows(&mut screen, "demo.x enter", &["and the whole draft"]);
        assert_eq!(
            home.get("out/t.draft.json")["steps"]["call"]["use"],
            "demo.x.t"
        );
    }
}

#[test]
fn limits_that_no_wrapper_can_mend_are_shown_only_where_they_apply() {
    let mut paged = tool(
        "t",
        json!({"hasMore": {"type": "boolean"}, "nextCursor": {"type": "string"}}),
    );
    paged["outputSchema"]["required"] = json!(["hasMore"]);
    let home = Home::new();
    let mut screen = home.review(&paged);
    shows(&mut screen, "", &["· 2 wf limits to know of"]);
    lacks(&screen.screen(), &["! "]);
    shows(
        &mut screen,
        "j",
        &["leaves out the optional nextCursor", "carries only text"],
    );
    let review = json!({"version": 1, "capability": "t", "rules": [{"source": "output.nextCursor", "if_absent": "last_page"}]});
    shows(
        &mut home.open_wide(&[
            &home.path("source.json"),
            "--review",
            &home.put("r.json", &review),
        ]),
        "",
        &[
            "! On wf, last_page is out of reach",
            "· 1 wf limit to know of",
        ],
    );
    shows(
        &mut Home::new().review(&example("read_page")),
        "",
        &["· 1 wf limit to know of"],
    );
    shows(
        &mut Home::new().review(&tool("t", json!({"_id": {"type": "string"}}))),
        "",
        &["! wf cannot load the field _id"],
    );
    shows(
        &mut Home::new().review(&tool("t", json!({"n": {"minimum": "1"}}))),
        "",
        &["! wf refuses its invalid schema"],
    );
    assert!(
        !Home::new()
            .review(&example("geocode"))
            .screen()
            .contains("! ")
    );
}

#[test]
fn a_flag_inside_an_error_falls_through_only_to_the_rule_on_that_error() {
    let flag = json!({"type": "boolean"});
    let error = json!({"type": ["object", "null"], "properties": {"retryable": flag}});
    let home = Home::new();
    shows(
        &mut home.review(&tool("t", json!({"has_more": flag, "error": error}))),
        "y n y n s",
        &["Saved"],
    );
    assert_eq!(
        outcomes(&home.get("out/t.review.json"))[0],
        "output.error.retryable true:retryable false:failure absent:- else:-"
    );
    shows(
        &mut Home::new().review(&tool("t", json!({"retryable": flag}))),
        "",
        &["false → ok"],
    );
}

#[test]
fn a_typed_outcome_that_a_later_rule_takes_over_is_pointed_out() {
    shows(
        &mut Home::new().review(&example("search_tickets")),
        "e e fine enter y y",
        &["end in done and not in fine"],
    );
}

#[test]
fn the_flow_shows_what_the_row_under_the_cursor_would_add() {
    let home = Home::new();
    let mut screen = home.open(&[&format!("{ASSETS}/search_tickets.json")]);
    shows(
        &mut screen,
        "",
        &["+│ success?", "──▶ failure", "+ what y would add"],
    );
    shows(&mut screen, "j j", &["+return data"]);
    lacks(&screen.screen(), &["──▶ failure"]);
    shows(&mut screen, "o / zzz", &["No field matches"]);
}
