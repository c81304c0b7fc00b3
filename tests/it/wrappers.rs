//! Several wrappers for one tool.

use serde_json::json;

use crate::support::*;

#[test]
fn each_wrapper_has_its_own_row_decisions_and_files() {
    let home = Home::new();
    let tools = json!([plain("send"), plain("zip")]);
    let mut screen = home.review(&tools);
    shows(
        &mut screen,
        "enter y O quietly enter",
        &["send › quietly", "0 of 1 decided"],
    );
    shows(&mut screen, "n u", &["send › quietly", "0 of 1 decided"]);
    let list = screen.press("n esc").screen();
    let row = |label| list.rfind(label).unwrap();
    assert!(row("  send  ") < row("▸ send › quietly") && row("▸ send › quietly") < row(" zip "));

    // Both are unfinished, and come back as they were left.
    let mut screen = home.review(&tools);
    shows(
        &mut screen,
        "/ quietly enter",
        &["send › quietly", "✗ No route on success"],
    );
    shows(&mut screen, "S", &["Save 2 wrappers", "send › quietly"]);
    screen.press("y");
    assert_eq!(
        home.get("out/quietly.review.json")["rejected"],
        json!(["output.success"])
    );
    assert_eq!(
        home.get("out/send.review.json")["rules"][0]["source"],
        "output.success"
    );
    assert_eq!(home.files(UNFINISHED), [""; 0]);

    shows(
        &mut home.review(&tools),
        "",
        &["send › quietly", "2 of 3 saved"],
    );
    home.run(&["check", "source.json", "out"])
        .exits(0)
        .stdout_has(&["quietly.review.json", "send.review.json"]);
}

#[test]
fn two_wrappers_of_one_server_never_get_one_name() {
    let home = Home::new();
    let mut screen = home.review(&json!([plain("send"), plain("zip")]));
    shows(
        &mut screen,
        "O send enter",
        &["a wrapper of send is named send already"],
    );
    shows(
        &mut screen,
        "ctrl-u zip",
        &["a wrapper of zip is named zip already"],
    );
    shows(&mut screen, "ctrl-u ../x enter", &["expected 1 to 64 of"]);
    shows(
        &mut screen,
        "ctrl-u again enter y R",
        &["send › again", "0 of 1 decided"],
    );
    shows(
        &mut screen,
        "G d",
        &["is named send already", "send › again"],
    );
    shows(&mut screen, "e send", &["is named send already"]);
}

#[test]
fn another_wrapper_starts_with_the_samples_in_view() {
    let home = Home::new();
    let mut screen = home.open_tool("run_sql", Some("[{'id': 1}]"));
    shows(
        &mut screen,
        "g y O ids enter",
        &["run_sql › ids", "○ Parse text as Python?"],
    );
    shows(
        &mut home.open_start(&[]),
        "",
        &["Unfinished", "run_sql › ids"],
    );
}
