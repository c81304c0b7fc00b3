//! Offers one capability's decisions to the others that have the same field.

use std::collections::{BTreeMap, BTreeSet};

use crate::edit::Decision;
use crate::text::count;
use crate::tui::dialogs::{Dialog, OfferedDecision, ShareOffers};
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::state::{App, EntryIndex, Tone};

fn offers(app: &App) -> Vec<OfferedDecision> {
    let Some((work, from)) = app.open() else {
        return Vec::new();
    };
    let offer = |decision: &Decision| {
        let others = app.catalog.entries().filter(|(index, to)| {
            *index != work.index
                && !app.catalog.is_hidden(&app.catalog[*index])
                && decision.carries_over(&from.analysis, &to.analysis, &to.review)
        });
        OfferedDecision {
            decision: decision.clone(),
            targets: others.map(|(index, _)| index).collect(),
            is_ticked: true,
        }
    };
    from.made
        .iter()
        .map(offer)
        .filter(|offer| !offer.targets.is_empty())
        .collect()
}

pub fn count_shareable(app: &mut App) {
    let others = offers(app)
        .into_iter()
        .flat_map(|offer| offer.targets)
        .collect::<BTreeSet<_>>()
        .len();
    if let Some(work) = &mut app.work {
        work.shareable = others;
    }
}

pub fn offer_to_share(open: &mut OpenReview) {
    let offers = offers(open.app);

    open.app.dialog = Some(Dialog::Share(ShareOffers::new(offers)));
}

fn count_served(open: &OpenReview, indexes: &[EntryIndex]) -> usize {
    let entries = indexes
        .iter()
        .filter_map(|index| open.app.catalog.entry(*index));
    entries
        .filter(|entry| !entry.review.kind.is_on_wf())
        .count()
}

pub fn share(open: &mut OpenReview, offers: &[OfferedDecision]) {
    let ticked: Vec<&OfferedDecision> = offers.iter().filter(|offer| offer.is_ticked).collect();
    let mut by_entry: BTreeMap<EntryIndex, Vec<&Decision>> = BTreeMap::new();
    for offer in &ticked {
        for index in &offer.targets {
            by_entry.entry(*index).or_default().push(&offer.decision);
        }
    }
    let what = format!(
        "{} with {}",
        count(ticked.len(), "decision"),
        count(by_entry.len(), "tool")
    );
    let indexes: Vec<EntryIndex> = by_entry.keys().copied().collect();
    let served_before = count_served(open, &indexes);
    open.app
        .change_many(format!("share {what}"), &indexes, |index, entry| {
            for decision in &by_entry[&index] {
                entry.decide(decision);
            }
        });
    let moved = match count_served(open, &indexes) - served_before {
        0 => String::new(),
        moved => format!(", which moves {moved} of them to serve"),
    };
    open.say(
        Tone::Good,
        format_args!(
            "Shared {what}{moved}. {} takes it all back.",
            open.key(Action::Undo)
        ),
    );
}
