//! What a call returned: an MCP result, or the result of wf's `capabilities.call`.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::listing::unwrap_rpc;
use super::parse::ParseCache;
use super::{CONTENT, Capability, ERROR, Parse, Parsed};
use crate::json::{json_size, kind_of, take, text_at};
use crate::parse::ParseError;
use crate::problem::{Problem, Result, problem};
use crate::schema::{FieldPath, Start};

/// A result, with its text and its parsed data kept once they have been worked out.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub struct ToolResult {
    body: ResultBody,
    /// The results of the calls that followed, if a wrapper fetched page after page.
    pub later_pages: Vec<ToolResult>,
    text: OnceLock<Option<Value>>,
    pub(super) parses: ParseCache,
}

/// A result as it was sent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ResultBody {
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

impl From<ResultBody> for ToolResult {
    fn from(body: ResultBody) -> Self {
        Self {
            body,
            later_pages: Vec::new(),
            text: OnceLock::new(),
            parses: ParseCache::default(),
        }
    }
}

impl PartialEq for ToolResult {
    fn eq(&self, other: &Self) -> bool {
        self.body == other.body && self.later_pages == other.later_pages
    }
}

impl Eq for ToolResult {}

impl ToolResult {
    pub fn body(&self) -> &ResultBody {
        &self.body
    }

    /// What was worked out from the body is forgotten, since it may change.
    pub fn body_mut(&mut self) -> &mut ResultBody {
        self.text.take();
        self.parses = ParseCache::default();
        &mut self.body
    }

    /// This result, and then any later pages.
    pub fn pages(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.later_pages)
    }

    /// The blocks of all pages that are no text: images, audio, files and links.
    pub fn media(&self) -> impl Iterator<Item = &Value> {
        self.pages()
            .flat_map(Self::blocks)
            .filter(|block| block["type"] != "text")
    }

    /// The texts of all pages that are meant only for the person. They are no part of [`Self::text`].
    pub fn texts_for_the_person(&self) -> impl Iterator<Item = &Value> {
        let blocks = self.pages().flat_map(Self::blocks);
        blocks.filter(|block| is_text_for_the_person(block))
    }

    /// How many bytes of all its pages a client reads.
    pub fn size(&self) -> usize {
        self.pages().map(Self::size_of_page).sum()
    }

    /// A tool that sends a structured result usually repeats it as text, so only the larger counts.
    pub fn size_of_page(&self) -> usize {
        let words = self
            .text()
            .map_or(0, str::len)
            .max(self.structured().map_or(0, json_size));
        let media = self.blocks().iter().filter(|block| block["type"] != "text");
        words + media.map(json_size).sum::<usize>()
    }

    /// A successful result with one text block.
    pub fn success_text(text: &str) -> Self {
        Self::from(ResultBody::Mcp {
            content: vec![text_block(text)],
            structured: None,
            is_error: false,
        })
    }

    /// An error that carries nothing but one text block.
    pub fn error_text(text: &str) -> Self {
        Self::from(ResultBody::Mcp {
            content: vec![text_block(text)],
            structured: None,
            is_error: true,
        })
    }

    /// What a server answered to `tools/call`.
    pub fn from_mcp_result(result: Value) -> Result<Self> {
        if !result.is_object() {
            return Err(wrong("the result", &result, "an object"));
        }
        read_mcp_result(result)
    }

    /// Which of the capability's outcomes the call had.
    pub fn outcome<'a>(&'a self, capability: &'a Capability) -> &'a str {
        match &self.body {
            ResultBody::Mcp { is_error: true, .. } => ERROR,
            ResultBody::Wf { outcome, .. } if !self.hides_outcome(capability) => outcome,
            _ => capability.main_outcome(),
        }
    }

    /// Whether this is a saved wrapper's result, with the run's status in place of its outcome.
    pub fn hides_outcome(&self, capability: &Capability) -> bool {
        let ResultBody::Wf { outcome, .. } = &self.body else {
            return false;
        };
        outcome == "completed"
            && capability.is_saved_wrapper()
            && !capability.outcomes.contains(outcome)
    }

    /// The content blocks. A result of wf has them only if the tool sent nothing structured.
    pub fn blocks(&self) -> &[Value] {
        match &self.body {
            ResultBody::Mcp { content, .. } => content,
            ResultBody::Wf { output, .. } => output[CONTENT].as_array().map_or(&[], Vec::as_slice),
        }
    }

    pub fn blocks_for_the_caller(&self) -> impl Iterator<Item = &Value> {
        let blocks = self.blocks().iter();
        blocks.filter(|block| !is_text_for_the_person(block))
    }

    pub fn structured(&self) -> Option<&Value> {
        match &self.body {
            ResultBody::Mcp { structured, .. } => structured.as_ref(),
            ResultBody::Wf { output, .. } => Some(output),
        }
    }

    /// The text blocks, joined with newlines, as a JSON string. None if there are none.
    pub fn text_value(&self) -> Option<&Value> {
        let join = || joined_text(self.blocks_for_the_caller()).map(Value::from);
        self.text.get_or_init(join).as_ref()
    }

    pub fn text(&self) -> Option<&str> {
        self.text_value()?.as_str()
    }

    /// The value at a path that starts at the text or at the structured result. Where that has no
    /// `content`, the path `output.content` leads to the blocks.
    pub fn value_at(&self, source: &FieldPath) -> Option<Cow<'_, Value>> {
        let found = match source.start() {
            Start::Text => self.text_value(),
            _ => self
                .structured()
                .and_then(|structured| source.find(structured)),
        };
        let blocks = || {
            (source.top_level_name() == Some(CONTENT))
                .then(|| Cow::Owned(self.blocks_for_the_caller().cloned().collect()))
        };
        found.map(Cow::Borrowed).or_else(blocks)
    }

    pub fn string_at(&self, source: &FieldPath) -> Option<&str> {
        match source.start() {
            Start::Text => self.text(),
            _ => source.find(self.structured()?)?.as_str(),
        }
    }

    /// What `parse` makes of it. The work is done once for each `parse`.
    pub fn parsed_text(&self, parse: &Parse) -> Parsed {
        let read = || parse.read(self.value_at(&parse.source).as_deref());
        self.parses.get_or_read(parse, read)
    }

    /// The data alone.
    pub fn parsed(&self, parse: &Parse) -> Result<Arc<Value>, ParseError> {
        Ok(self.parsed_text(parse)?.data)
    }

    /// Its text, or else its structured result as JSON.
    pub fn own_words(&self) -> Option<Cow<'_, str>> {
        let as_json = || {
            self.structured()
                .map(|data| crate::json::compact(data).into())
        };
        self.text().map(Cow::Borrowed).or_else(as_json)
    }

    /// The objects and lists that text blocks spell out, where no structured content says the same.
    pub fn json_in_text(&self) -> Vec<Value> {
        if matches!(
            self.body,
            ResultBody::Mcp {
                structured: Some(_),
                ..
            }
        ) {
            return Vec::new();
        }
        self.blocks()
            .iter()
            .filter_map(|block| crate::json::parse(text_at(block, "text")?).ok())
            .filter(|value| value.is_object() || value.is_array())
            .collect()
    }
}

