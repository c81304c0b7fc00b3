use proptest::prelude::*;
use serde_json::json;

use super::limits::{MAX_TEXT_BYTES, MAX_VALUES, TOO_DEEP};
use super::*;

#[track_caller]
fn reads(format: Format, text: &str, expected: Value) {
    assert_eq!(format.read(text), Ok(expected), "{text}");
}

#[track_caller]
fn refuses(format: Format, texts: &[&str]) {
    for text in texts {
        assert_eq!(format.read(text).ok(), None, "{text}");
    }
}

#[test]
fn json_is_one_strict_value() {
    reads(Format::Json, "\u{feff} 7\n", json!(7));
    refuses(Format::Json, &["", "[1,]", "{} {}", "[1] // one"]);
}

#[test]
fn json_lines_takes_an_item_a_line_or_a_block() {
    let text = "{\n  \"a\": 1\n}\r\n\n[2]\n3";
    reads(Format::JsonLines, text, json!([{"a": 1}, [2], 3]));
    reads(Format::JsonLines, "\n", json!([]));
    refuses(Format::JsonLines, &["1 2", "{}{}", "{}\nand so on"]);
}

#[test]
fn a_fenced_block_wins_over_brackets_before_it() {
    for text in [
        "See [1]:\n```json\n\"```\"\n```",
        "See [1]: ```JSON\r\n\"```\"\r\n```\r\nBye",
        "```sh\nls [2]\n```\n```\nwords\n```\n```x```\n````\n\"```\"\n````",
    ] {
        reads(Format::JsonInProse, text, json!("```"));
    }
}

#[test]
fn brackets_of_the_prose_are_stepped_over() {
    for prose in [
        "[INFO]",
        "[2031-01-02]",
        "{é}",
        "in [0, 5)",
        "{ or",
        "[[x]]",
        "As [1] and [2, 3] say,",
        "- [ ] sweep",
        "rows[0][\"id\"]",
        "Source: [1]\nIt",
    ] {
        let text = format!("{prose} gave {{\"a\": \"]\"}} and [2]");
        reads(Format::JsonInProse, &text, json!({"a": "]"}));
    }
}

#[test]
fn a_piece_of_damaged_data_is_not_taken() {
    let damaged = [
        r#"Rows: [{"a": 1}, {"a": 2}, {"a"#,
        r#"Row: {"a": NaN, "b": "\"}", "c": [1]}"#,
        "Row: {'a': [1]}",
        "Row:\n{ id: 1, tags: [\"x\"] }",
        "[{\"id\": 1}, ... 9 more]\nGo on with {\"page\": 2}",
        "```json\n[1,\n```\nGo on with {\"page\": 2}",
        "id: 1\ntags: [\"x\"]",
        "Row(id=1, tags=[\"x\"])",
        "| 1 | {\"a\": 1} |",
        r#"1}, {"a": 2}, {"a": 3}]"#,
    ];
    refuses(Format::JsonInProse, &damaged);
}

#[test]
fn python_collections_become_lists_and_objects() {
    let text = "{'a': [(), (1,), (2), {3, 4}, set(), {}], 'b': (None, True, False,),}";
    let expected = json!({"a": [[], [1], 2, [3, 4], [], {}], "b": [null, true, false]});
    reads(Format::Python, text, expected);
}

#[test]
fn python_keys_are_written_as_json_dumps_does() {
    let text = "{1: 0, None: 0, False: 0, 2.5: 0, 1e+16: 0, 1e-05: 0, 99999999999999999999: 0}";
    let expected = json!({
        "1": 0, "null": 0, "false": 0, "2.5": 0, "1e+16": 0, "1e-05": 0, "99999999999999999999": 0
    });
    reads(Format::Python, text, expected);
}

