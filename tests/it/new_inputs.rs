//! Arguments that are built from new inputs.

use serde_json::{Value, json};
use wrapwright::Headless;

use crate::serve::{Stage, error_message, outcome};
use crate::support::*;

fn tool_with(inputs: Value) -> Value {
    json!({"name": "search", "inputSchema": {"type": "object", "properties": inputs}, "annotations": {"readOnlyHint": true}})
}

fn orders() -> Stage {
    let stage = Stage::of_text(json!({
        "new_inputs": {"customer": {"type": "string"}, "count": {"type": "integer", "minimum": 1, "default": 20}},
        "inputs": {"query": {"template": "SELECT * FROM orders WHERE customer = {customer} LIMIT {count}", "quote": "sql"}},
    }));
    stage.list(json!([tool_with(
        json!({"query": {"type": "string", "maxLength": 70}})
    )]));
    stage.answer(text_result("[]"));
    stage
}

fn sent(stage: &Stage) -> Value {
    let calls = stage.received("tools/call");
    calls
        .iter()
        .map(|call| call["params"]["arguments"].clone())
        .collect()
}

fn on_server(stage: &Stage, command: &[&str]) -> Ran {
    let server = stage.server_command();
    stage
        .home
        .run(&[command, &["--", &server[0], &server[1], &server[2]]].concat())
}

fn open(stage: &Stage) -> Headless {
    let server = stage.server_command();
    let mut screen = stage
        .home
        .open_wide(&["--tool", "search", "--", &server[0], &server[1], &server[2]]);
    screen.wait();
    screen
}

/// The keys that type a text with spaces.
fn typing(text: &str) -> String {
    Vec::from_iter(text.chars().map(|c| {
        if c == ' ' {
            "space".to_owned()
        } else {
            c.to_string()
        }
    }))
    .join(" ")
}

#[test]
fn callers_give_only_the_new_inputs_and_a_misfit_is_never_sent() {
    let stage = orders();
    let mut client = stage.serve(&[]);
    let schema = client.tools()[0]["inputSchema"].take();
    assert_eq!(
        Vec::from_iter(schema["properties"].as_object().unwrap().keys()),
        ["customer", "count"]
    );
    assert_eq!(schema["required"], json!(["customer"]));
    for (input, complaint) in [
        (
            json!({"customer": "a", "query": "DROP TABLE orders"}),
            "query is not an input",
        ),
        (json!({"customer": "a", "count": "1; DROP"}), "count"),
        (json!({"customer": "a", "count": 0}), "count"),
        (json!({"customer": "a\\"}), "customer: it holds a backslash"),
        (
            json!({"customer": "a".repeat(40)}),
            "the tool does not take the query",
        ),
        (json!({}), "customer"),
    ] {
        let answer = client.call("search", input);
        has(error_message(&answer), &[complaint]);
        lacks(error_message(&answer), &["SELECT"]);
    }
    client.call("search", json!({"customer": "O'Hara", "count": null}));
    client.call("search", json!({"customer": "7", "count": "3.0"}));
    assert_eq!(
        sent(&stage),
        json!([{"query": "SELECT * FROM orders WHERE customer = 'O''Hara' LIMIT 20"}, {"query": "SELECT * FROM orders WHERE customer = '7' LIMIT 3"}])
    );
}

#[test]
fn a_review_whose_inputs_and_templates_disagree_is_refused_with_the_place() {
    for (change, complaint) in [
        (
            json!({"new_inputs": {"customer": null}}),
            "inputs.query: {customer} is no new input",
        ),
        (
            json!({"new_inputs": {"spare": {"type": "string"}}}),
            "new_inputs.spare: no template uses it",
        ),
        (
            json!({"new_inputs": {"customer": {"type": "object"}}}),
            "only a string, a number or a boolean",
        ),
        (
            json!({"inputs": {"query": {"quote": null}}}),
            "needs \"quote\"",
        ),
        (
            json!({"new_inputs": {"customer": {"default": "a\\b"}}}),
            "{customer}: its default",
        ),
        (
            json!({"runs_on": "wf", "rules": []}),
            "cannot build an argument",
        ),
    ] {
        let stage = orders();
        let mut review = stage.home.get("wrappers/search.review.json");
        json_patch::merge(&mut review, &change);
        let file = stage.home.put("r.json", &review);
        stage
            .home
            .run(&["export", "tools.json", "--review", &file])
            .exits(2)
            .stderr_has(&[complaint]);
    }
}