fn wrong(place: &str, value: &Value, expected: &str) -> Problem {
    problem!("is {}, not {expected}", kind_of(value))
        .at(place)
        .next("Correct the sample.")
}

fn text_block(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

impl TryFrom<Value> for ToolResult {
    type Error = Problem;

    fn try_from(value: Value) -> Result<Self> {
        let value = unwrap_rpc(value)?;
        let has = |key| value.get(key).is_some();
        if value["outcome"].is_string() && has("output") {
            return read_wf_result(value);
        }
        if has("content") || has("structuredContent") || has("structured_content") {
            return read_mcp_result(value);
        }
        let kind = kind_of(&value);
        Err(problem!("this is {kind}, but neither an MCP result nor the result of a wf call").next(
            r#"Write {"structuredContent": {…}}, {"content": […]} or {"outcome": …, "output": {…}}."#,
        ))
    }
}

fn read_wf_result(mut value: Value) -> Result<ToolResult> {
    let output = take(&mut value, "output");
    if !output.is_object() {
        return Err(match text_at(&value["diagnostics"][0], "message") {
            Some(said) => problem!("the call failed inside wf: {said}"),
            None => wrong("output", &output, "an object"),
        });
    }
    let outcome = text_at(&value, "outcome").unwrap_or_default().to_owned();
    Ok(ResultBody::Wf { outcome, output }.into())
}

fn read_mcp_result(mut value: Value) -> Result<ToolResult> {
    let content = match take(&mut value, "content") {
        Value::Null => Vec::new(),
        Value::Array(blocks) => blocks,
        // Anthropic's API allows a string here, and its transcripts are a good source of samples.
        Value::String(text) if value["type"] == "tool_result" => vec![text_block(&text)],
        other => return Err(wrong("content", &other, "a list of blocks")),
    };
    for (position, block) in content.iter().enumerate() {
        let key = if block["type"] == "text" {
            "text"
        } else {
            "type"
        };
        if !block[key].is_string() {
            let place = format!("content[{position}].{key}");
            return Err(wrong(&place, &block[key], "a string"));
        }
    }
    let error_key = spelling_in(&value, "isError", "is_error");
    let is_error = match &value[error_key] {
        Value::Null => false,
        Value::Bool(flag) => *flag,
        other => return Err(wrong(error_key, other, "true or false")),
    };
    let structured_key = spelling_in(&value, "structuredContent", "structured_content");
    let structured = Some(take(&mut value, structured_key)).filter(|value| !value.is_null());
    Ok(ToolResult::from(ResultBody::Mcp {
        content,
        structured,
        is_error,
    }))
}

/// Python's SDKs save a result with the names of their own fields.
fn spelling_in(result: &Value, in_mcp: &'static str, in_python: &'static str) -> &'static str {
    if result.get(in_mcp).is_some() {
        in_mcp
    } else {
        in_python
    }
}

impl From<ToolResult> for Value {
    fn from(result: ToolResult) -> Self {
        match result.body {
            ResultBody::Wf { outcome, output } => json!({"outcome": outcome, "output": output}),
            ResultBody::Mcp {
                content,
                structured: None,
                is_error,
            } => json!({"content": content, "isError": is_error}),
            ResultBody::Mcp {
                content,
                structured,
                is_error,
            } => {
                json!({"content": content, "structuredContent": structured, "isError": is_error})
            }
        }
    }
}

fn is_text_for_the_person(block: &Value) -> bool {
    let audience = block["annotations"]["audience"].as_array();
    block["type"] == "text" && audience.is_some_and(|all| *all == ["user"])
}

/// The text blocks among `blocks`, joined with newlines. None if there are none.
pub fn joined_text<'a>(blocks: impl IntoIterator<Item = &'a Value>) -> Option<String> {
    let texts: Vec<&str> = blocks
        .into_iter()
        .filter(|block| block["type"] == "text")
        .filter_map(|block| text_at(block, "text"))
        .collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}
