use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::*;
use crate::json::typed;

fn inputs() -> NewInputs {
    typed(json!({"x": {"type": "string"}, "y": {"type": "string"}})).unwrap()
}

fn template(text: impl Into<Value>, quote: Quote) -> ArgumentTemplate {
    ArgumentTemplate {
        template: text.into(),
        quote: Some(quote),
    }
}

fn filled(template: &ArgumentTemplate, value: &Value) -> Option<Value> {
    template.fill(json!({"x": value}).as_object().unwrap()).ok()
}

/// Any characters, with many of those that mean something to SQL or a shell.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = [
        "'", "''", "\"", "`", "\\", "$(id)", "${a}", ";", "--", "/*", "#", "\n", " ", "{x}", "%",
        "*", "~", "-", "\0", ".", "/",
    ];
    let piece = prop_oneof![3 => prop::sample::select(pieces.to_vec()).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..6).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_string_comes_back_from_sqlite_unchanged_or_is_refused(text in awkward_text()) {
        let query = filled(&template("SELECT {x}, 'end'", Quote::Sql), &json!(text));
        prop_assert_eq!(query.is_none(), text.contains(['\\', '\0']));
        if let Some(query) = query {
            let database = rusqlite::Connection::open_in_memory().unwrap();
            let row = database.query_row(query.as_str().unwrap(), [], |row| <(String, String)>::try_from(row));
            prop_assert_eq!(row.unwrap(), (text, "end".to_owned()));
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_string_comes_back_from_sh_unchanged_or_is_refused(text in awkward_text()) {
        let line = filled(&template("printf '<%s>' {x} end", Quote::Shell), &json!(text));
        prop_assert_eq!(line.is_none(), text.starts_with('-') || text.contains('\0'));
        if let Some(line) = line {
            let ran = std::process::Command::new("sh").args(["-c", line.as_str().unwrap()]).output().unwrap();
            prop_assert_eq!(String::from_utf8(ran.stdout).unwrap(), format!("<{text}><end>"));
        }
    }

    #[test]
    fn a_value_is_read_back_out_of_its_argument(text in awkward_text(), quote in prop::sample::select(Quote::ALL.to_vec())) {
        let template = template("a/{x} end", quote);
        if let Some(argument) = filled(&template, &json!(text)) {
            let values = template.values_in(&argument, &inputs()).map(Value::from);
            prop_assert_eq!(values, Some(json!({"x": text})));
        }
    }
}

#[test]
fn each_quoting_writes_a_value_or_refuses_it() {
    const REFUSED: Value = Value::Null;
    for (quote, text, value, argument) in [
        (Quote::Sql, json!("1-{x}"), json!(-2), json!("1-(-2)")),
        (Quote::Sql, json!("a = {x}"), json!(true), json!("a = TRUE")),
        (
            Quote::Sql,
            json!("IN ({x})"),
            json!(["a'", -1.5]),
            json!("IN ('a''', (-1.5))"),
        ),
        (Quote::Sql, json!("IN ({x})"), json!([]), REFUSED),
        (Quote::Sql, json!("IN ({x})"), json!([[1]]), REFUSED),
        (Quote::Sql, json!("IN ({x})"), json!([null]), REFUSED),
        (Quote::Shell, json!("head -n {x}"), json!(-1), REFUSED),
        (
            Quote::Shell,
            json!("env {x}"),
            json!("A=1"),
            json!("env 'A=1'"),
        ),
        (
            Quote::Url,
            json!("/pots/{x}?a={{}}"),
            json!("é/?#&"),
            json!("/pots/%C3%A9%2F%3F%23%26?a={}"),
        ),
        (Quote::Url, json!("/pots/{x}"), json!(".."), REFUSED),
        (Quote::Url, json!("/pots/{x}"), json!(""), REFUSED),
        (
            Quote::None,
            json!("is:open {x}"),
            json!("a' b"),
            json!("is:open a' b"),
        ),
        (
            Quote::Sql,
            json!({"a": ["{x}"], "{x}": 1}),
            json!(-7),
            json!({"a": [-7], "{x}": 1}),
        ),
        (
            Quote::Sql,
            json!(["log", "{x}"]),
            json!("--output=a"),
            REFUSED,
        ),
        (
            Quote::None,
            json!(["log", "{x}"]),
            json!("-p"),
            json!(["log", "-p"]),
        ),
    ] {
        let template = template(text, quote);
        assert_eq!(
            filled(&template, &value).unwrap_or_default(),
            argument,
            "{template:?} {value}"
        );
    }
}

#[test]
fn a_field_must_stand_in_a_plain_place() {
    let places = [
        (
            Quote::Sql,
            &[
                "a = {x}",
                "a='it''s' AND \"b c\" = {x} -- end",
                "json_extract(a, '$.b')={x}",
                "[a b] IN ({x},{y})",
                "'%' || {x}",
            ][..],
            &[
                "'{x}'",
                "'%{x}%'",
                "E{x}",
                "{x}1",
                "{x}{y}",
                "{x}'a'",
                "\"a {x} \"",
                "`a {x} `",
                "[a {x} ]",
                "[it's] = {x} '",
                "'a\\' {x}",
                "$$ {x} $$",
                "-- {x}",
                "/* */ {x}",
                "# {x}",
                "// {x}",
            ][..],
        ),
        (
            Quote::Shell,
            &[
                "grep -e {x} notes",
                "git log --author={x}",
                "awk '{{print $1}}' {x}",
                "cat docs/{x}.md",
            ],
            &[
                "echo ${x}",
                "echo \" {x} \"",
                "echo ' {x} '",
                "echo \\{x}",
                "echo `a {x} `",
                "cat <<E\n{x}\nE",
                "ls # {x}",
                "ls -{x}",
                "a{x}",
            ],
        ),
        (
            Quote::Url,
            &[
                "https://a.example/{x}",
                "https://a.example?q={x}",
                "/pots/{x}/{y}",
                "pots/{x}",
            ],
            &[
                "https://a.example{x}",
                "https://{x}.example/",
                "https://a.example:{x}/",
                "https:/{x}",
                "//{x}/a",
                "{x}/pots",
                "a.example{x}",
                "-o /tmp/a https://{x}",
                "jdbc:mysql://{x}/db",
                "curl 'https://{x}.example/'",
                "url=//{x}/",
            ],
        ),
    ];
    for (quote, plain, refused) in places {
        for text in plain.iter().chain(refused) {
            let checked = template(*text, quote).check(&inputs());
            assert_eq!(checked.is_ok(), plain.contains(text), "{text}: {checked:?}");
        }
    }
}

#[test]
fn a_new_input_has_one_type_and_a_default_that_fits() {
    for (schema, complaint) in [
        (json!({}), "one type"),
        (json!({"type": ["string", "null"]}), "one type"),
        (
            json!({"type": "integer", "minimum": 1, "default": 0}),
            "default",
        ),
        (
            json!({"type": "integer", "minimum": "1"}),
            "Correct the schema",
        ),
        (
            json!({"type": "string", "pattern": "("}),
            "Correct the schema",
        ),
        (json!({"type": "array", "items": {"$ref": "#"}}), "$ref"),
    ] {
        let problem = NewInput::try_from(schema).unwrap_err().to_string();
        assert!(problem.contains(complaint), "{problem}");
    }
}
