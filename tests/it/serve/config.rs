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
            "env": {"TOKEN": "${SHOP_TOKEN}", "MODE": "read-only"},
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
            "--answers",
            "text",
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
        json!({"MODE": "read-only", "TOKEN": "${SHOP_TOKEN}"})
    );

    let expanded_by_the_shell = [
        "--mcp",
        "https://example.test/mcp",
        "-H",
        "Authorization: Bearer open-sesame",
    ];
    for source in [&["--server", "web"][..], &expanded_by_the_shell] {
        let web = print(source);
        assert_eq!(web["args"][7], "Authorization: Bearer ${SHOP_TOKEN}");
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

const TENANT: &str = "00000000-1111-4222-8333-abcdefabcdef";

/// What is printed for the entry `shop` in this file.
fn printed_for(client: &str, file: &str, config: Value) -> Ran {
    let home = Home::new();
    home.put(file, &config);
    let args = [
        "serve",
        "--pass-through",
        "--print-config",
        "--client",
        client,
        "--server",
        "shop",
    ];
    let printed = home.run_with(&args, |command| {
        command
            .env("SHOP_TOKEN", "open-sesame")
            .env("REGION", "north")
    });
    lacks(
        &format!("{:?}", printed.exits(0)),
        &["open-sesame", "hunter2"],
    );
    printed
}

fn shop_for(client: &str) -> Ran {
    let shop = json!({
        "command": "no-such-program",
        "args": ["--region=${REGION}", "${LEVEL:-low}", "--tenant-id", TENANT],
        "env": {"READ_ONLY": "true", "TOKEN": "${SHOP_TOKEN}", "DB": "postgres://app:hunter2-hunter2@db/shop"},
        "timeout": 9000, "disabledTools": ["wipe"],
    });
    printed_for(client, ".mcp.json", json!({"mcpServers": {"shop": shop}}))
}

#[test]
fn settings_stay_and_each_client_gets_secrets_in_its_own_way() {
    for (client, list, [region, level, token, database]) in [
        (
            "claude-code",
            "mcpServers",
            ["${REGION}", "${LEVEL:-low}", "${SHOP_TOKEN}", "${DB}"],
        ),
        (
            "gemini",
            "mcpServers",
            ["${REGION}", "${LEVEL:-low}", "${SHOP_TOKEN}", "${DB}"],
        ),
        (
            "cursor",
            "mcpServers",
            ["${env:REGION}", "low", "${env:SHOP_TOKEN}", "${env:DB}"],
        ),
        (
            "vscode",
            "servers",
            ["${env:REGION}", "low", "${env:SHOP_TOKEN}", "${input:DB}"],
        ),
        (
            "claude-desktop",
            "mcpServers",
            ["north", "low", "<SHOP_TOKEN>", "<DB>"],
        ),
    ] {
        let printed = shop_for(client);
        let entry = printed.stderr_has(&["stand for them: DB."]).json()[list]["shop"].take();
        let env = json!({"READ_ONLY": "true", "TOKEN": token, "DB": database});
        assert_eq!(entry["env"], env, "{client}");
        let end = [
            json!(format!("--region={region}")),
            json!(level),
            json!("--tenant-id"),
            json!(TENANT),
        ];
        assert!(entry["args"].as_array().unwrap().ends_with(&end), "{entry}");
    }
    assert_eq!(shop_for("vscode").json()["inputs"][0]["password"], true);
}

#[test]
fn other_keys_stay_with_their_own_client_and_are_otherwise_named() {
    assert_eq!(only_entry(&shop_for("claude-code"))["timeout"], 9000);
    let for_another = shop_for("cursor");
    for_another
        .stdout_has(&["--hide=wipe"])
        .stderr_has(&["Not carried over from the old entry: timeout."]);
}

#[test]
fn vs_code_keeps_its_own_questions() {
    let input =
        json!({"type": "promptString", "id": "shop-key", "description": "Key", "password": true});
    let shop =
        json!({"url": "https://example.test/mcp", "headers": {"X-Key": "${input:shop-key}"}});
    let config = json!({"servers": {"shop": shop}, "inputs": [input]});
    let printed = printed_for("vscode", ".vscode/mcp.json", config);
    assert_eq!(printed.json()["inputs"], json!([input]));
    let env = json!({"WRAPWRIGHT_INPUT_SHOP_KEY": "${input:shop-key}"});
    assert_eq!(printed.json()["servers"]["shop"]["env"], env);
    printed
        .stdout_has(&["X-Key: ${WRAPWRIGHT_INPUT_SHOP_KEY}"])
        .stderr_has(&["wrapwright login"]);
}

/// Starts the entry as Codex would: with a bare `PATH`, and only the variables that it names.
#[cfg(unix)]
#[test]
fn the_entry_for_codex_starts_a_script_with_its_variables() {
    use std::os::unix::fs::PermissionsExt;

    let stage = Stage::new();
    let home = &stage.home;
    let script = |name: &str, text: &str| {
        let file = home.write(name, text);
        std::fs::set_permissions(file, PermissionsExt::from_mode(0o700)).unwrap();
    };
    let start = stage.server_command().join(" ");
    script(
        "engine/shop-engine",
        &format!("#!/bin/sh\necho \"$2 $3 $TOKEN\" >got\nexec {start}"),
    );
    script("bin/shop", "#!/usr/bin/env shop-engine");
    let shop = json!({"command": "shop", "args": ["wrappers", "${SHOP_TOKEN}"], "env": {"TOKEN": "${SHOP_TOKEN}"}});
    home.put(".mcp.json", &json!({"mcpServers": {"shop": shop}}));
    let args = [
        "serve",
        "--review",
        "wrappers",
        "--print-config",
        "--client",
        "codex",
        "--server",
        "shop",
    ];
    let path = [home.path("bin"), home.path("engine")].join(":");
    let printed = home.run_with(&args, |command| command.env("PATH", path));
    let config: Value = toml::from_str(&printed.exits(0).out).unwrap();
    let entry = &config["mcp_servers"]["shop"];
    assert_eq!(entry["env_vars"], json!(["SHOP_TOKEN"]));

    let mut command = Command::new(entry["command"].as_str().unwrap());
    let words = entry["args"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(Value::as_str);
    command
        .args(words)
        .current_dir("/")
        .env_clear()
        .envs(home.variables());
    command
        .env("PATH", entry["env"]["PATH"].as_str().unwrap())
        .env("SHOP_TOKEN", "open-sesame");
    let tools = StdioClient::start(command, WITH_SESSIONS).tools();
    assert_eq!(tools[0].get("outputSchema"), None);
    assert_eq!(home.text("got"), "wrappers open-sesame open-sesame\n");
}

#[test]
fn a_tenant_stays_and_a_lost_list_of_allowed_tools_is_explained() {
    let shop = json!({"command": "shop", "args": ["--tenant", TENANT], "includeTools": ["find"]});
    printed_for("cursor", ".mcp.json", json!({"mcpServers": {"shop": shop}}))
        .stdout_has(&[TENANT])
        .stderr_has(&["this one offers all"]);
}

#[test]
fn only_list_takes_an_entry_that_starts_serve_for_the_server() {
    let stage = Stage::new();
    let mut args = ["serve", "--review", "wrappers", "--"]
        .map(str::to_owned)
        .to_vec();
    args.extend(stage.server_command());
    let entry = json!({"command": env!("CARGO_BIN_EXE_wrapwright"), "args": args});
    let home = &stage.home;
    home.put(".mcp.json", &json!({"mcpServers": {"shop": entry}}));
    let shop = ["--server", "shop", "--config", ".mcp.json"];
    let run = |command: &[&str]| home.run(&[command, &shop].concat());
    lacks(&run(&["list"]).exits(0).out, &["other"]);
    run(&["check", "--accept"])
        .exits(0)
        .stdout_has(&["search.review.json"]);
    run(&["check"]).exits(0).stderr_has(&["other"]);
    let mut screen = home.open_as_given(&["--server", "shop", "--config", &home.path(".mcp.json")]);
    shows(screen.wait(), "", &["other", "search"]);
    shows(&mut screen, "/ search enter enter x s", &["Saved"]);
    assert!(
        home.files("wrappers")
            .contains(&"search.patch.json".to_owned())
    );
}
