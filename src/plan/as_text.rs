//! An answer as text, for a model. Clients cut a long text short, so what the model must know
//! comes first, and the data has many lines to page through.

use std::fmt::Write;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Answer;
use super::answer::LONGEST_MESSAGE;
use crate::capability::OK;
use crate::json::{compact, json_size};
use crate::parse::Format;

/// Records are a table while their fields fill at least one cell in this many.
const CELLS_PER_FIELD: usize = 2;

/// An object is not taken apart under a longer name, since each of its parts would repeat that.
const LONGEST_PREFIX: usize = 100;
/// A client that cuts at whole lines shows nothing of a line of 50 kB.
const LONGEST_LINE: usize = 20_000;

/// The form in which `serve` and `try` write an answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
pub enum AnswerForm {
    /// JSON with an outcome and an output, for a workflow or a program
    #[default]
    Data,
    /// Plain text and CSV, for a model
    Text,
}

impl Answer {
    pub fn to_text(&self) -> String {
        let body = output_as_text(&self.output, self.has_several_outputs);
        let mut head = String::new();
        if self.outcome != OK || body.is_empty() {
            _ = writeln!(head, "outcome: {}", self.outcome);
        }
        if let Some(message) = self
            .message
            .as_ref()
            .filter(|said| !body.starts_with(*said) && !opens_with(&self.output, said))
        {
            _ = writeln!(head, "message: {message}");
        }
        for note in &self.notes {
            _ = writeln!(head, "note: {note}");
        }
        for (name, left_out) in &self.omitted {
            _ = writeln!(head, "omitted: {left_out} of {name}");
        }
        if let Some(next) = &self.next {
            _ = writeln!(head, "next: {}", compact(next));
        }
        head + &body
    }
}

/// Whether the message stands word for word near the start of the output. A failure's output often
/// holds what its message quotes, in another notation.
fn opens_with(output: &Map<String, Value>, message: &str) -> bool {
    let as_data = Format::Json
        .read(message)
        .or_else(|_| Format::Python.read(message));
    let (mut said, mut shown) = (Vec::new(), Vec::new());
    add_words(&as_data.unwrap_or_else(|_| message.into()), &mut said);
    // The last word of a long message is cut short.
    said.pop_if(|_| message.ends_with('…'));
    add_words_of_members(output, &mut shown);
    !said.is_empty() && shown.windows(said.len()).any(|words| words == said)
}

/// Adds those of its names and values, up to as many as a message can have.
fn add_words(value: &Value, words: &mut Vec<String>) {
    match value {
        _ if words.len() >= LONGEST_MESSAGE => {}
        Value::Array(items) => items.iter().for_each(|item| add_words(item, words)),
        Value::Object(members) => add_words_of_members(members, words),
        Value::String(text) => add_words_of_text(text, words),
        scalar => add_words_of_text(&scalar.to_string(), words),
    }
}

fn add_words_of_members(members: &Map<String, Value>, words: &mut Vec<String>) {
    for (name, member) in members {
        add_words_of_text(name, words);
        add_words(member, words);
    }
}

fn add_words_of_text(text: &str, words: &mut Vec<String>) {
    let all = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words.extend(
        all.take(LONGEST_MESSAGE.saturating_sub(words.len()))
            .map(str::to_owned),
    );
}

/// A wrapper's only output needs no name, unless it is only a number or a flag.
fn output_as_text(output: &Map<String, Value>, has_several: bool) -> String {
    let mut parts = Vec::new();
    match output
        .values()
        .next()
        .filter(|_| output.len() == 1 && !has_several)
    {
        Some(Value::Object(members)) if has_lines(members) => add_parts("", members, &mut parts),
        Some(only) if only.is_string() || only.is_array() || only.is_object() => {
            return value_as_text(only);
        }
        _ => add_parts("", output, &mut parts),
    }
    // A cut then takes the end of the longest part, and not a count that follows it.
    parts.sort_by_key(|part| part.contains('\n').then_some(part.len()));
    parts.join("\n")
}

