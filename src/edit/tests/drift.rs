use super::*;
use crate::review::testing::{path, text_analysis};
use crate::review::{DriftKind, Reviewed};
use crate::schema::Start;

/// The review as it is opened on `now`, after it was saved for `then`.
fn rebased(mut review: Review, then: &ToolAnalysis, now: &ToolAnalysis) -> Review {
    review.reviewed = Some(Reviewed::of(&then.capability));
    review = Judge::new(&review, now).rebased();
    review
}

fn reads_parsed(review: &Review) -> bool {
    review
        .mentions()
        .any(|mention| mention.path.start() == Start::Parsed)
}

fn found(review: &Review) -> Vec<(DriftKind, String)> {
    let drift = review.reopened.iter();
    drift
        .map(|drift| (drift.kind(), drift.place.to_string()))
        .collect()
}

/// Accepts every change, after which the review must be valid.
fn settled(mut review: Review, now: &ToolAnalysis) -> Review {
    while let Some(drift) = review.reopened.first().cloned() {
        Editor::new(&mut review, now).accept(&drift);
    }
    assert_eq!(Judge::new(&review, now).check(), Ok(()));
    review
}

/// `tasks` after a JSON Merge Patch to the schema of that list.
fn with_list(change: Value) -> ToolAnalysis {
    let mut schema = tasks_schema();
    json_patch::merge(&mut schema["properties"]["tasks"], &change);
    analysis(schema)
}

fn with_item_field(name: &str, change: Value) -> ToolAnalysis {
    with_list(json!({"items": {"properties": {name: change}}}))
}

fn picking(now: &ToolAnalysis) -> Review {
    let picks = [
        keep("output.tasks[].id"),
        keep("output.tasks[].tags[].label"),
    ];
    rebased(decided(&tasks(), &picks), &tasks(), now)
}

#[test]
fn only_the_picked_fields_of_a_list_can_drift() {
    assert_eq!(found(&picking(&with_item_field("owner", Value::Null))), []);
    assert_eq!(
        found(&picking(&with_item_field("id", json!({"type": "string"})))),
        [(DriftKind::FieldRetyped, "output.tasks[].id".to_owned())]
    );
    let now = with_item_field("tags", Value::Null);
    assert_eq!(
        found(&picking(&now)),
        [(DriftKind::FieldGone, "output.tasks[].tags".to_owned())]
    );
    assert_eq!(leaves(&settled(picking(&now), &now)), ["tasks[].id"]);
}

#[test]
fn a_list_that_is_one_no_more_is_one_change_and_cannot_stay_trimmed() {
    let now = with_list(json!({"type": "string", "items": null}));
    let limited = rebased(
        decided(&tasks(), &[limit("output.tasks", 3)]),
        &tasks(),
        &now,
    );
    for review in [picking(&now), limited] {
        assert_eq!(
            found(&review),
            [(DriftKind::FieldRetyped, "output.tasks".to_owned())]
        );
        assert_eq!(settled(review, &now).outputs, Some(Vec::new()));
    }
}

#[test]
fn a_list_whose_picked_fields_were_only_seen_is_missed_too() {
    let then = analysis(object(json!({"rows": {"type": "array"}})));
    let now = analysis(object(json!({"lines": {"type": "array"}})));
    let review = rebased(decided(&then, &[keep("output.rows[].id")]), &then, &now);
    assert_eq!(
        found(&review),
        [(DriftKind::FieldGone, "output.rows".to_owned())]
    );
}

#[test]
fn parsing_goes_with_its_source_and_so_does_all_that_reads_it() {
    let then = analysis(object(json!({"result": {"type": "string"}})));
    let review = served_review(json!({
        "parse": {"source": "output.result", "as": "json"},
        "rules": [{"source": "parsed.ok", "if_absent": "failure"}],
        "outputs": [{"source": "parsed.rows", "each": [{"source": "item.id"}]}],
    }));
    for fields in [
        json!({"count": {"type": "integer"}}),
        json!({"result": {"type": "object"}}),
    ] {
        let now = analysis(object(fields));
        let drifted = rebased(review.clone(), &then, &now);
        assert_eq!(drifted.reopened.len(), 1);
        let settled = settled(drifted, &now);
        assert!(settled.parse.is_none() && !reads_parsed(&settled));
    }
    let renamed = analysis(object(json!({"body": {"type": "string"}})));
    let moved = settled(rebased(review, &then, &renamed), &renamed);
    assert!(reads_parsed(&moved));
    assert_eq!(moved.parse.unwrap().source.source(), "output.body");
}

#[test]
fn the_text_of_a_tool_that_gains_a_schema_is_lost_on_wf_alone() {
    let drift_on = |place| {
        let review = served_review(json!({"runs_on": place, "outputs": [{"source": "text"}]}));
        found(&rebased(review, &text_analysis(), &tasks()))
    };
    assert_eq!(
        drift_on("wf"),
        [(DriftKind::FieldGone, "output.content".to_owned())]
    );
    assert_eq!(drift_on("serve"), []);
}

#[test]
fn new_values_are_named_and_listed_as_a_proposal_would() {
    let with_values = |values: &[&str]| analysis(object(json!({"status": {"enum": values}})));
    let then = with_values(&["OK", "FAILED"]);
    let now = with_values(&["OK", "FAILED", "ERROR", "CRASHED", "InProgress"]);
    let review = decided(&then, &[Decision::Confirm(path("status"))]);
    let review = settled(rebased(review, &then, &now), &now);
    let outcomes = Vec::from_iter(review.named_outcomes(&now));
    assert_eq!(
        outcomes,
        ["ok", "failed", "error", "crashed", "in_progress"]
    );
    assert!(review.is_failure("crashed") && !review.is_failure("in_progress"));
}

#[test]
fn a_filter_cannot_stay_when_a_field_that_it_reads_is_gone() {
    let outputs_without = |field| {
        let now = with_item_field(field, Value::Null);
        leaves(&settled(
            rebased(decided(&tasks(), &[filter_by_owner()]), &tasks(), &now),
            &now,
        ))
    };
    assert_eq!(outputs_without("tags"), ["tasks"]);
    assert!(outputs_without("owner").is_empty());
}
