//! Files as this format's first release wrote them. They must open for ever: add others, never edit these.

use crate::support::*;

const FORMAT_3: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/format-3");

#[test]
fn saved_files_of_format_3_pass_their_samples_and_build_the_same_patch() {
    let home = stored_project(FORMAT_3, &["out"]);
    home.run(&["check", "tools.json", "out"])
        .exits(0)
        .stdout_has(&["get_pot.review.json", "list_pots.review.json (1 sample)"]);
    let exported = home.run(&[
        "export",
        "tools.json",
        "--review",
        "out/list_pots.review.json",
    ]);
    assert_eq!(exported.exits(0).out, home.text("out/list_pots.patch.json"));
}

#[test]
fn unfinished_work_of_format_3_keeps_its_marks() {
    let home = stored_project(FORMAT_3, &["out", "unfinished"]);
    shows(
        &mut home.open_wide(&[&home.path("tools.json")]),
        "",
        &["2 wrapped · 1 passed on · 1 hidden", "2 of 3 saved"],
    );
}
