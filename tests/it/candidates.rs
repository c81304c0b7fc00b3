//! Which output fields are offered for routing, and what confirming them gives.

use serde_json::{Value, json};

use crate::support::{Home, tool};

fn flag() -> Value {
    json!({"type": "boolean"})
}

fn described_flag(description: &str) -> Value {
    json!({"type": "boolean", "description": description})
}

fn text() -> Value {
    json!({"type": "string"})
}

fn number() -> Value {
    json!({"type": "integer"})
}

fn choice(values: &[&str]) -> Value {
    json!({"type": "string", "enum": values})
}

fn object(fields: Value) -> Value {
    json!({"type": "object", "properties": fields})
}

/// The fields, with an `id` and enough others to make a record.
fn record(mut fields: Value) -> Value {
    for name in ["id", "title", "owner", "colour", "city", "url", "note"] {
        fields[name] = text();
    }
    fields
}

fn hints(tool: &Value) -> Value {
    let home = Home::new();
    let ran = home.run(&["hints", &home.put("tool.json", tool), "--json"]);
    ran.json()["wrapper_hints"].take()
}

/// Each candidate as `source: outcome outcome`.
fn offered(tool: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for candidate in hints(tool)["outcome_candidates"].as_array().unwrap() {
        let outcomes: Vec<String> =
            serde_json::from_value(candidate["candidate_outcomes"].clone()).unwrap();
        let source = candidate["source"].as_str().unwrap();
        lines.push(format!(
            "{}: {}",
            source.trim_start_matches("output."),
            outcomes.join(" ")
        ));
    }
    lines
}

#[track_caller]
fn offers(tool_name: &str, fields: Value, wanted: &[&str]) {
    assert_eq!(offered(&tool(tool_name, fields)), wanted);
}

/// The rules after `y` on every row.
fn confirmed_rules(fields: Value) -> Value {
    let tool = tool("inspect", fields);
    let home = Home::new();
    let mut screen = home.review(&tool);
    screen
        .press(&"y ".repeat(offered(&tool).len()))
        .press("s")
        .wait();
    home.get("out/inspect.review.json")["rules"].take()
}

fn outcomes_of_status(values: &[&str]) -> Vec<Value> {
    let rules = confirmed_rules(json!({"status": choice(values)}));
    let cases = rules[0]["cases"].as_array().unwrap();
    cases.iter().map(|case| case["outcome"].clone()).collect()
}

#[test]
fn the_grammar_of_a_name_gives_a_flag_its_reading() {
    let fields = json!({
        "alreadyMember": flag(), "hit_row_limit": flag(), "has_rows": flag(), "invoice_mailed": flag(),
        "lock_timeout": flag(), "more_steps_needed": flag(), "no_conflicts": flag(), "unclaimed": flag(),
    });
    offers(
        "act",
        fields,
        &[
            "alreadyMember: already_member ok",
            "has_rows: found not_found",
            "hit_row_limit: hit_row_limit done",
            "invoice_mailed: invoice_mailed not_invoice_mailed",
            "lock_timeout: lock_timeout ok",
            "more_steps_needed: has_more done",
            "no_conflicts: no_conflicts not_no_conflicts",
            "unclaimed: unclaimed ok",
        ],
    );
}

#[test]
fn settings_and_attributes_are_data() {
    let fields = json!({
        "retry_on_timeout": flag(), "include_errors": flag(), "is_closed": flag(), "starred": flag(),
        "furnished": described_flag("Whether the flat is furnished."),
        "log_level": choice(&["info", "warning", "fatal"]),
        "privacy": choice(&["unlisted", "public"]),
    });
    offers("act", fields, &[]);
}

#[test]
fn a_returned_record_counts_only_for_words_about_the_call() {
    let fields = record(json!({"painted": flag(), "online": flag(), "has_failures": flag()}));
    offers("act", fields, &["has_failures: error ok"]);
}

