//! An integer past 64 bits is never rounded: an error names its place.

use serde_json::json;

use crate::http::{Response, serve};
use crate::mock_mcp::{Act, act};
use crate::serve::*;
use crate::support::*;

const LONG: &str = "25000000000000000001";

/// The value's text, with the long integer in place of each string `LONG`.
pub fn with_long(value: serde_json::Value) -> String {
    value.to_string().replace("\"LONG\"", LONG)
}

fn long_result() -> serde_json::Value {
    json!({"content": [], "structuredContent": {"success": true, "ids": [1, "LONG"]}})
}

#[test]
fn serve_refuses_one_in_arguments_and_in_a_result_and_passes_one_in_a_string() {
    let stage = Stage::new();
    stage.home.write("result.json", with_long(long_result()));
    let mut client = stage.serve(&["--pass-through"]);
    for name in ["search", "other"] {
        let params = json!({"name": name, "arguments": {"query": "a", "limit": "LONG"}});
        let call = json!({"jsonrpc": "2.0", "id": 90, "method": "tools/call", "params": params});
        client.write_line(&with_long(call));
        for (answer, place) in [
            (client.answer_to(90), "arguments.limit: is an integer past"),
            (client.call(name, query("raw")), "structuredContent.ids[1]"),
        ] {
            assert_eq!(answer["result"]["isError"], true);
            has(&answer.to_string(), &[place]);
        }
    }
    assert_eq!(stage.received("tools/call").len(), 2);

    let text = json!([{"type": "text", "text": format!("[{LONG}]")}]);
    stage.answer(json!({"content": text}));
    assert_eq!(client.call("other", query(LONG))["result"]["content"], text);
}

#[test]
fn a_server_is_told_of_one_in_the_answer_to_its_question() {
    let stage = Stage::new();
    let mut client = stage.serve(&[]);
    let call = client.start_call("search", query("ask"));
    let id = client.next("elicitation/create")["id"].take();
    let result = json!({"action": "accept", "content": {"name": "LONG"}});
    client.write_line(&with_long(
        json!({"jsonrpc": "2.0", "id": id, "result": result}),
    ));
    client.answer_to(call);
    has(
        &stage.home.text("journal"),
        &["content.name: is an integer past"],
    );
}

#[test]
fn a_server_over_http_may_have_one_in_a_schema_and_not_in_a_result() {
    for (kind, before) in [("application/json", ""), ("text/event-stream", "data: ")] {
        let url = serve(move |request| {
            let Act::Answer(mut answer) = act("usual", &request.body, "") else {
                return Response::Body(202, "text/plain", Vec::new());
            };
            if request.body["method"] == "tools/call" {
                answer["result"] = long_result();
            } else if request.body["method"] == "tools/list" {
                let schema = json!({"type": "object", "properties": {"n": {"maximum": "LONG"}}});
                answer["result"] = json!({"tools": [{"name": "count", "inputSchema": schema}]});
            }
            Response::Body(
                200,
                kind,
                format!("{before}{}\n\n", with_long(answer)).into(),
            )
        });
        let mut command = std::process::Command::new(PROGRAM);
        let home = Home::new();
        command
            .args(["serve", "--pass-through", "--mcp", &url])
            .envs(home.variables());
        let answer = StdioClient::start(command, WITH_SESSIONS).call("count", json!({}));
        has(&answer.to_string(), &["structuredContent.ids[1]"]);
    }
}

#[test]
fn a_file_may_have_one_in_a_schema_and_nowhere_else() {
    let home = Home::new();
    let mut tool = plain("search");
    tool["inputSchema"]["properties"]["limit"]["maximum"] = "LONG".into();
    let mut review = plain_review("search");
    review["reviewed"] = json!({
        "outcomes": ["ok", "error"], "input_schema": tool["inputSchema"], "output_schema": tool["outputSchema"],
    });
    home.write("tools.json", with_long(tool));
    home.write("review.json", with_long(review.clone()));
    home.run(&["check", "tools.json", "review.json"]).exits(0);

    review["inputs"] = json!({"limit": {"pin": "LONG"}});
    home.write("pinned.json", with_long(review));
    home.write("input.json", with_long(json!({"limit": "LONG"})));
    home.write("long.json", with_long(long_result()));
    home.put("result.json", &json!({"content": []}));
    for (files, place) in [
        (
            "--review pinned.json --result result.json",
            "pinned.json: inputs.limit.pin: ",
        ),
        (
            "--review review.json --result long.json",
            "long.json: structuredContent.ids[1]: ",
        ),
        (
            "--review review.json --result result.json --input input.json",
            "input.json: limit: ",
        ),
    ] {
        let line = format!("try tools.json {files}");
        let ran = home.run(&Vec::from_iter(line.split(' ')));
        ran.exits(2).stderr_has(&[place, "past 64 bits"]);
    }
}
