//! Answers a client's requests, whichever transport they come by.

#![expect(
    deprecated,
    reason = "clients of older revisions still set a log level"
)]

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CompleteRequestParams, CompleteResult,
    GetPromptRequestParams, GetPromptResponse, Implementation, InitializeRequestParams,
    InitializeResult, ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult,
    ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse,
    ServerConfig, SetLevelRequestParams, SubscribeRequestParams, SubscriptionFilter,
    Tool as ListedTool, UnsubscribeRequestParams,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Map;
use tokio::sync::{Semaphore, watch};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::announce::{Announcer, Subscribed};
use super::caller::{Caller, LogLevel};
use super::catalog::Catalog;
use super::choice::Passed;
use super::complaints::Complaints;
use super::held::HeldCalls;
use super::links::Links;
use super::passing::{Advertised, typed_result, whole_result};
use super::record::Recorder;
use super::upstream::Upstream;
use super::work::ResultWork;
use super::{ServeOptions, say};
use crate::json::size_in_memory;
use crate::source::{CallEnd, CallParams, CallerId};

/// How many calls may be under way, of all clients together.
const MOST_CALLS: usize = 1024;
/// A call takes a further place for each this many bytes that its arguments hold.
const BYTES_FOR_A_PLACE: usize = 64 << 10;

type Context = RequestContext<RoleServer>;

/// What all clients share.
pub struct ServeState {
    pub catalog: Arc<Catalog>,
    pub upstream: Upstream,
    pub passed: Passed,
    pub advertised: Advertised,
    pub recorder: Option<Arc<Recorder>>,
    pub work: ResultWork,
    pub complaints: Complaints,
    pub held: HeldCalls,
    pub links: Links,
    pub timeout: Duration,
    free_places: Semaphore,
    callers_so_far: AtomicU64,
}

/// Serves one session, or one request of a client that has none.
pub struct Handler {
    state: Arc<ServeState>,
    id: CallerId,
    log_level: watch::Sender<LogLevel>,
    subscribed: Subscribed,
    /// Ends what waits on the client's behalf.
    gone: CancellationToken,
    _gone_on_drop: DropGuard,
}

impl ServeState {
    pub fn new(
        catalog: Arc<Catalog>,
        upstream: Upstream,
        advertised: Advertised,
        recorder: Option<Recorder>,
        options: &ServeOptions,
    ) -> Self {
        Self {
            catalog,
            work: ResultWork::new(upstream.throttle.clone()),
            upstream,
            passed: options.passed,
            advertised,
            recorder: recorder.map(Arc::new),
            complaints: Complaints::default(),
            held: HeldCalls::default(),
            links: Links::default(),
            timeout: options.timeout,
            free_places: Semaphore::new(MOST_CALLS),
            callers_so_far: AtomicU64::new(0),
        }
    }
}

impl Handler {
    pub fn new(state: Arc<ServeState>, gone: CancellationToken) -> Self {
        Self {
            id: CallerId(state.callers_so_far.fetch_add(1, Ordering::Relaxed)),
            state,
            log_level: watch::Sender::new(LogLevel::EVERYTHING),
            subscribed: Subscribed::default(),
            _gone_on_drop: gone.clone().drop_guard(),
            gone,
        }
    }

