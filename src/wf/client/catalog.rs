//! Reading from a wf server: its capabilities and workspaces, and calling a capability.

use std::collections::HashMap;

use futures::{StreamExt, TryStreamExt};
use serde_json::{Map, Value, json};

use super::{Client, RpcFailure};
use crate::capability::{Capability, Found, ListPages, Provider, ToolResult, Workspace, read_one};
use crate::json::{text_at, to_value};
use crate::problem::{Problem, Result, problem};

/// The most rows that wf gives at once.
const PAGE_SIZE: usize = 200;
const PARALLEL_REQUESTS: usize = 8;

/// A row of wf's catalog, which has no schemas.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Summary {
    pub name: String,
    pub source_id: Option<String>,
    pub description: String,
}

/// What answers for the capabilities of each source, as far as that has been asked.
type Providers = HashMap<String, Provider>;

impl Client<'_> {
    pub(super) async fn rows(&self, mut params: Value) -> Result<Vec<Value>> {
        let mut pages = ListPages::default();
        params["limit"] = PAGE_SIZE.into();
        loop {
            let page = self.rpc("capabilities.list", params.clone()).await?;
            match pages.add(page, "capabilities", "next_cursor")? {
                Some(cursor) => params["cursor"] = cursor.into(),
                None => return pages.cut_short.map_or(Ok(pages.entries), Err),
            }
        }
    }

    pub async fn list(&self) -> Result<Vec<Summary>> {
        let summary = |row: &Value| {
            Some(Summary {
                name: text_at(row, "name")?.to_owned(),
                source_id: text_at(row, "source_id").map(str::to_owned),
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
            Ok(described) => Ok(Ok(described)),
            Err(RpcFailure::Lost(problem)) => Err(problem),
            Err(refusal) => Ok(Err(Problem::from(refusal).at(name))),
        };
        let requests = futures::stream::iter(names).map(fetch);
        let answers: Vec<Result<Value>> =
            requests.buffered(PARALLEL_REQUESTS).try_collect().await?;

        let mut found = Found::default();
        let mut providers = Providers::new();
        for answer in answers {
            let read = match answer {
                Ok(described) => self.read_described(described, &mut providers).await,
                Err(problem) => Err(problem),
            };
            match read {
                Ok(capability) => found.capabilities.push(capability),
                Err(problem) => found.problems.push(problem),
            }
        }
        Ok(found)
    }

    /// None if wf has no capability of this name.
    pub async fn capability(&self, name: &str) -> Result<Option<Capability>> {
        let params = json!({"qualified_name": name});
        match self.look_up("capabilities.inspect", params).await? {
            Some(described) => self
                .read_described(described, &mut Providers::new())
                .await
                .map(Some),
            None => Ok(None),
        }
    }

    /// wf describes an MCP tool and a Python node alike. Only their sources tell them apart.
    async fn read_described(
        &self,
        mut described: Value,
        providers: &mut Providers,
    ) -> Result<Capability> {
        if let Some(source_id) = text_at(&described, "source_id") {
            if !providers.contains_key(source_id) {
                providers.insert(source_id.to_owned(), self.provider_of(source_id).await);
            }
            let known = providers
                .get(source_id)
                .filter(|provider| **provider != Provider::Unknown);
            described["provider"] = to_value(known);
        }
        read_one(described)
    }

    /// A server that will not say costs only the warnings that depend on it.
    async fn provider_of(&self, source_id: &str) -> Provider {
        let source = self
            .rpc("sources.inspect", json!({"source_id": source_id}))
            .await;
        match source
            .as_ref()
            .ok()
            .and_then(|source| text_at(source, "kind"))
        {
            Some("connection") => Provider::Mcp,
            Some("python" | "system") => Provider::Code,
            _ => Provider::Unknown,
        }
    }

    pub(super) async fn workspace(&self, id: &str) -> Result<Option<Workspace>> {
        let params = json!({"workspace_id": id, "include_draft": true});
        let stored = self.look_up("draft_workspaces.get", params).await?;
        stored
            .map(|mut stored| Workspace::read(&mut stored))
            .transpose()
    }

    /// The capability that a workspace wraps, with its own schemas and not the draft's projection of them.
    pub async fn open_workspace(&self, id: &str) -> Result<Capability> {
        let Some(workspace) = self.workspace(id).await? else {
            return Err(
                problem!("has no workspace {id}").next("`wf draft list` shows those that it has.")
            );
        };
        let name = workspace.capability_name()?;
        let Some(mut capability) = self.capability(&name).await? else {
            return Err(problem!("no longer has {name}, which workspace {id} calls"));
        };
        capability.workspace = Some(Box::new(workspace));
        Ok(capability)
    }

    pub async fn call(&self, name: &str, arguments: Map<String, Value>) -> Result<ToolResult> {
        let params = json!({"qualified_name": name, "payload": arguments});
        ToolResult::try_from(self.rpc("capabilities.call", params).await?)
    }
}
