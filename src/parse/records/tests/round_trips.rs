//! Writes records as programs do, and reads them back.

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::{read, seeded};

const NAMES: [&str; 3] = ["ID", "FULL NAME", "NOTE"];
/// Words with wide characters and the marks of other formats.
const WORDS: &str = "[a-z0-9é東][a-z0-9é東,;:'\"<&#.]{0,5}( [a-z東]{1,4})?";

type Row = [String; 3];

fn rows(cell: &'static str) -> impl Strategy<Value = Vec<Row>> {
    vec([cell, cell, cell], 1..6)
}

/// The middle cell may be empty.
fn rows_with_gaps() -> impl Strategy<Value = Vec<Row>> {
    let middle = prop_oneof![Just(String::new()), WORDS];
    vec((WORDS, middle, WORDS).prop_map(Row::from), 1..6)
}

fn records(rows: &[Row]) -> Value {
    let record =
        |row: &Row| Value::from_iter(NAMES.into_iter().zip(row.iter().map(|cell| cell.trim())));
    rows.iter().map(record).collect()
}

/// The header and the rows, with each cell made by `write`.
fn with_header(rows: &[Row], write: impl Fn(&str) -> String) -> Vec<Row> {
    let header = NAMES.map(&write);
    let rows = rows
        .iter()
        .map(|row| row.each_ref().map(|cell| write(cell)));
    [header].into_iter().chain(rows).collect()
}

fn padded(cell: &str) -> String {
    format!("{cell}{}", " ".repeat(22 - cell.width()))
}

/// The text must read the same with a title, CRLF, colours and a byte-order mark.
fn reads_back(written: Value, lines: &[String], expected: &Value) {
    let coloured: Vec<String> = lines
        .iter()
        .map(|line| format!("\x1b[1;32m{line}\x1b[0m"))
        .collect();
    for text in [
        lines.join("\n"),
        format!("\u{feff}{}\r\n", lines.join("\r\n")),
        format!("Kiln report\n\n{}\n\n", coloured.join("\n")),
    ] {
        assert_eq!(read(&written, &text).as_ref(), Ok(expected), "{text}");
    }
}

fn field_lines(row: &Row, write: fn(&str, &str) -> String) -> Vec<String> {
    NAMES
        .iter()
        .zip(row)
        .map(|(name, cell)| write(name, cell))
        .collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn markdown_tables(rows in rows("[a-z東|,:-]{0,6}")) {
        let cells = with_header(&rows, |cell| cell.replace('|', r"\|"));
        let mut lines: Vec<_> = cells.iter().map(|row| format!("| {} |", row.join(" | "))).collect();
        lines.insert(1, "|:--|---|--:|".to_owned());
        reads_back(json!("table"), &lines, &records(&rows));
    }

    #[test]
    fn framed_tables(rows in rows_with_gaps(), is_ascii: bool) {
        let (bar, rule) = if is_ascii { ("|", "+--+--+--+") } else { ("│", "┌──┬──┬──┐") };
        let draw = |row: &Row| format!("{bar}{}{bar}", row.join(bar));
        let mut lines: Vec<_> = with_header(&rows, padded).iter().map(draw).collect();
        for position in [lines.len(), 1, 0] {
            lines.insert(position, rule.to_owned());
        }
        reads_back(json!("table"), &lines, &records(&rows));
    }

    #[test]
    fn html_tables(rows in rows_with_gaps()) {
        let cells = with_header(&rows, |cell| cell.replace('&', "&amp;").replace('<', "&lt;"));
        let mut lines = vec![format!("<table><tr><th>{}</th></tr>", cells[0].join("</th><th>"))];
        lines.extend(cells[1..].iter().map(|row| format!("<tr><td>{}</td></tr>", row.join("</td><td>"))));
        lines.push("</table>".to_owned());
        reads_back(json!("table"), &lines, &records(&rows));
    }

    #[test]
    fn aligned_columns(rows in rows_with_gaps()) {
        let lines: Vec<_> = with_header(&rows, padded).iter().map(|row| row.join("  ")).collect();
        reads_back(json!("columns"), &lines, &records(&rows));
    }

    #[test]
    fn csv(rows in rows("[a-z東,;\"\t\n ]{0,6}"), delimiter in "[,;\t]") {
        let quote = |cell: &str| match cell.contains(['"', '\n']) || cell.contains(&delimiter) {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell.to_owned(),
        };
        let lines: Vec<_> = with_header(&rows, quote).iter().map(|row| row.join(&delimiter)).collect();
        reads_back(json!({"as": "csv", "delimiter": delimiter}), &lines, &records(&rows));
    }

    #[test]
    fn fields(rows in rows_with_gaps()) {
        let lines = field_lines(&rows[0], |name, cell| format!("{name}: {cell}"));
        reads_back(json!("fields"), &lines, &records(&rows)[0]);
    }

    #[test]
    fn groups_of_fields(rows in rows("[a-z]{1,4}(\n\n?(- |## )?[a-z]{1,4}){0,2}")) {
        let group = |row| field_lines(row, |name, cell| format!("{name}: {cell}"));
        let lines: Vec<_> = rows.iter().flat_map(group).collect();
        reads_back(json!({"as": "field_groups", "keys": NAMES}), &lines, &records(&rows));
    }

    #[test]
    fn lines_by_a_template(rows in rows_with_gaps()) {
        let lines: Vec<_> = rows.iter().map(|[id, name, note]| format!("{id} [{name}]  {note}")).collect();
        let template = "{ID} [{FULL NAME}] {NOTE}";
        let written = json!({"as": "lines", "templates": [template], "skip": ["Kiln {_}"]});
        reads_back(written, &lines, &records(&rows));
    }

    #[test]
    fn matches_of_a_pattern(values in vec(any::<i64>(), 1..6)) {
        let lines: Vec<_> = values.iter().map(|value| format!("took {value} ms")).collect();
        let written = json!({"as": "pattern", "pattern": r"(?P<ms>\S+) ms", "types": {"ms": "number"}});
        reads_back(written, &lines, &values.iter().map(|value| json!({"ms": value})).collect());
    }
}
