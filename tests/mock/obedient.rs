//! A stdio MCP server that does what each call tells it: `mock-obedient FOLDER REVISION`.
//!
//! It lists `FOLDER/tools.json`, answers with `FOLDER/result.json`, and writes its start and each
//! message that it gets to `FOLDER/journal`. A call's `query` can name another behaviour. A call with
//! `cursor` is for a later page: it is answered with `FOLDER/CURSOR.json`, or held if that is missing.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

const NEWEST_REVISION: &str = "2026-07-28";
const MAP: &str = "shop://map";
/// Longer than any test waits, yet a mock that a failed test leaves behind does end.
const HANG: Duration = Duration::from_secs(180);

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

struct Server {
    folder: PathBuf,
    revision: String,
    /// The ids of the calls that wait for a call with `release`.
    held: Vec<Value>,
    /// The params of each `subscriptions/listen`, as they are acknowledged.
    listeners: Vec<Value>,
}

fn main() -> Outcome {
    let args: Vec<String> = std::env::args().collect();
    let [_, folder, revision, ..] = &args[..] else {
        return Err("usage: mock-obedient FOLDER REVISION".into());
    };
    let mut server = Server {
        folder: folder.into(),
        revision: revision.clone(),
        held: Vec::new(),
        listeners: Vec::new(),
    };
    let token = std::env::var("WRAPWRIGHT_SERVE_TOKEN").ok();
    server.note(&json!({"method": "start", "token": token}))?;
    for line in io::stdin().lines() {
        let message: Value = serde_json::from_str(&line?)?;
        server.note(&message)?;
        server.handle(&message)?;
    }
    server.note(&json!({"method": "end"}))
}

fn send(mut message: Value) {
    message["jsonrpc"] = "2.0".into();
    println!("{message}");
}

fn answer(id: &Value, result: Value) {
    send(json!({"id": id, "result": result}));
}

fn refuse(id: &Value, code: i32, message: &str) {
    send(json!({"id": id, "error": {"code": code, "message": message, "data": {"mock": true}}}));
}

/// Repeats the arguments in a progress report, a log entry, on stderr and in a refusal.
fn quote_everywhere(id: &Value, params: &Value) {
    let said = format!("got {}", params["arguments"]);
    let progress =
        json!({"progressToken": params["_meta"]["progressToken"], "progress": 1, "message": said});
    send(json!({"method": "notifications/progress", "params": progress}));
    send(json!({"method": "notifications/message", "params": {"level": "info", "data": said}}));
    eprintln!("{said}");
    refuse(id, -32602, &said);
}

fn fixed_result(method: &str) -> Option<Value> {
    Some(match method {
        "resources/list" => {
            json!({"resources": [{"uri": MAP, "name": "map", "description": std::env::var("SHOP_HANDLE").unwrap_or_default()}]})
        }
        "resources/templates/list" => {
            json!({"resourceTemplates": [{"uriTemplate": "shop://{aisle}", "name": "aisle"}]})
        }
        "resources/read" => json!({"contents": [{"uri": MAP, "text": "two aisles"}]}),
        "resources/subscribe" | "resources/unsubscribe" => json!({}),
        "prompts/list" => json!({"prompts": [{"name": "greet"}]}),
        "prompts/get" => {
            json!({"messages": [{"role": "user", "content": {"type": "text", "text": "Say hello."}}]})
        }
        "completion/complete" => json!({"completion": {"values": ["teapots"]}}),
        _ => return None,
    })
}

fn question() -> Value {
    let schema = json!({"type": "object", "properties": {"name": {"type": "string"}}});
    json!({"method": "elicitation/create", "params": {"message": "Who?", "requestedSchema": schema}})
}

fn greeting(reply: &Value) -> Value {
    let name = reply["content"]["name"].as_str().unwrap_or("nobody");
    json!({"content": [], "structuredContent": {"success": true, "message": format!("Hello, {name}")}})
}

impl Server {
    fn note(&self, message: &Value) -> Outcome {
        let path = self.folder.join("journal");
        let mut journal = File::options().create(true).append(true).open(path)?;
        Ok(journal.write_all(format!("{message}\n").as_bytes())?)
    }

    fn read(&self, name: &str) -> Outcome<Value> {
        Ok(serde_json::from_slice(&fs::read(self.folder.join(name))?)?)
    }

    fn is_newest(&self) -> bool {
        self.revision == NEWEST_REVISION
    }

