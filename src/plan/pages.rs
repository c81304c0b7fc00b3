//! The answer for a list that came in pages. Part of a list is never passed off as all of it.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::evaluate::Routed;
use super::evidence::Examiner;
use super::fetching::{PageWalk, WalkEnd};
use super::unexpected::PagingFault;
use super::{Answer, DecidedBy, Evaluation, Plan, Reading, ToolCall, Unexpected};
use crate::capability::{Paging, ToolResult};
use crate::jq::Expression;
use crate::review::{Arm, Output, Rule};
use crate::text::count;

const REPEATED_PAGE_NOTE: &str =
    "The tool led to a page that it had sent already, so fetching stopped. The list may go on.";

/// What a rule runs on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RuleScope {
    JoinedList,
    LastPage,
    EachPage,
}

impl RuleScope {
    fn of(rule: &Rule, paging: &Paging) -> Self {
        let reads = |path| {
            let is_named = |jq: &Expression| jq.reads(&rule.source, path) || *path == rule.source;
            rule.source.covers(path) && rule.jq.as_ref().is_none_or(is_named)
        };
        if paging.items.covers(&rule.source) || reads(&paging.items) {
            Self::JoinedList
        } else if paging.paths().skip(1).any(reads) {
            Self::LastPage
        } else {
            Self::EachPage
        }
    }
}

impl Plan {
    /// Judges one page as a result is judged. `first` is the first page, if this is a later one.
    pub(super) fn failure_of_page(
        &self,
        paging: &Paging,
        page: &Reading,
        first: Option<&Reading>,
    ) -> Option<Evaluation> {
        let mut routed = self.route_page(paging, page);
        let trace = &routed.trace;
        let is_decided =
            trace.decided_by != DecidedBy::Default || trace.arms.iter().all(Option::is_some);
        if is_decided && self.is_failure(self.outcome_by(trace)) {
            return Some(self.conclude(page, routed));
        }
        let examiner = Examiner {
            first_page: first,
            ..Examiner::new(self, page)
        };
        examiner.examine(&mut routed.findings);
        let is_suspect = first.is_some()
            && page.items_at(&paging.items).is_empty()
            && examiner.has_new_at(&paging.items, 0);
        let empty = is_suspect.then_some(Unexpected::Pages(PagingFault::EmptyWithSomethingNew));
        let why = routed.findings.objection().or(empty)?;
        Some(self.unexpected(why, page, routed.trace))
    }

    /// Runs the rules that are about a single page. An empty last page is no failure, so those on the
    /// list are left for the joined one, unless the page does not parse at all.
    fn route_page<'r>(&'r self, paging: &Paging, page: &'r Reading<'r>) -> Routed {
        let is_unread = page.root(paging.items.start()).is_none();
        self.route(page.result(), |rule| {
            (is_unread || RuleScope::of(rule, paging) == RuleScope::EachPage).then_some(page)
        })
    }

    /// `call` is that for the first page.
    pub(super) fn evaluate_pages(
        &self,
        paging: &Paging,
        call: &ToolCall,
        result: &ToolResult,
    ) -> Evaluation {
        let mut walk = PageWalk::new(call.clone());
        let end = loop {
            if let Some(end) = walk.step_through(self, paging, result) {
                break end;
            }
        };
        let pages = Vec::from_iter(
            result
                .pages()
                .take(walk.pages)
                .map(|page| self.reading(page)),
        );
        let fetched = FetchedPages {
            plan: self,
            paging,
            last: &pages[walk.pages - 1],
            pages: &pages,
            next: walk.going_on(self, paging),
        };
        match end {
            WalkEnd::BadPage(failure) => fetched.failure(*failure),
            WalkEnd::NextUnfit => fetched.fault(PagingFault::NextUnfit),
            WalkEnd::TooLarge => fetched.fault(PagingFault::TooLarge),
            WalkEnd::PageCameAgain | WalkEnd::CursorCameAgain => fetched.after_a_repeat(&end),
            WalkEnd::LastPage => fetched.after_the_last_page(),
            WalkEnd::LimitReached | WalkEnd::MostPages => fetched.before_the_last_page(&end),
        }
    }
}

/// The pages of one call. There is at least one.
struct FetchedPages<'f> {
    plan: &'f Plan,
    paging: &'f Paging,
    pages: &'f [Reading<'f>],
    last: &'f Reading<'f>,
    /// The input with which a caller would go on. It is empty if that input is hidden.
    next: Map<String, Value>,
}

