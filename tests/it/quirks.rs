//! Servers with one odd habit each. They open all the same, or the message names the cause.

use serde_json::json;

use crate::http::{Response, serve};
use crate::mock_mcp::{Act, act};
use crate::mock_source::MockSource;
use crate::serve::client::initialize_params;
use crate::support::*;

/// So long that a wait for it would fail the test.
const NEVER: &str = "3600";

fn list(source: &MockSource) -> Ran {
    Home::new().run(&source.after(&["list", "--timeout", NEVER]))
}

fn list_at(url: &str) -> Ran {
    Home::new().run(&["list", "--timeout", NEVER, "--mcp", url])
}

#[test]
fn any_failed_probe_is_followed_by_a_fresh_handshake() {
    for mode in ["empty-probe", "older-revisions", "probe-without-id"] {
        for source in MockSource::all(mode) {
            list(&source).exits(0).stdout_has(&["echo "]);
        }
    }
    let [over_stdio, _] = MockSource::both("refuses-after-probe");
    list(&over_stdio).exits(0).stdout_has(&["echo "]);

    let plain_refusal = serve(|request| match act("usual", &request.body, "") {
        _ if request.body["method"] == "server/discover" => {
            Response::Body(400, "text/plain", b"unsupported protocol version".into())
        }
        Act::Answer(answer) => Response::Json(answer),
        _ => Response::Body(202, "text/plain", Vec::new()),
    });
    list_at(&plain_refusal).exits(0).stdout_has(&["echo "]);
}

#[test]
fn a_server_that_refuses_the_old_handshake_is_still_heard_asking_for_a_sign_in() {
    let url = serve(|request| match request.body["method"].as_str() {
        Some("server/discover") => Response::Header(401, "www-authenticate", "Bearer".into()),
        _ => Response::Body(400, "text/plain", b"no such version".into()),
    });
    let home = Home::new();
    let greeting = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": initialize_params("2025-11-25")});
    let input = std::fs::File::open(home.write("input", format!("{greeting}\n"))).unwrap();
    home.run_with(&["serve", "--pass-through", "--mcp", &url], |command| {
        command.stdin(input)
    })
    .exits(2)
    .stderr_has(&["HTTP 401", "wrapwright login"]);
}

#[test]
fn a_cursor_that_repeats_costs_a_warning() {
    for source in MockSource::both("same-cursor") {
        let listed = list(&source);
        listed.exits(0).stderr_has(&["the same cursor twice"]);
        assert_eq!(listed.out.matches("echo ").count(), 1);
    }
}

#[test]
fn a_tool_that_is_not_sound_json_costs_only_itself() {
    for source in MockSource::all("unsound-tools") {
        list(&source)
            .exits(0)
            .stdout_has(&["echo ", "cut "])
            .stderr_has(&["far: is left out", "deep: is left out", "limit of 128"]);
    }
}

#[test]
fn an_answer_that_cannot_be_read_is_reported_at_once() {
    for source in MockSource::all("unreadable") {
        list(&source)
            .exits(2)
            .stderr_has(&["bad answer to tools/list", "not valid JSON"]);
    }
    let only_noise = serve(|request| match act("usual", &request.body, "") {
        _ if request.body["method"] == "tools/list" => {
            Response::Body(200, "text/event-stream", b"data: {oops\n\n".into())
        }
        Act::Answer(answer) => Response::Json(answer),
        _ => Response::Body(202, "text/plain", Vec::new()),
    });
    list_at(&only_noise).exits(2).stderr_has(&["tools/list"]);
}

#[test]
fn a_child_that_breaks_the_rules_is_named_for_it() {
    for (mode, cause) in [
        ("length-headers", "Content-Length"),
        ("pings", "limit of 8192"),
    ] {
        let [over_stdio, _] = MockSource::both(mode);
        list(&over_stdio).exits(2).stderr_has(&[cause]);
    }
    let home = Home::new();
    let entry = json!({"command": mock_mcp(), "cwd": "nowhere"});
    home.put(".mcp.json", &json!({"mcpServers": {"one": entry}}));
    home.run(&["list", "--server", "one"])
        .exits(2)
        .stderr_has(&["working folder", "nowhere does not exist"]);
}

#[cfg(unix)]
#[test]
fn a_timeout_is_not_called_an_exit() {
    let ran = Home::new().run(&[
        "list",
        "--timeout",
        "0.3",
        "--",
        "sh",
        "-c",
        "cat >/dev/null",
    ]);
    lacks(&ran.exits(2).stderr_has(&["--timeout"]).err, &["exited"]);
}

#[test]
fn each_http_status_is_put_into_words() {
    let says = |status, name, value: &'static str, words: &[&str]| {
        let url = serve(move |_| Response::Header(status, name, value.to_owned()));
        let ran = list_at(&url);
        lacks(&ran.exits(2).stderr_has(words).err, &["Some(", "None"]);
    };
    says(401, "x-any", "", &["HTTP 401"]);
    says(403, "x-any", "", &["HTTP 403"]);
    says(429, "retry-after", "7", &["HTTP 429", "in 7 s"]);
    says(
        307,
        "location",
        "/rpc/",
        &["redirects to http://127.0.0.1", "/rpc/ (HTTP 307)"],
    );
    says(404, "x-any", "", &["HTTP 404 Not Found"]);
    says(503, "x-any", "", &["HTTP 503 Service Unavailable"]);
    says(200, "x-any", "", &["did not answer as an MCP server"]);

    let old = serve(|request| match request.head.starts_with("get") {
        true => Response::Body(
            200,
            "text/event-stream",
            b"event: endpoint\ndata: /m\n\n".into(),
        ),
        false => Response::Body(405, "text/plain", Vec::new()),
    });
    list_at(&old).exits(2).stderr_has(&["old SSE transport"]);
}

#[cfg(target_os = "linux")]
#[test]
fn dense_json_is_refused_where_it_would_not_fit_in_memory() {
    let home = Home::new();
    let schema = format!(r#"{{"examples":[{}0]}}"#, "0,".repeat(10_000_000));
    let page = format!(r#"{{"tools":[{{"name":"t","inputSchema":{schema}}}]}}"#);
    let file = home.write("tools.json", &page);
    let ran = std::process::Command::new("sh")
        .args([
            "-c",
            r#"ulimit -v 1048576; exec "$@""#,
            "sh",
            PROGRAM,
            "list",
            &file,
        ])
        .envs(home.variables())
        .output()
        .unwrap();
    assert_eq!(ran.status.code(), Some(2));
    has(
        &String::from_utf8_lossy(&ran.stderr),
        &["tools.json", "more values than the limit"],
    );
}
