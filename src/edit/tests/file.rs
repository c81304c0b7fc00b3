use super::*;

/// Why a review of `tasks` with these keys is refused.
fn refusal(version: u8, keys: &Value) -> String {
    let mut file = json!({"version": version, "capability": "t"});
    json_patch::merge(&mut file, keys);
    let checked = crate::migration::StoredReview::from_json(file)
        .map(|stored| stored.review)
        .and_then(|review| Judge::new(&review, &view(&review, &tasks(), &[])).check());
    checked.expect_err(&keys.to_string()).to_string()
}

fn with_case(case: Value) -> Value {
    json!({"rules": [{"source": "text", "cases": [case]}]})
}

fn with_list(keys: Value) -> Value {
    let mut output = json!({"source": "output.tasks"});
    json_patch::merge(&mut output, &keys);
    json!({"outputs": [output]})
}

#[test]
fn a_bad_value_is_refused_with_its_place_and_cause() {
    let parse = |source: &str, format: &str| json!({"parse": {"source": source, "as": format}});
    let each = |fields: Value| with_list(json!({"each": fields}));
    let cases = [
        (json!({"runs_on": "cloud"}), "runs_on", "`wf` or `serve`"),
        (
            json!({"description": 3}),
            "description",
            "expected a string",
        ),
        (
            json!({"failures": "failure"}),
            "failures",
            "expected a sequence",
        ),
        (json!({"failures": [" "]}), "failures", "cannot be blank"),
        (json!({"hints": "third"}), "hints", "invalid type"),
        (parse("text", "xml"), "parse.as", "`json_lines`"),
        (parse("output.tasks", "json"), "parse.source", "is not text"),
        (parse("parsed", "json"), "parse.source", "is not text"),
        (
            json!({"outputs": [{"source": "parsed"}]}),
            "outputs",
            "nothing is parsed",
        ),
        (
            json!({"outputs": [{"source": "text.line"}]}),
            "outputs",
            "text is a string",
        ),
        (
            json!({"outputs": [{"source": "item.id"}]}),
            "outputs",
            "outside \"each\"",
        ),
        (
            json!({"outputs": [{"source": "output", "limit": 1}]}),
            "outputs[0]",
            "not a list",
        ),
        (
            json!({"rules": [{"source": "output.tasks[].id"}]}),
            "rules",
            "leads into a list",
        ),
        (
            with_case(json!({"matches": "("})),
            "rules[0].cases[0]",
            "column 1",
        ),
        (
            with_case(json!({"lt": "5"})),
            "rules[0].cases[0]",
            "not a number",
        ),
        (
            with_case(json!({"contains": 5})),
            "rules[0].cases[0]",
            "not a string",
        ),
        (
            with_case(json!({"lt": 1, "gt": 0})),
            "rules[0].cases[0]",
            "two tests",
        ),
        (with_list(json!({"limit": -1})), "outputs[0].limit", "-1"),
        (
            with_list(json!({"each": [{"source": "item.id"}], "extract": "text"})),
            "outputs[0]",
            "is trimmed",
        ),
        (each(json!([])), "outputs[0]", "names no field"),
        (
            each(json!([{"source": "output.tasks"}])),
            "outputs[0].each[0]",
            "does not start at the item",
        ),
        (
            each(json!([{"source": "item.ownr"}])),
            "outputs",
            "The nearest is output.tasks[].owner",
        ),
        (
            each(json!([{"source": "item.id"}, {"source": "item.owner.id"}])),
            "outputs[0].each[1]",
            "as id already",
        ),
    ];
    for (keys, place, cause) in cases {
        let said = refusal(2, &keys);
        assert!(
            said.starts_with(&format!("{place}: ")) && said.contains(cause),
            "{keys}: {said}"
        );
    }
}

#[test]
fn a_version_that_is_no_whole_number_is_not_said_to_be_missing() {
    for version in [json!("2"), json!(2.5), json!(0)] {
        let said = refusal(2, &json!({"version": version}));
        let cause = format!("version: {version} is no format");
        assert!(said.starts_with(&cause), "{said}");
    }
}
