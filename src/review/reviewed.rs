//! What a review records of its capability.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::capability::Capability;
use crate::schema::with_plain_references;

/// The capability as it was when the person decided.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reviewed {
    /// The outcomes that it declared.
    pub outcomes: Vec<String>,
    /// The JSON Schema of its arguments.
    #[serde(deserialize_with = "as_a_source_gives_it")]
    pub input_schema: Arc<Value>,
    /// The JSON Schema of its result.
    #[serde(deserialize_with = "as_a_source_gives_it")]
    pub output_schema: Arc<Value>,
}

/// The first release recorded a schema with its references unresolved, which must not pass for drift.
fn as_a_source_gives_it<'de, D: Deserializer<'de>>(file: D) -> Result<Arc<Value>, D::Error> {
    Ok(Arc::new(with_plain_references(Value::deserialize(file)?)))
}

/// What a server says about a tool, beside its schemas.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolClaims {
    pub description: String,
    pub annotations: Option<Box<Value>>,
}

impl ToolClaims {
    pub fn of(capability: &Capability) -> Self {
        Self {
            description: capability.description.clone(),
            annotations: capability.annotations.clone(),
        }
    }
}

impl Reviewed {
    pub fn of(capability: &Capability) -> Self {
        Self {
            outcomes: capability.outcomes.clone(),
            input_schema: capability.input_schema.clone(),
            output_schema: capability.output_schema.clone(),
        }
    }

    /// The capability with these schemas in place of its own.
    pub fn restored(&self, capability: &Capability) -> Capability {
        Capability {
            outcomes: self.outcomes.clone(),
            input_schema: self.input_schema.clone(),
            output_schema: self.output_schema.clone(),
            ..capability.clone()
        }
    }
}
