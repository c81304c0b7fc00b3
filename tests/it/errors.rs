//! Telling a tool's errors apart by their words, and naming results that wf would fail.

use serde_json::{Value, json};
use wrapwright::Headless;

use crate::support::{Home, choose_row, has, lacks, setting, shows, tool};

const MISSING: &str = "ENOENT: no such file or directory, open '/a'";
const DENIED: &str = "Access denied - path outside allowed directories";

fn reader() -> Value {
    tool("read", json!({"body": {"type": "string"}}))
}

fn error(text: &str) -> Value {
    json!({"content": [{"type": "text", "text": text}], "isError": true})
}

fn with_errors(home: &Home) -> Headless {
    let call =
        |path, text| json!({"tool": "read", "arguments": {"path": path}, "result": error(text)});
    let calls = format!("{}\n{}\n", call("a", MISSING), call("b", DENIED));
    let calls = home.write("calls.jsonl", calls);
    home.open_wide(&[&home.put("tool.json", &reader()), "--result", &calls])
}

fn tried(home: &Home, review: &str, result: &Value) -> Value {
    let result = home.put("result.json", result);
    home.run(&[
        "try",
        "tool.json",
        "--review",
        review,
        "--result",
        &result,
        "--json",
    ])
    .json()
}

fn served(home: &Home, keys: Value) -> String {
    home.put("tool.json", &reader());
    let mut review = json!({"version": 2, "capability": "read", "runs_on": "serve"});
    json_patch::merge(&mut review, &keys);
    home.put("read.review.json", &review)
}

#[test]
fn naming_one_error_leaves_the_others_as_errors() {
    let home = Home::new();
    let mut screen = with_errors(&home);
    shows(
        &mut screen,
        "t n not_found enter",
        &[
            r#"▸an error that starts with "ENOENT" → not_found"#,
            "any error that the tool reports",
        ],
    );
    shows(&mut screen, "enter", &["now runs on serve", "→ not_found"]);
    shows(&mut screen, "esc s", &["Saved"]);

    let review = "out/read.review.json";
    let missing = tried(
        &home,
        review,
        &error("ENOENT: no such file or directory, open '/z'"),
    );
    assert_eq!(missing["outcome"], "not_found");
    assert_eq!(missing["is_error"], true);
    assert_eq!(
        missing["message"],
        "ENOENT: no such file or directory, open '/z'"
    );
    assert_eq!(tried(&home, review, &error(DENIED))["outcome"], "error");
    let patch = home.get("out/read.patch.json").to_string();
    has(&patch, &["not_found"]);
}

#[test]
fn naming_a_result_that_wf_would_fail_switches_to_serve_in_one_step() {
    let home = Home::new();
    let mut screen = with_errors(&home);
    shows(
        &mut screen,
        "t n failure enter",
        &["▸any error that the tool reports → failure"],
    );
    shows(&mut screen, "enter", &["now runs on serve", "✓ a"]);
    shows(&mut screen, "u", &["run fails"]);
}

#[test]
fn a_case_is_typed_shown_in_the_flow_and_removed_on_the_error_row() {
    let home = Home::new();
    let mut screen = with_errors(&home);
    setting(screen.press("tab"), "On error");
    shows(
        &mut screen,
        "G enter denied",
        &["When an error contains", "Matches 1 of 2 samples: b"],
    );
    shows(
        &mut screen,
        "enter forbidden enter",
        &[
            "→ forbidden, else → error",
            r#"├ contains "denied""#,
            "└ else",
        ],
    );
    shows(
        choose_row(&mut screen, "  On error"),
        "e end",
        &[r#"▸Remove: an error that contains "denied""#],
    );
    lacks(&screen.press("enter").screen(), &["forbidden"]);
}

#[test]
fn the_first_case_that_holds_wins_and_on_error_takes_the_rest() {
    let home = Home::new();
    let review = served(
        &home,
        json!({
            "error_cases": [{"matches": "^E[A-Z]+:", "outcome": "system"}, {"contains": "no such", "outcome": "missing"}],
            "on_error": {"fail": "Sorry."},
        }),
    );
    let in_data =
        json!({"content": [], "structuredContent": {"body": "no such pot"}, "isError": true});
    assert_eq!(tried(&home, &review, &error(MISSING))["outcome"], "system");
    assert_eq!(tried(&home, &review, &in_data)["outcome"], "missing");
    let other = tried(&home, &review, &error(DENIED));
    assert_eq!(
        (&other["outcome"], &other["message"]),
        (&json!("error"), &json!("Sorry."))
    );
}

#[test]
fn a_case_that_could_not_work_is_refused_with_its_place() {
    let case = json!([{"contains": "x", "outcome": "missing"}]);
    for (keys, words) in [
        (
            json!({"error_cases": [{"gt": 1, "outcome": "big"}]}),
            "error_cases[0]",
        ),
        (json!({"error_cases": [{"contains": "x"}]}), "outcome"),
        (
            json!({"error_cases": case, "runs_on": "wf"}),
            "cannot search in an error",
        ),
    ] {
        let home = Home::new();
        let review = served(&home, keys);
        home.run(&["export", "tool.json", "--review", &review])
            .exits(2)
            .stderr_has(&[words]);
    }
}
