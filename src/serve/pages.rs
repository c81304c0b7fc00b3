//! Answers a call for which the wrapper fetches page after page.

use std::sync::Arc;

use rmcp::model::{CallToolRequestParams, CallToolResponse};
use serde_json::Value;

use super::caller::Caller;
use super::exchange::exchange;
use super::handler::ServeState;
use super::offer::Offered;
use super::response;
use super::wrapper::ServedWrapper;
use crate::json::size_in_memory;
use crate::plan::Fetching;
use crate::problem::problem;
use crate::source::{CallEnd, CallParams, CallRequest, McpFailure, McpSession, TimeLimit};

/// Where a call stands after one more page.
enum Fetched {
    GoesOn(Box<Fetching>),
    Done(Box<CallToolResponse>),
}

impl ServeState {
    /// A call that is cancelled or takes too long is dropped, and no further page is then asked for.
    pub(super) async fn fetch_pages(
        &self,
        session: &McpSession,
        params: CallToolRequestParams,
        caller: &Caller<'_>,
        offered: &Offered,
        wrapper: &Arc<ServedWrapper>,
    ) -> Result<CallToolResponse, McpFailure> {
        let all_pages = self.page_after_page(session, params, caller, offered, wrapper);
        let TimeLimit::InAll(limit) = self.time_limit(offered) else {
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
        caller: &Caller<'_>,
        offered: &Offered,
        wrapper: &Arc<ServedWrapper>,
    ) -> Result<CallToolResponse, McpFailure> {
        let first_arguments = Arc::new(params.arguments.clone().unwrap_or_default());
        let mut fetching = Box::new(Fetching::new((*first_arguments).clone()));
        let mut size = 0;
        loop {
            let page_number = fetching.pages_so_far() + 1;
            let request = CallRequest {
                params: CallParams::Tool(params.clone()),
                meta: caller.meta_for(session.era()),
                caller: caller.id,
                time_limit: self.time_limit(offered),
            };
            let page =
                match exchange(session, request, &caller.without_progress(), &self.held).await? {
                    CallEnd::Result(page) => page,
                    CallEnd::NeedsInput(asked) if page_number == 1 => return Ok(asked.into()),
                    // The client would start again at the first page, and so never get further.
                    CallEnd::NeedsInput(_) => return Err(McpFailure::Unfinished),
                };
            // The last page's work is on all of them.
            size += size_in_memory(&page);
            let (record, connection) =
                (self.recording_of(&params), self.upstream.connection.clone());
            let (wrapper, arguments, form) =
                (wrapper.clone(), first_arguments.clone(), offered.form);
            let add_page = move |page: Value| {
                record(&page);
                let Some(mut result) = fetching.add(&wrapper.plan, connection.read_result(page)?)
                else {
                    return Ok(Fetched::GoesOn(fetching));
                };
                let answer =
                    response::wrapped(&mut result, &arguments, &wrapper.plan, form, &connection);
                Ok(Fetched::Done(Box::new(answer)))
            };
            let added: Result<Fetched, McpFailure> = self
                .workers
                .run(offered.work_on_result(), size, move || (add_page(page), ()))
                .await?;
            caller.report_page(page_number).await;
            fetching = match added? {
                Fetched::GoesOn(fetching) => fetching,
                Fetched::Done(response) => return Ok(*response),
            };
            // What the client answered to a question was for the first page.
            params = CallToolRequestParams::new(params.name)
                .with_arguments(fetching.arguments().clone());
        }
    }
}
