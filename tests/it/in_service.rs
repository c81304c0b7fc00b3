//! From recorded use to a wrapper, and back when the tool's results change.

use serde_json::{Value, json};
use wrapwright::Headless;

use crate::support::*;

const REVIEW: &str = "out/t.review.json";
const SAMPLES: &str = "out/t.samples.jsonl";

fn call(tool: &str, text: &str) -> Value {
    json!({"tool": tool, "arguments": {"query": text.len().to_string()}, "result": text_result(text)})
}

fn write_calls(home: &Home, file: &str, calls: &[Value]) {
    home.write(
        file,
        Vec::from_iter(calls.iter().map(Value::to_string)).join("\n"),
    );
}

/// Two issues, whose second and third fields have these names.
fn issues(state: &str, title: &str) -> String {
    json!({"issues": [{"id": 1, state: "open", title: "Crack"}, {"id": 2, state: "shut", title: "Glaze"}]}).to_string()
}

/// A saved wrapper of `t` with these outputs, which has seen the issues.
fn saved_with(outputs: Value) -> Home {
    let home = Home::new();
    home.put("source.json", &text_tool("t"));
    let parse = json!({"source": "text", "as": "json"});
    home.put(REVIEW, &json!({"version": 4, "capability": "t", "runs_on": "serve", "parse": parse, "outputs": outputs}));
    let mut sample = call("t", &issues("state", "title"));
    sample["expect"] = json!({"outcome": "ok"});
    sample["why"] = "a comment".into();
    write_calls(&home, SAMPLES, &[sample]);
    home.run(&["check", "source.json", "out", "--accept"])
        .exits(0);
    home
}

fn open_titles(filter: &str) -> Value {
    json!([{"source": "parsed.issues", "jq": filter, "each": [{"source": "item.id"}, {"source": "item.title"}]}])
}

fn replay(home: &Home) -> Ran {
    home.run(&["check", "source.json", "out", "--result", "calls.jsonl"])
}

fn after_the_change(home: &Home, text: &str) -> Headless {
    let screen = home.review_texts(&[text]);
    replay(home).exits(1);
    screen
}

#[test]
fn tools_are_listed_by_what_a_wrapper_would_gain() {
    let home = Home::new();
    home.put(
        "source.json",
        &json!(["a_small", "b_unused", "c_large"].map(text_tool)),
    );
    let calls = [
        call("a_small", "fine"),
        call("c_large", &"clay ".repeat(9000)),
        call("c_large", "Error: no such pot"),
    ];
    write_calls(&home, "calls.jsonl", &calls);
    let listed = home.run(&["list", "source.json", "--result", "calls.jsonl", "--json"]);
    let row = |line| {
        let row: Value = serde_json::from_str(line).unwrap();
        json!([
            row["name"],
            row["calls"],
            row["hidden_failures"],
            row["bytes"].as_u64() > Some(45_000)
        ])
    };
    assert_eq!(
        Value::from_iter(listed.out.lines().map(row)),
        json!([
            ["c_large", 2, 1, true],
            ["a_small", 1, 0, false],
            ["b_unused", 0, 0, false]
        ])
    );
    let screen = home
        .open_wide(&[
            &home.path("source.json"),
            "--result",
            &home.path("calls.jsonl"),
        ])
        .screen();
    assert!(screen.find("c_large") < screen.find("a_small"), "{screen}");
}

#[test]
fn a_recording_is_replayed_by_check_and_answered_by_try() {
    let home = saved_with(json!([{"source": "parsed.issues"}]));
    let mut calls = vec![
        call("t", &issues("state", "title")),
        call("another", "Moved"),
    ];
    write_calls(&home, "calls.jsonl", &calls);
    replay(&home).exits(0);
    calls.push(call("t", "Moved"));
    calls[2]["wrapper"] = "its_old_name".into();
    write_calls(&home, "calls.jsonl", &calls);
    replay(&home).exits(1);
    let tried = home.run(&[
        "try",
        "source.json",
        "--review",
        REVIEW,
        "--result",
        "calls.jsonl",
        "--json",
    ]);
    let outcomes = tried
        .out
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["outcome"].take());
    assert_eq!(Value::from_iter(outcomes), json!(["ok", "error"]));
}

