//! The menu in which outcomes are ticked as failures, and keeping that list true.

use crate::edit::Editor;
use crate::review::Review;
use crate::schema::FieldPath;
use crate::tui::dialogs::{Menu, MenuItem};
use crate::tui::open_review::OpenReview;
use crate::tui::state::{App, CatalogEntry, Move, Tone};

impl CatalogEntry {
    /// Keeps the list of failures in step with the outcomes, and gives the new names of failures.
    /// Only in the rule editor is another outcome for the same values taken as a new name.
    pub fn update_failures(
        &mut self,
        before: &Review,
        rule_in_editor: Option<&FieldPath>,
    ) -> Vec<String> {
        let mut editor = self.editor();
        editor.forget_failures_gone_since(before);
        match rule_in_editor {
            Some(path) => editor.follow_renamed_failures(before, path),
            None => Vec::new(),
        }
    }
}

pub fn choose_failures(open: &mut OpenReview) {
    let entry = open.entry();
    let review = &entry.review;
    let item = |outcome: &str| {
        let label = match review.is_failure(outcome) {
            true if review.is_always_a_failure(outcome) => format!("[x] {outcome} (always)"),
            true => format!("[x] {outcome}"),
            false => format!("[ ] {outcome}"),
        };
        let outcome = outcome.to_owned();
        MenuItem::new(label, move |open| toggle_failure_in_menu(open, &outcome))
    };
    let outcomes = review.named_outcomes(&entry.analysis);
    let items = outcomes.into_iter().map(item).collect();
    Menu::new("Outcomes that a caller sees as errors", items)
        .with_ticks()
        .open(open.app);
}

/// The menu then opens again, with the cursor where it was.
fn toggle_failure_in_menu(open: &mut OpenReview, outcome: &str) {
    let entry = open.entry();
    let outcomes = entry.review.named_outcomes(&entry.analysis);
    let place = outcomes.get_index_of(outcome);
    toggle_failure(open, outcome);
    choose_failures(open);
    open.go(place.map_or(Move::STAY, Move::To));
}

pub fn toggle_failure_of_sample(open: &mut OpenReview) {
    let Some(tried) = open.work().samples.selected() else {
        return;
    };
    match tried.outcome().map(str::to_owned) {
        Some(outcome) => toggle_failure(open, &outcome),
        None => open.say(Tone::Plain, "This run fails, and so has no outcome."),
    }
}

fn toggle_failure(open: &mut OpenReview, outcome: &str) {
    let entry = open.entry();
    if entry.review.is_always_a_failure(outcome) {
        return open.say(
            Tone::Plain,
            format_args!("The tool's own errors end in {outcome}, so it is always a failure."),
        );
    }
    let is_failure = !entry.review.is_failure(outcome);
    open.edit(
        format!("change whether {outcome} is a failure"),
        |review, analysis| Editor::new(review, analysis).set_failure(outcome, is_failure),
    );
    let seen_as = if is_failure { "an error" } else { "no error" };
    open.say(
        Tone::Plain,
        format_args!("To a caller, {outcome} is now {seen_as}."),
    );
}

/// `renamed` are the new names of failures.
pub fn say_still_failures(app: &mut App, renamed: &[String]) {
    // On wf, a failure is an outcome like any other.
    let is_served = app
        .open()
        .is_some_and(|(_, entry)| !entry.review.kind.is_on_wf());
    if let Some(name) = renamed.first().filter(|_| is_served) {
        app.say(
            Tone::Plain,
            format_args!("{name} is an error to a caller, as it was under its old name. The setting Failures changes that."),
        );
    }
}
