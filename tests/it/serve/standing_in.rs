//! What a client keeps when `serve` takes a server's place.

use serde_json::json;

use super::*;

const MAP: &str = "shop://map";

fn refusal_code(client: &mut StdioClient, method: &str, params: Value) -> Value {
    client.ask(method, params)["error"]["code"].clone()
}

#[test]
fn a_pattern_hides_tools_from_pass_through_but_no_wrapper() {
    let stage = Stage::new();
    stage.list(json!([plain("search"), plain("set_price"), plain("other")]));
    let mut client = stage.serve(&["--pass-through", "--hide", "se*", "--hide", "othe"]);
    assert_eq!(client.names(), ["search", "other"]);
    assert_eq!(
        client.call("set_price", query("a"))["error"]["code"],
        -32602
    );
    has(&client.log(), &["--hide othe matches no tool"]);
}

#[test]
fn only_what_is_named_is_passed_on() {
    let stage = Stage::new();
    let mut client = stage.serve(&["--pass", "prompts"]);
    let greeting = client.greeting["result"].clone();
    assert_eq!(
        greeting["capabilities"]["prompts"],
        json!({"listChanged": true})
    );
    assert_eq!(greeting["capabilities"].get("resources"), None);
    assert_eq!(greeting.get("instructions"), None);
    let argument = json!({"name": "aisle", "value": "t"});
    for (method, params) in [
        ("resources/read", json!({"uri": MAP})),
        ("resources/subscribe", json!({"uri": MAP})),
        (
            "completion/complete",
            json!({"ref": {"type": "ref/resource", "uri": MAP}, "argument": argument}),
        ),
    ] {
        assert_eq!(refusal_code(&mut client, method, params), -32601);
        assert!(stage.received(method).is_empty());
    }
    let greeting = stage.serve(&["--pass", "instructions"]).greeting.clone();
    assert_eq!(greeting["result"]["instructions"], "Be kind.");
}

#[test]
fn resources_and_prompts_and_their_news_pass_between_any_revisions() {
    for server in [WITH_SESSIONS, NEWEST] {
        for revision in [WITH_SESSIONS, NEWEST] {
            let stage = Stage::of_revision(server);
            let command = stage.command(&["--pass", "resources,prompts"]);
            let mut client = StdioClient::start(command, revision);
            reads_resources_and_prompts(&mut client);
            if revision == NEWEST {
                let wanted = json!({"promptsListChanged": true, "resourcesListChanged": true, "resourceSubscriptions": [MAP]});
                client.send("subscriptions/listen", json!({"notifications": wanted}));
            } else {
                client.ask("resources/subscribe", json!({"uri": MAP}));
            }
            match server {
                NEWEST => stage.wait_for("subscriptions/listen", 2),
                _ => stage.wait_for("resources/subscribe", 1),
            }
            client.call("search", query("announce the rest"));
            assert_eq!(
                client.next("notifications/resources/updated")["params"]["uri"],
                MAP
            );
            client.next("notifications/resources/list_changed");
            client.next("notifications/prompts/list_changed");
        }
    }
}

fn reads_resources_and_prompts(client: &mut StdioClient) {
    let completion = json!({"ref": {"type": "ref/prompt", "name": "greet"}, "argument": {"name": "a", "value": "t"}});
    for (method, params, expected) in [
        ("resources/list", json!({}), MAP),
        ("resources/templates/list", json!({}), "shop://{aisle}"),
        ("resources/read", json!({"uri": MAP}), "two aisles"),
        (
            "resources/read",
            json!({"uri": "shop://safe"}),
            "No such resource",
        ),
        ("prompts/list", json!({}), "greet"),
        ("prompts/get", json!({"name": "greet"}), "Say hello."),
        ("completion/complete", completion, "teapots"),
    ] {
        has(&client.ask(method, params).to_string(), &[expected]);
    }
}

#[test]
fn a_subscription_outlives_a_restart_of_the_server_until_the_client_ends_it() {
    let stage = Stage::new();
    let mut client = stage.serve(&["--pass", "resources"]);
    client.ask("resources/subscribe", json!({"uri": MAP}));
    client.call("search", query("die"));
    client.call("search", query("a"));
    stage.wait_for("resources/subscribe", 2);

    client.ask("resources/unsubscribe", json!({"uri": MAP}));
    stage.wait_for("resources/unsubscribe", 1);
    client.call("search", query("announce the rest"));
    client.next("notifications/resources/list_changed");
    lacks(&json!(client.unread).to_string(), &["updated", "prompts"]);
}