#[test]
fn renamed_fields_are_followed_and_callers_see_no_change() {
    let whole = json!([{"source": "parsed.issues"}]);
    for outputs in [
        open_titles(r#"map(select(.state == "open"))"#),
        whole,
        json!([{"source": "parsed", "as": "all"}]),
    ] {
        let home = saved_with(outputs.clone());
        let before = home.answer_to(&issues("state", "title"));
        let changed = issues("status", "summary");
        let mut screen = after_the_change(&home, &changed);
        shows(&mut screen, "", &["Is state now status?"]);
        shows(&mut screen, "y", &["Is title now summary?"]);
        shows(&mut screen, "y s", &["Saved"]);
        assert_eq!(home.answer_to(&changed), before, "{outputs}");
        let aside = home
            .files("data/unfinished")
            .into_iter()
            .find(|name| name.contains(".outdated."));
        has(
            &home.text(&format!("data/unfinished/{}", aside.unwrap())),
            &["a comment"],
        );
        replay(&home).exits(0);
    }
}

#[test]
fn a_rename_is_found_although_another_new_result_lacks_the_field() {
    let home = saved_with(open_titles("reverse"));
    let sparse =
        r#"{"issues": [{"id": 3, "state": "open"}, {"id": 4, "state": "open", "title": "Lid"}]}"#;
    let screen = home.review_texts(&[sparse, &issues("state", "summary")]);
    has(&screen.screen(), &["Is title now summary?"]);
}

#[test]
fn a_list_that_is_kept_whole_may_have_nulls_after_a_rename() {
    let home = saved_with(json!([{"source": "parsed.issues"}]));
    let mut screen = after_the_change(&home, &issues("status", "title"));
    shows(&mut screen, "y s", &["Saved"]);
    let answer =
        home.answer_to(r#"{"issues": [null, {"id": 1, "status": "open", "title": "Lid"}]}"#);
    assert_eq!(
        answer["output"]["issues"],
        json!([null, {"id": 1, "state": "open", "title": "Lid"}])
    );
}

#[test]
fn a_field_that_only_a_rule_or_the_paging_reads_is_missed_when_it_is_renamed() {
    for reader in [
        json!({"rules": [{"source": "parsed.next", "cases": [{"equals": "none", "outcome": "last"}]}]}),
        json!({"pages": {"items": "parsed.rows", "by": "cursor", "input": "query", "cursor": "parsed.next", "max": 1}}),
    ] {
        let home = Home::new();
        home.put("source.json", &text_tool("t"));
        let mut review = json!({
            "version": 4, "capability": "t", "runs_on": "serve", "parse": {"source": "text", "as": "json"},
            "outputs": [{"source": "parsed.rows"}],
            "seen": {"parsed": ["object"], "parsed.rows": ["array"], "parsed.next": ["string"]},
        });
        json_patch::merge(&mut review, &reader);
        home.put(REVIEW, &review);
        write_calls(&home, "calls.jsonl", &[call("t", r#"{"rows": [1]}"#)]);
        replay(&home).exits(0);
        let renamed = r#"{"rows": [1], "after": "a"}"#;
        write_calls(&home, "calls.jsonl", &[call("t", renamed)]);
        has(&replay(&home).exits(1).out, &["parsed.next"]);
    }
}

#[test]
fn a_wrapper_is_not_held_to_the_recorded_calls_of_another() {
    let home = saved_with(json!([{"source": "parsed.issues"}]));
    home.put("out/raw.review.json", &json!({"version": 4, "capability": "t", "name": "raw", "runs_on": "serve", "outputs": [{"source": "text"}]}));
    let mut of_the_other = call("t", "Moved");
    of_the_other["wrapper"] = "raw".into();
    write_calls(&home, "calls.jsonl", &[of_the_other]);
    replay(&home).exits(0);
}

#[test]
fn saving_all_does_not_pass_over_an_unexpected_result() {
    let home = saved_with(open_titles(r#"map(select(.state == "open"))"#));
    let mut screen = after_the_change(&home, &issues("status", "title"));
    shows(&mut screen, "S", &["Nothing new to save", "t: 1 open"]);
}

#[test]
fn recorded_calls_from_before_a_rename_count_only_if_the_tool_goes_back() {
    let home = saved_with(open_titles("reverse"));
    let (old, new) = (issues("state", "title"), issues("state", "summary"));
    let mut screen = home.review_texts(&[&old, &new]);
    shows(&mut screen, "y s", &["Saved"]);
    drop(screen);
    replay(&home).exits(0);
    lacks(
        &home.review_texts(&[&old, &new]).screen(),
        &["Is summary now title?"],
    );
    has(
        &home.review_texts(&[&new, &old]).screen(),
        &["Is summary now title?"],
    );
    replay(&home).exits(1);
}

#[test]
fn a_typed_expression_is_opened_for_editing_with_the_new_name() {
    let home = saved_with(open_titles(r#"[.[] | select(.state | startswith("o"))]"#));
    let mut screen = after_the_change(&home, &issues("status", "title"));
    shows(&mut screen, "y", &["select(.status | startswith"]);
    shows(&mut screen, "enter s", &["Saved"]);
    replay(&home).exits(0);
}

#[test]
fn a_field_that_has_gone_can_be_marked_optional() {
    let home = saved_with(open_titles("reverse"));
    let mut screen = after_the_change(&home, r#"{"issues": [{"id": 3, "state": "open"}]}"#);
    shows(&mut screen, "", &["May title be absent?"]);
    shows(&mut screen, "y s", &["Saved"]);
    replay(&home).exits(0);
    has(&home.text(SAMPLES), &["a comment"]);
}

#[test]
fn check_compares_all_that_a_sample_expects() {
    let home = saved_with(json!([{"source": "parsed.issues", "limit": 1}]));
    let mut sample = home.get(SAMPLES);
    for (omitted, status) in [(1, 0), (5, 1)] {
        sample["expect"]["omitted"] = json!({"issues": omitted});
        write_calls(&home, SAMPLES, std::slice::from_ref(&sample));
        home.run(&["check", "source.json", "out"]).exits(status);
    }
}

#[test]
fn samples_are_kept_as_tests_on_a_yes_and_otherwise_in_the_data_folder() {
    let home = Home::new();
    let mut screen = home.review_texts(&["hello there"]);
    shows(
        &mut screen,
        "F s",
        &["Saved", "also keeps the sample as a test"],
    );
    drop(screen);
    assert!(!home.dir().join(SAMPLES).exists());
    let mut screen = home.open_wide(&[&home.path("source.json")]);
    shows(&mut screen, "", &["hello there"]);
    screen.press("s y");
    assert_eq!(
        home.get(SAMPLES)["expect"]["output"],
        json!({"text": "hello there"})
    );
}

fn saved_with_prices() -> Home {
    let home = Home::new();
    let mut screen =
        home.review_texts(&["name,price\nmug,5\njug,24", "name,price\nvase,31\npot,7"]);
    shows(&mut screen, "y y y s y", &["Saved"]);
    home
}

#[test]
fn a_renamed_column_keeps_its_name_and_its_type() {
    let home = saved_with_prices();
    let before = home.answer_to("name,price\ncup,9");
    assert_eq!(before["output"]["rows"][0]["price"], 9);
    let mut screen = after_the_change(&home, "name,cost\ncup,9");
    shows(&mut screen, "", &["Is price now cost?"]);
    shows(&mut screen, "y s", &["Saved"]);
    assert_eq!(home.answer_to("name,cost\ncup,9"), before);
}

#[test]
fn a_new_name_for_an_unexpected_result_is_still_an_error() {
    let home = saved_with(open_titles("reverse"));
    let mut screen = after_the_change(&home, "Quota used up");
    shows(&mut screen, "y quota enter enter", &["quota is an error"]);
    shows(&mut screen, "s", &["Saved"]);
    let answer = home.answer_to("Quota used up");
    assert_eq!(
        json!([answer["outcome"], answer["is_error"], answer["message"]]),
        json!(["quota", true, "Quota used up"])
    );
}

#[test]
fn keeping_the_text_makes_no_failure_of_a_text_in_another_form() {
    let home = Home::new();
    let mut screen = home.review_texts(&["Name: mug\nPrice: 5\nGlaze: ash", "Error: no such pot"]);
    shows(&mut screen, "F s", &["Saved"]);
    assert_eq!(home.answer_to("None by that name yet.")["outcome"], "ok");
    assert_eq!(home.answer_to("Error: too hot")["outcome"], "failure");
}

#[test]
fn two_calls_with_one_result_are_both_there_the_next_day() {
    let home = Home::new();
    shows(&mut home.review_texts(&["none", "none"]), "F s", &["Saved"]);
    shows(
        &mut home.open_wide(&[&home.path("source.json")]),
        "s y",
        &["Saved"],
    );
    has(&home.text(SAMPLES), &["q0", "q1"]);
}

#[test]
fn a_call_that_the_samples_file_has_twice_keeps_both_comments() {
    let home = saved_with(open_titles("reverse"));
    let line = home.text(SAMPLES);
    home.write(
        SAMPLES,
        [line.trim(), &line.replace("a comment", "another word")].join("\n"),
    );
    let mut screen = home.review_texts(&[&issues("state", "title").replace("Crack", "Lid")]);
    shows(&mut screen, "s y", &["Saved"]);
    has(&home.text(SAMPLES), &["a comment", "another word", "Lid"]);
}
