//! Many capabilities at once.

use serde_json::json;

use crate::support::*;

#[test]
fn a_decision_is_shared_on_request_with_the_same_field_only_and_undone_as_one_step() {
    let home = Home::new();
    let status = |name, values| tool(name, json!({"status": {"enum": values}}));
    let tools = json!([
        status("decided", json!(["ok", "failed"])),
        status("first", json!(["ok", "failed"])),
        status("twin", json!(["failed", "ok"])),
        status("wider", json!(["ok", "failed", "queued"])),
        status("triplet", json!(["ok", "failed"])),
    ]);
    let mut screen = home.review(&tools);
    shows(
        &mut screen,
        "enter n N y",
        &["fits 2 other tools", "3 left to review"],
    );
    shows(&mut screen, "a", &["route on status", "twin, triplet"]);
    shows(&mut screen, "n", &["3 left to review"]);
    shows(&mut screen, "a y", &["1 left to review"]);
    shows(&mut screen, "u", &["3 left to review", "1 of 1 decided"]);
    shows(&mut screen, "U S", &["Save 4 wrappers?", "wider: 1 open"]);
    screen.press("y");
    assert_eq!(home.files("out").len(), 8);
    assert_eq!(
        home.get("out/decided.review.json")["rejected"],
        json!(["output.status"])
    );
}

#[test]
fn saving_names_the_next_tool_and_the_list_shows_and_filters_each_state() {
    let home = Home::new();
    let two = tool(
        "halfway",
        json!({"ok": {"type": "boolean"}, "rows": {"type": "array"}}),
    );
    let tools = json!([
        plain("finished"),
        tool("easy", json!({"n": {"type": "number"}})),
        two,
        plain("untouched")
    ]);
    shows(
        &mut home.review(&tools),
        "enter y s N y",
        &["halfway", "1 of 2 decided"],
    );
    let mut screen = home.review(&tools);
    let rows: Vec<String> = screen
        .screen()
        .lines()
        .skip(2)
        .take(4)
        .map(|row| {
            row.split('┃')
                .nth(1)
                .unwrap()
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
        })
        .collect();
    assert_eq!(
        rows,
        [
            "▸ finished saved",
            "easy ready HIGH",
            "halfway in progress ○ 1 LOW",
            "untouched new ○ 1 MEDIUM"
        ]
    );
    let filtered = screen.press("f j enter").screen();
    assert!(filtered.contains("untouched") && !filtered.contains("easy"));
}

#[test]
fn tools_of_one_name_from_two_servers_are_saved_apart() {
    let home = Home::new();
    home.put("all/a.json", &plain("send"));
    home.put("all/b.json", &plain("send"));
    home.open(&[&home.path("all")]).press("enter y s N n s");
    assert_eq!(
        home.files("out"),
        [
            "send.patch.json",
            "send.review.json",
            "send~2.patch.json",
            "send~2.review.json"
        ]
    );
}

#[test]
fn the_start_screen_says_how_many_more_unfinished_reviews_there_are_and_lists_them() {
    let home = Home::new();
    let tools: Vec<_> = (0..14).map(|n| paged(&format!("list_{n:02}"))).collect();
    let mut screen = home.review(&json!(tools));
    screen.press("enter");
    for _ in &tools {
        screen.press("y N");
    }
    let mut start = home.open_start(&[]);
    shows(start.resize(100, 40), "", &["… and 8 more"]);
    shows(&mut start, "j j j j j j enter", &["list_00", "list_13"]);
    shows(
        &mut start,
        "/ zzz",
        &["Nothing matches", "esc shows everything"],
    );
}
