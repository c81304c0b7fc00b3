//! No sample, and no decision about one, is lost between a file, the screen and the data folder.

use serde_json::{Value, json};
use wrapwright::Headless;

use crate::support::*;

const SAMPLES: &str = "out/t.samples.jsonl";

fn review() -> Value {
    json!({"version": 4, "capability": "t", "runs_on": "serve", "outputs": [{"source": "text"}]})
}

fn test_line(text: &str) -> Value {
    json!({"tool": "t", "why": format!("about {text}"), "arguments": {"query": text}, "result": text_result(text), "expect": {"outcome": "ok"}})
}

/// A wrapper with the tests `mug` and `jug`.
fn saved() -> Home {
    let home = Home::new();
    home.put("source.json", &text_tool("t"));
    home.put("out/t.review.json", &review());
    home.write(
        SAMPLES,
        format!(
            "{}\n// Of the kiln.\n{}\n",
            test_line("mug"),
            test_line("jug")
        ),
    );
    home
}

fn open(home: &Home) -> Headless {
    home.open_wide(&[&home.path("source.json")])
}

#[test]
fn saving_keeps_the_comments_and_the_order_of_the_file() {
    let home = saved();
    shows(&mut home.review_texts(&["vase"]), "s y", &["Saved"]);
    let text = home.text(SAMPLES);
    let places =
        ["about mug", "// Of the kiln.", "about jug", "vase"].map(|word| text.find(word).unwrap());
    assert!(places.is_sorted(), "{text}");
}

#[test]
fn a_review_from_elsewhere_gets_the_tests_of_the_wrapper_that_it_replaces() {
    let home = saved();
    let other = home.put("other/t.review.json", &review());
    home.write("other/t.samples.jsonl", test_line("vase").to_string());
    let mut screen = home.open_wide(&[&home.path("source.json"), "--review", &other]);
    shows(&mut screen, "s y", &["Saved"]);
    has(&home.text(SAMPLES), &["mug", "jug", "vase"]);
}

#[test]
fn a_removed_test_stays_removed_and_a_change_to_the_file_arrives_the_next_day() {
    let home = saved();
    open(&home).press("t d");
    let mut jug = test_line("jug");
    jug["why"] = "a new reason".into();
    jug["expect"]["outcome"] = "failure".into();
    home.write(SAMPLES, format!("{}\n{jug}\n", test_line("mug")));
    let mut screen = open(&home);
    shows(&mut screen, "s", &["expect the new answer of 1 sample?"]);
    shows(&mut screen, "y", &["Saved"]);
    assert_eq!(home.get(SAMPLES)["why"], "a new reason");
}

#[test]
fn spare_samples_come_back_beside_work_that_never_had_them() {
    let home = saved();
    shows(&mut home.review_texts(&["vase"]), "s", &["Saved"]);
    let renamed = home.put("renamed.json", &text_tool("t"));
    std::fs::remove_file(home.path("source.json")).unwrap();
    shows(&mut home.open_wide(&[&renamed]), "T t", &["q0"]);
}

#[test]
fn a_removed_spare_sample_stays_removed() {
    let home = saved();
    shows(&mut home.review_texts(&["vase"]), "s", &["Saved"]);
    lacks(&open(&home).press("t j j d").screen(), &["q0"]);
    lacks(&open(&home).press("t").screen(), &["q0"]);
}

#[test]
fn passing_on_and_wrapping_again_keeps_the_tests() {
    let home = saved();
    home.put("source.json", &json!([text_tool("t"), text_tool("u")]));
    let mut screen = home.open_wide(&[&home.path("source.json"), "--result", &home.path(SAMPLES)]);
    shows(&mut screen, "p S y", &["Saved"]);
    shows(&mut screen, "space enter F s", &["Saved"]);
    has(&home.text(SAMPLES), &["about mug", "about jug"]);
}

#[test]
fn saved_samples_that_are_given_as_results_keep_their_outcomes_and_keys() {
    let home = Home::new();
    let source = home.put("source.json", &text_tool("t"));
    let tests = home.put("tests.jsonl", &test_line("mug"));
    shows(
        &mut home.open_wide(&[&source, "--result", &tests]),
        "F s",
        &["Saved"],
    );
    assert_eq!(home.get(SAMPLES)["why"], "about mug");
}
