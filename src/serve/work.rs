//! The work on the results of one call. A small and plain result is worked on in place, and any other
//! in a worker, so that it can neither hold up other calls nor end `serve`.

use std::collections::{BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::offer::Offered;
use super::response;
use super::response::{CallFacts, Finished};
use super::wrapper::plan_from_recipe;
use crate::capability::ToolResult;
use crate::jq;
use crate::json::{MAX_BYTES, packed, size_in_memory};
use crate::parse::Format;
use crate::plan::{PageWalk, Plan};
use crate::problem::{Problem, Result};
use crate::source::{McpFailure, Secrets, Throttle, read_result_text};
use crate::worker::{Frame, Stopped, Workers};

pub const JOB_KIND: &str = "result";
/// Each record repeats the names of a table's header, so the data can grow with the square of the text.
/// Up to this size in memory, that is a few megabytes.
const QUICK_TO_PARSE: usize = 4 << 10;
/// JSON is read faster, and cannot repeat a header or an alias to become much larger than its text.
const QUICK_TO_PARSE_JSON: usize = 512 << 10;
/// For work without an expression. Every reader takes time in step with its text, and far less than this.
const TIME_TO_READ: Duration = Duration::from_secs(30);
/// How much the results that wait or are worked on may hold together.
const MOST_HELD: usize = 2 * MAX_BYTES;
const MOST_PLANS_KEPT: usize = 16;

pub struct ResultWork {
    workers: Workers,
    /// One permit for each byte.
    room: Arc<Semaphore>,
    /// A small result can give a large answer, so none is made while the client does not read.
    throttle: Throttle,
}

/// A result as text, which takes up room until it is dropped.
pub struct HeldResult {
    text: String,
    _room: OwnedSemaphorePermit,
}

/// Why a call has no response.
pub enum CallFault {
    Server(McpFailure),
    /// A sentence that names the limit. The server is not to blame.
    PastALimit(String),
}

/// The first frame of a job. The wrapper's recipe and the pages follow it.
#[derive(Serialize, Deserialize)]
enum Task {
    /// The pages are the newest, and then the first if that is another.
    Step(PageWalk),
    Finish(CallFacts, BTreeSet<String>),
}

impl From<McpFailure> for CallFault {
    fn from(failure: McpFailure) -> Self {
        Self::Server(failure)
    }
}

impl From<Stopped> for CallFault {
    fn from(why: Stopped) -> Self {
        Self::PastALimit(format!(
            "The tool was called, but the work on its result {why}."
        ))
    }
}

impl ResultWork {
    pub fn new(throttle: Throttle) -> Self {
        Self {
            throttle,
            workers: Workers::new(JOB_KIND),
            room: Arc::new(Semaphore::new(MOST_HELD)),
        }
    }

    pub fn hold(&self, result: Value) -> Result<HeldResult, CallFault> {
        let text = packed::into_text(result);
        let bytes = u32::try_from(text.len()).unwrap_or(u32::MAX);
        let _room = self.room.clone().try_acquire_many_owned(bytes).map_err(|_| {
            let limit = MOST_HELD >> 20;
            CallFault::PastALimit(format!(
                "The tool was called, but its result was dropped: the limit of {limit} MiB for waiting results is reached."
            ))
        })?;
        Ok(HeldResult { text, _room })
    }

    pub async fn finish(
        &self,
        call: CallFacts,
        result: Value,
        offered: &Offered,
        secrets: &Secrets,
    ) -> Result<Finished, CallFault> {
        let plan = offered.plan_for_results();
        if !is_quick(&result, plan, &call) {
            return self
                .finish_pages(call, &[self.hold(result)?], offered, secrets)
                .await;
        }
        let in_place = || response::finish(&call, vec![result], plan, secrets);
        let finished = catch_unwind(AssertUnwindSafe(in_place)).map_err(|_| Stopped::Crashed)?;
        Ok(finished.map_err(|problem| McpFailure::bad_result(&problem.cause_in_place()))?)
    }

    pub async fn finish_pages(
        &self,
        call: CallFacts,
        pages: &[HeldResult],
        offered: &Offered,
        secrets: &Secrets,
    ) -> Result<Finished, CallFault> {
        let task = Task::Finish(call, secrets.all());
        let (mut finished, structured): (Finished, _) =
            self.in_a_worker(&task, pages, offered).await?;
        finished.result.structured_content = structured.or(finished.result.structured_content);
        Ok(finished)
    }

    /// The walk after the last of these pages. None if no further page is to be fetched.
    pub async fn step(
        &self,
        walk: PageWalk,
        pages: &[HeldResult],
        offered: &Offered,
    ) -> Result<Option<PageWalk>, CallFault> {
        let newest_and_first = pages
            .last()
            .into_iter()
            .chain(pages.first().filter(|_| pages.len() > 1));
        Ok(self
            .in_a_worker(&Task::Step(walk), newest_and_first, offered)
            .await?
            .0)
    }

    /// Also gives the reply's structured content, which stays packed.
    async fn in_a_worker<'p, T: DeserializeOwned>(
        &self,
        task: &Task,
        pages: impl IntoIterator<Item = &'p HeldResult>,
        offered: &Offered,
    ) -> Result<(T, Option<Value>), CallFault> {
        let plan = offered.plan_for_results();
        let task = serde_json::to_vec(task).map_err(|_| Stopped::Crashed)?;
        let recipe = offered.wrapper.as_ref().filter(|_| plan.is_some());
        let mut job = vec![
            &task[..],
            recipe.map_or(&[], |wrapper| wrapper.recipe.as_bytes()),
        ];
        job.extend(pages.into_iter().map(|page| page.text.as_bytes()));
        let in_turn = |limit| async move {
            let _turn = offered.turns.acquire().await;
            self.throttle.wait().await;
            self.workers.run(&job, limit).await
        };
        let reply = match offered.plan().and_then(Plan::timeout) {
            // The author's own limit holds for the wait too.
            Some(limit) => tokio::time::timeout(limit, in_turn(limit))
                .await
                .unwrap_or(Err(Stopped::OutOfTime(limit))),
            None if plan.is_some_and(has_an_expression) => in_turn(jq::TIME_LIMIT).await,
            None => in_turn(TIME_TO_READ).await,
        }?;
        let done: Result<T, String> = reply
            .first()
            .and_then(|done| serde_json::from_slice(done).ok())
            .ok_or(Stopped::Crashed)?;
        let structured = reply
            .into_iter()
            .nth(1)
            .and_then(|json| String::from_utf8(json).ok());
        Ok((
            done.map_err(|why| McpFailure::bad_result(&why))?,
            structured.map(packed::pack),
        ))
    }
}

