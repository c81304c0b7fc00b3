//! `limit`: the first items of a list, or the first characters of a string. The answer says how many were left out.

use serde_json::Value;

use super::{Notes, OutputPlan, Shaped, Step};
use crate::problem::{Result, problem};
use crate::schema::JsonType;

pub struct Limit(pub usize);

impl Limit {
    /// What is kept, and how much is left out. None if nothing is.
    fn cut<'v>(&self, value: &Shaped<'v>) -> Option<(Shaped<'v>, usize)> {
        let excess = |length: usize| (length > self.0).then(|| length - self.0);
        match value {
            Shaped::Items(items) => {
                excess(items.len()).map(|excess| (Shaped::Items(items[..self.0].to_vec()), excess))
            }
            Shaped::Value(value) => match &**value {
                Value::Array(items) => {
                    excess(items.len()).map(|excess| (Shaped::owned(&items[..self.0]), excess))
                }
                Value::String(text) => {
                    let (end, _) = text.char_indices().nth(self.0)?;
                    Some((Shaped::owned(&text[..end]), text[end..].chars().count()))
                }
                _ => None,
            },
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
        value: Shaped<'v>,
        plan: &OutputPlan,
        notes: &mut Notes,
    ) -> Option<Shaped<'v>> {
        let Some((kept, left_out)) = self.cut(&value) else {
            return Some(value);
        };
        *notes.omitted.entry(plan.label.clone()).or_default() += left_out;
        Some(kept)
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
