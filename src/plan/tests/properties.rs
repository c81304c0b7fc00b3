//! For generated wrappers and changed results: the plan answers as the manual says, and loses nothing.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::Value;

use super::changes::{DROPPED, Extra, Scenario, scenario};
use super::oracle::stated_outcome;
use crate::capability::ToolResult;
use crate::plan::Plan;
use crate::review::testing::{analysis, seeded_runner, served_review};
use crate::samples::view;

const FAILURES: [&str; 3] = ["error", "failure", "not_found"];

/// As a client gets it.
fn answer_in(scenario: &Scenario) -> Value {
    let review = served_review(scenario.review.clone());
    let declared = analysis(scenario.form.output_schema());
    let plan = Plan::new(&review, &view(&review, &declared, &[]));
    let result = ToolResult::try_from(scenario.result()).unwrap();
    plan.evaluate(&result).answer.into_json()
}

/// Also checks that the cases reach every outcome, so that no property holds because all fail.
fn for_all(property: impl Fn(&Scenario, &Value)) {
    const CASES: u32 = 3000;
    let reached = RefCell::new(BTreeMap::<String, u32>::new());
    let check = |scenario: Scenario| {
        let answer = answer_in(&scenario);
        property(&scenario, &answer);
        let outcome = answer["outcome"].as_str().unwrap().to_owned();
        *reached.borrow_mut().entry(outcome).or_default() += 1;
        Ok(())
    };
    seeded_runner(CASES).run(&scenario(), check).unwrap();
    let reached = reached.into_inner();
    let outcomes = [
        "done",
        "error",
        "failure",
        "found",
        "none",
        "not_found",
        "ok",
    ];
    assert!(reached.keys().eq(outcomes), "{reached:?}");
    assert!(
        reached["ok"] + reached["done"] + reached["found"] > CASES / 3,
        "{reached:?}"
    );
}

#[test]
fn the_plan_answers_as_the_manual_says() {
    for_all(|scenario, answer| assert_eq!(answer["outcome"], stated_outcome(scenario), "{answer}"));
}

/// What the wrapper would have returned before the change, and is neither in the output nor in a note.
fn lost_by(scenario: &Scenario, answer: &Value) -> Vec<&'static str> {
    let (output, notes) = (&answer["output"], answer["notes"].to_string());
    let is_kept = |name: &str| {
        let mut outputs = scenario.review["outputs"].as_array().unwrap().iter();
        outputs.any(|output| output["as"] == name)
    };
    let is_told = |names: &[&str]| {
        names
            .iter()
            .any(|name| notes.contains(&format!(".{name},")))
    };
    let rows = &scenario.good_rows;
    let mut lost = Vec::new();
    for name in ["id", "title"] {
        let is_returned =
            |(position, row): (usize, &Value)| output["rows"][position][name] == row[name];
        if is_kept("rows") && !rows.iter().enumerate().all(is_returned) && !is_told(&[name, "rows"])
        {
            lost.push(name);
        }
    }
    let open = rows.iter().filter(|row| row["state"] == "open").count();
    if is_kept("open") && output["open"] != open && !is_told(&["state", "rows"]) {
        lost.push("the count");
    }
    if is_kept("total") && output["total"] != rows.len() && !is_told(&["total"]) {
        lost.push("total");
    }
    match scenario.extra {
        Extra::LineBefore(line) | Extra::LineAfter(line) if !notes.contains(line) => {
            lost.push(line)
        }
        Extra::SecondPart => lost.push("the second part"),
        _ => {}
    }
    lost
}

#[test]
fn no_success_has_lost_its_data() {
    for_all(|scenario, answer| {
        let is_failure = FAILURES.iter().any(|failure| answer["outcome"] == *failure);
        // The author has said that this text means an empty list.
        if !is_failure && answer["outcome"] != "none" {
            assert_eq!(lost_by(scenario, answer), [""; 0], "{answer}");
        }
    });
}

#[test]
fn no_answer_has_a_dropped_field() {
    for_all(|_, answer| assert!(!answer.to_string().contains(DROPPED), "{answer}"));
}
