//! Switching a review between wf and `serve`.

use crate::plan::Plan;
use crate::review::WrapperKind;
use crate::tui::open_review::OpenReview;
use crate::tui::state::{App, CatalogEntry, Tone};
use crate::wf::{Unsupported, unsupported};
use crate::wrapper::{can_be_served, reason_to_serve};

impl CatalogEntry {
    /// What wf could not say if the review ran there.
    fn beyond_wf(&self) -> Option<Unsupported> {
        unsupported(&Plan::new(&self.review, &self.analysis)).filter(Unsupported::is_served)
    }

    /// Switches to `serve` if a decision needs it, and gives the reason.
    pub fn switch_if_needed(&mut self) -> Option<Unsupported> {
        let reason = reason_to_serve(&self.review, &self.analysis)?;
        self.review.kind = WrapperKind::Served;
        Some(reason)
    }
}

/// `because` is a clause about wf.
pub fn say_switched(app: &mut App, because: &str) {
    app.say(
        Tone::Warning,
        format_args!("This now runs on serve, as an MCP tool. Not on wf: {because}."),
    );
}

pub fn switch_runs_on(open: &mut OpenReview) {
    let entry = open.entry();
    let (to, said) = match entry.review.kind {
        WrapperKind::OnWf if !can_be_served(&entry.analysis) => {
            return open.say(Tone::Plain, "Only an MCP tool can run on serve.");
        }
        WrapperKind::OnWf => (
            WrapperKind::Served,
            "It runs on serve, where wf's limits do not reach it.",
        ),
        WrapperKind::Served | WrapperKind::PassedOn => match entry.beyond_wf() {
            Some(reason) => {
                return open.say(Tone::Warning, format_args!("It stays on serve: {reason}."));
            }
            None => (WrapperKind::OnWf, "It runs on wf."),
        },
    };
    open.edit("change where it runs", |review, _| review.kind = to);
    open.say(Tone::Plain, said);
}
