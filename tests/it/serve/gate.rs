//! Nothing open, drifted or damaged is served, at the start or later.

use serde_json::json;

use super::*;

const CHANGED: &str = "notifications/tools/list_changed";

fn drifted(name: &str) -> Value {
    tool(
        name,
        json!({"fine": {"type": "string"}, "extra": {"type": "object"}}),
    )
}

#[test]
fn a_review_that_is_not_ready_is_named_and_the_others_are_served() {
    let stage = Stage::new();
    stage.list(json!([
        plain("search"),
        paged("open"),
        drifted("drifted"),
        plain("damaged"),
        plain("free")
    ]));
    for stem in ["open", "drifted", "gone"] {
        stage.review(stem, json!({}));
    }
    stage.home.write(
        "wrappers/mine.json",
        r#"{"version": 2, "capability": "damaged", "ru"#,
    );
    for (options, offered) in [
        (&[][..], &["search"][..]),
        (&["--pass-through"], &["search", "free"]),
    ] {
        let mut client = stage.serve(options);
        assert_eq!(client.names(), offered);
        has(
            &client.log(),
            &[
                "open.review.json: decisions are still open",
                "drifted.review.json",
                "gone.review.json",
                "mine.json",
            ],
        );
        for name in ["open", "drifted", "damaged", "gone", "unheard_of"] {
            assert_eq!(
                client.call(name, query("a"))["error"]["code"],
                -32602,
                "{name}"
            );
        }
    }
    assert_eq!(stage.received("tools/call"), Vec::<Value>::new());
}

#[test]
fn with_nothing_to_serve_it_ends_with_status_1() {
    let stage = Stage::new();
    stage.list(json!([paged("search")]));
    let ran = stage.run(&[]);
    ran.exits(1).stderr_has(&["has_more", "nothing to serve"]);
    assert_eq!(ran.out, "");
    assert_eq!(stage.received("end").len(), 1);
}

#[test]
fn a_tool_without_a_review_is_offered_only_when_passed_through_and_then_as_it_is() {
    let stage = Stage::new();
    stage.review("search", json!({"name": "find"}));
    assert_eq!(
        stage.serve(&[]).call("other", query("a"))["error"]["code"],
        -32602
    );

    let mut client = stage.serve(&["--pass-through"]);
    assert_eq!(client.greeting["result"]["instructions"], "Be kind.");
    assert_eq!(client.names(), ["find", "other"]);
    assert_eq!(client.tools()[1], plain("other"));
    assert_eq!(
        client.call("other", query("a"))["result"],
        stage.home.get("result.json")
    );
    let refusal = json!({"code": -32000, "message": "Not today", "data": {"mock": true}});
    assert_eq!(client.call("other", query("refuse"))["error"], refusal);
    assert_eq!(client.call("search", query("a"))["error"]["code"], -32602);
}

#[test]
fn a_damaged_review_of_an_unknown_tool_stops_all_passing_through() {
    let stage = Stage::new();
    stage.home.write("wrappers/safe.review.json", "");
    let mut client = stage.serve(&["--pass-through"]);
    assert_eq!(client.names(), ["search"]);
    has(&client.log(), &["could be of any tool"]);
}

#[test]
fn names_that_clash_once_they_are_made_safe_are_an_error() {
    let stage = Stage::new();
    stage.review("search", json!({"name": "a.b"}));
    stage.review("other", json!({"name": "a b"}));
    stage
        .run(&[])
        .exits(2)
        .stderr_has(&["a_b clashes", "other.review.json", "search.review.json"]);
}

