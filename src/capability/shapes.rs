//! Recognises the JSON shapes that one capability comes in.

use std::sync::Arc;

use heck::ToLowerCamelCase;
use serde_json::{Map, Value, json};

use super::foreign::not_a_capability;
use super::{
    ArtifactVersion, Capability, ERROR, Kind, OK, Provider, RAW_CONTENT, ToolName, Workspace,
};
use crate::json::{kind_of, take, text_at, typed};
use crate::problem::{Problem, Result, problem};
use crate::schema::with_plain_references;

pub(super) const MCP_TOOL: &str = "mcp_tool";

/// The key of what [`unreadable_entry`] makes.
const UNREADABLE: &str = "wrapwright/unreadable";

/// Stands in a list for an entry that is not sound JSON, and is reported when the list is read.
pub fn unreadable_entry(name: Value, why: &Problem) -> Value {
    json!({"name": name, UNREADABLE: why.cause_in_place()})
}

/// Reads one capability, in whichever shape it has.
pub fn read_one(value: Value) -> Result<Capability> {
    let has = |key| value.get(key).is_some();
    if let Some(why) = text_at(&value, UNREADABLE) {
        let name = text_at(&value, "name").unwrap_or_default();
        Err(problem!("is left out: {why}")
            .at(name)
            .next("Report this to the server's authors."))
    } else if has("workspace_id") {
        read_workspace(value)
    } else if has("inputSchema") || value["kind"] == MCP_TOOL {
        read_tool(value)
    } else if is_a_tool_in_snake_case(&value) {
        read_tool(in_camel_case(value))
    } else if has("input_schema") {
        read_node(value)
    } else {
        Err(not_a_capability(&value))
    }
}

/// Python's SDKs write a tool with the keys that wf has for a node. But a node declares its
/// outcomes, or at least has an output schema and nothing that only MCP knows.
fn is_a_tool_in_snake_case(value: &Value) -> bool {
    const KEYS_OF_MCP: [&str; 7] = [
        "key",
        "annotations",
        "icons",
        "meta",
        "_meta",
        "execution",
        "tags",
    ];
    let has = |key: &str| value.get(key).is_some();
    // FastMCP's own class of tool calls the input schema `parameters`.
    let has_input = has("input_schema") || has("parameters") && has("output_schema");
    let is_like_mcp = value["output_schema"].is_null() || KEYS_OF_MCP.into_iter().any(has);
    has_input && has("name") && !has("outcomes") && is_like_mcp
}

fn in_camel_case(mut tool: Value) -> Value {
    let input_key = if tool.get("input_schema").is_some() {
        "input_schema"
    } else {
        "parameters"
    };
    tool["inputSchema"] = take(&mut tool, input_key);
    tool["outputSchema"] = take(&mut tool, "output_schema");
    if let Value::Object(claims) = take(&mut tool, "annotations") {
        let made = claims.into_iter().filter(|(_, claim)| !claim.is_null());
        tool["annotations"] = made
            .map(|(name, claim)| (name.to_lower_camel_case(), claim))
            .collect();
    }
    tool
}

/// An MCP tool, as its server lists it or as `list --json` prints it.
fn read_tool(mut value: Value) -> Result<Capability> {
    let mut tool = read_common(&mut value)?;
    tool.kind = Kind::McpTool;
    tool.outcomes = vec![OK.into(), ERROR.into()];
    if let Some(source_id) = text_at(&value, "source_id") {
        if let Some(own_name) = tool.name.strip_prefix(&format!("{source_id}.")) {
            tool.name = own_name.to_owned();
        }
        tool.source_id = Some(source_id.to_owned());
    }
    if tool.output_schema.as_object().is_some_and(Map::is_empty) {
        tool.output_schema = RAW_CONTENT.clone();
    }
    Ok(tool)
}

/// A workflow node or a saved wrapper.
fn read_node(mut value: Value) -> Result<Capability> {
    let mut node = read_common(&mut value)?;
    node.outcomes =
        read_outcomes(take(&mut value, "outcomes")).map_err(|problem| problem.at(&node.name))?;
    node.kind = match ArtifactVersion::from_name(&node.name) {
        Some(saved) => Kind::SavedWrapper(saved),
        None => Kind::Node(provider_of(&mut value, &node)),
    };
    if !node.is_saved_wrapper() {
        let stated = text_at(&value, "source_id");
        node.source_id = ToolName::of_node(&node.name, stated)
            .source_id
            .map(str::to_owned);
    }
    Ok(node)
}

fn provider_of(value: &mut Value, node: &Capability) -> Provider {
    let stated: Option<Provider> = typed(take(value, "provider")).unwrap_or_default();
    match stated {
        Some(provider) => provider,
        // Only an MCP tool that declares no output is given this schema.
        None if node.has_raw_content_schema() && node.can_error() => Provider::Mcp,
        None => Provider::Unknown,
    }
}

