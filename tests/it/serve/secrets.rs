//! Secrets stay out of failures, progress, logs and recordings, and change nothing else.

use serde_json::json;

use super::*;

const KEY: &str = "open/sesame&\"42\"";

fn serve_with(stage: &Stage, variable: &str, value: &str, options: &[&str]) -> StdioClient {
    let mut command = stage.command(options);
    command.env(variable, value);
    StdioClient::start(command, WITH_SESSIONS)
}

fn failure(text: &str) -> Value {
    json!({"content": [{"type": "text", "text": text}], "isError": true})
}

#[test]
fn a_failure_hides_the_servers_key_before_it_is_cut_short() {
    let stage = Stage::new();
    stage.review("search", json!({"outputs": [{"source": "text"}]}));
    let mut client = serve_with(&stage, "SHOP_API_KEY", KEY, &["--pass-through"]);
    let padding = "-".repeat(1992);
    stage.answer(failure(&format!("{padding}open%2Fsesame%26%2242%22")));
    let wrapped = client.call("search", query("a"));
    assert_eq!(error_message(&wrapped), format!("{padding}[hidden]"));
    let passed_through = client.call("other", query("a"));
    lacks(&format!("{wrapped}{passed_through}"), &["open", "sesame"]);
}

#[test]
fn a_pinned_key_reaches_only_the_server() {
    let stage = Stage::new();
    let mut tool = plain("search");
    tool["inputSchema"]["properties"]["api_key"] = json!({"type": "string"});
    stage.list(json!([tool]));
    stage.review("search", json!({"inputs": {"api_key": {"pin": KEY}}}));
    stage.answer(failure(&json!({"error": KEY}).to_string()));
    let mut client = stage.serve(&["--record", "calls.jsonl"]);
    let params =
        json!({"name": "search", "arguments": query("quote"), "_meta": {"progressToken": 1}});
    let seen = [
        client.ask("tools/call", params),
        client.next("notifications/progress"),
        client.next("notifications/message"),
        client.call("search", query("a")),
    ];
    let tried = stage.home.run(&[
        "try",
        "tools.json",
        "--review",
        "wrappers/search.review.json",
        "--result",
        "result.json",
    ]);
    poll(|| client.log().contains("got {").then_some(())).unwrap();
    let written = [client.log(), stage.home.text("calls.jsonl"), tried.out];
    for text in seen.iter().map(Value::to_string).chain(written) {
        has(&text, &["[hidden]"]);
        lacks(&text, &["sesame"]);
    }
    let sent = stage.received("tools/call");
    assert_eq!(sent[0]["params"]["arguments"]["api_key"], KEY);
}

#[test]
fn a_pinned_key_that_no_longer_fits_is_not_quoted() {
    let stage = Stage::new();
    let long_key = format!("sk-{}", "sesame".repeat(20));
    stage.review("search", json!({"inputs": {"limit": {"pin": long_key}}}));
    let review = "wrappers/search.review.json";
    for ran in [
        stage.run(&[]),
        stage.home.run(&["check", "tools.json", review]),
        stage
            .home
            .run(&["export", "tools.json", "--review", review]),
    ] {
        has(&(ran.out.clone() + &ran.err), &["limit"]);
        lacks(&(ran.out + &ran.err), &["sesame"]);
    }
}

#[test]
fn an_ordinary_key_is_recorded_as_it_is() {
    let stage = Stage::new();
    let mut client = stage.serve(&["--pass-through", "--record", "calls.jsonl"]);
    let arguments = json!({"issue_key": "SHOP-123", "key": "message"});
    client.call("other", arguments.clone());
    lacks(&stage.home.text("calls.jsonl"), &["[hidden]"]);
    assert_eq!(stage.home.get("calls.jsonl")["arguments"], arguments);
}

#[test]
fn a_password_that_is_a_word_of_the_schema_is_no_drift() {
    let stage = Stage::new();
    let engines = json!({"type": "string", "enum": ["postgres", "cassandra"]});
    let tool = tool(
        "search",
        json!({"engine": engines, "cassandra": {"type": "string"}}),
    );
    let reviewed = json!({
        "outcomes": ["ok", "error"], "input_schema": tool["inputSchema"], "output_schema": tool["outputSchema"],
    });
    stage.list(json!([tool]));
    stage.review("search", json!({"rules": null, "reviewed": reviewed}));
    for word in ["postgres", "cassandra"] {
        stage
            .answer(json!({"content": [], "structuredContent": {"engine": word, "cassandra": ""}}));
        let mut client = serve_with(&stage, "POSTGRES_PASSWORD", word, &[]);
        let answer = client.call("search", query("a"));
        assert_eq!(
            answer["result"]["structuredContent"]["output"]["engine"],
            word
        );
    }
}

#[test]
fn a_tool_that_is_passed_through_is_listed_without_secrets() {
    let stage = Stage::new();
    let schema = json!({"type": "object", "properties": {"key": {"default": KEY}}});
    stage.list(json!([{"name": "other", "description": KEY, "inputSchema": schema}]));
    let listed = serve_with(&stage, "SHOP_API_KEY", KEY, &["--pass-through"]).tools();
    assert_eq!(listed[0]["description"], "[hidden]");
    assert_eq!(listed[0]["inputSchema"]["properties"]["key"], json!({}));
}

#[test]
fn a_failure_hides_a_key_that_is_a_default_or_that_the_caller_gave() {
    for (input, arguments) in [
        (json!({"default": KEY}), json!({"q": "a"})),
        (json!({"rename": "k"}), json!({"q": "a", "k": KEY})),
    ] {
        let stage = Stage::new();
        let mut tool = plain("search");
        tool["inputSchema"]["properties"] = json!({"q": {}, "api_key": {"type": "string"}});
        tool["inputSchema"]["required"] = json!([]);
        stage.list(json!([tool]));
        stage.review("search", json!({"inputs": {"api_key": input}}));
        stage.answer(failure(&format!("bad key {KEY}")));
        let answer = stage.serve(&[]).call("search", arguments);
        assert_eq!(error_message(&answer), "bad key [hidden]");
    }
}
