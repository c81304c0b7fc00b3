use serde_json::{Value, json};

use super::*;

fn run(written: &str, input: Value) -> Result<Option<Value>, JqFault> {
    Expression::new(written).unwrap().run(&input)
}

#[test]
fn it_gives_one_value_or_none() {
    assert_eq!(
        run("map(.a) | add", json!([{"a": 1}, {"a": 2.5}])),
        Ok(Some(json!(3.5)))
    );
    assert_eq!(run(".[] | select(. > 5)", json!([1])), Ok(None));
    assert_eq!(run(".[]", json!([1, 2])), Err(JqFault::SeveralValues));
    assert!(matches!(
        run(".[] | .a", json!([{"a": 1}, 2])),
        Err(JqFault::Failed(_))
    ));
}

#[test]
fn null_can_get_a_default_and_is_otherwise_passed_over() {
    assert_eq!(run(". // 0", Value::Null), Ok(Some(json!(0))));
    assert_eq!(run("map(.name)", Value::Null), Ok(None));
}

#[test]
fn no_value_is_changed_on_its_way_through() {
    let exact = json!({"z": u64::MAX, "a": i64::MIN, "f": 0.1, "é": ["\u{0}東", null, true]});
    assert_eq!(
        run(".", exact.clone()).unwrap().unwrap().to_string(),
        exact.to_string()
    );
    let too_deep = "reduce (\"x\" * 200 | explode[]) as $x (0; [.])";
    for written in [".z + 1", "infinite", "{(1): 2}", too_deep] {
        assert!(
            matches!(run(written, exact.clone()), Err(JqFault::NotJson(_))),
            "{written}"
        );
    }
}

