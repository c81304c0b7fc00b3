//! wf's built-in nodes that wrappers use, and what each does.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::draft::{Binding, Call, Step, Write};
use crate::json::{text_at, typed};
use crate::problem::{Result, problem};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Helper {
    Constant,
    ProjectFields,
    /// Keeps only the members that it renames.
    RenameFields,
    ExtractText,
    RuntimeError,
}

impl Helper {
    pub const ALL: [Self; 5] = [
        Self::Constant,
        Self::ProjectFields,
        Self::RenameFields,
        Self::ExtractText,
        Self::RuntimeError,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Constant => "wf.std.constant",
            Self::ProjectFields => "wf.std.project_fields",
            Self::RenameFields => "wf.std.rename_fields",
            Self::ExtractText => "wf.recipes.extract_text_content",
            Self::RuntimeError => "wf.std.runtime_error",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|helper| helper.name() == name)
    }

    pub fn of(step: &Step) -> Option<Self> {
        match step {
            Step::Call(call) => Self::named(&call.capability),
            _ => None,
        }
    }

    /// The names of its inputs and of its outputs.
    pub fn signature(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Constant => (&["value"], &["value"]),
            Self::ProjectFields => (&["mapping", "fields"], &["mapping"]),
            Self::RenameFields => (&["mapping", "renames"], &["mapping"]),
            Self::ExtractText => (&["content", "separator"], &["text"]),
            Self::RuntimeError => (&["message", "details"], &[]),
        }
    }

    pub fn step(self, input: Vec<Binding>, output: Vec<Write>) -> Step {
        Step::Call(Call {
            capability: self.name().to_owned(),
            input,
            output,
            desc: None,
            retry: None,
            timeout_seconds: None,
        })
    }

    pub fn call(self, input: Value) -> Result<Value> {
        #[derive(Deserialize)]
        struct Constant {
            value: Value,
        }
        #[derive(Deserialize)]
        struct Project {
            mapping: Map<String, Value>,
            fields: Vec<String>,
        }
        #[derive(Deserialize)]
        struct Rename {
            mapping: Map<String, Value>,
            renames: indexmap::IndexMap<String, String>,
        }
        #[derive(Deserialize)]
        struct Extract {
            content: Vec<Map<String, Value>>,
            #[serde(default)]
            separator: String,
        }
        let renamed = |mapping: Map<String, Value>, pairs: Vec<(String, String)>| json!({"mapping": pairs.into_iter().filter_map(|(from, to)| Some((to, mapping.get(&from)?.clone()))).collect::<Map<_, _>>()});
        match self {
            Self::Constant => typed(input)
                .map(|Constant { value }| Map::from_iter([("value".to_owned(), value)]).into()),
            Self::ProjectFields => typed(input).map(|Project { mapping, fields }| {
                renamed(
                    mapping,
                    fields
                        .into_iter()
                        .map(|name| (name.clone(), name))
                        .collect(),
                )
            }),
            Self::RenameFields => typed(input)
                .map(|Rename { mapping, renames }| renamed(mapping, renames.into_iter().collect())),
            Self::ExtractText => {
                let Extract { content, separator } = typed(input)?;
                let blocks = content
                    .iter()
                    .filter(|block| block.get("type").is_some_and(|kind| kind == "text"));
                let texts: Option<Vec<&str>> = blocks
                    .filter_map(|block| block.get("text"))
                    .map(Value::as_str)
                    .collect();
                Ok(
                    json!({"text": texts.ok_or(problem!("a text block's text is not a string"))?.join(&separator)}),
                )
            }
            Self::RuntimeError => Err(problem!(
                "fails the run with: {}",
                text_at(&input, "message").unwrap_or("a message that is not text")
            )),
        }
    }
}
