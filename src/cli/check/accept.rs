//! What `check --accept` writes into a review file. The rest of the file stays as it was written,
//! with its comments and its layout.

use std::path::Path;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde::Serialize;
use serde_json::Value;

use crate::cli::load::Matched;
use crate::cli::output::tell;
use crate::json::to_value;
use crate::problem::{Problem, Result};
use crate::review::{Review, Reviewed};
use crate::source::read_with;
use crate::store::{JsonFile, write_all};
use crate::wrapper::{Wrapper, judge};

/// Records the tool's schemas if the review lacks them, and the outcomes of the samples inside it.
/// A review with drift, a fault or an open decision is left alone.
pub fn in_review(file: &Path, mut matched: Matched) -> Result<Matched> {
    if judge(&matched.review, &matched.subject).is_err_and(|why| !why.is_only_by_samples()) {
        return Ok(matched);
    }
    let before = matched.review.clone();
    let wrapper = Wrapper::new(&before, &matched.subject);
    let given = wrapper.made_up_input();
    let review = &mut matched.review;
    for sample in &mut review.samples {
        sample.expect = wrapper.run(&given, &sample.result).run_outcome();
    }
    review
        .reviewed
        .get_or_insert_with(|| Reviewed::of(&matched.subject.capability));
    if *review != before {
        let text = read_with(file, |text| edited(text, &before, review))?;
        write_all(&[JsonFile::of_text(file.to_owned(), text)?])?;
        tell(format_args!("Updated {}.", file.display()));
    }
    Ok(matched)
}

fn edited(text: &str, before: &Review, after: &Review) -> Result<String> {
    let root = CstRootNode::parse(text, &ParseOptions::default()).map_err(Problem::new)?;
    let keys = root.object_value_or_set();
    if before.samples != after.samples {
        set(&keys, "samples", &after.samples);
    }
    if before.reviewed.is_none() {
        // Once the schemas are recorded, a prefix of the name is no longer taken for a source id.
        let name = keys
            .get("capability")
            .and_then(|name| name.value()?.as_string_lit()?.decoded_value().ok());
        if after.source_id.is_some() && name.as_ref() == Some(&after.capability) {
            set(&keys, "source_id", &after.source_id);
        }
        set(&keys, "reviewed", &after.reviewed);
    }
    Ok(root.to_string())
}

fn set(object: &CstObject, key: &str, value: impl Serialize) {
    let value = as_input(to_value(value));
    match object.get(key) {
        Some(member) => member.set_value(value),
        None => _ = object.append(key, value),
    }
}

fn as_input(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(as_input).collect()),
        Value::Object(members) => CstInputValue::Object(
            members
                .into_iter()
                .map(|(key, member)| (key, as_input(member)))
                .collect(),
        ),
    }
}
