//! Live MCP servers, over stdio and HTTP.

use serde_json::json;

use crate::http::NOBODY;
use crate::mock_source::{Framing, MockSource, over_http};
use crate::mock_wf::Wf;
use crate::support::*;

/// It looks like a token, so it is a secret under any name.
const SECRET: &str = "k3v9x2m7q5w8z1r4t6b0";

#[test]
fn every_protocol_revision_lists_all_pages_and_an_odd_tool_costs_only_itself() {
    for mode in [
        "2024-11-05",
        "2025-03-26",
        "2025-06-18",
        "2025-11-25",
        "2026-07-28",
    ] {
        for source in MockSource::both(mode) {
            Home::new()
                .run(&source.after(&["list"]))
                .exits(0)
                .stdout_has(&["echo ", "second "])
                .stderr_has(&["odd has no inputSchema"]);
        }
    }
    Home::new()
        .run(&["list", "--mcp", &over_http("2025-06-18", Framing::Events)])
        .exits(0)
        .stdout_has(&["second "]);
    Home::new()
        .run(&["list", "--", &mock_mcp(), "exits-on-probe"])
        .exits(0)
        .stdout_has(&["second "]);
    assert_eq!(
        Home::new()
            .run(&["list", "--", &mock_mcp(), "many-pages"])
            .out
            .lines()
            .count(),
        70
    );
}

#[test]
fn each_fault_names_the_server_and_the_cause() {
    let faults = [
        (
            "hang",
            "0.3",
            ["no answer to the MCP handshake within 0.3 s"; 2],
        ),
        (
            "garbage",
            "1",
            [
                "\"<html>not MCP</html>\", which is not MCP",
                "did not answer as an MCP server",
            ],
        ),
        ("dies", "20", ["out of cheese", "the request failed"]),
        (
            "fat-pages",
            "60",
            ["its list: larger than the limit of 64 MiB"; 2],
        ),
        ("endless", "20", ["limit of 50,000"; 2]),
        ("huge", "20", ["limit of 64 MiB"; 2]),
    ];
    for (mode, timeout, causes) in faults {
        for (source, cause) in MockSource::both(mode).into_iter().zip(causes) {
            assert_eq!(
                Home::new()
                    .run(&source.after(&["list", "--timeout", timeout]))
                    .exits(2)
                    .stderr_has(&[&source.name, cause])
                    .out,
                ""
            );
        }
    }
    Home::new()
        .run(&["list", "--", "no-such-program-anywhere"])
        .exits(2)
        .stderr_has(&["cannot start no-such-program-anywhere"]);
    Home::new()
        .run(&["list", "--mcp", NOBODY])
        .exits(2)
        .stderr_has(&[NOBODY, "cannot connect"]);
}

#[test]
fn a_listed_catalog_loads_again_and_serves_the_other_commands() {
    let (home, mock) = (Home::new(), mock_mcp());
    let listed = home
        .run(&[
            "list",
            "--json",
            "--source-id",
            "demo.x",
            "--",
            &mock,
            "usual",
        ])
        .out;
    assert_eq!(
        home.run(&["list", "--json", &home.write("kept.jsonl", &listed)])
            .out,
        listed
    );
    let review = home.put("r.json", &plain_review("demo.x.echo"));
    let live = home.run(&["export", "--review", &review, "--", &mock, "usual"]);
    assert_eq!(
        live.exits(0).stdout_has(&["route_success"]).out,
        home.run(&["export", "kept.jsonl", "--review", &review]).out
    );
    home.run(&["check", &review, "--", &mock, "usual"])
        .exits(0)
        .stdout_has(&["ok "]);
}

#[test]
fn a_tool_is_called_only_after_a_yes_and_its_result_becomes_a_sample() {
    let home = Home::new();
    let mut screen = home.open(&[
        "--tool",
        "echo",
        "--",
        &mock_mcp(),
        "usual",
        &home.path("journal"),
    ]);
    has(
        &screen.resize(200, 50).screen(),
        &["Listing", "esc cancels"],
    );
    shows(
        screen.wait(),
        "y t r e no enter r",
        &[
            "Call echo?",
            "claims that it only reads",
            "{\"text\": \"no\"}",
        ],
    );
    screen.press("enter n");
    assert!(!home.text("journal").contains("tools/call"));
    shows(&mut screen, "r y", &["▸  no", "outcome: failure"]);
    shows(
        &mut screen,
        "L",
        &["Mock server, ready when you are", "starting with"],
    );
    drop(screen);
    assert!(
        home.text("journal")
            .ends_with("\"tools/call\"\ninput closed\n")
    );
}

#[test]
fn a_call_that_hangs_or_dies_costs_no_decision() {
    for mode in ["call-hangs", "call-dies"] {
        for source in MockSource::both(mode) {
            let home = Home::new();
            let mut screen = home.open(&source.after(&["--tool", "echo"]));
            screen.resize(300, 50).wait().press("y t r e x enter r y");
            match mode {
                "call-hangs" => has(
                    &screen.press("esc").screen(),
                    &["Cancelled", "1 of 1 decided"],
                ),
                _ => shows(&mut screen, "", &[&source.name, "1 of 1 decided"]),
            }
        }
    }
}

