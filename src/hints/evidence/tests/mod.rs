mod records;

use serde_json::json;

use super::fields::FailureField;
use super::*;
use crate::capability::Parse;
use crate::matching::Test;
use crate::parse::Format;
use crate::schema::{FieldPath, Start};

fn json_text() -> Parse {
    Parse::new(Start::Text.whole(), Format::Json)
}

fn results(texts: &[&str]) -> Vec<ToolResult> {
    texts
        .iter()
        .map(|text| ToolResult::success_text(text))
        .collect()
}

/// Asks a question of the evidence from results that have only these texts.
fn ask<T>(own: &[&str], others: &[&str], question: impl Fn(&ResultEvidence) -> T) -> T {
    question(&ResultEvidence::new(&results(own), &results(others)))
}

fn format_of(own: &[&str], others: &[&str]) -> Option<Format> {
    Some(
        ask(own, others, |evidence| evidence.parse(false))?
            .value
            .format,
    )
}

fn structured(text: &str, value: Value) -> ToolResult {
    let result = json!({"content": [{"type": "text", "text": text}], "structuredContent": value});
    ToolResult::try_from(result).unwrap()
}

fn tests_from(own: &[&str], others: &[&str]) -> Vec<Test> {
    let hints = ask(own, others, |evidence| evidence.failure_tests());
    hints.into_iter().map(|each| each.value).collect()
}

