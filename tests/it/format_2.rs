//! Files as this format's first release wrote them. They must open for ever: add others, never edit these.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

fn project(folders: &[&str]) -> Home {
    stored_project(FORMAT_2, folders)
}

fn tried(home: &Home, wrapper: &str, result: Value) -> Value {
    let review = format!("out/{wrapper}.review.json");
    let result = home.put("result.json", &result);
    let ran = home.run(&[
        "try",
        "tools.json",
        "--review",
        &review,
        "--result",
        &result,
        "--json",
    ]);
    let mut ending = ran.exits(0).json();
    ending
        .as_object_mut()
        .unwrap()
        .retain(|key, _| ["outcome", "output", "omitted", "is_error"].contains(&key.as_str()));
    ending
}

#[test]
fn saved_files_of_format_2_are_ready_and_build_the_same_patches_for_wf() {
    let home = project(&["out"]);
    home.run(&["check", "tools.json", "out"]).exits(0);
    shows(
        &mut home.open_wide(&[&home.path("tools.json")]),
        "",
        &["2 ready · 3 of 5 saved"],
    );
    home.run(&["export", "tools.json", "--review", "out", "-o", "again"])
        .exits(0);
    let patches = home.files("again");
    assert_eq!(patches.len(), 5);
    let has_changed =
        |patch: &String| home.get(&format!("again/{patch}")) != home.get(&format!("out/{patch}"));
    // These run on serve, and their patches now pass `omitted` on.
    let changed = Vec::from_iter(patches.into_iter().filter(has_changed));
    assert_eq!(changed.len(), 2);
    for patch in changed {
        has(&home.text(&format!("again/{patch}")), &["pass_omitted"]);
    }
}

#[test]
fn they_mean_what_they_meant() {
    let home = project(&["out"]);
    let saying = |text| json!({"content": [{"type": "text", "text": text}]});
    assert_eq!(
        tried(
            &home,
            "people",
            saying("[{'name': 'Ada', 'id': 1}, {'name': 'Bo'}, {'name': 'Cy'}]")
        ),
        json!({"outcome": "rows", "output": {"rows": [{"who": "Ada"}, {"who": "Bo"}]}, "omitted": {"rows": 1}, "is_error": false})
    );
    assert_eq!(
        tried(&home, "people", saying("Database error: locked")),
        json!({"outcome": "refused", "output": {}, "is_error": true})
    );
    assert_eq!(
        tried(&home, "run_sql", saying("[]")),
        json!({"outcome": "no_rows", "output": {"text": "[]"}})
    );
}

#[test]
fn unfinished_work_of_format_2_is_resumed_with_its_drift() {
    let home = project(&["out", "unfinished"]);
    let mut screen = home.open_wide(&[&home.path("tools.json"), "--tool", "find_issues"]);
    shows(
        &mut screen,
        "",
        &["Δ issues[].id has another type", "first 7"],
    );
    shows(&mut screen, "y s", &["Saved"]);
    assert_eq!(
        home.get("out/find_issues.review.json")["outputs"][0]["limit"],
        7
    );
}

#[test]
fn better_hints_are_offered_to_an_older_review_and_never_reopen_it() {
    let home = project(&[]);
    let older = json!({"version": 1, "capability": "probe_url", "dropped": ["output.tls"]});
    let file = home.put("older.json", &older);
    let export = || home.run(&["export", "tools.json", "--review", "older.json"]);
    let patch = export().exits(0).out.clone();

    let mut screen = home.open_wide(&[&home.path("tools.json"), "--review", &file]);
    shows(
        &mut screen,
        "",
        &["+ Route on status_code?", "ready to save"],
    );
    shows(&mut screen, "s", &["Saved"]);
    assert_eq!(home.get("out/probe_url.review.json")["hints"], json!([]));
    assert_eq!(home.text("out/probe_url.patch.json"), patch);
    home.run(&["check", "tools.json", "out"]).exits(0);

    home.replace_in("older.json", r#""version":1"#, r#""version":2"#);
    export().exits(1).stderr_has(&["output.status_code"]);
}

#[test]
fn a_recording_of_format_2_opens_whole() {
    let home = project(&[]);
    let calls = format!("{FORMAT_2}/calls.jsonl");
    let source = ["tools.json", "--tool", "run_sql", "--result", &calls];
    let hints = home.run(&[&["hints", "--json"], &source[..]].concat());
    assert_eq!(hints.exits(0).json()["proposals"]["parse"]["as"], "python");

    let review = format!("{FORMAT_2}/out/people.review.json");
    let is_error = |call: &str| {
        let call = home.write("call.jsonl", call);
        let tried = home.run(&[
            "try",
            "tools.json",
            "--review",
            &review,
            "--result",
            &call,
            "--json",
        ]);
        tried.exits(0).json()["is_error"].clone()
    };
    let errors: Value = fs::read_to_string(&calls)
        .unwrap()
        .lines()
        .map(is_error)
        .collect();
    assert_eq!(errors, json!([false, false, true]));
}

#[test]
fn samples_inside_a_review_are_checked_and_move_to_the_samples_file() {
    let (review, samples) = ("out/people.review.json", "out/people.samples.jsonl");
    for is_on_screen in [false, true] {
        let home = project(&["out"]);
        let check = |more: &[&str]| home.run(&[&["check", "tools.json", review], more].concat());
        check(&[]).exits(0).stdout_has(&["(1 sample)"]);
        if is_on_screen {
            let mut screen =
                home.open_wide(&[&home.path("tools.json"), "--review", &home.path(review)]);
            shows(&mut screen, "s", &["Saved"]);
        } else {
            check(&["--accept"]).exits(0);
        }
        assert_eq!(home.get(review)["samples"], Value::Null);
        assert_eq!(home.get(samples)["name"], "one person");
        check(&[]).exits(0).stdout_has(&["(1 sample)"]);
    }
}
