//! `limit`: the first items of a list. The answer says how many were left out.

use std::borrow::Cow;

use serde_json::Value;

use super::{Notes, OutputPlan, Step};
use crate::problem::{Result, problem};
use crate::schema::JsonType;
use crate::text::count;

pub struct Limit(pub usize);

impl Step for Limit {
    fn check(&self, plan: &OutputPlan) -> Result<()> {
        if plan.subject.types_at(&plan.path).has(JsonType::Array) {
            return Ok(());
        }
        Err(problem!("{} is not a list", plan.path.source()).next("Remove \"limit\"."))
    }

    fn apply<'v>(
        &self,
        value: Cow<'v, Value>,
        plan: &OutputPlan,
        notes: &mut Notes,
    ) -> Option<Cow<'v, Value>> {
        let Some(items) = value.as_array().filter(|items| items.len() > self.0) else {
            return Some(value);
        };
        let (kept, cut) = items.split_at(self.0);
        *notes.omitted.entry(plan.label.clone()).or_default() += cut.len();
        Some(Cow::Owned(kept.into()))
    }

    fn keeps_the_type(&self) -> bool {
        true
    }

    fn runs_on_wf(&self) -> bool {
        false
    }

    fn describe(&self) -> String {
        format!("up to {}", count(self.0, "item"))
    }
}
