//! `serve`, from a client's side, in front of a mock server that does what it is told.

mod bounds;
pub mod client;
mod clients;
mod config;
mod faults;
mod gate;
mod http;
mod on_wf;
mod pages;
mod passing_on;
mod protocol;
mod record;
mod results;
mod secrets;
mod standing_in;
mod unchanged;

use std::process::Command;

pub use client::StdioClient;
use serde_json::{Value, json};

use crate::support::*;

pub const NEWEST: &str = "2026-07-28";
pub const WITH_SESSIONS: &str = "2025-11-25";

/// A home with the mock's files, and a folder `wrappers` that has a review of `search`.
pub struct Stage {
    pub home: Home,
    pub server_revision: &'static str,
}

impl Stage {
    pub fn new() -> Self {
        let stage = Self {
            home: Home::new(),
            server_revision: WITH_SESSIONS,
        };
        stage.list(json!([plain("search"), plain("other")]));
        stage.answer(
            json!({"content": [], "structuredContent": {"success": true, "message": "Found."}}),
        );
        stage.review("search", json!({}));
        stage
    }

    pub fn of_revision(server_revision: &'static str) -> Self {
        Self {
            server_revision,
            ..Self::new()
        }
    }

    /// With `search` as a tool that answers in text, whose review keeps that text.
    pub fn of_text(keys: Value) -> Self {
        let stage = Self::new();
        stage.list(json!([text_tool("search"), plain("other")]));
        let mut review = json!({"version": 4, "outputs": [{"source": "text"}]});
        json_patch::merge(&mut review, &keys);
        stage.review("search", review);
        stage
    }

    pub fn list(&self, tools: Value) {
        self.home.put("tools.json", &tools);
    }

    pub fn answer(&self, result: Value) {
        self.home.put("result.json", &result);
    }

    /// Writes `wrappers/STEM.review.json`: a resolved review of the tool STEM, with these keys on top.
    pub fn review(&self, stem: &str, keys: Value) {
        let mut review = plain_review(stem);
        review["version"] = 2.into();
        review["runs_on"] = "serve".into();
        json_patch::merge(&mut review, &keys);
        self.home
            .put(&format!("wrappers/{stem}.review.json"), &review);
    }

    pub fn server_command(&self) -> Vec<String> {
        vec![
            built_example("mock-obedient"),
            self.home.path(""),
            self.server_revision.to_owned(),
        ]
    }

    pub fn arguments(&self, options: &[&str]) -> Vec<String> {
        let own = [&["serve", "--review", "wrappers"], options, &["--"]].concat();
        own.into_iter()
            .map(str::to_owned)
            .chain(self.server_command())
            .collect()
    }

    pub fn command(&self, options: &[&str]) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .args(self.arguments(options))
            .current_dir(self.home.dir())
            .envs(self.home.variables());
        command
    }

    pub fn serve(&self, options: &[&str]) -> StdioClient {
        StdioClient::start(self.command(options), WITH_SESSIONS)
    }

    /// With no client at all.
    pub fn run(&self, options: &[&str]) -> Ran {
        let arguments = self.arguments(options);
        self.home
            .run(&arguments.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// The messages with this method that the server has had. `start` and `end` are its own.
    pub fn received(&self, method: &str) -> Vec<Value> {
        let journal = std::fs::read_to_string(self.home.path("journal")).unwrap_or_default();
        let messages = journal
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok());
        messages
            .filter(|message| message["method"] == method)
            .collect()
    }

    #[track_caller]
    pub fn wait_for(&self, method: &str, times: usize) {
        poll(|| (self.received(method).len() >= times).then_some(())).expect(method);
    }
}

pub fn query(text: &str) -> Value {
    json!({"query": text})
}

/// The message of a result that must have ended in `error`.
#[track_caller]
pub fn error_message(answer: &Value) -> &str {
    let result = &answer["result"];
    assert_eq!(result["isError"], true, "{answer}");
    assert_eq!(result["structuredContent"]["outcome"], "error", "{answer}");
    result["structuredContent"]["message"].as_str().unwrap()
}

pub fn outcome(answer: &Value) -> &Value {
    &answer["result"]["structuredContent"]["outcome"]
}
