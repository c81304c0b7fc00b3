use super::*;
use crate::review::testing::text_analysis;
use crate::samples::generated_samples;

/// Far more values than get a sample each.
const MANY: usize = 5_000;

fn names(samples: &[Sample]) -> Vec<&str> {
    samples.iter().map(|sample| sample.name.as_str()).collect()
}

#[test]
fn a_huge_enum_gets_samples_for_its_first_outcomes_only() {
    let mut values = vec!["ok".to_owned()];
    values.extend((0..MANY).map(|n| format!("error_{n}")));
    let analysis = analysis(object(json!({"status": {"enum": values}})));
    let review = decided(&analysis, &[Decision::Confirm(source("output.status"))]);
    assert!(review.is_failure(&format!("error_{}", MANY - 1)));
    assert!(!review.is_failure("ok"));

    let samples = generated_samples(&review, &analysis);
    let for_values = names(&samples)
        .into_iter()
        .filter(|name| name.contains(" = "));
    assert_eq!(for_values.count(), 32);
}

#[test]
fn a_huge_rule_on_text_gets_samples_for_its_first_cases_only() {
    let case = |n| json!({"equals": format!("code {n}"), "outcome": format!("code_{n}")});
    let cases: Vec<Value> = (0..MANY).map(case).collect();
    let review = served_review(json!({"rules": [{"source": "text", "cases": cases}]}));
    let samples = generated_samples(&review, &text_analysis());
    let names = names(&samples);
    assert_eq!(names.len(), 34);
    assert_eq!(names[32..], [r#"text = "code 31""#, "text-only error"]);
}
