//! What a review does with the tool's inputs.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::Review;
use crate::building::ArgumentTemplate;
use crate::json::{brief, typed};
use crate::problem::{Result, problem};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// Always sent with this value. No caller can change it.
    Pin(Value),
    /// Never sent.
    Hide,
    #[serde(untagged)]
    Built(ArgumentTemplate),
    #[serde(untagged)]
    Open(OpenInput),
}

/// An input that callers can give.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenInput {
    /// The name under which callers give it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rename: Option<String>,
    /// What is sent when the caller gives none.
    #[serde(
        default,
        deserialize_with = "even_null",
        skip_serializing_if = "Option::is_none"
    )]
    pub default: Option<Value>,
    /// What callers are told of it, in place of the tool's own words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

fn even_null<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(source).map(Some)
}

impl Input {
    pub fn as_open(&self) -> Option<&OpenInput> {
        match self {
            Self::Open(open) => Some(open),
            Self::Pin(_) | Self::Hide | Self::Built(_) => None,
        }
    }

    /// The value that is sent when the caller gives none: a pin or a default.
    pub fn own_value(&self) -> Option<&Value> {
        match self {
            Self::Pin(value) => Some(value),
            Self::Open(open) => open.default.as_ref(),
            Self::Hide | Self::Built(_) => None,
        }
    }

    fn from_json(written: Value) -> Result<Self> {
        match written {
            Value::Object(keys) => match keys.get("pin") {
                None if keys.contains_key("template") => typed(keys.into()).map(Self::Built),
                None => typed(keys.into()).map(Self::Open),
                Some(value) if keys.len() == 1 => Ok(Self::Pin(value.clone())),
                Some(_) => Err(problem!("callers never see a pinned input, so it takes no other key").next("Keep only \"pin\".")),
            },
            _ if written == "hide" => Ok(Self::Hide),
            other => Err(problem!("{} says nothing about an input", brief(&other))
                .next(r#"Write "hide", {"pin": …}, {"template": …}, or an object with rename, default or description."#)),
        }
    }
}

/// A derived reader would only say that no form fits.
impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Self::from_json(Value::deserialize(source)?).map_err(serde::de::Error::custom)
    }
}

impl Review {
    /// The inputs that are built from new ones, by the tool's names.
    pub fn templates(&self) -> impl Iterator<Item = (&String, &ArgumentTemplate)> {
        self.inputs.iter().filter_map(|(name, input)| match input {
            Input::Built(template) => Some((name, template)),
            _ => None,
        })
    }

    /// The tool's input that is built with this new one.
    pub fn built_with(&self, new_input: &str) -> Option<&String> {
        let mut templates = self.templates();
        templates.find_map(|(name, template)| {
            template
                .fields()
                .any(|field| field == new_input)
                .then_some(name)
        })
    }

    /// With None, it reaches the tool as it is given. New inputs that are then unused go.
    pub fn shape_input(&mut self, name: &str, shaping: Option<Input>) {
        self.inputs.remove(name);
        self.inputs
            .extend(shaping.map(|shaping| (name.to_owned(), shaping)));
        let mut new_inputs = std::mem::take(&mut self.new_inputs);
        new_inputs.retain(|new, _| self.built_with(new).is_some());
        self.new_inputs = new_inputs;
    }

    /// The name under which a caller gives this input, unless it is pinned, hidden or built.
    pub fn exposed<'a>(&'a self, input: &'a str) -> Option<&'a str> {
        match self.inputs.get(input) {
            None => Some(input),
            Some(shaping) => Some(shaping.as_open()?.rename.as_deref().unwrap_or(input)),
        }
    }

    /// What is said of an input that callers can give. Of any other input, nothing is.
    pub fn open_input(&self, input: &str) -> OpenInput {
        self.inputs
            .get(input)
            .and_then(Input::as_open)
            .cloned()
            .unwrap_or_default()
    }
}
