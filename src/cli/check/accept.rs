//! What `check --accept` writes into a review file. The rest of the file stays as it was written,
//! with its comments and its layout.

use std::path::Path;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Map, Value};

use crate::cli::load::Matched;
use crate::cli::output::tell;
use crate::hints::Subject;
use crate::json::parse_stored;
use crate::problem::{Problem, Result};
use crate::review::{Review, Reviewed};
use crate::samples::{Sample, observe_successes, view};
use crate::source::read_with;
use crate::store::{JsonFile, write_all};
use crate::wrapper::{Wrapper, judge};

const VERSION: &str = "version";

/// Records the tool's schemas if the review lacks them, what the saved samples show, and the outcomes
/// of the samples inside it. A review with drift, a fault or an open decision is left alone.
pub fn in_review(file: &Path, mut matched: Matched, samples: &[Sample]) -> Result<Matched> {
    if judge(&matched.review, &matched.subject).is_err_and(|why| !why.is_only_by_samples()) {
        return Ok(matched);
    }
    let before = matched.review.clone();
    let Matched { review, subject } = &mut matched;
    *review = with_promise_of(samples, review, subject);
    *subject = view(review, subject, &[]);
    let wrapper = Wrapper::new(review, subject);
    let given = wrapper.made_up_input();
    for sample in &mut review.samples {
        sample.expect = wrapper.run(&given, &sample.result).run_outcome();
    }
    review
        .reviewed
        .get_or_insert_with(|| Reviewed::of(&subject.capability));
    if *review != before {
        let text = read_with(file, |text| edited(text, review))?;
        write_all(&[JsonFile::of_text(file.to_owned(), text)?])?;
        tell(format_args!("Updated {}.", file.display()));
    }
    Ok(matched)
}

/// The review, with the `seen` and `optional` that saving would write from these samples.
pub fn with_promise_of(samples: &[Sample], review: &Review, subject: &Subject) -> Review {
    let mut review = review.clone();
    if !samples.is_empty() && !review.unchanged {
        let mut subject = view(&review, subject, samples);
        observe_successes(&review, &mut subject, samples);
        review.record_promise(&subject);
    }
    review
}

/// Writes each key that would otherwise not be read as `accepted` has it. That includes what a
/// migration has changed, since the file is of today's format afterwards.
fn edited(text: &str, accepted: &Review) -> Result<String> {
    let mut written = parse_stored(text)?;
    let as_read = Review::from_json(written.clone())?;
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
    written[VERSION] = wanted[VERSION].clone();
    let unmigrated = Review::from_json(written)?.to_json();

    let root = CstRootNode::parse(text, &ParseOptions::default()).map_err(Problem::new)?;
    let keys = root.object_value_or_set();
    set(&keys, VERSION, &wanted[VERSION]);
    let names = [&wanted, &unmigrated]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(Map::keys);
    for name in names.filter(|name| wanted.get(name) != unmigrated.get(name)) {
        match wanted.get(name) {
            Some(value) => set(&keys, name, value),
            None => keys.get(name).into_iter().for_each(CstObjectProp::remove),
        }
    }
    Ok(root.to_string())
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
