//! Offers one capability's decisions to the others that have the same field.

use std::collections::{BTreeMap, BTreeSet};

use crate::review::Decision;
use crate::text::count;
use crate::tui::keys::Action;
use crate::tui::state::{App, Cursor, Dialog, Offer, Tone};

impl App {
    fn offers(&self) -> Vec<Offer> {
        let Some((work, from)) = self.open() else {
            return Vec::new();
        };
        let offer = |decision: &Decision| {
            let others = self.catalog.entries().filter(|(index, to)| {
                *index != work.index
                    && decision.carries_over(&from.subject, &to.subject, &to.review)
            });
            Offer {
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

    pub(super) fn count_shareable(&mut self) {
        let others = self
            .offers()
            .into_iter()
            .flat_map(|offer| offer.targets)
            .collect::<BTreeSet<_>>()
            .len();
        if let Some(work) = &mut self.work {
            work.shareable = others;
        }
    }

    pub(super) fn offer_to_share(&mut self) {
        match self.offers() {
            offers if offers.is_empty() => self.say(
                Tone::Plain,
                "No other capability is waiting for a decision that you have just made here.",
            ),
            offers => {
                self.dialog = Some(Dialog::Share {
                    offers,
                    cursor: Cursor::default(),
                })
            }
        }
    }

    pub(super) fn share(&mut self, offers: &[Offer]) {
        let ticked: Vec<&Offer> = offers.iter().filter(|offer| offer.is_ticked).collect();
        let mut by_entry: BTreeMap<usize, Vec<&Decision>> = BTreeMap::new();
        for offer in &ticked {
            offer
                .targets
                .iter()
                .for_each(|index| by_entry.entry(*index).or_default().push(&offer.decision));
        }
        let what = format!(
            "{} with {}",
            count(ticked.len(), "decision"),
            count(by_entry.len(), "capability")
        );
        self.change_many(
            format!("share {what}"),
            &by_entry.keys().copied().collect::<Vec<_>>(),
            |index, entry| {
                by_entry[&index]
                    .iter()
                    .for_each(|decision| entry.review.decide(&entry.subject, decision));
            },
        );
        self.say(
            Tone::Good,
            format_args!(
                "Shared {what}. {} takes it all back.",
                self.keymap.first(Action::Undo)
            ),
        );
    }
}
