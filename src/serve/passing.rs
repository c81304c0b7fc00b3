//! Passes on the requests for resources, prompts and completions, where the person has chosen that.

use rmcp::ErrorData;
use rmcp::model::{ErrorCode, Reference, ServerCapabilities};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::caller::Caller;
use super::choice::Passed;
use super::exchange::exchange;
use super::handler::ServeState;
use super::offer::Offer;
use super::response::protocol_error;
use super::upstream::only_apps;
use crate::source::{
    CallEnd, CallParams, CallRequest, Era, McpFailure, McpSession, Subscription, TimeLimit,
};

/// What a client is told that `serve` has.
#[derive(Clone)]
pub struct Advertised {
    pub capabilities: ServerCapabilities,
    pub instructions: Option<String>,
}

impl Advertised {
    pub fn new(passed: Passed, offer: &Offer, server: &McpSession) -> Self {
        #[expect(deprecated, reason = "clients of older revisions still want a log")]
        let mut capabilities = ServerCapabilities::builder()
            .enable_logging()
            .enable_tools()
            .enable_tool_list_changed()
            .build();
        let has = server.capabilities();
        capabilities.extensions = only_apps(has.extensions);
        capabilities.resources = match has.resources {
            Some(_) if !passed.resources => offer.may_name_resources().then(Default::default),
            all => all,
        };
        capabilities.prompts = has.prompts.filter(|_| passed.prompts);
        capabilities.completions = has
            .completions
            .filter(|_| passed.resources || passed.prompts);
        Self {
            capabilities,
            instructions: server.instructions().filter(|_| passed.instructions),
        }
    }

    pub fn has_more_than_tools(&self) -> bool {
        self.capabilities.resources.is_some() || self.capabilities.prompts.is_some()
    }
}

impl Passed {
    fn check(self, params: &CallParams) -> Result<(), ErrorData> {
        let is_for_prompts = match params {
            CallParams::Prompt(_) | CallParams::ListPrompts(_) => true,
            CallParams::Complete(asked) => matches!(asked.r#ref, Reference::Prompt(_)),
            _ => false,
        };
        if is_for_prompts {
            return require(self.prompts, "prompts");
        }
        require(self.resources, "resources")
    }
}

fn require(is_passed: bool, what: &str) -> Result<(), ErrorData> {
    if is_passed {
        return Ok(());
    }
    let message = format!("The server's {what} are not passed on. Start serve with --pass {what}.");
    Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, message, None))
}

impl ServeState {
    pub async fn pass_on(
        &self,
        params: CallParams,
        caller: &Caller<'_>,
    ) -> Result<CallEnd, ErrorData> {
        match &params {
            CallParams::Resource(read) if self.has_named(&read.uri) => {}
            // A client that is told of resources will list them.
            CallParams::ListResources(_) | CallParams::ListTemplates(_)
                if self.has_only_named_resources() =>
            {
                return Ok(CallEnd::Result(
                    json!({"resources": [], "resourceTemplates": []}),
                ));
            }
            other => self.passed.check(other)?,
        }
        if let Some(long) = caller.long_integer() {
            return Err(ErrorData::invalid_params(long.0.clone(), None));
        }
        let session = self.session_for(caller.era).await.map_err(protocol_error)?;
        let request = CallRequest {
            params,
            meta: caller.meta_for(session.era()),
            caller: caller.id,
            time_limit: TimeLimit::WithoutProgress(self.timeout),
        };
        let end = exchange(&session, request, caller, &self.held).await;
        let mut end = end.map_err(protocol_error)?;
        if let CallEnd::Result(result) = &mut end {
            self.upstream
                .connection
                .server()
                .secrets
                .hide_in_lists(result);
        }
        Ok(end)
    }

    /// Whether a client has been given this resource, as a tool's view or as a link in a result.
    fn has_named(&self, uri: &str) -> bool {
        self.links.has(uri) || self.catalog.offer().has_view(uri)
    }

    fn has_only_named_resources(&self) -> bool {
        !self.passed.resources && self.advertised.capabilities.resources.is_some()
    }

    pub async fn subscribe(
        &self,
        uri: String,
        caller: &Caller<'_>,
    ) -> Result<Subscription, ErrorData> {
        require(self.passed.resources, "resources")?;
        let session = self.session_for(caller.era).await.map_err(protocol_error)?;
        session.subscribe(uri).await.map_err(protocol_error)
    }

    /// A server that speaks two revisions may offer more in a session, such as subscriptions.
    pub async fn advertised_to_a_session(&self) -> Option<Advertised> {
        if !self.passed.resources && !self.passed.prompts || !self.upstream.has_two_eras() {
            return None;
        }
        let session = self.session_for(Era::Sessions).await.ok()?;
        Some(Advertised::new(
            self.passed,
            &self.catalog.offer(),
            &session,
        ))
    }

    async fn session_for(&self, era: Era) -> Result<McpSession, McpFailure> {
        let usual = self.upstream.connection.session().await?;
        self.upstream.session_for(era, usual).await
    }
}

/// For a request about which a server cannot ask questions.
pub fn whole_result<T: DeserializeOwned>(end: CallEnd) -> Result<T, ErrorData> {
    match end {
        CallEnd::Result(result) => typed_result(result),
        CallEnd::NeedsInput(_) => Err(protocol_error(McpFailure::Unfinished)),
    }
}

/// serde's message is left out, since it may quote a secret.
pub fn typed_result<T: DeserializeOwned>(result: Value) -> Result<T, ErrorData> {
    serde_json::from_value(result).map_err(|_| {
        ErrorData::internal_error("The server's result does not fit the protocol.", None)
    })
}
