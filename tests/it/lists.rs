//! Lists, the text and parsed data in the output tree.

use serde_json::json;

use crate::support::{setting, *};

const ROWS: &str = "[{'id': 1, 'name': 'Ada', 'notes': 'A long note, which nobody asked for.'}]";

#[test]
fn the_fields_of_a_list_are_picked_renamed_and_limited() {
    let home = Home::new();
    let mut screen = home.open_tool("find_issues", None);
    shows(
        &mut screen,
        "",
        &["Keep issues?", "Each item holds body, id"],
    );
    shows(&mut screen, "e j j y", &["now runs on serve", "[-] issues"]);
    shows(
        &mut screen,
        "/ labels.name enter e tag enter",
        &["Returned as tag in each item"],
    );
    shows(&mut screen, "# two", &["expected a whole number"]);
    shows(&mut screen, "ctrl-u 2 enter esc", &["labels, first 2"]);
    shows(&mut screen, "r", &["A rule looks at one value"]);
    shows(
        &mut screen,
        "esc r tickets enter",
        &["Keep 2 fields of issues as tickets"],
    );
    shows(&mut screen, "s", &["Saved"]);
    let labels = json!({"source": "item.labels", "as": "labels", "limit": 2, "each": [{"source": "item.name", "as": "tag"}]});
    assert_eq!(
        home.get("out/find_issues.review.json")["outputs"][1],
        json!({"source": "output.issues", "as": "tickets", "each": [{"source": "item.id", "as": "id"}, labels]})
    );
}

#[test]
fn undo_takes_back_a_pick_together_with_the_move_to_serve() {
    let home = Home::new();
    let mut screen = home.open_tool("find_issues", None);
    shows(
        &mut screen,
        "y e j n esc",
        &["Keep 3 fields of issues", "Runs on     serve"],
    );
    shows(
        &mut screen,
        "W",
        &["It stays on serve", "cannot return a part of issues"],
    );
    shows(&mut screen, "u", &["✓ Keep issues "]);
    lacks(&screen.screen(), &["Runs on"]);
    shows(
        &mut screen,
        "U e y esc W",
        &["✓ Keep issues ", "It runs on wf"],
    );
}

#[test]
fn a_list_of_something_that_cannot_be_served_stays_whole() {
    let home = Home::new();
    let items = json!({"type": "array", "items": {"properties": {"id": {}}}});
    let wrapper = json!({"name": "workflow.w.v1", "input_schema": {}, "output_schema": {"properties": {"items": items}}, "outcomes": ["ok"]});
    let mut screen = home.review(&wrapper);
    shows(
        &mut screen,
        "e j y",
        &["only an MCP tool can run on serve", "0 of 1 decided"],
    );
    lacks(&screen.press("esc").screen(), &["Runs on", "Failures"]);
}

#[test]
fn parsed_rows_are_proposed_under_a_name_and_their_size_is_shown() {
    let home = Home::new();
    let mut screen = home.open_tool("run_sql", Some(ROWS));
    shows(&mut screen, "g y", &["○ Return it all as rows?"]);
    shows(
        &mut screen,
        "n r people enter",
        &["✓ Return it all as people"],
    );
    shows(&mut screen, "e", &["The tool said · 75 B", " 107 B "]);
    shows(&mut screen, "j j y", &["×", " 53 B "]);
    shows(&mut screen, "s", &["Saved"]);
    let saved = home.get("out/run_sql.review.json");
    assert_eq!(
        saved["outputs"],
        json!([{"source": "parsed", "as": "people", "each": [{"source": "item.name", "as": "name"}]}])
    );
    shows(&mut screen, "esc n", &["✗ Return only the outcome"]);
    shows(&mut screen, "d", &["○ Return it all as rows?"]);
}

#[test]
fn the_text_and_parsed_fields_take_rules() {
    let home = Home::new();
    let mut screen = home.open_tool("run_sql", Some(r#"{"count": 0}"#));
    shows(
        &mut screen,
        "g y o / count enter r",
        &["Rule on parsed.count"],
    );
    shows(&mut screen, "e none enter", &["→ none"]);
    shows(&mut screen, "esc / ctrl-u text enter r", &["Rule on text"]);
}

#[test]
fn a_string_is_parsed_without_a_hint_and_gives_way_to_its_data() {
    let home = Home::new();
    let mut screen = home.open_tool("read_config", None);
    shows(&mut screen, "o j p", &["result as JSON", "result as YAML"]);
    shows(
        &mut screen,
        "j j j j enter",
        &["[ ] result", "[x] (parsed) as result"],
    );
    shows(&mut screen, "esc g d o", &["[x] result"]);
    shows(
        setting(screen.press("esc"), "Parse"),
        "",
        &["text as JSON", "result as JSON"],
    );
}
