//! An entry's inputs, its own and the tool's, and the values that are typed for them.

use serde_json::{Map, Value};

use super::CatalogEntry;
use crate::plan::InputPlan;
use crate::review::Concern;
use crate::schema::Field;

impl CatalogEntry {
    /// For after a choice that was checked against the schema as it is now.
    pub fn settle_input(&mut self, name: &str) {
        let concern = Concern::Input(name.to_owned());
        self.review
            .reopened
            .retain(|drift| drift.concern != concern);
    }

    /// A new input, or else the tool's.
    pub fn input_field(&self, name: &str) -> Option<Field<'_>> {
        let new = self
            .new_fields
            .as_ref()
            .and_then(|fields| fields.root().member(name));
        new.or(self.analysis.inputs.root().member(name))
    }

    /// A new input can have the name of the one that it builds, and the two then share a row.
    pub fn is_only_new(&self, name: &str) -> bool {
        self.review.new_inputs.contains_key(name)
            && self.analysis.inputs.root().member(name).is_none()
    }

    pub fn is_given_by_callers(&self, name: &str) -> bool {
        self.review.new_inputs.contains_key(name) || self.review.exposed(name).is_some()
    }

    /// What is typed into the form of arguments, by the names that callers use.
    pub fn typed_input(&self, inputs: &InputPlan) -> Map<String, Value> {
        let mut input = inputs.input_for(&self.arguments);
        input.retain(|name, _| !self.review.new_inputs.contains_key(name));
        let typed = self.new_values.clone().into_iter();
        input.extend(typed.filter(|(name, _)| self.review.new_inputs.contains_key(name)));
        input
    }

    /// What is typed for one input.
    pub fn typed_value(&self, name: &str) -> Option<&Value> {
        match self.review.new_inputs.contains_key(name) {
            true => self.new_values.get(name),
            false => self.arguments.get(name),
        }
    }

    /// With None, the input is left out.
    pub fn set_typed_value(&mut self, name: &str, value: Option<Value>) {
        let values = match self.review.new_inputs.contains_key(name) {
            true => &mut self.new_values,
            false => &mut self.arguments,
        };
        match value {
            Some(value) => values.insert(name.to_owned(), value),
            None => values.shift_remove(name),
        };
    }
}