    fn caller<'a>(&self, context: &'a Context) -> Caller<'a> {
        Caller::new(context, self.id, *self.log_level.borrow())
    }

    /// Runs work that waits for the server, until it ends or the client cancels it. The work is boxed,
    /// because rmcp copies a handler's future a dozen times for each request.
    async fn run<T>(
        &self,
        context: &Context,
        held_bytes: usize,
        work: Pin<Box<impl Future<Output = Result<T, ErrorData>>>>,
    ) -> Result<T, ErrorData> {
        let places = u32::try_from(1 + held_bytes / BYTES_FOR_A_PLACE).unwrap_or(u32::MAX);
        let _places = self.state.free_places.try_acquire_many(places).map_err(|_| {
            let mebibytes = (MOST_CALLS * BYTES_FOR_A_PLACE) >> 20;
            let message = format!("The limit of {MOST_CALLS} calls under way, or of {mebibytes} MiB of arguments, is reached. Call again later.");
            ErrorData::internal_error(message, None)
        })?;
        // Dropping the work tells the server that it is cancelled.
        let answered = context.ct.run_until_cancelled(work).await;
        answered.unwrap_or_else(|| Err(ErrorData::internal_error("The call was cancelled.", None)))
    }

    async fn pass_on(&self, params: CallParams, context: &Context) -> Result<CallEnd, ErrorData> {
        let caller = self.caller(context);
        self.run(context, 0, Box::pin(self.state.pass_on(params, &caller)))
            .await
    }

    async fn add_subscription(
        &self,
        uri: &str,
        to: &Subscribed,
        context: &Context,
    ) -> Result<(), ErrorData> {
        let caller = self.caller(context);
        let subscribing = Box::pin(self.state.subscribe(uri.to_owned(), &caller));
        let subscription = self.run(context, 0, subscribing).await?;
        to.by_uri().insert(uri.to_owned(), subscription);
        Ok(())
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let advertised = self.state.advertised.clone();
        let mut info = ServerConfig::new(advertised.capabilities);
        info.server_info = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        info.instructions = advertised.instructions;
        info
    }

    async fn initialize(
        &self,
        params: InitializeRequestParams,
        context: Context,
    ) -> Result<InitializeResult, ErrorData> {
        context.peer.set_peer_info(params.clone());
        let mut greeting = self.negotiate_initialize(&params)?;
        if let Some(advertised) = Box::pin(self.state.advertised_to_a_session()).await {
            greeting.capabilities = advertised.capabilities;
        }
        Ok(greeting)
    }

    /// All come on one page, since wf and some other clients read no further.
    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = Box::pin(self.state.catalog.latest()).await.listed.clone();
        Ok(ListToolsResult::with_all_items(tools))
    }

    /// rmcp checks a request's headers against this.
    fn get_tool(&self, name: &str) -> Option<ListedTool> {
        self.state.catalog.offer().as_listed(name).cloned()
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let caller = self.caller(&context);
        let arguments = params.arguments.iter().flat_map(Map::values);
        let held_bytes = arguments.map(size_in_memory).sum();
        let response = self
            .run(
                &context,
                held_bytes,
                Box::pin(self.state.call(&params, &caller)),
            )
            .await;
        if let Some(cancelled) = response
            .as_ref()
            .err()
            .filter(|_| context.ct.is_cancelled())
        {
            self.state.record_fault(&params, &cancelled.message).await;
        }
        response.inspect(|response| self.state.links.note_those_in(response))
    }

    async fn list_prompts(
        &self,
        page: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        let params = CallParams::ListPrompts(page.unwrap_or_default());
        whole_result(self.pass_on(params, &context).await?)
    }

    async fn get_prompt(
        &self,
        params: GetPromptRequestParams,
        context: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        match self.pass_on(CallParams::Prompt(params), &context).await? {
            CallEnd::Result(result) => typed_result(result).map(GetPromptResponse::Complete),
            CallEnd::NeedsInput(asked) => Ok(GetPromptResponse::InputRequired(asked)),
        }
    }

    async fn list_resources(
        &self,
        page: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        let params = CallParams::ListResources(page.unwrap_or_default());
        whole_result(self.pass_on(params, &context).await?)
    }

    async fn list_resource_templates(
        &self,
        page: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        let params = CallParams::ListTemplates(page.unwrap_or_default());
        whole_result(self.pass_on(params, &context).await?)
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        context: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        match self.pass_on(CallParams::Resource(params), &context).await? {
            CallEnd::Result(result) => typed_result(result).map(ReadResourceResponse::Complete),
            CallEnd::NeedsInput(asked) => Ok(ReadResourceResponse::InputRequired(asked)),
        }
    }

    async fn complete(
        &self,
        params: CompleteRequestParams,
        context: Context,
    ) -> Result<CompleteResult, ErrorData> {
        whole_result(self.pass_on(CallParams::Complete(params), &context).await?)
    }

    async fn subscribe(
        &self,
        params: SubscribeRequestParams,
        context: Context,
    ) -> Result<(), ErrorData> {
        self.add_subscription(&params.uri, &self.subscribed, &context)
            .await
    }

    async fn unsubscribe(
        &self,
        params: UnsubscribeRequestParams,
        _context: Context,
    ) -> Result<(), ErrorData> {
        self.subscribed.by_uri().remove(&params.uri);
        Ok(())
    }

    async fn set_level(
        &self,
        params: SetLevelRequestParams,
        _context: Context,
    ) -> Result<(), ErrorData> {
        self.log_level.send_replace(params.level.into());
        Ok(())
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let mut announcer = Announcer::new(&self.state, self.id, self.subscribed.clone());
        let announcing = async move {
            while let Some(notifications) = announcer.next().await {
                for notification in notifications {
                    _ = context.peer.send_notification(notification).await;
                }
            }
        };
        tokio::spawn(self.gone.clone().run_until_cancelled_owned(announcing));
    }

    async fn on_roots_list_changed(&self, _context: NotificationContext<RoleServer>) {
        self.state.upstream.connection.announce_new_roots().await;
    }

    /// rmcp narrows this to what is advertised.
    fn accepted_subscription_filter(
        &self,
        asked: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(asked.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let subscribed = Subscribed::default();
        let mut announcer = Announcer::new(&self.state, self.id, subscribed.clone());
        let announcing = async {
            for uri in context.accepted().resource_subscriptions.iter().flatten() {
                // The request is acknowledged by now, so the client cannot be told.
                let added = self.add_subscription(uri, &subscribed, context.request_context());
                if let Err(refusal) = added.await {
                    say(format_args!(
                        "warning: no updates of a resource: {}",
                        refusal.message
                    ));
                }
            }
            while let Some(notifications) = announcer.next().await {
                for notification in notifications {
                    // The sink refuses what the client did not ask for.
                    _ = context.sink().send(notification).await;
                }
            }
        };
        tokio::select! {
            () = context.cancelled() => {}
            () = self.gone.cancelled() => {}
            () = announcing => {}
        }
        Ok(())
    }
}