    fn handle(&mut self, message: &Value) -> Outcome {
        let id = &message["id"];
        let capabilities = json!({
            "tools": {"listChanged": true}, "prompts": {"listChanged": true}, "completions": {},
            "resources": {"listChanged": true, "subscribe": true},
        });
        match message["method"].as_str() {
            _ if id.is_null() => {}
            // The answer to a question, whose id holds that of the call.
            None => {
                let call = serde_json::from_str(id.as_str().ok_or("an answer to nothing")?)?;
                answer(&call, greeting(&message["result"]));
            }
            Some("server/discover") if self.is_newest() => answer(
                id,
                json!({
                    "resultType": "complete", "ttlMs": 0, "cacheScope": "private",
                    "supportedVersions": [NEWEST_REVISION], "capabilities": capabilities,
                }),
            ),
            Some("initialize") if !self.is_newest() => answer(
                id,
                json!({
                    "protocolVersion": self.revision, "capabilities": capabilities,
                    "serverInfo": {"name": "mock", "version": "1"}, "instructions": "Be kind.",
                }),
            ),
            Some("subscriptions/listen") => {
                let params = json!({
                    "_meta": {"io.modelcontextprotocol/subscriptionId": id},
                    "notifications": message["params"]["notifications"],
                });
                send(
                    json!({"method": "notifications/subscriptions/acknowledged", "params": params}),
                );
                self.listeners.push(params);
            }
            Some("tools/list") => answer(id, json!({"tools": self.read("tools.json")?})),
            Some("tools/call") => self.call(id, &message["params"])?,
            Some("resources/read") if message["params"]["uri"] != MAP => {
                refuse(id, -32002, "No such resource");
            }
            Some(method) => match fixed_result(method) {
                Some(result) => answer(id, result),
                None => refuse(id, -32601, "Method not found"),
            },
        }
        Ok(())
    }

    fn call(&mut self, id: &Value, params: &Value) -> Outcome {
        if let Some(cursor) = params["arguments"]["cursor"].as_str() {
            match self.read(&format!("{cursor}.json")) {
                Ok(page) => answer(id, page),
                Err(_) => self.held.push(id.clone()),
            }
            return Ok(());
        }
        let result = self.read("result.json")?;
        match params["arguments"]["query"].as_str().unwrap_or_default() {
            "die" => return Err("out of cheese".into()),
            "die once" if File::create_new(self.folder.join("died")).is_ok() => {
                return Err("out of cheese".into());
            }
            // The program that it starts keeps standard output open until the input ends.
            "die and leave a child" => {
                Command::new("sh")
                    .args(["-c", "cat 3>&1 >/dev/null"])
                    .spawn()?;
                std::process::exit(0);
            }
            "hang" => std::thread::sleep(HANG),
            "refuse" => refuse(id, -32000, "Not today"),
            // As it is in the file, where a number may be too long for a `Value`.
            "raw" => {
                let result = fs::read_to_string(self.folder.join("result.json"))?;
                println!(r#"{{"jsonrpc": "2.0", "id": {id}, "result": {result}}}"#);
            }
            // The message without a method is the answer.
            "script" => {
                for mut message in serde_json::from_value::<Vec<Value>>(self.read("script.json")?)?
                {
                    if message.get("method").is_none() {
                        message["id"] = id.clone();
                    }
                    send(message);
                }
            }
            "quote" => quote_everywhere(id, params),
            "hold" => self.held.push(id.clone()),
            "ask" => self.ask(id, params),
            "release" => {
                self.held.push(id.clone());
                self.held
                    .drain(..)
                    .for_each(|id| answer(&id, result.clone()));
            }
            other => {
                self.before_answering(other, params);
                answer(id, result);
            }
        }
        Ok(())
    }

    fn before_answering(&self, behaviour: &str, params: &Value) {
        if behaviour == "progress" {
            for step in 1..=3 {
                let progress =
                    json!({"progressToken": params["_meta"]["progressToken"], "progress": step});
                send(json!({"method": "notifications/progress", "params": progress}));
            }
        }
        if behaviour == "log" {
            let entry = json!({"level": "info", "data": "counted the till"});
            send(json!({"method": "notifications/message", "params": entry}));
        }
        if behaviour == "announce" {
            self.announce("tools/list_changed", "toolsListChanged", json!({}));
        }
        if behaviour == "announce the rest" {
            self.announce(
                "resources/updated",
                "resourceSubscriptions",
                json!({"uri": MAP}),
            );
            self.announce("resources/list_changed", "resourcesListChanged", json!({}));
            self.announce("prompts/list_changed", "promptsListChanged", json!({}));
        }
    }

    /// In the newest revision it goes to each listener whose filter has `wish`.
    fn announce(&self, what: &str, wish: &str, mut params: Value) {
        let method = format!("notifications/{what}");
        if !self.is_newest() {
            return send(json!({"method": method, "params": params}));
        }
        for listener in &self.listeners {
            if listener["notifications"].get(wish).is_some() {
                params["_meta"] = listener["_meta"].clone();
                send(json!({"method": method, "params": params}));
            }
        }
    }

    fn ask(&self, id: &Value, params: &Value) {
        if !self.is_newest() {
            let mut request = question();
            request["id"] = id.to_string().into();
            return send(request);
        }
        if params["requestState"] == "asked" {
            return answer(id, greeting(&params["inputResponses"]["who"]));
        }
        answer(
            id,
            json!({"resultType": "input_required", "inputRequests": {"who": question()}, "requestState": "asked"}),
        );
    }
}
