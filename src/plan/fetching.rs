//! Which call of the tool comes next. Whoever can call a tool asks here, until there is none.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Evaluation, Plan, Reading, ToolCall};
use crate::capability::{PageStep, Paging, ToolResult};
use crate::jq::ListEffect;
use crate::json::compact;
use crate::review::Output;
use crate::schema::JsonType;

/// How large the pages of one call may be together. Parsed, they take many times as much memory.
pub(super) const MOST_BYTES: usize = 32 << 20;

/// The calls for one answer. Without `pages` in the review, that is a single call.
pub struct Fetching {
    walk: PageWalk,
    result: Option<ToolResult>,
}

impl Fetching {
    pub fn new(first: ToolCall) -> Self {
        Self {
            walk: PageWalk::new(first),
            result: None,
        }
    }

    /// The arguments for the call whose result `add` takes next.
    pub fn arguments(&self) -> &Map<String, Value> {
        &self.walk.call.arguments
    }

    /// After the last page, gives the first result with the others as its later pages.
    pub fn add(&mut self, plan: &Plan, page: ToolResult) -> Option<ToolResult> {
        let result = match self.result.take() {
            Some(mut first) => {
                first.later_pages.push(page);
                self.result.insert(first)
            }
            None => self.result.insert(page),
        };
        let is_last = plan
            .pages
            .as_ref()
            .is_none_or(|paging| self.walk.step_through(plan, paging, result).is_some());
        self.result.take_if(|_| is_last)
    }
}

/// Why no further page is fetched.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum WalkEnd {
    LastPage,
    /// The page has the same items as the one before it.
    PageCameAgain,
    /// The page leads back to an earlier one.
    CursorCameAgain,
    /// Each output has as many items as its limit lets through.
    LimitReached,
    MostPages,
    /// The page is a failure, or no evidence of a success.
    BadPage(Box<Evaluation>),
    TooLarge,
    /// No argument can be built for the next page.
    NextUnfit,
}

/// Follows one list from page to page. It is also how stored pages are read again.
#[derive(Serialize, Deserialize)]
pub struct PageWalk {
    /// For the next page.
    pub call: ToolCall,
    pub pages: usize,
    /// A hash of the last page's items.
    last_items: Option<u64>,
    bytes: usize,
    cursors: HashSet<String>,
    /// For each output, how many of the items so far it would return without its limit.
    returned: Vec<usize>,
}

impl PageWalk {
    pub fn new(call: ToolCall) -> Self {
        Self {
            call,
            pages: 0,
            last_items: None,
            bytes: 0,
            cursors: HashSet::new(),
            returned: Vec::new(),
        }
    }

    /// Takes one more page, and says whether the one after it is to be fetched. `first` is the first
    /// page, if this is a later one.
    pub fn goes_on_after(
        &mut self,
        plan: &Plan,
        page: &ToolResult,
        first: Option<&ToolResult>,
    ) -> bool {
        let paging = plan.pages.as_ref();
        paging.is_some_and(|paging| self.step(plan, paging, page, first).is_none())
    }

    /// Takes the next of the result's pages. A result that lacks a page which it points to counts as
    /// one that has reached the most pages.
    pub(super) fn step_through(
        &mut self,
        plan: &Plan,
        paging: &Paging,
        result: &ToolResult,
    ) -> Option<WalkEnd> {
        match result.pages().nth(self.pages) {
            Some(page) => self.step(plan, paging, page, (self.pages > 0).then_some(result)),
            None => Some(WalkEnd::MostPages),
        }
    }

    /// Moves `call` on to the page after this one.
    fn step(
        &mut self,
        plan: &Plan,
        paging: &Paging,
        page: &ToolResult,
        first: Option<&ToolResult>,
    ) -> Option<WalkEnd> {
        self.pages += 1;
        self.bytes += page.size_of_page();
        if self.bytes > MOST_BYTES {
            return Some(WalkEnd::TooLarge);
        }
        let (reading, first) = (plan.reading(page), first.map(|first| plan.reading(first)));
        if let Some(failure) = plan.failure_of_page(paging, &reading, first.as_ref()) {
            return Some(WalkEnd::BadPage(Box::new(failure)));
        }
        let items = reading.items_at(&paging.items);
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(items);
        if self.last_items.replace(hash) == Some(hash) && !items.is_empty() {
            return Some(WalkEnd::PageCameAgain);
        }
        if let Err(end) = self.move_on(plan, paging, &reading, items.len()) {
            return Some(end);
        }
        if self.has_enough(plan, paging, items) {
            return Some(WalkEnd::LimitReached);
        }
        (self.pages >= paging.most_pages()).then_some(WalkEnd::MostPages)
    }

    /// The one input with which a caller gets the next page. It is empty if callers cannot give that.
    pub(super) fn going_on(&self, plan: &Plan, paging: &Paging) -> Map<String, Value> {
        let position = Map::from_iter(
            self.position(plan, paging)
                .map(|value| (paging.input.clone(), value.clone())),
        );
        match plan.inputs.new_input(&paging.input) {
            Some(_) => position,
            None => plan.inputs.input_for(&position),
        }
    }

