//! A tool's entry in `tools/list`, as a client gets it.

use rmcp::model::Tool as ListedTool;
use serde_json::Value;

use crate::json::typed;

/// Whether a call of the tool must be a task, which `serve` does not pass on.
pub fn needs_tasks(entry: &Value) -> bool {
    entry["execution"]["taskSupport"] == "required"
}

/// The resources in which a client shows the tool to a person, by the keys of MCP Apps and of ChatGPT.
pub fn views_of(tool: &ListedTool) -> impl Iterator<Item = &str> {
    let members = tool.meta.iter().flat_map(|meta| meta.iter());
    members.filter_map(|(key, value)| match key.as_str() {
        "ui" => value["resourceUri"].as_str(),
        "ui/resourceUri" | "openai/outputTemplate" => value.as_str(),
        _ => None,
    })
}

/// Adds what a server tells the client and not the model. Unlike the description, this is not
/// reviewed: if a server starts to ask for a person's approval, that must hold at once.
pub fn add_from_the_server(tool: &mut ListedTool, entry: &Value) {
    // A client refuses a whole list over one member of the wrong type.
    tool.title = typed(entry["title"].clone()).ok();
    tool.icons = typed(entry["icons"].clone()).ok();
    tool.meta = typed(entry["_meta"].clone()).ok();
    keep_the_more_careful_hints(tool, &entry["annotations"]);
}

/// Clients skip the approval of a tool that claims to be harmless. A reviewed claim of that kind
/// holds only while the server still makes it.
fn keep_the_more_careful_hints(tool: &mut ListedTool, now: &Value) {
    let mut hints = tool.annotations.clone().unwrap_or_default();
    for (name, hint, harmless) in [
        ("readOnlyHint", &mut hints.read_only_hint, true),
        ("destructiveHint", &mut hints.destructive_hint, false),
        ("idempotentHint", &mut hints.idempotent_hint, true),
        ("openWorldHint", &mut hints.open_world_hint, false),
    ] {
        match now[name].as_bool() {
            Some(claim) if claim == harmless => {}
            None if *hint != Some(harmless) => {}
            more_careful => *hint = more_careful,
        }
    }
    if tool.annotations.is_some() || hints != Default::default() {
        tool.annotations = Some(hints);
    }
}
