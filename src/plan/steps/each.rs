//! `each`: some of the fields of each item of a list.

use serde_json::{Map, Value, json};

use super::{Notes, OutputPlan, Shaped, Step, object_schema};
use crate::hints::Subject;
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
        subject: Option<&'a Subject>,
        fields: &'a [Output],
        list: &FieldPath,
        label: &str,
    ) -> Self {
        let plan = |field: &'a Output| {
            let path = list.items().join(&field.source);
            OutputPlan::at(subject, field, path, format!("{label}.{}", field.name()))
        };
        Self {
            fields: fields.iter().map(plan).collect(),
        }
    }

    fn fields_of(&self, item: &Value, list: &FieldPath, notes: &mut Notes) -> Value {
        let is_inside_item = |field: &OutputPlan| field.output.source.depth() > 0;
        if !item.is_object() && self.fields.iter().all(is_inside_item) {
            note_unless_null(item, list.items(), JsonType::Object, notes);
        }
        let mut object = Map::with_capacity(self.fields.len());
        for field in &self.fields {
            if let Some(found) = field.output.source.find(item) {
                field.add_to(&mut object, found, notes);
            }
        }
        object.into()
    }
}

/// To pick nothing from a value of another type would lose it without a word.
fn note_unless_null(value: &Value, at: FieldPath, expected: JsonType, notes: &mut Notes) {
    if !value.is_null() {
        notes
            .unexpected
            .get_or_insert(Unexpected::WrongType(WrongType {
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
        value: Shaped<'v>,
        plan: &OutputPlan,
        notes: &mut Notes,
    ) -> Option<Shaped<'v>> {
        let pick = |item| self.fields_of(item, &plan.path, notes);
        let picked: Value = match &value {
            Shaped::Items(items) => items.iter().copied().map(pick).collect(),
            Shaped::Value(value) => match value.as_array() {
                Some(items) => items.iter().map(pick).collect(),
                None => {
                    note_unless_null(value, plan.path.clone(), JsonType::Array, notes);
                    return None;
                }
            },
        };
        Some(Shaped::owned(picked))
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
