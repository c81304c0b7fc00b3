//! What can be wrapped, what tells one such thing from another, and the JSON shapes it comes in.

mod calls;
mod foreign;
mod kind;
mod list_pages;
mod listing;
mod name;
mod origin;
mod paging;
mod parse;
mod result;
mod shapes;
mod usage;
mod workspace;

use std::sync::{Arc, LazyLock};

pub use calls::{LATER_PAGES, MASK, RecordedCall, is_masked};
pub use kind::{ArtifactVersion, Kind, Provider};
pub use list_pages::ListPages;
pub use listing::{Found, MAX_CAPABILITIES, too_many, unwrap_rpc};
pub use name::{
    Likeness, Prefix, ToolName, WrittenName, answers_to, matches_several, nearest_to_typed,
    no_such_capability, pick, prefix_of,
};
pub use origin::{Address, Origin, OriginStamp, ServerAddress, Tool};
pub use paging::{PageStep, Paging};
pub use parse::{Parse, Parsed};
pub use result::{ResultBody, ToolResult, joined_text};
use serde_json::{Value, json};
pub use shapes::{read_one, unreadable_entry};
pub use usage::{Usage, UsageByTool};
pub use workspace::Workspace;

pub const OK: &str = "ok";
pub const ERROR: &str = "error";
/// The field that holds the blocks of a result that has no structured content.
pub const CONTENT: &str = "content";

/// The output schema of a tool that declares none.
static RAW_CONTENT: LazyLock<Arc<Value>> = LazyLock::new(|| {
    Arc::new(json!({"type": "object", "properties": {CONTENT: {"type": "array"}}}))
});

/// The same as a wf server reports it, for it adds `required` to every schema.
static RAW_CONTENT_FROM_WF: LazyLock<Value> = LazyLock::new(|| {
    let mut schema = Value::clone(&RAW_CONTENT);
    schema["required"] = json!([]);
    schema
});

#[derive(Debug, Clone, PartialEq)]
pub struct Capability {
    /// As the source gives it. An MCP tool's name has no source id in front.
    pub name: String,
    pub description: String,
    pub input_schema: Arc<Value>,
    pub output_schema: Arc<Value>,
    pub outcomes: Vec<String>,
    pub kind: Kind,
    /// The wf source that serves it, where known.
    pub source_id: Option<String>,
    /// An MCP server's claims about the tool, such as `readOnlyHint`.
    pub annotations: Option<Box<Value>>,
    /// The schemas are wf's projection, which loses `required` and raw `content`.
    pub projected: bool,
    /// Whether its server lists it on a later page than the first.
    pub is_past_the_first_page: bool,
    pub workspace: Option<Box<Workspace>>,
}

impl Capability {
    /// The name that wf knows it by. An MCP tool has one only with a source id.
    pub fn wf_name(&self, source_id: Option<&str>) -> Option<String> {
        match self.kind {
            Kind::McpTool => source_id
                .or(self.source_id.as_deref())
                .map(|id| format!("{id}.{}", self.name)),
            _ => Some(self.name.clone()),
        }
    }

    /// The wf name if there is one, else the tool's own.
    pub fn full_name(&self, source_id: Option<&str>) -> String {
        self.wf_name(source_id).unwrap_or_else(|| self.name.clone())
    }

    /// The outcome that rules apply to.
    pub fn main_outcome(&self) -> &str {
        self.outcomes
            .iter()
            .find(|outcome| *outcome != ERROR)
            .map_or(OK, String::as_str)
    }

    /// The outcomes that a call can have. With none declared, that is `ok`.
    pub fn call_outcomes(&self) -> Vec<&str> {
        if self.outcomes.is_empty() {
            vec![OK]
        } else {
            self.outcomes.iter().map(String::as_str).collect()
        }
    }

    pub fn can_error(&self) -> bool {
        self.outcomes.iter().any(|outcome| outcome == ERROR)
    }

    pub fn claims_to_be_read_only(&self) -> bool {
        self.annotations
            .as_ref()
            .is_some_and(|claims| claims["readOnlyHint"] == true)
    }

    pub fn is_saved_wrapper(&self) -> bool {
        matches!(self.kind, Kind::SavedWrapper(_))
    }

    /// Whether its only output is a list of content blocks.
    pub fn returns_raw_content(&self) -> bool {
        self.kind.is_mcp() && self.has_raw_content_schema()
    }

    fn has_raw_content_schema(&self) -> bool {
        let is_from_wf = matches!(self.kind, Kind::Node(_));
        self.output_schema == *RAW_CONTENT
            || is_from_wf && *self.output_schema == *RAW_CONTENT_FROM_WF
    }

    /// The form that `list --json` prints. It loads again as a source.
    pub fn to_json(&self) -> Value {
        let mut json = self.identity_json();
        json["input_schema"] = Value::clone(&self.input_schema);
        json["output_schema"] = Value::clone(&self.output_schema);
        json["outcomes"] = self.outcomes.clone().into();
        json
    }

    /// The same, without the schemas and outcomes.
    pub fn identity_json(&self) -> Value {
        let mut json = json!({"name": self.full_name(None), "description": self.description});
        if self.kind == Kind::McpTool {
            json["kind"] = shapes::MCP_TOOL.into();
        }
        if self.kind == Kind::McpTool || self.source_id.is_some() {
            json["source_id"] = self.source_id.clone().into();
        }
        if let Kind::Node(provider @ (Provider::Mcp | Provider::Code)) = self.kind {
            json["provider"] = crate::json::to_value(provider);
        }
        if let Some(annotations) = &self.annotations {
            json["annotations"] = Value::clone(annotations);
        }
        if self.projected {
            json["projected"] = true.into();
        }
        json
    }
}
