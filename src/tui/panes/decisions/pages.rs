//! Keys on the row about fetching all pages.

use super::keys::say_not_for_this_row;
use crate::capability::Paging;
use crate::edit::Decision;
use crate::tui::dialogs::{MenuItem, Prompt, typed};
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::state::Tone;

const WAYS_OFFERED: usize = 12;

pub fn on_pages(open: &mut OpenReview, action: Action) {
    let entry = open.entry();
    match (action, entry.paging_in_view()) {
        (Action::Confirm, Some(paging)) => fetch_pages(open, paging),
        (Action::Edit, _) => choose_paging(open),
        (Action::Reject | Action::Reopen, _) => {
            open.work_mut().decisions.wants_one_page = action == Action::Reject;
            open.change("fetch one page", |entry| {
                // Callers must now learn in another way that there is more.
                if let Some(flag) = entry.review.pages.take().and_then(|paging| paging.more) {
                    entry.review.rejected.remove(&flag);
                }
                entry
                    .made
                    .retain(|made| !matches!(made, Decision::Pages(_)));
            });
            open.say(
                Tone::Plain,
                "Each call fetches one page, as the tool itself does.",
            );
            open.go_to_first_open();
        }
        _ => say_not_for_this_row(open),
    }
}

pub fn fetch_pages(open: &mut OpenReview, paging: Paging) {
    open.decide(&Decision::Pages(paging));
    open.advance();
    if open.app.message.is_none() && open.app.catalog.server.is_some() {
        let call = open.key(Action::QuickCall);
        open.say(
            Tone::Plain,
            format_args!("{call} calls the tool again, to get a sample with all its pages."),
        );
    }
}

fn choose_paging(open: &mut OpenReview) {
    let entry = open.entry();
    let now = entry.paging_in_view();
    let way = |paging: Paging| {
        let label = format!("Join {}: {}", paging.items, paging.step_in_words());
        let max = now.as_ref().and_then(|now| now.max);
        MenuItem::new(label, move |open| {
            fetch_pages(open, Paging { max, ..paging })
        })
    };
    let most_pages = |now: Paging| {
        let label = format!("Fetch at most {} pages…", now.most_pages());
        MenuItem::new(label, |open| ask_for_most_pages(open, now))
    };
    let mut items = Vec::from_iter(now.clone().map(most_pages));
    items.extend(
        entry
            .analysis
            .paging_hints()
            .into_iter()
            .take(WAYS_OFFERED)
            .map(way),
    );
    open.menu("Fetch all pages", items);
}

fn ask_for_most_pages(open: &mut OpenReview, paging: Paging) {
    let current = paging.most_pages().to_string();
    let prompt = Prompt::new(
        "The most pages for one call",
        |_, text| typed::optional(text, typed::number_above_zero),
        move |open, max| fetch_pages(open, Paging { max, ..paging }),
    );
    open.prompt(
        prompt
            .with_hint("After these, the answer tells the caller how to go on.")
            .suggesting(current),
    );
}