impl FetchedPages<'_> {
    /// `failure` is that of the last page.
    fn failure(&self, failure: Evaluation) -> Evaluation {
        if self.pages.len() == 1 {
            // With no other page to wait for, a rule on the list may have a better name for it.
            let alone = self.plan.evaluate_alone(self.last);
            return if alone.answer.is_error {
                alone
            } else {
                failure
            };
        }
        let Evaluation { answer, trace } = failure;
        let words = answer.message.unwrap_or_default();
        let answer = Answer {
            outcome: answer.outcome,
            ..Answer::error(&format!("Page {} failed: {words}", self.pages.len()))
        };
        Evaluation { answer, trace }
    }

    fn fault(&self, fault: PagingFault) -> Evaluation {
        let trace = self.plan.route(self.last.result(), |_| None).trace;
        self.plan
            .unexpected(Unexpected::Pages(fault), self.last, trace)
    }

    fn cannot_go_on(&self) -> Evaluation {
        self.fault(PagingFault::CannotGoOn {
            pages: self.pages.len(),
        })
    }

    fn says_there_is_more(&self) -> bool {
        let more = self
            .paging
            .more
            .as_ref()
            .and_then(|more| self.last.get(more));
        more.is_some_and(|more| *more == true)
    }

    fn after_a_repeat(&self, end: &WalkEnd) -> Evaluation {
        if self.says_there_is_more() {
            return self.fault(PagingFault::Repeated);
        }
        let new_pages = self.pages.len() - usize::from(*end == WalkEnd::PageCameAgain);
        let mut evaluation = self.evaluate(self.plan, &self.pages[..new_pages]);
        add_note(&mut evaluation.answer, REPEATED_PAGE_NOTE.to_owned());
        evaluation
    }

    /// A tool may say that there is more and give no way there. A rule or an output must then tell the caller.
    fn after_the_last_page(&self) -> Evaluation {
        let Some(more) = self
            .paging
            .more
            .as_ref()
            .filter(|_| self.says_there_is_more())
        else {
            return self.evaluate(self.plan, self.pages);
        };
        let is_returned = |output: &Output| output.source.covers(more) && output.jq.is_none();
        let is_told = self.plan.rules.iter().any(|rule| rule.source == *more)
            || self.plan.outputs.iter().any(is_returned);
        match is_told {
            true => self.evaluate_part(),
            false => self.cannot_go_on(),
        }
    }

    fn before_the_last_page(&self, end: &WalkEnd) -> Evaluation {
        let mut evaluation = self.evaluate_part();
        let answer = &mut evaluation.answer;
        let outputs = self.plan.outputs.iter();
        let on_list =
            Vec::from_iter(outputs.filter(|output| output.source.overlaps(&self.paging.items)));
        let are_all_left_out =
            !on_list.is_empty() && on_list.iter().all(|output| self.needs_all(output));
        // Going on from the next page would skip the items that a limit has cut.
        let is_cut = on_list
            .iter()
            .any(|output| answer.omitted.contains_key(output.name()));
        if answer.is_error || are_all_left_out || is_cut && *end == WalkEnd::LimitReached {
            return evaluation;
        }
        if is_cut || self.next.is_empty() {
            return self.cannot_go_on();
        }
        answer.next = Some(self.next.clone());
        evaluation
    }

    /// Whether the output would be wrong for a part of the list, as a count or a sorted list is.
    fn needs_all(&self, output: &Output) -> bool {
        let (source, items) = (&output.source, &self.paging.items);
        let is_a_list = self
            .pages
            .iter()
            .any(|page| !page.items_at(source).is_empty());
        output.jq.as_ref().is_some_and(|jq| {
            !jq.is_item_by_item() && (is_a_list || source == items || jq.reads(source, items))
        })
    }

    /// For pages that stopped before the end of the list.
    fn evaluate_part(&self) -> Evaluation {
        let outputs = self.plan.outputs.iter().cloned();
        let (left_out, outputs): (Vec<_>, Vec<_>) =
            outputs.partition(|output| self.needs_all(output));
        let mut plan = Cow::Borrowed(self.plan);
        if !left_out.is_empty() {
            plan.to_mut().outputs = outputs;
        }
        let mut evaluation = self.evaluate(&plan, self.pages);
        for output in left_out {
            let (name, pages) = (output.name(), count(self.pages.len(), "page"));
            let note = format!(
                "The output leaves out {name}: it needs the whole list, which goes on after {pages}."
            );
            add_note(&mut evaluation.answer, note);
        }
        evaluation
    }

    fn evaluate(&self, plan: &Plan, pages: &[Reading]) -> Evaluation {
        if self.pages.len() == 1 {
            return plan.evaluate_alone(self.last);
        }
        let joined = plan.joined(self.paging, pages, self.last);
        let deciding = self.deciding_page().unwrap_or(&joined);
        let routed = plan.route(joined.result(), |rule| {
            Some(match RuleScope::of(rule, self.paging) {
                RuleScope::JoinedList => &joined,
                RuleScope::LastPage => self.last,
                RuleScope::EachPage => deciding,
            })
        });
        plan.conclude(&joined, routed)
    }

    /// The first page that meets a case, or else the first with any other value that a rule names.
    fn deciding_page(&self) -> Option<&Reading<'_>> {
        let rank = |page| match self.plan.route_page(self.paging, page).trace.decided_by {
            DecidedBy::Arm { arm, .. } if arm != Arm::Absent => Some((arm == Arm::Otherwise, page)),
            _ => None,
        };
        let ranked = self.pages.iter().filter_map(rank);
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, page)| page)
    }
}

fn add_note(answer: &mut Answer, note: String) {
    if !answer.is_error {
        answer.notes.push(note);
    }
}
