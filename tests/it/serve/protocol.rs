//! A wrapper swallows nothing of the protocol.

use super::*;

const VIEW: &str = "shop://map";

fn demand_to_sign_in(stage: &Stage) -> Value {
    let address = json!({"mode": "url", "elicitationId": "e1", "url": "https://shop.test/in", "message": "Sign in."});
    let error = json!({"code": -32042, "message": "Not yet.", "data": {"elicitations": [address]}});
    let done =
        json!({"method": "notifications/elicitation/complete", "params": {"elicitationId": "e1"}});
    stage
        .home
        .put("script.json", &json!([{"error": error}, done]));
    error
}

#[test]
fn a_demand_to_open_an_address_arrives_once_and_so_does_its_end() {
    let stage = Stage::new();
    stage.review("search", json!({"retry": 3}));
    let error = demand_to_sign_in(&stage);
    let mut client = stage.serve(&[]);
    assert_eq!(client.call("search", query("script"))["error"], error);
    assert_eq!(
        client.next("notifications/elicitation/complete")["params"]["elicitationId"],
        "e1"
    );
    assert_eq!(stage.received("tools/call").len(), 1);
}

#[test]
fn a_client_of_the_newest_revision_is_asked_to_open_the_address_or_else_told_it() {
    let stage = Stage::new();
    demand_to_sign_in(&stage);
    let mut client = StdioClient::start(stage.command(&[]), NEWEST);
    has(
        error_message(&client.call("search", query("script"))),
        &["Sign in. https://shop.test/in"],
    );

    let can = json!({"io.modelcontextprotocol/clientCapabilities": {"elicitation": {"url": {}}}});
    let mut call = json!({"name": "search", "arguments": query("script"), "_meta": can});
    let asked = client.ask("tools/call", call.clone());
    assert_eq!(
        asked["result"]["inputRequests"]["address-0"]["params"]["url"],
        "https://shop.test/in"
    );
    call["inputResponses"] = json!({"address-0": {"action": "decline"}});
    has(
        error_message(&client.ask("tools/call", call)),
        &["https://shop.test/in"],
    );
}

#[test]
fn the_server_learns_of_apps_and_a_tools_view_can_be_read() {
    let stage = Stage::new();
    let mut tool = plain("search");
    tool["_meta"] = json!({"ui": {"resourceUri": VIEW}});
    stage.list(json!([tool]));
    let mut client = stage.serve(&[]);
    let told = &stage.received("initialize")[0]["params"]["capabilities"];
    assert_eq!(
        told["extensions"],
        json!({"io.modelcontextprotocol/ui": {}})
    );
    assert_eq!(
        client.greeting["result"]["capabilities"]["resources"],
        json!({})
    );
    assert_eq!(
        client.ask("resources/list", json!({}))["result"]["resources"],
        json!([])
    );
    has(
        &client
            .ask("resources/read", json!({"uri": VIEW}))
            .to_string(),
        &["two aisles"],
    );
    has(
        &client
            .ask("resources/read", json!({"uri": "shop://till"}))
            .to_string(),
        &["--pass resources"],
    );
}

#[test]
fn a_link_can_be_read_once_a_result_has_it() {
    let stage = Stage::of_text(json!({}));
    stage.answer(json!({"content": [{"type": "resource_link", "uri": VIEW, "name": "map"}]}));
    let mut client = stage.serve(&[]);
    has(
        &client
            .ask("resources/read", json!({"uri": VIEW}))
            .to_string(),
        &["--pass resources"],
    );
    client.call("search", query("a"));
    has(
        &client
            .ask("resources/read", json!({"uri": VIEW}))
            .to_string(),
        &["two aisles"],
    );
}

#[test]
fn meta_unknown_blocks_and_texts_for_the_person_follow_the_answer() {
    let stage = Stage::of_text(json!({}));
    let for_the_person =
        json!({"type": "text", "text": "door code", "annotations": {"audience": ["user"]}});
    let unknown = json!({"type": "chart", "bars": [3]});
    let blocks = json!([{"type": "text", "text": "booked"}, for_the_person, unknown]);
    stage.answer(json!({"content": blocks, "_meta": {"shop/trace": 7}}));
    let mut client = stage.serve(&["--pass-through"]);
    let as_text = json!({"type": "text", "text": unknown.to_string()});
    for tool in ["search", "other"] {
        let result = client.call(tool, query("a"))["result"].take();
        let blocks = result["content"].as_array().unwrap();
        assert!(
            blocks.contains(&for_the_person) && blocks.contains(&as_text),
            "{result}"
        );
        assert_eq!(result["_meta"], json!({"shop/trace": 7}));
        lacks(&result["structuredContent"].to_string(), &["door code"]);
    }
}

#[test]
fn a_tool_that_needs_tasks_is_left_out_with_a_reason() {
    let stage = Stage::new();
    let mut tools = [plain("search"), plain("other"), plain("third")];
    for (tool, support) in tools.iter_mut().zip(["required", "required", "optional"]) {
        tool["execution"] = json!({"taskSupport": support});
    }
    stage.list(json!(tools));
    let mut client = stage.serve(&["--pass-through"]);
    assert_eq!(client.names(), ["third"]);
    has(
        &client.log(),
        &[
            "search: it runs only as a task",
            "other: it runs only as a task",
        ],
    );
}

#[test]
fn hiding_a_reviewed_tool_is_warned_of() {
    let stage = Stage::new();
    let mut client = stage.serve(&["--pass-through", "--hide", "*"]);
    assert_eq!(client.names(), ["search"]);
    has(&client.log(), &["--hide leaves search in"]);
}
