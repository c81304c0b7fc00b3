//! What a served wrapper answers, worked out from the manual alone.
//!
//! It reads plain JSON and imports nothing from the crate, so that a mistake in the plan cannot
//! hide behind the same mistake here. It knows one output schema, in which `ok` is required.

use serde_json::{Map, Value, json};

/// The outcome, the output and what was omitted. An unexpected result has only `error`.
pub fn stated(review: &Value, has_schema: bool, result: &Value) -> Value {
    let starts = starts_of(review, result);
    let outcome = if result["isError"] == true {
        let mut cases = list(&review["error_cases"]).iter();
        let case = cases.find(|case| passes(case, &starts["text"]));
        Some(case.map_or("error", |case| case["outcome"].as_str().unwrap()))
    } else {
        routed(review, has_schema, &starts)
    };
    let mut picking = Picking::default();
    let output = picking.pick(list(&review["outputs"]), &starts, "");
    let is_failure = result["isError"] == true || outcome == Some("failure");
    let is_only_an_error = output == json!({}) && starts["parsed"]["error"].is_string();
    let is_lost = picking.met_wrong_type || is_only_an_error;
    match outcome.filter(|_| is_failure || !is_lost) {
        Some(outcome) => json!({"outcome": outcome, "output": output, "omitted": picking.omitted}),
        None => json!({"outcome": "error", "output": {}, "omitted": {}}),
    }
}

/// A member for each place where a path can start, if the result has it.
fn starts_of(review: &Value, result: &Value) -> Value {
    let mut starts = json!({});
    let text = result["content"][0]["text"].as_str();
    if let Some(text) = text {
        starts["text"] = text.into();
    }
    if let Some(structured) = result.get("structuredContent") {
        starts["output"] = structured.clone();
    }
    let text = text.unwrap_or_default();
    let parsed = match review["parse"]["as"].as_str() {
        Some("json") => serde_json::from_str(text).ok(),
        Some(_) => text
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).ok())
            .collect(),
        None => None,
    };
    if let Some(parsed) = parsed {
        starts["parsed"] = parsed;
    }
    starts
}

/// None if the result was not expected.
fn routed<'a>(review: &'a Value, has_schema: bool, starts: &Value) -> Option<&'a str> {
    let (rules, outputs) = (list(&review["rules"]), list(&review["outputs"]));
    let reads = |among: &[Value], start| among.iter().any(|one| source_of(one).starts_with(start));
    let lacks_structure = has_schema
        && starts.get("output").is_none()
        && (reads(rules, "output") || reads(outputs, "output"));
    let is_unparsed =
        starts.get("parsed").is_none() && reads(outputs, "parsed") && !reads(outputs, "text");
    for rule in rules {
        let (source, value) = (source_of(rule), look_up(starts, source_of(rule)));
        let case =
            value.and_then(|value| list(&rule["cases"]).iter().find(|case| passes(case, value)));
        let outcome = match (value, case) {
            (None | Some(Value::Null), _) => rule["if_absent"].as_str(),
            (_, Some(case)) => case["outcome"].as_str(),
            (_, None) => rule["otherwise"].as_str(),
        };
        let counts = if lacks_structure {
            source == "text" && case.is_some()
        } else {
            let is_failed_call = source.starts_with("output") && outcome == Some("failure");
            !is_unparsed || source == "text" || source == "parsed" || is_failed_call
        };
        if counts && outcome.is_some() {
            return outcome;
        }
        if counts && source == "output.ok" && value.is_none() {
            return None;
        }
    }
    (!lacks_structure && !is_unparsed).then_some("ok")
}

#[derive(Default)]
struct Picking {
    omitted: Map<String, Value>,
    met_wrong_type: bool,
}

impl Picking {
    fn pick(&mut self, outputs: &[Value], starts: &Value, outer: &str) -> Value {
        let mut object = json!({});
        for output in outputs {
            let name = output["as"].as_str().unwrap();
            let found = look_up(starts, source_of(output));
            let label = format!("{outer}{name}");
            if let Some(value) = found.and_then(|found| self.shape(output, found, &label)) {
                object[name] = value;
            }
        }
        object
    }

    fn shape(&mut self, output: &Value, found: &Value, label: &str) -> Option<Value> {
        let each = output["each"].as_array();
        let Some(items) = found.as_array() else {
            self.met_wrong_type |= each.is_some() && !found.is_null();
            return each.is_none().then(|| found.clone());
        };
        let most = output["limit"]
            .as_u64()
            .map_or(items.len(), |limit| limit as usize);
        if items.len() > most {
            let before = self.omitted.get(label).and_then(Value::as_u64).unwrap_or(0);
            self.omitted
                .insert(label.into(), (before + (items.len() - most) as u64).into());
        }
        let kept = items.iter().take(most).map(|item| match each {
            Some(each) => {
                self.met_wrong_type |= !item.is_object() && !item.is_null();
                self.pick(each, &json!({"item": item}), &format!("{label}."))
            }
            None => item.clone(),
        });
        Some(kept.collect())
    }
}

fn passes(case: &Value, value: &Value) -> bool {
    let text = |key| value.as_str().zip(case[key].as_str());
    case.get("equals") == Some(value)
        || text("starts_with").is_some_and(|(text, start)| text.starts_with(start))
        || text("contains").is_some_and(|(text, part)| text.contains(part))
}

fn look_up<'a>(starts: &'a Value, source: &str) -> Option<&'a Value> {
    source
        .split('.')
        .try_fold(starts, |holder, name| holder.get(name))
}

fn source_of(entry: &Value) -> &str {
    entry["source"].as_str().unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