#[test]
fn neighbours_and_the_tool_speak_for_a_flag() {
    offers("act", json!({"vegan": flag()}), &[]);
    offers(
        "check_dish",
        json!({"vegan": flag()}),
        &["vegan: vegan not_vegan"],
    );
    offers(
        "act",
        json!({"vegan": flag(), "reason": text()}),
        &["vegan: vegan not_vegan"],
    );
    offers(
        "act",
        json!({"continue": flag(), "cursor": text()}),
        &["continue: has_more done"],
    );
    let steps = json!({"sync": object(json!({"synced": flag(), "painted": flag()}))});
    offers("act", steps, &["sync.synced: synced not_synced"]);
}

#[test]
fn a_description_says_which_value_is_the_trouble() {
    let fields = json!({
        "live": described_flag("False when the upload failed."),
        "stuck": described_flag("True when the upload failed."),
    });
    offers("act", fields, &["live: live not_live", "stuck: stuck ok"]);
}

#[test]
fn an_enum_is_a_status_by_the_tone_of_its_values() {
    let fields = json!({
        "action": choice(&["created", "updated"]),
        "seat": choice(&["booked", "unbooked"]),
        "skip_reason": choice(&["holiday", "weekend"]),
    });
    offers(
        "act",
        fields,
        &[
            "action: created updated",
            "seat: booked unbooked",
            "skip_reason: holiday weekend",
        ],
    );
}

#[test]
fn a_status_code_is_a_candidate_that_raises_the_question_about_statuses() {
    let hints = hints(&tool(
        "act",
        json!({"exitCode": {"type": ["number", "null"]}}),
    ));
    let candidate = &hints["outcome_candidates"][0];
    assert_eq!(candidate["kind"], "status_code_field");
    assert_eq!(candidate["candidate_outcomes"], json!(["failure", "ok"]));
    assert_eq!(candidate["confidence"], "medium");
    assert_eq!(
        hints["missing_decisions"][0]["kind"],
        "confirm_status_outcomes"
    );
}

#[test]
fn the_neighbours_of_a_code_tell_its_convention() {
    let reason =
        |fields| hints(&tool("act", fields))["outcome_candidates"][0]["reason"].to_string();
    assert!(reason(json!({"status_code": number()})).contains("HTTP"));
    assert!(reason(json!({"status_code": number(), "stdout": text()})).contains("exit code"));
    assert!(
        reason(json!({"data": object(json!({"status": number(), "headers": text()}))}))
            .contains("HTTP")
    );
}

#[test]
fn other_numbers_are_data() {
    let fields = json!({
        "code": number(), "zip_code": number(), "src": number(), "expected_status_code": number(),
        "exit_code": text(), "redirect": object(json!({"status_code": number()})),
    });
    offers("act", fields, &[]);
    offers("act", record(json!({"http_status": number()})), &[]);
}

#[test]
fn only_good_values_carry_on() {
    let status = choice(&["FOGGY", "OPERATIONAL", "FATAL", "ERROR"]);
    let rules = confirmed_rules(json!({"status": status, "has_more": flag()}));
    let wanted = json!([
        {"equals": "FOGGY", "outcome": "foggy"},
        {"equals": "OPERATIONAL"},
        {"equals": "FATAL", "outcome": "fatal"},
        {"equals": "ERROR", "outcome": "error"},
    ]);
    assert_eq!(rules[0]["cases"], wanted);
}

#[test]
fn values_share_an_outcome_only_if_they_are_the_same_word() {
    let values = ["OK", "timed-out", "TimedOut", "TIMEDOUT"];
    assert_eq!(
        outcomes_of_status(&values),
        ["ok", "timed_out", "timed_out", "timed_out"]
    );
    assert_eq!(outcomes_of_status(&["1-2", "12"]), ["1_2", "12"]);
    let values = ["A+", "A-", "a_2", "-1", "1", "", "✓"];
    assert_eq!(
        outcomes_of_status(&values),
        ["a", "a_3", "a_2", "1", "1_2", "empty", "✓"]
    );
}
