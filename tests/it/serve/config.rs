//! Getting `serve` into a client's configuration.

use std::process::Command;

use serde_json::json;

use super::*;

fn only_entry(printed: &Ran) -> Value {
    let config = printed.exits(0).json();
    config["mcpServers"]
        .as_object()
        .unwrap()
        .values()
        .next()
        .unwrap()
        .clone()
}

#[test]
fn the_printed_entry_works_from_any_folder() {
    let stage = Stage::new();
    stage
        .home
        .write("mock/tools.json", stage.home.text("tools.json"));
    let mock = built_example("mock-obedient");
    let printed = stage.home.run(&[
        "serve",
        "--review",
        "wrappers",
        "--print-config",
        "--",
        &mock,
        "mock",
        NEWEST,
    ]);
    assert_eq!(
        stage.home.files("mock"),
        ["tools.json"],
        "the server was started"
    );
    let entry = only_entry(&printed);

    let elsewhere = Home::new();
    let mut command = Command::new(entry["command"].as_str().unwrap());
    let args = entry["args"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(Value::as_str);
    command
        .args(args)
        .current_dir(elsewhere.dir())
        .envs(elsewhere.variables());
    assert_eq!(
        StdioClient::start(command, WITH_SESSIONS).names(),
        ["search"]
    );
}

#[test]
fn an_entry_is_spelled_out_with_its_variables_by_name() {
    let stage = Stage::new();
    let servers = json!({
        "shop": {
            "command": "no-such-program",
            "args": ["--region", "${REGION}", "--api-key", "literal-secret-99"],
            "env": {"TOKEN": "${SHOP_TOKEN}", "MODE": "literal-mode"},
        },
        "web": {"url": "https://example.test/mcp", "headers": {"Authorization": "Bearer ${SHOP_TOKEN}"}},
    });
    stage.home.put("mcp.json", &json!({"mcpServers": servers}));
    let print = |source: &[&str]| {
        let args = [
            &[
                "serve",
                "--pass-through",
                "--print-config",
                "--config",
                "mcp.json",
            ],
            source,
        ]
        .concat();
        let printed = stage.home.run_with(&args, |command| {
            command
                .env("REGION", "atlantis")
                .env("SHOP_TOKEN", "open-sesame")
        });
        lacks(
            &format!("{printed:?}"),
            &["atlantis", "open-sesame", "literal"],
        );
        only_entry(&printed)
    };
    let shop = print(&["--server", "shop"]);
    assert_eq!(
        shop["args"],
        json!([
            "serve",
            "--pass-through",
            "--",
            "no-such-program",
            "--region",
            "${REGION}",
            "--api-key",
            "${SERVER_SECRET_1}"
        ])
    );
    assert_eq!(
        shop["env"],
        json!({"MODE": "${MODE}", "TOKEN": "${SHOP_TOKEN}", "SERVER_SECRET_1": "${SERVER_SECRET_1}"})
    );

    let expanded_by_the_shell = [
        "--mcp",
        "https://example.test/mcp",
        "-H",
        "Authorization: Bearer open-sesame",
    ];
    for source in [&["--server", "web"][..], &expanded_by_the_shell] {
        let web = print(source);
        assert_eq!(web["args"][5], "Authorization: Bearer ${SHOP_TOKEN}");
        assert_eq!(web["env"], json!({"SHOP_TOKEN": "${SHOP_TOKEN}"}));
    }
}

#[test]
fn an_entry_for_http_has_the_address_and_names_the_token() {
    let stage = Stage::new();
    let entry = only_entry(&stage.run(&[
        "--print-config",
        "--http",
        "0.0.0.0:8900",
        "--allow-host",
        "tools.test",
    ]));
    let headers = json!({"Authorization": "Bearer ${WRAPWRIGHT_SERVE_TOKEN}"});
    assert_eq!(
        entry,
        json!({"type": "http", "url": "http://tools.test:8900/mcp", "headers": headers})
    );
}
