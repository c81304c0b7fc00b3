//! Files that other programs write are read if they have the information, and named if not.

use serde_json::{Value, json};

use crate::support::*;

fn listed(source: &str) -> Ran {
    let home = Home::new();
    home.run(&["list", "--json", &home.write("source", source)])
}

#[test]
fn tools_in_snake_case_are_mcp_tools() {
    let schema = json!({"type": "object", "properties": {"n": {"type": "integer"}}});
    let claims = json!({"read_only_hint": true, "title": null});
    let dumped = json!({"name": "book", "input_schema": schema, "output_schema": schema, "annotations": claims});
    let of_its_own_class = json!({"name": "book", "parameters": schema, "output_schema": schema, "annotations": claims});
    for source in [
        json!([dumped]),
        json!({"name": "rooms", "tools": [of_its_own_class]}),
    ] {
        let tool = listed(&source.to_string()).exits(0).json();
        assert_eq!(tool["outcomes"], json!(["ok", "error"]));
        assert_eq!(
            [&tool["input_schema"], &tool["output_schema"]],
            [&schema, &schema]
        );
        assert_eq!(tool["annotations"], json!({"readOnlyHint": true}));
    }
    let node = json!({"name": "book", "input_schema": schema, "output_schema": schema});
    assert_eq!(listed(&node.to_string()).json()["outcomes"], json!([]));
}

#[test]
fn results_in_snake_case_and_saved_event_streams_are_read() {
    let home = Home::new();
    home.put("tool.json", &plain("t"));
    home.put("review.json", &plain_review("t"));
    let outcome = |result: String| -> Value {
        home.write("result", result);
        home.run(&[
            "try",
            "tool.json",
            "--review",
            "review.json",
            "--result",
            "result",
            "--json",
        ])
        .json()["outcome"]
            .take()
    };
    let data = json!({"success": false, "message": "No."});
    assert_eq!(
        outcome(json!({"content": [], "structured_content": data}).to_string()),
        "failure"
    );
    assert_eq!(
        outcome(json!({"structured_content": data, "is_error": true}).to_string()),
        "error"
    );
    let answer = json!({"jsonrpc": "2.0", "id": 1, "result": {"structuredContent": data}});
    assert_eq!(
        outcome(format!("event: message\r\ndata: {answer}\r\n\r\n")),
        "failure"
    );

    let page =
        json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": [plain("t")], "nextCursor": "2"}});
    listed(&format!("event: message\ndata: {page}\n\n"))
        .exits(0)
        .stderr_has(&["one page of a longer list"]);
}

#[test]
fn a_format_that_is_not_ours_is_named_and_not_called_broken() {
    for (source, name) in [
        (
            r#"[{"type": "function", "function": {"name": "book", "parameters": {}}}]"#,
            "OpenAI",
        ),
        (r#"{"tools": [{"functionDeclarations": []}]}"#, "Gemini"),
        (
            r#"[{"name": "book", "arguments": [{"name": "room", "type": "string"}]}]"#,
            "Docker",
        ),
        (r#"{"openapi": "3.1.0", "paths": {}}"#, "OpenAPI"),
        (
            "version: 2\nregistry:\n  rooms:\n    tools:\n      - name: book\n",
            "Docker",
        ),
        ("tools:\n  - name: book\n", "YAML"),
        (
            "[{'name': 'book', 'inputSchema': {}, 'title': None}]",
            "Python",
        ),
        ("[Tool(name='book', inputSchema={})]", "Python"),
    ] {
        lacks(
            &listed(source)
                .exits(2)
                .stderr_has(&[name, "Give the MCP server"])
                .err,
            &["not valid"],
        );
    }
    listed("{\n\"name\": book\n}").stderr_has(&["line 2", "not valid JSON"]);
}
