//! A wrapper that fetches every page, through `serve`, the commands and the screen.

use serde_json::{Value, json};

use super::*;

fn page(ids: &[u32], next: Option<&str>) -> Value {
    let rows = Vec::from_iter(ids.iter().map(|id| json!({"id": id})));
    json!({"content": [{"type": "text", "text": json!({"rows": rows, "next_cursor": next}).to_string()}]})
}

/// Three pages, with the ids 1 to 5.
fn paged_stage(keys: Value) -> Stage {
    let stage = Stage::new();
    let inputs = json!({"type": "object", "properties": {"cursor": {"type": "string"}}});
    stage.list(
        json!([{"name": "search", "inputSchema": inputs, "annotations": {"readOnlyHint": true}}]),
    );
    stage.answer(page(&[1, 2], Some("two")));
    stage.home.put("two.json", &page(&[3, 4], Some("three")));
    stage.home.put("three.json", &page(&[5], None));
    let mut review = json!({
        "rules": [], "parse": {"source": "text", "as": "json"},
        "pages": {"items": "parsed.rows", "input": "cursor", "by": "cursor", "cursor": "parsed.next_cursor"},
        "outputs": [{"source": "parsed.rows", "as": "ids", "jq": "map(.id)"}],
    });
    json_patch::merge(&mut review, &keys);
    stage.review("search", review);
    stage
}

fn run_on_the_server(stage: &Stage, words: &[&str]) -> Ran {
    let server = stage.server_command();
    stage.home.run(
        &[
            words,
            &["--"],
            &Vec::from_iter(server.iter().map(String::as_str)),
        ]
        .concat(),
    )
}

#[test]
fn serve_and_try_join_the_same_pages_and_a_client_hears_of_each() {
    let stage = paged_stage(json!({}));
    let mut client = stage.serve(&[]);
    let answer = client.ask(
        "tools/call",
        json!({"name": "search", "_meta": {"progressToken": "p"}}),
    );
    let all = json!({"ids": [1, 2, 3, 4, 5]});
    assert_eq!(
        answer["result"]["structuredContent"],
        json!({"outcome": "ok", "output": all})
    );
    let progress = Vec::from_iter(
        client
            .unread
            .iter()
            .map(|message| message["params"]["progress"].as_f64()),
    );
    assert_eq!(progress, [Some(1.0), Some(2.0), Some(3.0)]);

    stage.home.put("input.json", &json!({}));
    let words = [
        "try",
        "--live",
        "--review",
        "wrappers/search.review.json",
        "--input",
        "input.json",
        "--json",
    ];
    assert_eq!(run_on_the_server(&stage, &words).json()["output"], all);
}

#[test]
fn at_the_most_pages_the_answer_says_how_to_go_on() {
    let stage = paged_stage(json!({"pages": {"max": 2}, "inputs": {"cursor": {"rename": "from"}}}));
    let mut client = stage.serve(&[]);
    let first = client.call("search", json!({}))["result"]["structuredContent"].take();
    assert_eq!(
        first,
        json!({"outcome": "ok", "output": {"ids": [1, 2, 3, 4]}, "next": {"from": "three"}})
    );
    let rest = client.call("search", first["next"].clone())["result"]["structuredContent"].take();
    assert_eq!(rest, json!({"outcome": "ok", "output": {"ids": [5]}}));
}

#[test]
fn a_page_that_fails_or_cannot_be_read_fails_the_call() {
    let stage = paged_stage(json!({}));
    let mut client = stage.serve(&[]);
    for is_error in [true, false] {
        stage.home.put(
            "two.json",
            &json!({"content": [{"type": "text", "text": "Slow down"}], "isError": is_error}),
        );
        let answer = client.call("search", json!({}));
        has(error_message(&answer), &["Page 2", "Slow down"]);
        assert_eq!(answer["result"]["structuredContent"]["output"], json!({}));
    }
}

#[test]
fn cancelling_stops_the_fetching_and_a_timeout_covers_all_pages() {
    let stage = paged_stage(json!({}));
    stage.home.remove("two.json");
    let mut client = stage.serve(&[]);
    let id = client.start_call("search", json!({}));
    stage.wait_for("tools/call", 2);
    client.write(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    stage.wait_for("notifications/cancelled", 1);
    assert_eq!(client.leave(), Some(0));
    assert_eq!(stage.received("tools/call").len(), 2);

    let stage = paged_stage(json!({"timeout_seconds": 1}));
    stage.home.remove("three.json");
    has(
        error_message(&stage.serve(&[]).call("search", json!({}))),
        &["1 s"],
    );
}

#[test]
fn a_wrong_expression_is_refused_with_its_place_and_the_others_are_served() {
    let stage = Stage::new();
    stage.review(
        "other",
        json!({"outputs": [{"source": "output.message", "jq": "[now]"}]}),
    );
    let mut client = stage.serve(&[]);
    assert_eq!(client.names(), ["search"]);
    has(
        &client.log(),
        &[
            "other.review.json",
            "outputs[0].jq",
            "column 2",
            "now is not allowed",
        ],
    );
}

#[test]
fn the_screen_offers_pages_and_saves_a_sample_with_all_of_them() {
    let stage = paged_stage(json!({}));
    stage.home.remove("wrappers/search.review.json");
    let server = stage.server_command();
    let mut screen = stage.home.open_wide(
        &[
            &["--"][..],
            &Vec::from_iter(server.iter().map(String::as_str)),
        ]
        .concat(),
    );
    shows(&mut screen, "C enter y", &["Parse text as JSON?"]);
    shows(
        &mut screen,
        "esc g y n y",
        &["+ Fetch all pages?", "ready to save"],
    );
    choose_row(&mut screen, "+ Fetch all pages?");
    shows(&mut screen, "y C enter", &["called for each page"]);
    shows(&mut screen, "y", &["page 1 of 3", "5 items"]);
    shows(&mut screen, "p s", &["Saved"]);
    let sample: Value = serde_json::from_str(&stage.home.text("out/search.samples.jsonl")).unwrap();
    assert_eq!(sample["later_pages"].as_array().unwrap().len(), 2);
    run_on_the_server(&stage, &["check", "out", "--live"]).exits(0);

    stage.home.put(
        "three.json",
        &json!({"content": [{"type": "text", "text": "Gone"}]}),
    );
    run_on_the_server(&stage, &["check", "out"]).exits(0);
    run_on_the_server(&stage, &["check", "out", "--live"]).exits(1);

    stage.list(json!([{"name": "search", "inputSchema": {"type": "object", "properties": {"from": {"type": "integer"}}}}]));
    run_on_the_server(&stage, &["check", "out"])
        .exits(1)
        .stdout_has(&["cursor"]);
}
