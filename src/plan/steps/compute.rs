//! `jq`: what an expression makes of the value.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::{Findings, OutputPlan, Step};
use crate::jq::{Expression, ListEffect};
use crate::json::to_value;
use crate::plan::unexpected::{JqPlace, Unexpected};
use crate::problem::Result;
use crate::review::Output;
use crate::schema::{JsonType, Types};

pub struct Compute<'a>(pub &'a Expression);

/// Samples prove little, so null is always allowed.
fn promised(types: Types) -> Types {
    types | JsonType::Null.into()
}

/// The type that the value or one of its items has against the review's word, and the one expected.
fn misfit(value: &Value, output: &Output) -> Option<(JsonType, Types)> {
    let against = |value: &Value, types: Option<Types>| {
        types
            .filter(|types| !promised(*types).admits(value))
            .map(|types| (JsonType::of(value), types))
    };
    let mut items = value.as_array().into_iter().flatten();
    against(value, output.computed_type)
        .or_else(|| items.find_map(|item| against(item, output.item_type)))
}

impl Step for Compute<'_> {
    /// The expression was checked when it was read.
    fn check(&self, _: &OutputPlan) -> Result<()> {
        Ok(())
    }

    fn apply<'v>(
        &self,
        value: Cow<'v, Value>,
        plan: &OutputPlan,
        findings: &mut Findings,
    ) -> Option<Cow<'v, Value>> {
        let label = || plan.label.clone();
        let unexpected = match self.0.run(&value).transpose()? {
            Ok(computed) => match misfit(&computed, plan.output) {
                None => return Some(Cow::Owned(computed)),
                Some((found, allowed)) => Unexpected::WrongComputedType {
                    label: label(),
                    found,
                    allowed,
                },
            },
            Err(fault) => Unexpected::Jq(JqPlace::Output(label()), fault),
        };
        findings.add_fault(unexpected);
        None
    }

    fn keeps_the_type(&self) -> bool {
        self.0.effect() != ListEffect::Computes
    }

    fn schema(&self, plan: &OutputPlan) -> Option<Value> {
        let of_types = |types: Option<Types>| match types.map(promised) {
            None | Some(Types::ANY) => json!({}),
            Some(types) => json!({"type": to_value(types)}),
        };
        let mut schema = of_types(plan.output.computed_type);
        if plan.output.item_type.is_some() {
            schema["items"] = of_types(plan.output.item_type);
        }
        (!self.keeps_the_type()).then_some(schema)
    }

    fn runs_on_wf(&self) -> bool {
        false
    }

    fn describe(&self) -> String {
        format!("through `{}`", self.0)
    }
}
