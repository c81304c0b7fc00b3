//! `--http`, on loopback.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::json;
use tempfile::NamedTempFile;

use super::client::{initialize_params, newest_meta};
use super::*;

const TOKEN: &str = "let-me-in-please";

struct Listening {
    child: Child,
    address: String,
}

struct HttpAnswer {
    status: u16,
    text: String,
}

impl Listening {
    fn start(mut command: Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let child = command
            .stdin(Stdio::null())
            .stderr(log.reopen().unwrap())
            .spawn()
            .unwrap();
        let address = poll(|| {
            let said = std::fs::read_to_string(log.path()).unwrap();
            assert!(!said.contains("error:"), "{said}");
            Some(
                said.rsplit_once(" at http://")?
                    .1
                    .split_once("/mcp\n")?
                    .0
                    .to_owned(),
            )
        });
        Self {
            child,
            address: address.unwrap(),
        }
    }

    fn url(&self) -> String {
        format!("http://{}/mcp", self.address)
    }

    fn post(&self, headers: &[&str], body: &str) -> HttpAnswer {
        self.send("POST", headers, body)
    }

    /// HTTP/1.0 keeps the body in one piece.
    fn send(&self, verb: &str, headers: &[&str], body: &str) -> HttpAnswer {
        let mut request = format!(
            "{verb} /mcp HTTP/1.0\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream\r\n"
        );
        if !headers.iter().any(|header| header.starts_with("Host")) {
            request += &format!("Host: {}\r\n", self.address);
        }
        headers
            .iter()
            .for_each(|header| request += &format!("{header}\r\n"));
        request += &format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        // A refusal can come, and the connection close, before all is sent.
        _ = stream.write_all(request.as_bytes());
        let mut bytes = Vec::new();
        _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8(bytes).unwrap();
        HttpAnswer {
            status: text.split(' ').nth(1).unwrap().parse().unwrap(),
            text,
        }
    }

