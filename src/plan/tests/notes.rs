//! What a caller is told beside a success.

use serde_json::json;

use super::{answer, parsing};

const TABLE: &str = "| id |\n|---|\n| 1 |\n";

#[test]
fn of_a_long_rest_the_start_and_the_end_are_quoted() {
    let plan = parsing(
        "table",
        json!({"outputs": [{"source": "parsed"}], "parse": {"notes": ["Page {_}"]}}),
    );
    let (start, end) = ("é".repeat(400), "z".repeat(400));
    let notes = answer(&plan, format!("{start}\nPage 2\n{TABLE}\n{end}")).notes;
    let gap = "(301 characters left out here.)";
    assert_eq!(notes, ["Page 2", &"é".repeat(250), gap, &"z".repeat(250)]);
}

#[test]
fn a_pattern_counts_the_lines_that_it_missed_and_quotes_none() {
    let plan = parsing(
        "pattern",
        json!({"outputs": [{"source": "parsed"}], "parse": {"pattern": r"#(?P<id>\d)"}}),
    );
    let notes = answer(&plan, "#1\ntax 4\ntax 5").notes;
    assert_eq!(
        notes,
        ["The output leaves out 2 lines that the pattern did not match."]
    );
}

#[test]
fn a_kept_field_that_every_item_lacks_is_named_unless_it_is_optional() {
    let each = json!([{"source": "item.id"}, {"source": "item.title"}]);
    let mut decisions = json!({"outputs": [{"source": "parsed", "each": each}], "seen": {"parsed[].id": "number", "parsed[].title": "string"}});
    let notes = |decisions, data| answer(&parsing("json", decisions), data).notes;
    let renamed = json!([{"id": 1, "headline": "a"}]);
    assert!(notes(decisions.clone(), renamed.clone())[0].contains("did not send parsed[].title"));
    assert_eq!(
        notes(decisions.clone(), json!([{"id": 1}, {"title": "a"}])),
        [""; 0]
    );
    assert_eq!(notes(decisions.clone(), json!([])), [""; 0]);
    decisions["optional"] = json!(["parsed[].title"]);
    assert_eq!(notes(decisions, renamed), [""; 0]);
}

#[test]
fn a_field_that_has_gone_from_a_list_that_is_kept_whole_is_named() {
    let seen = json!({"parsed[].id": "number", "parsed[].title": "string"});
    let plan = parsing(
        "json",
        json!({"outputs": [{"source": "parsed"}], "seen": seen}),
    );
    let notes = answer(&plan, json!([{"id": 1, "headline": "a"}])).notes;
    assert_eq!(
        notes,
        ["The tool did not send parsed[].title, so the output may be incomplete."]
    );
    assert_eq!(
        answer(&plan, json!([{"id": 1}, {"title": "a"}])).notes,
        [""; 0]
    );
}