#[test]
fn the_format_is_the_strictest_that_reads_the_successes() {
    for (own, format) in [
        (&[r#"{"a": 1}"#, "Error: offline"][..], Format::Json),
        (
            &[r#"{"a": 1}"#, "{\"a\": 1}\n{\"a\": 2}"],
            Format::JsonLines,
        ),
        (&["[]", "[{'a': None}]"], Format::Python),
        (&["name: kiln\nheat: 900"], Format::Yaml),
        (&["kilns:\n- name: a\n  heat: 900"], Format::Yaml),
        (
            &["[]", "2 kilns:\n[1, 2]\nAsk for more."],
            Format::JsonInProse,
        ),
        (&[r#"Stored {"a": 1} for you"#], Format::JsonInProse),
    ] {
        assert_eq!(format_of(own, &[]), Some(format), "{own:?}");
    }
    let hints = ask(&["[('a',)]", "()", "Lit."], &[], |evidence| {
        evidence.parse(false)
    });
    let evidence = hints.unwrap().evidence;
    assert_eq!(evidence, "2 of 3 samples parse as a Python literal");
}

#[test]
fn prose_is_not_taken_for_data() {
    let manual = format!("{}\n```json\n{{}}\n```", "How to set it up. ".repeat(40));
    for prose in [
        "note: saved",
        "fatal: bad revision\nhint: try another",
        "[{'price': money.of 3}]",
        "Name: Ada\nBorn: 1815",
        "- milk\n- eggs",
        "- milk: two pints\n- eggs: six",
        "As shown in [1], it holds.",
        "- [ ] sweep",
        "1\n2",
        r#"HTTP error 502: {"retry": 1}"#,
        &manual,
    ] {
        assert_eq!(format_of(&[prose], &[]), None, "{prose}");
    }
}

#[test]
fn other_tools_settle_only_what_the_tool_leaves_open() {
    let python = ["[{'a': 1}]"];
    for own in [&[][..], &["[]"], &["No kilns found", "Failed to connect"]] {
        assert_eq!(format_of(own, &python), Some(Format::Python), "{own:?}");
    }
    assert_eq!(format_of(&[r#"["a"]"#], &python), Some(Format::Json));
    assert_eq!(format_of(&["Kiln lit."], &python), None);
}

#[test]
fn text_is_known_to_repeat_the_structured_data() {
    let choice = |result| Some(ResultEvidence::new([&result], []).parse(false)?.value);
    let item = json!({"a": 1});
    for same in [
        item.clone(),
        json!({"result": item}),
        json!({"result": [item]}),
    ] {
        let result = structured(r#"{"a": 1}"#, same);
        assert!(ResultEvidence::new([&result], []).text_repeats_structure());
        assert_eq!(choice(result), Some(json_text()));
    }
    let wrapped = json!({"result": "[1]"});
    for text in ["[1]", &wrapped.to_string()] {
        let in_field = choice(structured(text, wrapped.clone())).unwrap();
        assert_eq!(in_field.source, FieldPath::of("result"));
    }
}

#[test]
fn prose_from_a_data_tool_is_a_failure_unless_some_prose_is_not() {
    let proposed = |own: &[&str], others: &[&str]| {
        ask(own, others, |evidence| {
            evidence.unparsed_is_failure(&json_text())
        })
        .is_some()
    };
    assert!(proposed(&["[1]", "Kiln 4 not found"], &[]));
    assert!(proposed(&["[1]", "[2]"], &["Kiln 4 not found"]));
    assert!(!proposed(&["[1]", "[2]"], &[]));
    assert!(!proposed(&["[1]", "Error: cold", "No results found"], &[]));
    assert!(!proposed(&["[1]", "[2]"], &["Error: cold", "No kilns."]));
}

#[test]
fn failures_that_no_sample_shows_are_caught() {
    let tests = tests_from(&["[1]"], &[]);
    for failure in [
        "Error fetching the forecast",
        "ValueError: bad date",
        "Weather API error (503): busy",
        "An unexpected error occurred.",
        "### Error\nThe page closed",
        "❌ The kiln is cold",
        "⚠️ Could not reach the kiln",
        "failed to open: busy",
        "Invalid colour 'plaid'",
        "Shelf 'top, left' does not exist.",
        "Kiln with ID: 9 not found",
        "Request failed with status 500",
        "heat must be positive",
        "Permission denied",
        r#"{"error": {"code": 7}}"#,
        "{'success': False}",
        r#"[{"error": "cold"}]"#,
    ] {
        assert!(
            tests.iter().any(|test| test.holds_for_text(failure)),
            "{failure}"
        );
        assert!(
            looks_like_failure(&ToolResult::success_text(failure), None),
            "{failure}"
        );
    }
}

#[test]
fn data_and_prose_that_mention_an_error_are_left_alone() {
    let tests = tests_from(&["[1]"], &["Error reading kiln 4"]);
    let essay = format!("Error handling matters. {}", "Here is why. ".repeat(80));
    for success in [
        "No results found",
        "Errors: 0",
        "Error rate is 2%",
        "unknown",
        "Filed 'Page not found' under bugs",
        "New ticket: login failed",
        "4 passed, 0 failed",
        "Log:\nError: cold",
        r#"{"error": null, "rows": []}"#,
        r#"{"error": "", "note": "Kiln not found"}"#,
        r#"{"id": 3, "status": "failed", "error": "cracked"}"#,
        r#"[{"error": "cracked", "pot": 1}]"#,
        &essay,
    ] {
        assert!(
            !tests.iter().any(|test| test.holds_for_text(success)),
            "{success}"
        );
        assert!(
            !looks_like_failure(&ToolResult::success_text(success), None),
            "{success}"
        );
    }
}

#[test]
fn an_opening_comes_from_other_tools_unless_a_success_has_it() {
    let others = ["Kiln error: too hot"];
    let opening = Test::StartsWith("Kiln error:".to_owned());
    assert_eq!(tests_from(&["Lit."], &others)[0], opening);
    let log = "Kiln error: too hot\n".repeat(100);
    assert!(!tests_from(&[&log], &others).contains(&opening));
}

#[test]
fn a_structured_tool_gets_no_tests_on_its_text() {
    let result = structured(r#"{"a": 1}"#, json!({"a": 1}));
    assert_eq!(ResultEvidence::new([&result], []).failure_tests(), []);
    assert_eq!(tests_from(&[], &[]), []);
}

#[test]
fn a_status_has_the_bad_values_of_the_whole_server() {
    let own = [
        r#"{"meta": {"status": "OK"}, "state": "Ohio", "rows": [{"status": "failed"}]}"#,
        r#"{"order": {"id": 1, "status": "cancelled"}}"#,
    ];
    let others = [r#"{"meta": {"status": "NOT_FOUND"}}"#];
    let hints = ask(&own, &others, |evidence| {
        evidence.statuses(Some(&json_text()))
    });
    let [Hint { value: status, .. }] = hints.as_slice() else {
        panic!("{hints:?}");
    };
    assert_eq!(status.path.to_string(), "meta.status");
    assert_eq!(status.values, ["OK"]);
    assert_eq!(status.bad, ["NOT_FOUND", "ERROR", "FAILED", "FAILURE"]);
}

#[test]
fn a_field_that_reports_failure_comes_from_other_tools() {
    let others = [r#"{"kiln": 4, "error": "cold"}"#];
    let fields = |own| ask(&[own], &others, |e| e.failure_fields(Some(&json_text())));
    let FailureField { name, test } = fields(r#"{"heat": 900}"#).remove(0).value;
    assert_eq!(name, "error");
    assert!(test.holds(&json!("hot")) && !test.holds(&json!("")));
    assert_eq!(fields(r#"{"id": 1, "error": "cracked"}"#), []);
}
