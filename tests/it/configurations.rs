//! Each program's configuration starts the entry that it would, where and how it would.

use serde_json::{Value, json};

use crate::mock_source::{Framing, over_http};
use crate::support::*;

/// A home, and a repository `shop` in it.
struct Project(Home);

impl Project {
    fn new() -> Self {
        let home = Home::new();
        home.write("shop/.git/HEAD", "");
        home.write("shop/sub/file", "");
        Self(home)
    }

    /// An entry for a mock that says how it was started, with these keys on top.
    fn entry(&self, args: &[&str], more: Value) -> Value {
        let journal = self.0.path("journal");
        let mut entry =
            json!({"command": mock_mcp(), "args": ([&["launch", &journal], args].concat())});
        entry
            .as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        entry
    }

    fn saying(&self, value: &str) -> Value {
        self.entry(&[], json!({"env": {"MOCK_VALUE": value}}))
    }

    fn list(&self, folder: &str, more: &[&str], variables: &[(&str, &str)]) -> Ran {
        let args = [&["list", "--json", "--server", "one"], more].concat();
        self.0.run_with(&args, |command| {
            command
                .current_dir(self.0.path(folder))
                .envs(variables.iter().copied())
        })
    }

    fn started(&self) -> Value {
        facts(&self.list("shop", &[], &[]))
    }

    fn real_path(&self, name: &str) -> Value {
        json!(std::fs::canonicalize(self.0.path(name)).unwrap())
    }
}

#[track_caller]
fn facts(listed: &Ran) -> Value {
    let backwards = listed.exits(0).json()["description"].take();
    serde_json::from_str(
        &backwards
            .as_str()
            .unwrap()
            .chars()
            .rev()
            .collect::<String>(),
    )
    .unwrap()
}

#[test]
fn claude_code_goes_from_the_local_scope_to_plugins_and_a_choice_is_never_silent() {
    let project = Project::new();
    let home = &project.0;
    let servers = |value| json!({"mcpServers": {"one": project.saying(value)}});
    home.put("kit/.claude-plugin/plugin.json", &json!({"name": "kit"}));
    home.put(
        "kit/.mcp.json",
        &json!({"one": project.saying("${CLAUDE_PLUGIN_ROOT}")}),
    );
    let installed = json!({"plugins": {"kit@market": [{"installPath": home.path("kit")}]}});
    home.put(".claude/plugins/installed_plugins.json", &installed);
    assert_eq!(project.started()["value"], home.path("kit"));
    assert_eq!(project.started()["folder"], project.real_path("shop"));

    let mut claude = servers("user");
    home.put(".claude.json", &claude);
    assert_eq!(project.started()["value"], "user");
    home.put("shop/.mcp.json", &servers("project"));
    assert_eq!(project.started()["value"], "project");
    claude["projects"] = json!({project.real_path("shop").as_str().unwrap(): servers("local")});
    home.put(".claude.json", &claude);
    let from_below = project.list("shop/sub", &[], &[]);
    assert_eq!(facts(&from_below)["value"], "local");
    assert_eq!(facts(&from_below)["folder"], project.real_path("shop"));
    from_below.stderr_has(&["is taken from", ".mcp.json has another of that name"]);
}

#[test]
fn vs_code_has_its_folder_its_env_file_its_inputs_and_its_variables() {
    let project = Project::new();
    let home = &project.0;
    let write = |entry: Value| {
        let inputs = json!([{"id": "api-key", "description": "The key"}, {"id": "zone", "default": "north"}]);
        home.put(
            "shop/.vscode/mcp.json",
            &json!({"inputs": inputs, "servers": {"one": entry}}),
        );
    };
    let from_outside = |variables: &[(&str, &str)]| {
        project.list("", &["--config", "shop/.vscode/mcp.json"], variables)
    };
    home.write("shop/.env", "\u{feff}# mine\r\nMOCK_VALUE='pa$$ word'\r\n");
    let args = ["${workspaceFolderBasename}${/}x", "~/x", "${input:zone}"];
    write(project.entry(&args, json!({"envFile": "${workspaceFolder}/.env"})));
    assert_eq!(
        facts(&from_outside(&[])),
        json!({"folder": project.real_path("shop"), "args": ["shop/x", home.path("x"), "north"], "value": "pa$$ word"})
    );

    write(project.entry(
        &["${input:api-key}"],
        json!({"cwd": "sub", "env": {"MOCK_VALUE": null}}),
    ));
    from_outside(&[])
        .exits(2)
        .stderr_has(&["The key", "Set WRAPWRIGHT_INPUT_API_KEY"]);
    assert_eq!(
        facts(&from_outside(&[
            ("WRAPWRIGHT_INPUT_API_KEY", "k"),
            ("MOCK_VALUE", "inherited")
        ])),
        json!({"folder": project.real_path("shop/sub"), "args": ["k"], "value": null})
    );
    write(project.entry(&[], json!({"envFile": "gone.env"})));
    from_outside(&[])
        .exits(2)
        .stderr_has(&["envFile", "gone.env", "cannot be read"]);
}

#[test]
fn each_program_expands_only_what_it_would() {
    let args = ["$ROOM", "${ROOM}", "pa$word", "${OWN}"];
    for (file, key, expected) in [
        (
            "shop/.mcp.json",
            "mcpServers",
            ["$ROOM", "attic", "pa$word", "${OWN}"],
        ),
        (
            "shop/.gemini/settings.json",
            "mcpServers",
            ["attic", "attic", "pa$word", "${OWN}"],
        ),
        ("shop/.zed/settings.json", "context_servers", args),
        ("shop/claude_desktop_config.json", "mcpServers", args),
    ] {
        let project = Project::new();
        let entry = project.entry(&args, json!({"env": {"OWN": "x"}}));
        let path = project.0.put(file, &json!({key: {"one": entry}}));
        let listed = project.list("shop", &["--config", &path], &[("ROOM", "attic")]);
        assert_eq!(facts(&listed)["args"], json!(expected), "{file}");
    }
}

