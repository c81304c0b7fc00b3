use super::*;
use crate::judge::{Judge, Unreachable};
use crate::review::testing::{path, text_analysis};

fn dead_outcomes(analysis: &ToolAnalysis, rules: Value) -> Vec<String> {
    let review = served_review(json!({"parse": {"source": "text", "as": "json"}, "rules": rules}));
    let name = |found| match found {
        Unreachable::Outcome { outcome, .. } | Unreachable::Default(outcome) => outcome,
        Unreachable::Rule(path) => format!("the rule on {path}"),
    };
    let found = Judge::new(&review, &view(&review, analysis, &[])).unreachable();
    found.into_iter().map(name).collect()
}

#[test]
fn a_test_that_an_earlier_one_covers_is_never_reached() {
    let on_text = json!([{"source": "text", "cases": [
        {"contains": "error", "outcome": "any"},
        {"starts_with": "Fatal error", "outcome": "covered"},
        {"starts_with": "Fatal", "outcome": "wider"},
        {"ge": 1, "outcome": "no_number"},
    ]}]);
    assert_eq!(
        dead_outcomes(&text_analysis(), on_text),
        ["covered", "no_number"]
    );

    let scored = analysis(object(json!({"score": {"type": "number"}})));
    let on_score = json!([
        {"source": "output.score", "cases": [{"lt": 0.5, "outcome": "low"}]},
        {"source": "output.score", "cases": [{"le": 0.25, "outcome": "covered"}, {"le": 0.5, "outcome": "edge"}]},
    ]);
    assert_eq!(dead_outcomes(&scored, on_score), ["covered"]);
}

#[test]
fn a_parsed_field_is_not_reached_after_a_rule_that_ends_all_that_parses() {
    let inner = json!({"source": "parsed.code", "cases": [{"ge": 400, "outcome": "failure"}]});
    let unparsed = json!({"source": "parsed", "if_absent": "prose"});
    let parsed = json!({"source": "parsed", "otherwise": "data"});
    assert_eq!(
        dead_outcomes(&text_analysis(), json!([unparsed, inner])),
        [""; 0]
    );
    assert_eq!(
        dead_outcomes(&text_analysis(), json!([parsed, inner])),
        ["the rule on parsed.code"]
    );
}

#[test]
fn a_status_that_lets_nothing_through_runs_last_so_that_no_rule_is_dead() {
    let flag = json!({"type": "boolean"});
    let fields =
        json!({"status": {"enum": ["queued", "failed"]}, "has_more": flag, "needs_input": flag});
    let analysis = analysis(object(fields));
    let confirm = |name| Decision::Confirm(path(name));
    let review = decided(
        &analysis,
        &["status", "has_more", "needs_input"].map(confirm),
    );
    assert_eq!(review.rule_on(&path("status")), Some(2));
    assert_eq!(Judge::new(&review, &analysis).unreachable(), []);
    assert_eq!(
        review.rules[2].outcome_for(&json!("queued")),
        Some("queued")
    );
}
