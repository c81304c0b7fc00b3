//! Shaping the whole wrapper from the keyboard, and trying it on samples.

use serde_json::{Value, json};

use crate::support::*;

fn names(review: &Value) -> Vec<String> {
    review["outputs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|output| {
            format!(
                "{}={}",
                output["as"].as_str().unwrap(),
                output["source"].as_str().unwrap()
            )
        })
        .collect()
}

#[test]
fn outputs_are_dropped_and_renamed_at_depth_and_clashes_are_caught_while_typing() {
    let home = Home::new();
    let mut screen = home.review(&example("search_tickets"));
    shows(
        &mut screen,
        "n n y o / next_cursor enter n",
        &["data is now unwrapped, without data.next_cursor"],
    );
    shows(
        &mut screen,
        "/ ctrl-u tickets enter e message",
        &["message is returned as message already"],
    );
    shows(
        &mut screen,
        "enter",
        &["message is returned as message already"],
    );
    shows(&mut screen, "s enter s", &["Saved"]);
    let expected = [
        "message=output.message",
        "success=output.success",
        "has_more=output.data.has_more",
        "messages=output.data.tickets",
    ];
    assert_eq!(names(&home.get("out/search_tickets.review.json")), expected);
}

#[test]
fn a_recursive_schema_opens_as_deep_as_someone_looks() {
    let home = Home::new();
    let mut screen = home.review(&tool("t", json!({"next": {"$ref": "#"}})));
    shows(&mut screen, "o j l j l j y s", &["Saved"]);
    assert_eq!(
        names(&home.get("out/t.review.json")),
        ["next=output.next.next.next.next"]
    );
}

#[test]
fn rules_go_on_strings_numbers_and_empty_lists() {
    let home = Home::new();
    let mut screen = home.review(&tool(
        "t",
        json!({"count": {"type": "integer"}, "rows": {"type": "array"}, "word": {"type": "string"}}),
    ));
    screen.press("y o g j r e zero enter esc j r e empty enter esc j r 404 enter gone enter y");
    shows(
        &mut screen,
        "s",
        &[
            "count = 0",
            "→ zero",
            "rows = []",
            "→ empty",
            "word = \"404\"",
            "→ gone",
            "Saved",
        ],
    );
}

#[test]
fn enum_values_are_grouped_and_what_cannot_be_reached_is_pointed_out() {
    let home = Home::new();
    let mut screen = home.review(&example("deploy_status"));
    shows(
        &mut screen,
        "e e waiting enter = y",
        &["\"queued\", \"running\" → waiting"],
    );
    shows(
        &mut screen,
        "e + lost enter enter esc",
        &["! lost is never reached"],
    );
    shows(
        &mut screen,
        "e * y o / production enter r e live enter y",
        &["Route on is_production"],
    );
    shows(&mut screen, "g e j j e done enter y", &["! The rule on"]);
}

#[test]
fn enter_on_a_pinned_input_leaves_the_pin() {
    let home = Home::new();
    let mut screen = home.review(&example("search_tickets"));
    shows(
        &mut screen,
        "i p teapot enter enter enter",
        &["pinned \"teapot\"", "Callers do not give query"],
    );
}

#[test]
fn inputs_and_settings_reach_the_draft() {
    let home = Home::new();
    let mut screen = home.review(&example("search_tickets"));
    shows(&mut screen, "y y y i n", &["The tool requires query"]);
    shows(&mut screen, "e cursor", &["two inputs are named cursor"]);
    shows(
        &mut screen,
        "esc e q enter j n j p 500",
        &["greater than the maximum of 100"],
    );
    screen.press("backspace enter esc");
    for (name, keys) in [
        ("Source id", "help.desk"),
        ("Timeout", "9"),
        ("Retries", "2"),
        ("Name", "find"),
        ("Default", "fine"),
        ("On error", "j enter boom"),
    ] {
        setting(&mut screen, name).press(keys).press("enter");
    }
    screen.press("s");
    let draft = home
        .run(&[
            "export",
            "source.json",
            "--review",
            "out/search_tickets.review.json",
            "--format",
            "draft",
        ])
        .json();
    assert_eq!(
        draft["input_schema"],
        json!({"type": "object", "properties": {"q": {"type": "string", "description": "Words to look for."}}, "required": ["q"]})
    );
    let call = &draft["steps"]["call"];
    assert_eq!(
        json!([
            draft["name"],
            call["use"],
            call["retry"],
            call["timeout_seconds"]
        ]),
        json!(["find", "help.desk.search_tickets", 2, 9])
    );
    assert_eq!(
        draft["steps"]["pin_inputs"]["input"][0]["value"],
        json!({"limit": 50})
    );
    assert_eq!(draft["steps"]["tool_error"]["input"][0]["value"], "boom");
    assert_eq!(
        home.get("out/search_tickets.review.json")["default_outcome"],
        "fine"
    );
}

#[test]
fn a_sample_shows_fields_of_an_open_object_and_is_not_saved_unless_it_is_kept() {
    let home = Home::new();
    let mut screen = home.review(&example("run_report"));
    let sample = home.put(
        "week.json",
        &json!({"structuredContent": {"success": false, "owner": "private"}}),
    );
    shows(
        &mut screen,
        &format!("t l {sample} enter"),
        &["Route on success?"],
    );
    shows(&mut screen, "o", &["owner", "seen string"]);
    shows(&mut screen, "esc g y y s", &["week", "→ failure", "Saved"]);
    let saved = home.text("out/run_report.review.json");
    has(&saved, &[r#""seen": {"output.success": "boolean"}"#]);
    lacks(&saved, &["private", "owner"]);
    assert_eq!(
        home.files("out"),
        ["run_report.patch.json", "run_report.review.json"]
    );
}

#[test]
fn a_malformed_sample_is_explained_and_changes_nothing() {
    let home = Home::new();
    let mut screen = home.review(&plain("send"));
    let before = screen.press("t").screen();
    shows(
        &mut screen,
        &format!("l {} enter", home.write("s.json", "{\n\"content\": [}")),
        &["s.json: line 2"],
    );
    shows(
        &mut screen,
        r#"v {"content":[{"type":"text"}]} enter"#,
        &["content[0].text: is null, not a string"],
    );
    assert_eq!(screen.press("esc").screen(), before);
}

#[test]
fn text_is_extracted_only_from_what_can_be_content_blocks() {
    let list = |items| tool("t", json!({"rows": {"type": "array", "items": items}}));
    for items in [json!({"type": "string"}), json!({"properties": {"id": {}}})] {
        shows(
            &mut Home::new().review(&list(items)),
            "o x",
            &["Only a list of content blocks", "0 of 1 decided"],
        );
    }
    shows(
        &mut Home::new().review(&list(json!({"properties": {"type": {}, "text": {}}}))),
        "o x",
        &["rows as text"],
    );
}

#[test]
fn a_result_on_the_command_line_is_the_first_sample() {
    let home = Home::new();
    let result = home.put(
        "r.json",
        &json!({"structuredContent": {"success": false, "message": "m"}}),
    );
    shows(
        &mut home.open(&[&home.put("t.json", &plain("send")), "--result", &result]),
        "y",
        &["result", "outcome: failure"],
    );
}