#[test]
fn gemini_windsurf_and_zed_have_their_own_words() {
    let project = Project::new();
    let home = &project.0;
    let url = over_http("leaky", Framing::Json);
    home.write("token", "from-a-file\n");
    let entry = json!({"serverUrl": url, "headers": {"Authorization": "Bearer ${file:~/token}", "Accept": "*/*"}});
    home.put(
        ".codeium/windsurf/mcp_config.json",
        &json!({"mcpServers": {"one": entry}}),
    );
    project
        .list("shop", &[], &[])
        .stderr_has(&["bad token [hidden]"]);

    let old_form =
        json!({"command": {"path": mock_mcp(), "args": ["launch"], "env": {"MOCK_VALUE": "zed"}}});
    home.put(
        "shop/.zed/settings.json",
        &json!({"context_servers": {"one": old_form}}),
    );
    assert_eq!(project.started()["value"], "zed");

    home.write("shop/.gemini/.env", "ROOM=cellar");
    home.put(
        "shop/.gemini/settings.json",
        &json!({"mcpServers": {"one": project.saying("$ROOM")}}),
    );
    assert_eq!(project.started()["value"], "cellar");

    let switched_off = project.entry(&[], json!({"disabled": true, "excludeTools": ["x"]}));
    let path = home.put(
        "shop/.gemini/settings.json",
        &json!({"mcpServers": {"one": switched_off}}),
    );
    assert_eq!(project.started()["value"], "zed");
    project
        .list("shop", &["--config", &path], &[])
        .exits(0)
        .stderr_has(&["switched off", "excludeTools"]);
}

#[test]
fn codex_is_toml_and_names_the_variable_of_its_token() {
    let project = Project::new();
    let write = |text: String| project.0.write(".codex/config.toml", text);
    write(format!(
        "model = 'x'\n[mcp_servers.one]\ncommand = '{}'\nargs = ['launch']\ncwd = 'sub'\n[mcp_servers.one.env]\nMOCK_VALUE = 'codex'\n",
        mock_mcp()
    ));
    assert_eq!(
        project.started(),
        json!({"folder": project.real_path("shop/sub"), "args": [], "value": "codex"})
    );

    let url = over_http("leaky", Framing::Json);
    write(format!(
        "[mcp_servers.one]\nurl = '{url}'\nbearer_token_env_var = 'PLAIN'\n"
    ));
    project
        .list("shop", &[], &[])
        .exits(2)
        .stderr_has(&["PLAIN is not set"]);
    project
        .list("shop", &[], &[("PLAIN", "open-sesame")])
        .stderr_has(&["bad token [hidden]"]);

    write("[mcp_servers.one]\ntoken = open-sesame\n".to_owned());
    let broken = project.list("shop", &[], &[]);
    lacks(
        &broken.exits(2).stderr_has(&["line 2: not valid TOML"]).err,
        &["open-sesame"],
    );
}

#[test]
fn a_source_of_wf_starts_beside_its_configuration() {
    let project = Project::new();
    let transport = project.entry(&[], json!({"kind": "stdio"}));
    let source = json!({"kind": "mcp", "id": "one", "transport": transport});
    project.0.put(
        "shop/wf.config.json",
        &json!({"server": {"sources": [source]}}),
    );
    let started = facts(&project.list("shop/sub", &[], &[]));
    assert_eq!(started["folder"], project.real_path("shop"));
}

#[test]
fn toml_is_known_by_its_extension_in_any_case() {
    let project = Project::new();
    let entry = format!(
        "[mcp_servers.one]\ncommand = '{}'\nargs = ['launch']\n",
        mock_mcp()
    );
    let config = project.0.write("CONFIG.TOML", entry);
    project.list("shop", &["--config", &config], &[]).exits(0);
}

#[test]
fn wf_expands_nothing_and_can_switch_a_source_off() {
    let project = Project::new();
    let source = json!({"kind": "mcp", "id": "one", "enabled": false, "transport": project.saying("${HOME}")});
    project.0.put(
        "shop/wf.config.json",
        &json!({"server": {"sources": [source]}}),
    );
    let listed = project.list("shop", &[], &[]);
    assert_eq!(
        facts(listed.stderr_has(&["switched off"]))["value"],
        "${HOME}"
    );
}

#[test]
fn a_file_above_the_repository_is_found_and_an_entry_that_was_turned_down_is_not_run() {
    let project = Project::new();
    let home = &project.0;
    let servers = |value| json!({"mcpServers": {"one": project.saying(value)}});
    let file = home.put(".mcp.json", &servers("project"));
    assert_eq!(project.started()["value"], "project");

    home.put(
        "shop/.claude/settings.local.json",
        &json!({"disabledMcpjsonServers": ["one"]}),
    );
    project
        .list("shop", &[], &[])
        .exits(2)
        .stderr_has(&["turned down", "--config"]);
    assert_eq!(
        facts(&project.list("shop", &["--config", &file], &[]))["value"],
        "project"
    );
    home.put(".claude.json", &servers("user"));
    assert_eq!(project.started()["value"], "user");
}
