//! Learning from real results on the screen: calling, naming outcomes, and the tests of a rule.

use serde_json::{Value, json};
use wrapwright::Headless;

use crate::support::{Home, has, lacks, mock_mcp, shows, tool};

fn live(home: &Home, tool: &str) -> Headless {
    home.open_wide(&["--tool", tool, "--", &mock_mcp(), "texts"])
}

fn call(screen: &mut Headless, argument: &str) {
    screen.press(&format!("C {argument} enter y")).wait();
}

fn text_tool(name: &str) -> Value {
    json!({"name": name, "inputSchema": {"type": "object", "properties": {"shelf": {"type": "string"}}}})
}

fn recorded(tool: &str, shelf: &str, text: &str) -> String {
    let result = json!({"content": [{"type": "text", "text": text}]});
    let call = json!({"tool": tool, "arguments": {"shelf": shelf}, "result": result});
    format!("{call}\n")
}

/// The tools `count` and `fire`, opened on `count` with these calls.
fn with_calls(home: &Home, calls: &[String]) -> Headless {
    let tools = home.put(
        "tools.json",
        &json!([text_tool("count"), text_tool("fire")]),
    );
    let calls = home.write("calls.jsonl", calls.concat());
    home.open_wide(&[&tools, "--tool", "count", "--result", &calls])
}

fn three_answers(home: &Home) -> Headless {
    let calls = [
        recorded("count", "top", "There are 2 pots here."),
        recorded("count", "low", "No pots."),
        recorded("count", "attic", "Studio error: it is locked"),
    ];
    with_calls(home, &calls)
}

/// Asserts where the list of samples says that each of these ends.
#[track_caller]
fn ends(screen: &Headless, outcomes: &[(&str, &str)]) {
    let screen = screen.screen();
    for (sample, outcome) in outcomes {
        let is_its_row = |line: &str| {
            let left: String = line.chars().take(70).collect();
            left.contains(&format!(" {sample} ")) && left.contains(&format!("→ {outcome}"))
        };
        assert!(
            screen.lines().any(is_its_row),
            "{sample} does not end in {outcome}:\n{screen}"
        );
    }
}

#[test]
fn three_calls_and_three_names_give_rows_no_rows_and_failure() {
    let home = Home::new();
    let mut screen = live(&home, "list_pots");
    has(&screen.screen(), &["what this tool says: C calls the tool"]);
    for shelf in ["top", "low", "attic"] {
        call(&mut screen, shelf);
    }
    has(&screen.screen(), &["! attic", "It looks like a failure"]);
    shows(
        &mut screen,
        "esc y t n enter",
        &["▸short text that reads like an error → failure"],
    );
    shows(
        &mut screen,
        "enter n no_rows enter",
        &["▸parsed is [] → no_rows"],
    );
    shows(
        &mut screen,
        "enter n rows enter",
        &["▸any result that fits no rule → rows"],
    );
    shows(&mut screen, "enter esc y y s", &["Saved"]);

    let source = home.put("tool.json", &crate::mock_mcp::texts::tools()[0]);
    let tried = |text: &str| {
        let result = json!({"content": [{"type": "text", "text": text}]});
        let result = home.put("result.json", &result);
        let review = "out/list_pots.review.json";
        home.run(&[
            "try", &source, "--review", review, "--result", &result, "--json",
        ])
        .json()
    };
    let rows = tried("[{'id': 7, 'kind': 'bowl'}]");
    assert_eq!(rows["outcome"], "rows");
    let outputs: Vec<&Value> = rows["output"].as_object().unwrap().values().collect();
    assert_eq!(outputs, [&json!([{"id": 7, "kind": "bowl"}])]);
    assert_eq!(tried("[]")["outcome"], "no_rows");
    assert_eq!(tried("The studio is shut.")["is_error"], true);
}

#[test]
fn two_reports_are_told_apart_on_any_branch() {
    let home = Home::new();
    let mut screen = live(&home, "studio_status");
    call(&mut screen, "north");
    screen.press("n tidy enter enter");
    call(&mut screen, "south");
    shows(
        &mut screen,
        "n busy enter",
        &["▸text contains \"nothing to fire\" → tidy, else → busy"],
    );
    screen.press("enter");
    call(&mut screen, "east");
    call(&mut screen, "west");
    ends(&screen, &[("east", "tidy"), ("west", "busy")]);
}

