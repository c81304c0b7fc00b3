//! A stand-in for wf's JSON-RPC server, with the habits that a client must be careful of.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

use crate::http::{Response, serve};
use crate::support::{plain, scaffold};

#[derive(Default)]
pub struct State {
    /// MCP tools, served as `demo.x.<name>`.
    pub tools: Vec<Value>,
    pub workspaces: BTreeMap<String, (u64, Value)>,
    pub artifacts: Vec<(String, u64)>,
    /// What is known of the artifacts that were saved from a workspace.
    pub described: BTreeMap<(String, u64), Value>,
    pub deployments: BTreeMap<String, Value>,
    pub calls: Vec<String>,
    /// The request line and the headers of each call.
    pub heads: Vec<String>,
    /// Names that are listed besides the tools, and cannot be inspected.
    pub other_names: Vec<&'static str>,
    /// Methods that take effect, and whose reply is then lost.
    pub loses: Vec<&'static str>,
    pub diagnostics: Vec<Value>,
    /// Someone else writes just before the next patch arrives.
    pub is_raced: bool,
    /// The tools are Python nodes that declare `ok` and `error`.
    pub is_python: bool,
}

pub struct Wf {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Wf {
    pub fn start() -> Self {
        let state = Arc::new(Mutex::new(State {
            tools: ["post", "send", "third"].map(plain).into(),
            ..State::default()
        }));
        let shared = state.clone();
        let url = serve(move |request| {
            let mut state = shared.lock().unwrap();
            let method = request.body["method"]
                .as_str()
                .unwrap()
                .rsplit_once("workflow.")
                .unwrap()
                .1
                .to_owned();
            state.calls.push(method.clone());
            state.heads.push(request.head);
            match state.answer(&method, &request.body["params"]) {
                _ if state.loses.iter().any(|lost| method.ends_with(lost)) => Response::Close,
                Some(result) => {
                    Response::Json(json!({"jsonrpc": "2.0", "id": 1, "result": result}))
                }
                None => Response::Json(
                    json!({"jsonrpc": "2.0", "id": 1, "error": {"code": 5000, "data": {"code": "KeyError", "message": "unknown thing"}}}),
                ),
            }
        });
        Self { url, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn count(&self, method: &str) -> usize {
        self.state()
            .calls
            .iter()
            .filter(|call| call.ends_with(method))
            .count()
    }
}

impl State {
    /// Adds a step, as a person would in another window.
    pub fn edit(&mut self, workspace: &str) {
        let (revision, draft) = self.workspaces.get_mut(workspace).unwrap();
        (*revision, draft["steps"]["theirs"]) = (*revision + 1, json!({"end": {"outcome": "ok"}}));
    }

    fn tool(&self, name: &Value) -> Option<&Value> {
        self.tools
            .iter()
            .find(|tool| name.as_str().unwrap().strip_prefix("demo.x.") == tool["name"].as_str())
    }

    fn listed_names(&self) -> Vec<String> {
        let of_tools = self
            .tools
            .iter()
            .map(|tool| format!("demo.x.{}", tool["name"].as_str().unwrap()));
        of_tools
            .chain(self.other_names.iter().map(|name| name.to_string()))
            .collect()
    }

    fn wrapper_rows(&self) -> Vec<Value> {
        let row = |((id, version), described): (&(String, u64), &Value)| json!({"name": format!("workflow.{id}.v{version}"), "title": described["title"]});
        self.described.iter().map(row).collect()
    }

    /// A plan that differs whenever the draft does, and a hash that differs whenever the tool does.
    fn compiled(&self, id: &str) -> Option<Value> {
        let draft = &self.workspaces.get(id)?.1;
        let called = &draft["steps"]["call"]["use"];
        let required = json!({"ref": {"source": "demo.x"}, "output_schema_hash": self.tool(called)?["outputSchema"].to_string()});
        Some(json!({
            "compiled_plan": {"nodes": [{"id": "call", "node": called}], "from": draft},
            "required_capabilities": {"call": required},
        }))
    }

    fn describe(&self, id: &str, status: &str) -> Option<Value> {
        self.workspaces.get(id).map(
            |(revision, draft)| json!({"workspace_id": id, "revision": revision, "status": status, "draft": draft}),
        )
    }

    fn answer(&mut self, method: &str, params: &Value) -> Option<Value> {
        let id = params["workspace_id"].as_str().unwrap_or_default();
        let artifact = || {
            (
                params["artifact_id"].as_str().unwrap().to_owned(),
                params["version"].as_u64().unwrap(),
            )
        };
        match method {
            "capabilities.list" if params["source_id"] == "workflow" => Some(json!({"capabilities": self.wrapper_rows()})),
            "draft_workspaces.compile" => self.compiled(id),
            "deployments.inspect" => self.deployments.get(params["deployment_id"].as_str()?).cloned(),
            "deployments.save" => {
                let deployment = &params["deployment"];
                self.deployments.insert(deployment["id"].as_str()?.to_owned(), deployment.clone());
                Some(json!({"saved": true}))
            }
            "runs.start" => Some(match params["workflow_input"].get("query") {
                Some(query) => json!({"status": "completed", "outcome": "failure", "output": {"message": query}, "run_id": "r1"}),
                None => json!({"status": "failed", "error": "query is required", "run_id": "r2"}),
            }),
            "capabilities.list" => {
                let start = params["cursor"].as_str().map_or(0, |cursor| cursor.parse().unwrap());
                let names = self.listed_names();
                let rows: Vec<_> = names.iter().skip(start).take(2).map(|name| json!({"name": name})).collect();
                Some(json!({"capabilities": rows, "next_cursor": (start + 2 < names.len()).then(|| (start + 2).to_string())}))
            }
            "capabilities.inspect" => self.tool(&params["qualified_name"]).map(|tool| {
                json!({"name": params["qualified_name"], "source_id": "demo.x", "outcomes": ["ok", "error"], "input_schema": tool["inputSchema"], "output_schema": tool["outputSchema"]})
            }),
            "sources.inspect" => Some(json!({"id": params["source_id"], "kind": if self.is_python { "python" } else { "connection" }})),
            "capabilities.call" => Some(json!({"outcome": "ok", "output": {"success": false, "message": params["payload"]["query"]}})),
            "drafts.validate" => Some(json!({"status": if self.diagnostics.is_empty() { "valid" } else { "invalid" }, "diagnostics": self.diagnostics})),
            "draft_workspaces.get" => self.describe(id, "valid"),
            "draft_workspaces.create_from_capability" | "draft_workspaces.create_empty" => {
                let name = params.get("capability_name");
                let draft = name.map_or(json!({"steps": {}}), |name| scaffold(name.as_str().unwrap(), self.tool(name).unwrap()));
                self.workspaces.entry(id.to_owned()).or_insert((1, draft));
                self.describe(id, "valid")
            }
            "draft_workspaces.patch" | "draft_workspaces.replace_document" => {
                if std::mem::take(&mut self.is_raced) {
                    self.edit(id);
                }
                let (revision, draft) = self.workspaces.get_mut(id)?;
                if params["revision"] != *revision {
                    return Some(json!({"workspace_id": id, "revision": revision, "status": "conflict"}));
                }
                match params.get("patch") {
                    Some(patch) => json_patch::patch(draft, &serde_json::from_value::<json_patch::Patch>(patch.clone()).unwrap()).unwrap(),
                    None => *draft = params["draft"].clone(),
                }
                *revision += 1;
                self.describe(id, "valid")
            }
            "draft_workspaces.create_wrapper" => {
                self.artifacts.push(artifact());
                let compiled = self.compiled(id)?;
                let required = [&compiled["required_capabilities"]["call"]];
                self.described.insert(artifact(), json!({"title": params["title"], "plan": compiled["compiled_plan"], "required_capabilities": required}));
                Some(json!({"saved": true}))
            }
            "artifacts.inspect" => self.artifacts.contains(&artifact()).then(|| self.described.get(&artifact()).cloned().unwrap_or(json!({}))),
            other => panic!("wf has no method {other}"),
        }
    }
}
