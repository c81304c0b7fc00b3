//! A server or a client that fails costs one call, and no more.

use serde_json::json;

use super::*;

#[test]
fn a_fault_of_the_server_ends_in_error_and_the_next_call_works() {
    let faults = [
        ("refuse", "Not today", 1),
        ("die", "out of cheese", 2),
        ("hang", "within 1 s", 2),
    ];
    for (fault, words, starts) in faults {
        let stage = Stage::new();
        stage.review(
            "search",
            json!({"timeout_seconds": 1, "on_error": {"outcome": "not_found"}}),
        );
        let mut client = stage.serve(&[]);
        has(
            error_message(&client.call("search", query(fault))),
            &[words],
        );
        stage.review("search", json!({}));
        client.tools();
        assert_eq!(outcome(&client.call("search", query("a"))), "ok", "{fault}");
        assert_eq!(stage.received("start").len(), starts, "{fault}");
    }
}

#[test]
fn retry_repeats_a_fault_and_never_a_result() {
    let stage = Stage::new();
    stage.review("search", json!({"retry": 2}));
    let mut client = stage.serve(&[]);
    let calls = || stage.received("tools/call").len();
    assert_eq!(outcome(&client.call("search", query("die once"))), "ok");
    assert_eq!(calls(), 2);
    error_message(&client.call("search", query("refuse")));
    assert_eq!(calls(), 2 + 3);
    stage.answer(json!({"content": [{"type": "text", "text": "Busy."}], "isError": true}));
    assert_eq!(error_message(&client.call("search", query("a"))), "Busy.");
    assert_eq!(calls(), 2 + 3 + 1);
}

#[test]
fn a_call_that_waits_or_times_out_holds_up_no_other_and_ends_none() {
    let stage = Stage::new();
    stage.review("other", json!({"timeout_seconds": 1}));
    let mut client = stage.serve(&[]);
    let patient = client.start_call("search", query("hold"));
    assert_eq!(outcome(&client.call("search", query("a"))), "ok");
    has(
        error_message(&client.call("other", query("hold"))),
        &["within 1 s"],
    );
    client.call("search", query("release"));
    assert_eq!(outcome(&client.answer_to(patient)), "ok");
    client.call("search", query("a"));
    assert_eq!(stage.received("start").len(), 1);
}

#[test]
fn what_is_no_request_gets_the_protocols_error_and_the_server_goes_on() {
    let stage = Stage::new();
    let mut client = stage.serve(&[]);
    let oversized = json!({"jsonrpc": "2.0", "id": "big", "method": "ping", "params": {"x": "x".repeat(17 << 20)}});
    let too_deep = format!(
        r#"{{"jsonrpc":"2.0","id":"deep","method":"ping","params":{}"#,
        "[".repeat(5000)
    );
    let cases = [
        ("not JSON".to_owned(), json!(null), -32700),
        (too_deep, json!("deep"), -32700),
        ("[]".to_owned(), json!(null), -32600),
        (r#"{"id": "bare"}"#.to_owned(), json!("bare"), -32600),
        (oversized.to_string(), json!("big"), -32600),
        (
            r#"{"jsonrpc": "2.0", "id": "odd", "method": "dance"}"#.to_owned(),
            json!("odd"),
            -32601,
        ),
        (
            r#"{"jsonrpc": "2.0", "id": "n", "method": "tools/call", "params": {"name": 1}}"#
                .to_owned(),
            json!("n"),
            -32602,
        ),
    ];
    for (line, id, code) in cases {
        client.write_line(&line);
        let answer = client.wait_until(|_| true);
        assert_eq!(
            (answer.get("id"), &answer["error"]["code"]),
            (Some(&id), &json!(code))
        );
    }
    assert_eq!(outcome(&client.call("search", query("a"))), "ok");
}

#[test]
fn a_flood_of_calls_is_refused_past_the_limit_until_places_are_free() {
    let stage = Stage::new();
    let mut client = stage.serve(&[]);
    let held: Vec<u64> = (0..1024)
        .map(|_| client.start_call("search", query("hold")))
        .collect();
    let refused = client.call("search", query("a"));
    has(
        refused["error"]["message"].as_str().unwrap(),
        &["1024 calls"],
    );
    stage.wait_for("tools/call", 1024);
    client.write(json!({"method": "notifications/cancelled", "params": {"requestId": held[0]}}));
    stage.wait_for("notifications/cancelled", 1);
    assert_eq!(outcome(&client.call("search", query("release"))), "ok");
    assert_eq!(outcome(&client.answer_to(held[1023])), "ok");
}

#[test]
fn the_server_is_shut_down_when_the_client_leaves_in_the_middle_of_a_call() {
    let stage = Stage::new();
    let mut client = stage.serve(&[]);
    client.start_call("search", query("hold"));
    stage.wait_for("tools/call", 1);
    assert_eq!(client.leave(), Some(0));
    assert_eq!(stage.received("end").len(), 1);
}

#[test]
fn a_mistake_in_the_arguments_is_reported_before_the_server_is_started() {
    let stage = Stage::new();
    stage
        .run(&["--review", "wrapers", "--pass-through"])
        .exits(2)
        .stderr_has(&["wrapers: cannot be read"]);
    stage
        .run(&["--record", "tools.json"])
        .exits(2)
        .stderr_has(&["other than recorded calls"]);
    stage
        .run(&["--http", "0.0.0.0:0"])
        .exits(2)
        .stderr_has(&["WRAPWRIGHT_SERVE_TOKEN"]);
    stage
        .home
        .run(&["serve", "tools.json", "--review", "wrappers"])
        .exits(2)
        .stderr_has(&["-- COMMAND"]);
    assert_eq!(stage.received("start"), Vec::<Value>::new());
}

#[test]
fn a_small_call_is_answered_while_a_large_result_is_parsed() {
    let stage = Stage::new();
    let outputs = json!([{"source": "parsed", "as": "rows", "limit": 1}]);
    stage.review(
        "search",
        json!({"parse": {"source": "text", "as": "yaml"}, "outputs": outputs}),
    );
    let text = "- name: teapot\n  price: 24\n".repeat(100_000);
    stage.answer(json!({"content": [{"type": "text", "text": text}], "structuredContent": {"success": true}}));
    let mut client = stage.serve(&[]);
    let large = client.start_call("search", query("a"));
    // The server sends this refusal after the large result.
    let small = client.start_call("search", query("refuse"));
    assert_eq!(client.wait_until(|_| true)["id"], small);
    assert_eq!(outcome(&client.answer_to(large)), "ok");
}

#[test]
fn a_slow_tool_does_not_get_a_healthy_server_restarted() {
    let stage = Stage::new();
    stage.review("other", json!({"timeout_seconds": 1}));
    let mut client = stage.serve(&[]);
    error_message(&client.call("other", query("hold")));
    stage.wait_for("ping", 1);
    let patient = client.start_call("search", query("hold"));
    error_message(&client.call("other", query("hold")));
    client.call("search", query("release"));
    assert_eq!(outcome(&client.answer_to(patient)), "ok");
    assert_eq!(stage.received("start").len(), 1);
}

#[cfg(unix)]
#[test]
fn a_death_is_noticed_while_a_child_of_the_server_holds_its_output() {
    let stage = Stage::new();
    let mut client = stage.serve(&[]);
    let answer = client.call("search", query("die and leave a child"));
    has(error_message(&answer), &["exited"]);
    assert_eq!(outcome(&client.call("search", query("a"))), "ok");
}
