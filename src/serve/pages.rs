//! Answers a call for which the wrapper fetches page after page.

use rmcp::model::CallToolRequestParams;

use super::call::FinishedOrAsking;
use super::caller::Caller;
use super::handler::ServeState;
use super::offer::Offered;
use super::response::CallFacts;
use super::work::CallFault;
use crate::plan::{PageWalk, Plan};
use crate::problem::problem;
use crate::source::{CallEnd, McpFailure, McpSession};

impl ServeState {
    /// A call that is cancelled or takes too long is dropped, and no further page is then asked for.
    pub(super) async fn fetch_pages(
        &self,
        session: &McpSession,
        params: CallToolRequestParams,
        call: CallFacts,
        caller: &Caller<'_>,
        offered: &Offered,
    ) -> Result<FinishedOrAsking, CallFault> {
        let all_pages = self.page_after_page(session, params, call, caller, offered);
        let Some(limit) = offered.plan().and_then(Plan::timeout) else {
            return all_pages.await;
        };
        let too_slow = |_| {
            McpFailure::Unusable(problem!(
                "its pages took longer than {} s in all",
                limit.as_secs()
            ))
        };
        tokio::time::timeout(limit, all_pages)
            .await
            .map_err(too_slow)?
    }

    async fn page_after_page(
        &self,
        session: &McpSession,
        mut params: CallToolRequestParams,
        call: CallFacts,
        caller: &Caller<'_>,
        offered: &Offered,
    ) -> Result<FinishedOrAsking, CallFault> {
        let (mut walk, mut pages) = (PageWalk::new(call.sent.clone()), Vec::new());
        loop {
            match self
                .call_server(session, params, &caller.without_progress(), offered)
                .await?
            {
                CallEnd::Result(page) => pages.push(self.work.hold(page)?),
                CallEnd::NeedsInput(asked) if pages.is_empty() => return Ok(Err(asked)),
                // The client would start again at the first page, and so never get further.
                CallEnd::NeedsInput(_) => return Err(McpFailure::Unfinished.into()),
            }
            caller.report_page(pages.len()).await;
            walk = match self.work.step(walk, &pages, offered).await? {
                Some(onwards) => onwards,
                None => break,
            };
            // What the client answered to a question was for the first page.
            params = CallToolRequestParams::new(call.tool.clone())
                .with_arguments(walk.call.arguments.clone());
        }
        self.work
            .finish_pages(call, &pages, offered, self.secrets())
            .await
            .map(Ok)
    }
}
