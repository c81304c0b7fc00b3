//! The reference MCP servers. `.ci/run` installs them, and sets `MCP_SERVERS` to the folder of their programs.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

fn programs() -> String {
    std::env::var("MCP_SERVERS").expect("MCP_SERVERS is not set")
}

fn program(name: &str) -> String {
    format!("{}/mcp-server-{name}", programs())
}

#[test]
#[ignore = "needs the npm packages that .ci/run installs"]
fn everything_is_listed_called_reviewed_and_tried() {
    let (home, server) = (Home::new(), program("everything"));
    home.run(&["list", "--", &server])
        .exits(0)
        .stdout_has(&["get-sum", "get-structured-content"]);
    let mut screen = home.open(&["--tool", "get-sum", "--", &server]);
    shows(
        screen.resize(200, 50).wait(),
        "y t r e 2 enter e 40 enter r y",
        &["outcome: ok", "42"],
    );
    shows(&mut screen, "p s", &["Saved", "+ Catch failures in text?"]);
    let result = home.put(
        "result.json",
        &home.get("out/get-sum.samples.jsonl")["result"],
    );
    let run = home
        .run(&[
            "try",
            "--review",
            "out/get-sum.review.json",
            "--result",
            &result,
            "--json",
            "--",
            &server,
        ])
        .json();
    assert_eq!(run["output"], json!({"text": "The sum of 2 and 40 is 42."}));
}

#[test]
#[ignore = "needs the npm packages that .ci/run installs"]
fn filesystem_is_listed_called_reviewed_and_tried() {
    let (home, server) = (Home::new(), program("filesystem"));
    let (note, folder) = (
        home.write("shared/note.txt", "remember the milk"),
        home.path("shared"),
    );
    home.run(&["list", "--", &server, &folder])
        .exits(0)
        .stdout_has(&["read_text_file"]);
    let mut screen = home.open(&["--tool", "read_text_file", "--", &server, &folder]);
    shows(
        screen.resize(200, 50).wait(),
        &format!("t r e {note} enter r y"),
        &["outcome: ok", "remember the milk"],
    );
    shows(
        &mut screen,
        "p r e missing.txt enter r y",
        &["outcome: error", "ENOENT"],
    );
    // The server marks its failure as an error, so a rule on the text is only offered.
    shows(&mut screen, "s", &["Saved", "+ Catch failures in text?"]);
    home.run(&["check", "out", "--", &server, &folder])
        .exits(0)
        .stdout_has(&["ok "]);
}

#[test]
#[ignore = "needs the npm packages that .ci/run installs"]
fn filesystem_is_served_to_the_official_typescript_client() {
    let home = Home::new();
    let note = home.write("shared/note.txt", "remember the milk");
    let review = json!({
        "version": 2, "capability": "read_text_file", "name": "read", "runs_on": "serve",
        "outputs": [{"source": "output.content", "as": "text"}],
        "on_error": {"outcome": "not_found"},
        "inputs": {"head": "hide", "tail": "hide"},
    });
    let review = home.put("read.review.json", &review);
    let calls = json!([
        {"name": "read", "arguments": {"path": note}},
        {"name": "read", "arguments": {"path": home.path("shared/missing.txt")}},
        {"name": "read", "arguments": {"path": note, "head": 1}},
    ]);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/sdk_client.cjs");
    let packages = Path::new(&programs()).join("..");
    let client = Command::new("node")
        .args([
            script,
            &calls.to_string(),
            PROGRAM,
            "serve",
            "--review",
            &review,
            "--",
        ])
        .args([program("filesystem"), home.path("shared")])
        .env("NODE_PATH", packages)
        .envs(home.variables())
        .output()
        .unwrap();
    assert!(client.status.success(), "{client:?}");

    let seen: Value = serde_json::from_slice(&client.stdout).unwrap();
    assert_eq!(seen["names"], json!(["read"]));
    let [found, missing, refused] =
        [0, 1, 2].map(|call| &seen["results"][call]["structuredContent"]);
    assert_eq!(
        *found,
        json!({"outcome": "ok", "output": {"text": "remember the milk"}})
    );
    assert_eq!(missing["outcome"], "not_found");
    has(missing["message"].as_str().unwrap(), &["ENOENT"]);
    assert_eq!(refused["outcome"], "error");
}
