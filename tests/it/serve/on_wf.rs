//! The patch of a review that runs on `serve`, and applying it to wf.

use serde_json::{Value, json};

use super::{Stage, query};
use crate::mock_wf::Wf;
use crate::support::*;

const REVIEW: &str = "wrappers/search.review.json";

/// A review that the screen has saved, so that it records the schemas.
fn saved_for_serve() -> Stage {
    let stage = Stage::new();
    let outputs = json!([{"source": "output.success"}]);
    stage.review("search", json!({"source_id": "demo.x", "outputs": outputs}));
    let home = &stage.home;
    let arguments = [&home.path("tools.json"), "--review", &home.path(REVIEW)];
    let mut screen = home.open_as_given(&arguments);
    screen.press("s y");
    assert!(
        home.get(REVIEW)["reviewed"].is_object(),
        "{}",
        screen.screen()
    );
    stage
}

fn apply(stage: &Stage, wf: &Wf) -> Ran {
    let place = ["--wf", &wf.url, "--workspace", "w"];
    stage
        .home
        .run(&[&["apply", "--review", REVIEW], &place[..]].concat())
}

#[test]
fn apply_says_what_wf_lacks_until_it_lists_the_served_tool() {
    let (stage, wf) = (saved_for_serve(), Wf::start());
    let entry = [
        "server.sources",
        r#""id": "demo.x""#,
        r#""serve""#,
        "restart wf",
    ];
    apply(&stage, &wf)
        .exits(1)
        .stderr_has(&["does not list demo.x.search"])
        .stderr_has(&entry);

    wf.state().tools = vec![plain("search")];
    apply(&stage, &wf)
        .exits(1)
        .stderr_has(&["straight from its server"])
        .stderr_has(&entry);

    let served = stage.serve(&[]).tools();
    wf.state().tools = served.clone();
    wf.state().tools[0]["outputSchema"]["properties"]["outcome"]["enum"] = json!(["old", "error"]);
    apply(&stage, &wf).exits(1).stderr_has(&["another version"]);
    assert!(wf.state().workspaces.is_empty());

    wf.state().tools = served;
    apply(&stage, &wf).exits(0);
    let draft = wf.state().workspaces["w"].1.clone();
    assert_eq!(draft["outcomes"], json!(["ok", "failure", "error"]));
}

#[test]
fn the_screen_publishes_a_served_review() {
    let (stage, wf) = (saved_for_serve(), Wf::start());
    let home = &stage.home;
    home.put("config/settings.json", &json!({"wf_url": wf.url}));
    let arguments = [&home.path("tools.json"), "--review", &home.path(REVIEW)];
    let mut screen = home.open_as_given(&arguments);
    shows(&mut screen, "P enter enter enter", &["server.sources"]);

    wf.state().tools = stage.serve(&[]).tools();
    screen.press("esc P enter enter enter").wait();
    assert_eq!(wf.state().artifacts, [("search".to_owned(), 1)]);
}

#[test]
fn the_draft_ends_in_the_served_outcome_with_the_message_of_a_failure() {
    let stage = saved_for_serve();
    let home = &stage.home;
    let draft = home.run(&[
        "export",
        "tools.json",
        "--review",
        REVIEW,
        "--format",
        "draft",
    ]);
    home.put("draft.json", &draft.exits(0).json());
    let mut client = stage.serve(&[]);
    home.put("served.json", &client.tools()[0]);

    let mut on_wf = |result: Value| {
        stage.answer(result);
        home.put("reply.json", &client.call("search", query("x"))["result"]);
        let files = [
            "served.json",
            "--draft",
            "draft.json",
            "--result",
            "reply.json",
        ];
        let run = home.run(&[&["try", "--json", "--source-id", "demo.x"], &files[..]].concat());
        let run = run.exits(0).json();
        json!([run["outcome"], run["output"]])
    };
    assert_eq!(
        on_wf(json!({"content": [], "structuredContent": {"success": true}})),
        json!(["ok", {"success": true, "notes": null}])
    );
    // wf would fail this one if it called the server itself.
    let only_text = json!({"content": [{"type": "text", "text": "Down."}], "isError": true});
    assert_eq!(
        on_wf(only_text),
        json!(["error", {"message": "Down.", "notes": null}])
    );
}

#[test]
fn the_entry_for_wf_spells_out_the_one_that_it_replaces() {
    let (stage, wf) = (saved_for_serve(), Wf::start());
    let transport =
        json!({"kind": "stdio", "command": "shop-server", "env": {"READ_ONLY": "true"}});
    let source = json!({"kind": "mcp", "id": "demo.x", "transport": transport});
    let server = json!({"store": {"kind": "filesystem", "root": "kept"}, "sources": [source]});
    stage.home.put("wf.config.json", &json!({"server": server}));
    let ran = apply(&stage, &wf);
    ran.exits(1).stderr_has(&[
        "shop-server",
        "READ_ONLY",
        r#""store_root": "kept""#,
        "--config connections.json refresh",
    ]);
    lacks(&ran.err, &["--server"]);
}