#[test]
fn a_recorded_call_keeps_its_input_and_a_live_check_builds_from_that() {
    let stage = orders();
    let mut client = stage.serve(&["--record", "calls.jsonl"]);
    client.call("search", json!({"customer": "Ada"}));
    client.leave();
    let mut sample = stage.home.get("calls.jsonl");
    assert_eq!(sample["input"], json!({"customer": "Ada", "count": 20}));
    sample["expect"] = json!({"outcome": "ok"});
    let of_another_query = json!({"tool": "search", "arguments": {"query": "DROP TABLE orders"}, "result": text_result("[]"), "expect": {"outcome": "ok"}});
    stage.home.write(
        "wrappers/search.samples.jsonl",
        format!("{sample}\n{of_another_query}\n"),
    );
    stage
        .home
        .replace_in("wrappers/search.review.json", "SELECT *", "SELECT id");
    on_server(&stage, &["check", "wrappers", "--live"])
        .exits(0)
        .stdout_has(&["1 called again"]);
    assert_eq!(
        sent(&stage)[1],
        json!({"query": "SELECT id FROM orders WHERE customer = 'Ada' LIMIT 20"})
    );
}

#[test]
fn the_authors_word_does_not_overrule_a_tool_that_says_that_it_writes() {
    let stage = Stage::of_text(json!({"read_only": true}));
    let mut tool = text_tool("search");
    tool["annotations"] = json!({"readOnlyHint": false});
    stage.list(json!([tool]));
    stage.home.put("wrappers/search.samples.jsonl", &json!({"tool": "search", "arguments": {}, "result": text_result("a"), "expect": {"outcome": "ok"}}));
    on_server(&stage, &["check", "wrappers", "--live"]).exits(1);
    assert_eq!(sent(&stage), json!([]));
}

#[test]
fn a_secret_is_hidden_in_a_recording_however_it_was_quoted() {
    for quote in ["sql", "shell", "url"] {
        let stage = Stage::of_text(
            json!({"new_inputs": {"password": {"type": "string"}}, "inputs": {"query": {"template": "/in?as={password}", "quote": quote}}}),
        );
        stage.answer(text_result("fine"));
        stage
            .serve(&["--record", "calls.jsonl"])
            .call("search", json!({"password": "hunter2'Xq9-long"}));
        lacks(&stage.home.text("calls.jsonl"), &["hunter2", "Xq9"]);
    }
}

#[test]
fn a_new_input_can_pick_the_page() {
    let stage = Stage::of_text(json!({
        "new_inputs": {"kind": {"type": "string"}, "after": {"type": "string", "default": "start"}},
        "inputs": {"cursor": {"template": "{after}"}, "query": {"template": "SELECT {kind}, {after}", "quote": "sql"}},
        "parse": {"source": "text", "as": "json"},
        "pages": {"items": "parsed.rows", "input": "after", "by": "cursor", "cursor": "parsed.next", "max": 2},
        "outputs": [{"source": "parsed.rows"}],
    }));
    stage.list(json!([tool_with(
        json!({"query": {"type": "string"}, "cursor": {"type": "string"}})
    )]));
    for (page, row, next) in [("start", 1, "b"), ("b", 2, "c"), ("c", 3, "\\")] {
        stage.home.put(
            &format!("{page}.json"),
            &text_result(&json!({"rows": [row], "next": next}).to_string()),
        );
    }
    let mut client = stage.serve(&[]);
    let answer = client.call("search", json!({"kind": "pot"}));
    assert_eq!(
        answer["result"]["structuredContent"],
        json!({"outcome": "ok", "output": {"rows": [1, 2]}, "next": {"after": "c"}})
    );
    assert_eq!(sent(&stage)[1]["query"], "SELECT 'pot', 'b'");
    assert_eq!(
        outcome(&client.call("search", json!({"kind": "pot", "after": "c"}))),
        "error"
    );
    assert_eq!(stage.received("tools/call").len(), 3);
}

#[test]
fn a_tool_that_no_longer_takes_what_is_built_has_drifted() {
    let notes = |key: &str| {
        json!([tool_with(
            json!({"notes": {"type": "array", "items": {"type": "object", "required": [key]}}})
        )])
    };
    let stage = Stage::of_text(
        json!({"new_inputs": {"who": {"type": "string"}}, "inputs": {"notes": {"template": [{"name": "{who}"}]}}}),
    );
    stage.list(notes("name"));
    stage
        .home
        .run(&["check", "tools.json", "wrappers", "--accept"])
        .exits(0);
    stage.list(notes("entity"));
    let checked = stage
        .home
        .run(&["check", "tools.json", "wrappers", "--json"]);
    assert_eq!(checked.exits(1).json()["drift"][0]["kind"], "pin_unfit");
}