#[test]
fn what_is_not_allowed_is_refused_wherever_it_stands() {
    for (written, said) in [
        (r#""a\(env.HOME)""#, "column 5: env"),
        ("{a: $ENV}", "$ENV is not"),
        ("{$ENV}", "$ENV is not"),
        (".[now:]", "now is not"),
        (". as {(input): $x} | 1", "input is not"),
        ("reduce .[] as $x (0; now)", "now is not"),
        ("def f: env; 1", "column 8: env"),
        ("if . then 1 else try inputs end", "inputs is not"),
        ("halt_error", "halt_error is not"),
        ("map(.a", "column 7: expected closing parenthesis"),
        (".a |", "column 5: expected"),
        ("lenght", "there is no filter lenght"),
        (r#"import "a" as a; 1"#, "expected"),
    ] {
        let problem = Expression::new(written).unwrap_err().to_string();
        assert!(problem.contains(said), "{written}: {problem}");
    }
    for allowed in [
        "{range: .range, until: .now}",
        "[..]",
        "flatten",
        "transpose",
    ] {
        Expression::new(allowed).unwrap();
    }
}

#[test]
fn the_deepest_expression_does_not_overflow_the_stack() {
    let nested = |open: &str, close: &str| {
        let levels = (LONGEST_EXPRESSION - 1) / (open.len() + close.len());
        format!("{}.{}", open.repeat(levels), close.repeat(levels))
    };
    for written in [nested("(", ")"), nested("-", ""), nested(".|", "")] {
        let thread = std::thread::Builder::new().stack_size(8 << 20);
        let ran = thread
            .spawn(move || Expression::new(&written).is_ok_and(|jq| jq.run(&json!(1)).is_ok()));
        assert!(ran.unwrap().join().unwrap());
    }
}

#[test]
fn the_effect_on_a_list_is_read_from_the_text() {
    for (written, effect) in [
        ("map(select(.a)) | map(select(.b))", ListEffect::Filters),
        (
            "map(select(.a)) | sort_by(.b) | reverse",
            ListEffect::Reorders,
        ),
        ("map(select(.a) | .b)", ListEffect::Computes),
        ("sort | length", ListEffect::Computes),
    ] {
        assert_eq!(
            Expression::new(written).unwrap().effect(),
            effect,
            "{written}"
        );
    }
}

#[test]
fn any_name_can_be_written_as_a_path() {
    let path = FieldPath::of("a b").child("9").child("c_1");
    assert_eq!(
        run(&path_in_jq(&path), json!({"a b": {"9": {"c_1": 4}}})),
        Ok(Some(json!(4)))
    );
}

#[test]
fn json_in_a_string_is_read_within_the_limits_of_any_text() {
    assert_eq!(
        run("fromjson | .a", json!(r#"{"a": [1.5]}"#)),
        Ok(Some(json!([1.5])))
    );
    assert_eq!(run("tonumber", json!("12")), Ok(Some(json!(12))));
    assert!(matches!(
        run("fromjson", json!("[".repeat(100_000))),
        Err(JqFault::Failed(_))
    ));
}

#[test]
fn an_expression_names_the_fields_that_it_looks_up() {
    for (written, names) in [
        (r#"map(select(.state == "title"))"#, &["state"][..]),
        (
            r#".user.login, .["a\tb"], ."c d"?"#,
            &["a\tb", "c d", "login", "user"],
        ),
        ("{id, total: .sum} | length", &["id", "sum"]),
        (r#". as {id: $own} | "\(.name)""#, &["id", "name"]),
    ] {
        let jq = Expression::new(written).unwrap();
        assert_eq!(Vec::from_iter(jq.named_fields()), names, "{written}");
    }
}

#[test]
fn only_some_expressions_work_item_by_item() {
    let is_item_by_item = |written| Expression::new(written).unwrap().is_item_by_item();
    for written in ["map(.id)", ".rows | map(select(.open))", "[.rows[] | .id]"] {
        assert!(is_item_by_item(written), "{written}");
    }
    for written in [
        "length",
        "map(.n) | add",
        "sort",
        ".[0]",
        "[.[-1]]",
        ".[:3]",
    ] {
        assert!(!is_item_by_item(written), "{written}");
    }
}

#[test]
fn where_jaq_alone_would_differ_it_gives_what_jq_gives() {
    for (written, input, expected) in [
        (r#"join(",")"#, json!(["a", null, 2.5]), json!("a,,2.5")),
        ("del(.[0,2], .[-1])", json!([0, 1, 2, 3, 4]), json!([1, 3])),
        (
            "del(.a, .c[1:]) | keys_unsorted + .c",
            json!({"a": 1, "b": 2, "c": [3, 4]}),
            json!(["b", "c", 3]),
        ),
        (
            "map_values(select(. > 1)) | keys_unsorted",
            json!({"a": 1, "b": 2, "c": 3}),
            json!(["b", "c"]),
        ),
        (
            "gmtime | [mktime, todate]",
            json!(60.5),
            json!([60, "1970-01-01T00:01:00Z"]),
        ),
        (
            "[try has(0) catch 1, try (.x | abs) catch 2]",
            json!({}),
            json!([1, 2]),
        ),
        ("map(tonumber)", json!(["007", ".5"]), json!([7, 0.5])),
        (
            r#"[test("échec"; "i"), gsub("\\W"; ""), test("^[[:upper:]]")]"#,
            json!("ÉCHEC!"),
            json!([true, "ÉCHEC", true]),
        ),
        (
            r#"[scan("(a)|(b)")]"#,
            json!("ab"),
            json!([["a", null], [null, "b"]]),
        ),
        (
            r#"[test("done$"), match("(?<=é)d").offset]"#,
            json!("édone\n"),
            json!([true, 1]),
        ),
        ("flatten(1)", json!([]), json!([])),
        (
            r#""\(4 / 2) \(.) \(5.5 % 2)""#,
            json!(2.0),
            json!("2 2.0 1"),
        ),
        (
            "[@csv, @tsv]",
            json!([1, "a\"\tb", null]),
            json!(["1,\"a\"\"\tb\",", "1\ta\"\\tb\t"]),
        ),
        (
            "[INDEX(.id), (.[0].id | IN(1, 2))]",
            json!([{"id": 1}]),
            json!([{"1": {"id": 1}}, true]),
        ),
        (
            "from_entries",
            json!([{"name": "a", "value": false}]),
            json!({"a": false}),
        ),
        (
            "reduce .[] as $x (0; select($x > 1) | $x)",
            json!([1, 2]),
            json!(2),
        ),
        (
            r#"[. / 60 % 60, . * 10 % 7, . * (10 % 7), . % 7 * 2, "\(. * 2 % 7)"]"#,
            json!(3720),
            json!([2, 2, 11160, 6, "6"]),
        ),
        (".[length / 2]", json!([1, 2]), json!(2)),
        (
            "def twice: . * 2; [range(.) | twice]",
            json!(3),
            json!([0, 2, 4]),
        ),
    ] {
        assert_eq!(run(written, input), Ok(Some(expected)), "{written}");
    }
    for written in [
        ".a / .b < 1",
        ".a % .b",
        ".a /= 0",
        "contains(1)",
        "[{}] | join(\"\")",
    ] {
        assert!(
            matches!(
                run(written, json!({"a": 0, "b": 0})),
                Err(JqFault::Failed(_))
            ),
            "{written}"
        );
    }
}

#[test]
fn only_the_authors_own_words_reach_a_caller() {
    let told = |written: &str, input| run(written, input).unwrap_err().without_data();
    assert_eq!(told(r#"error("No \(.)")"#, json!("pot")), "says: No pot");
    assert_eq!(
        told(r#". // error("Nothing came.")"#, Value::Null),
        "says: Nothing came"
    );
    assert_eq!(
        told(r#"(try error("x") catch 1) | .a"#, json!(1)),
        "failed on this result"
    );
    assert_eq!(
        told(".[9] = 1", json!(["private"])),
        "failed on this result"
    );
}

#[test]
fn a_renamed_field_is_followed_however_it_is_read() {
    for written in [
        ".state",
        r#".["state"]"#,
        r#"."state""#,
        "{id, state}",
        r#"{"state", id}"#,
        ". as {state: $s} | $s",
        ". as {$state} | {$state}",
        "{state: .id, was: .state}",
    ] {
        let before = Expression::new(written).unwrap();
        for new in ["status", "the state"] {
            assert_eq!(
                before
                    .with_field_renamed("state", new)
                    .unwrap()
                    .run(&json!({"id": 1, new: "open"})),
                before.run(&json!({"id": 1, "state": "open"})),
                "{written}"
            );
        }
    }
}
