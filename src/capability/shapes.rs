//! Recognises the JSON shapes that capabilities come in.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Capability, ERROR, Kind, OK, RAW_CONTENT, Workspace};
use crate::json::{brief, kind_of, take, text_at, typed};
use crate::problem::{Problem, Result, problem};

pub const MAX_CAPABILITIES: usize = 50_000;
pub(super) const MCP_TOOL: &str = "mcp_tool";

pub fn too_many() -> Problem {
    problem!("more capabilities than the limit of 50,000").next("Split the source.")
}

/// What a document holds: its capabilities, and a problem for each entry that is none.
#[derive(Default)]
pub struct Found {
    pub capabilities: Vec<Capability>,
    pub problems: Vec<Problem>,
}

impl Found {
    /// Adds one capability or many. `place` says where the value stands in its file.
    pub fn add(&mut self, value: Value, place: &str) {
        let mut value = match unwrap_rpc(value) {
            Ok(value) => value,
            Err(problem) => return self.problems.push(problem.at(place)),
        };
        let list_key = ["tools", "capabilities"]
            .into_iter()
            .find(|key| value[key].is_array() && value.get("name").is_none());
        match list_key.map(|key| take(&mut value, key)).unwrap_or(value) {
            Value::Array(entries) => {
                let key = list_key.unwrap_or_default();
                let separator = if place.is_empty() || key.is_empty() {
                    ""
                } else {
                    ": "
                };
                for (n, entry) in entries.into_iter().enumerate() {
                    if self.is_full() {
                        return;
                    }
                    self.add(entry, &format!("{place}{separator}{key}[{n}]"));
                }
            }
            one => match read_one(one) {
                Ok(capability) => self.capabilities.push(capability),
                Err(problem) => self.problems.push(problem.at(place)),
            },
        }
    }

    pub fn is_full(&self) -> bool {
        self.capabilities.len() + self.problems.len() > MAX_CAPABILITIES
    }
}

/// The result inside a JSON-RPC reply. An error reply is a problem; anything else passes.
pub fn unwrap_rpc(mut value: Value) -> Result<Value> {
    let is_envelope = value.as_object().is_some_and(|members| {
        members.contains_key("jsonrpc")
            || members
                .keys()
                .all(|key| ["id", "result", "error", "rpc_error"].contains(&key.as_str()))
    });
    if !is_envelope {
        return Ok(value);
    }
    if let Some(error) = ["error", "rpc_error"]
        .into_iter()
        .map(|key| &value[key])
        .find(|error| !error.is_null())
    {
        let said = text_at(&error["data"], "message")
            .or(text_at(error, "message"))
            .map_or_else(|| brief(error), str::to_owned);
        return Err(problem!("this is an error reply: {said}")
            .next("Repeat the request and save a successful reply."));
    }
    Ok(value.get_mut("result").map(Value::take).unwrap_or(value))
}

pub fn read_one(mut value: Value) -> Result<Capability> {
    let has = |key| value.get(key).is_some();
    if has("workspace_id") {
        return workspace(value);
    }
    let is_tool = has("inputSchema") || value["kind"] == MCP_TOOL;
    if !is_tool && !has("input_schema") {
        return Err(not_a_capability(&value));
    }
    let (name, kind) = match (
        text_at(&value, "name"),
        text_at(&value, "id"),
        value["version"].as_u64(),
    ) {
        (Some(name), ..) if !name.trim().is_empty() => (
            name.to_owned(),
            if is_tool {
                Kind::McpTool
            } else {
                kind_named(name)
            },
        ),
        (None, Some(id), Some(version)) => (
            format!("workflow.{id}.v{version}"),
            Kind::Saved {
                artifact_id: id.to_owned(),
                version,
            },
        ),
        _ => return Err(problem!("it has no name").next("Give it a \"name\" that is a string.")),
    };
    let (input_key, output_key) = if has("inputSchema") {
        ("inputSchema", "outputSchema")
    } else {
        ("input_schema", "output_schema")
    };
    let source_id = text_at(&value, "source_id")
        .filter(|_| is_tool)
        .map(str::to_owned);
    let mut capability = Capability {
        name: source_id
            .as_ref()
            .and_then(|id| name.strip_prefix(id)?.strip_prefix('.'))
            .unwrap_or(&name)
            .to_owned(),
        description: match take(&mut value, "description") {
            Value::String(text) => text,
            _ => String::new(),
        },
        input_schema: schema(&mut value, input_key).map_err(|problem| problem.at(&name))?,
        output_schema: schema(&mut value, output_key).map_err(|problem| problem.at(&name))?,
        outcomes: if is_tool {
            vec![OK.into(), ERROR.into()]
        } else {
            outcomes(take(&mut value, "outcomes")).map_err(|problem| problem.at(&name))?
        },
        kind,
        source_id,
        annotations: Some(take(&mut value, "annotations"))
            .filter(Value::is_object)
            .map(Box::new),
        projected: value["projected"] == true,
        workspace: None,
    };
    if is_tool
        && capability
            .output_schema
            .as_object()
            .is_some_and(|keywords| keywords.is_empty())
    {
        capability.output_schema = RAW_CONTENT.clone();
    }
    Ok(capability)
}

fn kind_named(name: &str) -> Kind {
    let saved = || {
        let (artifact_id, version) = name.strip_prefix("workflow.")?.rsplit_once(".v")?;
        Some(Kind::Saved {
            artifact_id: artifact_id.to_owned(),
            version: version.parse().ok()?,
        })
    };
    saved().unwrap_or(Kind::Node)
}

