use serde_json::{Value, json};

use super::Merge;
use crate::edit::{Decision, Editor};
use crate::hints::Subject;
use crate::judge::Judge;
use crate::review::testing::{object, path, review, subject};
use crate::review::{Output, Review};

fn tickets() -> Subject {
    let flag = json!({"type": "boolean"});
    let data = object(json!({"id": {"type": "integer"}, "debug": {"type": "string"}}));
    subject(object(
        json!({"success": flag, "has_more": flag, "data": data, "meta": data}),
    ))
}

fn after(base: &Review, decisions: &[Decision]) -> Review {
    let mut review = base.clone();
    for decision in decisions {
        Editor::new(&mut review, &tickets()).decide(decision);
    }
    review
}

fn joined(base: &Review, earlier: &Review, later: &Review) -> Review {
    let subject = &tickets();
    Merge {
        base,
        earlier,
        later,
        subject,
    }
    .joined()
}

fn of_decisions(base: &Review, earlier: &[Decision], later: &[Decision]) -> Review {
    joined(base, &after(base, earlier), &after(base, later))
}

fn of_files(earlier: Value, later: Value) -> Review {
    joined(&review(json!({})), &review(earlier), &review(later))
}

fn keep(source: &str) -> Decision {
    Decision::Keep(Output::whole(path(source)))
}

fn kept(review: &Review) -> Vec<String> {
    let outputs = review.kept(&tickets()).into_iter();
    let nested = outputs.filter(|output| !["success", "has_more"].contains(&output.name()));
    nested
        .map(|output| format!("{} as {}", output.source, output.name()))
        .collect()
}

#[test]
fn of_two_answers_to_one_question_the_later_stands() {
    let base = review(json!({}));
    let routes = [
        Decision::Confirm(path("success")),
        Decision::Reject(path("success")),
    ];
    let outputs = [
        keep("data"),
        Decision::Unwrap(path("data")),
        Decision::Drop(path("data")),
    ];
    for answers in [&routes[..], &outputs[..]] {
        for earlier in answers.chunks(1) {
            for later in answers.chunks(1) {
                let (got, wanted) = (of_decisions(&base, earlier, later), after(&base, later));
                let said = format!("{earlier:?}, then {later:?}");
                assert_eq!(
                    (&got.rules, &got.rejected),
                    (&wanted.rules, &wanted.rejected),
                    "{said}"
                );
                assert_eq!(
                    (kept(&got), &got.dropped),
                    (kept(&wanted), &wanted.dropped),
                    "{said}"
                );
            }
        }
    }
}

#[test]
fn answers_to_different_questions_all_stand_and_leave_no_rule_dead() {
    let base = review(json!({}));
    let earlier = [Decision::Confirm(path("has_more")), keep("data")];
    let later = [
        Decision::Confirm(path("success")),
        Decision::Drop(path("meta")),
    ];
    let got = of_decisions(&base, &earlier, &later);
    assert_eq!(got.rules, after(&after(&base, &earlier), &later).rules);
    assert_eq!(kept(&got), ["data as data"]);
    assert_eq!(Judge::new(&got, &tickets()).open_questions(), []);
    assert_eq!(Judge::new(&got, &tickets()).unreachable(), []);
}

#[test]
fn a_rule_that_only_made_way_for_another_is_no_later_answer() {
    let base = after(&review(json!({})), &[Decision::Confirm(path("success"))]);
    let got = of_decisions(
        &base,
        &[Decision::Reject(path("success"))],
        &[Decision::Confirm(path("has_more"))],
    );
    assert_eq!(
        (
            got.rule_on(&path("success")),
            got.rule_on(&path("has_more"))
        ),
        (None, Some(0))
    );
    assert!(got.rejected.contains(&path("success")));
}

#[test]
fn a_later_order_stands_beside_an_earlier_edit() {
    let both = [
        Decision::Confirm(path("success")),
        Decision::Confirm(path("has_more")),
    ];
    let base = after(&review(json!({})), &both);
    let (mut earlier, mut later) = (base.clone(), base.clone());
    earlier.rules[0].cases[1].outcome = Some("broken".into());
    Editor::new(&mut later, &tickets()).swap_rules(0, 1);
    let got = joined(&base, &earlier, &later);
    assert_eq!(got.rules[1].outcome_for(&json!(false)), Some("broken"));
    assert_eq!(Judge::new(&got, &tickets()).unreachable(), []);
}

#[test]
fn a_later_drop_inside_an_earlier_keep_takes_the_field_out() {
    let got = of_decisions(
        &review(json!({})),
        &[keep("data")],
        &[Decision::Drop(path("data.debug"))],
    );
    assert_eq!(kept(&got), ["data.id as id"]);
}

#[test]
fn a_name_that_both_sides_took_goes_to_the_later() {
    let got = of_decisions(&review(json!({})), &[keep("data.id")], &[keep("meta.id")]);
    assert_eq!(kept(&got), ["data.id as data_id", "meta.id as id"]);

    let got = of_files(
        json!({"inputs": {"query": {"rename": "q"}}}),
        json!({"inputs": {"limit": {"rename": "q"}}}),
    );
    assert_eq!(
        (got.exposed("query"), got.exposed("limit")),
        (Some("query"), Some("q"))
    );
}