/// What every shape has. The kind and the outcomes are left for the caller to set.
fn read_common(value: &mut Value) -> Result<Capability> {
    let name = read_name(value)?;
    let (input_key, output_key) = if value.get("inputSchema").is_some() {
        ("inputSchema", "outputSchema")
    } else {
        ("input_schema", "output_schema")
    };
    let description = match take(value, "description") {
        Value::String(text) => text,
        _ => String::new(),
    };
    let annotations = take(value, "annotations");
    Ok(Capability {
        description,
        input_schema: read_schema(value, input_key).map_err(|problem| problem.at(&name))?,
        output_schema: read_schema(value, output_key).map_err(|problem| problem.at(&name))?,
        name,
        outcomes: Vec::new(),
        kind: Kind::Node(Provider::Unknown),
        source_id: None,
        annotations: annotations.is_object().then(|| Box::new(annotations)),
        projected: value["projected"] == true,
        is_past_the_first_page: false,
        workspace: None,
    })
}

/// A saved artifact has an id and a version in place of a name.
fn read_name(value: &Value) -> Result<String> {
    let artifact = || {
        let saved = ArtifactVersion {
            artifact_id: text_at(value, "id")?.to_owned(),
            version: value["version"].as_u64()?,
        };
        Some(saved.name())
    };
    text_at(value, "name")
        .map(str::to_owned)
        .or_else(artifact)
        .filter(|name| !name.trim().is_empty())
        .ok_or_else(|| problem!("it has no name").next("Give it a \"name\" that is a string."))
}

fn read_schema(value: &mut Value, key: &str) -> Result<Arc<Value>> {
    match take(value, key) {
        Value::Null | Value::Bool(true) => Ok(Arc::new(json!({}))),
        schema @ Value::Object(_) => Ok(Arc::new(with_plain_references(schema))),
        other => Err(problem!(
            "{key} is {}, not a JSON Schema object",
            kind_of(&other)
        )),
    }
}

fn read_outcomes(listed: Value) -> Result<Vec<String>> {
    let names: Option<indexmap::IndexSet<String>> =
        typed(listed).map_err(|problem| problem.at("outcomes"))?;
    Ok(names.into_iter().flatten().collect())
}

/// A reply of `create_from_capability`, or of `get` with its draft.
fn read_workspace(mut value: Value) -> Result<Capability> {
    let workspace = Workspace::read(&mut value)?;
    let described = match value.get("wrapper_hints").filter(|hints| hints.is_object()) {
        Some(hints) => described_by_hints(hints),
        None => described_by_draft(&workspace)?,
    };
    let mut capability = read_node(described)?;
    // What the draft requires of its own output says nothing about what the capability sends.
    if let Some(keywords) = Arc::make_mut(&mut capability.output_schema).as_object_mut() {
        keywords.shift_remove("required");
    }
    capability.projected = true;
    capability.workspace = Some(Box::new(workspace));
    Ok(capability)
}

fn described_by_hints(hints: &Value) -> Value {
    json!({
        "name": hints["capability_name"],
        "input_schema": hints["input_schema"],
        "output_schema": hints["output_schema"],
        "outcomes": hints["declared_outcomes"],
    })
}

fn described_by_draft(workspace: &Workspace) -> Result<Value> {
    let draft = &workspace.draft;
    let routes = draft["routes"]["call"].as_object();
    let outcomes: Vec<&String> = routes.into_iter().flat_map(Map::keys).collect();
    Ok(json!({
        "name": workspace.capability_name()?,
        "input_schema": draft["input_schema"],
        "output_schema": draft["output_schema"],
        "outcomes": outcomes,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn artifacts_and_saved_wrappers_are_the_same_kind() {
        let artifact =
            read_one(json!({"id": "a.b", "version": 2, "kind": "wrapper", "input_schema": {}, "outcomes": ["done"]}))
                .unwrap();
        assert_eq!(artifact.name, "workflow.a.b.v2");
        assert_eq!(read_one(artifact.to_json()).unwrap(), artifact);
    }

    #[test]
    fn a_node_is_not_taken_for_an_mcp_tool_by_its_outcomes() {
        let node = |more: Value| {
            let mut described =
                json!({"name": "local.ops.book", "input_schema": {}, "outcomes": ["ok", "error"]});
            json_patch::merge(&mut described, &more);
            read_one(described).unwrap()
        };
        assert_eq!(node(json!({})).kind, Kind::Node(Provider::Unknown));
        let stated = node(json!({"provider": "code"}));
        assert_eq!(stated.kind, Kind::Node(Provider::Code));
        assert_eq!(read_one(stated.to_json()).unwrap(), stated);
        assert!(node(json!({"output_schema": **RAW_CONTENT})).kind.is_mcp());
    }

    #[test]
    fn a_tool_without_a_schema_is_known_as_a_wf_server_reports_it() {
        let schema =
            json!({"type": "object", "properties": {"content": {"type": "array"}}, "required": []});
        let node = json!({"name": "a.b.t", "outcomes": ["ok", "error"], "input_schema": {}, "output_schema": schema});
        assert!(read_one(node).unwrap().returns_raw_content());
        // From the tool itself, the same schema is a promise of structured content.
        let tool = json!({"name": "t", "inputSchema": {}, "outputSchema": schema});
        assert!(!read_one(tool).unwrap().returns_raw_content());
    }

    #[test]
    fn a_listed_tool_loads_again_unchanged() {
        let mut tool = read_one(
            json!({"name": "t", "inputSchema": {}, "annotations": {"readOnlyHint": true}}),
        )
        .unwrap();
        tool.source_id = Some("demo.personal".into());
        assert_eq!(tool.to_json()["name"], "demo.personal.t");
        assert_eq!(read_one(tool.to_json()).unwrap(), tool);
    }
}