#[test]
fn a_taught_rule_is_one_step_to_undo_with_its_name() {
    let home = Home::new();
    let mut screen = three_answers(&home);
    screen.press("t j n none enter enter");
    ends(&screen, &[("low", "none"), ("top", "ok")]);
    has(&screen.screen(), &["✓ low"]);
    shows(
        &mut screen,
        "u",
        &["Undone: name the outcome of low", "  low"],
    );
    ends(&screen, &[("low", "ok")]);
    shows(&mut screen, "U", &["✓ low"]);
}

#[test]
fn a_pinned_sample_is_kept_as_it_is_and_can_be_named_anew() {
    let home = Home::new();
    let mut screen = three_answers(&home);
    screen.press("t p y j n other enter");
    lacks(&screen.screen(), &["any result that fits no rule → other"]);
    screen.press("esc g n some enter enter");
    ends(&screen, &[("top", "some")]);
    lacks(&screen.screen(), &["Δ"]);
}

#[test]
fn a_named_sample_that_a_later_edit_moves_is_pointed_out() {
    let home = Home::new();
    let mut screen = three_answers(&home);
    shows(&mut screen, "t n enter", &["It ends in ok already"]);
    screen.press("esc g e + pots enter seen enter");
    shows(
        &mut screen,
        "j",
        &["You named a sample `ok`, but the wrapper now calls it `seen`"],
    );
}

#[test]
fn a_failure_under_another_name_is_an_error_until_that_is_switched_off() {
    let home = Home::new();
    let mut screen = three_answers(&home);
    has(
        &screen.screen(),
        &["One sample looks like a failure, but the wrapper calls it `ok`"],
    );
    shows(
        &mut screen,
        "t j j n locked enter",
        &["To a caller, locked is an error."],
    );
    shows(&mut screen, "enter g j j", &["outcome: locked (an error)"]);
    lacks(&screen.press("f").screen(), &["(an error)"]);
}

#[test]
fn calls_reach_their_own_tools_and_are_evidence_for_the_others() {
    let home = Home::new();
    let mut screen = with_calls(&home, &[recorded("fire", "top", "Kiln error: too hot")]);
    shows(
        &mut screen,
        "g",
        &[
            "+ Catch failures in text?",
            "comes from calls of other tools",
            "Kiln error:",
        ],
    );
    let more = [
        recorded("count", "low", "No pots."),
        recorded("fire", "low", "Lit."),
    ];
    let more = home.write("more.jsonl", more.concat());
    shows(
        &mut screen,
        &format!("t l {more} enter"),
        &["Added 1 sample.", "○ Catch failures in text?"],
    );
    shows(&mut screen, "esc esc k enter", &["  low", "! top"]);
}

#[test]
fn calls_of_no_tool_in_the_list_are_reported() {
    let screen = with_calls(&Home::new(), &[recorded("glaze", "top", "Done.")]);
    has(&screen.screen(), &["The recorded calls are of glaze"]);
}

#[test]
fn a_test_shows_its_matches_as_it_is_typed_and_can_be_changed() {
    let home = Home::new();
    let mut screen = three_answers(&home);
    shows(
        &mut screen,
        "e + pots",
        &["When text contains", "Matches 2 of 3 samples: top, low"],
    );
    shows(
        &mut screen,
        "tab",
        &["When text starts with", "Matches none of 3"],
    );
    shows(
        &mut screen,
        "tab space (",
        &["When text matches", "✗ column 6: unclosed group"],
    );
    shows(&mut screen, "enter", &["✗ column 6"]);
    shows(
        &mut screen,
        "here) enter some enter k",
        &["matches /pots (here)/", "Taken by top."],
    );
    screen.press("m backtab No enter");
    ends(&screen, &[("low", "some"), ("top", "ok")]);
    lacks(&screen.press("d").screen(), &["starts with \"No\""]);
}