/// A part for each member, after its name. An object is taken apart only for the lines inside it.
fn add_parts(prefix: &str, members: &Map<String, Value>, parts: &mut Vec<String>) {
    for (name, value) in members {
        let is_short = prefix.len() + name.len() < LONGEST_PREFIX;
        if let Some(inner) = value
            .as_object()
            .filter(|inner| is_short && has_lines(inner))
        {
            add_parts(&format!("{prefix}{name}."), inner, parts);
            continue;
        }
        let text = value_as_text(value);
        let gap = if text.contains('\n') { '\n' } else { ' ' };
        parts.push(format!("{prefix}{name}:{gap}{text}"));
    }
}

/// Whether the object holds a table or a text of several lines, which JSON would spoil.
fn has_lines(members: &Map<String, Value>) -> bool {
    members.values().any(|value| match value {
        Value::String(text) => text.contains('\n'),
        Value::Array(items) => items.len() > 1 && columns_of(items).is_some(),
        Value::Object(inner) => has_lines(inner),
        _ => false,
    })
}

fn value_as_text(value: &Value) -> String {
    if let Value::String(text) = value {
        return text.clone();
    }
    let as_csv = value
        .as_array()
        .and_then(|items| as_csv(items, &columns_of(items)?));
    as_csv.unwrap_or_else(|| json_by_lines(value))
}

/// Compact JSON, with each item of the outermost lists on a line of its own. What is too long for
/// one line is broken further.
fn json_by_lines(value: &Value) -> String {
    let is_long = |value: &Value| json_size(value) > LONGEST_LINE;
    match value {
        Value::Array(items) => {
            let line = |item| {
                if is_long(item) {
                    json_by_lines(item)
                } else {
                    compact(item)
                }
            };
            format!("[{}]", Vec::from_iter(items.iter().map(line)).join(",\n"))
        }
        Value::Object(members) => {
            let member = |(name, value)| format!("{}:{}", compact(name), json_by_lines(value));
            let members = Vec::from_iter(members.iter().map(member));
            format!(
                "{{{}}}",
                members.join(if is_long(value) { ",\n" } else { "," })
            )
        }
        scalar => compact(scalar),
    }
}

/// None unless the items are flat records, with much the same fields.
fn columns_of(items: &[Value]) -> Option<IndexSet<&String>> {
    let (mut columns, mut fields) = (IndexSet::new(), 0);
    for item in items {
        for (name, value) in item.as_object()? {
            if value.is_array() || value.is_object() {
                return None;
            }
            columns.insert(name);
            fields += 1;
        }
    }
    (fields > 0 && columns.len() * items.len() <= CELLS_PER_FIELD * fields).then_some(columns)
}