#[test]
fn each_kind_of_configuration_is_read_and_variables_are_expanded() {
    let (home, mock) = (Home::new(), mock_mcp());
    let entry = json!({"command": "${MOCK_PROGRAM}", "args": ["${NO_SUCH_MODE:-usual}"]});
    home.put(
        ".mcp.json",
        &json!({"mcpServers": {"claude": entry, "unset": {"command": "${NO_SUCH_VARIABLE}"}}}),
    );
    home.write(
        ".vscode/mcp.json",
        format!(
            "// mine\n{{\"servers\": {{\"code\": {},}}}}",
            json!({"type": "http", "url": over_http("usual", Framing::Json)})
        ),
    );
    home.put("elsewhere.json", &json!({"server": {"sources": [{"id": "demo.wf", "transport": {"kind": "stdio", "command": mock, "args": ["usual"]}}]}}));
    let list = |args: &[&str]| {
        home.run_with(&[&["list", "--server"], args].concat(), |command| {
            command.env("MOCK_PROGRAM", &mock)
        })
    };
    list(&["claude"]).exits(0).stdout_has(&["echo "]);
    list(&["code"]).exits(0).stdout_has(&["echo "]);
    list(&["demo.wf", "--config", "elsewhere.json"])
        .exits(0)
        .stdout_has(&["demo.wf.echo "]);
    list(&["unset"])
        .exits(2)
        .stderr_has(&[".mcp.json: unset: the variable NO_SUCH_VARIABLE is not set"]);
    list(&["clade"])
        .exits(2)
        .stderr_has(&["The nearest is claude"]);
}

#[test]
fn a_server_starts_only_when_picked_and_its_secrets_stay_out_of_files_logs_and_errors() {
    let home = Home::new();
    let entry = |mode| json!({"command": mock_mcp(), "args": [mode, home.path("journal")], "env": {"MOCK_VALUE": SECRET}});
    let config = home.put(
        "servers.json",
        &json!({"mcpServers": {"leaky": entry("leaky"), "quiet": entry("usual")}}),
    );
    let mut screen = home.open(&["--config", &config]);
    shows(
        screen.resize(300, 50),
        "G",
        &["Your MCP servers", "mock-mcp usual"],
    );
    assert!(!home.files(".").contains(&"journal".to_owned()));
    screen
        .press("enter")
        .wait()
        .press("enter y t r e x enter r y")
        .wait();
    shows(&mut screen, "p L", &["starting with [hidden]"]);
    screen.press("esc s");
    assert_eq!(
        home.get("out/echo.samples.jsonl")["result"]["structuredContent"]["echo"],
        "x[hidden]"
    );

    let url = over_http("leaky", Framing::Json);
    let refusals = [
        home.run(&["list", "--server", "leaky", "--config", &config]),
        home.run_with(
            &[
                "list",
                "--mcp",
                &url,
                "-H",
                "Authorization: Bearer ${PLAIN}",
            ],
            |command| command.env("PLAIN", SECRET),
        ),
        home.run_with(
            &["list", "--mcp", &format!("{url}?key={SECRET}")],
            |command| {
                command.env(
                    "WRAPWRIGHT_HEADERS",
                    format!("Authorization: Bearer {SECRET}"),
                )
            },
        ),
    ];
    for refusal in refusals {
        assert!(
            !refusal
                .exits(2)
                .stderr_has(&["bad token [hidden]"])
                .err
                .contains(SECRET)
        );
    }
}

#[test]
fn a_listed_schema_keeps_a_setting_and_loses_a_secret() {
    let home = Home::new();
    let listed_with = |value: &str| {
        let env = json!({"MOCK_VALUE": value});
        let entry = json!({"command": mock_mcp(), "args": ["in-schema"], "env": env});
        home.put(".mcp.json", &json!({"mcpServers": {"one": entry}}));
        home.run(&["list", "--json", "--server", "one"]).json()["input_schema"].take()
    };
    assert_eq!(
        listed_with("production"),
        json!({"description": "Uses production", "default": {"stage": "production"}})
    );
    assert_eq!(listed_with(SECRET), json!({"description": "Uses [hidden]"}));
}

#[test]
fn a_token_that_a_server_prints_bare_is_known_from_a_header_argument_or_a_url_variable() {
    // The mock says this value, which under its neutral name is no secret by itself.
    const SAID: &str = "open-sesame";
    let (home, mock) = (Home::new(), mock_mcp());
    let header = format!("--header=Authorization: Bearer {SAID}");
    let database = format!("postgres://app:{SAID}@db/shop");
    for (argument, url, shown) in [
        ("--verbose", "", SAID),
        (&header, "", "[hidden]"),
        ("--verbose", &database, "[hidden]"),
    ] {
        let args = ["list", "--", &mock, "leaky", "journal", argument];
        home.run_with(&args, |command| {
            command.env("MOCK_VALUE", SAID).env("DATABASE_URL", url)
        })
        .exits(2)
        .stderr_has(&[&format!("bad token {shown} ")]);
    }
}

#[test]
fn capabilities_from_wf_lose_their_secrets_too() {
    let wf = Wf::start();
    let query = json!({"type": "string", "title": SECRET, "default": SECRET});
    wf.state().tools[0]["inputSchema"]["properties"]["query"] = query;
    let header = format!("X-Api-Key: {SECRET}");
    let listed = Home::new().run(&[
        "list", "--json", "--tool", "post", "--wf", &wf.url, "-H", &header,
    ]);
    assert_eq!(
        listed.json()["input_schema"]["properties"]["query"],
        json!({"type": "string", "title": "[hidden]"})
    );
}
