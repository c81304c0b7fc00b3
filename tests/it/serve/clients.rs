//! What chat clients get, what they send, and their entries.

use super::*;
use crate::support::{shows, text_result};

const HANDLE: &str = "7f3c9a1e-52b4-4d8e-9c61-0ab3e5f7d214";

fn print(stage: &Stage, client: &str) -> Ran {
    let options = [
        "serve",
        "--review",
        "wrappers",
        "--print-config",
        "--server",
        "shop",
        "--client",
        client,
    ];
    let printed = stage.home.run(&options);
    printed.exits(0);
    printed
}

#[test]
fn answers_as_text_have_no_structured_part_and_try_prints_the_same() {
    let stage = Stage::of_text(
        json!({"parse": {"source": "text", "as": "json"}, "outputs": [{"source": "parsed", "as": "pots", "limit": 1}]}),
    );
    stage.answer(text_result(
        r#"[{"name": "jug\tXL", "price": 4}, {"name": "cup", "price": 2}]"#,
    ));
    let expected = "omitted: 1 of pots\nname,price\njug\tXL,4";
    let mut client = stage.serve(&["--answers", "text", "--pass-through"]);
    let has_schema = |tool: &Value| tool.get("outputSchema").is_some();
    assert_eq!(
        Vec::from_iter(client.tools().iter().map(has_schema)),
        [false, true]
    );
    let result = client.call("search", query("a"))["result"].take();
    assert_eq!(
        result,
        json!({"content": [{"type": "text", "text": expected}], "isError": false})
    );

    let tried = stage.home.run(&[
        "try",
        "tools.json",
        "--review",
        "wrappers/search.review.json",
        "--result",
        "result.json",
        "--answers",
        "text",
    ]);
    assert_eq!(tried.exits(0).out, format!("{expected}\n"));
}

#[test]
fn null_means_left_out_where_the_schema_allows_none() {
    let stage = Stage::new();
    let mut tool = plain("search");
    let filter = json!({"type": "object", "properties": {"size": {"type": "integer"}}});
    json_patch::merge(
        &mut tool["inputSchema"]["properties"],
        &json!({
            "limit": {"type": "integer"}, "owner": {"type": ["string", "null"]}, "filters": {"type": "array", "items": filter},
        }),
    );
    stage.list(json!([tool]));
    let mut client = stage.serve(&[]);
    client.call(
        "search",
        json!({"query": "a", "limit": null, "owner": null, "filters": [{"size": null}]}),
    );
    let sent = &stage.received("tools/call")[0]["params"]["arguments"];
    assert_eq!(*sent, json!({"query": "a", "owner": null, "filters": [{}]}));
    has(
        error_message(&client.call("search", json!({"query": null}))),
        &["\"query\" is a required"],
    );
}

#[test]
fn a_served_tool_suits_javascript_gemini_and_claude_code() {
    let stage = Stage::new();
    let mut tool = plain("search");
    tool["description"] = "Finds pots. ".repeat(200).into();
    tool["inputSchema"]["properties"] = json!({
        "a": {"pattern": r"^shop\:"}, "b": {"pattern": "(?P<n>x)"}, "c": {"pattern": "(?i)x"},
        "d": {"pattern": r"^[\w-]+\.\d$"}, "e": {"type": ["array", "null"]},
    });
    stage.list(json!([tool]));
    stage.review("search", json!({"describe_outcomes": true}));
    let listed = stage.serve(&[]).tools().remove(0);
    assert_eq!(
        listed["inputSchema"]["properties"],
        json!({"a": {}, "b": {}, "c": {}, "d": {"pattern": r"^[\w-]+\.\d$"}, "e": {"type": ["array", "null"], "items": {}}})
    );
    assert!(
        listed["description"]
            .as_str()
            .unwrap()
            .starts_with("The outcome is")
    );
}

