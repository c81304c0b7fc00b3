//! Turns what an earlier release stored into today's types, as it is read. No other code knows that
//! there were older formats.

mod format_1;
mod review;
mod work;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::capability::ToolResult;
use crate::json::typed;
use crate::problem::Result;
use crate::review::{FORMAT, Review, keys_and_format};
use crate::samples::{Expected, Sample};

pub use work::upgrade_work;

/// What a review file holds.
pub struct StoredReview {
    pub review: Review,
    /// They belong with those of the samples file, and move there when the review is written again.
    pub samples: Vec<Sample>,
}

impl StoredReview {
    /// Any key may stand in a file of any format, so keys are migrated whatever the file's format
    /// is. What a format meant by leaving something out is migrated for that format only.
    pub fn from_json(file: Value) -> Result<Self> {
        let (mut keys, format) = keys_and_format(file)?;
        let samples = take_samples(&mut keys)?;
        let has_first_hints = review::list_the_hints(&mut keys, format);
        if format == 1 {
            format_1::type_the_drift(&mut keys)?;
        }
        if format < FORMAT {
            review::know_server_by_label(&mut keys);
        }
        let mut review = Review::from_keys(keys)?;
        if has_first_hints {
            format_1::keep_the_order_of_outcomes(&mut review);
        }
        review::record_fields_of(&samples, &mut review);
        if format < FORMAT {
            review::forget_unused_fields(&mut review);
            review::catch_error_sentences(&mut review);
        }
        Ok(Self { review, samples })
    }
}

/// Formats 1 and 2 kept samples inside the review.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct InlineSample {
    name: String,
    expect: InlineOutcome,
    result: ToolResult,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum InlineOutcome {
    Outcome(String),
    Fails,
}

fn take_samples(keys: &mut Map<String, Value>) -> Result<Vec<Sample>> {
    let Some(inline) = keys.shift_remove("samples") else {
        return Ok(Vec::new());
    };
    let inline: Vec<InlineSample> = typed(inline).map_err(|problem| problem.at("samples"))?;
    let sample = |inline: InlineSample| Sample {
        expected: Some(match inline.expect {
            InlineOutcome::Outcome(outcome) => Expected::named(&outcome),
            InlineOutcome::Fails => Expected::Fails,
        }),
        ..Sample::new(inline.name, inline.result)
    };
    Ok(inline.into_iter().map(sample).collect())
}
