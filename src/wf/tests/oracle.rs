//! What a review file says, worked out from the manual alone.
//!
//! It reads plain JSON and imports nothing from the crate, so a mistake in how the crate parses a
//! path, compares two values or fills in a field cannot hide behind the same mistake here.

use std::cmp::Ordering;

use serde_json::{Map, Value, json};

/// The outcome and the output, for a result whose absent top-level fields can all be filled in.
pub fn stated(review: &Value, schema: &Value, result: &Value, is_error: bool) -> Value {
    let mut filled = result.clone();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        if filled.get(name).is_none() {
            filled[name] = field["default"].clone();
        }
    }
    answer(review, &json!({"output": filled}), is_error)
}

/// The same for the content blocks of a tool that has no output schema.
pub fn stated_for_text(review: &Value, blocks: &[Value], is_error: bool) -> Value {
    let texts: Vec<&str> = blocks
        .iter()
        .filter_map(|block| block["text"].as_str())
        .collect();
    let mut starts = json!({});
    if !texts.is_empty() {
        starts["text"] = texts.join("\n").into();
    }
    answer(review, &starts, is_error)
}

/// `starts` has a member for each place where a path can start.
fn answer(review: &Value, starts: &Value, is_error: bool) -> Value {
    let mut output = Map::new();
    for kept in review["outputs"].as_array().unwrap() {
        if let Some(value) = look_up(starts, &kept["source"]) {
            output.insert(kept["as"].as_str().unwrap().to_owned(), value.clone());
        }
    }
    let outcome = if is_error {
        review["on_error"]["outcome"].as_str()
    } else {
        let mut rules = review["rules"].as_array().unwrap().iter();
        let routed = rules.find_map(|rule| outcome_of(rule, starts).as_str());
        routed.or(review["default_outcome"].as_str())
    };
    json!({"outcome": outcome.unwrap_or("ok"), "output": output})
}

/// What reaches a tool that declares the inputs `query` and `limit`.
pub fn stated_arguments(review: &Value, input: &Value) -> Value {
    if review["inputs"] == json!({}) {
        return input.clone();
    }
    let mut arguments = json!({});
    for name in ["query", "limit"] {
        let shaping = &review["inputs"][name];
        let given = &input[shaping["rename"].as_str().unwrap_or(name)];
        if shaping != "hide" {
            arguments[name] = shaping.get("pin").unwrap_or(given).clone();
        }
    }
    arguments
}

fn outcome_of<'a>(rule: &'a Value, result: &Value) -> &'a Value {
    let Some(value) = look_up(result, &rule["source"]).filter(|value| !value.is_null()) else {
        return &rule["if_absent"];
    };
    let mut cases = rule["cases"].as_array().unwrap().iter();
    match cases.find(|case| passes(case, value)) {
        Some(case) => &case["outcome"],
        None => &rule["otherwise"],
    }
}

fn passes(case: &Value, value: &Value) -> bool {
    if let Some(expected) = case.get("equals") {
        return as_python_sees(expected) == as_python_sees(value);
    }
    let order = |key| value.as_f64()?.partial_cmp(&case[key].as_f64()?);
    order("lt").is_some_and(Ordering::is_lt)
        || order("le").is_some_and(Ordering::is_le)
        || order("gt").is_some_and(Ordering::is_gt)
        || order("ge").is_some_and(Ordering::is_ge)
}

/// `true` equals 1, `false` equals 0, and 5 equals 5.0.
fn as_python_sees(value: &Value) -> Value {
    let number = value.as_bool().map(f64::from).or(value.as_f64());
    number.map_or(value.clone(), Value::from)
}

/// The only quoted name among the generated ones is `"a.b"`.
fn look_up<'a>(result: &'a Value, source: &Value) -> Option<&'a Value> {
    let spelled = source.as_str().unwrap().replace("\"a.b\"", "a/b");
    let mut names = spelled.split('.');
    names.try_fold(result, |holder, name| holder.get(name.replace('/', ".")))
}
