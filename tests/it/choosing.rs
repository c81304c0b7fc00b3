//! Choosing which tools of a server are wrapped, passed on or hidden.

use serde_json::json;
use wrapwright::Headless;

use crate::serve::{Stage, query};
use crate::support::*;

fn five_tools() -> Stage {
    let stage = Stage::new();
    stage.home.remove("wrappers/search.review.json");
    stage.list(json!(
        ["get_a", "get_b", "put_a", "put_b", "search"].map(plain)
    ));
    stage
}

fn open(stage: &Stage) -> Headless {
    let (folder, server) = (stage.home.path("wrappers"), stage.server_command());
    let server = Vec::from_iter(server.iter().map(String::as_str));
    stage
        .home
        .open_as_given(&[&["--out-dir", &folder, "--"], &server[..]].concat())
}

#[test]
fn marked_tools_are_served_with_one_pin_for_all_and_the_rest_are_hidden() {
    let stage = five_tools();
    let mut screen = open(&stage);
    shows(
        &mut screen,
        "p p G space",
        &["1 wrapped · 2 passed on · 2 hidden", "kB → "],
    );
    shows(
        &mut screen,
        "g N",
        &["Route on success?", "1 left to review"],
    );
    shows(
        &mut screen,
        "i j p 5 enter * esc y S",
        &["Save 3 wrappers?"],
    );
    shows(&mut screen, "y", &["Saved 3"]);
    let files = [
        "get_a.review.json",
        "get_b.review.json",
        "search.patch.json",
        "search.review.json",
    ];
    assert_eq!(stage.home.files("wrappers"), files);

    let mut client = stage.serve(&[]);
    assert_eq!(client.names(), ["get_a", "get_b", "search"]);
    assert_eq!(
        client.call("get_a", query("a"))["result"]["structuredContent"]["message"],
        "Found."
    );
    assert_eq!(
        stage.received("tools/call")[0]["params"]["arguments"],
        json!({"query": "a", "limit": 5})
    );

    choose(screen.press("M"), "Codex");
    shows(
        &mut screen,
        "",
        &["[mcp_servers.", "--no-structured-content"],
    );
    drop(screen);
    shows(
        &mut open(&stage),
        "h",
        &[
            "1 wrapped · 2 passed on · 2 hidden",
            "To hide this tool, remove",
        ],
    );
}

#[test]
fn many_tools_are_marked_at_once_and_marks_outlast_a_quit() {
    let stage = five_tools();
    let mut screen = open(&stage);
    shows(
        &mut screen,
        "/ put tab * w",
        &["2 wrapped · 0 passed on · 3 hidden"],
    );
    shows(
        &mut screen,
        "esc * p",
        &["2 wrapped · 3 passed on · 0 hidden"],
    );
    shows(&mut screen, "g h", &["2 wrapped · 2 passed on · 1 hidden"]);
    shows(&mut screen, "u u", &["2 wrapped · 0 passed on · 3 hidden"]);
    screen.press("U U");
    drop(screen);
    shows(
        &mut open(&stage),
        "",
        &["2 wrapped · 2 passed on · 1 hidden"],
    );
}

#[test]
fn a_tool_that_is_passed_on_has_no_results_to_change_until_it_is_wrapped_again() {
    let stage = five_tools();
    let mut screen = open(&stage);
    shows(&mut screen, "enter y esc p", &["without your decisions"]);
    shows(
        &mut screen,
        "k enter o",
        &["This tool is passed on as it is", "there is no patch"],
    );
    shows(
        setting(&mut screen, "Results"),
        "",
        &["Route on success?", "save locked"],
    );
}

#[test]
fn a_call_starts_from_the_arguments_of_the_last_tool() {
    let stage = five_tools();
    let mut screen = open(&stage);
    screen.press("enter C teapots enter y").wait();
    screen.press("N C enter y").wait();
    let last = &stage.received("tools/call")[1]["params"];
    assert_eq!(
        [&last["name"], &last["arguments"]],
        [&json!("get_b"), &query("teapots")]
    );
}

#[test]
fn a_wrapper_that_has_only_a_name_so_far_is_not_hidden() {
    let stage = five_tools();
    shows(
        &mut open(&stage),
        "p O mine enter esc",
        &["1 wrapped · 1 passed on"],
    );
}
