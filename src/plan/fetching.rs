//! Which call of the tool comes next. Whoever can call a tool asks here, until there is none.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::{DecidedBy, Plan, Reading};
use crate::capability::{PageStep, Paging, ToolResult};
use crate::jq::{Expression, ListEffect};
use crate::json::compact;
use crate::review::{Output, Rule};
use crate::schema::JsonType;

/// How large the pages of one call may be together. Parsed, they take many times as much memory.
pub(super) const MOST_BYTES: usize = 32 << 20;

/// The calls for one answer. Without `pages` in the review, that is a single call.
pub struct Fetching {
    walk: PageWalk,
    result: Option<ToolResult>,
}

impl Fetching {
    /// `arguments` are those of the first call.
    pub fn new(arguments: Map<String, Value>) -> Self {
        Self {
            walk: PageWalk::new(arguments),
            result: None,
        }
    }

    /// The arguments for the call whose result `add` takes next.
    pub fn arguments(&self) -> &Map<String, Value> {
        &self.walk.arguments
    }

    pub fn pages_so_far(&self) -> usize {
        self.walk.pages
    }

    /// After the last page, gives the first result with the others as its later pages.
    pub fn add(&mut self, plan: &Plan, page: ToolResult) -> Option<ToolResult> {
        let is_last = plan
            .pages
            .as_ref()
            .is_none_or(|paging| self.walk.step(plan, paging, &page).is_some());
        match &mut self.result {
            Some(first) => first.later_pages.push(page),
            None => self.result = Some(page),
        }
        self.result.take_if(|_| is_last)
    }
}

/// Why no further page is fetched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum WalkEnd {
    LastPage,
    CursorCameAgain,
    /// Each output has as many items as its limit lets through.
    LimitReached,
    MostPages,
    /// The page reports a failure, or has no list.
    BadPage,
    TooLarge,
}

/// Follows one list from page to page. It is also how stored pages are read again.
pub(super) struct PageWalk {
    pub arguments: Map<String, Value>,
    pub pages: usize,
    bytes: usize,
    cursors: HashSet<String>,
    /// For each output, how many of the items so far it would return without its limit.
    returned: Vec<usize>,
}

impl PageWalk {
    pub fn new(arguments: Map<String, Value>) -> Self {
        Self {
            arguments,
            pages: 0,
            bytes: 0,
            cursors: HashSet::new(),
            returned: Vec::new(),
        }
    }

    /// Takes a page, and moves `arguments` on to the next if there is one.
    pub fn step(&mut self, plan: &Plan, paging: &Paging, page: &ToolResult) -> Option<WalkEnd> {
        self.pages += 1;
        self.bytes += page.size_of_page();
        let reading = plan.reading(page);
        let found = reading.get(&paging.items);
        let items = match found.as_deref() {
            _ if plan.is_bad_page(paging, &reading) => return Some(WalkEnd::BadPage),
            Some(Value::Array(items)) => items.as_slice(),
            Some(Value::Null) if self.pages == 1 || !reading.looks_like_failure() => &[],
            // Some tools leave an empty list out. Later on, that could as well be an error.
            None if self.pages == 1 => &[],
            _ => return Some(WalkEnd::BadPage),
        };
        if self.bytes > MOST_BYTES {
            return Some(WalkEnd::TooLarge);
        }
        if let Err(end) = self.move_on(plan, paging, &reading, items.len()) {
            return Some(end);
        }
        if self.has_enough(plan, paging, items) {
            return Some(WalkEnd::LimitReached);
        }
        (self.pages >= paging.most_pages()).then_some(WalkEnd::MostPages)
    }

    /// The one argument that leads to the next page.
    pub fn going_on(&self, paging: &Paging) -> Map<String, Value> {
        let mut arguments = self.arguments.clone();
        arguments.retain(|name, _| *name == paging.input);
        arguments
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
        let default = &plan.subject.capability.input_schema["properties"][&paging.input]["default"];
        let now = self
            .arguments
            .get(&paging.input)
            .filter(|given| !given.is_null())
            .unwrap_or(default);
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
        let input = plan.subject.inputs.root().member(&paging.input);
        let takes_only_text = input.is_some_and(|input| input.types().is(JsonType::String));
        let next = if takes_only_text && next.is_number() {
            compact(&next).into()
        } else {
            next
        };
        self.cursors.insert(compact(now));
        if self.cursors.contains(&compact(&next)) {
            return Err(WalkEnd::CursorCameAgain);
        }
        self.arguments.insert(paging.input.clone(), next);
        Ok(())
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
        let extra = usize::from(plan.inputs.input_for(&self.going_on(paging)).is_empty());
        self.returned
            .iter()
            .zip(on_list)
            .all(|(returned, output)| returned.checked_sub(extra) >= output.limit)
    }
}

fn is_about_the_list(rule: &Rule, paging: &Paging) -> bool {
    let reads_it = |jq: &Expression| paging.items.last().is_none_or(|list| jq.mentions(list));
    paging.items.covers(&rule.source)
        || rule.source.covers(&paging.items) && rule.jq.as_ref().is_none_or(reads_it)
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

impl Plan {
    /// Whether the page is an error, cannot be read, or fails by a rule. Rules on the list are left
    /// for the joined list, since an empty last page is no failure.
    fn is_bad_page(&self, paging: &Paging, page: &Reading) -> bool {
        let capability = &self.subject.capability;
        if page.result().outcome(capability) != capability.main_outcome()
            || self.unread(page).is_some()
        {
            return true;
        }
        let judges_a_page = |rule: &Rule| !is_about_the_list(rule, paging);
        match self.route(page, judges_a_page, &mut Vec::new()) {
            DecidedBy::Default => {
                self.rules.iter().all(judges_a_page) && self.is_failure(&self.default_outcome)
            }
            DecidedBy::Arm { rule, arm } => self.rules[rule]
                .outcome(arm)
                .is_some_and(|outcome| self.is_failure(outcome)),
            decided_by => matches!(decided_by, DecidedBy::Unexpected(_)),
        }
    }
}
