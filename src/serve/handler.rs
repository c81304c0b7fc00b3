//! Answers a client's requests, whichever transport they come by.

#![expect(
    deprecated,
    reason = "clients of older revisions still set a log level"
)]

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, SetLevelRequestParams,
    SubscriptionFilter, Tool as ListedTool,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::{Semaphore, watch};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::caller::{Caller, LogLevel};
use super::catalog::Catalog;
use super::held::HeldCalls;
use super::record::Recorder;
use super::upstream::Upstream;
use super::workers::Workers;
use crate::source::CallerId;

/// How many calls may be under way, of all clients together.
const MOST_CALLS: usize = 1024;

/// What all clients share.
pub struct ServeState {
    pub catalog: Arc<Catalog>,
    pub upstream: Upstream,
    pub recorder: Option<Arc<Recorder>>,
    pub workers: Workers,
    pub held: HeldCalls,
    pub timeout: Duration,
    free_places: Semaphore,
    callers_so_far: AtomicU64,
}

/// Serves one session, or one request of a client that has none.
pub struct Handler {
    state: Arc<ServeState>,
    id: CallerId,
    log_level: watch::Sender<LogLevel>,
    /// Ends what waits on the client's behalf.
    gone: CancellationToken,
    _gone_on_drop: DropGuard,
}

impl ServeState {
    pub fn new(
        catalog: Arc<Catalog>,
        upstream: Upstream,
        recorder: Option<Recorder>,
        timeout: Duration,
    ) -> Self {
        Self {
            catalog,
            upstream,
            recorder: recorder.map(Arc::new),
            workers: Workers::new(),
            held: HeldCalls::default(),
            timeout,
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
            _gone_on_drop: gone.clone().drop_guard(),
            gone,
        }
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_logging()
            .enable_tools()
            .enable_tool_list_changed()
            .build();
        let mut info = ServerConfig::new(capabilities);
        info.server_info = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        info.instructions = self.state.catalog.instructions.clone();
        info
    }

    /// All come on one page, since wf and some other clients read no further.
    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let offer = self.state.catalog.latest().await;
        Ok(ListToolsResult::with_all_items(offer.listed.clone()))
    }

    /// rmcp checks a request's headers against this.
    fn get_tool(&self, name: &str) -> Option<ListedTool> {
        self.state.catalog.offer().as_listed(name).cloned()
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let _place = self.state.free_places.try_acquire().map_err(|_| {
            let message =
                format!("{MOST_CALLS} calls are under way, which is the limit. Call again later.");
            ErrorData::internal_error(message, None)
        })?;
        let caller = Caller::new(&context, self.id, *self.log_level.borrow());
        // Dropping the call tells the server that it is cancelled.
        let answered = context
            .ct
            .run_until_cancelled(self.state.call(&params, &caller));
        let cancelled = || Err(ErrorData::internal_error("The call was cancelled.", None));
        answered.await.unwrap_or_else(cancelled)
    }

    async fn set_level(
        &self,
        params: SetLevelRequestParams,
        _context: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.log_level.send_replace(params.level.into());
        Ok(())
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let mut changes = self.state.catalog.changes();
        let announcing = async move {
            while changes.changed().await.is_ok() {
                _ = context.peer.notify_tool_list_changed().await;
            }
        };
        tokio::spawn(self.gone.clone().run_until_cancelled_owned(announcing));
    }

    async fn on_roots_list_changed(&self, _context: NotificationContext<RoleServer>) {
        self.state.upstream.connection.announce_new_roots().await;
    }

    fn accepted_subscription_filter(
        &self,
        _asked: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        let mut accepted = SubscriptionFilter::default();
        accepted.tools_list_changed = Some(true);
        Some(accepted)
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changes = self.state.catalog.changes();
        loop {
            tokio::select! {
                () = context.cancelled() => return Ok(()),
                () = self.gone.cancelled() => return Ok(()),
                // The sink refuses it if the client did not ask for it.
                Ok(()) = changes.changed() => drop(context.sink().notify_tool_list_changed().await),
            }
        }
    }
}
