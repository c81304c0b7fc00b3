//! Unfinished work in the data folder.

use serde_json::json;

use crate::support::*;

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
