//! A decision is never lost.

use serde_json::{Value, json};

use crate::support::*;

const REJECTED: &str = "✗ No route on success";

fn rejected_in(home: &Home, review: &str) -> Value {
    home.get(review)["rejected"].take()
}

/// The source, and a review of it that leaves `has_more` open.
fn source_and_review(home: &Home, review: &str) -> [String; 2] {
    [
        home.put("source.json", &paged("send")),
        home.put(review, &plain_review("send")),
    ]
}

#[test]
fn clearing_the_data_folder_takes_nothing_from_an_open_screen() {
    let (home, tool) = (Home::new(), paged("send"));
    let mut screen = home.review(&tool);
    screen.press("n");
    std::fs::remove_dir_all(home.path(UNFINISHED)).unwrap();
    screen.press("y");
    shows(&mut home.review(&tool), "", &[REJECTED, "2 of 2 decided"]);
}

#[test]
fn work_beside_a_damaged_file_is_resumed_after_that_is_deleted() {
    let (home, tool) = (Home::new(), paged("send"));
    home.review(&tool).press("y");
    let damaged = format!("{UNFINISHED}/{}", home.files(UNFINISHED)[0]);
    home.write(&damaged, "{");
    home.review(&tool).press("n");
    home.remove(&damaged);
    shows(&mut home.review(&tool), "", &[REJECTED, "1 of 2 decided"]);
    shows(&mut home.review(&tool), "y s", &["Saved"]);
    assert_eq!(home.files(UNFINISHED), [""; 0]);
}

#[test]
fn work_on_a_given_review_asks_about_edits_to_that_file() {
    let home = Home::new();
    let [source, review] = source_and_review(&home, "mine.json");
    let open = || home.open_wide(&[&source, "--review", &review]);
    shows(&mut open(), "n", &["2 of 2 decided"]);
    home.replace_in("mine.json", "failure", "broken");
    shows(&mut open(), "", &["mine.json has changed"]);
    shows(&mut open(), "enter", &["1 of 2 decided", "broken"]);
    shows(&mut open(), "n s", &["Saved"]);
    has(&home.text("out/send.patch.json"), &["broken"]);
    assert_eq!(home.files(UNFINISHED), ["set-aside"]);
}

#[test]
fn work_on_a_given_review_is_resumed_without_naming_that_again() {
    let home = Home::new();
    let [source, review] = source_and_review(&home, "mine.json");
    home.open_wide(&[&source, "--review", &review]).press("n");
    // A review of another tool in its place has no bearing on this work.
    home.put(
        "mine.json",
        &json!({"version": 1, "capability": "post", "rejected": ["output.success"]}),
    );
    shows(
        &mut home.open_wide(&[&source]),
        "",
        &["2 of 2 decided", "✓ Route on success"],
    );
    home.remove("mine.json");
    shows(
        &mut home.open_wide(&[&source]),
        "s",
        &["Saved", "send.patch.json"],
    );
}

#[test]
fn work_on_a_given_review_is_saved_over_it_unless_a_folder_is_given() {
    for (is_folder_given, patch) in [
        (false, "mine/mail.patch.json"),
        (true, "out/send.patch.json"),
    ] {
        let home = Home::new();
        let [source, review] = source_and_review(&home, "mine/mail.review.json");
        home.open_as_given(&[&source, "--review", &review])
            .press("n");
        let out = home.path("out");
        let args: &[&str] = if is_folder_given {
            &["--out-dir", &out]
        } else {
            &[]
        };
        home.open_start(args).press("enter s y");
        has(&home.text(patch), &["failure"]);
    }
}

#[test]
fn the_start_screen_resumes_into_the_folder_that_the_work_was_going_to() {
    let (home, tool) = (Home::new(), paged("send"));
    home.review(&tool).press("y");
    shows(&mut home.open_start(&[]), "enter y s", &["Saved"]);
    assert_eq!(home.files("out"), ["send.patch.json", "send.review.json"]);

    home.review(&tool).press("g n");
    let mut start = home.open_start(&["--out-dir", &home.path("other")]);
    shows(&mut start, "enter s", &["Saved"]);
    assert_eq!(
        rejected_in(&home, "other/send.review.json"),
        json!(["output.success"])
    );
    assert_eq!(home.files(UNFINISHED), [""; 0]);
}

#[test]
fn a_source_id_that_is_given_on_resuming_is_kept() {
    let home = Home::new();
    let source = home.put("source.json", &paged("send"));
    home.open_wide(&[&source]).press("y");
    let mut screen = home.open_wide(&[&source, "--source-id", "mail.main"]);
    lacks(&screen.press("y").screen(), &["Another wrapwright"]);
    shows(&mut screen, "s", &["Saved"]);
    assert_eq!(home.get("out/send.review.json")["source_id"], "mail.main");
}

#[test]
fn work_does_not_take_a_file_name_that_another_tool_has_got_meanwhile() {
    let home = Home::new();
    let [source, review] = source_and_review(&home, "mine.json");
    home.open_wide(&[&source, "--review", &review]).press("n");
    home.open_wide(&[&home.put("other.json", &plain("send"))])
        .press("y s");
    shows(
        &mut home.open_wide(&[&source]),
        "s",
        &["Saved", "send~2.patch.json"],
    );
}

#[test]
fn work_stays_with_its_saved_review_while_that_has_a_mistake() {
    let (home, tool) = (Home::new(), paged("send"));
    home.review(&tool).press("y y s g n");
    let saved = home.text("out/send.review.json");
    home.replace_in("out/send.review.json", "\"has_more\"}", "\"\"}");
    shows(&mut home.review(&tool), "g j n", &[REJECTED]);
    home.write("out/send.review.json", saved);
    shows(&mut home.review(&tool), "s", &["Saved"]);
    assert_eq!(home.files("out"), ["send.patch.json", "send.review.json"]);
}

#[test]
fn a_sample_at_the_limit_of_nesting_is_kept_saved_and_read_back() {
    let mut rows = json!(0);
    for _ in 0..126 {
        rows = json!([rows]);
    }
    let result = json!({"content": [], "structuredContent": {"success": true, "message": "m", "rows": rows}});
    let (home, tool) = (Home::new(), plain("send"));
    let source = home.put("source.json", &tool);
    let mut screen = home.open_wide(&[&source, "--result", &home.put("deep.json", &result)]);
    shows(&mut screen, "y t g p", &["✓ result"]);
    drop(screen);
    shows(&mut home.review(&tool), "s", &["Saved"]);
    has(&home.text("out/send.samples.jsonl"), &["\"rows\""]);
    home.run(&["check", &source, "out"]).exits(0);
}
