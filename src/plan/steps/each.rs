//! `each`: some of the fields of each item of a list.

use std::borrow::Cow;

use serde_json::{Map, Value, json};

use super::{Findings, OutputPlan, Step, object_schema};
use crate::hints::ToolAnalysis;
use crate::plan::Unexpected;
use crate::problem::{Result, problem};
use crate::review::Output;
use crate::schema::{FieldPath, JsonType, WrongType};
use crate::text::some_of;

const FIELDS_NAMED: usize = 6;

pub struct Each<'a> {
    fields: Vec<OutputPlan<'a>>,
}

impl<'a> Each<'a> {
    pub fn new(
        analysis: Option<&'a ToolAnalysis>,
        fields: &'a [Output],
        list: &FieldPath,
        label: &str,
    ) -> Self {
        let plan = |field: &'a Output| {
            let path = list.items().join(&field.source);
            OutputPlan::at(analysis, field, path, format!("{label}.{}", field.name()))
        };
        Self {
            fields: fields.iter().map(plan).collect(),
        }
    }

    /// Whether the items have fields, and none that is picked.
    fn finds_nothing_in(&self, items: &[Value]) -> bool {
        let has_fields = |item: &Value| item.as_object().is_some_and(|members| !members.is_empty());
        let is_found = |field: &OutputPlan| {
            items
                .iter()
                .any(|item| field.output.source.find(item).is_some())
        };
        items.iter().any(has_fields) && !self.fields.iter().any(is_found)
    }

    fn fields_of(&self, item: &Value, list: &FieldPath, findings: &mut Findings) -> Value {
        let is_inside_item = |field: &OutputPlan| field.output.source.depth() > 0;
        if !item.is_object() && self.fields.iter().all(is_inside_item) {
            refuse_unless_null(item, list.items(), JsonType::Object, findings);
        }
        let mut object = Map::with_capacity(self.fields.len());
        for field in &self.fields {
            if let Some(found) = field.output.source.find(item) {
                field.add_to(&mut object, found, findings);
            }
        }
        object.into()
    }
}

/// To pick nothing from a value of another type would lose it without a word.
fn refuse_unless_null(value: &Value, at: FieldPath, expected: JsonType, findings: &mut Findings) {
    if !value.is_null() {
        findings.add_fault(Unexpected::WrongType(WrongType {
            at,
            found: JsonType::of(value),
            allowed: expected.into(),
        }));
    }
}

impl Step for Each<'_> {
    fn check(&self, plan: &OutputPlan) -> Result<()> {
        if self.fields.is_empty() {
            return Err(
                problem!("\"each\" names no field, so every item would be empty")
                    .next("List the fields to keep, or remove it."),
            );
        }
        if !plan.types.has(JsonType::Array) {
            return Err(problem!("{} is not a list", plan.path.source()).next("Remove \"each\"."));
        }
        for (position, field) in self.fields.iter().enumerate() {
            field
                .check()
                .map_err(|problem| problem.at(format_args!("each[{position}]")))?;
        }
        Ok(())
    }

    fn apply<'v>(
        &self,
        value: Cow<'v, Value>,
        plan: &OutputPlan,
        findings: &mut Findings,
    ) -> Option<Cow<'v, Value>> {
        let Some(items) = value.as_array() else {
            refuse_unless_null(&value, plan.path.clone(), JsonType::Array, findings);
            return None;
        };
        // The items of a computed list are at no path of the result, so they can only be judged here.
        if plan.analysis.is_none() && self.finds_nothing_in(items) {
            let paths = self.fields.iter().map(|field| field.path.clone());
            findings.add_gap(Unexpected::NothingKept(paths.collect()));
        }
        let pick = |item| self.fields_of(item, &plan.path, findings);
        Some(Cow::Owned(items.iter().map(pick).collect()))
    }

    fn keeps_the_type(&self) -> bool {
        false
    }

    fn schema(&self, plan: &OutputPlan) -> Option<Value> {
        let mut schema = json!({"type": "array"});
        if let Some(description) = plan
            .field
            .and_then(|field| field.node.description.as_deref())
        {
            schema["description"] = description.into();
        }
        schema["items"] = object_schema(&self.fields);
        Some(schema)
    }

    fn runs_on_wf(&self) -> bool {
        false
    }

    fn describe(&self) -> String {
        let names = self.fields.iter().map(|field| field.output.name());
        format!("each with {}", some_of(names, FIELDS_NAMED))
    }
}
