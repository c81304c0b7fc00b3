//! The reference MCP servers. `.ci/run` installs them, and sets `MCP_SERVERS` to the folder of their programs.

use serde_json::json;

use crate::support::*;

fn program(name: &str) -> String {
    format!(
        "{}/mcp-server-{name}",
        std::env::var("MCP_SERVERS").expect("MCP_SERVERS is not set")
    )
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
    shows(&mut screen, "p y s", &["Saved"]);
    let result = home.put(
        "result.json",
        &home.get("out/get-sum.review.json")["samples"][0]["result"],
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
        "p y r e missing.txt enter r y",
        &["cause: a wf limit"],
    );
    shows(&mut screen, "s", &["Saved"]);
    home.run(&["check", "out", "--", &server, &folder])
        .exits(0)
        .stdout_has(&["ok "]);
}
