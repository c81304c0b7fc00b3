use super::*;
use crate::review::Arm;
use crate::review::testing::path;

fn job() -> ToolAnalysis {
    let flag = json!({"type": "boolean"});
    analysis(object(
        json!({"success": flag, "status": {"enum": ["done", "cancelled", "crashed"]}}),
    ))
}

/// The review after an edit in the rule editor, which starts from the proposed rule.
fn renamed(before: &Review, field: &str, arm: Arm, name: &str) -> Review {
    let (analysis, field) = (job(), path(field));
    let mut review = before.clone();
    if review.rule_on(&field).is_none() {
        Editor::new(&mut review, &analysis).decide(&Decision::Confirm(field.clone()));
        review.failures.clone_from(&before.failures);
    }
    let position = review.rule_on(&field).unwrap();
    review.rules[position].set_outcome(arm, Some(name.to_owned()));
    Editor::new(&mut review, &analysis).follow_renamed_failures(before, &field);
    review
}

#[test]
fn a_failure_stays_one_under_a_new_name_and_its_old_name_is_forgotten() {
    let once = renamed(&decided(&job(), &[]), "success", Arm::Case(1), "broken");
    assert!(once.is_failure("broken"));
    let twice = renamed(&once, "success", Arm::Case(1), "refused");
    assert_eq!(twice.listed_failures(), ["failure", "failed", "refused"]);
    assert_eq!(
        renamed(&twice, "success", Arm::Case(1), "failure").failures,
        None
    );
}

#[test]
fn no_other_outcome_becomes_a_failure_by_an_edit() {
    let fresh = decided(&job(), &[]);
    assert!(!renamed(&fresh, "success", Arm::Case(0), "fine").is_failure("fine"));
    assert!(!renamed(&fresh, "success", Arm::Case(1), "success").is_failure("success"));
}

#[test]
fn bad_news_is_listed_also_where_a_rule_is_edited_before_it_is_confirmed() {
    let review = renamed(&decided(&job(), &[]), "status", Arm::Case(0), "finished");
    assert!(review.is_failure("crashed"));
    assert!(!review.is_failure("finished"));
}

#[test]
fn a_listed_failure_that_is_no_outcome_is_doubted() {
    let review =
        served_review(json!({"default_outcome": "gone", "failures": ["gone", "gome", "failed"]}));
    assert_eq!(
        Vec::from_iter(
            Judge::new(&review, &job())
                .doubts()
                .iter()
                .map(ToString::to_string)
        ),
        ["failures: gome is no outcome of this wrapper."]
    );
}
