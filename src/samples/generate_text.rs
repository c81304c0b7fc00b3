//! Results generated for the rules on text and on what is parsed from it.

use serde_json::{Value, json};

use super::Sample;
use super::generate::{MAX_GENERATED, case_name, generated, values_taking};
use crate::capability::{ResultBody, ToolResult};
use crate::hints::ToolAnalysis;
use crate::json::compact;
use crate::review::{Arm, Review, Rule, error_that};
use crate::schema::{FieldPath, Start};

const PLAIN_TEXT: &str = "Some text.";

/// Plain text, and a text for each case that ends in an outcome and has an obvious example.
pub(super) fn generated_texts(review: &Review, analysis: &ToolAnalysis) -> Vec<Sample> {
    let mut samples = Vec::new();
    if analysis.capability.returns_raw_content() || review.parse.is_some() {
        let name = if review.parse.is_some() {
            "prose"
        } else {
            "text"
        };
        samples.push(generated(name, result_saying(review, PLAIN_TEXT)));
    }
    for (rule, position) in deciding_cases_on_text(review).take(MAX_GENERATED) {
        let mut values = values_taking(rule, Arm::Case(position));
        if let Some(text) = values.find_map(|value| text_with(review, rule, value)) {
            let name = case_name(rule, position);
            samples.push(generated(&name, result_saying(review, &text)));
        }
    }
    samples
}

/// The cases that end in an outcome, in rules on the text or on what is parsed from it.
fn deciding_cases_on_text(review: &Review) -> impl Iterator<Item = (&Rule, usize)> {
    let reads_text = |rule: &&Rule| {
        matches!(rule.source.start(), Start::Text | Start::Parsed) && rule.jq.is_none()
    };
    review.rules.iter().filter(reads_text).flat_map(|rule| {
        (0..rule.cases.len())
            .filter(|position| rule.cases[*position].outcome.is_some())
            .map(move |position| (rule, position))
    })
}

/// An error for each of its cases that has an obvious example.
pub(super) fn generated_errors(review: &Review) -> impl Iterator<Item = Sample> {
    review.error_cases.iter().filter_map(|case| {
        let words = case.test.edge_values().pop()?;
        let error = ToolResult::error_text(words.as_str()?);
        Some(generated(&error_that(&case.test), error))
    })
}

/// A text in which the rule finds this value.
fn text_with(review: &Review, rule: &Rule, value: Value) -> Option<String> {
    match rule.source.start() {
        Start::Text => value.as_str().map(str::to_owned),
        Start::Parsed => {
            let data = nested(&rule.source, value);
            let text = compact(&data);
            // Most formats read JSON as it is. Where one does not, there is no example.
            let read = review.parse.as_ref()?.read(Some(&text.as_str().into()));
            (*read.ok()?.data == data).then_some(text)
        }
        Start::Output | Start::Item => None,
    }
}

/// A result with this text, which is also in the field that is parsed, if one is.
fn result_saying(review: &Review, text: &str) -> ToolResult {
    let mut result = ToolResult::success_text(text);
    let source = review.parse.as_ref().map(|parse| &parse.source);
    if let Some(field) = source.filter(|source| source.start() == Start::Output)
        && let ResultBody::Mcp { structured, .. } = result.body_mut()
    {
        *structured = Some(nested(field, text.into()));
    }
    result
}

/// The least document that has `value` at the path.
fn nested(path: &FieldPath, value: Value) -> Value {
    let names: Vec<&str> = path.names().collect();
    names
        .iter()
        .rev()
        .fold(value, |inner, name| json!({*name: inner}))
}
