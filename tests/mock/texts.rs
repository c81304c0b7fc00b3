//! The tools of the mock's `texts` mode, which have no output schema and never set `isError`.

use serde_json::{Value, json};

pub fn tools() -> Vec<Value> {
    let text = json!({"type": "string"});
    let tool = |name: &str, required: &str| {
        let properties = json!({required: text, "token": text});
        json!({"name": name, "inputSchema": {"type": "object", "properties": properties, "required": [required]}})
    };
    vec![tool("list_pots", "shelf"), tool("studio_status", "studio")]
}

pub fn answer(params: &Value) -> Value {
    let argument = |name: &str| params["arguments"][name].as_str().unwrap_or_default();
    let text = match params["name"].as_str() {
        Some("list_pots") => pots_on(argument("shelf")),
        _ => status_of(argument("studio")),
    };
    json!({"resultType": "complete", "content": [{"type": "text", "text": text}]})
}

fn pots_on(shelf: &str) -> String {
    match shelf {
        "top" => "[{'id': 1, 'kind': 'vase'}, {'id': 2, 'kind': 'jug'}]".to_owned(),
        "low" => "[]".to_owned(),
        _ => format!("Studio error: no such shelf: {shelf}"),
    }
}

fn status_of(studio: &str) -> String {
    let (branch, state) = match studio {
        "north" => ("main", "nothing to fire, all shelves tidy"),
        "east" => ("glazes", "nothing to fire, all shelves tidy"),
        "south" => (
            "trial",
            "Pots not glazed yet:\n\tvase\n\nno pots added to the kiln",
        ),
        _ => ("main", "Drying:\n\tjug"),
    };
    format!("Studio status:\nOn branch {branch}\n{state}")
}
