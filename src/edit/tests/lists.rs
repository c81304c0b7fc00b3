use super::*;
use crate::json::to_value;

fn kept_after(decisions: &[Decision]) -> Vec<String> {
    let review = decided(&tasks(), decisions);
    assert_eq!(Judge::new(&review, &tasks()).check(), Ok(()));
    leaves(&review)
}

#[test]
fn picked_fields_nest_under_each() {
    let picks = [
        keep("output.tasks[].id"),
        keep("output.tasks[].tags[].label"),
    ];
    let expected = json!([{"source": "output.tasks", "as": "tasks", "each": [
        {"source": "item.id", "as": "id"},
        {"source": "item.tags", "as": "tags", "each": [{"source": "item.label", "as": "label"}]},
    ]}]);
    let review = decided(&tasks(), &picks);
    assert_eq!(to_value(&review.outputs), expected);
    assert_eq!(Judge::new(&review, &tasks()).open_questions(), []);
}

#[test]
fn a_pick_narrows_a_whole_list_and_keeps_its_limit() {
    let decisions = [limit("output.tasks", 5), keep("output.tasks[].id")];
    assert_eq!(kept_after(&decisions), ["tasks[].id"]);
    assert_eq!(
        decided(&tasks(), &decisions).kept(&tasks())[0].limit,
        Some(5)
    );
}

#[test]
fn a_drop_or_a_limit_inside_a_whole_list_leaves_the_other_fields() {
    let whole = keep("output.tasks");
    assert_eq!(
        kept_after(&[whole.clone(), drop_field("output.tasks[].owner.id")]),
        ["tasks[].id", "tasks[].owner.name", "tasks[].tags"]
    );
    assert_eq!(
        kept_after(&[whole, limit("output.tasks[].tags", 1)]),
        ["tasks[].id", "tasks[].owner", "tasks[].tags"]
    );
}

#[test]
fn names_are_unique_within_one_item() {
    let picks = [keep("output.tasks[].id"), keep("output.tasks[].owner.id")];
    assert_eq!(
        kept_after(&picks),
        ["tasks[].id", "tasks[].owner.id as owner_id"]
    );

    let (analysis, label) = (tasks(), source("output.tasks[].tags[].label"));
    let whole = decided(&analysis, &[keep("output.tasks")]);
    assert!(check_output_name(&whole, &analysis, &label, "color").is_err());
    assert_eq!(check_output_name(&whole, &analysis, &label, "id"), Ok(()));
    assert_eq!(
        check_output_name(&whole, &analysis, &label, "tasks"),
        Ok(())
    );
}

#[test]
fn a_list_goes_with_its_last_field_and_is_asked_about_again() {
    let label = "output.tasks[].tags[].label";
    let review = decided(&tasks(), &[keep(label), drop_field(label)]);
    assert_eq!(review.outputs, Some(Vec::new()));
    assert_eq!(Judge::new(&review, &tasks()).open_questions().len(), 1);
    assert_eq!(
        decided(&tasks(), &[drop_field(label)]),
        decided(&tasks(), &[])
    );
}

#[test]
fn an_object_around_a_trimmed_list_no_longer_returns_all_of_it() {
    let page =
        object(json!({"next": {"type": "string"}, "rows": list_of(json!({"a": {}, "b": {}}))}));
    let analysis = analysis(object(json!({"page": page})));
    let after = |trim| leaves(&decided(&analysis, &[keep("output.page"), trim]));
    assert_eq!(
        after(keep("output.page.rows[].a")),
        ["page.next", "page.rows[].a"]
    );
    assert_eq!(
        after(limit("output.page.rows", 2)),
        ["page.next", "page.rows"]
    );
}

#[test]
fn fields_are_picked_through_a_list_of_lists() {
    let grid = json!({"type": "array", "items": list_of(json!({"x": {}, "y": {}}))});
    let analysis = analysis(object(json!({"grid": grid})));
    let review = decided(
        &analysis,
        &[keep("output.grid"), drop_field("output.grid[][].x")],
    );
    assert_eq!(leaves(&review), ["grid[][].y"]);
    assert_eq!(Judge::new(&review, &analysis).check(), Ok(()));
}
