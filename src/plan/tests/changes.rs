//! Generates a wrapper, a good result for it, and the ways in which a server can change that result.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

/// Every row has this in a field that no wrapper keeps.
pub const DROPPED: &str = "dropped-value";
pub const OPEN_COUNT: &str = r#"map(select(.state == "open")) | length"#;
const ERROR_BODIES: [&str; 5] = [
    r#"{"error": "Slow down"}"#,
    r#"{"message": "Bad credentials", "status": "401"}"#,
    r#"{"fehler": "kaputt"}"#,
    r#"[{"code": 7}]"#,
    r#""Slow down""#,
];
const PROSE: [&str; 3] = [
    "No rows found.",
    "<html>502 Bad Gateway</html>",
    "ENOENT: no file",
];
const LINES: [&str; 2] = ["Showing some of 90", "The shelf is being restocked"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Structured,
    Json,
    JsonInProse,
    Table,
    Csv,
}

#[derive(Debug, Clone, Copy)]
enum Change {
    Rename,
    Remove,
    Retype,
    Wrap,
}

/// What the tool sends in place of its data, or beside it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Extra {
    Nothing,
    LineBefore(&'static str),
    LineAfter(&'static str),
    /// The same data once more.
    SecondPart,
    OnlyProse(&'static str),
    Error(&'static str),
}

#[derive(Debug)]
pub struct Scenario {
    pub form: Form,
    pub review: Value,
    /// The rows as they were before any change.
    pub good_rows: Vec<Value>,
    /// The data after the changes.
    pub data: Value,
    pub extra: Extra,
}

impl Form {
    /// A table has only the rows.
    fn is_table(self) -> bool {
        matches!(self, Self::Table | Self::Csv)
    }

    pub fn start(self) -> &'static str {
        if self == Self::Structured {
            "output"
        } else {
            "parsed"
        }
    }

    fn rows_path(self) -> String {
        self.start().to_owned() + if self.is_table() { "" } else { ".rows" }
    }

    /// The type of each field of a good result.
    pub fn fields(self) -> Value {
        let (start, rows) = (self.start(), self.rows_path());
        let mut fields = json!({&rows: "array", format!("{rows}[]"): "object"});
        for name in ["id", "title", "state", "tax"] {
            fields[format!("{rows}[].{name}")] = "string".into();
        }
        if !self.is_table() {
            fields[start] = "object".into();
            fields[format!("{start}.ok")] = "boolean".into();
            fields[format!("{start}.total")] = "number".into();
        }
        fields
    }

    /// It requires every field.
    pub fn output_schema(self) -> Value {
        let object = |fields: Value| {
            let names = Vec::from_iter(fields.as_object().unwrap().keys().cloned());
            json!({"type": "object", "properties": fields, "required": names})
        };
        let text = json!({"type": "string"});
        let row = object(json!({"id": text, "title": text, "state": text, "tax": text}));
        let rows = json!({"type": "array", "items": row});
        let result =
            object(json!({"ok": {"type": "boolean"}, "total": {"type": "number"}, "rows": rows}));
        if self == Self::Structured {
            result
        } else {
            Value::Null
        }
    }

    fn write(self, data: &Value) -> String {
        let Some(rows) = data.as_array().filter(|_| self.is_table()) else {
            return format!("{data:#}");
        };
        let names = Vec::from_iter(rows[0].as_object().unwrap().keys().map(String::as_str));
        let cells = |row: &'_ Value| {
            Vec::from_iter(
                names
                    .iter()
                    .map(|name| row[name].as_str().unwrap().to_owned()),
            )
        };
        let separator = if self == Self::Csv { "," } else { " | " };
        let rule = (self == Self::Table).then(|| vec!["---"; names.len()].join(separator));
        let rows = rows.iter().map(|row| cells(row).join(separator));
        Vec::from_iter([names.join(separator)].into_iter().chain(rule).chain(rows)).join("\n")
    }
}

impl Scenario {
    pub fn text(&self) -> String {
        let data = self.form.write(&self.data);
        match self.extra {
            Extra::Nothing => data,
            Extra::LineBefore(line) => format!("{line}\n{data}"),
            Extra::LineAfter(line) => format!("{data}\n\n{line}"),
            Extra::SecondPart => format!("{data}\n\n{data}"),
            Extra::OnlyProse(prose) | Extra::Error(prose) => prose.to_owned(),
        }
    }

    pub fn has_data(&self) -> bool {
        !matches!(self.extra, Extra::OnlyProse(_) | Extra::Error(_))
    }

    pub fn result(&self) -> Value {
        let mut result = json!({"content": [{"type": "text", "text": self.text()}]});
        result["isError"] = matches!(self.extra, Extra::Error(_)).into();
        if self.form == Form::Structured && self.has_data() {
            result["structuredContent"] = self.data.clone();
        }
        result
    }
}

impl Change {
    fn apply(self, holder: &mut Value, name: &str) {
        let Some(value) = holder
            .as_object_mut()
            .and_then(|members| members.shift_remove(name))
        else {
            return;
        };
        match self {
            Self::Remove => {}
            Self::Rename => holder[format!("new_{name}")] = value,
            Self::Retype if value.is_string() => holder[name] = json!([value]),
            Self::Retype => holder[name] = value.to_string().into(),
            Self::Wrap => holder[name] = json!({"value": value}),
        }
    }
}

/// `place` is the whole result, one of its fields, or a field of every row.
fn changed(data: Value, change: Change, place: &str) -> Value {
    let mut outer = json!({"data": data});
    match (place, change) {
        ("data", _) => return outer,
        ("ok" | "total" | "rows", _) => change.apply(&mut outer["data"], place),
        _ => {
            let rows = outer
                .pointer_mut("/data/rows")
                .and_then(Value::as_array_mut);
            rows.into_iter()
                .flatten()
                .for_each(|row| change.apply(row, place));
        }
    }
    outer["data"].take()
}

fn review(form: Form) -> impl Strategy<Value = Value> {
    let (start, rows) = (form.start(), form.rows_path());
    let mut rules =
        vec![json!({"source": "text", "cases": [{"starts_with": "No rows", "outcome": "none"}]})];
    let mut outputs = vec![
        json!({"source": rows, "as": "rows", "each": [{"source": "item.id"}, {"source": "item.title"}]}),
        json!({"source": rows, "as": "open", "jq": OPEN_COUNT}),
    ];
    if !form.is_table() {
        outputs.push(json!({"source": format!("{start}.total"), "as": "total"}));
        rules.extend([
            json!({"source": format!("{start}.ok"), "cases": [{"equals": false, "outcome": "failure"}]}),
            json!({"source": format!("{start}.ok"), "cases": [{"equals": true, "outcome": "found"}]}),
            json!({"source": format!("{start}.more"), "if_absent": "done"}),
        ]);
    }
    let (most_rules, most_outputs) = (rules.len().min(2), outputs.len());
    let parts = (
        subsequence(rules, 0..=most_rules).prop_shuffle(),
        subsequence(outputs, 1..=most_outputs),
    );
    parts.prop_map(move |(rules, outputs)| {
        let error_cases = json!([{"starts_with": "ENOENT", "outcome": "not_found"}]);
        let mut review = json!({"rules": rules, "outputs": outputs, "error_cases": error_cases});
        let format = match form {
            Form::Structured => return review,
            Form::Json => "json",
            Form::JsonInProse => "json_in_prose",
            Form::Table => "table",
            Form::Csv => "csv",
        };
        review["parse"] = json!({"source": "text", "as": format});
        review["seen"] = form.fields();
        review
    })
}

/// The good rows, and the data that is sent.
fn data(form: Form) -> impl Strategy<Value = (Vec<Value>, Value)> {
    use Change::*;
    let (kinds, places): (&[Change], &[&str]) = match form.is_table() {
        true => (&[Rename, Remove], &["id", "title", "state"]),
        false => (
            &[Rename, Remove, Retype, Wrap],
            &["data", "ok", "total", "rows", "id", "title", "state"],
        ),
    };
    // Each place changes once, since two changes of type could lead back to the first one.
    let places = subsequence(places, 0..=2).prop_shuffle();
    let changes = ([select(kinds), select(kinds)], places);
    let states = prop::collection::vec(select(&["open", "closed"]), 1..4);
    let body = prop::option::weighted(
        0.1,
        select(&ERROR_BODIES[..if form == Form::Json { 5 } else { 3 }]),
    );
    (states, prop::bool::weighted(0.9), changes, body).prop_map(move |(states, ok, (kinds, places), body)| {
        let row = |(n, state)| json!({"id": format!("id-{n}"), "title": format!("title-{n}"), "state": state, "tax": DROPPED});
        let rows = Vec::from_iter(states.into_iter().enumerate().map(row));
        let good = json!({"ok": ok, "total": rows.len(), "rows": rows});
        let mut data = kinds.into_iter().zip(places).fold(good, |data, (change, place)| changed(data, change, place));
        match body {
            _ if form.is_table() => (rows, data["rows"].take()),
            Some(body) => (rows, body.parse().unwrap()),
            None => (rows, data),
        }
    })
}

fn extra(form: Form) -> BoxedStrategy<Extra> {
    let in_place = prop_oneof![
        10 => Just(Extra::Nothing),
        1 => select(&PROSE).prop_map(Extra::OnlyProse),
        1 => select(&PROSE).prop_map(Extra::Error),
    ];
    let beside = prop_oneof![
        select(&LINES).prop_map(Extra::LineBefore),
        select(&LINES).prop_map(Extra::LineAfter),
        Just(Extra::SecondPart),
    ];
    match form {
        Form::Structured => in_place.boxed(),
        _ => prop_oneof![3 => in_place, 1 => beside].boxed(),
    }
}

pub fn scenario() -> impl Strategy<Value = Scenario> {
    use Form::*;
    select(&[Structured, Json, JsonInProse, Table, Csv]).prop_flat_map(|form| {
        (review(form), data(form), extra(form)).prop_map(
            move |(review, (good_rows, data), extra)| Scenario {
                form,
                review,
                good_rows,
                data,
                extra,
            },
        )
    })
}
