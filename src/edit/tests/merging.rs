use super::*;
use crate::edit::Merge;
use crate::review::RunsOn;
use crate::review::testing::text_subject;

fn of_decisions(base: &[Decision], earlier: &[Decision], later: &[Decision]) -> Review {
    let subject = &tasks();
    Merge {
        base: &decided(subject, base),
        earlier: &decided(subject, &[base, earlier].concat()),
        later: &decided(subject, &[base, later].concat()),
        subject,
    }
    .joined()
}

fn of_files(base: Value, earlier: Value, later: Value) -> Review {
    Merge {
        base: &served_review(base),
        earlier: &served_review(earlier),
        later: &served_review(later),
        subject: &text_subject(),
    }
    .joined()
}

#[test]
fn each_field_of_a_list_and_its_limit_are_questions_of_their_own() {
    let (id, name) = (keep("output.tasks[].id"), keep("output.tasks[].owner.name"));
    let (color, label) = (
        keep("output.tasks[].tags[].color"),
        keep("output.tasks[].tags[].label"),
    );
    let joined = of_decisions(
        &[id],
        &[name, color],
        &[label, drop_field("output.tasks[].id")],
    );
    assert_eq!(
        leaves(&joined),
        [
            "tasks[].owner.name",
            "tasks[].tags[].color",
            "tasks[].tags[].label"
        ]
    );

    let joined = of_decisions(
        &[],
        &[limit("output.tasks", 3)],
        &[keep("output.tasks[].id")],
    );
    assert_eq!(leaves(&joined), ["tasks[].id"]);
    assert_eq!(joined.kept(&tasks())[0].limit, Some(3));
}

#[test]
fn a_later_answer_about_the_whole_list_stands() {
    let picks = [keep("output.tasks[].id")];
    assert_eq!(
        leaves(&of_decisions(&[], &picks, &[keep("output.tasks")])),
        ["tasks"]
    );
    assert_eq!(
        leaves(&of_decisions(&[], &picks, &[drop_field("output.tasks")])),
        [""; 0]
    );
}

#[test]
fn of_parsing_and_declining_to_the_later_stands() {
    let parsing =
        json!({"parse": {"source": "text", "as": "json"}, "outputs": [{"source": "parsed"}]});
    let declining = json!({"dropped": ["parsed"]});
    let declined = of_files(json!({}), parsing.clone(), declining.clone());
    assert!(declined.declines_parse() && !declined.reads_parsed());
    let parsed = of_files(json!({}), declining, parsing);
    assert!(parsed.parse.is_some() && parsed.dropped.is_empty());
}

#[test]
fn the_failures_of_both_sides_are_kept() {
    let listing = |outcomes: &[&str]| json!({"failures": outcomes});
    let joined = of_files(
        listing(&["a", "b"]),
        listing(&["a", "b", "c"]),
        listing(&["b", "d"]),
    );
    assert_eq!(joined.listed_failures(), ["b", "d", "c"]);
}

#[test]
fn going_back_to_wf_stands_unless_the_other_side_built_on_serve() {
    let beside = |other| of_files(json!({}), other, json!({"runs_on": "wf"})).runs_on;
    assert_eq!(beside(json!({"name": "other"})), RunsOn::Wf);
    assert_eq!(
        beside(json!({"parse": {"source": "text", "as": "json"}})),
        RunsOn::Serve
    );
}
