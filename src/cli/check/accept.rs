//! What `check --accept` writes into a review file. The rest of the file stays as it was written,
//! with its comments and its layout.

use std::path::Path;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Map, Value};

use super::samples::SavedSamples;
use crate::cli::load::Matched;
use crate::cli::output::tell;
use crate::hints::ToolAnalysis;
use crate::json::parse_stored;
use crate::migration::StoredReview;
use crate::problem::{Problem, Result};
use crate::review::{FORMAT, Review, Reviewed, keys_and_format};
use crate::samples::{Sample, observe_successes, view};
use crate::source::read_with;
use crate::store::{JsonFile, write_all};

/// Records the tool's schemas and its hints if the review lacks them, and what the saved samples show.
pub fn in_review(
    file: &Path,
    mut matched: Matched,
    saved: &mut Option<SavedSamples>,
) -> Result<Matched> {
    let before = matched.review.clone();
    let Matched { review, analysis } = &mut matched;
    let mut has_moved_samples = false;
    if let Some(saved) = saved {
        has_moved_samples = saved.complete_the_file(file, &analysis.capability.name)?;
        *review = with_promise_of(&saved.samples, review, analysis);
        *analysis = view(review, analysis, &[]);
    }
    if review.reviewed.is_none() {
        review.reviewed = Some(Reviewed::of(&analysis.capability));
        review.hints = (!review.kind.is_passed_on()).then(|| review.asked_fields(analysis));
    }
    if *review != before || has_moved_samples {
        let text = read_with(file, |text| edited(text, review))?;
        write_all(&[JsonFile::of_text(file.to_owned(), text)?])?;
        tell(format_args!("Updated {}.", file.display()));
    }
    Ok(matched)
}

/// The review, with the `seen` and `optional` that saving would write from these samples.
pub fn with_promise_of(samples: &[Sample], review: &Review, analysis: &ToolAnalysis) -> Review {
    let mut review = review.clone();
    if !samples.is_empty() && !review.kind.is_passed_on() {
        let mut analysis = view(&review, analysis, samples);
        observe_successes(&review, &mut analysis, samples);
        review.record_promise(&analysis);
    }
    review
}

/// Writes each key that the file does not have as `accepted` has it. That includes what a migration
/// has changed, since the file is of today's format afterwards.
fn edited(text: &str, accepted: &Review) -> Result<String> {
    let written = parse_stored(text)?;
    let as_read = StoredReview::from_json(written.clone())?.review;
    // Once the schemas are recorded, a prefix of the name is no longer taken for a source id.
    let names_its_source = as_read.reviewed.is_none() && as_read.capability == accepted.capability;
    let wanted = Review {
        source_id: if names_its_source {
            accepted.source_id.clone()
        } else {
            as_read.source_id
        },
        capability: as_read.capability,
        origin: as_read.origin,
        ..accepted.clone()
    }
    .to_json();

    let root = CstRootNode::parse(text, &ParseOptions::default()).map_err(Problem::new)?;
    let keys = root.object_value_or_set();
    let names = [&wanted, &written]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(Map::keys);
    for name in names.filter(|name| !means_the_same(name, written.get(name), &wanted)) {
        match wanted.get(name) {
            Some(value) => set(&keys, name, value),
            None => keys.get(name).into_iter().for_each(CstObjectProp::remove),
        }
    }
    Ok(root.to_string())
}

/// Whether the review `wanted` stays the same with one key as a person has written it.
fn means_the_same(key: &str, written: Option<&Value>, wanted: &Value) -> bool {
    let mut mixed = wanted.as_object().cloned().unwrap_or_default();
    match written {
        Some(value) => mixed.insert(key.to_owned(), value.clone()),
        None => mixed.shift_remove(key),
    };
    keys_and_format(mixed.into()).is_ok_and(|(keys, format)| {
        format == FORMAT && Review::from_keys(keys).is_ok_and(|review| review.to_json() == *wanted)
    })
}

fn set(object: &CstObject, key: &str, value: &Value) {
    let value = as_input(value.clone());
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
