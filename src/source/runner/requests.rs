//! What can be asked of a server, and the answer that each request gets.

use serde_json::{Map, Value};

use super::{ServerClient, ServerProtocol, ServerRequest};
use crate::capability::{Found, Reply};
use crate::hints::{ControlNames, Subject};
use crate::problem::Result;
use crate::review::{Blocked, Review};
use crate::source::{Loaded, Secrets, Server};
use crate::wf::{Destination, Summary, Verdict};
use crate::wrapper;

#[derive(Debug, Clone)]
pub struct ListCapabilities;

#[derive(Debug)]
pub enum ServerListing {
    /// An MCP server's tools, which come with their schemas.
    Tools(Loaded),
    /// wf's catalog, whose schemas [`InspectCapabilities`] fetches when they are needed.
    Summaries(Vec<Summary>),
}

/// Really runs a capability. The reply is as it came, so hide the secrets before keeping it.
#[derive(Debug, Clone)]
pub struct CallCapability {
    pub name: String,
    pub arguments: Map<String, Value>,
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

/// Writes a wrapper into a workspace of wf.
#[derive(Debug, Clone)]
pub struct ApplyReview {
    pub review: Review,
    /// The name that the server knows the capability by.
    pub wf_name: String,
    pub control_names: ControlNames,
    pub destination: Destination,
}

impl ServerRequest for ListCapabilities {
    type Answer = ServerListing;

    async fn perform(self, client: &ServerClient) -> Result<ServerListing> {
        if let ServerProtocol::Mcp(connection) = &client.protocol {
            let tools = connection.list_tools().await?;
            return Ok(ServerListing::Tools(loaded_from(&client.server, tools)));
        }
        let secrets = &client.server.secrets;
        let mut summaries = client.wf()?.list().await?;
        summaries.retain(|summary| !secrets.occur_in_name(&summary.name));
        for summary in &mut summaries {
            summary.description = secrets.hide(&summary.description);
        }
        Ok(ServerListing::Summaries(summaries))
    }
}

impl ServerRequest for CallCapability {
    type Answer = Reply;

    async fn perform(self, client: &ServerClient) -> Result<Reply> {
        match &client.protocol {
            ServerProtocol::Mcp(connection) => {
                Ok(connection.call_tool(self.name, self.arguments).await?)
            }
            ServerProtocol::Wf { .. } => client.wf()?.call(&self.name, self.arguments).await,
        }
    }
}

impl ServerRequest for InspectCapabilities {
    type Answer = Loaded;

    async fn perform(self, client: &ServerClient) -> Result<Loaded> {
        let found = client.wf()?.inspect(self.names).await?;
        let cleared = client.server.secrets.clear_all(found);
        Ok(loaded_from(&client.server, cleared))
    }
}

impl ServerRequest for OpenWorkspace {
    type Answer = Loaded;

    async fn perform(self, client: &ServerClient) -> Result<Loaded> {
        let capability = client.wf()?.open_workspace(&self.id).await?;
        let found = Found {
            capabilities: vec![client.server.secrets.clear(capability)?],
            problems: Vec::new(),
        };
        Ok(loaded_from(&client.server, found))
    }
}

/// The review goes through the gate again, on the schemas that this server has now.
impl ServerRequest for ApplyReview {
    type Answer = Result<Verdict, Blocked>;

    async fn perform(self, client: &ServerClient) -> Result<Self::Answer> {
        let wf = client.wf()?;
        let secrets = &client.server.secrets;
        let Some(capability) = wf.capability(&self.wf_name).await? else {
            return Ok(Err(Blocked::gone(&self.review)));
        };
        let subject = Subject::new(secrets.clear(capability)?, &self.control_names)?;
        let review = self.review.adopted_by(&subject.capability);
        let export = match wrapper::export(&review, &review.view(&subject, &[])) {
            Ok(export) => export,
            Err(blocked) => return Ok(Err(blocked)),
        };
        let mut verdict = wf.apply(&export, &self.destination).await?;
        hide_in_diagnostics(&mut verdict, secrets);
        Ok(Ok(verdict))
    }
}

/// wf's diagnostics are its own words, and may quote anything.
fn hide_in_diagnostics(verdict: &mut Verdict, secrets: &Secrets) {
    if let Verdict::Invalid(diagnostics) = verdict {
        for diagnostic in diagnostics {
            diagnostic.message = secrets.hide(&diagnostic.message);
        }
    }
}

fn loaded_from(server: &Server, found: Found) -> Loaded {
    let mut loaded = Loaded::default();
    loaded.add(found, server.origin());
    loaded.with_source_id(server.source_id.as_deref())
}
