//! A tool's entry in `tools/list`, as a client gets it.

use rmcp::model::{
    CustomResult, JsonRpcMessage, ListToolsResult, ServerJsonRpcMessage, ServerResult,
    Tool as ListedTool,
};
use serde_json::Value;

use crate::json::{to_value, typed};
use crate::problem::Result;

/// rmcp's type for a tool has no `execution`, which only revision 2025-11-25 knows. So that member
/// waits in `_meta` under this key, and [`with_execution`] moves it out as the list is sent.
const EXECUTION_KEY: &str = "wrapwright/execution";

/// The entry as the server lists it now.
pub fn as_the_server_has_it(entry: &Value) -> Result<ListedTool> {
    let mut tool = typed(entry.clone())?;
    keep_execution(&mut tool, entry);
    Ok(tool)
}

/// Adds what a server tells the client and not the model. Unlike the description, this is not
/// reviewed: if a server starts to ask for a person's approval, that must hold at once.
pub fn add_from_the_server(tool: &mut ListedTool, entry: &Value) {
    // A client refuses a whole list over one member of the wrong type.
    tool.title = typed(entry["title"].clone()).ok();
    tool.icons = typed(entry["icons"].clone()).ok();
    tool.meta = typed(entry["_meta"].clone()).ok();
    keep_execution(tool, entry);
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

fn keep_execution(tool: &mut ListedTool, entry: &Value) {
    if entry["execution"].is_object() {
        let meta = tool.meta.get_or_insert_default();
        meta.insert(EXECUTION_KEY.to_owned(), entry["execution"].clone());
    }
}

pub fn take_execution(tool: &mut ListedTool) -> Option<Value> {
    let execution = tool.meta.as_mut()?.shift_remove(EXECUTION_KEY)?;
    tool.meta.take_if(|meta| meta.is_empty());
    Some(execution)
}

/// The message to send in place of this one, if it is a list in which a tool has `execution`.
pub fn with_execution(message: &ServerJsonRpcMessage) -> Option<ServerJsonRpcMessage> {
    let JsonRpcMessage::Response(response) = message else {
        return None;
    };
    let ServerResult::ListToolsResult(list) = &response.result else {
        return None;
    };
    let mut metas = list.tools.iter().filter_map(|tool| tool.meta.as_ref());
    metas.find(|meta| meta.contains_key(EXECUTION_KEY))?;
    let result = ServerResult::CustomResult(CustomResult(list_as_json(list.clone())));
    Some(JsonRpcMessage::response(result, response.id.clone()))
}

fn list_as_json(mut list: ListToolsResult) -> Value {
    let executions: Vec<_> = list.tools.iter_mut().map(take_execution).collect();
    let mut json = to_value(list);
    let entries = json["tools"].as_array_mut().into_iter().flatten();
    for (entry, execution) in entries.zip(executions) {
        if let Some(execution) = execution {
            entry["execution"] = execution;
        }
    }
    json
}
