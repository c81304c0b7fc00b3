//! The outcome of a call, worked out from "When a call is a success" in `docs/review-file.md`.
//!
//! It reads plain JSON and uses none of the plan's code, so that a mistake in the plan cannot hide
//! behind the same mistake here. Each function stands for one sentence of that section.

use serde_json::Value;

use super::changes::{Extra, Form, Scenario};

pub fn stated_outcome(scenario: &Scenario) -> &str {
    let call = Call::of(scenario);
    if let Extra::Error(words) = scenario.extra {
        return if words.starts_with("ENOENT") {
            "not_found"
        } else {
            "error"
        };
    }
    let routing = call.routing();
    let outputs = list(&scenario.review["outputs"]);
    let mut read = routing.sources.clone();
    read.extend(outputs.iter().flat_map(paths_read_by));
    let named = Vec::from_iter(
        outputs
            .iter()
            .filter(|output| output.get("jq").is_some())
            .map(state_path),
    );

    let parses = call.data.is_some() || routing.has_case_on_the_text;
    let has_its_types = read
        .iter()
        .chain(&named)
        .all(|path| call.has_its_type(path));
    let nothing_is_absent = call.one_came_or_nothing_is_new(outputs, "")
        && read.iter().all(|path| call.is_there_if_required(path))
        && named.iter().all(|path| call.one_holder_has(path));
    let is_evidence = parses && has_its_types && (nothing_is_absent || routing.has_case);
    match routing.outcome {
        "failure" => "failure",
        success if is_evidence => success,
        _ => "error",
    }
}

struct Call<'a> {
    scenario: &'a Scenario,
    /// None if the text does not parse, or no structured result came.
    data: Option<&'a Value>,
    fields: Value,
}

#[derive(Default)]
struct Routing<'a> {
    outcome: &'a str,
    has_case: bool,
    has_case_on_the_text: bool,
    /// The fields that the rules read.
    sources: Vec<String>,
}

impl<'a> Call<'a> {
    fn of(scenario: &'a Scenario) -> Self {
        let is_read = match scenario.extra {
            Extra::Nothing => true,
            Extra::LineBefore(_) | Extra::LineAfter(_) => scenario.form != Form::Json,
            Extra::SecondPart | Extra::OnlyProse(_) | Extra::Error(_) => false,
        };
        Self {
            scenario,
            data: is_read.then_some(&scenario.data),
            fields: scenario.form.fields(),
        }
    }

    /// Rules run in order. One on a field of data that could not be read is passed over.
    fn routing(&self) -> Routing<'a> {
        let mut routing = Routing {
            outcome: "ok",
            ..Routing::default()
        };
        for rule in list(&self.scenario.review["rules"]) {
            let (source, case) = (rule["source"].as_str().unwrap(), &rule["cases"][0]);
            let named = if source == "text" {
                routing.has_case_on_the_text = self
                    .scenario
                    .text()
                    .starts_with(case["starts_with"].as_str().unwrap());
                routing.has_case = routing.has_case_on_the_text;
                routing.has_case.then_some(&case["outcome"])
            } else if self.data.is_some() {
                routing.sources.push(source.to_owned());
                let value = self.values(source).pop();
                routing.has_case = value.is_some_and(|value| *value == case["equals"]);
                match value {
                    None => rule.get("if_absent"),
                    Some(_) => routing.has_case.then_some(&case["outcome"]),
                }
            } else {
                None
            };
            if let Some(outcome) = named {
                routing.outcome = outcome.as_str().unwrap();
                break;
            }
        }
        routing
    }

    /// "A kept field came, or else nothing new did. The same goes for a list's items, taken together."
    fn one_came_or_nothing_is_new(&self, outputs: &[Value], items: &str) -> bool {
        let path_of = |output: &Value| output["source"].as_str().unwrap().replace("item", items);
        let holder = if items.is_empty() {
            self.scenario.form.start()
        } else {
            items
        };
        let is_known = |name: &String| self.fields.get(format!("{holder}.{name}")).is_some();
        let has_nothing_new = |value: &&Value| {
            value
                .as_object()
                .is_some_and(|members| members.keys().all(is_known))
        };
        let has_come = |output: &Value| !self.values(&path_of(output)).is_empty();
        let in_lists = outputs.iter().filter(|output| output.get("each").is_some());
        (outputs.iter().any(has_come) || self.values(holder).iter().all(has_nothing_new))
            && in_lists.clone().all(|output| {
                self.one_came_or_nothing_is_new(list(&output["each"]), &(path_of(output) + "[]"))
            })
    }

    /// "What it reads has its type."
    fn has_its_type(&self, path: &str) -> bool {
        let fits = |step: &str| {
            let wanted = self.fields[step].as_str();
            self.values(step)
                .iter()
                .all(|value| wanted.is_none_or(|wanted| type_of(value) == wanted))
        };
        steps_to(path).all(fits)
    }

    /// "…and is there if the schema requires it."
    fn is_there_if_required(&self, path: &str) -> bool {
        let is_required = self.scenario.form == Form::Structured && self.fields.get(path).is_some();
        let (holder, _) = path.rsplit_once('.').unwrap_or((path, ""));
        !is_required || self.values(path).len() == self.values(holder).len()
    }

    /// "What jq names is there. A list passes if it is empty, or if one item has the field."
    fn one_holder_has(&self, path: &str) -> bool {
        let (items, _) = path.rsplit_once('.').unwrap();
        self.values(items).is_empty() || !self.values(path).is_empty()
    }

    fn values(&self, path: &str) -> Vec<&'a Value> {
        let mut values = Vec::from_iter(self.data);
        for step in path.replace("[]", ".[]").split('.').skip(1) {
            values = match step {
                "[]" => values.into_iter().flat_map(list).collect(),
                name => values
                    .into_iter()
                    .filter_map(|value| value.get(name))
                    .collect(),
            };
        }
        values
    }
}

fn paths_read_by(output: &Value) -> Vec<String> {
    let source = output["source"].as_str().unwrap();
    let in_item = |field: &Value| {
        field["source"]
            .as_str()
            .unwrap()
            .replace("item", &format!("{source}[]"))
    };
    [source.to_owned()]
        .into_iter()
        .chain(list(&output["each"]).iter().map(in_item))
        .collect()
}

/// The only field that the generated expression names.
fn state_path(output: &Value) -> String {
    format!("{}[].state", output["source"].as_str().unwrap())
}

/// The path, and each one that holds it.
fn steps_to(path: &str) -> impl Iterator<Item = &str> {
    let ends = path.match_indices(['.', '[']).map(|(end, _)| end);
    ends.chain([path.len()]).map(|end| &path[..end])
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