#[test]
fn a_number_takes_comparisons_and_a_narrower_one_goes_first() {
    let home = Home::new();
    let mut screen = home.review(&tool("heat", json!({"exit_code": {"type": "integer"}})));
    shows(
        &mut screen,
        "e + backtab x",
        &["is at least", "✗ expected a number"],
    );
    screen.press("backspace 1 enter warm enter + backtab 9 enter hot enter y s");
    let cases = &home.get("out/heat.review.json")["rules"][0]["cases"];
    assert_eq!(
        *cases,
        json!([{"equals": 0}, {"ge": 9, "outcome": "hot"}, {"ge": 1, "outcome": "warm"}])
    );
}

#[test]
fn a_secret_argument_stays_out_of_the_saved_samples() {
    let home = Home::new();
    let mut screen = live(&home, "studio_status");
    screen.press("C north tab wheel-and-clay enter y").wait();
    has(&screen.screen(), &["studio=north token=[hidden]"]);
    shows(&mut screen, "p esc g n y s", &["Saved"]);
    let saved = home.text("out/studio_status.samples.jsonl");
    has(&saved, &["north", "[hidden]"]);
    lacks(&saved, &["wheel-and-clay"]);
}

#[test]
fn the_badge_has_its_reason_and_outcomes_have_their_evidence() {
    let home = Home::new();
    let mut screen = three_answers(&home);
    shows(&mut screen, "G tab", &["only text  LOW", "──▶ ok ✓"]);
    shows(
        &mut screen,
        "g y tab tab",
        &[
            "It has no output schema",
            "A real result: failure, ok",
            "No sample: error",
        ],
    );
    let hiding = tool("ask", json!({"result": {"type": "string"}}));
    has(
        &home.review(&hiding).screen(),
        &[
            "only text  HIGH",
            "what this tool says: t, then l loads one",
        ],
    );
}

#[test]
fn the_text_example_comes_with_its_calls() {
    let home = Home::new();
    shows(
        &mut home.open_start(&[]),
        "/ find_books enter",
        &["Parse text as JSON?", "Zzyzx", "! branch=Atlantis"],
    );
}

#[test]
fn catching_failures_is_a_guess_until_one_is_seen_in_text() {
    let reason = |failure: Option<Value>| {
        let home = Home::new();
        let mut calls = vec![recorded("count", "top", "There are 2 pots here.")];
        calls.extend(failure.map(|result| json!({"tool": "fire", "result": result}).to_string()));
        let calls = home.write("calls.jsonl", calls.concat());
        let tools = home.put(
            "tools.json",
            &json!([text_tool("count"), text_tool("fire")]),
        );
        home.run(&["hints", &tools, "--tool", "count", "--result", &calls])
            .out
    };
    let failure = |is_error| json!({"content": [{"type": "text", "text": "Error: too hot"}], "isError": is_error});
    has(
        &reason(None),
        &["a guess, since no sample has failed", "files or pages"],
    );
    has(
        &reason(Some(failure(true))),
        &["a guess, since this server has flagged"],
    );
    lacks(&reason(Some(failure(false))), &["a guess"]);
}

#[test]
fn recorded_calls_may_have_comment_lines() {
    let home = Home::new();
    let calls = [
        "// recorded on Monday\n".to_owned(),
        recorded("count", "top", "There are 2 pots here."),
        recorded("count", "low", "No pots."),
    ];
    ends(&with_calls(&home, &calls), &[("top", "ok"), ("low", "ok")]);
}

#[test]
fn a_rule_is_taught_from_a_sample_without_its_secret() {
    let home = Home::new();
    let result = json!({"content": [{"type": "text", "text": "wheel-and-clay was refused"}]});
    let call = json!({"tool": "count", "arguments": {"token": "wheel-and-clay"}, "result": result});
    let calls = [
        format!("{call}\n"),
        recorded("count", "top", "There are 2 pots here."),
    ];
    let mut screen = with_calls(&home, &calls);
    shows(&mut screen, "t n denied enter", &["[hidden]"]);
    lacks(&screen.screen(), &["wheel"]);
}
