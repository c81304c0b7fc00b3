//! Filtering, counting and computing on the screen.

use serde_json::json;

use crate::support::*;

const ISSUES: &str = r#"{"issues": [
    {"n": 1, "state": "open", "labels": [{"name": "bug"}, {"name": "ui"}]},
    {"n": 2, "state": "closed", "labels": []},
    {"n": 3, "state": "open", "labels": []}], "next_cursor": "x"}"#;

/// With the cursor on the list, among the fields.
fn on_the_issues(home: &Home) -> wrapwright::Headless {
    let mut screen = home.review_texts(&[ISSUES]);
    screen.press("y n o / issues enter");
    screen
}

#[test]
fn the_menu_writes_the_jq_for_a_filter_a_count_and_a_plain_list() {
    let home = Home::new();
    let mut screen = on_the_issues(&home);
    choose(choose(screen.press("f"), "Only items where"), "state");
    shows(&mut screen, "", &[r#"is "open"  (2 of 3)"#]);
    choose(screen.press("enter f"), "How many there are");
    choose(screen.press("l j j y k k f"), "Just one field of each");
    shows(choose(&mut screen, "name"), "s", &["Saved"]);
    let issues = json!([{"n": 1, "labels": ["bug", "ui"]}, {"n": 3, "labels": []}]);
    assert_eq!(
        home.answer_to(ISSUES)["output"],
        json!({"issues": issues, "count": 2})
    );
}

#[test]
fn typed_jq_shows_its_answer_or_its_fault_and_can_be_undone() {
    let home = Home::new();
    let mut screen = on_the_issues(&home);
    choose(screen.press("f"), "Type jq for one more field");
    shows(&mut screen, "map(.n", &["column"]);
    shows(&mut screen, ")", &["[1, 2, 3]"]);
    shows(&mut screen, "|.[]", &["several values"]);
    shows(
        &mut screen,
        "backspace backspace backspace add enter total enter",
        &["total: 6"],
    );
    lacks(&screen.press("u").screen(), &["total: 6"]);
    shows(&mut screen, "U s", &["Saved"]);
    assert_eq!(home.answer_to(ISSUES)["output"]["total"], 6);
    has(&home.text("out/t.review.json"), &[r#""type": "number""#]);
}

#[test]
fn a_limit_beside_the_cursor_is_warned_of() {
    let home = Home::new();
    let mut screen = on_the_issues(&home);
    lacks(&screen.press("# 2 enter esc esc").screen(), &["skip"]);
    shows(&mut screen, "o / next_cursor enter y esc esc", &["skip"]);
}

#[test]
fn a_file_in_a_sample_is_asked_about_and_its_text_can_be_a_field() {
    let home = Home::new();
    let file = json!({"type": "resource", "resource": {"uri": "file:///a", "text": "body"}});
    let result = home.put(
        "result.json",
        &json!({"content": [{"type": "text", "text": "Here it is."}, file]}),
    );
    let mut screen = home.open_wide(&[
        &home.put("source.json", &text_tool("t")),
        "--result",
        &result,
    ]);
    choose_row(screen.press("W"), "○ Pass on images");
    shows(&mut screen, "e", &["file_text: body", "text: Here it is."]);
    shows(&mut screen, "n s", &["Saved"]);
    assert_eq!(home.get("out/t.review.json")["blocks"], "drop");
}

#[test]
fn a_count_follows_its_list_in_any_order_and_no_step_starts_again_from_the_whole_list() {
    let home = Home::new();
    let mut screen = on_the_issues(&home);
    choose(screen.press("f"), "How many there are");
    choose(choose(screen.press("f"), "Only items where"), "state");
    shows(&mut screen, "enter", &["count: 2"]);
    choose(choose(screen.press("f"), "Just one field of each"), "n");
    choose(choose(screen.press("f"), "Sorted by"), "n");
    shows(
        &mut screen,
        "enter",
        &["issues is returned in place of this list"],
    );
    shows(&mut screen, "s", &["Saved"]);
    assert_eq!(
        home.answer_to(ISSUES)["output"],
        json!({"issues": [1, 3], "count": 2})
    );
}

#[test]
fn one_more_field_stands_beside_its_list_even_if_it_only_filters() {
    let home = Home::new();
    let mut screen = on_the_issues(&home);
    choose(screen.press("y k f"), "Type jq for one more field");
    shows(
        &mut screen,
        "map(select(.n==2)) enter second enter s",
        &["Saved"],
    );
    let output = home.answer_to(ISSUES)["output"].take();
    assert_eq!(
        [&output["issues"][2]["n"], &output["second"][0]["n"]],
        [3, 2]
    );
}
