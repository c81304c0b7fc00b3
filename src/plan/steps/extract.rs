//! `"extract": "text"`: the text of a list of content blocks.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::{Findings, OutputPlan, Step};
use crate::capability::joined_text;
use crate::problem::{Result, problem};

pub struct ExtractText;

impl Step for ExtractText {
    fn check(&self, plan: &OutputPlan) -> Result<()> {
        let why = if plan.output.each.is_some() {
            "is trimmed as a list, so its text cannot be extracted"
        } else if plan
            .analysis
            .is_some_and(|analysis| !analysis.can_hold_blocks(&plan.path))
        {
            "is not a list of content blocks"
        } else {
            return Ok(());
        };
        Err(problem!("{} {why}", plan.path.source()).next("Remove \"extract\"."))
    }

    fn apply<'v>(
        &self,
        value: Cow<'v, Value>,
        _: &OutputPlan,
        _: &mut Findings,
    ) -> Option<Cow<'v, Value>> {
        Some(Cow::Owned(text_of(&value)?.into()))
    }

    fn keeps_the_type(&self) -> bool {
        false
    }

    fn schema(&self, _: &OutputPlan) -> Option<Value> {
        Some(json!({"type": "string"}))
    }

    fn runs_on_wf(&self) -> bool {
        true
    }

    fn describe(&self) -> String {
        "as text".to_owned()
    }
}

/// A string itself, or the text of a list of content blocks.
pub fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Array(blocks) => Some(joined_text(blocks).unwrap_or_default()),
        _ => None,
    }
}
