//! One window edits a review, and a file that changes on disk is loaded again.

use serde_json::json;
use wrapwright::Headless;

use crate::support::*;

const REVIEW: &str = "out/send.review.json";
const REJECTED: &str = "✗ No route on success";

fn saved(home: &Home) -> Headless {
    let mut screen = home.review(&paged("send"));
    shows(&mut screen, "y y s", &["Saved"]);
    screen
}

fn set_aside(home: &Home) -> String {
    let folder = format!("{UNFINISHED}/set-aside");
    home.text(&format!("{folder}/{}", home.files(&folder)[0]))
}

#[test]
fn a_second_window_follows_the_first_and_changes_nothing_until_that_leaves() {
    let (home, tool) = (Home::new(), paged("send"));
    let (mut first, mut second) = (home.review(&tool), home.review(&tool));
    shows(&mut second, "", &["This review is open in another window"]);
    shows(&mut second, "y", &["Not changed", "0 of 2 decided"]);
    first.press("n y");
    shows(&mut second, "", &[REJECTED, "2 of 2 decided"]);
    shows(&mut second, "s", &["Nothing is saved", "another window"]);
    assert_eq!(home.files("out"), [""; 0]);
    drop(first);
    shows(&mut second, "", &["you can change it now"]);
    shows(&mut second, "s", &["Saved"]);
    assert_eq!(home.get(REVIEW)["rejected"], json!(["output.success"]));
}

#[test]
fn two_windows_can_work_on_different_tools_of_one_list() {
    let (home, tools) = (
        Home::new(),
        json!({"tools": [plain("post"), plain("send")]}),
    );
    let (mut first, mut second) = (home.review(&tools), home.review(&tools));
    shows(&mut first, "enter n", &[REJECTED]);
    shows(&mut second, "j enter y", &["✓ Route on success"]);
    first.press("esc");
    shows(&mut second, "esc k enter", &[REJECTED, "ready to save"]);
}

#[test]
fn a_file_that_changes_is_loaded_again_and_saved_without_a_question() {
    let home = Home::new();
    let mut screen = saved(&home);
    home.replace_in(REVIEW, "\"failure\"", "\"broken\"");
    shows(
        &mut screen,
        "g",
        &["Loaded send.review.json again", "false → broken"],
    );
    assert_eq!(home.files(UNFINISHED), [""; 0]);
    shows(&mut screen, "s", &["Saved"]);
    has(&home.text("out/send.patch.json"), &["broken"]);
}

#[test]
fn a_file_with_a_mistake_is_reported_and_not_replaced_unasked() {
    let home = Home::new();
    let mut screen = saved(&home);
    home.write(REVIEW, "{");
    shows(&mut screen, "", &["not valid JSON", "2 of 2 decided"]);
    shows(&mut screen, "s", &["Replace 1 file?"]);
}

#[test]
fn with_unsaved_decisions_the_person_chooses_and_the_other_version_is_kept() {
    for (keys, in_file, aside) in [
        ("enter", "broken", "rejected"),
        ("j enter", "rejected", "broken"),
    ] {
        let home = Home::new();
        let mut screen = saved(&home);
        screen.press("g j n");
        home.replace_in(REVIEW, "\"failure\"", "\"broken\"");
        // The key comes before the screen has looked by itself.
        shows(
            &mut screen,
            "s",
            &["send.review.json has changed, and you have unsaved decisions"],
        );
        shows(&mut screen, "esc s", &["Load the file"]);
        shows(&mut screen, keys, &["set-aside"]);
        shows(&mut screen, "s", &["Saved"]);
        has(&home.text(REVIEW), &[in_file]);
        lacks(&home.text(REVIEW), &[aside]);
        has(&set_aside(&home), &[aside]);
    }
}

#[test]
fn a_review_whose_file_is_deleted_is_no_longer_saved() {
    let home = Home::new();
    let mut screen = saved(&home);
    std::fs::remove_file(home.path(REVIEW)).unwrap();
    shows(&mut screen, "", &["file is gone", "ready to save"]);
    shows(&mut screen, "s", &["Saved"]);
    assert_eq!(home.get(REVIEW)["capability"], "send");
}

#[test]
fn saving_all_leaves_out_only_the_review_that_another_window_has() {
    let (home, tools) = (
        Home::new(),
        json!({"tools": [plain("post"), plain("send")]}),
    );
    let mut first = home.review(&tools);
    first.press("enter y esc j enter y esc");
    let mut second = home.review(&tools);
    second.press("enter");
    shows(
        &mut first,
        "S",
        &["Ready: send", "post: open in another window"],
    );
    shows(&mut first, "y", &["Saved"]);
}
