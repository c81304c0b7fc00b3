//! The answer for a list that came in pages. Part of a list is never passed off as all of it.

use serde_json::{Map, Value};

use super::fetching::{PageWalk, WalkEnd};
use super::unexpected::PagingFault;
use super::{Answer, DecidedBy, Evaluation, Plan, Trace, Unexpected};
use crate::capability::{Paging, ToolResult};

/// What a caller must be told of the items after the last page that was fetched.
enum RestOfList {
    /// There are none, or the answer says so already.
    NothingToAdd,
    /// These arguments fetch them.
    At(Map<String, Value>),
    OutOfReach,
}

impl Plan {
    /// `arguments` are those of the first call. A result that lacks later pages which it points to
    /// is answered as one that reached the most pages.
    pub(super) fn evaluate_pages(
        &self,
        paging: &Paging,
        arguments: &Map<String, Value>,
        result: &ToolResult,
    ) -> Evaluation {
        let mut walk = PageWalk::new(arguments.clone());
        let end = result
            .pages()
            .find_map(|page| walk.step(self, paging, page))
            .unwrap_or(WalkEnd::MostPages);
        let pages = Vec::from_iter(result.pages().take(walk.pages));
        let last = pages.last().unwrap_or(&result);
        match end {
            WalkEnd::BadPage if pages.len() == 1 => self.evaluate_page(&self.reading(result)),
            WalkEnd::BadPage => self.failure_of_page(pages.len(), last),
            WalkEnd::TooLarge => self.paging_failure(PagingFault::TooLarge, last),
            _ => {
                let mut evaluation = self.evaluate_joined(paging, &pages, end);
                if evaluation.answer.is_error {
                    return evaluation;
                }
                match self.rest_of_list(paging, &walk, end, last, &evaluation.answer) {
                    RestOfList::NothingToAdd => {}
                    RestOfList::At(next) => evaluation.answer.next = Some(next),
                    RestOfList::OutOfReach => {
                        return self
                            .paging_failure(PagingFault::CannotGoOn { pages: pages.len() }, last);
                    }
                }
                evaluation
            }
        }
    }

    fn rest_of_list(
        &self,
        paging: &Paging,
        walk: &PageWalk,
        end: WalkEnd,
        last: &ToolResult,
        answer: &Answer,
    ) -> RestOfList {
        let is_cut = self.has_cut(paging, answer);
        let next = self.inputs.input_for(&walk.going_on(paging));
        match end {
            WalkEnd::LimitReached if is_cut => RestOfList::NothingToAdd,
            WalkEnd::LimitReached | WalkEnd::MostPages if is_cut || next.is_empty() => {
                RestOfList::OutOfReach
            }
            WalkEnd::LimitReached | WalkEnd::MostPages => RestOfList::At(next),
            _ if self.hides_that_there_is_more(paging, last) => RestOfList::OutOfReach,
            _ => RestOfList::NothingToAdd,
        }
    }

    /// Whether the last page says that there is more, and no rule or output tells the caller.
    fn hides_that_there_is_more(&self, paging: &Paging, last: &ToolResult) -> bool {
        paging.more.as_ref().is_some_and(|more| {
            let is_told = self.rules.iter().any(|rule| rule.source == *more)
                || self
                    .outputs
                    .iter()
                    .any(|output| output.source.covers(more) && output.jq.is_none());
            !is_told
                && self
                    .reading(last)
                    .get(more)
                    .is_some_and(|more| *more == true)
        })
    }

    fn evaluate_joined(&self, paging: &Paging, pages: &[&ToolResult], end: WalkEnd) -> Evaluation {
        let list_of = |page: &&ToolResult| match self
            .reading(page)
            .get(&paging.items)
            .map(|list| list.into_owned())
        {
            Some(Value::Array(items)) => items,
            _ => Vec::new(),
        };
        let mut lists = Vec::from_iter(pages.iter().map(list_of));
        // A tool that ignores the cursor sends its page again.
        if end == WalkEnd::CursorCameAgain
            && matches!(&lists[..], [.., before, last] if before == last)
        {
            lists.pop();
        }
        let reading = match lists.iter().rposition(|items| !items.is_empty()) {
            Some(last_filled) => {
                let joined = lists.into_iter().flatten().collect();
                self.reading(pages[last_filled])
                    .with_value_at(&paging.items, joined)
            }
            None => self.reading(pages[lists.len() - 1]),
        };
        self.evaluate_page(&reading)
    }

    /// Going on from the next page would then skip the items that were cut.
    fn has_cut(&self, paging: &Paging, answer: &Answer) -> bool {
        let mut on_list = self
            .outputs
            .iter()
            .filter(|output| output.source.overlaps(&paging.items));
        on_list.any(|output| answer.omitted.contains_key(output.name()))
    }

    /// The page's own failure if it has one, without any output.
    fn failure_of_page(&self, number: usize, page: &ToolResult) -> Evaluation {
        let Evaluation { answer, trace } = self.evaluate_page(&self.reading(page));
        if !answer.is_error {
            return self.paging_failure(PagingFault::NoList { page: number }, page);
        }
        let message = format!(
            "Page {number} failed: {}",
            answer.message.unwrap_or_default()
        );
        let answer = Answer {
            outcome: answer.outcome,
            ..Answer::error(&message)
        };
        Evaluation { answer, trace }
    }

    fn paging_failure(&self, fault: PagingFault, page: &ToolResult) -> Evaluation {
        let unexpected = Unexpected::Pages(fault);
        let answer = Answer::error(&self.explain(&unexpected, &self.reading(page)));
        let trace = Trace {
            call_outcome: page.outcome(&self.subject.capability).to_owned(),
            arms: Vec::new(),
            decided_by: DecidedBy::Unexpected(unexpected),
        };
        Evaluation { answer, trace }
    }
}
