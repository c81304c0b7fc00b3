//! Progress, cancellation and requests for input, between clients and servers of both eras.

use serde_json::json;

use super::*;

const ERAS: [&str; 2] = [WITH_SESSIONS, NEWEST];

fn ada() -> Value {
    json!({"action": "accept", "content": {"name": "Ada"}})
}

fn said(answer: &Value) -> &Value {
    &answer["result"]["structuredContent"]["output"]["message"]
}

/// The request that answers the one question of `asked`.
fn resumed(asked: &Value) -> Value {
    let asked = &asked["result"];
    assert_eq!(asked["resultType"], "input_required", "{asked}");
    let (key, question) = asked["inputRequests"]
        .as_object()
        .unwrap()
        .iter()
        .next()
        .unwrap();
    assert_eq!(question["params"]["message"], "Who?");
    json!({"name": "search", "arguments": query("ask"), "inputResponses": {key: ada()}, "requestState": asked["requestState"]})
}

#[test]
fn progress_comes_in_order_under_the_clients_token_and_before_the_answer() {
    for (server, revision) in ERAS
        .into_iter()
        .flat_map(|server| ERAS.map(|client| (server, client)))
    {
        let stage = Stage::of_revision(server);
        let mut client = StdioClient::start(stage.command(&[]), revision);
        client.call("search", query("progress"));
        assert_eq!(client.unread, Vec::<Value>::new());
        client.ask("tools/call", json!({"name": "search", "arguments": query("progress"), "_meta": {"progressToken": "mine"}}));
        let reported: Vec<&Value> = client
            .unread
            .iter()
            .map(|notice| &notice["params"])
            .collect();
        let expected =
            [1.0, 2.0, 3.0].map(|step| json!({"progressToken": "mine", "progress": step}));
        assert_eq!(reported, expected.each_ref(), "{revision} on {server}");
    }
}

#[test]
fn a_cancelled_call_is_cancelled_at_the_server_under_its_id_there() {
    let stage = Stage::new();
    let mut client = stage.serve(&[]);
    let id = client.start_call("search", query("hold"));
    stage.wait_for("tools/call", 1);
    client.write(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    stage.wait_for("notifications/cancelled", 1);
    let cancelled = stage.received("notifications/cancelled").remove(0);
    assert_eq!(
        cancelled["params"]["requestId"],
        stage.received("tools/call")[0]["id"]
    );
    client.call("search", query("release"));
    assert_eq!(client.unread, Vec::<Value>::new());
}

#[test]
fn a_client_with_a_session_is_asked_by_a_request() {
    for server in ERAS {
        let stage = Stage::of_revision(server);
        let mut client = stage.serve(&[]);
        let call = client.start_call("search", query("ask"));
        let question = client.next("elicitation/create");
        assert_eq!(question["params"]["message"], "Who?");
        client.write(json!({"id": question["id"], "result": ada()}));
        assert_eq!(said(&client.answer_to(call)), "Hello, Ada", "{server}");
    }
}

#[test]
fn the_server_is_told_what_the_client_can_answer_and_no_more() {
    let stage = Stage::new();
    stage.serve(&[]);
    assert_eq!(
        stage.received("initialize")[0]["params"]["capabilities"],
        json!({"elicitation": {}, "extensions": {"io.modelcontextprotocol/ui": {}}})
    );
}

#[test]
fn a_client_without_a_session_is_asked_by_a_result() {
    for (server, calls) in [(WITH_SESSIONS, 1), (NEWEST, 2)] {
        let stage = Stage::of_revision(server);
        let mut client = StdioClient::start(stage.command(&[]), NEWEST);
        let asked = client.call("search", query("ask"));
        assert_eq!(
            said(&client.ask("tools/call", resumed(&asked))),
            "Hello, Ada",
            "{server}"
        );
        assert_eq!(stage.received("tools/call").len(), calls, "{server}");
    }
}

#[test]
fn another_copy_of_serve_can_take_the_answer() {
    for server in ERAS {
        let stage = Stage::of_revision(server);
        let asked = StdioClient::start(stage.command(&[]), NEWEST).call("search", query("ask"));
        let mut other_copy = StdioClient::start(stage.command(&[]), NEWEST);
        assert_eq!(
            said(&other_copy.ask("tools/call", resumed(&asked))),
            "Hello, Ada",
            "{server}"
        );
    }
}
