//! A review that passes its tool on: it may shape the inputs, and leaves the results as they are.

use super::{Input, OnError, Review, WrapperKind};
use crate::hints::ToolAnalysis;

impl Review {
    /// A review that passes the tool on, with the name, description and inputs that this one has.
    pub fn as_passed_on(&self, analysis: &ToolAnalysis) -> Self {
        Self {
            kind: WrapperKind::PassedOn,
            hints: None,
            schema_location: self.schema_location.clone(),
            capability: self.capability.clone(),
            source_id: self.source_id.clone(),
            name: self.name.clone(),
            description: self.description.clone(),
            new_inputs: self.new_inputs.clone(),
            inputs: self.inputs.clone(),
            read_only: self.read_only,
            retry: self.retry,
            timeout_seconds: self.timeout_seconds,
            tool_description: self.tool_description.clone(),
            tool_annotations: self.tool_annotations.clone(),
            origin: self.origin.clone(),
            reviewed: self.reviewed.clone(),
            ..Self::new(analysis)
        }
    }

    /// The reverse of [`Self::as_passed_on`]: the tool's results are now to be decided on.
    pub fn as_wrapper(&self, kind: WrapperKind, analysis: &ToolAnalysis) -> Self {
        Self {
            kind,
            hints: Self::new(analysis).hints,
            ..self.clone()
        }
    }

    /// Whether it has nothing but values for inputs, as after one was given to all tools. That is
    /// no work which was begun and left.
    pub fn only_gives_values(&self) -> bool {
        let is_only_a_value = |input: &Input| {
            let is_relabelled = input
                .as_open()
                .is_some_and(|open| open.rename.is_some() || open.description.is_some());
            input.own_value().is_some() && !is_relabelled
        };
        let has_more = self.kind.is_passed_on()
            || self.key_about_results().is_some()
            || !self.rejected.is_empty()
            || self.name.is_some()
            || self.description.is_some();
        !has_more && !self.inputs.is_empty() && self.inputs.values().all(is_only_a_value)
    }

    /// The first key that decides something about results.
    pub fn key_about_results(&self) -> Option<&'static str> {
        let keys = [
            ("parse", self.parse.is_some()),
            ("pages", self.pages.is_some()),
            ("blocks", self.blocks.is_some()),
            ("describe_outcomes", self.describe_outcomes),
            ("rules", !self.rules.is_empty()),
            ("default_outcome", self.default_outcome.is_some()),
            ("failures", self.failures.is_some()),
            ("outputs", self.outputs.is_some()),
            ("dropped", !self.dropped.is_empty()),
            ("error_cases", !self.error_cases.is_empty()),
            ("on_error", self.on_error != OnError::default()),
        ];
        keys.into_iter()
            .find_map(|(key, is_set)| is_set.then_some(key))
    }
}
