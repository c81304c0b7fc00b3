//! Teaching a format on the screen: templates by example, and the options of other formats.

use serde_json::json;

use crate::support::*;

const JOBS: &str = "Jobs today:\nAda fired 3 tall vases\nBo fired 12 cups\nCy is away\n2 results";

#[test]
fn a_template_is_typed_over_a_line_and_other_lines_are_settled_with_a_key() {
    let home = Home::new();
    let mut screen = home.review_texts(&[JOBS]);
    choose(screen.press("p"), "Teach it by example");
    shows(
        &mut screen,
        "who tab tab count tab end what",
        &[
            "{who} fired {count} {what}",
            "tall vases",
            "No template fits 3 lines",
        ],
    );
    shows(&mut screen, "enter", &["Line 1 does not fit: Jobs today:"]);
    shows(&mut screen, "s", &["Line 4 does not fit: Cy is away"]);
    shows(
        &mut screen,
        "t who tab tab state enter",
        &["Line 5 does not fit"],
    );
    shows(&mut screen, "s y s", &["Saved"]);
    let parse = &home.get("out/t.review.json")["parse"];
    assert_eq!(
        parse["templates"],
        json!(["{who} fired {count} {what}", "{who} is {state}"])
    );
    let output =
        home.answer_to("Jobs today:\nDi fired 7 jugs\nEd is ill\n14 results")["output"].take();
    let records = json!([{"who": "Di", "count": 7, "what": "jugs"}, {"who": "Ed", "state": "ill"}]);
    assert_eq!(output.as_object().unwrap().values().next(), Some(&records));
    assert_eq!(home.answer_to("The kiln broke")["outcome"], "error");
}

#[test]
fn a_line_that_says_the_list_was_cut_is_offered_as_a_note_first() {
    let home = Home::new();
    let mut screen = home.review_texts(&["{a} é1 x\n{a} é2 y\n... and 9 more"]);
    choose(screen.press("p"), "Teach it by example");
    shows(&mut screen, "tab backspace tab name", &["{{a}} {_} {name}"]);
    shows(
        &mut screen,
        "enter",
        &["Line 3 does not fit", "▸n  Make it a note"],
    );
    shows(
        &mut screen,
        "enter",
        &["!... and 9 more", "+ data · ! note"],
    );
    shows(&mut screen, "u", &["Undone", "?... and 9 more"]);
}

#[test]
fn a_pattern_shows_its_records_or_its_fault_while_it_is_typed() {
    let home = Home::new();
    let mut screen = home.review_texts(&["see #12 and #345"]);
    choose(screen.press("p"), "Write a regular expression");
    shows(&mut screen, r"#(?P<id>\d+", &["unclosed group"]);
    shows(&mut screen, ") enter y s", &["Saved", "see #12 and #345"]);
    has(
        &home.answer_to("#7")["output"].to_string(),
        &[r#"[{"id":"7"}]"#],
    );
}

#[test]
fn jq_reaches_the_rows_inside_a_string() {
    let home = Home::new();
    let mut screen = home.review_texts(&["<rows>a:b\n1:2\n3:4</rows>"]);
    choose(screen.press("p"), "Type jq that gives the text");
    screen.press(r#"ltrimstr("<rows>")|rtrimstr("</rows>") enter"#);
    choose(
        choose(&mut screen, "text as CSV").press("p"),
        "The character between",
    );
    shows(&mut screen, "backspace : enter y s", &["Saved"]);
    has(
        &home.answer_to("<rows>x:y\n5:6</rows>")["output"].to_string(),
        &[r#"[{"x":"5","y":"6"}]"#],
    );
}