    fn call(&self, headers: &[&str], text: &str) -> HttpAnswer {
        let params = json!({"name": "search", "arguments": query(text), "_meta": newest_meta()});
        let standard = [
            "MCP-Protocol-Version: 2026-07-28",
            "Mcp-Method: tools/call",
            "Mcp-Name: search",
        ];
        self.post(
            &[&standard, headers].concat(),
            &request("tools/call", params),
        )
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn request(method: &str, params: Value) -> String {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string()
}

#[test]
fn clients_with_and_without_a_session_are_served() {
    let stage = Stage::new();
    let server = Listening::start(stage.command(&["--http", "0"]));
    let stateless = server.call(&[], "a");
    has(&stateless.text, &[r#""outcome":"ok""#]);
    lacks(&stateless.text, &["mcp-session-id"]);

    let opened = server.post(
        &[],
        &request("initialize", initialize_params(WITH_SESSIONS)),
    );
    let session = opened
        .text
        .lines()
        .find(|line| line.starts_with("mcp-session-id"))
        .unwrap();
    let call = request(
        "tools/call",
        json!({"name": "search", "arguments": query("a")}),
    );
    has(&server.post(&[session], &call).text, &[r#""outcome":"ok""#]);
    assert_eq!(stage.received("start").len(), 1);
}

#[test]
fn a_strange_host_or_origin_a_bad_body_and_a_huge_one_are_turned_away() {
    let stage = Stage::new();
    let server =
        Listening::start(stage.command(&["--http", "127.0.0.1:0", "--allow-host", "tools.test"]));
    for header in [
        "Host: evil.test",
        "Origin: http://evil.test",
        "Origin: null",
    ] {
        assert_eq!(server.call(&[header], "a").status, 403, "{header}");
    }
    has(&server.post(&[], "{oops").text, &["-32700"]);
    assert_eq!(server.call(&[], &"x".repeat(16 << 20)).status, 413);
    assert_eq!(stage.received("tools/call"), Vec::<Value>::new());
    for header in ["Host: tools.test", "Origin: http://localhost:6274"] {
        assert_eq!(server.call(&[header], "a").status, 200, "{header}");
    }
}

#[test]
fn a_token_is_asked_for_and_never_reaches_the_server() {
    let stage = Stage::new();
    let mut command = stage.command(&["--http", "0"]);
    command.env("WRAPWRIGHT_SERVE_TOKEN", TOKEN);
    let server = Listening::start(command);
    for wrong in [
        "X-Other: 1",
        "Authorization: Bearer let-me-in",
        &format!("Authorization: Basic {TOKEN}"),
    ] {
        assert_eq!(server.call(&[wrong], "a").status, 401, "{wrong}");
    }
    assert_eq!(
        server
            .call(&[&format!("Authorization: Bearer {TOKEN}")], "a")
            .status,
        200
    );
    assert_eq!(stage.received("tools/call").len(), 1);
    lacks(&stage.home.text("journal"), &[TOKEN]);
}

#[test]
fn a_question_that_could_be_for_either_of_two_clients_goes_to_neither() {
    let stage = Stage::new();
    let server = Listening::start(stage.command(&["--http", "0"]));
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| server.call(&[], "hold"));
        stage.wait_for("tools/call", 1);
        has(&server.call(&[], "ask").text, &["Hello, nobody"]);
        server.call(&[], "release");
        lacks(&waiting.join().unwrap().text, &["Who?"]);
    });
    has(&server.call(&[], "ask").text, &["Who?"]);
}

#[test]
fn a_server_that_is_reached_over_http_is_served_with_its_progress_and_questions() {
    let stage = Stage::of_revision(NEWEST);
    let mut passing = Command::new(PROGRAM);
    passing
        .args(["serve", "--pass-through", "--http", "0", "--"])
        .args(stage.server_command())
        .envs(stage.home.variables());
    let behind = Listening::start(passing);
    let mut command = Command::new(PROGRAM);
    command
        .args([
            "serve",
            "--review",
            &stage.home.path("wrappers"),
            "--mcp",
            &behind.url(),
        ])
        .envs(stage.home.variables());
    let mut client = StdioClient::start(command, WITH_SESSIONS);

    client.ask(
        "tools/call",
        json!({"name": "search", "arguments": query("progress"), "_meta": {"progressToken": 7}}),
    );
    assert_eq!(std::mem::take(&mut client.unread).len(), 3);
    let call = client.start_call("search", query("ask"));
    let question = client.next("elicitation/create");
    client.write(
        json!({"id": question["id"], "result": {"action": "accept", "content": {"name": "Ada"}}}),
    );
    has(&client.answer_to(call).to_string(), &["Hello, Ada"]);
}

#[test]
fn an_integer_past_64_bits_is_refused_with_its_place() {
    let stage = Stage::new();
    let server = Listening::start(stage.command(&["--http", "0"]));
    let params = json!({"name": "search", "arguments": {"limit": "LONG"}, "_meta": newest_meta()});
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    let headers = [
        "MCP-Protocol-Version: 2026-07-28",
        "Mcp-Method: tools/call",
        "Mcp-Name: search",
    ];
    let answer = server.post(&headers, &crate::integers::with_long(call));
    has(
        &answer.text,
        &[
            r#""outcome":"error""#,
            "arguments.limit: is an integer past",
        ],
    );
    assert!(stage.received("tools/call").is_empty());
}

/// Gives the header that names the new session.
fn open_session(server: &Listening) -> String {
    let opened = server.post(
        &[],
        &request("initialize", initialize_params(WITH_SESSIONS)),
    );
    let mut lines = opened.text.lines();
    lines
        .find(|line| line.starts_with("mcp-session-id"))
        .unwrap()
        .to_owned()
}

#[test]
fn a_log_entry_comes_on_its_calls_stream_unless_it_could_be_another_clients() {
    let stage = Stage::new();
    let server = Listening::start(stage.command(&["--http", "0"]));
    let [one, other] = [(); 2].map(|()| open_session(&server));
    let call = request(
        "tools/call",
        json!({"name": "search", "arguments": query("log")}),
    );
    has(
        &server.post(&[&one], &call).text,
        &["counted the till", "outcome"],
    );
    lacks(&server.post(&[&other], &call).text, &["counted the till"]);
}

#[test]
fn a_large_result_comes_whole_over_http_on_both_sides() {
    let stage = Stage::new();
    let data = json!({"success": true, "message": "pot ".repeat(300_000)});
    stage.answer(json!({"content": [], "structuredContent": data}));
    let inner = Listening::start(stage.command(&["--http", "0", "--pass-through"]));
    for revision in [WITH_SESSIONS, NEWEST] {
        let mut outer = Command::new(PROGRAM);
        outer
            .args(["serve", "--pass-through", "--mcp", &inner.url()])
            .envs(stage.home.variables());
        let answer = StdioClient::start(outer, revision).call("other", query("a"));
        assert!(answer["result"]["structuredContent"] == data, "{revision}");
    }
}

#[test]
fn a_session_ends_with_no_content() {
    let stage = Stage::new();
    let server = Listening::start(stage.command(&["--http", "0"]));
    let session = open_session(&server);
    assert_eq!(server.send("DELETE", &[&session], "").status, 204);
    assert_eq!(server.send("DELETE", &[&session], "").status, 404);
}

#[test]
fn each_client_gets_its_log_where_the_server_sends_it_on_the_calls_stream() {
    use crate::http::{Response, serve};

    let url = serve(|asked| {
        let answer = |result| json!({"jsonrpc": "2.0", "id": asked.body["id"], "result": result});
        match asked.body["method"].as_str().unwrap_or_default() {
            "initialize" => Response::Json(answer(json!({
                "protocolVersion": WITH_SESSIONS, "capabilities": {"tools": {}},
                "serverInfo": {"name": "hosted", "version": "1"},
            }))),
            "tools/list" => Response::Json(answer(json!({"tools": [plain("search")]}))),
            "tools/call" => {
                let entry = json!({"level": "info", "data": "counted the till"});
                let log =
                    json!({"jsonrpc": "2.0", "method": "notifications/message", "params": entry});
                let events = format!(
                    "data: {log}\n\ndata: {}\n\n",
                    answer(json!({"content": []}))
                );
                Response::Body(200, "text/event-stream", events.into())
            }
            "notifications/initialized" => Response::Body(202, "text/plain", Vec::new()),
            _ => Response::Body(405, "text/plain", Vec::new()),
        }
    });
    let (home, mut command) = (Home::new(), Command::new(PROGRAM));
    command
        .args(["serve", "--pass-through", "--http", "0", "--mcp", &url])
        .envs(home.variables());
    let server = Listening::start(command);
    let call = request(
        "tools/call",
        json!({"name": "search", "arguments": query("a")}),
    );
    for session in [open_session(&server), open_session(&server)] {
        let answer = server.post(&[&session], &call);
        has(&answer.text, &["counted the till"]);
        lacks(&answer.text, &["wrapwright/"]);
    }
}
