//! A small tool and its review, for unit tests.

use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use super::Review;
use crate::capability::read_one;
use crate::hints::ToolAnalysis;
use crate::migration::StoredReview;
use crate::schema::FieldPath;

/// An MCP tool named `t`, with a required `query` and an optional `limit` of at most 50.
pub fn tool(output_schema: Value) -> Value {
    let input_schema = json!({
        "type": "object",
        "properties": {"query": {"type": "string"}, "limit": {"type": "integer", "maximum": 50}},
        "required": ["query"],
    });
    json!({"name": "t", "inputSchema": input_schema, "outputSchema": output_schema})
}

pub fn analysis_of(tool: Value) -> ToolAnalysis {
    ToolAnalysis::new(read_one(tool).unwrap(), &[].into()).unwrap()
}

pub fn analysis(output_schema: Value) -> ToolAnalysis {
    analysis_of(tool(output_schema))
}

/// An object schema that requires all of these fields.
pub fn object(fields: Value) -> Value {
    let required: Vec<&String> = fields.as_object().unwrap().keys().collect();
    json!({"type": "object", "properties": fields, "required": required})
}

/// A review of `t` with these keys.
pub fn review(decisions: Value) -> Review {
    let mut file = json!({"version": 1, "capability": "t"});
    file.as_object_mut()
        .unwrap()
        .extend(decisions.as_object().unwrap().clone());
    read(file)
}

pub fn read(file: Value) -> Review {
    StoredReview::from_json(file).unwrap().review
}

/// The same in format 2, for `serve` unless the keys say otherwise.
pub fn served_review(decisions: Value) -> Review {
    let mut keys = json!({"version": 2, "runs_on": "serve"});
    json_patch::merge(&mut keys, &decisions);
    review(keys)
}

/// A tool `t` without an output schema.
pub fn text_analysis() -> ToolAnalysis {
    analysis_of(tool(Value::Null))
}

/// The field spelled with its start, as in `parsed[].id`.
pub fn source(text: &str) -> FieldPath {
    FieldPath::parse_source(text).unwrap()
}

/// The output field spelled `a.b`.
pub fn path(text: &str) -> FieldPath {
    FieldPath::parse(text).unwrap()
}

/// For a property that runs on the same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn seeded_runner(cases: u32) -> TestRunner {
    TestRunner::new(seeded(cases))
}
