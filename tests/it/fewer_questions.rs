//! The screen asks only what needs asking, and each thing once.

use serde_json::json;

use crate::support::*;

const CATCH: &str = "Catch failures in text?";

#[test]
fn catching_failures_is_asked_only_where_one_has_come_or_could_pass_for_data() {
    for (texts, mark) in [
        (&[r#"{"id": 1}"#][..], "+"),
        (&[r#"{"id": 1}"#, "Error: no such pot"], "○"),
        (&["pot:\n  id: 1\n  glazes:\n    - ash\n    - salt"], "○"),
    ] {
        shows(
            &mut Home::new().review_texts(texts),
            "y",
            &[&format!("{mark} {CATCH}")],
        );
    }
}

#[test]
fn fetching_all_pages_is_asked_in_place_of_the_flag_that_it_settles() {
    let home = Home::new();
    let mut listing = tool(
        "list",
        json!({"rows": {"type": "array"}, "has_more": {"type": "boolean"}}),
    );
    listing["inputSchema"]["properties"]["page"] = json!({"type": "integer"});
    let mut screen = home.review(&listing);
    shows(&mut screen, "W", &["▸○ Fetch all pages?"]);
    lacks(&screen.screen(), &["Route on has_more"]);
    shows(&mut screen, "y", &["✓ Fetch all pages", "1 of 2 decided"]);
    lacks(&screen.screen(), &["oute on has_more"]);
    choose_row(&mut screen, "✓ Fetch all pages");
    shows(
        &mut screen,
        "n",
        &["▸○ Route on has_more?", "+ Fetch all pages?"],
    );
}

#[test]
fn a_pin_for_all_tools_leaves_no_unfinished_reviews_and_outlasts_the_screen() {
    let (home, tools) = (Home::new(), json!([plain("post"), plain("send")]));
    shows(
        &mut home.review(&tools),
        "enter y i p pots enter * s esc esc",
        &["1 of 2 saved"],
    );
    lacks(&home.review(&tools).screen(), &["in progress"]);
    lacks(&home.open_start(&[]).screen(), &["Unfinished"]);
    shows(&mut home.review(&tools), "j enter i", &["pinned \"pots\""]);
}

#[test]
fn a_pin_starts_from_the_value_of_the_sample() {
    shows(
        &mut Home::new().review_texts(&["Fired."]),
        "i p enter",
        &["pinned \"q0\""],
    );
}

#[test]
fn typing_narrows_a_menu_and_finds_the_actions_of_other_panes() {
    let home = Home::new();
    let mut screen = home.review(&plain("send"));
    shows(&mut screen, ", name", &["/name · Settings", "▸Name"]);
    lacks(&screen.screen(), &["Retries"]);
    shows(&mut screen, "esc ? limit", &["▸o #"]);
    shows(
        &mut screen,
        "enter",
        &["Fields", "Move to a field, and press #."],
    );
}

#[test]
fn a_finished_wrapper_wears_no_badge() {
    let home = Home::new();
    let mut screen = home.review(&plain("send"));
    has(&screen.screen(), &["MEDIUM"]);
    lacks(&screen.press("y").screen(), &["MEDIUM"]);
}
