//! A review that may be the open tool's. Only the person can say that it is.

use crate::store::WhyUnclaimed;
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::state::{CatalogEntry, Progress, TextLine, Tone};

/// Asks if the file does not say whose it is. One that names another source is only mentioned.
pub fn mention_unclaimed(open: &mut OpenReview) {
    let entry = open.entry();
    let is_untouched = entry.fresh_review() == entry.review;
    let Some(unclaimed) = entry.unclaimed.as_ref().filter(|_| is_untouched) else {
        return;
    };
    let file = unclaimed.file.display();
    let take = open.key(Action::TakeOver);
    match &unclaimed.why {
        WhyUnclaimed::SavedFrom(label) => {
            let note = format!(
                "{file} reviews a tool of this name from {label}. If it is this one, {take} takes it over."
            );
            open.say(Tone::Warning, note);
        }
        WhyUnclaimed::ToolGone(name) => {
            let note = format!(
                "{name} is gone, and was like this tool. If it was renamed, {take} takes over {file}."
            );
            open.say(Tone::Warning, note);
        }
        WhyUnclaimed::OwnerInDoubt => {
            let tool = &entry.tracking.tool;
            let text = vec![
                TextLine::warning(format!(
                    "{file} does not say which server or file its {} is from.",
                    tool.capability.name
                )),
                TextLine::plain(format!("This one is from {}.", tool.origin.label)),
                TextLine::quiet(format!(
                    "A no leaves the file as it is, and {take} can still take it."
                )),
            ];
            open.question("Is it a review of this tool?", text, take_over);
        }
    }
}

pub fn take_over(open: &mut OpenReview) {
    let (work, entry) = open.parts();
    let Some(unclaimed) = entry.unclaimed.clone() else {
        return;
    };
    if entry.review != entry.fresh_review() || entry.progress == Progress::Saved {
        let afresh = open.key(Action::Afresh);
        return open.say(
            Tone::Warning,
            format_args!("That would replace your decisions here. {afresh} clears them first."),
        );
    }
    let (index, tracking, analysis) = (work.index, entry.tracking.clone(), entry.analysis.clone());
    let paired = match open.app.library.claim(unclaimed, &tracking, &analysis) {
        Ok(paired) => paired,
        Err(problem) => return open.complain(problem),
    };
    open.app.catalog.withdraw_offers_like(index);
    let claimed = CatalogEntry::new(paired, open.app.default_kind());
    open.app
        .catalog
        .change(index, |entry| entry.start_from(claimed));
    open.app.history.forget(index);
    // The store is what records whose it is, until it is saved.
    open.app.keep(index);
    open.say(
        Tone::Good,
        "Took the review over. Saving records that it is this tool's.",
    );
    open.app.open_entry(index);
}
