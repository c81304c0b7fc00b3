//! What a mock MCP server answers, over either transport. Each mode is one way of behaving or failing.

#[path = "texts.rs"]
pub mod texts;

use serde_json::{Value, json};

pub const NEWEST_REVISION: &str = "2026-07-28";
const USUAL_REVISION: &str = "2025-06-18";
const METHOD_NOT_FOUND: i32 = -32601;
const SERVER_ERROR: i32 = -32000;
const MORE_THAN_THE_SIZE_LIMIT: usize = (64 << 20) + 2;
/// More pages than rmcp's own listing follows.
const MANY_PAGES: usize = 70;
const FAT_PAGE: usize = 17 << 20;
const MANY_PINGS: usize = 20_000;

/// What the transport is to do about a request.
pub enum Act {
    Answer(Value),
    /// An answer that is not sound JSON.
    Unsound(String),
    /// Send these bytes in place of an answer.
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
/// A mode that is a date is the protocol revision that the server speaks.
pub fn act(mode: &str, request: &Value, secret: &str) -> Act {
    let Some(id) = request.get("id") else {
        return Act::Ignore;
    };
    let exchange = Exchange {
        mode,
        id,
        params: &request["params"],
        secret,
    };
    match request["method"].as_str().unwrap_or_default() {
        _ if mode == "hang" => Act::Hang,
        _ if mode == "garbage" => Act::Raw(b"<html>not MCP</html>".into()),
        "server/discover" => exchange.discover(),
        "initialize" => exchange.initialize(),
        "tools/list" => exchange.list_tools(),
        "tools/call" => exchange.call_tool(),
        _ => exchange.error(METHOD_NOT_FOUND, "Method not found"),
    }
}

struct Exchange<'a> {
    mode: &'a str,
    id: &'a Value,
    params: &'a Value,
    secret: &'a str,
}

impl Exchange<'_> {
    fn discover(&self) -> Act {
        match self.mode {
            "exits-on-probe" => Act::Die,
            "empty-probe" => self.result(json!({})),
            "probe-without-id" => Act::Answer(
                json!({"jsonrpc": "2.0", "id": "server-error", "error": {"code": -32600, "message": "No session"}}),
            ),
            "older-revisions" => self.result(json!({
                "resultType": "complete", "ttlMs": 0, "cacheScope": "private",
                "supportedVersions": [USUAL_REVISION], "capabilities": {"tools": {}},
            })),
            NEWEST_REVISION => self.result(json!({
                "resultType": "complete", "ttlMs": 0, "cacheScope": "private",
                "supportedVersions": [NEWEST_REVISION], "capabilities": {"tools": {}},
            })),
            _ => self.error(METHOD_NOT_FOUND, "Method not found"),
        }
    }

    fn initialize(&self) -> Act {
        let revision = match self.mode {
            NEWEST_REVISION => return self.error(METHOD_NOT_FOUND, "this server has no handshake"),
            date if date.starts_with("20") => date,
            _ => USUAL_REVISION,
        };
        self.result(json!({
            "protocolVersion": revision, "capabilities": {"tools": {}},
            "serverInfo": {"name": "mock", "version": "1"},
        }))
    }

    fn list_tools(&self) -> Act {
        let cursor = self.params["cursor"].as_str();
        let secret = self.secret;
        match self.mode {
            "dies" if cursor.is_some() => Act::Die,
            "huge" => Act::Raw(vec![b' '; MORE_THAN_THE_SIZE_LIMIT]),
            // Backwards, so that nothing in it is hidden as a secret.
            "launch" => {
                let folder = std::env::current_dir().unwrap();
                let args: Vec<String> = std::env::args().skip(3).collect();
                let facts = json!({"folder": folder, "args": args, "value": std::env::var("MOCK_VALUE").ok()});
                let description: String = facts.to_string().chars().rev().collect();
                self.page(vec![json!({"name": "facts", "description": description, "inputSchema": {}})], None)
            }
            "texts" => self.page(texts::tools(), None),
            "same-cursor" => self.page(vec![tool("echo")], Some("again".into())),
            "fat-pages" => {
                let fat = json!({"name": "fat", "description": "x".repeat(FAT_PAGE)});
                self.page(vec![fat], Some(format!("{}.", cursor.unwrap_or_default())))
            }
            "unsound-tools" => self.raw_result(&format!(
                r#"{{"tools": [{{"name": "far", "inputSchema": {{"maximum": Infinity}}}}, {{"name": "deep", "inputSchema": {}}}, {{"name": "cut", "description": "half \ud83d", "inputSchema": {{}}}}, {}]}}"#,
                "[".repeat(200) + &"]".repeat(200),
                tool("echo")
            )),
            "unreadable" => self.raw_result("NaN"),
            "length-headers" => Act::Raw(b"Content-Length: 2\r\n\r\n{}".into()),
            "pings" => {
                let ping = |id| format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": "ping"}));
                Act::Raw((0..MANY_PINGS).map(ping).collect::<String>().into())
            }
            "endless" => {
                let next = format!("{}.", cursor.unwrap_or_default());
                self.page(vec![json!({}); 5000], Some(next))
            }
            "leaky" => self.error(SERVER_ERROR, &format!("bad token {secret}")),
            "in-schema" => {
                let schema =
                    json!({"description": format!("Uses {secret}"), "default": {"stage": secret}});
                self.page(vec![json!({"name": "deploy", "inputSchema": schema})], None)
            }
            "many-pages" => {
                let number: usize = cursor.map_or(1, |cursor| cursor.parse().unwrap());
                let next = (number < MANY_PAGES).then(|| (number + 1).to_string());
                self.page(vec![tool(&format!("tool_{number}"))], next)
            }
            // The second page has an empty cursor, and a tool without a schema.
            _ if cursor.is_none() => self.page(vec![tool("echo")], Some(String::new())),
            _ => self.page(vec![json!({"name": "odd"}), tool("second")], None),
        }
    }

    fn call_tool(&self) -> Act {
        let text = self.params["arguments"]["text"]
            .as_str()
            .unwrap_or_default();
        match self.mode {
            "texts" => self.result(texts::answer(self.params)),
            "call-hangs" => Act::Hang,
            "call-dies" => Act::Die,
            _ => self.result(json!({
                "resultType": "complete", "content": [],
                "structuredContent": {"success": text != "no", "echo": format!("{text}{}", self.secret)},
            })),
        }
    }

    fn page(&self, tools: Vec<Value>, next: Option<String>) -> Act {
        self.result(json!({
            "resultType": "complete", "ttlMs": 0, "cacheScope": "private",
            "tools": tools, "nextCursor": next,
        }))
    }

    fn result(&self, result: Value) -> Act {
        Act::Answer(json!({"jsonrpc": "2.0", "id": self.id, "result": result}))
    }

    fn raw_result(&self, result: &str) -> Act {
        Act::Unsound(format!(
            r#"{{"result": {result}, "jsonrpc": "2.0", "id": {}}}"#,
            self.id
        ))
    }

    fn error(&self, code: i32, message: &str) -> Act {
        let error = json!({"code": code, "message": message});
        Act::Answer(json!({"jsonrpc": "2.0", "id": self.id, "error": error}))
    }
}
