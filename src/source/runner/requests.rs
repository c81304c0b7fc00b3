//! What can be asked of a server, and the answer that each request gets.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};
use tokio::time::timeout;

use super::{ServerClient, ServerProtocol, ServerRequest};
use crate::capability::{Found, RecordedCall, ToolResult};
use crate::plan::{Fetching, Plan, ToolCall};
use crate::problem::{Result, problem};
use crate::source::{Loaded, Server, SideEffect, SignIn};
use crate::wf::{RealRun, Summary, WrapperName};

#[derive(Debug, Clone)]
pub struct ListCapabilities;

#[derive(Debug)]
pub enum ServerListing {
    /// An MCP server's tools, which come with their schemas.
    Tools(Loaded),
    /// wf's catalog, whose schemas [`InspectCapabilities`] fetches when they are needed.
    Summaries(Vec<Summary>),
}

/// Really runs a capability. The result is as it came, so hide the secrets before keeping it.
#[derive(Debug, Clone)]
pub struct CallCapability {
    pub call: ToolCall,
    /// It says whether to call again for more pages, and how long all of that may take.
    pub plan: Arc<Plan>,
}

/// Fetches schemas from wf.
#[derive(Debug, Clone)]
pub struct InspectCapabilities {
    pub names: Vec<String>,
}

/// Fetches the capability that a workspace of wf wraps.
#[derive(Debug, Clone)]
pub struct OpenWorkspace {
    pub id: String,
}

/// Really runs a published wrapper on wf.
#[derive(Debug, Clone)]
pub struct RunWrapper {
    pub name: WrapperName,
    pub input: Map<String, Value>,
}

impl ServerRequest for RunWrapper {
    type Answer = RealRun;
    const SIDE_EFFECT: Option<SideEffect> = Some(SideEffect::RunsTool);

    async fn perform(self, client: &ServerClient) -> Result<RealRun> {
        client.server.secrets.learn_arguments(&self.input);
        let mut run = client.wf()?.run(self.name, self.input).await?;
        run.result = run.result.map_err(|said| client.server.secrets.hide(&said));
        Ok(run)
    }
}

impl ServerRequest for ListCapabilities {
    type Answer = ServerListing;

    async fn perform(self, client: &ServerClient) -> Result<ServerListing> {
        if let ServerProtocol::Mcp(connection) = &client.protocol {
            let tools = connection.list_tools().await?;
            let own_name = connection.server_name().await;
            return Ok(ServerListing::Tools(loaded_from(
                &client.server,
                own_name.as_deref(),
                tools,
            )));
        }
        let secrets = &client.server.secrets;
        let mut summaries = client.wf()?.list().await?;
        for summary in &mut summaries {
            summary.description = secrets.hide(&summary.description);
        }
        Ok(ServerListing::Summaries(summaries))
    }
}

impl ServerRequest for CallCapability {
    type Answer = ToolResult;
    const SIDE_EFFECT: Option<SideEffect> = Some(SideEffect::RunsTool);

    async fn perform(self, client: &ServerClient) -> Result<ToolResult> {
        // The server may quote them in a refusal or in its log.
        for given in self.call.input.iter().chain([&self.call.arguments]) {
            client.server.secrets.learn_arguments(given);
        }
        let Some(seconds) = self
            .plan
            .timeout_seconds
            .filter(|_| !self.plan.kind.is_on_wf())
        else {
            return self.fetch(client).await;
        };
        let in_time = timeout(
            Duration::from_secs(seconds.get().into()),
            self.fetch(client),
        )
        .await;
        in_time.map_err(|_| {
            problem!("the call took longer than the wrapper's {seconds} s")
                .next("Raise its timeout.")
        })?
    }
}

impl CallCapability {
    pub fn name(&self) -> &str {
        &self.plan.analysis.capability.name
    }

    /// As a sample keeps it.
    pub fn recorded_with(&self, result: ToolResult) -> RecordedCall {
        RecordedCall {
            tool: Some(self.name().to_owned()),
            arguments: Some(self.call.arguments.clone()),
            input: self.call.input.clone(),
            ..RecordedCall::bare(result)
        }
    }

    async fn fetch(&self, client: &ServerClient) -> Result<ToolResult> {
        let mut fetching = Fetching::new(self.call.clone());
        loop {
            let arguments = fetching.arguments().clone();
            let page = match &client.protocol {
                ServerProtocol::Mcp(connection) => {
                    connection
                        .call_tool(self.name().to_owned(), arguments)
                        .await?
                }
                ServerProtocol::Wf(_) => client.wf()?.call(self.name(), arguments).await?,
            };
            if let Some(result) = fetching.add(&self.plan, page) {
                return Ok(result);
            }
        }
    }
}

impl ServerRequest for SignIn {
    type Answer = ();

    async fn perform(self, client: &ServerClient) -> Result<()> {
        self.run(&client.server, client.timeout).await
    }
}

impl ServerRequest for InspectCapabilities {
    type Answer = Loaded;

    async fn perform(self, client: &ServerClient) -> Result<Loaded> {
        let found = client.wf()?.inspect(self.names).await?;
        let found = client.server.secrets.hide_in_listing(found);
        Ok(loaded_from(&client.server, None, found))
    }
}

impl ServerRequest for OpenWorkspace {
    type Answer = Loaded;

    async fn perform(self, client: &ServerClient) -> Result<Loaded> {
        let capability = client.wf()?.open_workspace(&self.id).await?;
        let found = Found {
            capabilities: vec![client.server.secrets.hide_in_capability(capability)],
            problems: Vec::new(),
        };
        Ok(loaded_from(&client.server, None, found))
    }
}

fn loaded_from(server: &Server, own_name: Option<&str>, found: Found) -> Loaded {
    let mut loaded = Loaded::default();
    loaded.add(found, server.origin(own_name));
    loaded.with_source_id(server.source_id.as_deref())
}
