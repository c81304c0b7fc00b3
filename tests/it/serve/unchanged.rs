//! A review with `"unchanged": true`.

use serde_json::json;

use super::*;

const REVIEW: &str = "wrappers/other.review.json";

fn passing_on(keys: Value) -> Stage {
    let stage = Stage::new();
    let mut review = json!({"version": 3, "capability": "other", "unchanged": true});
    json_patch::merge(&mut review, &keys);
    stage.home.put(REVIEW, &review);
    stage
}

#[test]
fn the_tool_keeps_its_schemas_results_and_errors() {
    let stage = passing_on(json!({}));
    let mut client = stage.serve(&[]);
    assert_eq!(client.tools()[0], plain("other"));
    assert_eq!(
        client.call("other", query("a"))["result"],
        stage.home.get("result.json")
    );
    assert_eq!(
        client.call("other", query("refuse"))["error"]["code"],
        -32000
    );
}

#[test]
fn its_name_description_and_inputs_can_be_changed() {
    let inputs = json!({"limit": {"pin": 5}});
    let stage = passing_on(json!({"name": "few", "description": "Finds five.", "inputs": inputs}));
    let mut client = stage.serve(&[]);
    let listed = client.tools().remove(0);
    assert_eq!(listed["description"], "Finds five.");
    lacks(&listed["inputSchema"].to_string(), &["limit"]);

    let refused = client.call("few", json!({"query": "a", "limit": 50}));
    assert_eq!(refused["result"]["isError"], true);
    assert_eq!(refused["result"].get("structuredContent"), None);
    client.call("few", query("a"));
    let sent = stage.received("tools/call");
    assert_eq!(
        sent[0]["params"]["arguments"],
        json!({"query": "a", "limit": 5})
    );
}

#[test]
fn it_has_nothing_to_decide_and_no_patch() {
    let stage = passing_on(json!({}));
    let run = |words: &[&str]| stage.home.run(words);
    run(&["check", "tools.json", "wrappers"]).exits(0);
    run(&["export", "tools.json", "--review", REVIEW])
        .exits(2)
        .stderr_has(&["no patch"]);
    run(&["export", "tools.json", "--review", "wrappers", "-o", "out"]).exits(0);
    assert_eq!(stage.home.files("out"), ["search.patch.json"]);

    let with_outputs = passing_on(json!({"outputs": [{"source": "output.message"}]}));
    let checked = with_outputs.home.run(&["check", "tools.json", REVIEW]);
    checked
        .exits(2)
        .stderr_has(&["outputs: a tool that is passed on"]);
}

#[test]
fn it_drifts_when_an_input_or_a_field_changes() {
    let tool = plain("other");
    let reviewed = json!({
        "outcomes": ["ok", "error"], "input_schema": tool["inputSchema"], "output_schema": tool["outputSchema"],
    });
    let stage = passing_on(json!({"reviewed": reviewed}));
    for (change, status) in [
        (
            json!({"outputSchema": {"properties": {"has_more": {"type": "boolean"}}}}),
            0,
        ),
        (
            json!({"outputSchema": {"properties": {"message": {"type": "integer"}}}}),
            1,
        ),
        (json!({"inputSchema": {"required": ["query", "limit"]}}), 1),
    ] {
        let mut changed = tool.clone();
        json_patch::merge(&mut changed, &change);
        stage.list(json!([plain("search"), changed]));
        stage
            .home
            .run(&["check", "tools.json", REVIEW])
            .exits(status);
        assert_eq!(stage.serve(&[]).names().len(), 2 - status as usize);
    }
}
