//! A client for wf's JSON-RPC server.

mod apply;
mod publish;

use std::time::Duration;

pub use apply::{Applied, Order, Verdict};
use futures::{StreamExt, TryStreamExt};
use serde_json::{Map, Value, json};

use crate::capability::Pages;
use crate::capability::{Capability, Found, Reply, Workspace, read_one};
use crate::http::{Http, http_client, root_cause, timed_out};
use crate::json::{self, MAX_BYTES, take, text_at};
use crate::problem::{Problem, Result, problem};

const PAGE_SIZE: usize = 200;
const PARALLEL_REQUESTS: usize = 8;

/// A row of wf's catalog, which has no schemas.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Summary {
    pub name: String,
    pub description: String,
}

pub struct Client<'a> {
    http: reqwest::Client,
    server: &'a Http,
    timeout: Duration,
}

enum Fault {
    /// wf answered that there is no such thing.
    Missing(Problem),
    /// wf answered with another error.
    Refused(Problem),
    /// No usable answer came, so a write may or may not have happened.
    Lost(Problem),
}

impl From<Fault> for Problem {
    fn from(
        (Fault::Missing(problem) | Fault::Refused(problem) | Fault::Lost(problem)): Fault,
    ) -> Self {
        problem
    }
}

impl<'a> Client<'a> {
    pub fn new(server: &'a Http, timeout: Duration) -> Result<Self> {
        Ok(Self {
            http: http_client()?,
            server,
            timeout,
        })
    }

    async fn rpc(&self, method: &str, params: Value) -> Result<Value, Fault> {
        let method = format!("workflow.{method}");
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let posted = tokio::time::timeout(self.timeout, self.post(&request)).await;
        let mut reply = posted
            .unwrap_or_else(|_| Err(timed_out(&method, self.timeout)))
            .map_err(Fault::Lost)?;
        let error = take(&mut reply, "error");
        if error.is_null() {
            return Ok(take(&mut reply, "result"));
        }
        let said = text_at(&error["data"], "message")
            .or(text_at(&error, "message"))
            .unwrap_or("no reason given");
        let problem = problem!("refused {method}: {}", said.trim_matches('"'));
        let is_missing = error["data"]["code"] == "KeyError"
            || said.trim_start_matches(['"', '\'']).starts_with("unknown ");
        Err(if is_missing {
            Fault::Missing(problem)
        } else {
            Fault::Refused(problem)
        })
    }

    async fn post(&self, request: &Value) -> Result<Value> {
        let advice = "Check the address, and that wf-rpc-server is running.";
        let failed = |error: reqwest::Error| {
            problem!(
                "{}: {}",
                if error.is_connect() {
                    "cannot connect"
                } else {
                    "the connection broke"
                },
                root_cause(&error.without_url())
            )
            .next(advice)
        };
        let mut response = self
            .http
            .post(self.server.url.clone())
            .headers(self.server.headers.clone())
            .json(request)
            .send()
            .await
            .map_err(failed)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            if body.len() + chunk.len() > MAX_BYTES {
                return Err(json::too_large().at("its reply"));
            }
            body.extend_from_slice(&chunk);
        }
        let not_rpc = |why: &dyn std::fmt::Display| {
            problem!(
                "answered HTTP {} with something that is not JSON-RPC ({why})",
                response.status()
            )
            .next(advice)
        };
        match json::decode(&body).and_then(|text| json::parse_stored(&text)) {
            Ok(reply) if reply["result"].is_object() || reply["error"].is_object() => Ok(reply),
            Ok(_) => Err(not_rpc(&"it has no result or error")),
            Err(_) => Err(not_rpc(&"it is not valid JSON")),
        }
    }

    /// Like `rpc`, with "no such thing" as an answer.
    async fn look_up(&self, method: &str, params: Value) -> Result<Option<Value>> {
        match self.rpc(method, params).await {
            Ok(found) => Ok(Some(found)),
            Err(Fault::Missing(_)) => Ok(None),
            Err(other) => Err(other.into()),
        }
    }

    async fn rows(&self, mut params: Value) -> Result<Vec<Value>> {
        let mut pages = Pages::default();
        params["limit"] = PAGE_SIZE.into();
        while let Some(cursor) = pages.add(
            self.rpc("capabilities.list", params.clone()).await?,
            "capabilities",
            "next_cursor",
        )? {
            params["cursor"] = cursor.into();
        }
        Ok(pages.entries)
    }

    pub async fn list(&self) -> Result<Vec<Summary>> {
        let summary = |row: &Value| {
            Some(Summary {
                name: text_at(row, "name")?.to_owned(),
                description: text_at(row, "description").unwrap_or_default().to_owned(),
            })
        };
        Ok(self
            .rows(json!({}))
            .await?
            .iter()
            .filter_map(summary)
            .collect())
    }

    /// Fetches schemas. A capability that wf cannot describe costs only itself.
    pub async fn inspect(&self, names: Vec<String>) -> Result<Found> {
        let fetch = async |name: String| match self
            .rpc("capabilities.inspect", json!({"qualified_name": name}))
            .await
        {
            Ok(described) => Ok(read_one(described)),
            Err(Fault::Lost(problem)) => Err(problem),
            Err(refusal) => Ok(Err(Problem::from(refusal).at(name))),
        };
        let answers: Vec<_> = futures::stream::iter(names)
            .map(fetch)
            .buffered(PARALLEL_REQUESTS)
            .try_collect()
            .await?;
        let mut found = Found::default();
        for answer in answers {
            match answer {
                Ok(capability) => found.capabilities.push(capability),
                Err(problem) => found.problems.push(problem),
            }
        }
        Ok(found)
    }

    async fn capability(&self, name: &str) -> Result<Option<Capability>> {
        self.look_up("capabilities.inspect", json!({"qualified_name": name}))
            .await?
            .map(read_one)
            .transpose()
    }

    async fn workspace(&self, id: &str) -> Result<Option<Workspace>> {
        let stored = self
            .look_up(
                "draft_workspaces.get",
                json!({"workspace_id": id, "include_draft": true}),
            )
            .await?;
        stored
            .map(|mut stored| Workspace::read(&mut stored))
            .transpose()
    }

    /// The capability that a workspace wraps, with its own schemas and not the draft's projection of them.
    pub async fn open_workspace(&self, id: &str) -> Result<Capability> {
        let workspace = self.workspace(id).await?.ok_or_else(|| {
            problem!("has no workspace {id}").next("`wf draft list` shows those that it has.")
        })?;
        let name = workspace.capability_name()?;
        let capability = self
            .capability(&name)
            .await?
            .ok_or_else(|| problem!("no longer has {name}, which workspace {id} calls"))?;
        Ok(Capability {
            workspace: Some(Box::new(workspace)),
            ..capability
        })
    }

    pub async fn call(&self, name: &str, arguments: Map<String, Value>) -> Result<Reply> {
        Reply::try_from(
            self.rpc(
                "capabilities.call",
                json!({"qualified_name": name, "payload": arguments}),
            )
            .await?,
        )
    }
}