#[test]
fn opencodes_and_copilots_files_are_read_and_printed() {
    let stage = Stage::new();
    let old = json!({"type": "local", "command": ["/bin/shop", "--cost", "$5"], "environment": {"TOKEN": "{env:SHOP_TOKEN}"}, "timeout": 9});
    stage
        .home
        .put("opencode.json", &json!({"mcp": {"shop": old}}));
    let entry = print(&stage, "opencode").json()["mcp"]["shop"].take();
    has(
        &entry["command"].to_string(),
        &[
            r#""--answers","text""#,
            r#""--","/bin/shop","--cost","$5"]"#,
        ],
    );
    assert_eq!(
        (&entry["environment"], &entry["timeout"]),
        (&old["environment"], &old["timeout"])
    );

    let entry = print(&stage, "copilot").json()["mcpServers"]["shop"].take();
    assert_eq!(
        (&entry["env"]["TOKEN"], &entry["tools"]),
        (&json!("${SHOP_TOKEN}"), &json!(["*"]))
    );
    print(&stage, "gemini").stderr_has(&["for a variable, and change it", "$5"]);

    stage.home.remove("opencode.json");
    let old = json!({"type": "local", "command": "/bin/shop", "env": {"TOKEN": "${SHOP_TOKEN}"}, "tools": ["search"]});
    stage
        .home
        .put(".github/mcp.json", &json!({"mcpServers": {"shop": old}}));
    stage.review("search", json!({"name": "find"}));
    assert_eq!(
        print(&stage, "copilot").json()["mcpServers"]["shop"]["tools"],
        json!(["search", "find"])
    );
}

#[test]
fn an_approval_follows_a_renamed_wrapper() {
    let stage = Stage::new();
    stage.review("search", json!({"name": "find"}));
    stage.home.write(
        ".codex/config.toml",
        "[mcp_servers.shop]\ncommand = '/bin/shop'\ntools.search.approval_mode = 'prompt'\n",
    );
    print(&stage, "codex")
        .stdout_has(&[r#"find = { approval_mode = "prompt" }"#])
        .stderr_has(&["search is served as find"]);
}

#[test]
fn a_secret_with_a_plain_name_is_still_one_behind_the_printed_entry() {
    let stage = Stage::new();
    let old =
        json!({"command": "/bin/shop", "env": {"SHOP_HANDLE": HANDLE, "CACHE": "${HOME}/cache"}});
    stage
        .home
        .put(".mcp.json", &json!({"mcpServers": {"shop": old}}));
    let args = print(&stage, "claude-code").json()["mcpServers"]["shop"]["args"].to_string();
    has(&args, &[r#""--secret","SHOP_HANDLE""#]);
    lacks(&args, &["CACHE"]);
    print(&stage, "vscode").stderr_has(&["keeps a server from Copilot"]);

    let mut command = stage.command(&["--secret", "SHOP_HANDLE", "--pass", "resources"]);
    command.env("SHOP_HANDLE", HANDLE);
    let listed = StdioClient::start(command, WITH_SESSIONS).ask("resources/list", json!({}));
    assert_eq!(listed["result"]["resources"][0]["description"], "[hidden]");
}

#[test]
fn an_ordinary_word_in_token_is_no_secret() {
    let stage = Stage::of_text(json!({}));
    let mut client = stage.serve(&[]);
    for (token, shown) in [("ethereum", "No ethereum"), ("e7h3r3um-99", "No [hidden]")] {
        stage.answer(
            json!({"content": [{"type": "text", "text": format!("No {token}")}], "isError": true}),
        );
        assert_eq!(
            error_message(&client.call("search", json!({"query": "a", "token": token}))),
            shown
        );
    }
}

#[test]
fn one_key_keeps_the_text_and_makes_only_failures_errors() {
    for texts in [
        ["a,b\n1,2\n3,4", "Error: no such table"],
        [
            r#"{"success": true, "rows": [1]}"#,
            r#"{"success": false, "why": "locked"}"#,
        ],
    ] {
        let home = Home::new();
        shows(&mut home.review_texts(&texts), "F s", &["Saved"]);
        let [good, bad] = texts.map(|text| home.answer_to(text));
        assert_eq!(
            (&good["outcome"], &good["output"]),
            (&json!("ok"), &json!({"text": texts[0]}))
        );
        assert_eq!(bad["is_error"], true, "{bad}");
    }
}

#[test]
fn the_screen_shows_the_text_and_offers_a_limit_for_a_long_one() {
    let rows = Vec::from_iter((0..9000).map(|id| json!({"id": id, "name": "jug"})));
    let home = Home::new();
    let mut screen = home.review_texts(&[&json!(rows).to_string()]);
    shows(
        &mut screen,
        "y y backtab",
        &[
            "id,name",
            "0,jug",
            "223.9 kB → text 79.9 kB, data 223.9 kB",
            "79.9 kB is too long for a model",
        ],
    );
    crate::support::choose_row(&mut screen, "! 79.9");
    shows(&mut screen, "e", &["3000"]);
    shows(&mut screen, "enter", &["omitted: 6000 of rows"]);
    lacks(&screen.screen(), &["too long"]);
}
