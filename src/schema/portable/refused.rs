//! Finds what clients are known to refuse in a tool as it is listed.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::COMBINATORS;
use super::keywords::is_portable_pattern;
use crate::json::brief;
use crate::schema::subschemas_of;

/// The longest name of a tool or an input that the APIs of the usual models take.
const LONGEST_NAME: usize = 64;

/// A sentence for each thing that makes some client drop the tool, or fail every request.
pub fn refused_by_clients(tool_name: &str, input_schema: &Map<String, Value>) -> Vec<String> {
    let mut sentences = Vec::new();
    if !is_plain_name(tool_name) {
        sentences.push("some clients refuse this name. Give it another in a review.".to_owned());
    }
    let inputs = input_schema.get("properties").and_then(Value::as_object);
    let names = inputs.into_iter().flat_map(Map::keys);
    sentences.extend(names.filter_map(|name| refused_input_name(name)));
    for keyword in COMBINATORS
        .iter()
        .filter(|keyword| input_schema.contains_key(**keyword))
    {
        sentences.push(format!(
            "some clients refuse {keyword} at the root of its input schema. A wrapper has none."
        ));
    }
    for pattern in odd_patterns(&input_schema.clone().into()) {
        let pattern = brief(&pattern.into());
        sentences.push(format!(
            "some clients refuse the pattern {pattern}. A wrapper leaves it out."
        ));
    }
    sentences
}

pub fn refused_input_name(name: &str) -> Option<String> {
    (!is_plain_name(name)).then(|| {
        let name = brief(&name.into());
        format!("some clients refuse the input name {name}. Rename or hide it in a review.")
    })
}

fn is_plain_name(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(is_plain)
}

fn odd_patterns(schema: &Value) -> BTreeSet<&str> {
    let mut patterns = BTreeSet::new();
    for schema in subschemas_of(schema) {
        patterns.extend(schema["pattern"].as_str());
        let by_pattern = schema["patternProperties"].as_object();
        patterns.extend(
            by_pattern
                .into_iter()
                .flat_map(Map::keys)
                .map(String::as_str),
        );
    }
    patterns.retain(|pattern| !is_portable_pattern(pattern));
    patterns
}
