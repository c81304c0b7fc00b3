//! Tools and fields that come back under another name, and patches that fall behind.

use serde_json::{Value, json};

use crate::support::*;

const REVIEW: &str = "out/send.review.json";

fn saved() -> Home {
    let home = Home::new();
    shows(&mut home.review(&plain("send")), "y s", &["Saved"]);
    home
}

fn check(home: &Home) -> Ran {
    home.run(&["check", "source.json", "out"])
}

#[test]
fn a_renamed_tool_takes_the_review_that_is_named_beside_it() {
    let home = saved();
    let source = home.put("source.json", &plain("post"));
    check(&home).exits(1).stderr_has(&["--tool"]);
    let mut screen =
        home.open_as_given(&[&source, "--review", &home.path(REVIEW), "--tool", "post"]);
    shows(&mut screen, "", &["✓ Route on success", "ready to save"]);
    shows(&mut screen, "s y", &["Saved"]);
    assert_eq!(home.get(REVIEW)["capability"], "post");
    check(&home).exits(0);
}

#[test]
fn the_list_counts_a_gone_tool_as_drift_and_offers_its_review_to_the_heir() {
    let home = saved();
    let source = home.put(
        "source.json",
        &json!({"tools": [paged("list"), plain("post")]}),
    );
    let mut screen = home.open_wide(&[&source]);
    shows(&mut screen, "", &["1 drifted", "its tool send is gone"]);
    shows(&mut screen, "j enter", &["send is gone", "T takes over"]);
    shows(&mut screen, "T s y", &["Saved"]);
    check(&home).exits(0);
}

fn job(status: &str, list: &str, id: &str, values: Value) -> Value {
    let item = json!({"type": "object", "properties": {id: {"type": "integer"}}});
    tool(
        "job",
        json!({status: {"enum": values}, list: {"type": "array", "items": item}}),
    )
}

#[test]
fn a_renamed_field_keeps_its_rule_and_its_output_name() {
    let home = Home::new();
    let before = job("status", "items", "id", json!(["ok", "failed"]));
    let review = home.put("job.review.json", &json!({
        "version": 2, "capability": "job", "runs_on": "serve",
        "rules": [{"source": "output.status", "cases": [{"equals": "failed", "outcome": "broke"}]}],
        "outputs": [{"source": "output.status"}, {"source": "output.items", "each": [{"source": "item.id"}]}],
        "reviewed": {"outcomes": ["ok", "error"], "input_schema": before["inputSchema"], "output_schema": before["outputSchema"]},
    }));
    let source = home.put(
        "now.json",
        &job("state", "items", "key", json!(["ok", "failed", "lost"])),
    );
    home.run(&["check", &source, &review])
        .exits(1)
        .stdout_has(&["output.state is new"]);

    let mut screen = home.open_as_given(&[&source, "--review", &review]);
    shows(&mut screen, "", &["status renamed to state?"]);
    shows(&mut screen, "y y s", &["Saved"]);
    let saved = home.get("job.review.json");
    assert_eq!(
        saved["rules"],
        json!([{"source": "output.state", "cases": [{"equals": "failed", "outcome": "broke"}, {"equals": "lost", "outcome": "lost"}]}])
    );
    assert_eq!(
        saved["outputs"],
        json!([{"source": "output.state", "as": "status"}, {"source": "output.items", "as": "items", "each": [{"source": "item.key", "as": "id"}]}])
    );
}

#[test]
fn check_warns_of_a_patch_that_is_behind_its_review_but_not_behind_a_description() {
    let home = saved();
    let mut reworded = plain("send");
    reworded["outputSchema"]["properties"]["message"]["description"] = json!("What was said.");
    home.put("source.json", &reworded);
    assert_eq!(check(&home).exits(0).err, "");

    home.replace_in(REVIEW, "\"outcome\": \"failure\"", "\"outcome\": \"broke\"");
    check(&home)
        .exits(0)
        .stderr_has(&["warning", "send.patch.json no longer matches"]);
}
