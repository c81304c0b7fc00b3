//! Gathers the wrapper's output from a result.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::Plan;
use super::evaluate::text_of;
use crate::plan::Reading;
use crate::review::{Extract, Output, RunsOn};
use crate::schema::{Field, FieldPath, WrongType};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Gathered {
    pub output: Map<String, Value>,
    /// How many items each `limit` left out, by the list's name. A list in a list is `outer.inner`.
    pub omitted: IndexMap<String, usize>,
    /// The first kept field that has the wrong type. It is left out of the output.
    pub wrong_type: Option<WrongType>,
}

/// An output, with what is the same for it in every item of the lists around it.
struct Picker<'a> {
    output: &'a Output,
    /// Its source from the top of the result.
    path: FieldPath,
    /// Its name, after those of the lists around it.
    label: String,
    /// The field whose type the value must have. None where any will do.
    field: Option<Field<'a>>,
    each: Option<Vec<Picker<'a>>>,
}

impl Plan {
    pub(super) fn gather(&self, reading: &Reading) -> Gathered {
        let mut gathered = Gathered::default();
        for output in &self.outputs {
            let picker = self.picker(output, output.source.clone(), output.name().to_owned());
            let found = reading.get(&output.source);
            if let Some(value) = found.and_then(|value| gathered.take(&picker, &value)) {
                gathered.output.insert(output.name().to_owned(), value);
            }
        }
        gathered
    }

    fn picker<'a>(&'a self, output: &'a Output, path: FieldPath, label: String) -> Picker<'a> {
        let inner = |kept: &'a Output| {
            self.picker(
                kept,
                path.items().join(&kept.source),
                format!("{label}.{}", kept.name()),
            )
        };
        Picker {
            each: output
                .each
                .as_ref()
                .map(|each| each.iter().map(inner).collect()),
            // wf has checked the whole result by its own rules before a wrapper sees it.
            field: self
                .subject
                .field(&path)
                .filter(|_| self.runs_on == RunsOn::Serve),
            output,
            path,
            label,
        }
    }
}

impl Gathered {
    /// What the output makes of the value at its source. None if it is left out.
    fn take(&mut self, picker: &Picker, value: &Value) -> Option<Value> {
        if let Some(Extract::Text) = picker.output.extract {
            return text_of(value).map(Value::from);
        }
        let Value::Array(items) = value else {
            return picker
                .each
                .is_none()
                .then(|| self.fitted(picker, value.clone()))?;
        };
        let items = self.first_items(picker, items);
        match &picker.each {
            Some(each) => Some(
                items
                    .iter()
                    .map(|item| self.fields_of(item, each))
                    .collect(),
            ),
            None => self.fitted(picker, items.into()),
        }
    }

    fn first_items<'v>(&mut self, picker: &Picker, items: &'v [Value]) -> &'v [Value] {
        let limit = picker.output.limit.unwrap_or(usize::MAX);
        let (kept, cut) = items.split_at(limit.min(items.len()));
        if !cut.is_empty() {
            *self.omitted.entry(picker.label.clone()).or_default() += cut.len();
        }
        kept
    }

    fn fields_of(&mut self, item: &Value, each: &[Picker]) -> Value {
        let mut fields = Map::new();
        for picker in each {
            let found = picker.output.source.find(item);
            if let Some(value) = found.and_then(|value| self.take(picker, value)) {
                fields.insert(picker.output.name().to_owned(), value);
            }
        }
        fields.into()
    }

    fn fitted(&mut self, picker: &Picker, mut value: Value) -> Option<Value> {
        let Some(field) = picker.field else {
            return Some(value);
        };
        if field.refuses_null(&value) {
            return None;
        }
        match field.fit(&mut value) {
            Ok(()) => Some(value),
            Err(wrong) => {
                self.wrong_type.get_or_insert(wrong.inside(&picker.path));
                None
            }
        }
    }
}
