//! Unfinished work in the data folder.

use serde_json::json;

use crate::support::{setting, *};

#[test]
fn work_resumes_is_listed_at_the_start_and_can_begin_afresh() {
    let (home, tool) = (Home::new(), example("search_tickets"));
    home.review(&tool).press("y");
    shows(&mut home.review(&tool), "s", &["1 of 3 decided", "Locked"]);
    let mut start = home.open(&["--config", &home.put("none.json", &json!({}))]);
    shows(&mut start, "", &["Unfinished", "source.json", "Examples"]);
    shows(&mut start, "enter", &["1 of 3 decided", "Resumed"]);
    shows(&mut start, "R", &["0 of 3 decided"]);
    shows(&mut start, "u y y s", &["Saved"]);
    assert!(home.files(UNFINISHED).is_empty());
}

#[test]
fn two_copies_lose_neither_ones_decisions() {
    let (home, tool) = (Home::new(), example("search_tickets"));
    let (mut one, mut other) = (home.review(&tool), home.review(&tool));
    one.press("y");
    shows(&mut other, "j y", &["Another wrapwright", "2 of 3 decided"]);
    shows(&mut one, "j n", &["3 of 3 decided"]);
    let reopened = home.review(&tool).screen();
    has(
        &reopened,
        &[
            "✓ Route on success",
            "✓ Route on data.has_more",
            "✗ Drop data",
        ],
    );
    assert!(!reopened.contains("never reached"));
    shows(&mut one, "u", &["✓ Route on data.has_more", "○ Keep data?"]);
}

#[test]
fn a_damaged_or_newer_file_is_reported_and_left_as_it_is() {
    for (bytes, said) in [
        (r#"{"format": 1, "rev"#, "not valid JSON"),
        (r#"{"format": 5}"#, "a newer wrapwright"),
    ] {
        let (home, tool) = (Home::new(), example("search_tickets"));
        home.review(&tool).press("y");
        let name = format!("{UNFINISHED}/{}", home.files(UNFINISHED)[0]);
        home.write(&name, bytes);
        let mut screen = home.review(&tool);
        shows(&mut screen, "", &[said, "0 of 3 decided"]);
        screen.press("n");
        shows(&mut home.review(&tool), "", &["✗ No route on success"]);
        assert_eq!(home.text(&name), bytes);
    }
}

#[test]
fn a_shelf_that_cannot_be_written_is_reported_and_caught_up_later() {
    let (home, tool) = (Home::new(), example("search_tickets"));
    let obstacle = home.write("data", "a file where the folder should be");
    let mut screen = home.review(&tool);
    shows(
        &mut screen,
        "y",
        &["cannot keep unfinished work", "NOT KEPT", "1 of 3 decided"],
    );
    shows(&mut screen, "q", &["Quit and lose decisions?"]);
    std::fs::remove_file(obstacle).unwrap();
    screen.press("n y");
    shows(&mut home.review(&tool), "", &["2 of 3 decided"]);
}

#[test]
fn unfinished_work_is_joined_with_what_was_saved_meanwhile() {
    let (home, tool) = (Home::new(), example("search_tickets"));
    let (mut one, mut other) = (home.review(&tool), home.review(&tool));
    shows(&mut one, "y y y s", &["Saved"]);
    setting(&mut other, "Name").press("renamed enter");
    shows(
        &mut home.review(&tool),
        "s y g x",
        &["3 of 3 decided", "renamed"],
    );
    home.write(
        "out/search_tickets.review.json",
        home.text("out/search_tickets.review.json")
            .replace("\"done\"", "\"last_page\""),
    );
    shows(
        &mut home.review(&tool),
        "",
        &["true → failure", "→ last_page"],
    );
}
