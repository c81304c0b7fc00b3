//! Saved samples: keeping them on the screen, and replaying them in `check`.

use serde_json::{Value, json};
use wrapwright::Headless;

use crate::support::{Home, has, lacks, mock_mcp, plain, setting, shows, tool};

const SAMPLES: &str = "out/send.samples.jsonl";

fn call(query: &str, success: bool) -> Value {
    let result = json!({"structuredContent": {"success": success, "message": "private words"}});
    json!({"tool": "send", "arguments": {"query": query}, "result": result})
}

fn with_two_calls(home: &Home) -> Headless {
    let calls = format!("{}\n{}\n", call("good", true), call("bad", false));
    let (source, calls) = (
        home.put("source.json", &plain("send")),
        home.write("calls.jsonl", calls),
    );
    home.open_wide(&[&source, "--result", &calls])
}

/// A saved wrapper of `send`, with the sample `good` named and the sample `bad` not.
fn saved() -> Home {
    let home = Home::new();
    shows(
        &mut with_two_calls(&home),
        "y t n enter s",
        &["Saved", "holds real data"],
    );
    home
}

#[test]
fn only_a_named_sample_is_saved_and_it_stays_out_of_the_review() {
    let home = saved();
    let line = home.get(SAMPLES);
    assert_eq!(line["arguments"], json!({"query": "good"}));
    assert_eq!(
        line["expect"],
        json!({"outcome": "success", "output": {"message": "private words", "success": true}})
    );
    lacks(&home.text("out/send.review.json"), &["private words"]);
    home.run(&["check", "source.json", "out"])
        .exits(0)
        .stdout_has(&["(1 sample)"]);
}

#[test]
fn all_samples_outlast_the_screen_and_only_their_owner_can_read_them() {
    let home = Home::new();
    with_two_calls(&home).press("y t n enter");
    shows(&mut home.review(&plain("send")), "", &["✓ good", "  bad"]);
    #[cfg(unix)]
    for name in home.files("data/unfinished") {
        use std::os::unix::fs::PermissionsExt;
        let metadata = std::fs::metadata(home.path(&format!("data/unfinished/{name}"))).unwrap();
        assert_eq!(metadata.permissions().mode() & 0o077, 0, "{name}");
    }
}

#[test]
fn a_second_enter_after_naming_does_nothing() {
    let home = Home::new();
    lacks(
        &with_two_calls(&home).press("y t n enter enter").screen(),
        &["editor"],
    );
}

#[test]
fn an_edit_that_changes_an_answer_is_shown_before_it_is_saved() {
    let home = saved();
    let mut screen = home.review(&plain("send"));
    shows(
        &mut screen,
        "o g j n s",
        &[
            "expect the new answer of 1 sample?",
            "- output.message: \"private words\"",
        ],
    );
    screen.press("n");
    has(&home.get(SAMPLES)["expect"].to_string(), &["private words"]);
    shows(&mut screen, "s y", &["Saved"]);
    assert_eq!(
        home.get(SAMPLES)["expect"]["output"],
        json!({"success": true})
    );
}

#[test]
fn check_names_the_difference_and_accept_takes_it() {
    let home = saved();
    home.replace_in(
        "out/send.review.json",
        r#""outcome": "success""#,
        r#""outcome": "sent""#,
    );
    let check = |options: &[&str]| home.run(&[&["check", "source.json", "out"], options].concat());
    check(&[])
        .exits(1)
        .stdout_has(&["outcome was success, and is now sent"]);
    check(&["--accept"])
        .exits(0)
        .stderr_has(&["outcome was success, and is now sent"]);
    check(&[]).exits(0);
    assert_eq!(home.get(SAMPLES)["expect"]["outcome"], "sent");
}

#[test]
fn accept_records_the_schemas_and_keeps_the_comments() {
    let home = Home::new();
    let described = tool(
        "send",
        json!({"id": {"type": "string", "description": "A \"b\"\n\u{1b}\\"}}),
    );
    home.put("source.json", &described);
    home.write(
        "send.review.json",
        "// ours\n{\"version\": 3, \"capability\": \"send\"}",
    );
    let check = |options: &[&str]| {
        home.run(&[&["check", "source.json", "send.review.json"], options].concat())
    };
    check(&[])
        .exits(0)
        .stderr_has(&["does not record the tool's schemas"]);
    check(&["--accept"]).exits(0);
    let written = home.text("send.review.json");
    let review: Value = serde_json::from_str(written.strip_prefix("// ours").unwrap()).unwrap();
    assert_eq!(
        review["reviewed"]["output_schema"],
        described["outputSchema"]
    );
    assert_eq!(check(&[]).exits(0).err, "");
}

#[test]
fn a_damaged_file_is_named_with_its_line_and_never_overwritten() {
    let home = saved();
    let damaged = home.text(SAMPLES) + "{\"tool\": \"send\"}\n";
    home.write(SAMPLES, &damaged);
    home.run(&["check", "source.json", "out"])
        .exits(2)
        .stderr_has(&["send.samples.jsonl: line 2"]);
    let mut screen = home.review(&plain("send"));
    shows(&mut screen, "", &["line 2", "1 of 1 decided"]);
    shows(&mut screen, "g x s", &["Saved", "is damaged"]);
    assert_eq!(home.text(SAMPLES), damaged);
}

