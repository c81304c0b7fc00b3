//! `--record`.

use serde_json::json;

use super::*;

fn recorded(stage: &Stage) -> Vec<Value> {
    let text = stage.home.text("calls.jsonl");
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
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
fn each_tool_has_a_cap_that_outlasts_a_restart_and_keeps_places_for_errors() {
    let stage = Stage::new();
    let options = ["--pass-through", "--record", "calls.jsonl"];
    for _ in 0..2 {
        let mut client = stage.serve(&options);
        (0..50).for_each(|_| _ = client.call("search", query("a")));
    }
    assert_eq!(recorded(&stage).len(), 80);
    stage.answer(json!({"content": [], "isError": true}));
    let mut client = stage.serve(&options);
    (0..30).for_each(|_| _ = client.call("search", query("a")));
    assert_eq!(recorded(&stage).len(), 100);
    client.call("other", query("a"));
    assert_eq!(recorded(&stage)[100]["tool"], "other");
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
