use serde_json::{Value, json};

use super::{ask, structured};
use crate::hints::evidence::ResultEvidence;

/// The hinted `parse` as a review has it, without its source. Null if there is no hint.
fn hinted(own: &[&str]) -> Value {
    let hint = ask(own, &[], |evidence| evidence.parse(false));
    let mut written = json!(hint.map(|hint| hint.value));
    written
        .as_object_mut()
        .map(|keys| keys.shift_remove("source"));
    written
}

#[test]
fn a_table_comes_with_its_delimiter_types_and_nulls() {
    let text = "id;pin;price;sold\n1;007;2.5;true\n2;123;NULL;false\n3;456;4;true\n\n(3 rows)";
    let types = json!({"id": "number", "price": "number", "sold": "boolean"});
    assert_eq!(
        hinted(&[text]),
        json!({"as": "csv", "delimiter": ";", "notes": ["({_} row{_})"], "types": types, "nulls": ["NULL"]})
    );
    assert_eq!(hinted(&["NAME   AGE\nweb    3d"]), json!({"as": "columns"}));
    let evidence = ask(&[text], &[], |evidence| evidence.parse(false))
        .unwrap()
        .evidence;
    assert!(evidence.starts_with("1 of 1 sample parses as CSV: 3 records with \"id\""));
}

#[test]
fn the_columns_of_a_query_get_no_types() {
    let (first, second) = ("| n |\n|---|\n| 1 |\n| 2 |", "| m |\n|---|\n| 1 |");
    assert_eq!(hinted(&[first])["types"], json!({"n": "number"}));
    assert_eq!(hinted(&[first, second]), json!({"as": "table"}));
    let of_a_query = ask(&[first], &[], |evidence| evidence.parse(true)).unwrap();
    assert!(of_a_query.value.options.types.is_empty());
}

#[test]
fn the_keys_of_a_group_leave_out_those_inside_a_message() {
    let log = "History:\nId: a\nBy: Ada\nNote: x\n\nFixes: y\nFixes: z\n\nId: b\nBy: Bo\nNote: w";
    let keys = json!(["Id", "By", "Note"]);
    assert_eq!(
        hinted(&[log]),
        json!({"as": "field_groups", "keys": keys, "skip": ["History:"]})
    );
    let one = "Id: a\nBy: Ada\nNote: x";
    assert_eq!(hinted(&[one]), json!({"as": "fields", "keys": keys}));
    assert_eq!(hinted(&[one, log])["as"], "field_groups");
}

#[test]
fn templates_follow_the_marks_that_the_lines_share() {
    for (text, templates) in [
        ("[F] a (old)\n[D] b\n[F] c - d", json!(["[{kind}] {name}"])),
        (
            "[F] a b   3 kB\n[D] c\n[F] d     1 B",
            json!(["[{kind}] {name}\t{size}", "[{kind}] {name}"]),
        ),
        (
            "- **a** (int): x\n- **b** (text): y: z\n- **c** (int): w",
            json!(["- {name} ({detail}): {text}"]),
        ),
        (
            "1. K-1 - a (by: x, y, at: 9)\n2. K-2 - b - c (by: z, at: 8)\n3. K-3 - d (by: z, at: 7)",
            json!(["{number}. {id} - {name} (by: {by}, at: {at})"]),
        ),
        (
            "a.py:1:def f():\na.py:9:x\nb.py:2:y",
            json!(["{path}:{line}:{text}"]),
        ),
        ("[F] [old] a\n[D] b\n[F] c", json!(["[{kind}] {name}"])),
        ("/a/b\n/a/c (old) d", json!(["/{_}"])),
    ] {
        let hint = hinted(&[text]);
        assert_eq!(
            (&hint["templates"], &hint["skip"]),
            (&templates, &Value::Null),
            "{text}"
        );
    }
}

#[test]
fn a_count_is_a_note_and_a_fixed_title_or_a_notice_is_skipped() {
    let list = "Kilns:\nFound 3 kilns in /yard:\n- a\n- b\n- c\n\n... and 9 more";
    let hint = hinted(&[list, "No kilns match 'x y'."]);
    assert_eq!(hint["skip"], json!(["Kilns:", "No kilns match {_}."]));
    assert_eq!(
        hint["notes"],
        json!(["Found {_} kiln{_} in {_}:", "... and {_} more"])
    );
    let in_prose = hinted(&["The rows are:\n[{\"id\": 1}]\nShowing 1 of 90"]);
    assert_eq!(
        (&in_prose["skip"], &in_prose["notes"]),
        (&json!(["The rows are:"]), &json!(["Showing {_} of {_}"]))
    );
    let groups = hinted(&["Id: a\nBy: Ada\nNote: x\n\nId: b\nBy: Bo\nNote: y\n\nShowing 2 of 90"]);
    assert_eq!(groups["notes"], json!(["Showing {_} of {_}"]));
}