fn as_csv(records: &[Value], columns: &IndexSet<&String>) -> Option<String> {
    // An empty cell stands for null, unless it is needed for an empty string.
    let mut values = records
        .iter()
        .filter_map(Value::as_object)
        .flat_map(Map::values);
    let has_empty_strings = values.any(|value| value == "");
    let cell = |value: Option<&Value>| match value {
        Some(Value::String(text)) => text.clone(),
        Some(value) if !value.is_null() || has_empty_strings => value.to_string(),
        _ => String::new(),
    };
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(columns).ok()?;
    for record in records {
        let cells = columns.iter().map(|name| cell(record.get(*name)));
        table.write_record(cells).ok()?;
    }
    let mut text = String::from_utf8(table.into_inner().ok()?).ok()?;
    text.pop();
    Some(text)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn success(output: Value) -> Answer {
        Answer {
            outcome: OK.to_owned(),
            output: output.as_object().unwrap().clone(),
            message: None,
            is_error: false,
            ..Answer::error("")
        }
    }

    #[test]
    fn one_of_several_outputs_keeps_its_name() {
        let answer = Answer {
            has_several_outputs: true,
            ..success(json!({"stderr": "cold"}))
        };
        assert_eq!(answer.to_text(), "stderr: cold");
    }

    #[test]
    fn a_message_that_only_spells_the_data_in_another_way_is_left_out() {
        let message = Some(r#"{"error": "T\u00f6pfchen", "price": 1.50}"#.to_owned());
        let answer = Answer {
            message,
            ..success(json!({"data": {"error": "Töpfchen", "price": 1.5}}))
        };
        assert_eq!(answer.to_text(), r#"{"error":"Töpfchen","price":1.5}"#);
    }

    #[test]
    fn each_kind_of_output_has_its_form() {
        for (output, expected) in [
            (json!({}), "outcome: ok\n"),
            (json!({"text": "a\n\"b\"\n"}), "a\n\"b\"\n"),
            (json!({"count": 0}), "count: 0"),
            (json!({"rows": []}), "[]"),
            (
                json!({"rows": [{"a": "x, y", "b": 1}, {"a": null}]}),
                "a,b\n\"x, y\",1\n,",
            ),
            (json!({"rows": [{"a": "", "b": null}]}), "a,b\n,null"),
            (
                json!({"rows": [{"a": 1}, {"b": 2}, {"c": 3}]}),
                "[{\"a\":1},\n{\"b\":2},\n{\"c\":3}]",
            ),
            (
                json!({"data": {"n": 2, "all": [{"a": [1, 2]}, 3]}}),
                "{\"n\":2,\"all\":[{\"a\":[1,2]},\n3]}",
            ),
            (
                json!({"log": "a\nb\nc", "rows": [{"a": 1}], "total": 9}),
                "total: 9\nrows:\na\n1\nlog:\na\nb\nc",
            ),
            (
                json!({"data": {"page": {"rows": [{"a": 1}, {"a": 2}]}, "by": {"id": 7}}}),
                "by: {\"id\":7}\npage.rows:\na\n1\n2",
            ),
        ] {
            assert_eq!(success(output).to_text(), expected);
        }
    }

    #[test]
    fn no_line_of_json_is_too_long_to_be_shown() {
        let rows = Vec::from_iter((0..9000).map(|id| json!({"id": [id]})));
        let by_name = Map::from_iter((0..9000).map(|id| (id.to_string(), json!({"id": id}))));
        for data in [json!([{"results": rows}]), json!(by_name)] {
            let text = success(json!({"data": data})).to_text();
            assert!(text.lines().all(|line| line.len() < 50));
            assert_eq!(text.parse::<Value>().unwrap(), data);
        }
    }

    #[test]
    fn a_long_name_is_not_repeated() {
        let name = "k".repeat(500);
        let text = success(json!({"data": {&name: {"a": 1, "b": "two\nlines"}}})).to_text();
        assert_eq!(text.matches(&name).count(), 1);
    }

    #[test]
    fn what_must_survive_a_cut_comes_first() {
        let answer = Answer {
            outcome: "rows".to_owned(),
            notes: vec!["Showing 2 of 90.".to_owned()],
            omitted: [("rows".to_owned(), 1)].into(),
            next: json!({"page": 3}).as_object().cloned(),
            ..success(json!({"rows": [{"id": 1}]}))
        };
        assert_eq!(
            answer.to_text(),
            "outcome: rows\nnote: Showing 2 of 90.\nomitted: 1 of rows\nnext: {\"page\":3}\nid\n1"
        );
    }

    #[test]
    fn a_message_is_said_once() {
        let long = "No such pot. ".repeat(400);
        for (message, output, expected) in [
            ("No pot", json!({}), "message: No pot\n".to_owned()),
            (
                "No pot",
                json!({"code": 4}),
                "message: No pot\ncode: 4".to_owned(),
            ),
            (
                "{\n  \"why\": \"No pot\"\n}",
                json!({"data": {"why": "No pot"}}),
                r#"{"why":"No pot"}"#.to_owned(),
            ),
            (
                "{'ok': False, 'why': 'No\\npot'}",
                json!({"data": [{"ok": false, "why": "No\npot"}]}),
                "ok,why\nfalse,\"No\npot\"".to_owned(),
            ),
            (
                "Not allowed",
                json!({"titles": ["Notes", "allowed"]}),
                "message: Not allowed\n[\"Notes\",\n\"allowed\"]".to_owned(),
            ),
            ("✗", json!({"code": 4}), "message: ✗\ncode: 4".to_owned()),
            (&long, json!({"text": long}), long.clone()),
        ] {
            let answer = Answer {
                output: success(output).output,
                ..Answer::error(message)
            };
            assert_eq!(answer.to_text(), format!("outcome: error\n{expected}"));
        }
    }
}
