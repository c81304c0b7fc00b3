//! wf's built-in nodes that wrappers use, and what each does.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::draft::{Binding, Call, Step, Write};
use crate::json::{equal, text_at, typed};
use crate::problem::{Result, problem};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Helper {
    Constant,
    ProjectFields,
    /// Keeps only the members that it renames.
    RenameFields,
    FilterItems,
    ExtractText,
    RuntimeError,
}

impl Helper {
    pub const ALL: [Self; 6] = [
        Self::Constant,
        Self::ProjectFields,
        Self::RenameFields,
        Self::FilterItems,
        Self::ExtractText,
        Self::RuntimeError,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Constant => "wf.std.constant",
            Self::ProjectFields => "wf.std.project_fields",
            Self::RenameFields => "wf.std.rename_fields",
            Self::FilterItems => "wf.std.filter_items",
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

    pub fn input_names(self) -> &'static [&'static str] {
        match self {
            Self::Constant => &["value"],
            Self::ProjectFields => &["mapping", "fields"],
            Self::RenameFields => &["mapping", "renames"],
            Self::FilterItems => &["items", "key", "value"],
            Self::ExtractText => &["content", "separator"],
            Self::RuntimeError => &["message", "details"],
        }
    }

    pub fn output_names(self) -> &'static [&'static str] {
        match self {
            Self::Constant => &["value"],
            Self::ProjectFields | Self::RenameFields => &["mapping"],
            Self::FilterItems => &["items"],
            Self::ExtractText => &["text"],
            Self::RuntimeError => &[],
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

    /// Its output for this input.
    pub fn call(self, input: Value) -> Result<Value> {
        match self {
            Self::Constant => typed(input).map(constant),
            Self::ProjectFields => typed(input).map(project_fields),
            Self::RenameFields => typed(input).map(rename_fields),
            Self::FilterItems => typed(input).map(filter_items),
            Self::ExtractText => typed(input).and_then(extract_text),
            Self::RuntimeError => {
                let message = text_at(&input, "message").unwrap_or("a message that is not text");
                Err(problem!("fails the run with: {message}"))
            }
        }
    }
}

#[derive(Deserialize)]
struct ConstantInput {
    value: Value,
}

fn constant(input: ConstantInput) -> Value {
    Map::from_iter([("value".to_owned(), input.value)]).into()
}

#[derive(Deserialize)]
struct ProjectInput {
    mapping: Map<String, Value>,
    fields: Vec<String>,
}

fn project_fields(input: ProjectInput) -> Value {
    let unchanged = input.fields.into_iter().map(|name| (name.clone(), name));
    rename_fields(RenameInput {
        mapping: input.mapping,
        renames: unchanged.collect(),
    })
}

#[derive(Deserialize)]
struct RenameInput {
    mapping: Map<String, Value>,
    renames: IndexMap<String, String>,
}

fn rename_fields(input: RenameInput) -> Value {
    let mut renamed = Map::new();
    for (old_name, new_name) in input.renames {
        if let Some(value) = input.mapping.get(&old_name) {
            renamed.insert(new_name, value.clone());
        }
    }
    json!({"mapping": renamed})
}

#[derive(Deserialize)]
struct FilterInput {
    items: Vec<Map<String, Value>>,
    key: String,
    value: Value,
}

fn filter_items(mut input: FilterInput) -> Value {
    let has_value = |item: &Map<String, Value>| {
        equal(item.get(&input.key).unwrap_or(&Value::Null), &input.value)
    };
    input.items.retain(has_value);
    json!({"items": input.items})
}

#[derive(Deserialize)]
struct ExtractInput {
    content: Vec<Map<String, Value>>,
    #[serde(default)]
    separator: String,
}

fn extract_text(input: ExtractInput) -> Result<Value> {
    let mut texts = Vec::new();
    for block in &input.content {
        let is_text = block.get("type").is_some_and(|kind| kind == "text");
        match block.get("text").filter(|_| is_text) {
            Some(Value::String(text)) => texts.push(text.as_str()),
            Some(_) => return Err(problem!("a text block's text is not a string")),
            None => {}
        }
    }
    Ok(json!({"text": texts.join(&input.separator)}))
}