/// jq or a pattern can be slow on any result.
fn has_an_expression(plan: &Plan) -> bool {
    plan.computes()
        || plan
            .parse
            .as_ref()
            .is_some_and(|parse| parse.format == Format::Pattern)
}

/// A recorded result is parsed, to tell a failure.
fn is_quick(result: &Value, plan: Option<&Plan>, call: &CallFacts) -> bool {
    let format = plan
        .and_then(|plan| plan.parse.as_ref())
        .map(|parse| parse.format);
    let most_bytes = match format {
        Some(Format::Json) => QUICK_TO_PARSE_JSON,
        _ => QUICK_TO_PARSE,
    };
    !packed::is_packed(result)
        && !plan.is_some_and(has_an_expression)
        && (format.is_none() && !call.is_recorded || size_in_memory(result) <= most_bytes)
}

/// What a worker does with each job.
pub fn worker() -> impl FnMut(Vec<Frame>) -> Option<Vec<Frame>> {
    let mut plans: HashMap<Frame, Option<Plan>> = HashMap::new();
    move |job| {
        let mut frames = job.into_iter();
        let task = serde_json::from_slice(&frames.next()?).ok()?;
        if plans.len() >= MOST_PLANS_KEPT {
            plans.clear();
        }
        let recipe = frames.next()?;
        let is_wrapped = !recipe.is_empty();
        let plan = plans
            .entry(recipe)
            .or_insert_with_key(|recipe| plan_from_recipe(recipe).ok());
        // A wrapper's result must never be passed on as it is.
        if is_wrapped && plan.is_none() {
            return None;
        }
        let read =
            |page: Frame| read_result_text(str::from_utf8(&page).map_err(Problem::from_error)?);
        let pages: Result<Vec<Value>> = frames.map(read).collect();
        match task {
            Task::Step(walk) => {
                let plan = plan.as_ref()?;
                Some(vec![as_frame(
                    pages.and_then(|pages| step(walk, plan, pages)),
                )?])
            }
            Task::Finish(call, secrets) => {
                let secrets = Secrets::new(secrets);
                let mut finished =
                    pages.and_then(|pages| response::finish(&call, pages, plan.as_ref(), &secrets));
                // rmcp must see any other kind of value, to turn it into text for an older client.
                let structured = finished.as_mut().ok().and_then(|finished| {
                    finished
                        .result
                        .structured_content
                        .take_if(|data| data.is_object())
                });
                let mut reply = vec![as_frame(finished)?];
                reply.extend(structured.map(|structured| structured.to_string().into_bytes()));
                Some(reply)
            }
        }
    }
}

fn step(mut walk: PageWalk, plan: &Plan, pages: Vec<Value>) -> Result<Option<PageWalk>> {
    let pages: Vec<_> = pages
        .into_iter()
        .map(ToolResult::from_mcp_result)
        .collect::<Result<_>>()?;
    let goes_on = pages
        .first()
        .is_some_and(|newest| walk.goes_on_after(plan, newest, pages.get(1)));
    Ok(goes_on.then_some(walk))
}

fn as_frame(done: Result<impl Serialize>) -> Option<Frame> {
    serde_json::to_vec(&done.map_err(|problem: Problem| problem.cause_in_place())).ok()
}
