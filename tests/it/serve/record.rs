//! `--record`.

use serde_json::json;

use super::*;
use crate::support::text_result;

fn recorded(stage: &Stage) -> Vec<Value> {
    let text = stage.home.text("calls.jsonl");
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn listed_with_its_calls(stage: &Stage) -> Value {
    let words = [
        "list",
        "tools.json",
        "--tool",
        "search",
        "--result",
        "calls.jsonl",
        "--json",
    ];
    stage.home.run(&words).json()
}

#[test]
fn the_servers_own_calls_are_recorded_without_secrets_and_can_be_learned_from() {
    let stage = Stage::new();
    stage.review(
        "search",
        json!({"name": "find", "inputs": {"limit": {"pin": 5}}}),
    );
    stage.answer(json!({"content": [{"type": "text", "text": r#"{"key": "open-sesame-42", "was": "hunter2-hunter2"}"#}]}));
    let mut command = stage.command(&["--pass-through", "--record", "calls.jsonl"]);
    command.env("SHOP_API_KEY", "open-sesame-42");
    let mut client = StdioClient::start(command, WITH_SESSIONS);
    client.call("find", query("a"));
    let answer = client.call(
        "other",
        json!({"query": "b", "password": "hunter2-hunter2", "passphrase": "x9!z"}),
    );
    has(&answer.to_string(), &["open-sesame-42"]);

    let calls = recorded(&stage);
    assert_eq!(
        (&calls[0]["tool"], &calls[0]["arguments"]),
        (&json!("search"), &json!({"query": "a", "limit": 5}))
    );
    lacks(&stage.home.text("calls.jsonl"), &["open-sesame-42"]);
    lacks(&calls[1].to_string(), &["hunter2", "x9!z"]);
    let hints = stage.home.run(&[
        "hints",
        "tools.json",
        "--tool",
        "other",
        "--result",
        "calls.jsonl",
        "--json",
    ]);
    assert_eq!(hints.json()["proposals"]["parse"]["as"], "json");
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let metadata = std::fs::metadata(stage.home.path("calls.jsonl")).unwrap();
        assert_eq!(metadata.permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_full_recording_keeps_the_newest_and_the_rare_calls_and_counts_all() {
    let stage = Stage::of_text(
        json!({"parse": {"source": "text", "as": "json"}, "outputs": [{"source": "parsed", "as": "rows"}]}),
    );
    let mut number = 0;
    for (text, calls) in [
        ("The shop has moved", 1),
        (r#"{"error": "locked"}"#, 30),
        ("[1]", 150),
        ("[2]", 150),
    ] {
        stage.answer(text_result(text));
        let mut client = stage.serve(&["--record", "calls.jsonl"]);
        for _ in 0..calls {
            number += 1;
            client.call("search", query(&number.to_string()));
        }
    }
    let calls = recorded(&stage);
    let count = |key: &str| calls.iter().filter(|call| call[key] == true).count();
    assert!(calls.len() <= 200, "{}", calls.len());
    assert_eq!((count("unexpected"), count("hidden_failure")), (1, 20));
    let last = calls.last().unwrap();
    assert_eq!(
        (&last["arguments"], &last["wrapper"], &last["outcome"]),
        (&query("331"), &json!("search"), &json!("ok"))
    );
    assert!(last["time"].as_str().unwrap().ends_with('Z'));

    let listed = listed_with_its_calls(&stage);
    assert_eq!(
        [
            &listed["calls"],
            &listed["hidden_failures"],
            &listed["bytes"]
        ],
        [331, 30, 18 + 30 * 19 + 300 * 3]
    );
}

#[test]
fn a_busy_wrapper_does_not_push_out_the_calls_of_a_quiet_one() {
    let stage = Stage::of_text(json!({}));
    stage.review("quiet", json!({"version": 4, "capability": "search", "name": "quiet", "runs_on": "serve", "outputs": [{"source": "text"}]}));
    stage.answer(text_result("fine"));
    let mut client = stage.serve(&["--record", "calls.jsonl"]);
    for name in ["quiet"].into_iter().chain(["search"; 210]) {
        client.call(name, query("a"));
    }
    let calls = recorded(&stage);
    assert!(calls.len() < 200, "{}", calls.len());
    assert_eq!(calls[0]["wrapper"], "quiet");
}

#[test]
fn a_cancelled_call_is_counted() {
    let stage = Stage::of_text(json!({}));
    let mut client = stage.serve(&["--record", "calls.jsonl"]);
    let id = client.start_call("search", query("hold"));
    stage.wait_for("tools/call", 1);
    client.write(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    let call = poll(|| recorded(&stage).pop()).unwrap();
    assert_eq!(call["outcome"], "error");
}

#[test]
fn a_call_without_a_result_or_with_a_huge_one_is_counted_at_once() {
    let stage = Stage::of_text(json!({}));
    stage.answer(text_result(&"x".repeat(9 << 20)));
    let mut client = stage.serve(&["--record", "calls.jsonl"]);
    client.call("search", query("die"));
    client.call("search", query("a"));
    let outcomes = Value::from_iter(recorded(&stage).iter().map(|call| call["outcome"].clone()));
    assert_eq!(outcomes, json!(["error", "ok"]));
    let listed = listed_with_its_calls(&stage);
    assert_eq!(listed["calls"], 2);
    assert!(listed["bytes"].as_u64() > Some(9 << 20), "{listed}");
}

#[test]
fn an_unexpected_result_is_logged_without_its_data_and_without_flooding() {
    let stage = Stage::of_text(
        json!({"parse": {"source": "text", "as": "json"}, "outputs": [{"source": "parsed", "as": "rows"}]}),
    );
    stage.answer(text_result("The shop has moved"));
    let mut client = stage.serve(&[]);
    (0..30).for_each(|_| _ = client.call("search", query("a")));
    assert_eq!(
        client
            .log()
            .matches("search had an unexpected result")
            .count(),
        2
    );
    has(&client.log(), &["10 times so far"]);
    lacks(&client.log(), &["moved"]);
}

#[test]
fn half_a_line_that_an_earlier_run_left_is_removed() {
    let stage = Stage::new();
    let whole = json!({"tool": "search", "arguments": {}, "result": {"content": []}});
    stage
        .home
        .write("calls.jsonl", format!("{whole}\n{{\"tool\":\"sea"));
    stage
        .serve(&["--record", "calls.jsonl"])
        .call("search", query("a"));
    assert_eq!(recorded(&stage).len(), 2);
}
