//! What a mock MCP server answers, over either transport. Each mode is one way of behaving or failing.

use serde_json::{Value, json};

pub enum Act {
    Answer(Value),
    Raw(Vec<u8>),
    Ignore,
    Hang,
    Die,
}

fn tool(name: &str) -> Value {
    json!({
        "name": name,
        "annotations": {"readOnlyHint": true},
        "inputSchema": {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]},
        "outputSchema": {
            "type": "object",
            "properties": {"success": {"type": "boolean"}, "echo": {"type": "string"}},
            "required": ["success", "echo"],
        },
    })
}

/// `secret` is what the server was given in its environment or headers.
pub fn act(mode: &str, request: &Value, secret: &str) -> Act {
    let result = |result: Value| {
        Act::Answer(json!({"jsonrpc": "2.0", "id": request["id"], "result": result}))
    };
    let error = |code: i32, message: &str| {
        Act::Answer(
            json!({"jsonrpc": "2.0", "id": request["id"], "error": {"code": code, "message": message}}),
        )
    };
    let cursor = request["params"]["cursor"].as_str();
    let page = |tools: Vec<Value>, next: Option<String>| {
        result(
            json!({"resultType": "complete", "ttlMs": 0, "cacheScope": "private", "tools": tools, "nextCursor": next}),
        )
    };
    match (request["method"].as_str().unwrap_or_default(), mode) {
        _ if request.get("id").is_none() => Act::Ignore,
        (_, "hang") => Act::Hang,
        (_, "garbage") => Act::Raw(b"<html>not MCP</html>".into()),
        ("server/discover", "exits-on-probe") => Act::Die,
        ("server/discover", "2026-07-28") => result(
            json!({"resultType": "complete", "ttlMs": 0, "cacheScope": "private", "supportedVersions": [mode], "capabilities": {"tools": {}}}),
        ),
        ("initialize", "2026-07-28") => error(-32601, "this server has no handshake"),
        ("initialize", _) => {
            let version = if mode.starts_with("20") {
                mode
            } else {
                "2025-06-18"
            };
            result(
                json!({"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": {"name": "mock", "version": "1"}}),
            )
        }
        ("tools/list", "dies") if cursor.is_some() => Act::Die,
        ("tools/list", "huge") => Act::Raw(vec![b' '; (64 << 20) + 2]),
        ("tools/list", "same-cursor") => page(Vec::new(), Some("again".into())),
        ("tools/list", "endless") => page(
            vec![json!({}); 5000],
            Some(format!("{}.", cursor.unwrap_or_default())),
        ),
        ("tools/list", "leaky") => error(-32000, &format!("bad token {secret}")),
        ("tools/list", "in-schema") => {
            let schema =
                json!({"description": format!("Uses {secret}"), "default": {"stage": secret}});
            page(vec![json!({"name": "deploy", "inputSchema": schema})], None)
        }
        ("tools/list", "many-pages") => {
            let n: usize = cursor.map_or(0, |cursor| cursor.parse().unwrap());
            page(
                vec![tool(&format!("tool_{n}"))],
                (n < 69).then(|| (n + 1).to_string()),
            )
        }
        // The second page has an empty cursor, and a tool without a schema.
        ("tools/list", _) if cursor.is_none() => page(vec![tool("echo")], Some(String::new())),
        ("tools/list", _) => page(vec![json!({"name": "odd"}), tool("second")], None),
        ("tools/call", "call-hangs") => Act::Hang,
        ("tools/call", "call-dies") => Act::Die,
        ("tools/call", _) => {
            let text = request["params"]["arguments"]["text"]
                .as_str()
                .unwrap_or_default();
            result(
                json!({"resultType": "complete", "content": [], "structuredContent": {"success": text != "no", "echo": format!("{text}{secret}")}}),
            )
        }
        _ => error(-32601, "Method not found"),
    }
}
