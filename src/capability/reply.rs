//! What a call gave back: an MCP result, or wf's reply to `capabilities.call`.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::shapes::unwrap_rpc;
use crate::json::{kind_of, take, text_at};
use crate::problem::{Problem, Result, problem};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum Reply {
    Mcp {
        content: Vec<Value>,
        structured: Option<Value>,
        is_error: bool,
    },
    Wf {
        outcome: String,
        output: Value,
    },
}

impl Reply {
    pub fn text(text: &str, is_error: bool) -> Self {
        Self::Mcp {
            content: vec![json!({"type": "text", "text": text})],
            structured: None,
            is_error,
        }
    }

    pub fn structured(&self) -> Option<&Value> {
        match self {
            Self::Mcp { structured, .. } => structured.as_ref(),
            Self::Wf { output, .. } => Some(output),
        }
    }

    /// The objects and lists that text blocks spell out, where no structured content says the same.
    pub fn json_in_text(&self) -> Vec<Value> {
        let blocks = match self {
            Self::Mcp {
                structured: Some(_),
                ..
            } => return Vec::new(),
            Self::Mcp { content, .. } => &content[..],
            Self::Wf { output, .. } => output[super::CONTENT]
                .as_array()
                .map_or(&[][..], Vec::as_slice),
        };
        let parsed = blocks
            .iter()
            .filter_map(|block| crate::json::parse(text_at(block, "text")?).ok());
        parsed
            .filter(|value| value.is_object() || value.is_array())
            .collect()
    }
}

fn wrong(place: &str, value: &Value, expected: &str) -> Problem {
    problem!("is {}, not {expected}", kind_of(value))
        .at(place)
        .next("Correct the sample.")
}

impl TryFrom<Value> for Reply {
    type Error = Problem;

    fn try_from(value: Value) -> Result<Self> {
        let mut value = unwrap_rpc(value)?;
        if let (Some(outcome), Some(output)) = (text_at(&value, "outcome"), value.get("output")) {
            return match (output, text_at(&value["diagnostics"][0], "message")) {
                (Value::Object(_), _) => Ok(Self::Wf {
                    outcome: outcome.to_owned(),
                    output: take(&mut value, "output"),
                }),
                (_, Some(said)) => Err(problem!("the call failed inside wf: {said}")),
                (other, None) => Err(wrong("output", other, "an object")),
            };
        }
        if ["content", "structuredContent"]
            .iter()
            .all(|key| value.get(key).is_none())
        {
            let cause = problem!(
                "this is {}, but neither an MCP result nor a wf call reply",
                kind_of(&value)
            );
            return Err(
                cause.next(r#"Write {"structuredContent": {…}}, {"content": […]} or {"outcome": …, "output": {…}}."#)
            );
        }
        let content = match take(&mut value, "content") {
            Value::Null => Vec::new(),
            Value::Array(blocks) => blocks,
            other => return Err(wrong("content", &other, "a list of blocks")),
        };
        for (n, block) in content.iter().enumerate() {
            let key = if block["type"] == "text" {
                "text"
            } else {
                "type"
            };
            if !block[key].is_string() {
                return Err(wrong(
                    &format!("content[{n}].{key}"),
                    &block[key],
                    "a string",
                ));
            }
        }
        let is_error = match &value["isError"] {
            Value::Null => false,
            Value::Bool(flag) => *flag,
            other => return Err(wrong("isError", other, "true or false")),
        };
        let structured =
            Some(take(&mut value, "structuredContent")).filter(|value| !value.is_null());
        Ok(Self::Mcp {
            content,
            structured,
            is_error,
        })
    }
}

impl From<Reply> for Value {
    fn from(reply: Reply) -> Self {
        match reply {
            Reply::Wf { outcome, output } => json!({"outcome": outcome, "output": output}),
            Reply::Mcp {
                content,
                structured: None,
                is_error,
            } => json!({"content": content, "isError": is_error}),
            Reply::Mcp {
                content,
                structured,
                is_error,
            } => {
                json!({"content": content, "structuredContent": structured, "isError": is_error})
            }
        }
    }
}
