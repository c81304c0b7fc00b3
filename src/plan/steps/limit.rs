//! `limit`: the first items of a list, or the first characters of a string. The answer says how many were left out.

use std::borrow::Cow;

use serde_json::Value;

use super::{Findings, OutputPlan, Step};
use crate::problem::{Result, problem};
use crate::schema::JsonType;

pub struct Limit(pub usize);

impl Limit {
    /// What is kept, and how much is left out. None if nothing is.
    fn cut(&self, value: &Value) -> Option<(Value, usize)> {
        match value {
            Value::Array(items) if items.len() > self.0 => {
                Some((items[..self.0].into(), items.len() - self.0))
            }
            Value::String(text) => {
                let (end, _) = text.char_indices().nth(self.0)?;
                Some((text[..end].into(), text[end..].chars().count()))
            }
            _ => None,
        }
    }
}

impl Step for Limit {
    fn check(&self, plan: &OutputPlan) -> Result<()> {
        if plan.types.has(JsonType::Array) || plan.types.has(JsonType::String) {
            return Ok(());
        }
        Err(problem!("{} is not a list or a string", plan.path.source()).next("Remove \"limit\"."))
    }

    fn apply<'v>(
        &self,
        value: Cow<'v, Value>,
        plan: &OutputPlan,
        findings: &mut Findings,
    ) -> Option<Cow<'v, Value>> {
        let Some((kept, left_out)) = self.cut(&value) else {
            return Some(value);
        };
        *findings.omitted.entry(plan.label.clone()).or_default() += left_out;
        Some(Cow::Owned(kept))
    }

    fn keeps_the_type(&self) -> bool {
        true
    }

    fn runs_on_wf(&self) -> bool {
        false
    }

    fn describe(&self) -> String {
        format!("cut after the first {}", self.0)
    }
}
