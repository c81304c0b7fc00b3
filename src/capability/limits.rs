//! The limits of wf that a capability is exposed to and that no wrapper can mend.

use std::collections::HashSet;

use serde_json::Value;

use super::{Capability, Reply};
use crate::schema::{Fields, JsonType, Misfit, required, validate_part, validate_schema};
use crate::text::some_of;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Limit {
    /// Top-level names that start with an underscore.
    PrivateNames(Vec<String>),
    InvalidSchema(Misfit),
    NotAnObject,
    /// Optional top-level fields that cannot take what wf fills in.
    AbsentFields(Vec<String>),
    TextError,
    NoSchema,
}

impl Capability {
    /// Whether an error that carries only text gets as far as the wrapper's routes.
    pub fn survives_text_error(&self, fields: &Fields) -> bool {
        self.hand_over(fields, &Reply::text("error", true)).is_ok()
    }

    /// `fields` are the output's.
    pub fn limits(&self, fields: &Fields) -> Vec<Limit> {
        if !self.is_mcp() {
            return Vec::new();
        }
        let [inputs, outputs] = [&self.input_schema, &self.output_schema]
            .map(|schema| schema["properties"].as_object());
        let private: Vec<_> = inputs
            .into_iter()
            .chain(outputs)
            .flat_map(|members| members.keys())
            .filter(|name| name.starts_with('_'))
            .cloned()
            .collect();
        let needed: HashSet<&str> = required(&self.output_schema).collect();
        let breaks = |(name, schema): &(&String, &Value)| {
            !needed.contains(name.as_str())
                && validate_part(&self.output_schema, schema, &schema["default"]).is_err()
        };
        // A projection does not say which fields are optional.
        let knows_optional = !self.projected && !self.returns_raw_content();
        let absent: Vec<_> = outputs
            .filter(|_| knows_optional)
            .into_iter()
            .flatten()
            .filter(breaks)
            .map(|(name, _)| name.clone())
            .collect();
        [
            [&self.input_schema, &self.output_schema]
                .into_iter()
                .find_map(|schema| validate_schema(schema).err())
                .map(Limit::InvalidSchema),
            (!private.is_empty()).then_some(Limit::PrivateNames(private)),
            (!fields.root().node.types.has(JsonType::Object)).then_some(Limit::NotAnObject),
            (!absent.is_empty()).then_some(Limit::AbsentFields(absent)),
            (!self.survives_text_error(fields)).then_some(Limit::TextError),
            self.returns_raw_content().then_some(Limit::NoSchema),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

impl Limit {
    pub fn title(&self) -> String {
        match self {
            Self::PrivateNames(names) => format!("wf cannot load the field {}", some_of(names, 1)),
            Self::InvalidSchema(_) => "wf refuses its invalid schema".to_owned(),
            Self::NotAnObject => "Every run fails: not an object".to_owned(),
            Self::AbsentFields(names) => format!("Fails without {}", some_of(names, 2)),
            Self::TextError => "Fails on a text-only error".to_owned(),
            Self::NoSchema => "Fails on structured content".to_owned(),
        }
    }

    pub fn explanation(&self) -> String {
        match self {
            Self::PrivateNames(names) => format!(
                "wf cannot read a server's tools while one has a top-level field that starts with an underscore: {}. The server must rename it.",
                some_of(names, 8)
            ),
            Self::InvalidSchema(misfit) => {
                format!("wf refuses a tool whose schema is not valid JSON Schema, as this one is not: {misfit}.")
            }
            Self::NotAnObject => {
                "wf takes only an object as a result, and this output schema describes something else.".to_owned()
            }
            Self::AbsentFields(names) => format!(
                "When a result leaves out the optional {}, wf fills in a default or null that the field's schema refuses, and the run fails. \
                 The server must always send it, or allow null by its type.",
                some_of(names, 8)
            ),
            Self::TextError => "wf checks even error results against the output schema. An error that carries only text fails the run \
                                before any route, so the error outcome is reached only with structured content that fits."
                .to_owned(),
            Self::NoSchema => "This tool declares no output schema. If it sends structured content all the same, the run fails. \
                               wf also cannot route on JSON inside a text block."
                .to_owned(),
        }
    }
}