#[test]
fn two_queries_are_made_by_example_and_the_second_starts_like_the_first() {
    let stage = Stage::new();
    stage.list(json!([tool_with(json!({"query": {"type": "string"}}))]));
    stage.answer(text_result(r#"[{"name": "teapot", "price": 24}]"#));
    let mut screen = open(&stage);
    screen
        .press(&format!(
            "C {} enter y",
            typing("select * from pots where name = 'teapot' limit 5")
        ))
        .wait();
    screen.press("p esc y y");
    shows(
        &mut screen,
        "i b name tab count",
        &[
            "Quoting: sql",
            "name: string, such as \"teapot\"",
            "count: integer, such as 5",
            "name = 'O''Hara & Co' limit 5",
        ],
    );
    shows(
        &mut screen,
        "enter pots_named enter",
        &["The wrapper's description"],
    );
    shows(&mut screen, "Pots. enter j j = 20 enter esc s", &["Saved"]);
    let first = stage.home.get("out/search.review.json");
    assert_eq!(
        first["new_inputs"],
        json!({"name": {"type": "string"}, "count": {"type": "integer", "default": 20}})
    );
    assert_eq!(
        first["inputs"]["query"],
        json!({"template": "select * from pots where name = {name} limit {count}", "quote": "sql"})
    );
    assert_eq!(
        stage.home.get("out/search.samples.jsonl")["input"],
        json!({"name": "teapot", "count": 5})
    );
    shows(&mut screen, "C vase enter", &["name = 'vase' limit 5"]);
    screen.press("y").wait();

    stage.answer(text_result(r#"[{"total": 2}]"#));
    shows(
        &mut screen,
        "O count_of enter",
        &["Callers can give any query until"],
    );
    screen
        .press(&format!(
            "C {} enter y",
            typing("select count(*) total from pots where price in (1, 2)")
        ))
        .wait();
    shows(&mut screen, "i b prices enter Counts. enter s", &["Saved"]);
    let second = stage.home.get("out/count_of.review.json");
    assert_eq!(
        second["new_inputs"],
        json!({"prices": {"type": "array", "items": {"type": "integer"}}})
    );
    assert_eq!(second["parse"], first["parse"]);
    assert_eq!(
        sent(&stage)[2],
        json!({"query": "select count(*) total from pots where price in (1, 2)"})
    );
    let first_again = screen.press("esc esc esc g enter").screen();
    has(&first_again, &["pots_named", "teapot"]);
    lacks(&first_again, &["total"]);
}

#[test]
fn the_tools_own_parameters_are_offered_first() {
    let home = Home::new();
    let source = home.put(
        "source.json",
        &tool_with(json!({"sql": {"type": "string"}, "params": {"type": "array"}})),
    );
    let call = json!({"tool": "search", "arguments": {"sql": "select ?, ?", "params": ["{a}", 7]}, "result": text_result("fine")});
    let mut screen = home.open_wide(&[&source, "--result", &home.put("call.json", &call)]);
    shows(&mut screen, "F i j b", &["In params, with sql pinned"]);
    screen.press("esc k b");
    shows(
        &mut screen,
        "tab size enter by_size enter Sized. enter s",
        &["Saved"],
    );
    let review = home.get("out/search.review.json");
    assert_eq!(
        review["inputs"],
        json!({"params": {"template": ["{{a}}", "{size}"]}, "sql": {"pin": "select ?, ?"}})
    );
}

#[test]
fn a_pin_that_looks_like_a_template_gets_a_warning_and_can_become_one() {
    let home = Home::new();
    let mut screen = home.review_texts(&["fine"]);
    shows(
        &mut screen,
        "F i p is:{state} enter esc",
        &["The pin of query has braces"],
    );
    screen.press("s");
    home.run(&["check", "source.json", "out"])
        .stderr_has(&["A pin is sent with its braces"]);
    shows(
        &mut screen,
        "i b enter esc esc",
        &[
            "Nothing is quoted in query",
            "The description is the tool's",
        ],
    );
    shows(&mut screen, "i y s", &["Saved"]);
    lacks(&home.text("out/t.review.json"), &["new_inputs"]);
}

#[test]
fn tab_marks_what_can_be_a_value_and_the_example_is_read_from_it() {
    for (input, example, keys, shown) in [
        (
            "command",
            r#"grep -n "two words" a.txt | head 5"#,
            "text tab file tab lines",
            [
                r#"text: string, such as "two words""#,
                "lines: integer, such as 5",
            ],
        ),
        (
            "url",
            "https://a.example/pots/tall%20vase?n=3",
            "tab name tab count",
            [
                r#"name: string, such as "tall vase""#,
                "/pots/O%27Hara%20%26%20Co?n=3",
            ],
        ),
        (
            "sql",
            "select t1.a from t1 where b in ('x', 'y') and c = -2 -- Ada's 7",
            "kinds tab least",
            [r#"kinds: array, such as ["x","y"]"#, "c = (-2) -- Ada's 7"],
        ),
    ] {
        let home = Home::new();
        let source = home.put(
            "source.json",
            &tool_with(json!({input: {"type": "string"}})),
        );
        let call =
            json!({"tool": "search", "arguments": {input: example}, "result": text_result("fine")});
        let mut screen = home.open_wide(&[&source, "--result", &home.put("call.json", &call)]);
        shows(&mut screen, &format!("i b {keys}"), &shown);
    }
}

#[test]
fn a_tool_that_gains_an_input_with_a_new_inputs_name_has_drifted() {
    let stage = orders();
    let check = |flag| stage.home.run(&["check", "tools.json", "wrappers", flag]);
    check("--accept").exits(0);
    let string = json!({"type": "string"});
    stage.list(json!([tool_with(
        json!({"query": string, "customer": string})
    )]));
    assert_eq!(
        check("--json").exits(1).json()["drift"][0]["kind"],
        "name_taken"
    );
}