#[test]
fn python_strings_and_numbers_are_read_as_python_prints_them() {
    for (text, expected) in [
        (r#"'it\'s "\\\n\t\x00'"#, json!("it's \"\\\n\t\0")),
        (r"u'\xe9\u20ac\U0001f600\udc80'", json!("é€😀\u{fffd}")),
        (r"[b'\xc3\xa9', b'\xff']", json!(["é", "ÿ"])),
        ("('one '\n \"t'wo\")", json!("one t'wo")),
        ("[-31, 0.5, -1e+16, 1e-07]", json!([-31, 0.5, -1e16, 1e-7])),
    ] {
        reads(Format::Python, text, expected);
    }
}

#[test]
fn python_that_is_no_literal_does_not_parse() {
    let code = [
        "KeyError(1)",
        "[abs(1]",
        "f'{1}'",
        "1+2",
        "--1",
        "[x]",
        "Nones",
        "nan",
    ];
    let broken = ["", "[,]", "[1 2]", "{1: 2, 3}", "'a\nb'", r"'\x+1'", "07"];
    let beyond_json = ["1j", "1e999", "{(1, 2): 3}"];
    let only_in_source = [r"'\101'", r"r'a'", "0x1F", "1_000"];
    refuses(
        Format::Python,
        &[&code[..], &broken, &beyond_json, &only_in_source].concat(),
    );
}

#[test]
fn python_calls_become_text() {
    let at = |zone: &str| format!("datetime.datetime(2031, 1, 2, 3, 4, tzinfo={zone})");
    let west = "datetime.timezone(datetime.timedelta(days=-1, seconds=73800), 'NST')";
    for (call, expected) in [
        ("Decimal('1.10')", "1.10"),
        ("datetime.date(987, 1, 2)", "0987-01-02"),
        ("datetime.time(3, 4, 5, 60)", "03:04:05.000060"),
        (&at("datetime.timezone.utc"), "2031-01-02T03:04:00+00:00"),
        (&at(west), "2031-01-02T03:04:00-03:30"),
        (
            &at("zoneinfo.ZoneInfo(key='Asia/Tokyo')"),
            "2031-01-02T03:04:00[Asia/Tokyo]",
        ),
        (&at("Unknown()"), &at("Unknown()")),
        ("array([1, ')'], n=(2,))", "array([1, ')'], n=(2,))"),
    ] {
        reads(Format::Python, &format!("[{call}]"), json!([expected]));
    }
}

#[test]
fn an_error_has_the_place_and_the_cause() {
    use Format::{Json, JsonInProse, JsonLines, Python, Yaml};
    for (format, text, reason) in [
        (Json, "{\"é\": 1\n \"b\"}", "line 2, column 2: a comma"),
        (Json, "[\"é\", 2", "line 1, column 7: the text ends"),
        (JsonLines, "{}\n{} 1", "line 2, column 3: more text"),
        (JsonInProse, "Rows:\n{id: 1}", "line 2, column 2: a key"),
        (Python, "[1,\n nan]", "line 2, column 2: a Python value"),
        (Yaml, "a: 1\na: 2", "line 2, column 1: a key comes"),
    ] {
        let error = format.read(text).unwrap_err();
        assert!(error.reason.starts_with(reason), "{text}: {error:?}");
        assert!(error.is_broken_data(), "{text}");
    }
}

#[test]
fn prose_is_not_broken_data() {
    let page = "<html><style>body {color: red}</style>502 Bad Gateway</html>";
    for format in Format::DATA {
        for prose in ["Too many requests", "502 Bad Gateway", "[WARN] busy", page] {
            let error = format.read(prose).err();
            assert!(
                !error.is_some_and(|e| e.is_broken_data()),
                "{format:?} {prose}"
            );
        }
    }
}

#[test]
fn an_integer_past_64_bits_is_an_error_with_its_place() {
    for format in Format::DATA {
        let error = format.read("{\"a\": 18446744073709551616}").unwrap_err();
        let reason = "line 1, column 7: an integer is past 64 bits";
        assert!(error.reason.starts_with(reason), "{format:?}: {error:?}");
    }
}

#[test]
fn too_many_values_do_not_parse() {
    let list = format!("[{}0]", "[],".repeat(MAX_VALUES));
    for format in [Format::Json, Format::JsonLines, Format::Python] {
        let reason = format.read(&list).unwrap_err().reason;
        assert!(reason.contains("1,000,000"), "{format:?}: {reason}");
    }
}

#[test]
fn yaml_scalars_follow_the_core_schema() {
    let text = "# note\n1.10: [~, no, True, '1', !!str 2, 0x1f, 007, -1.5, .inf]\nb: |\n  x\nc:\n";
    let list = json!([null, "no", true, "1", "2", 31, "007", -1.5, ".inf"]);
    let expected = json!({"1.10": list, "b": "x\n", "c": null});
    reads(Format::Yaml, text, expected);
}

#[test]
fn yaml_is_one_mapping_or_list() {
    let texts = [
        "",
        "words",
        "a: 1\n---\nb: 2",
        "a: 1\na: 2",
        "[1]: 2",
        "a: 1\0b",
    ];
    refuses(Format::Yaml, &texts);
}

#[test]
fn yaml_aliases_are_copied_within_limits() {
    reads(Format::Yaml, "- &a [1]\n- *a", json!([[1], [1]]));
    let mut doubling = "- &n0 [x]\n".to_owned();
    let mut deepening = doubling.clone();
    for n in 0..TOO_DEEP {
        doubling += &format!("- &n{} [*n{n}, *n{n}]\n", n + 1);
        deepening += &format!("- &n{} [*n{n}]\n", n + 1);
    }
    refuses(Format::Yaml, &[&doubling, &deepening, "&a [*a]"]);
}

#[test]
fn wide_integers_stay_exact() {
    let wide = json!([u64::MAX, i64::MIN]);
    for format in Format::DATA {
        let parsed = format.read(&wide.to_string()).unwrap();
        assert!(parsed == wide || parsed == json!([wide]), "{format:?}");
    }
}

#[test]
fn text_stops_parsing_at_the_limits() {
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    let too_large = format!("[]{}", " ".repeat(MAX_TEXT_BYTES));
    for format in Format::DATA {
        assert!(format.read(&nested(TOO_DEEP - 1)).is_ok(), "{format:?}");
        assert!(format.read(&too_large).is_err(), "{format:?}");
        refuses(format, &[&nested(TOO_DEEP), &nested(50_000)]);
        for opener in ["(", "{\"a\":[", "- ", "? "] {
            assert!(format.read(&opener.repeat(50_000)).is_err(), "{opener}");
        }
    }
}

/// Values whose JSON is Python and YAML too.
fn common_value() -> impl Strategy<Value = Value> {
    let text = "[ -~é\n]{0,6}";
    let scalar = prop_oneof![
        any::<i64>().prop_map(Value::from),
        (-1e30..1e30).prop_map(Value::from),
        text.prop_map(Value::from),
    ];
    scalar.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::btree_map(text, inner, 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(crate::review::testing::seeded(256))]

    #[test]
    fn every_format_reads_back_what_was_written(item in common_value()) {
        let list = json!([item]);
        reads(Format::JsonLines, &format!("{item:#}\n{item}"), json!([item, item]));
        reads(Format::JsonInProse, &format!("[note]\n{list:#}\n[end]"), list.clone());
        for format in [Format::Json, Format::Python, Format::Yaml] {
            reads(format, &format!("{list:#}"), list.clone());
        }
    }

    #[test]
    fn a_list_that_is_cut_short_never_parses(item in common_value(), cut: prop::sample::Index) {
        let text = json!([item]).to_string();
        let end = text.floor_char_boundary(1 + cut.index(text.len() - 1));
        for format in Format::DATA {
            refuses(format, &[&text[..end]]);
        }
    }
}
