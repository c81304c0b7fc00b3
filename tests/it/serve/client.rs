//! A plain MCP client over stdio, of any revision.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::NEWEST;
use crate::support::*;

pub struct StdioClient {
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
    log: NamedTempFile,
    revision: String,
    last_id: u64,
    /// What has come, and was not what a test waited for.
    pub unread: Vec<Value>,
    pub greeting: Value,
}

/// What a request of the newest revision says of its client.
pub fn newest_meta() -> Value {
    json!({
        "io.modelcontextprotocol/protocolVersion": NEWEST,
        "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
    })
}

pub fn initialize_params(revision: &str) -> Value {
    json!({"protocolVersion": revision, "capabilities": {"elicitation": {}, "extensions": {"io.modelcontextprotocol/ui": {}, "io.modelcontextprotocol/tasks": {}}}, "clientInfo": {"name": "test", "version": "1"}})
}

impl StdioClient {
    pub fn start(mut command: Command, revision: &str) -> Self {
        let log = NamedTempFile::new().unwrap();
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log.reopen().unwrap());
        let mut child = command.spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            output
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        let mut client = Self {
            input: child.stdin.take(),
            child,
            lines,
            log,
            revision: revision.to_owned(),
            last_id: 0,
            unread: Vec::new(),
            greeting: Value::Null,
        };
        if revision == NEWEST {
            client.greeting = client.ask("server/discover", json!({}));
        } else {
            client.greeting = client.ask("initialize", initialize_params(revision));
            client.write(json!({"method": "notifications/initialized"}));
        }
        client
    }

    pub fn write_line(&mut self, line: &str) {
        self.input
            .as_mut()
            .unwrap()
            .write_all(format!("{line}\n").as_bytes())
            .unwrap();
    }

    pub fn write(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.write_line(&message.to_string());
    }

    pub fn send(&mut self, method: &str, mut params: Value) -> u64 {
        if self.revision == NEWEST {
            json_patch::merge(&mut params["_meta"], &newest_meta());
        }
        self.last_id += 1;
        self.write(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    /// Every line must be a message: nothing else may go to standard output.
    #[track_caller]
    pub fn wait_until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(position) = self.unread.iter().position(&is_wanted) {
            return self.unread.remove(position);
        }
        loop {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else {
                panic!(
                    "it did not come. Unread: {:?}\nLog: {}",
                    self.unread,
                    self.log()
                );
            };
            let message: Value = serde_json::from_str(&line).unwrap();
            assert_eq!(message["jsonrpc"], "2.0");
            if is_wanted(&message) {
                return message;
            }
            self.unread.push(message);
        }
    }

    #[track_caller]
    pub fn answer_to(&mut self, id: u64) -> Value {
        self.wait_until(|message| message["id"] == id && message.get("method").is_none())
    }

    #[track_caller]
    pub fn next(&mut self, method: &str) -> Value {
        self.wait_until(|message| message["method"] == method)
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.answer_to(id)
    }

    pub fn start_call(&mut self, name: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({"name": name, "arguments": arguments}))
    }

    #[track_caller]
    pub fn call(&mut self, name: &str, arguments: Value) -> Value {
        let id = self.start_call(name, arguments);
        self.answer_to(id)
    }

    #[track_caller]
    pub fn tools(&mut self) -> Vec<Value> {
        self.ask("tools/list", json!({}))["result"]["tools"]
            .as_array()
            .unwrap()
            .clone()
    }

    #[track_caller]
    pub fn names(&mut self) -> Vec<String> {
        self.tools()
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().to_owned())
            .collect()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn kill(&mut self) {
        self.child.kill().unwrap();
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    /// Closes its input, and gives the exit status.
    pub fn leave(&mut self) -> Option<i32> {
        self.input = None;
        poll(|| self.child.try_wait().unwrap())?.code()
    }
}

impl Drop for StdioClient {
    fn drop(&mut self) {
        if self.leave().is_none() {
            _ = self.child.kill();
        }
    }
}
