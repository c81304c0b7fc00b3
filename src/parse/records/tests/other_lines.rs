//! Every line of a text is data, or is skipped, or reaches the caller.

use serde_json::{Value, json};

use super::{parsed_text, read};
use crate::parse::LineRole::{self, BareHeader, Missed, Noted, Rest, Skipped};

const TABLE: &str = "| a | b |\n|---|---|\n| 1 | 2 |\n";
const HTML: &str = "<table><tr><th>a<th>b<tr><td>1<td>2</table>";

#[track_caller]
fn leaves(written: Value, text: &str, expected: &[(usize, LineRole, &str)]) {
    let parsed = parsed_text(&written, text).unwrap();
    let lines = parsed.other_lines.iter();
    let found = Vec::from_iter(lines.map(|line| (line.number, line.role, line.text.as_str())));
    assert_eq!(found, expected, "{text}");
}

#[test]
fn the_text_around_the_data_is_the_rest() {
    for (format, data, last) in [
        ("table", TABLE, 6),
        ("table", "```\n| a |\n|---|\n| 1 |\n```\n", 8),
        ("table", &format!("{HTML}\n"), 4),
        ("csv", "a,b\n1,2\n", 5),
        ("columns", "A   B\n1   2\n", 5),
        ("json_in_prose", "[{\"a\": 1}]\n", 4),
        ("json_in_prose", "```json\n[1]\n```\n", 6),
    ] {
        let text = format!("Pots\n{data}\n90 more");
        leaves(
            json!(format),
            &text,
            &[(1, Rest, "Pots"), (last, Rest, "90 more")],
        );
        let listed = json!({"as": format, "skip": ["Pots"], "notes": ["{_} more"]});
        leaves(
            listed,
            &text,
            &[(1, Skipped, "Pots"), (last, Noted, "90 more")],
        );
        let dropping = json!({"as": format, "rest": "drop"});
        leaves(
            dropping,
            &text,
            &[(1, Skipped, "Pots"), (last, Skipped, "90 more")],
        );
    }
}

#[test]
fn prose_on_the_line_of_the_data_is_the_rest_too() {
    let text = r#"2 of 90: [{"a": 1}] and more"#;
    let listed = json!({"as": "json_in_prose", "skip": ["and more"]});
    leaves(
        listed,
        text,
        &[(1, Rest, "2 of 90:"), (1, Skipped, "and more")],
    );
    let captioned = HTML.replace("<table>", "<table><caption>2 of <b>90</b></caption>");
    leaves(json!("table"), &captioned, &[(1, Rest, "2 of 90")]);
}

#[test]
fn titles_and_sections_among_fields_are_the_rest() {
    leaves(json!("fields"), "Kiln 4\nheat: 2", &[(1, Rest, "Kiln 4")]);
    let keyed = json!({"as": "field_groups", "keys": ["id", "heat"]});
    leaves(
        keyed,
        "Total: 90\nid: 1\nheat: 2",
        &[(1, Rest, "Total: 90")],
    );
    let sections = "## Hot\n### a\nid: 1\n## Cold\n### b\nid: 2";
    leaves(
        json!("field_groups"),
        sections,
        &[(1, Rest, "## Hot"), (4, Rest, "## Cold")],
    );
}

#[test]
fn more_data_in_the_rest_does_not_parse_unless_the_rest_is_dropped() {
    for (format, first, second) in [
        ("table", TABLE, "\n| c |\n|---|\n| 3 |"),
        ("table", TABLE, HTML),
        ("table", HTML, HTML),
        ("table", HTML, &format!("\n{TABLE}")),
        ("csv", "a,b\n1,2\n", "\nc,d\n3,4"),
        ("csv", "a,b\n1,2\n", "\nOthers\n3,4"),
        ("columns", "A   B\n1   2\n", "\nC   D\n3   4"),
        ("json_in_prose", "{\"a\": 1}\n", "{\"a\": 2}"),
        ("json_in_prose", "{\"a\": 1}\n", "And {\"a\": "),
        ("json_in_prose", "```json\n[1]\n```\n", "```json\n[2]\n```"),
    ] {
        let both = format!("{first}{second}");
        assert!(
            read(&json!(format), &both).unwrap_err().is_broken_data(),
            "{both}"
        );
        let dropping = json!({"as": format, "rest": "drop"});
        assert_eq!(
            read(&dropping, &both),
            read(&json!(format), first),
            "{both}"
        );
    }
}

#[test]
fn a_header_without_rows_is_set_aside() {
    for (format, text, header) in [
        ("csv", "a,b\n", "a,b"),
        ("columns", "A   B", "A   B"),
        ("table", "| a |\n|---|", "| a |"),
        ("table", " a | b \n---+---\n(0 rows)", "a | b"),
        ("table", "<table><tr><th>a<th>b</table>", "a | b"),
    ] {
        leaves(json!(format), text, &[(1, BareHeader, header)]);
    }
}

#[test]
fn a_pattern_accounts_for_the_lines_that_it_misses() {
    let pattern = json!({"as": "pattern", "pattern": r"\n?#(?P<n>\d)\n?", "skip": ["All"]});
    let missed = [
        (1, Skipped, "All"),
        (2, Missed, "x"),
        (4, Missed, "y"),
        (7, Missed, "z"),
    ];
    leaves(pattern, "All\nx\n#1\ny\n\n#2 #3\nz", &missed);
}

#[test]
fn a_title_with_nothing_under_it_is_an_empty_list() {
    let log = json!({"as": "field_groups", "keys": ["Commit"], "skip": ["History:"]});
    assert_eq!(read(&log, "History:\n"), Ok(json!([])));
    leaves(log, "History:\n", &[(1, Skipped, "History:")]);
}