    /// The value of the input that picks the page, which may be a new one.
    fn position(&self, plan: &Plan, paging: &Paging) -> Option<&Value> {
        match plan.inputs.new_input(&paging.input) {
            Some(_) => self.call.input.as_ref()?.get(&paging.input),
            None => self.call.arguments.get(&paging.input),
        }
    }

    fn set_position(&mut self, plan: &Plan, paging: &Paging, next: Value) -> Result<(), WalkEnd> {
        if plan.inputs.new_input(&paging.input).is_none() {
            self.call.arguments.insert(paging.input.clone(), next);
            return Ok(());
        }
        // Stored pages are also read again without the input that led to them. Nothing is built then.
        let is_built = self.call.input.is_some() && plan.inputs.build(&mut self.call).is_ok();
        self.call
            .input
            .get_or_insert_default()
            .insert(paging.input.clone(), next);
        match plan.inputs.build(&mut self.call) {
            Err(_) if is_built => Err(WalkEnd::NextUnfit),
            _ => Ok(()),
        }
    }

    fn move_on(
        &mut self,
        plan: &Plan,
        paging: &Paging,
        page: &Reading,
        items: usize,
    ) -> Result<(), WalkEnd> {
        if paging
            .more
            .as_ref()
            .and_then(|more| page.get(more))
            .is_some_and(|more| *more == false)
        {
            return Err(WalkEnd::LastPage);
        }
        let schema = match plan.inputs.new_input(&paging.input) {
            Some(new) => new.schema(),
            None => &plan.analysis.capability.input_schema["properties"][&paging.input],
        };
        let now = &self
            .position(plan, paging)
            .filter(|given| !given.is_null())
            .unwrap_or(&schema["default"])
            .clone();
        let number = |first: u64| whole_number(now).unwrap_or(first);
        let next: Value = match paging.by {
            PageStep::Cursor => {
                let cursor = paging.cursor.as_ref().and_then(|cursor| page.get(cursor));
                cursor
                    .filter(|cursor| !cursor.is_null() && **cursor != "" && **cursor != false)
                    .ok_or(WalkEnd::LastPage)?
                    .into_owned()
            }
            _ if items == 0 => return Err(WalkEnd::LastPage),
            PageStep::Page => number(1).saturating_add(1).into(),
            PageStep::Offset => number(0).saturating_add(items as u64).into(),
        };
        let input = plan.analysis.inputs.root().member(&paging.input);
        let takes_only_text = schema["type"] == "string"
            || input.is_some_and(|input| input.types().is(JsonType::String));
        let next = if takes_only_text && next.is_number() {
            compact(&next).into()
        } else {
            next
        };
        // Some tools keep one cursor for the whole list, and end with an empty page.
        match (next == *now, items) {
            (true, 0) => return Err(WalkEnd::LastPage),
            (true, _) => {}
            (false, _) if self.cursors.contains(&compact(&next)) => {
                return Err(WalkEnd::CursorCameAgain);
            }
            (false, _) => _ = self.cursors.insert(compact(now)),
        }
        self.set_position(plan, paging, next)
    }

    /// Whether more items could change nothing but the count of those left out. A count, a sorted
    /// list or a computing rule needs them all.
    fn has_enough(&mut self, plan: &Plan, paging: &Paging, items: &[Value]) -> bool {
        let on_list = Vec::from_iter(
            plan.outputs
                .iter()
                .filter(|output| output.source.overlaps(&paging.items)),
        );
        let can_stop = |output: &&Output| {
            output.source == paging.items
                && output.limit.is_some()
                && output.extract.is_none()
                && output
                    .jq
                    .as_ref()
                    .is_none_or(|jq| jq.effect() == ListEffect::Filters)
        };
        let is_computed_on = plan
            .rules
            .iter()
            .any(|rule| rule.jq.is_some() && rule.source.overlaps(&paging.items));
        if on_list.is_empty() || is_computed_on || !on_list.iter().all(can_stop) {
            return false;
        }
        self.returned.resize(on_list.len(), 0);
        for (returned, output) in self.returned.iter_mut().zip(&on_list) {
            *returned += match &output.jq {
                Some(filter) => filter
                    .run(&items.into())
                    .ok()
                    .flatten()
                    .and_then(|kept| kept.as_array().map(Vec::len))
                    .unwrap_or(0),
                None => items.len(),
            };
        }
        // Where a caller cannot be given `next`, only `omitted` can say that there is more.
        let extra = usize::from(self.going_on(plan, paging).is_empty());
        self.returned
            .iter()
            .zip(on_list)
            .all(|(returned, output)| returned.checked_sub(extra) >= output.limit)
    }
}

/// Some tools take a page's number as a string.
fn whole_number(value: &Value) -> Option<u64> {
    let as_float = || {
        value
            .as_f64()
            .filter(|number| *number >= 0.0)
            .map(|number| number as u64)
    };
    value
        .as_u64()
        .or_else(as_float)
        .or_else(|| value.as_str()?.parse().ok())
}