fn schema(value: &mut Value, key: &str) -> Result<Arc<Value>> {
    match take(value, key) {
        Value::Null | Value::Bool(true) => Ok(Arc::new(json!({}))),
        schema @ Value::Object(_) => Ok(Arc::new(schema)),
        other => Err(problem!(
            "{key} is {}, not a JSON Schema object",
            kind_of(&other)
        )),
    }
}

fn outcomes(listed: Value) -> Result<Vec<String>> {
    let names: Option<indexmap::IndexSet<String>> =
        typed(listed).map_err(|problem| problem.at("outcomes"))?;
    Ok(names.into_iter().flatten().collect())
}

fn not_a_capability(value: &Value) -> Problem {
    let has = |key| value.get(key).is_some();
    let expected =
        "Give an MCP tool or tools/list reply, or a wf capability, workspace or artifact.";
    match text_at(value, "name") {
        _ if has("capability") && has("version") => {
            problem!("this is a review, not a capability").next("Pass it with --review.")
        }
        Some(name) if has("input_fields") || has("output_fields") || has("outcomes") => {
            problem!("{name} is a summary without schemas")
                .next("Save `wf cap inspect NAME`, or use --wf URL.")
        }
        Some(name) => problem!("{name} has no inputSchema or input_schema").next(expected),

        None if has("mcpServers") || has("servers") => {
            problem!("this is a server configuration, not a capability")
                .next("Use --server NAME --config FILE.")
        }
        None => problem!("this is {}, but not a capability", kind_of(value)).next(expected),
    }
}

/// A reply of `create_from_capability`, or of `get` with its draft.
fn workspace(mut value: Value) -> Result<Capability> {
    let (workspace, mut hints) = (
        Workspace::read(&mut value)?,
        take(&mut value, "wrapper_hints"),
    );
    let described = if hints.is_object() {
        let [name, input, output, outcomes] = [
            "capability_name",
            "input_schema",
            "output_schema",
            "declared_outcomes",
        ]
        .map(|key| take(&mut hints, key));
        json!({"name": name, "input_schema": input, "output_schema": output, "outcomes": outcomes})
    } else {
        let draft = &workspace.draft;
        let routed = draft["routes"]["call"]
            .as_object()
            .into_iter()
            .flat_map(|routes| routes.keys());
        let name = workspace.capability_name()?;
        json!({"name": name, "input_schema": draft["input_schema"], "output_schema": draft["output_schema"], "outcomes": routed.collect::<Vec<_>>()})
    };
    let mut capability = read_one(described)?;
    if let Some(keywords) = Arc::make_mut(&mut capability.output_schema).as_object_mut() {
        keywords.shift_remove("required");
    }
    Ok(Capability {
        projected: true,
        workspace: Some(Box::new(workspace)),
        ..capability
    })
}

impl Workspace {
    /// Takes the draft out of a reply that describes a workspace.
    pub fn read(reply: &mut Value) -> Result<Self> {
        match (
            take(reply, "draft"),
            text_at(reply, "workspace_id"),
            reply["revision"].as_u64(),
        ) {
            (draft @ Value::Object(_), Some(id), Some(revision)) => Ok(Self {
                id: id.to_owned(),
                revision,
                draft,
            }),
            _ => Err(problem!("this workspace lacks its id, revision or draft")
                .next("Save `wf draft inspect ID --include-draft`.")),
        }
    }

    /// The capability that the draft's `call` step uses.
    pub fn capability_name(&self) -> Result<String> {
        let call = &self.draft["steps"]["call"];
        let saved = &call["subgraph"]["workflow"];
        match (text_at(call, "use"), text_at(saved, "artifact_id")) {
            (Some(name), _) => Ok(name.to_owned()),
            (None, Some(id)) => Ok(format!("workflow.{id}.v{}", saved["version"])),
            (None, None) => Err(problem!(
                "the draft in workspace {} has no step `call` to wrap",
                self.id
            )
            .next("Open the capability itself.")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(value: Value) -> Found {
        let mut found = Found::default();
        found.add(value, "");
        found
    }

    #[test]
    fn one_bad_entry_costs_only_itself() {
        let tools = json!([{"name": "a", "inputSchema": {}}, {"name": "b", "inputSchema": 3}, 7, {"name": "c", "inputSchema": {}}]);
        let found = found(json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": tools}}));
        assert_eq!(
            found
                .capabilities
                .iter()
                .map(|c| c.name.as_str())
                .collect::<Vec<_>>(),
            ["a", "c"]
        );
        assert_eq!(
            found.problems[0].to_string(),
            "tools[1]: b: inputSchema is a number, not a JSON Schema object"
        );
        assert!(
            found.problems[1]
                .to_string()
                .starts_with("tools[2]: this is a number")
        );
        assert!(found.capabilities[0].returns_raw_content());
    }

    #[test]
    fn artifacts_and_saved_wrappers_are_the_same_kind() {
        let artifact =
            read_one(json!({"id": "a.b", "version": 2, "kind": "wrapper", "input_schema": {}, "outcomes": ["done"]}))
                .unwrap();
        assert_eq!(artifact.name, "workflow.a.b.v2");
        assert_eq!(read_one(artifact.to_json()).unwrap(), artifact);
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