#[test]
fn a_review_that_changes_is_checked_again_and_a_half_written_one_changes_nothing() {
    let stage = Stage::new();
    let mut client = stage.serve(&[]);
    assert_eq!(client.names(), ["search"]);
    stage.review("other", json!({}));
    client.next(CHANGED);
    assert_eq!(client.names(), ["other", "search"]);

    stage
        .home
        .write("wrappers/search.review.json", r#"{"version": 2, "capa"#);
    assert_eq!(client.names(), ["other", "search"]);
    assert_eq!(outcome(&client.call("search", query("a"))), "ok");
    has(&client.log(), &["stays as it was"]);

    stage.review("search", json!({"default_outcome": "found"}));
    client.next(CHANGED);
    assert_eq!(outcome(&client.call("search", query("a"))), "found");

    stage.review("search", json!({"rules": []}));
    stage.home.remove("wrappers/other.review.json");
    assert_eq!(client.names(), Vec::<String>::new());
}

#[test]
fn tools_that_change_are_checked_again_and_clients_of_both_eras_are_told() {
    for server in [WITH_SESSIONS, NEWEST] {
        for revision in [WITH_SESSIONS, NEWEST] {
            let stage = Stage::of_revision(server);
            let mut client = StdioClient::start(stage.command(&[]), revision);
            if revision == NEWEST {
                client.send(
                    "subscriptions/listen",
                    json!({"notifications": {"toolsListChanged": true}}),
                );
                client.next("notifications/subscriptions/acknowledged");
            }
            assert_eq!(client.names(), ["search"]);
            stage.list(json!([paged("search")]));
            client.call("search", query("announce"));
            client.next(CHANGED);
            assert_eq!(
                client.names(),
                Vec::<String>::new(),
                "{revision} on {server}"
            );
            assert_eq!(client.call("search", query("a"))["error"]["code"], -32602);
        }
    }
}

#[test]
fn a_server_that_comes_back_changed_gets_no_call() {
    let stage = Stage::new();
    let mut client = stage.serve(&[]);
    stage.list(json!([drifted("search")]));
    error_message(&client.call("search", query("die")));
    assert_eq!(client.call("search", query("a"))["error"]["code"], -32602);
    assert_eq!(stage.received("tools/call").len(), 1);
}

#[test]
fn a_server_that_leads_back_to_serve_is_refused() {
    let stage = Stage::new();
    let serving = |name| {
        [
            "serve", "--review", "wrappers", "--server", name, "--config", "mcp.json",
        ]
    };
    let mut servers = json!({"direct": {"command": "wrapwright", "args": serving("direct")}});
    let mut names = vec!["direct"];
    if cfg!(unix) {
        let script = format!("exec \"$0\" {}", serving("by_script").join(" "));
        servers["by_script"] = json!({"command": "sh", "args": ["-c", script, PROGRAM]});
        names.push("by_script");
    }
    stage.home.put("mcp.json", &json!({"mcpServers": servers}));
    for name in names {
        stage
            .home
            .run(&serving(name))
            .exits(2)
            .stderr_has(&["leads back to serve itself"]);
    }
    let to_itself = [
        "serve",
        "--pass-through",
        "--http",
        "1",
        "--mcp",
        "http://127.0.0.1:1/mcp",
    ];
    stage
        .home
        .run(&to_itself)
        .exits(2)
        .stderr_has(&["leads back to serve itself"]);
}

#[test]
fn a_new_session_with_the_server_has_its_tools_checked_again() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU8, Ordering};

    use crate::http::{Response, serve};

    let release = Arc::new(AtomicU8::new(1));
    let deployed = release.clone();
    let url = serve(move |request| {
        let release = deployed.load(Ordering::SeqCst);
        let session = format!("release-{release}");
        let result = match request.body["method"].as_str().unwrap_or_default() {
            "initialize" => json!({
                "protocolVersion": WITH_SESSIONS, "capabilities": {"tools": {}},
                "serverInfo": {"name": "hosted", "version": "1"},
            }),
            "" => return Response::Body(405, "text/plain", Vec::new()),
            _ if !request.head.contains(&session) => {
                return Response::Body(404, "text/plain", Vec::new());
            }
            "tools/list" if release == 1 => json!({"tools": [plain("search")]}),
            "tools/list" => json!({"tools": [drifted("search")]}),
            "tools/call" => json!({"content": [], "structuredContent": {"success": true}}),
            _ => return Response::Body(202, "text/plain", Vec::new()),
        };
        let answer = json!({"jsonrpc": "2.0", "id": request.body["id"], "result": result});
        Response::InSession(session, answer)
    });
    let stage = Stage::new();
    let mut command = Command::new(PROGRAM);
    command
        .args([
            "serve",
            "--review",
            &stage.home.path("wrappers"),
            "--mcp",
            &url,
        ])
        .envs(stage.home.variables());
    let mut client = StdioClient::start(command, WITH_SESSIONS);
    assert_eq!(client.names(), ["search"]);

    release.store(2, Ordering::SeqCst);
    client.call("search", query("a"));
    assert_eq!(client.call("search", query("a"))["error"]["code"], -32602);
}
