//! What a wrapper expects of a result, as a person sees and changes it on the screen.

use serde_json::{Value, json};
use wrapwright::Headless;

use crate::support::*;

const REVIEW: &str = "out/t.review.json";
const POTS: &str = r#"[{"id": 1, "glaze": "ash"}, {"id": 2, "glaze": "salt", "lid": true}]"#;

/// Parses the first sample as its hint says, and returns all of the data.
fn returning_the_data(home: &Home, texts: &[&str]) -> Headless {
    let mut screen = home.review_texts(texts);
    shows(&mut screen, "y y", &["ready to save"]);
    screen
}

fn notes(home: &Home, text: &str) -> Value {
    home.answer_to(text)["notes"].take()
}

#[test]
fn saving_records_what_the_samples_show() {
    let home = Home::new();
    shows(&mut returning_the_data(&home, &[POTS]), "s", &["Saved"]);
    let review = home.get(REVIEW);
    assert_eq!(review["version"], 4);
    assert_eq!(review["seen"]["parsed[].glaze"], "string");
    assert_eq!(review["optional"], json!(["parsed[].lid"]));
    assert_eq!(
        home.answer_to(r#"{"message": "Bad credentials"}"#)["outcome"],
        "error"
    );
    has(
        &notes(&home, r#"[{"id": 1, "finish": "ash"}]"#).to_string(),
        &["parsed[].glaze"],
    );
}

#[test]
fn one_key_marks_a_field_optional() {
    let home = Home::new();
    let mut screen = returning_the_data(&home, &[POTS]);
    shows(
        &mut screen,
        "o / glaze enter",
        &["Every good sample has it"],
    );
    shows(&mut screen, "~", &["parsed[].glaze is optional"]);
    shows(&mut screen, "s", &["Saved"]);
    assert_eq!(notes(&home, r#"[{"id": 1}]"#), Value::Null);
}

#[test]
fn one_key_makes_a_line_a_note_then_skips_it_then_reads_it_again() {
    let home = Home::new();
    let text = "| id | glaze |\n|---|---|\n| 1 | ash |\n| 2 | salt |\n\nShowing 2 of 90 rows";
    let mut screen = returning_the_data(&home, &[text]);
    shows(&mut screen, "s", &["+| 1 | ash |", "!Showing 2 of 90 rows"]);
    assert_eq!(notes(&home, text), json!(["Showing 2 of 90 rows"]));
    shows(
        &mut screen,
        "V G V",
        &["×Showing 2 of 90 rows", "no caller sees them"],
    );
    shows(&mut screen, "s", &["Saved"]);
    assert_eq!(notes(&home, &text.replace("90", "7")), Value::Null);
    shows(
        &mut screen,
        "V",
        &["!Showing 2 of 90 rows", "no longer skipped"],
    );
}

#[test]
fn a_new_sample_that_breaks_the_promise_is_an_error_until_it_is_named() {
    let home = Home::new();
    let mut screen = returning_the_data(&home, &[r#"{"id": 1, "glaze": "ash"}"#]);
    shows(&mut screen, "s", &["Saved"]);
    drop(screen);
    let other = r#"{"shelf": 4}"#;
    let mut screen = home.review_texts(&[other]);
    shows(
        &mut screen,
        "s",
        &["Locked", "Unexpected: q0", "The wrapper expected"],
    );
    shows(&mut screen, "y ok enter", &["ready"]);
    shows(&mut screen, "s", &["Saved"]);
    assert_eq!(home.answer_to(other)["outcome"], "ok");
}

#[test]
fn a_failed_sample_is_caught_by_its_status_and_not_by_its_wording() {
    let home = Home::new();
    let mut screen = home.review_texts(&[
        r#"{"status": "done", "message": "Fired"}"#,
        r#"{"status": "refused", "message": "The kiln is full"}"#,
    ]);
    shows(
        &mut screen,
        "y t G n failure enter",
        &["▸parsed.status is \"refused\" → failure"],
    );
}

#[test]
fn a_case_that_only_lets_a_text_through_does_not_excuse_it_from_parsing() {
    let home = Home::new();
    let rule = json!({"source": "text", "cases": [{"starts_with": "id,", "outcome": null}], "otherwise": "failure"});
    home.put("source.json", &text_tool("t"));
    home.put(
        "out/t.review.json",
        &json!({"version": 4, "capability": "t", "runs_on": "serve", "rules": [rule],
        "parse": {"source": "text", "as": "csv"}, "outputs": [{"source": "parsed"}]}),
    );
    assert_eq!(home.answer_to("id,name\n1,mug")["outcome"], "ok");
    assert_eq!(home.answer_to("id,name\n1,mug,jug")["outcome"], "error");
}