#[test]
fn a_line_that_only_some_samples_have_is_never_skipped() {
    let table = "| n |\n|---|\n| a |";
    let hint = hinted(&[table, &format!("The replica is stale\n{table}")]);
    assert_eq!(
        hint,
        json!({"as": "table", "notes": ["The replica is stale"]})
    );
}

#[test]
fn a_title_with_nothing_under_it_is_accounted_for() {
    let log = "History:\nId: a\nBy: Ada\nNote: x\n\nId: b\nBy: Bo\nNote: w";
    assert_eq!(hinted(&[log, "History:\n"])["skip"], json!(["History:"]));
}

#[test]
fn the_indent_in_a_search_hit_is_no_column() {
    let hint = hinted(&["a.py:1:def f():\na.py:2:    return 1\nb.py:3:import os  # noqa"]);
    assert_eq!(hint["templates"], json!(["{path}:{line}:{text}"]));
}

#[test]
fn there_is_no_hint_where_rows_could_be_lost_or_made_up() {
    let document = format!("{}|a|b|\n|-|-|\n|1|2|", "Some words.\n".repeat(12));
    for own in [
        &["- a\n  - size 1\n- b\n  - size 2"][..],
        &[
            "Glaze   Grams  Used on\nash     1200  3 jug\ncobalt_blue_fine  80  1 vase\ntin      450  0",
        ],
        &["Lookup: 17\nState: finished\nTook: 2s\n\nPots:\n/north/jug\n/north/bowl"],
        &["message: Found 2 plans\nplans:\n  glaze,draft\n  kiln,review"],
        &["Pots:\n- a\n- b\n\nNext steps:\n- open one"],
        &["- Folder: inbox\n- Count: 2\n\n- a\n- b"],
        &["name\njug\nbowl", "name\nvase"],
        &["a,b\n1,2", "a,b\n3,4", "The shelf is locked"],
        &["Ada\nBorn: 1815\nDied: 1852\n\nBo\nBorn: 1900\nDied: 1990"],
        &["1,a\n2,b\n3,c"],
        &["total\n1\n2\n3"],
        &["ada   admin\nbo    guest"],
        &["Hello, world\nGoodbye, moon"],
        &["Error: duplicate key\nDETAIL: it exists\nHINT: use another"],
        &["a,b\n1,2", "Pear tart is served on Fridays."],
        &[&document],
        &["Mon:\nLow: 1\nHigh: 5\nSky: dry\n\nTue:\nLow: 2\nHigh: 6\nSky: wet"],
        &[
            "Born: year\nDied: year\n\nName: Ada\nBorn: 1815\nDied: 1852\n\nName: Bo\nBorn: 1900\nDied: 1990",
        ],
        &["Found 2 documents:\n{\"id\": 4}\n{\"id\": 5}"],
        &["+---+---+\n| a | 1 |\n+---+---+\n| b | 2 |\n+---+---+"],
    ] {
        let hint = hinted(own);
        assert!(hint.is_null(), "{own:?}: {hint}");
    }
}

#[test]
fn records_are_looked_for_only_where_no_structured_result_has_them() {
    let source = |result| {
        Some(
            ResultEvidence::new([&result], [])
                .parse(false)?
                .value
                .source
                .source()
                .to_string(),
        )
    };
    let (text, wrapped) = ("a,b\n1,2", json!({"result": "a,b\n1,2"}));
    assert_eq!(
        source(structured(text, wrapped.clone())).unwrap(),
        "output.result"
    );
    assert_eq!(
        source(structured(&wrapped.to_string(), wrapped)).unwrap(),
        "output.result"
    );
    assert_eq!(source(structured(text, json!({"a": 1, "b": 2}))), None);
}

#[test]
fn totals_under_a_list_are_not_taken_for_its_only_record() {
    let totals = "\nTotal: 3 pots\nWeight: 2 kg";
    let list = format!("[JUG] tall\n[VASE] blue\n[JUG] round\n{totals}");
    assert_eq!(hinted(&[&list, totals, &list])["as"], "lines");
}
