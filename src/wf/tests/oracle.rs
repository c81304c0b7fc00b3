//! What a review file says, worked out from the manual alone.
//!
//! It reads plain JSON and imports nothing from the crate, so a mistake in how the crate parses a
//! path, compares two values or fills in a field cannot hide behind the same mistake here.

use serde_json::{Map, Value, json};

/// The outcome and the output, for a result whose absent top-level fields can all be filled in.
pub fn stated(review: &Value, schema: &Value, result: &Value, is_error: bool) -> Value {
    let mut filled = result.clone();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        if filled.get(name).is_none() {
            filled[name] = field["default"].clone();
        }
    }
    let mut output = Map::new();
    for kept in review["outputs"].as_array().unwrap() {
        if let Some(value) = look_up(&filled, &kept["source"]) {
            output.insert(kept["as"].as_str().unwrap().to_owned(), value.clone());
        }
    }
    let outcome = if is_error {
        review["on_error"]["outcome"].as_str()
    } else {
        let mut rules = review["rules"].as_array().unwrap().iter();
        let routed = rules.find_map(|rule| outcome_of(rule, &filled).as_str());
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
    match cases.find(|case| as_python_sees(&case["equals"]) == as_python_sees(value)) {
        Some(case) => &case["outcome"],
        None => &rule["otherwise"],
    }
}

/// `true` equals 1 and `false` equals 0.
fn as_python_sees(value: &Value) -> Value {
    value
        .as_bool()
        .map_or(value.clone(), |flag| json!(u8::from(flag)))
}

/// The only quoted name among the generated ones is `"a.b"`.
fn look_up<'a>(result: &'a Value, source: &Value) -> Option<&'a Value> {
    let spelled = source.as_str().unwrap().replace("\"a.b\"", "a/b");
    let mut names = spelled.split('.').skip(1);
    names.try_fold(result, |holder, name| holder.get(name.replace('/', ".")))
}