#[test]
fn a_wrapper_has_its_tools_title_and_a_guard_that_comes_later() {
    let stage = Stage::new();
    let mut tool = plain("search");
    tool["annotations"] = json!({"readOnlyHint": true});
    tool["icons"] = "not a list".into();
    stage.list(json!([tool]));
    let mut client = stage.serve(&[]);
    assert_eq!(client.tools()[0].get("icons"), None);

    let later = json!({
        "title": "Search", "icons": [{"src": "data:,"}],
        "_meta": {"anthropic/requiresUserInteraction": true},
        "annotations": {"readOnlyHint": false, "destructiveHint": true},
    });
    json_patch::merge(&mut tool, &later);
    stage.list(json!([tool]));
    client.call("search", query("announce"));
    client.next("notifications/tools/list_changed");
    let listed = client.tools().remove(0);
    for (key, value) in later.as_object().unwrap() {
        assert_eq!(&listed[key], value, "{key}");
    }
    let newest = StdioClient::start(stage.command(&[]), NEWEST).tools();
    assert_eq!(newest[0]["_meta"], later["_meta"]);
}

#[test]
fn without_structured_content_the_answer_is_text_and_nothing_is_lost() {
    let stage = Stage::new();
    let image = json!({"type": "image", "data": "aGk=", "mimeType": "image/png"});
    let structured = json!({"success": true, "message": "A chart."});
    stage.answer(json!({"content": [image], "structuredContent": structured}));
    let mut client = stage.serve(&["--pass-through", "--no-structured-content"]);
    lacks(&json!(client.tools()).to_string(), &["outputSchema"]);
    for name in ["search", "other"] {
        let result = client.call(name, query("a"))["result"].clone();
        assert_eq!(result.get("structuredContent"), None);
        assert!(result["content"].as_array().unwrap().contains(&image));
        has(&result.to_string(), &["A chart."]);
    }
}

#[test]
fn names_and_patterns_that_clients_refuse_are_named() {
    let stage = Stage::new();
    let inputs = json!({"filter[name]": {"type": "string", "pattern": "^\\p{L}+$"}});
    let mut odd = plain("search");
    odd["inputSchema"] = json!({"type": "object", "properties": inputs});
    stage.list(json!([odd, {"name": "other", "inputSchema": odd["inputSchema"]}]));
    let ran = stage.run(&["--pass-through"]);
    ran.stderr_has(&[
        r#"search: some clients refuse the input name "filter[name]""#,
        "other: some clients refuse the input name",
        "other: some clients refuse the pattern",
    ]);
    lacks(&ran.err, &["search: some clients refuse the pattern"]);
    let checked = stage.home.run(&["check", "tools.json", "wrappers"]);
    checked.exits(0).stderr_has(&["refuse the input name"]);
}

#[test]
fn a_tool_whose_review_is_removed_is_not_passed_through() {
    let stage = Stage::new();
    let mut client = stage.serve(&["--pass-through"]);
    assert_eq!(client.names(), ["search", "other"]);
    stage.home.remove("wrappers/search.review.json");
    assert_eq!(client.names(), ["other"]);
    has(&client.log(), &["the file is gone"]);
    stage.review("search", json!({}));
    assert_eq!(client.names(), ["search", "other"]);
}

#[test]
fn a_client_is_told_why_serve_cannot_start() {
    let stage = Stage::new();
    stage.list(json!([paged("search")]));
    let mut no_server = Command::new(PROGRAM);
    no_server.args(["serve", "--pass-through", "--", "no-such-program"]);
    for (mut command, reason) in [
        (stage.command(&[]), "has_more"),
        (stage.command(&["--review", "missing"]), "Check the path"),
        (no_server, "Check the command"),
    ] {
        // A file has the request ready however slowly the test runs.
        let params = client::initialize_params(WITH_SESSIONS);
        let hello = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params});
        let input = std::fs::File::open(stage.home.put("hello.json", &hello)).unwrap();
        let ran = command
            .envs(stage.home.variables())
            .stdin(input)
            .output()
            .unwrap();
        assert!(!ran.status.success());
        let answer: Value = serde_json::from_slice(&ran.stdout).unwrap();
        has(answer["error"]["message"].as_str().unwrap(), &[reason]);
    }
}