#[test]
fn a_live_check_calls_only_a_tool_that_claims_to_be_read_only() {
    let (home, server) = (Home::new(), mock_mcp());
    let mut screen = home.open_wide(&["--tool", "echo", "--", &server, "usual"]);
    screen.press("y C hello enter y").wait().press("p s");
    let live = ["check", "--live", "out", "--", &server, "usual"];
    home.run(&live).exits(0).stdout_has(&["1 called again"]);
    // The call goes through the wrapper's inputs, so a later pin holds.
    let review = home.get("out/echo.review.json");
    let mut pinned = review.clone();
    pinned["inputs"] = json!({"text": {"pin": "no"}});
    home.put("out/echo.review.json", &pinned);
    home.run(&live).exits(1).stdout_has(&["is now failure"]);
    home.put("out/echo.review.json", &review);
    // The mock fails on this word, while the recorded result stays a success.
    home.replace_in(
        "out/echo.samples.jsonl",
        r#""text":"hello"}"#,
        r#""text":"no"}"#,
    );
    home.run(&live)
        .exits(1)
        .stdout_has(&["when the tool is called", "is now failure"]);

    let mut screen = home.open_wide(&["--tool", "list_pots", "--", &server, "texts"]);
    screen.press("C top enter y").wait().press("p esc y y y s");
    let file = "out/list_pots.review.json";
    let live = ["check", "--live", "--json", file, "--", &server, "texts"];
    let nothing_called = home.run(&live);
    nothing_called.exits(1).stderr_has(&["read_only"]);
    assert_eq!(nothing_called.json()["called"], 0);
    has(&nothing_called.json()["skipped"].to_string(), &["top"]);
    let mut review = home.get(file);
    review["read_only"] = true.into();
    home.put(file, &review);
    assert_eq!(home.run(&live).exits(0).json()["called"], 1);
}

#[test]
fn a_live_try_calls_the_tool_with_the_input() {
    let home = Home::new();
    let rule =
        json!({"source": "output.success", "cases": [{"equals": false, "outcome": "failure"}]});
    home.put(
        "r.json",
        &json!({"version": 3, "capability": "echo", "runs_on": "serve", "rules": [rule]}),
    );
    home.put("input.json", &json!({"text": "hello"}));
    let ran = home.run(&[
        "try",
        "--live",
        "--json",
        "--review",
        "r.json",
        "--input",
        "input.json",
        "--",
        &mock_mcp(),
        "usual",
    ]);
    assert_eq!(ran.exits(0).json()["output"]["echo"], "hello");
}

#[test]
fn json_in_a_result_string_is_returned_as_data() {
    let home = Home::new();
    let text = r#"[{"id": 1}, {"id": 2}]"#;
    let result =
        json!({"content": [{"type": "text", "text": text}], "structuredContent": {"result": text}});
    let source = home.put(
        "source.json",
        &tool("ask", json!({"result": {"type": "string"}})),
    );
    let mut screen = home.open_wide(&[&source, "--result", &home.put("r.json", &result)]);
    shows(&mut screen, "y y y s", &["Saved"]);
    let ran = home.run(&[
        "try",
        &source,
        "--review",
        "out/ask.review.json",
        "--result",
        "r.json",
        "--json",
    ]);
    assert_eq!(
        ran.json()["output"],
        json!({"result": [{"id": 1}, {"id": 2}]})
    );
}

#[test]
fn an_action_is_found_by_its_words_and_run() {
    let home = Home::new();
    let mut screen = home.review(&plain("send"));
    shows(&mut screen, "? swap", &["▸x       Swap the outcomes"]);
    shows(&mut screen, "enter", &["true → failure"]);
}

#[test]
fn passing_a_tool_on_leaves_the_samples_of_its_wrapper_alone() {
    let home = saved();
    let before = home.text(SAMPLES);
    let mut screen = home.review(&plain("send"));
    shows(setting(&mut screen, "Results"), "s", &["Saved"]);
    assert_eq!(home.get("out/send.review.json")["unchanged"], true);
    assert_eq!(home.text(SAMPLES), before);
    home.run(&["check", "source.json", "out"]).exits(0);
    drop(screen);
    shows(&mut home.review(&plain("send")), "", &["saved"]);
}

#[test]
fn a_misspelt_key_of_an_expected_answer_is_refused() {
    let home = saved();
    home.replace_in(SAMPLES, r#""output":"#, r#""ouput":"#);
    home.run(&["check", "source.json", "out"])
        .exits(2)
        .stderr_has(&["line 1: expect: is not an answer"]);
}

#[test]
fn a_hidden_secret_is_not_sent_to_the_tool() {
    let (home, server) = (Home::new(), mock_mcp());
    let call =
        json!({"tool": "echo", "arguments": {"text": "[hidden]"}, "result": {"content": []}});
    let calls = home.put("calls.jsonl", &call);
    let mut screen =
        home.open_wide(&["--tool", "echo", "--result", &calls, "--", &server, "usual"]);
    shows(&mut screen, "t C enter", &["a secret that was hidden"]);
}
